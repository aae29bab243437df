// Scenarios that sculpt.

import { readFile } from "node:fs/promises";
import { Scene, topOf } from "./scene.js";
import { isBlue } from "./tab.js";

const ground = (x, z) => topOf([x, -61, z]);

export async function sculpting({ open, step }, heightmap) {
  const tab = await open();
  const scene = new Scene(tab);
  await scene.look([0, -60, 0], 50, 0, 55);

  await tab.click("Sculpt");
  await tab.field("Radius").fill("5");
  await tab.field("Strength").fill("10");
  await scene.drag(ground(-16, -12), ground(-2, -12));
  await tab.sees("//stroke -16,-61,-12 ", scene.status);
  await step("raised");

  await tab.click("Path");
  await tab.click("River");
  for (const [x, z] of [
    [-18, 2],
    [-6, 6],
    [4, 2],
  ]) {
    await scene.click(ground(x, z));
  }
  await tab.field("Depth").fill("2");
  await tab.click("Build");
  await tab.apply();
  await scene.shows(ground(-6, 6), isBlue);
  await tab.sees("Click the points that it should run through", tab.panel);
  await step("made a river");

  await tab.click("Picture");
  await scene.drag(ground(10, -4), ground(17, 3));
  await tab.sees("//pos 10,-61,-4 17,-61,3", scene.status);
  await tab.drop("hill.png", "image/png", await readFile(heightmap));
  await tab.sees("//heightmap load", tab.preview);
  await tab.apply();
  await step("shaped the ground");
  await scene.drag([14, -52, 0], [14, -50, 0]);
  await tab.sees("//pos 10,-61,-4 17,-51,3", scene.status);
  await tab.click("Shape the ground");
  await tab.apply();
  await step("shaped it higher");

  await tab.click("Area");
  // Both corners lie away from the river, whose banks differ from run to run.
  await scene.drag(ground(-20, -20), ground(-1, 14));
  await tab.sees(/\/\/pos -20,-64,-20 -1,-4\d,14/, scene.status);
  await tab.click("Snow", tab.panel);
  await tab.apply();
  await step("let it snow");

  await tab.openPanel("Blocks");
  await tab.click("Mix in another block");
  await tab.pickBlock("Block 2", "Snow block");
  await tab.click("Gradient");
  await tab.panel.locator(".pattern-swatch img").waitFor();
  await tab.click("Replace");
  await tab.sees("#gradient[^stone,^snow_block]", tab.preview);
}
