// Scenarios of upkeep.

import assert from "node:assert/strict";
import { eventually, isBlue, isGreen, isRed } from "./tab.js";

const middleOf = (x, z) => [x * 16 + 8, z * 16 + 8];

export async function chunks({ open, step }, source) {
  const tab = await open();
  await tab.look(0, 0, 1);
  await tab.field("Preview edits").uncheck();

  await tab.click("Select chunks");
  await tab.drag(middleOf(-6, -4), middleOf(-4, -2));
  await tab.sees("9 chunks", tab.panel);
  await tab.click("Subtract");
  await tab.clickAt(middleOf(-5, -3));
  await tab.sees("8 chunks", tab.panel);
  await tab.click("Paint chunks");
  await tab.click("Add");
  await tab.field("Size").fill("1");
  await tab.drag(middleOf(5, 5), middleOf(7, 5));
  await tab.sees("11 chunks", tab.panel);
  await tab.click("Delete the selected chunks");
  await tab.sees("11 chunks", tab.preview);
  await tab.shows([-88, -60], ([red, green]) => red > green);
  await step("previewed the deletion");
  await tab.apply();
  await tab.hover(middleOf(-6, -4));
  await tab.sees("Not generated");
  await step("deleted");
  await tab.click("Undo");
  await tab.sees(/Undid/);
  await step("undid");

  await tab.click("Add a condition");
  await tab.sees("1,024 chunks match");
  await tab.click("Add a condition");
  await tab.field("Field").last().selectOption("xPos");
  await tab.field("Comparison").last().selectOption(">");
  await tab.field("Value").last().fill("13");
  await tab.sees("64 chunks match");
  await tab.click("Select");
  await tab.sees("64 chunks", tab.field("Selection"));
  await tab.field("Query").fill("xPos >");
  await tab.panel.getByRole("alert").waitFor();
  await tab.field("Query").fill("");
  await tab.click("Deselect");

  await tab.unfold("Prune");
  await tab.click("Preview the prune");
  await tab.apply();
  await step("pruned");

  await tab.unfold("Import from another world");
  await tab.field("World or zip").fill(source);
  await tab.click("Show its chunks");
  await tab.sees("outline of its 4 chunks");
  await tab.drag(middleOf(0, 0), middleOf(5, -3));
  assert.equal(await tab.field("Chunks south").inputValue(), "-3");
  await tab.field("Overwrite chunks that exist").check();
  await tab.field("Preview edits").check();
  await tab.click("Import");
  await tab.shows(middleOf(5, -3), isRed);
  await tab.apply();
  await step("imported");

  await tab.openPanel("Layers");
  await tab.field("Our edits").check();
  await tab.sees("Edited with Chunkwright", tab.field("Legend"));
  await tab.shows(middleOf(12, 12), ([red, green, blue]) => red > green && green > 2 * blue);
  await tab.field("Game version").check();
  await tab.sees("1.21.11", tab.field("Legend"));
}

export async function finding({ open }) {
  const tab = await open();
  await tab.look(0, 0, 2);

  await tab.openPanel("Find");
  await tab.click("Items");
  await tab.field("Item").fill("diamond");
  await tab.click("Find");
  await tab.page.getByRole("button", { name: /5 × Diamond.*20, -60, -12.*Chest/ }).click();
  await eventually(
    () => tab.view(),
    ({ x, z }) => x === 20.5 && z === -11.5,
  );

  await tab.unfold("Entities in the dimension");
  await tab.click("Count");
  await tab.click("Remove each Zombie");
  await tab.sees(/1 entity/, tab.preview);
  await tab.apply();

  await tab.click("Inspect a block");
  await tab.clickAt([20, -12]);
  await tab.sees("Chest at 20, -60, -12");
  for (const name of [/^Items/, /^0/, /^id "minecraft:diamond"/]) {
    await tab.panel.getByRole("button", { name }).click();
  }
  await tab.field("Value of Items[0].id").fill('"minecraft:emerald"');
  await tab.click("Set");
  await tab.apply();
  await tab.sees("minecraft:emerald", tab.field("Tags"));

  await tab.openPanel("World");
  await tab.field("Name").fill("Renamed");
  await tab.click("Rename");
  await tab.apply();
  await tab.page.getByRole("heading", { name: "Renamed" }).waitFor();
  await tab.field("Difficulty").selectOption("hard");
  await tab.apply();
  await tab.field("keep_inventory").click();
  await tab.apply();
  await eventually(() => tab.field("keep_inventory").isChecked(), Boolean);

  await tab.click("Go to");
  await tab.field("Position").fill("X: -1200.5 / 64 / 300");
  await tab.click("Go");
  await eventually(
    () => tab.view(),
    ({ x, z }) => x === -1200.5 && z === 300.5,
  );
}

export async function backups({ open, step }, zip) {
  const tab = await open();
  await tab.look(0, 0, 8);
  await tab.openPanel("Backups");
  await tab.click("Back up now");
  await tab.panel.getByRole("radio").check();
  await step("backed up");

  await tab.shows([-8, -8], isRed);
  await tab.hover([-8, -8]);
  await tab.sees("Damaged", tab.page.locator(".status-bar"));
  await tab.click("Show what differs");
  await tab.sees("64 blocks", tab.panel);
  await tab.click("Hide the overlay");

  await tab.click("Select blocks");
  await tab.drag([0, 0], [3, 3]);
  await tab.sees("4 × 384 × 4");
  await tab.openPanel("Backups");
  await tab.click("Restore the selection");
  await tab.sees("16 blocks", tab.preview);
  await tab.apply();

  await tab.unfold("Check and repair");
  await tab.click("Check");
  await tab.sees("-1,-1", tab.field("Findings"));
  await tab.click("Repair");
  await tab.apply();
  await tab.shows([-8, -8], isGreen);

  await tab.unfold("Export a copy to publish");
  await tab.field("New folder or zip").fill(zip);
  await tab.click("Export");
  await tab.sees(/Wrote .*release.zip/);
}

export async function blockLog({ open, step }) {
  const tab = await open();
  await tab.look(0, 0, 8);
  await tab.shows([20, 4], isGreen);
  await tab.openPanel("Log");
  await tab.sees("94 changes in the world", tab.panel);
  await tab.sees("Changes in the log", tab.field("Legend"));
  await tab.shows([20, 4], ([red]) => red > 160);
  await tab.sees("Wrote “<b>Stop</b>”", tab.panel);

  await tab.field("Builder").selectOption({ label: "eve (26)" });
  await tab.sees("26 changes in the world", tab.panel);
  await tab.shows([-8, -24], ([red]) => red < 160);
  await tab.click("Select blocks");
  await tab.drag([0, 0], [7, 7]);
  await tab.openPanel("Log");
  await tab.sees("25 changes in the selection", tab.panel);

  await tab.click("Roll back");
  await tab.sees("24 blocks", tab.preview);
  await tab.shows([2, 2], isBlue);
  await step("previewed");
  await tab.apply();
  await step("rolled back");
  await tab.click("Restore");
  await tab.apply();
}
