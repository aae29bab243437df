// Scenarios that edit blocks.

import assert from "node:assert/strict";
import { eventually, isGreen, isRed } from "./tab.js";

async function setNumber(tab, label, value, summary) {
  await tab.field(label).fill(String(value));
  await tab.page.keyboard.press("Enter");
  await tab.sees(summary, tab.panel);
}

export async function editing({ open, step }) {
  const tab = await open();
  await tab.page.getByRole("button", { name: /My Island.*1\.21\.11.*Minecraft/ }).click();
  await tab.look(0, 0, 8);
  await tab.hover([-20, 12]);
  await tab.sees(
    /X -20 Y -61 Z 12.*Chunk -2, 0.*Grass block.*Plains/,
    tab.page.locator(".status-bar"),
  );

  await tab.click("Select blocks");
  await tab.drag([-10, -6], [-5, 2]);
  await tab.sees("6 × 384 × 9");
  await tab.drag([-4.5, -2], [-2.5, -2]);
  await tab.sees("8 × 384 × 9");
  await setNumber(tab, "From Y", -61, "8 × 381 × 9");
  await setNumber(tab, "To Y", -60, "8 × 2 × 9");
  await tab.pickBlock("Block", "Red wool");
  await tab.click("Fill");
  await tab.sees("Changed 144 blocks", tab.preview);
  await tab.shows([-6, -2], isRed);
  await step("previewed");
  await tab.click("Discard");
  await tab.shows([-6, -2], isGreen);

  // Neither a held Enter nor Undo may act on anything but the preview.
  await tab.field("Block").focus();
  await tab.page.keyboard.down("Enter");
  await tab.preview.waitFor();
  await tab.map.focus();
  await tab.page.keyboard.down("Enter");
  await tab.page.keyboard.up("Enter");
  await tab.click("Undo");
  await tab.preview.waitFor({ state: "detached" });
  await tab.sees("//pos", tab.button("Console"));
  await tab.click("Fill");
  await tab.apply();
  await step("filled");

  await tab.field("Preview edits").uncheck();
  await tab.pickBlock("Block", "Gold block");
  await tab.pickBlock("Only in place of", "Red wool");
  await tab.click("Replace");
  await tab.sees("Changed 144 blocks", tab.panel);
  await tab.click("Copy");
  await tab.sees("Copied 144 blocks");
  await tab.click("Paste");
  await tab.clickAt([14, 15]);
  await tab.sees("Arrows nudge it");
  await tab.click("Lower");
  await tab.click("Paste here");
  await tab.sees("Changed 144 blocks", tab.page.getByRole("region", { name: "Reply" }));
  await step("replaced and pasted");

  await tab.click("Console");
  await tab.sees("//paste -a", tab.page.getByRole("region", { name: "Console" }));
  await tab.click("Copy as a script");
  await step("copied the script", await tab.page.evaluate(() => navigator.clipboard.readText()));

  await tab.openPanel("History");
  const entry = (text) => tab.panel.getByRole("listitem").filter({ hasText: text });
  await tab.click("Undo only this", entry("//replace red_wool ^gold_block"));
  await tab.button("Redo this", entry("//replace")).waitFor();
  await step("undid one entry");
  await tab.click("Undo this and all later edits", entry("//set red_wool"));
  await tab.button("Redo this", entry("//set")).waitFor();
  await step("undid all");

  await tab.page.getByRole("button", { name: /^Worlds/ }).click();
  await tab.click("New world");
  await tab.field("Name").fill("../Second");
  await tab.click("Make the world");
  await tab.sees("cannot be the name of a folder");
  await tab.field("Name").fill("Second");
  await tab.field("Terrain").selectOption("flat");
  await tab.click("Make the world");
  await tab.page.getByRole("heading", { name: "Second" }).waitFor();
  await step("made a world");
}

export async function commands({ open }) {
  const tab = await open();
  const { keyboard } = tab.page;
  await tab.look(0, 0, 8);

  await keyboard.press("/");
  await keyboard.type("//pos 0,-60,0 1,-60,1\n//set diamond_b");
  await tab.page.getByRole("option", { name: "diamond_block" }).waitFor();
  await keyboard.press("Tab");
  await eventually(
    () => tab.field("Command").inputValue(),
    (text) => text === "//set diamond_block",
  );
  assert.deepEqual(tab.view(), { x: 0, z: 0, zoom: 8 }, "keys in a field must not move the map");
  await keyboard.press("Enter");
  await tab.sees("Changed 4 blocks", tab.preview);
  await tab.apply();
  await tab.type("//set stoen");
  await tab.sees("did you mean `stone`?");
  await tab.type("//tp 8,-50,8");
  await keyboard.press("Escape");

  await keyboard.press("Control+z");
  await tab.sees(/Undid/);
  await keyboard.press("Control+y");
  await tab.sees(/Redid/);
  await keyboard.press("d");
  await eventually(
    () => tab.view(),
    ({ x }) => x > 0,
  );
  await keyboard.press("?");
  await tab.sees("Apply or finish", tab.page.getByRole("dialog"));
  await keyboard.press("Escape");

  await keyboard.press("Control+k");
  await keyboard.type("sphere\n");
  await tab.click("Run");
  await tab.page.getByRole("dialog").getByRole("alert").waitFor();
  await tab.field("changer").fill("glass");
  await tab.field("radii").fill("3");
  await tab.field("-h").check();
  await tab.click("Run");
  await tab.sees("//sphere -h glass 3", tab.preview);
  await tab.apply();

  for (const panel of [
    "Blocks",
    "Sculpt",
    "Library",
    "Chunks",
    "Find",
    "Layers",
    "History",
    "Backups",
    "World",
    "Data",
  ]) {
    await tab.openPanel(panel);
    const unnamed = (await tab.page.locator("body").ariaSnapshot()).match(
      /- (button|textbox|combobox|checkbox|radio|slider|spinbutton)(?! ").*/g,
    );
    assert.equal(unnamed, null, `controls without a name beside the panel ${panel}`);
    const overflow = await tab.panel.evaluate((it) => it.scrollWidth - it.clientWidth);
    assert.equal(overflow, 0, `the panel ${panel} is too wide`);
  }
}

export async function cancelling({ open }, endlessEdit) {
  const tab = await open();
  await tab.look(0, 0, 2);
  await tab.type("//sel world");
  await tab.type(endlessEdit);
  const job = tab.page.getByRole("region", { name: "Running command" });
  await job.locator("progress[value]").waitFor();
  await tab.click("Zoom out");
  await eventually(
    () => tab.view(),
    ({ zoom }) => zoom === 1,
  );
  await tab.click("Cancel", job);
  await tab.sees(/cancelled/i);
  await job.waitFor({ state: "detached" });
  assert.equal(await tab.preview.count(), 0);
}
