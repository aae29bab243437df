/** What each tool does with the pointer. A finished gesture becomes a command. */

import { computed, effect, signal } from "@preact/signals";
import type { Position } from "../api/replies";
import { columnAt, inspectBlock, sampleBlock } from "../state/blocks";
import { anchor, isPinned } from "../state/clipboard";
import { perform } from "../state/commands";
import { selectDrawn } from "../state/land";
import { addPoint, layersOnMap, points, pointsPurpose } from "../state/points";
import { connection, filesRevision, previewId, world } from "../state/program";
import { dependOn, pause, resource } from "../state/resource";
import { selection } from "../state/selection";
import { look, type Point } from "../state/view";
import {
  brushRadius,
  type ChunkMode,
  chunkMode,
  eyedropper,
  importOffset,
  importSource,
  isSelecting,
  lacksWebGl,
  show3d,
  tool,
} from "../state/workspace";
import { Cells, squaresOf } from "./cells";
import { type Area, areaOf, CHUNK, cellOf, squareAt, union, viewport } from "./viewport";

/** How near to an edge of the selection, in pixels, a drag takes hold of it. */
const GRIP = 6;
const POINTER_PAUSE_MS = 30;

export interface Gesture {
  move: (to: Point) => void;
  finish: () => Promise<void> | void;
}

export type Draft =
  | { kind: "area"; area: Area; side: number; isRemoval: boolean }
  | { kind: "cells"; cells: Cells; isRemoval: boolean };

/** What the running gesture would select. */
export const draft = signal<Draft | undefined>(undefined);

/** Where the pointer is in the world, while it is over the map. */
export const pointer = signal<Point | undefined>(undefined);

export const importCells = computed(() => importSource.value && new Cells(importSource.value));

const [pointerX, pointerZ] = (["x", "z"] as const).map((axis) =>
  computed(() => pointer.value && cellOf(pointer.value)[axis]),
);

/** The column under the pointer. It changes only when the pointer comes to another. */
export const pointedColumn = computed(() => {
  const [x, z] = [pointerX?.value, pointerZ?.value];
  return x === undefined || z === undefined ? undefined : { x, z };
});

export const pointedTop = resource((abort) => {
  dependOn(filesRevision, previewId);
  const column = pointedColumn.value;
  return column && connection.value === "connected"
    ? pause(POINTER_PAUSE_MS, abort).then(() => columnAt(column, abort))
    : undefined;
});

effect(() => {
  const column = pointedColumn.value;
  if (column && tool.value === "paste" && !isPinned.value) {
    anchor.value = [column.x, (pointedTop.value.data?.y ?? 0) + 1, column.z];
  }
});

/** The edges of a selected box that lie under a point. */
function edgesAt({ x, z }: Point): (keyof Area)[] {
  if (selection.value?.kind !== "cuboid" || !isSelecting.value || pointsPurpose.value) {
    return [];
  }
  const [area, reach] = [areaOf(selection.value), GRIP / (viewport.value?.scale ?? 1)];
  const isWithin = (value: number, low: number, high: number): boolean =>
    value > low - reach && value < high + reach;
  if (!isWithin(x, area.west, area.east) || !isWithin(z, area.north, area.south)) {
    return [];
  }
  const near = (value: number, edges: (keyof Area)[]): (keyof Area)[] =>
    edges.filter((edge) => Math.abs(area[edge] - value) < reach).slice(-1);
  return [...near(z, ["north", "south"]), ...near(x, ["west", "east"])];
}

function isOnImport(point: Point): boolean {
  const [{ x, z }, offset] = [cellOf(point, CHUNK), importOffset.value];
  return importCells.value?.has({ x: x - offset.x, z: z - offset.z }) ?? false;
}

export const cursor = computed(() => {
  const edges = pointer.value ? edgesAt(pointer.value) : [];
  if (pointer.value && isOnImport(pointer.value)) {
    return "move";
  }
  if (edges.length > 0) {
    return `${edges.map((edge) => edge[0]).join("")}-resize`;
  }
  return tool.value === "pan" && !eyedropper.value ? "grab" : "crosshair";
});

function selectArea({ west, north, east, south }: Area): Promise<void> {
  const [bottom, top] = layersOnMap();
  return selectDrawn({ shape: "box", min: [west, bottom, north], max: [east - 1, top, south - 1] });
}

function areaGesture(
  areaTo: (to: Point) => Area,
  look: { side: number; isRemoval: boolean },
  finish: (area: Area) => Promise<void>,
): Gesture {
  return {
    move: (to) => {
      draft.value = { kind: "area", area: areaTo(to), ...look };
    },
    finish: () => (draft.value?.kind === "area" ? finish(draft.value.area) : undefined),
  };
}

function spanning(from: Point, side: number): (to: Point) => Area {
  return (to) => union(squareAt(cellOf(from, side), side), squareAt(cellOf(to, side), side));
}

function resizing(old: Area, edges: (keyof Area)[]): (to: Point) => Area {
  return (to) => {
    const [x, z] = [Math.round(to.x), Math.round(to.z)];
    const moved = {
      west: Math.min(x, old.east - 1),
      east: Math.max(x, old.west + 1),
      north: Math.min(z, old.south - 1),
      south: Math.max(z, old.north + 1),
    };
    return { ...old, ...Object.fromEntries(edges.map((edge) => [edge, moved[edge]])) };
  };
}

function blocksGesture(from: Point): Gesture {
  const [edges, old] = [edgesAt(from), selection.value];
  const areaTo = old && edges.length > 0 ? resizing(areaOf(old), edges) : spanning(from, 1);
  return areaGesture(areaTo, { side: 1, isRemoval: false }, selectArea);
}

function chunkRange(west: number, north: number, east: number, south: number): string {
  return west === east && north === south
    ? `${west},${north}`
    : `${west},${north}..${east},${south}`;
}

function chunksGesture(from: Point, mode: ChunkMode): Gesture {
  const finish = ({ west, north, east, south }: Area): Promise<void> =>
    perform(
      `//chunks ${mode} ${chunkRange(west >> 4, north >> 4, (east >> 4) - 1, (south >> 4) - 1)}`,
    );
  return areaGesture(spanning(from, CHUNK), { side: CHUNK, isRemoval: mode === "remove" }, finish);
}

/** The chunks that the brush covers at a point. */
export function brushAt(point: Point): [number, number][] {
  const [centre, reach] = [cellOf(point, CHUNK), brushRadius.value - 1];
  const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  return steps
    .flatMap((z) => steps.map((x): [number, number] => [x, z]))
    .filter(([x, z]) => Math.hypot(x, z) < reach + 0.5)
    .map(([x, z]) => [centre.x + x, centre.z + z]);
}

function brushGesture(from: Point, mode: ChunkMode): Gesture {
  const painted = new Map<string, [number, number]>();
  let [last, cells] = [from, new Cells([])];
  return {
    move: (to) => {
      const steps = Math.ceil(Math.hypot(to.x - last.x, to.z - last.z) / (CHUNK / 2)) + 1;
      for (let step = 1; step <= steps; step += 1) {
        const between = (a: number, b: number): number => a + ((b - a) * step) / steps;
        for (const chunk of brushAt({ x: between(last.x, to.x), z: between(last.z, to.z) })) {
          painted.set(chunk.join(), chunk);
        }
      }
      [last, cells] = [to, new Cells(squaresOf(painted.values()))];
      draft.value = { kind: "cells", cells, isRemoval: mode === "remove" };
    },
    finish: () => {
      const ranges = [...cells.runs()].map(([west, east, z]) => chunkRange(west, z, east, z));
      return perform(`//chunks ${mode} ${ranges.join(" ")}`);
    },
  };
}

function importGesture(from: Point): Gesture {
  const start = importOffset.value;
  return {
    move: (to) => {
      const moved = (axis: keyof Point): number =>
        start[axis] + Math.round((to[axis] - from[axis]) / CHUNK);
      importOffset.value = { x: moved("x"), z: moved("z") };
    },
    finish: () => undefined,
  };
}

/** The gesture that a drag with the left button starts. Without one, the drag moves the map. */
export function startGesture(from: Point, keys: MouseEvent): Gesture | undefined {
  if (isOnImport(from)) {
    return importGesture(from);
  }
  if (eyedropper.value || pointsPurpose.value) {
    return undefined;
  }
  const mode = keys.altKey ? "remove" : keys.shiftKey ? "add" : chunkMode.value;
  if (isSelecting.value) {
    return blocksGesture(from);
  }
  switch (tool.value) {
    case "chunks":
      return chunksGesture(from, mode);
    case "brush":
      return brushGesture(from, mode);
    default:
      return undefined;
  }
}

function isOnFirstPoint({ x, z }: Point): boolean {
  const [first] = points.value;
  const reach = Math.max(GRIP / (viewport.value?.scale ?? 1), 0.5);
  return first !== undefined && Math.hypot(first[0] + 0.5 - x, first[2] + 0.5 - z) < reach;
}

/** What a click does that has not moved the map. */
export async function click(point: Point): Promise<void> {
  const { x, z } = cellOf(point);
  const top = await columnAt({ x, z }).catch(() => null);
  const y = top?.y ?? (world.value?.position[1] ?? 0) - 1;
  const [ground, above]: [Position, Position] = [
    [x, y, z],
    [x, y + 1, z],
  ];
  if (eyedropper.value) {
    await sampleBlock(ground);
  } else if (pointsPurpose.value) {
    addPoint(ground, isOnFirstPoint(point));
  } else if (tool.value === "paste") {
    [anchor.value, isPinned.value] = [above, true];
  } else if (tool.value === "place") {
    await perform(`//tp ${above.join()}`);
  } else if (top && tool.value === "inspect") {
    await inspectBlock(ground);
  } else if (top && !lacksWebGl.value) {
    look({ x: x + 0.5, z: z + 0.5, scale: viewport.value?.scale ?? 1 });
    show3d(true);
  }
}
