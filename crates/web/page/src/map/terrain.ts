/** The tiles, and the chunks that have no picture. */

import { computed } from "@preact/signals";
import { getResponse } from "../api/client";
import { mapIndex } from "../state/layers";
import { dimensionId, previewId } from "../state/program";
import { changes } from "../state/selection";
import { ceiling, clamp, type Point } from "../state/view";
import { Cells, squaresOf } from "./cells";
import { isDark } from "./colours";
import { type Need, RegionStore } from "./RegionStore";
import { CHUNK, cellOf, REGION, squareAt, type Viewport } from "./viewport";

const COARSEST_LEVEL = 4;
const CHUNKS_IN_TILE = 1024;

/** In the order of the program's `ChunkState`. */
const STATES = ["missing", "drawn", "empty", "unfinished", "damaged", "unsupported"] as const;
export type ChunkState = (typeof STATES)[number];

export const STATE_LABELS: Record<Exclude<ChunkState, "drawn">, string> = {
  missing: "Not generated",
  empty: "Empty",
  unfinished: "Unfinished",
  damaged: "Damaged",
  unsupported: "Too old or too new",
};

type Marked = Exclude<ChunkState, "missing" | "drawn">;

interface Tile {
  image: ImageBitmap;
  states: Uint8Array;
  marked: [Marked, Cells][];
}

export const tiles = new RegionStore<Tile>({
  requests: 3,
  bytes: 160 << 20,
  bytesOf: ({ image }) => 4 * image.width * image.height + CHUNKS_IN_TILE,
  release: ({ image }) => image.close(),
});

async function parseTile(region: Point, response: Response): Promise<Tile | undefined> {
  const body = await response.blob();
  if (body.size === 0) {
    return undefined;
  }
  const states = new Uint8Array(await body.slice(0, CHUNKS_IN_TILE).arrayBuffer());
  const chunksIn = (state: Marked): [number, number][] =>
    [...states.keys()]
      .filter((slot) => STATES[states[slot] ?? 0] === state)
      .map((slot) => [region.x * 32 + (slot & 31), region.z * 32 + (slot >> 5)]);
  const marked = (["empty", "unfinished", "damaged", "unsupported"] as const)
    .filter((state) => states.includes(STATES.indexOf(state)))
    .map((state): [Marked, Cells] => [state, new Cells(squaresOf(chunksIn(state)))]);
  return { image: await createImageBitmap(body.slice(CHUNKS_IN_TILE)), states, marked };
}

/** The regions to draw, each from the world or from the preview. */
const regions = computed(() => {
  const stored = mapIndex.value?.regions ?? [];
  const all = new Map<string, Point & { version: string; preview?: number }>(
    stored.map((region) => [`${region.x},${region.z}`, region]),
  );
  for (const [x, z] of changes.value?.regions ?? []) {
    all.set(`${x},${z}`, { x, z, version: `preview ${previewId.value}`, preview: previewId.value });
  }
  return [...all.values()];
});

/** What has to be loaded to draw the terrain. */
export function terrainNeeds(view: Viewport): Need<Tile>[] {
  const level = clamp(Math.floor(-Math.log2(view.scale * devicePixelRatio)), 0, COARSEST_LEVEL);
  const shared = { dimension: dimensionId.value, level, ceiling: ceiling.value };
  const shown = regions.value.filter((region) => view.shows(squareAt(region, REGION)));
  return shown.map(({ x, z, version, preview }) => ({
    region: { x, z },
    version: `${version} ${level} ${shared.ceiling}`,
    load: async (abort) =>
      parseTile({ x, z }, await getResponse("tile", { ...shared, x, z, preview }, abort)),
  }));
}

/** Each state's colours and pattern, as CSS for the legend draws them too. */
export const STATE_STYLES = computed(() => {
  const [ground, line] = isDark.value ? ["#23272f", "#3a404c"] : ["#d5d9e0", "#b6bcc8"];
  return {
    empty: { ground: isDark.value ? "#1a2a3d" : "#cfe2f5", line: undefined },
    unfinished: { ground, line },
    damaged: { ground: "#7d1620", line: "#ff4757" },
    unsupported: { ground: "#6b4a10", line: "#ffb020" },
  };
});

const fills = computed(() => {
  const fillOf = ({ ground, line }: { ground: string; line?: string }): string | CanvasPattern => {
    const context = new OffscreenCanvas(8, 8).getContext("2d");
    if (line === undefined || context === null) {
      return ground;
    }
    Object.assign(context, { fillStyle: ground, strokeStyle: line, lineWidth: 1.5 });
    context.fillRect(0, 0, 8, 8);
    context.stroke(new Path2D("M-2 2L2 -2M0 8L8 0M6 10L10 6"));
    return context.createPattern(context.canvas, "repeat") ?? ground;
  };
  return new Map(Object.entries(STATE_STYLES.value).map(([state, it]) => [state, fillOf(it)]));
});

export function drawTerrain(
  context: CanvasRenderingContext2D,
  view: Viewport,
  shown: Point[],
): void {
  for (const region of shown) {
    const [tile, rectangle] = [tiles.get(region), view.rectangle(squareAt(region, REGION))];
    if (tile === undefined) {
      context.fillStyle = "#8088981f";
      context.fillRect(...rectangle);
      continue;
    }
    for (const [state, cells] of tile.marked) {
      cells.draw(context, view, { fill: fills.value.get(state) ?? "transparent" });
    }
    context.imageSmoothingEnabled = rectangle[2] * devicePixelRatio < 1.5 * tile.image.width;
    context.drawImage(tile.image, ...rectangle);
  }
}

/** The state of the chunk at a block, once its tile has been loaded. */
export function stateAt(block: Point): ChunkState | undefined {
  const [region, chunk] = [cellOf(block, REGION), cellOf(block, CHUNK)];
  if (!regions.value.some(({ x, z }) => x === region.x && z === region.z)) {
    return "missing";
  }
  const state = tiles.get(region)?.states[(chunk.z & 31) * 32 + (chunk.x & 31)];
  return state === undefined ? undefined : STATES[state];
}
