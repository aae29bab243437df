// Draws the docs' pictures of the editor, with the release build or the program that is given.

import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withEditor } from "./browser.js";
import { Scene } from "./scene.js";
import { Tab } from "./tab.js";

const [program = "../../../target/release/chunkwright"] = process.argv.slice(2);
const home = await mkdtemp(join(tmpdir(), "chunkwright-"));
const world = join(home, "Valley");
execFileSync(program, ["demo", world]);

const edit = (builder, ...lines) =>
  execFileSync(program, ["edit", world, "--session", builder, ...lines]);

async function draw(page, url) {
  await page.goto(url);
  const tab = new Tab(page);
  const scene = new Scene(tab);
  const save = async (name) => {
    await page.waitForTimeout(1000);
    await tab.drawn();
    await page.screenshot({ path: `../../../docs/images/${name}.png` });
  };

  await scene.look([-22, 96, 2], 152, -38, 17);
  await tab.openPanel("Layers");
  await tab.field("Arenas").uncheck();
  await tab.openPanel("Blocks");
  await tab.type("//pos -23,69,21 -13,78,29");
  await tab.click("Console");
  await tab.pickBlock("Block", "Oak planks");
  await tab.click("Select blocks");
  await save("editor");

  await scene.look([-18, 73, 25], 28, -35, 28);
  await tab.click("Select blocks");
  await save("editor-selection");

  await tab.click("Copy");
  await tab.sees("Copied");
  await scene.look([-18, 75, 12], 48, -60, 34);
  await tab.click("Paste");
  await scene.click([-16, 74, 2]);
  await tab.click("Turn right");
  await save("editor-paste");

  await tab.click("Cancel");
  await tab.click("Deselect");
  await scene.look([-12, 74, 0], 46, -20, 30);
  await tab.click("Sculpt");
  await scene.hover([-14, 71, 3]);
  await save("editor-sculpt");

  await page.emulateMedia({ colorScheme: "dark" });
  await tab.look(-8, 16, 4);
  await tab.openPanel("Blocks");
  await tab.click("Select blocks");
  await tab.drag([-85, -5], [-50, 36]);
  await tab.field("Block").fill("sand");
  await tab.field("Only in place of").fill("grass_block");
  await tab.click("Replace");
  await tab.sees("Changed", tab.preview.locator("footer"));
  await tab.hover([-60, 10]);
  await save("browser");

  await tab.click("Discard");
  await tab.click("Deselect");
  await page.emulateMedia({ colorScheme: "light" });
  edit("console", "//clearhistory");
  edit("ann", "//at 22,72,22 //cyl oak_planks 3");
  edit(
    "eve",
    "//at -18,74,25 //sphere air 8",
    "//at -40,72,6 //sphere lava 4",
    "//at -30,80,44 //sphere obsidian 1",
  );
  await tab.look(-14, 20, 8);
  await tab.openPanel("Log");
  await tab.sees(/eve · /, tab.panel);
  await tab.field("Builder").selectOption("eve");
  await save("editor-log");
}

const viewport = { width: 1280, height: 720 };
await withEditor({ program, world, home }, { viewport }, draw).finally(() =>
  rm(home, { recursive: true }),
);
