// Plays one scenario in Chromium, for the tests in tests/it/browser.
//
// A scenario pauses with `step`, which prints a line and waits for one, so that the test can look
// at the world on disk. Any error in a page's console, and any request to another host, fails it.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { launch } from "./browser.js";
import * as building from "./building.js";
import * as camera from "./camera.js";
import * as editing from "./editing.js";
import * as sculpting from "./sculpting.js";
import * as sharing from "./sharing.js";
import { Tab } from "./tab.js";
import * as upkeep from "./upkeep.js";

const [name, ...parameters] = process.argv.slice(2);
const url = process.env.EDITOR_URL;
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const errors = [];

const browser = await launch();
const context = await browser.newContext({
  viewport: { width: 1280, height: 720 },
  permissions: ["clipboard-read", "clipboard-write"],
  reducedMotion: "reduce",
});
context.setDefaultTimeout(90_000);
context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
context.on("weberror", (error) => errors.push(String(error.error())));
context.on("dialog", (dialog) => errors.push(`a script opened a dialog: ${dialog.message()}`));
context.on("request", (request) => {
  if (new URL(request.url()).origin !== new URL(url).origin) {
    errors.push(`a request went to ${request.url()}`);
  }
});

async function open(address = url) {
  const page = await context.newPage();
  await page.goto(address);
  return new Tab(page);
}

async function step(reached, text = "") {
  assert.deepEqual(errors, []);
  console.log(JSON.stringify([reached, text]));
  if ((await input.next()).done && reached !== "end") {
    throw new Error(`the test has ended at "${reached}"`);
  }
}

try {
  const scenarios = { ...building, ...camera, ...editing, ...sculpting, ...sharing, ...upkeep };
  await scenarios[name]({ context, open, step, errors, url }, ...parameters);
  await step("end");
} catch (error) {
  const text = await context.pages().at(-1)?.locator("body").innerText();
  console.error(`The scenario ${name} has failed.`, error, errors, `\nThe page says:\n${text}`);
  process.exitCode = 1;
} finally {
  await browser.close();
  process.stdin.destroy();
}
