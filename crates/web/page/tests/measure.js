// Measures the 3D view in Chromium on Linux: `node tests/measure.js PROGRAM WORLD WEST NORTH SIDE`.
//
// It goes over the square of SIDE by SIDE chunks whose first chunk is at WEST, NORTH, in jumps of
// one view, and prints a line of JSON for every tenth view and the last.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withEditor } from "./browser.js";
import { Scene } from "./scene.js";
import { Tab } from "./tab.js";

/** In chunks. A view covers about this squared. */
const JUMP = 21;
const MIB = 2 ** 20;

const [program, world, ...square] = process.argv.slice(2);
const [west, north, side] = square.map(Number);

/** Runs in the page. It keeps the most triangles and draw calls of any frame. */
function countDrawing() {
  const { prototype } = WebGL2RenderingContext;
  const { clear, drawElements } = prototype;
  let frame;
  window.most = { triangles: 0, drawCalls: 0 };
  prototype.clear = function (...parameters) {
    frame = { triangles: 0, drawCalls: 0 };
    clear.apply(this, parameters);
  };
  prototype.drawElements = function (mode, count, ...rest) {
    frame = { triangles: frame.triangles + count / 3, drawCalls: frame.drawCalls + 1 };
    most.triangles = Math.max(most.triangles, frame.triangles);
    most.drawCalls = Math.max(most.drawCalls, frame.drawCalls);
    drawElements.call(this, mode, count, ...rest);
  };
}

/** The resident memory of the browser's largest process of each type. */
async function residentMib(session) {
  const sizes = { renderer: 0, GPU: 0 };
  for (const { type, id } of (await session.send("SystemInfo.getProcessInfo")).processInfo) {
    if (type in sizes) {
      const [, kib] = (await readFile(`/proc/${id}/status`, "utf8")).match(/VmRSS:\s*(\d+)/);
      sizes[type] = Math.max(sizes[type], Math.round(kib / 1024));
    }
  }
  return sizes;
}

const home = await mkdtemp(join(tmpdir(), "chunkwright-"));
await withEditor(
  { program, world, home },
  { viewport: { width: 1280, height: 720 } },
  async (page, url) => {
    await page.addInitScript(countDrawing);
    await page.goto(url);
    const tab = new Tab(page);
    const scene = new Scene(tab);
    const pageSession = await page.context().newCDPSession(page);
    const browserSession = await page.context().browser().newBrowserCDPSession();
    await scene.look([16 * west, 64, 16 * north], 90, 0, 40);
    const count = Math.ceil(side / JUMP);
    for (let view = 1; view <= count ** 2; view += 1) {
      const steps = [(view - 1) % count, Math.floor((view - 1) / count)];
      const [x, z] = [west, north].map(
        (first, axis) => 16 * (first + (steps[axis] + 0.5) * (side / count)),
      );
      await tab.click("Go to");
      await tab.field("Position").fill(`${x}, ${z}`);
      await scene.moves(() => tab.click("Go"));
      if (view % 10 === 0 || view === count ** 2) {
        await pageSession.send("HeapProfiler.collectGarbage");
        const { usedSize, backingStorageSize } = await pageSession.send("Runtime.getHeapUsage");
        const heapMib = Math.round((usedSize + backingStorageSize) / MIB);
        const drawn = await page.evaluate(() => most);
        console.log(
          JSON.stringify({
            view,
            ...drawn,
            heapMib,
            residentMib: await residentMib(browserSession),
          }),
        );
      }
    }
  },
).finally(() => rm(home, { recursive: true }));
