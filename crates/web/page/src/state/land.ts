/** Fitting the height of a box to the land in it, for the tools that work on whole columns. */

import type { Bounds } from "../api/replies";
import { word } from "../api/words";
import { sizeOf } from "../positions";
import { columnAt } from "./blocks";
import { maxY, minY } from "./program";
import { type Solid, selectDrafted, selectedSolid } from "./selection";
import { clamp } from "./view";
import { sculptMode, tool } from "./workspace";

/** Along each side of a box. */
const SAMPLES = 7;
/** The layers above and below the samples, for the peaks, dips and trees between them. */
const MARGIN = 12;
/** A hill gets this share of its width as its height, within these limits. */
const [HILL_SHARE, LOWEST_HILL, HIGHEST_HILL] = [1 / 3, 8, 96];

type Layers = [bottom: number, top: number];

/** The lowest and the highest of the top blocks in a sample of a box's columns. */
async function layersOfLand({ min, max }: Bounds): Promise<Layers | undefined> {
  const along = (axis: 0 | 2): number[] =>
    Array.from({ length: SAMPLES }, (_, step) =>
      Math.round(min[axis] + ((max[axis] - min[axis]) * step) / (SAMPLES - 1)),
    );
  const columns = along(0).flatMap((x) =>
    along(2).map((z) => columnAt({ x, z }).catch(() => null)),
  );
  const heights = (await Promise.all(columns)).flatMap((top) => top?.y ?? []);
  return heights.length > 0 ? [Math.min(...heights), Math.max(...heights)] : undefined;
}

function withLayers(solid: Solid, [bottom, top]: Layers): Solid {
  const { min, max } = solid;
  return {
    ...solid,
    min: [min[0], Math.max(bottom, minY.value), min[2]],
    max: [max[0], Math.min(top, maxY.value), max[2]],
  };
}

/** Selects what the user has drawn. A box for the area tools takes in all the land under it. */
export async function selectDrawn(solid: Solid): Promise<void> {
  const isArea = tool.value === "sculpt" && sculptMode.value === "area" && solid.shape === "box";
  const land = isArea ? await layersOfLand(solid) : undefined;
  await selectDrafted(land ? withLayers(solid, [land[0] - MARGIN, land[1] + MARGIN]) : solid);
}

/**
 * The command that shapes the ground from a picture. A box that is flat, or reaches the world's
 * floor, is first made as high as a hill on the land.
 */
export async function prepareHeightmap(path: string): Promise<string> {
  const solid = selectedSolid.value;
  if (solid?.shape === "box") {
    const [width, height, depth] = sizeOf(solid);
    const hill = clamp(Math.round(Math.min(width, depth) * HILL_SHARE), LOWEST_HILL, HIGHEST_HILL);
    const isUnfit = height < hill / 2 || solid.min[1] <= minY.value;
    const land = isUnfit ? await layersOfLand(solid) : undefined;
    if (land) {
      await selectDrafted(withLayers(solid, [land[0], Math.max(land[1], land[0] + hill)]));
    }
  }
  return `//heightmap load ${word(path)}`;
}
