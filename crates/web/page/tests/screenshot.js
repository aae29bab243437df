// Draws docs/browser.png, with the release build or the program that is given.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { Tab } from "./tab.js";

const [program = "../../../target/release/chunkwright"] = process.argv.slice(2);
const folder = await mkdtemp(join(tmpdir(), "chunkwright-"));
const world = join(folder, "Island");
execFileSync(program, ["new", world, "--seed", "39", "--radius", "16"]);
const editor = spawn(program, ["open", world, "--no-browser"], {
  env: { ...process.env, CHUNKWRIGHT_CACHE: folder },
});
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
try {
  const [line] = await once(editor.stdout, "data");
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    colorScheme: "dark",
  });
  await page.goto(String(line).trim().replace("Open ", ""));
  const tab = new Tab(page);
  await tab.look(0, 0, 2);
  await tab.click("Select blocks");
  await tab.drag([25, -45], [100, 50]);
  await tab.field("Block").fill("sand");
  await tab.field("Only in place of").fill("grass_block");
  await tab.click("Replace");
  await tab.sees("Changed", tab.preview.locator("footer"));
  await tab.hover([40, 10]);
  await page.waitForTimeout(1000);
  await tab.drawn();
  await page.screenshot({ path: "../../../docs/browser.png" });
} finally {
  await browser.close();
  editor.kill();
  await rm(folder, { recursive: true });
}
