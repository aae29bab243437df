// Scenarios that look around in the 3D view.

import assert from "node:assert/strict";
import { Scene, topOf } from "./scene.js";
import { eventually, isGreen, isRed } from "./tab.js";

function assertNear(actual, expected, message) {
  const distance = Math.hypot(actual[0] - expected[0], actual[1] - expected[1]);
  assert.ok(distance < 3, `${message}: ${actual} is not ${expected}`);
}

/** The world has a red roof at y = -56 over a gold block at 3,-60,3. */
export async function camera({ open }) {
  const tab = await open();
  const scene = new Scene(tab);
  const { keyboard, mouse } = tab.page;
  await tab.look(0, 0, 8);
  await scene.moves(() => tab.clickAt([-6, 4]));
  assert.deepEqual(scene.camera().focus, [-5.5, -60, 4.5], "a click on the map goes there");
  const [roof, ground] = [topOf([3, -56, 3]), topOf([-12, -61, 8])];
  await scene.shows(roof, isRed);

  let held = await scene.pixelOf(roof);
  await scene.moves(async () => {
    await mouse.move(...held);
    await mouse.down({ button: "right" });
    await mouse.move(held[0] + 100, held[1] + 40, { steps: 2 });
    await mouse.up({ button: "right" });
  });
  assert.deepEqual([scene.camera().yaw, scene.camera().pitch], [30, 52]);
  assertNear(await scene.pixelOf(roof), held, "orbiting keeps the point under the pointer");

  held = await scene.pixelOf(ground);
  const { distance } = scene.camera();
  await mouse.move(...held);
  await scene.moves(() => mouse.wheel(0, -100));
  assert.ok(scene.camera().distance < 0.8 * distance);
  assertNear(await scene.pixelOf(ground), held, "zooming keeps the point under the pointer");

  await scene.moves(async () => {
    await mouse.down();
    await mouse.move(held[0] + 60, held[1] - 30, { steps: 2 });
    await mouse.up();
  });
  assertNear(
    await scene.pixelOf(ground),
    [held[0] + 60, held[1] - 30],
    "the ground follows a drag",
  );

  await scene.moves(() => mouse.wheel(-100, 0));
  assert.equal(scene.camera().yaw, 45, "two fingers that go sideways turn the view");
  await scene.moves(() => tab.click("Face north"));
  const before = scene.camera().focus;
  await tab.field("Block").fill("");
  await keyboard.type("wasd", { delay: 60 });
  await scene.canvas.focus();
  await scene.moves(() => keyboard.press("d", { delay: 400 }));
  const after = scene.camera().focus;
  assert.ok(
    after[0] > before[0] && Math.abs(after[2] - before[2]) < 0.1,
    `flew from ${before} to ${after}`,
  );

  await scene.look([3.5, -59, 3.5], 16, 0, 80);
  await scene.hover(topOf([3, -60, 3]));
  await tab.sees("Red wool", scene.status);
  await tab.field("Highest layer shown").fill("-58");
  await tab.sees(/X 3 Y -60 Z 3.*Gold block/, scene.status);
  await tab.click("Show all layers");

  const loser = await scene.canvas.evaluateHandle((canvas) =>
    canvas.getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await loser.evaluate((it) => it.loseContext());
  await tab.sees("has dropped the 3D view");
  await loser.evaluate((it) => it.restoreContext());
  await tab.drawn();
  await scene.shows(topOf([4, -56, 4]), isRed);

  await tab.click("Map");
  await tab.shows([5, 5], isRed);
  assert.deepEqual(tab.view(), { x: 3.5, z: 3.5, zoom: 8 });
}

export async function withoutWebGl({ context, open }) {
  await context.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, options);
    };
  });
  const tab = await open();
  await tab.look(0, 0, 8, "&view=0,-60,0,30,0,40");
  await tab.sees("This browser has no WebGL 2");
  await tab.shows([-20, -20], isGreen);
  assert.equal(await tab.button("3D").count(), 0);
}

/** From `x,-60,z` eastwards, the world has a bottom slab, air, a fence post, air, and a chest. */
export async function picking({ open }, ...places) {
  const tab = await open();
  const scene = new Scene(tab);
  for (const [x, z] of places.map((place) => place.split(",").map(Number))) {
    await scene.look([x + 2.5, -60, z + 0.5], 8, 0, 30);
    await tab.click("Select blocks");
    const selects = async (point, block) => {
      await scene.click(point);
      await scene.click(point);
      await tab.sees(`//pos ${block} ${block}`, scene.status);
      await tab.click("Deselect");
      await tab.sees("Nothing is selected");
    };
    await selects([x + 0.5, -59.5, z + 0.1], [x, -60, z]);
    // The ray to this point passes through the empty upper half of the slab's block.
    await selects([x + 0.3, -60, z - 1.3], [x, -61, z - 2]);
    await selects([x + 2.5, -59.3, z + 0.625], [x + 2, -60, z]);
    // And this one beside the post, within the fence's block.
    await selects([x + 2.15, -60, z - 0.5], [x + 2, -61, z - 1]);
    // Where a handle was.
    await scene.shows([x + 3, -60.5, z - 0.5], isGreen);

    await tab.click("Move the view");
    await scene.click([x + 4.5, -59.125, z + 0.5]);
    await tab.sees(/Diamond\s*7/, tab.page.getByRole("list", { name: "Items" }));
  }
}

/** The world has an armour stand at 0.5,-60,0.5, named `<b>Guard</b>`. */
export async function entities({ open }) {
  const tab = await open();
  const scene = new Scene(tab);
  await scene.look([0.5, -59, 0.5], 8, 0, 20);
  await scene.hover([0.5, -59, 0.5]);
  await tab.sees("<b>Guard</b>", scene.status);
  await scene.click([0.5, -59, 0.5]);
  await tab.sees("minecraft:armor_stand", tab.panel);
}

/** The world is served, and Ann stands at 1.5,-60,0.5. */
export async function players({ open, step }) {
  const tab = await open();
  const scene = new Scene(tab);
  await scene.look([1.5, -59, 0.5], 10, 0, 30);
  // The page asks for the players once a second, and picks when the pointer moves.
  const pointAtAnn = async () => {
    await scene.hover([1.5, -59.2, 0.5]);
    await scene.hover([1.5, -59, 0.5]);
    return scene.status.innerText();
  };
  await eventually(pointAtAnn, (text) => text.includes("Ann"));
  await step("saw Ann");
  await scene.shows(topOf([3, -60, 0]), isRed);
}
