/** The points of a polygon or a path, which are clicked one by one. */

import { computed, effect } from "@preact/signals";
import type { Position } from "../api/replies";
import { boundsAround } from "../positions";
import { dimensionId, maxY, minY, worldSignal } from "./program";
import { dependOn } from "./resource";
import { select, selectedSolid, untilSelected } from "./selection";
import { ceiling, is3d } from "./view";
import { isSelecting, sculptMode, selectionShape, tool } from "./workspace";

export const points = worldSignal<Position[]>([]);

/** What a click adds a point to. */
export const pointsPurpose = computed(() => {
  if (isSelecting.value && selectionShape.value === "polygon") {
    return "polygon";
  }
  return tool.value === "sculpt" && sculptMode.value === "path" ? "path" : undefined;
});

effect(() => {
  dependOn(pointsPurpose, dimensionId);
  points.value = [];
});

export function removeLastPoint(): void {
  points.value = points.value.slice(0, -1);
}

/** The layers of a selection that is drawn on the map: those of the one before, or all that show. */
export function layersOnMap(): [bottom: number, top: number] {
  const old = selectedSolid.value;
  return [old?.min[1] ?? minY.value, old?.max[1] ?? ceiling.value ?? maxY.value];
}

export const canClosePolygon = computed(
  () => pointsPurpose.value === "polygon" && points.value.length >= 3,
);

export async function closePolygon(): Promise<void> {
  const corners = points.value;
  const { min, max } = boundsAround(corners);
  [min[1], max[1]] = is3d.value ? [min[1], max[1]] : layersOnMap();
  await untilSelected(() => select({ shape: "polygon", min, max, corners }));
  points.value = points.value === corners ? [] : points.value;
}

/** A click on the first point of a polygon closes it, and so does a second click on the last. */
export function addPoint(point: Position, isOnFirst: boolean): void {
  const isRepeated = points.value.at(-1)?.join() === point.join();
  if (canClosePolygon.value && (isOnFirst || isRepeated)) {
    void closePolygon();
  } else if (!isRepeated) {
    points.value = [...points.value, point];
  }
}
