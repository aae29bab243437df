/** What each tool does with the pointer in the 3D view. A finished gesture becomes a command. */

import { computed, effect, signal } from "@preact/signals";
import type { Position } from "../api/replies";
import { entityTitle } from "../format";
import { boundsAround, plus } from "../positions";
import { inspectBlock, sampleBlock } from "../state/blocks";
import { anchor, isPinned } from "../state/clipboard";
import { perform } from "../state/commands";
import { selectDrawn } from "../state/land";
import { setMaterial } from "../state/pattern";
import { addPoint, points, pointsPurpose } from "../state/points";
import { dimensionId } from "../state/program";
import { dependOn } from "../state/resource";
import { MAX_STROKE, radius, stroke } from "../state/sculpting";
import {
  draftSolid,
  resized,
  type Solid,
  selectConnected,
  selectDrafted,
  selectedSolid,
} from "../state/selection";
import { is3d } from "../state/view";
import {
  eyedropper,
  inspect,
  isSelecting,
  sculptMode,
  selectionShape,
  tool,
} from "../state/workspace";
import { middleOf, topOf } from "./boxes";
import { distanceAlong, type Handle, handleAt } from "./handles";
import type { Pixel } from "./Viewpoint";
import { entityAt, hitAt, pointer, viewpoint } from "./world";

/** How near to a polygon's first point, in pixels, a click closes it. */
const CLOSING_PIXELS = 10;
/** A fast stroke is followed in steps of this many pixels. */
const STROKE_STEP_PIXELS = 8;

export interface Gesture {
  move?: (to: Pixel) => void;
  finish: (isClick: boolean) => Promise<void> | void;
}

export const isBrushing = computed(
  () => tool.value === "sculpt" && sculptMode.value === "brush" && !eyedropper.value,
);

/** The block under the pointer. A brush reaches the ground under water. */
export const pointed = computed(() => pointer.value && hitAt(pointer.value, isBrushing.value));

const picksEntities = computed(
  () => (tool.value === "pan" || tool.value === "inspect") && !eyedropper.value,
);

export const pointedEntity = computed(() =>
  pointer.value && picksEntities.value ? entityAt(pointer.value) : undefined,
);

/** The first corner or the centre of a selection, until the second is chosen. */
export const firstBlock = signal<Position | undefined>(undefined);

/** The blocks of the stroke that is being painted or applied. */
export const strokeBlocks = signal<Position[]>([]);

/** Drops a half-made selection or stroke, and says whether there was one. */
export function dropDraft(): boolean {
  const hadDraft = firstBlock.peek() !== undefined;
  [firstBlock.value, draftSolid.value, strokeBlocks.value] = [undefined, undefined, []];
  return hadDraft;
}

effect(() => {
  dependOn(tool, selectionShape, dimensionId, is3d);
  dropDraft();
});

function solidBetween(first: Position, second: Position): Solid {
  const shape = selectionShape.value;
  const [x, y, z] = [second[0] - first[0], second[1] - first[1], second[2] - first[2]];
  if (shape !== "ellipsoid" && shape !== "cylinder") {
    return { shape: "box", ...boundsAround([first, second]) };
  }
  const reach = Math.max(Math.round(Math.hypot(x, shape === "ellipsoid" ? y : 0, z)), 1);
  const [below, above] = shape === "ellipsoid" ? [-reach, reach] : [0, y];
  return {
    shape,
    ...boundsAround([plus(first, [-reach, below, -reach]), plus(first, [reach, above, reach])]),
  };
}

effect(() => {
  const [first, second] = [firstBlock.value, pointed.value?.block];
  if (first && second) {
    draftSolid.value = solidBetween(first, second);
  }
});

effect(() => {
  const view = viewpoint.value;
  if (tool.value !== "paste" || isPinned.value || !is3d.value || !view) {
    return;
  }
  // Before the pointer has come over the view, the ghost stands in its middle.
  const hit = pointed.value ?? (anchor.value ? undefined : hitAt(view.centre));
  if (hit && hit.beside.join() !== anchor.peek()?.join()) {
    anchor.value = hit.beside;
  }
});

async function selectDraft(select: (solid: Solid) => Promise<void>): Promise<void> {
  firstBlock.value = undefined;
  if (draftSolid.value) {
    await select(draftSolid.value);
  }
}

function handleGesture(handle: Handle, from: Pixel, solid: Solid): Gesture {
  const start = distanceAlong(handle, from);
  return {
    move: (to) => {
      draftSolid.value = resized(solid, handle.side, Math.round(distanceAlong(handle, to) - start));
    },
    finish: () => selectDraft(selectDrafted),
  };
}

/** A drag selects at once. A click sets the first block, and the next press the second. */
function selectionGesture(from: Pixel): Gesture | undefined {
  if (firstBlock.value) {
    return { finish: () => selectDraft(selectDrawn) };
  }
  const [handle, solid] = [handleAt(from), draftSolid.value ?? selectedSolid.value];
  if (handle && solid) {
    return handleGesture(handle, from, solid);
  }
  if (pointsPurpose.value || selectionShape.value === "connected" || !pointed.value) {
    return undefined;
  }
  firstBlock.value = pointed.value.block;
  return { finish: (isClick) => (isClick ? undefined : selectDraft(selectDrawn)) };
}

function strokeGesture(from: Pixel): Gesture {
  const add = (pixel: Pixel): void => {
    const [block, last] = [hitAt(pixel, true)?.block, blocks.at(-1)];
    const isNew =
      block &&
      (!last || middleOf(block).distanceTo(middleOf(last)) >= Math.max(1, radius.value / 3));
    if (isNew && blocks.length < MAX_STROKE) {
      blocks = [...blocks, block];
      strokeBlocks.value = blocks;
    }
  };
  let blocks: Position[] = [];
  let last = from;
  add(from);
  return {
    move: (to) => {
      const steps = Math.ceil(Math.hypot(to[0] - last[0], to[1] - last[1]) / STROKE_STEP_PIXELS);
      for (let step = 1; step <= steps; step += 1) {
        const between = (axis: 0 | 1): number =>
          last[axis] + ((to[axis] - last[axis]) * step) / steps;
        add([between(0), between(1)]);
      }
      last = to;
    },
    finish: async () => {
      await stroke(blocks);
      strokeBlocks.value = strokeBlocks.value === blocks ? [] : strokeBlocks.value;
    },
  };
}

/** The gesture that a press of the left button starts. Without one, a drag moves the camera. */
export function startGesture(from: Pixel): Gesture | undefined {
  if (isBrushing.value) {
    return pointed.value && strokeGesture(from);
  }
  return isSelecting.value && !eyedropper.value ? selectionGesture(from) : undefined;
}

function isOnFirstPoint([x, y]: Pixel): boolean {
  const first = points.value[0] && viewpoint.value?.toScreen(topOf(points.value[0]));
  return first !== undefined && Math.hypot(first[0] - x, first[1] - y) < CLOSING_PIXELS;
}

/** What a click does that no gesture has taken. */
export async function click(pixel: Pixel): Promise<void> {
  const [hit, entity] = [hitAt(pixel), picksEntities.value ? entityAt(pixel) : undefined];
  if (entity?.uuid) {
    inspect({ title: entityTitle(entity), words: `entity ${entity.uuid}` });
  } else if (hit === undefined) {
    return;
  } else if (eyedropper.value) {
    await sampleBlock(hit.block);
  } else if (pointsPurpose.value) {
    addPoint(hit.block, isOnFirstPoint(pixel));
  } else if (isSelecting.value) {
    await selectConnected(hit.block);
  } else if (tool.value === "paste") {
    [anchor.value, isPinned.value] = [hit.beside, true];
  } else if (tool.value === "place") {
    await perform(`//tp ${hit.beside.join()}`);
  } else if (picksEntities.value) {
    await inspectBlock(hit.block);
  }
}

/** The middle button takes a block as the material, as in the game. */
export async function middleClick(pixel: Pixel): Promise<void> {
  const hit = hitAt(pixel);
  if (hit) {
    await sampleBlock(hit.block, setMaterial);
  }
}
