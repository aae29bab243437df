// Scenarios with other tabs, other programs, and a world's own text.

import assert from "node:assert/strict";
import { eventually, isBlue, isRed } from "./tab.js";

export async function tabs({ open, step, errors }) {
  const first = await open();
  await first.look(3, 5, 8);
  await first.type("//pos 0,-60,0 4,-60,5");
  await first.type("//copy");
  await first.sees("Holds 5 × 1 × 6");
  await first.click("Close the console");
  await first.click("Zoom in");
  await eventually(
    () => first.view(),
    ({ zoom }) => zoom === 16,
  );

  await first.page.reload();
  await first.sees("Holds 5 × 1 × 6");
  assert.equal(await first.field("To Z").inputValue(), "5");
  await first.hover([-7, 9]);
  await first.sees(/X -7 Y -61 Z 9/);

  const second = await open(first.page.url());
  await first.field("Block").fill("red_wool");
  await first.click("Fill");
  await second.sees("//set red_wool", second.preview);
  await second.apply();
  await first.preview.waitFor({ state: "detached" });
  await second.click("Deselect");
  await first.sees("Nothing is selected");
  await Promise.all([first, second].map((tab) => tab.shows([2, 2], isRed)));
  await step("applied in the second tab");

  await Promise.all([first, second].map((tab) => tab.sees("Chunkwright is not running")));
  await Promise.all([first, second].map((tab) => tab.page.close()));
  // The browser itself reports each request that has found nobody listening.
  errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("net::ERR_")));
}

export async function game({ open, step }) {
  const tab = await open();
  await tab.look(0, 0, 4);
  await step("loaded");
  await tab.shows([-15, -15], isBlue);

  await tab.type("//pos 0,-60,0 3,-60,3");
  await tab.type("//replace air red_wool");
  await tab.sees("Changed 16 blocks", tab.preview);
  await step("previewed");
  await tab.sees("You can look and preview");
  assert.ok(await tab.button("Apply").isDisabled());
  assert.ok(await tab.button("Undo").isDisabled());
  await step("blocked");

  await tab.click("Apply");
  await tab.sees("This is the new preview", tab.preview);
  await tab.sees("Changed 15 blocks", tab.preview);
  await step("previewed again");
  await tab.apply();
}

export async function markup({ open, url }, text) {
  const stranger = await open(new URL(url).origin);
  await stranger.sees("This page needs the editor's address");

  const tab = await open();
  await tab.page.getByRole("heading", { name: text }).waitFor();
  await tab.page.waitForURL(/zoom=/);
  assert.ok(!tab.page.url().includes(new URL(url).hash.slice(1)), "the token stays in the address");
  assert.equal(await tab.page.title(), `${text} – Chunkwright`);

  await tab.openPanel("Find");
  await tab.click("Text");
  await tab.field("Text").fill("ONERROR=alert(");
  await tab.click("Find");
  await tab.sees(text, tab.field("Results"));
  await tab.click("Console");
  await tab.sees("onerror=alert", tab.page.getByRole("region", { name: "Console" }));
  await tab.click("Show its data");
  await tab.page.getByRole("button", { name: /^front_text/ }).click();
  await tab.page.getByRole("button", { name: /^messages/ }).click();
  await tab.sees(text, tab.field("Tags"));
  await tab.openPanel("History");
  await tab.sees(`/worldname ${text}`, tab.panel);
  assert.equal(await tab.page.locator('b, img[src="x"]').count(), 0);
}
