/** The handles on the selection's faces. */

import { computed } from "@preact/signals";
import { Vector3 } from "three";
import { SIDES, type Side, stepTo } from "../positions";
import { points } from "../state/points";
import { previewId } from "../state/program";
import { canResize, draftSolid, selectedSolid } from "../state/selection";
import { isSelecting } from "../state/workspace";
import { boxOf } from "./boxes";
import type { Pixel } from "./Viewpoint";
import { viewpoint } from "./world";

/** How near to a handle, in pixels, a press takes hold of it. */
const GRIP = 11;
/** A handle stays within this share of the camera's distance from the focus, if its face reaches there. */
const NEAR_FOCUS = 0.3;

export interface Handle {
  side: Side;
  point: Vector3;
  pixel: Pixel;
  /** Whether its face is turned away from the eye. */
  isBehind: boolean;
}

export const handles = computed((): Handle[] => {
  const [solid, view] = [draftSolid.value ?? selectedSolid.value, viewpoint.value];
  const isResizing =
    isSelecting.value && previewId.value === undefined && points.value.length === 0;
  if (!solid || !view || !isResizing) {
    return [];
  }
  const [box, reach] = [boxOf(solid), NEAR_FOCUS * view.orbit.distance];
  const middle = box.getCenter(new Vector3());
  if (solid.shape === "box") {
    middle
      .clamp(view.focus.clone().subScalar(reach), view.focus.clone().addScalar(reach))
      .clamp(box.min, box.max);
  }
  return SIDES.filter((side) => canResize(solid, side)).flatMap((side) => {
    const face = (side.sign < 0 ? box.min : box.max).getComponent(side.axis);
    const point = middle.clone().setComponent(side.axis, face);
    const pixel = view.toScreen(point);
    const isBehind = (view.eye.getComponent(side.axis) - face) * side.sign < 0;
    return pixel ? [{ side, point, pixel, isBehind }] : [];
  });
});

export function handleAt([x, y]: Pixel): Handle | undefined {
  const distance = ({ pixel }: Handle): number => Math.hypot(pixel[0] - x, pixel[1] - y);
  // Of two that overlap, the one in front is meant.
  const rank = (handle: Handle): number => distance(handle) + (handle.isBehind ? GRIP / 2 : 0);
  return handles.value
    .filter((it) => distance(it) < GRIP)
    .sort((first, second) => rank(first) - rank(second))[0];
}

/** How far out from a handle the pointer is, along the line on which the handle moves. */
export function distanceAlong({ side, point }: Handle, pixel: Pixel): number {
  const ray = viewpoint.value?.rayAt(pixel);
  if (ray === undefined) {
    return 0;
  }
  const [axis, offset] = [new Vector3(...stepTo(side)), ray.origin.clone().sub(point)];
  const cosine = axis.dot(ray.direction);
  // A line that points at the eye would send the face far off with the smallest move.
  return (offset.dot(axis) - cosine * offset.dot(ray.direction)) / Math.max(1 - cosine ** 2, 0.02);
}
