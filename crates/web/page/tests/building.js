// Scenarios that select, build and paste in the 3D view.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { Scene, topOf } from "./scene.js";
import { eventually, isGreen, isRed } from "./tab.js";

const ground = (x, z) => topOf([x, -61, z]);

/** The world has a gold block at -7,-60,-1. Only the mouse is used. */
export async function building({ open, step }) {
  const tab = await open();
  const scene = new Scene(tab);
  await scene.look([0, -60, 0], 26, 20, 45);

  await tab.click("Select blocks");
  await scene.click(ground(-8, -2));
  await scene.click(ground(-3, 1));
  await tab.sees("6 × 1 × 4", tab.panel);
  await scene.drag([-5, -60, 0], [-5, -57, 0]);
  await tab.sees("6 × 4 × 4", tab.panel);
  await scene.drag([-5, -61, 0], [-5, -60, 0]);
  await tab.sees("6 × 3 × 4", tab.panel);
  await tab.sees(/Gold block\s*1/, tab.page.getByRole("list", { name: "Blocks" }));
  await tab.pickBlock("Block", "Red wool");
  await tab.click("Walls");
  await tab.sees("Changed 48 blocks", tab.preview);
  await scene.shows([-5.5, -58.5, 2], isRed);
  await step("previewed");
  await tab.apply();

  await tab.click("Copy");
  await tab.sees("Copied 72 blocks");
  await tab.click("Paste");
  await scene.hover(ground(6, 0));
  await scene.shows([6.5, -58.5, 3], isRed);
  assert.ok(await tab.button("Paste here").isDisabled(), "the ghost still follows the pointer");
  await tab.click("Turn right");
  await tab.sees("//rotate 90", scene.status);
  await tab.drawn();
  await scene.click(ground(6, -4));
  await tab.click("Raise");
  await scene.shows([6.5, -58.5, 3], isGreen);
  // The middle of the ghost's south wall.
  await scene.shows([6.5, -57.5, 0], isRed);
  await step("placed the ghost");
  await tab.click("Paste here");
  await tab.sees("Changed 49 blocks");
  await step("pasted");

  await tab.openPanel("Library");
  await tab.field("Format").selectOption("litematic");
  const downloading = tab.page.waitForEvent("download");
  await tab.click("Download");
  const file = await downloading;
  await tab.drop(file.suggestedFilename(), "", await readFile(await file.path()));
  await tab.button("Paste here").waitFor();
  await tab.drawn();
  await scene.click(ground(-2, 6));
  await tab.click("Paste here");
  await tab.sees("//at", scene.status);
  await tab.sees("Changed 49 blocks");
  await step("dropped the download");

  await tab.openPanel("History");
  await scene.moves(() => tab.panel.getByRole("button", { name: /^\/\/walls/ }).click());
  assert.deepEqual(scene.camera().focus, [-5, -58.5, 0]);
}

/** The world has a line of five red wool blocks from 4,-60,4 eastwards. */
export async function shapes({ open, step }) {
  const tab = await open();
  const scene = new Scene(tab);
  const { keyboard } = tab.page;
  await scene.look([0, -60, 0], 26, 0, 50);
  await tab.click("Select blocks");

  await scene.drag(ground(-6, -6), ground(-4, -5));
  await tab.sees("3 × 1 × 2", tab.panel);
  await keyboard.press("Shift+PageUp");
  await keyboard.press("Shift+ArrowRight");
  await tab.sees("4 × 2 × 2", tab.panel);
  await keyboard.press("ArrowUp");
  await eventually(
    () => tab.field("From Z").inputValue(),
    (z) => z === "-7",
  );

  // With nothing else to draw over the view, the handles must still go.
  await tab.openPanel("Layers");
  await tab.field("Spawn").uncheck();
  await tab.openPanel("Blocks");
  await scene.shows([-2, -60, -6], isRed);
  await tab.click("Deselect");
  await scene.shows([-2, -60, -6], isGreen);

  await tab.click("Ellipsoid");
  await scene.drag(ground(-5, 2), ground(-2, 2));
  await tab.sees("7 × 7 × 7", tab.panel);
  await scene.drag([-1, -60.5, 2.5], [1, -60.5, 2.5]);
  await tab.sees("11 × 7 × 7", tab.panel);
  await tab.click("Cylinder");
  await scene.drag(ground(6, -6), ground(8, -6));
  await tab.sees("5 × 1 × 5", tab.panel);

  await tab.click("Polygon");
  for (const [x, z] of [
    [-8, 0],
    [-2, 0],
    [-8, 6],
    [-8, 0],
  ]) {
    await scene.click(ground(x, z));
  }
  await tab.sees("//polygon -61 -61 -8,0 -2,0 -8,6", scene.status);

  await tab.click("Connected blocks");
  await scene.click(topOf([5, -60, 4]));
  await tab.sees("5 × 1 × 1", tab.panel);
  await tab.click("Take “Only in place of” from the world");
  await scene.click(topOf([7, -60, 4]));
  await eventually(
    () => tab.field("Only in place of").inputValue(),
    (text) => text === "red_wool",
  );
  await tab.pickBlock("Block", "Oak log");
  await tab.click("Properties for “Block”");
  await tab.field("Axis").selectOption("x");
  await tab.click("Replace");
  await tab.apply();
  await tab.click("Swap");
  await tab.click("Run");
  await tab.apply();
  await tab.click("Stack");
  await tab.click("Run");
  await tab.apply();
  await step("edited");
}

/** Each file is a schematic. The library has one named `hut`. */
export async function library({ open, errors }, ...files) {
  const tab = await open();
  await tab.look(0, 0, 8);
  await tab.openPanel("Library");
  const dialog = tab.page.getByRole("dialog");
  const isDrawn = async () => {
    const canvas = dialog.locator("canvas");
    const before = await canvas.screenshot();
    await canvas.press("ArrowLeft");
    await eventually(
      async () => (await canvas.screenshot()).equals(before),
      (isSame) => !isSame,
    );
  };
  for (const file of files) {
    await tab.panel.locator("input[type=file]").setInputFiles(file);
    await tab.sees(/\d × \d+ × \d.*blocks/, dialog);
    await isDrawn();
    await tab.click("Close");
  }
  await tab.panel
    .locator("input[type=file]")
    .setInputFiles({ name: "notes.schem", mimeType: "", buffer: Buffer.from("no schematic") });
  await dialog.getByRole("alert").waitFor();
  assert.match(errors.pop(), /status of 400/);
  await tab.click("Close");

  const hut = tab.panel.getByRole("button", { name: /^hut/ });
  await hut.locator("img").waitFor();
  await hut.click();
  await tab.click("Paste", dialog);
  await tab.button("Paste here").waitFor();
}
