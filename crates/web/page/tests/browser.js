// Starting Chromium and the editor.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";

/** It draws WebGL on the CPU, so that it needs no graphics card. */
export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
}

/** Opens a world in the program and in a page, for the length of `use`. `home` holds no game. */
export async function withEditor({ program, world, home }, pageOptions, use) {
  const env = { ...process.env, HOME: home, XDG_DATA_HOME: home, CHUNKWRIGHT_CACHE: home };
  const editor = spawn(program, ["open", world, "--no-browser"], { env });
  const [[line], browser] = await Promise.all([once(editor.stdout, "data"), launch()]);
  try {
    const page = await browser.newPage({ reducedMotion: "reduce", ...pageOptions });
    page.setDefaultTimeout(120_000);
    await use(page, String(line).trim().replace("Open ", ""));
  } finally {
    await browser.close();
    editor.kill();
  }
}
