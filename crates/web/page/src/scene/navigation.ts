/** Moving the camera of the 3D view. */

import { MathUtils, Plane, Vector3 } from "three";
import { animate, FLIGHT_MS, isAnimating, stopAnimation, ZOOM_MS } from "../animation";
import type { Bounds, Position } from "../api/replies";
import type { Side } from "../positions";
import {
  clamp,
  is3d,
  lookIn3d,
  MAX_DISTANCE,
  MIN_DISTANCE,
  type Orbit,
  orbit,
} from "../state/view";
import { boxOf } from "./boxes";
import { distanceToFit, type Pixel } from "./Viewpoint";
import { hitAt, viewpoint } from "./world";

const START = { yaw: 0, pitch: 40 };
/** Coming from the map, the distance is this over the map's scale, within these limits. */
const MAP_DISTANCE = { pixels: 300, min: 30, max: 90 };
const NEAREST_FRAMING = 16;
export const DEGREES_PER_PIXEL = 0.3;
/** A ray that falls less steeply meets the ground too far away to drag it by. */
const MIN_PAN_SLOPE = 0.2;
/** A move to a place further away is a jump, because the way would load chunks in vain. */
const MAX_FLIGHT = 200;

function angles(): Pick<Orbit, "yaw" | "pitch"> {
  const { yaw, pitch } = orbit.peek() ?? START;
  return { yaw, pitch: clamp(pitch, 20, 70) };
}

export function orbitFromMap(focus: Position, scale: number): Orbit {
  const { pixels, min, max } = MAP_DISTANCE;
  return { focus, distance: clamp(pixels / scale, min, max), ...START };
}

export function orbitOn(bounds: Bounds): Orbit {
  const box = boxOf(bounds);
  const distance = distanceToFit(0.6 * box.getSize(new Vector3()).length());
  return {
    focus: box.getCenter(new Vector3()).toArray(),
    distance: clamp(distance, NEAREST_FRAMING, MAX_DISTANCE),
    ...angles(),
  };
}

export function moveTo(target: Orbit): void {
  const to = new Vector3(...target.focus);
  const now = orbit.value ?? target;
  const from = to.distanceTo(new Vector3(...now.focus)) < MAX_FLIGHT ? now : target;
  const turn = MathUtils.euclideanModulo(target.yaw - from.yaw + 180, 360) - 180;
  animate(FLIGHT_MS, (share) =>
    lookIn3d({
      focus: new Vector3(...from.focus).lerp(to, share).toArray(),
      distance: MathUtils.lerp(from.distance, target.distance, share),
      yaw: MathUtils.euclideanModulo(from.yaw + turn * share, 360),
      pitch: MathUtils.lerp(from.pitch, target.pitch, share),
    }),
  );
}

export function faceNorth(): void {
  if (orbit.value) {
    moveTo({ ...orbit.value, yaw: 0 });
  }
}

/** Puts the focus on the block in the middle of the view. The picture stays as it is. */
export function refocus(): void {
  const view = viewpoint.value;
  const hit = view && hitAt(view.centre);
  if (view && hit) {
    lookIn3d(view.focusedAt(clamp(hit.distance, MIN_DISTANCE, MAX_DISTANCE)));
  }
}

/** The point of the world under a pixel. In the sky, it is as far away as the focus. */
export function pointAt(pixel: Pixel): Vector3 | undefined {
  const view = viewpoint.value;
  return hitAt(pixel)?.point ?? view?.rayAt(pixel).at(view.orbit.distance, new Vector3());
}

/** Turns by degrees about a point, or else about the focus. */
export function turn(right: number, down: number, pivot?: Vector3): void {
  stopAnimation();
  const view = viewpoint.value;
  if (view) {
    lookIn3d(view.turned(pivot ?? view.focus, right, down));
  }
}

/** Takes hold of the world at a pixel, and gives a function that drags it to another. */
export function grab(pixel: Pixel): (to: Pixel) => void {
  stopAnimation();
  const [start, held] = [viewpoint.value, pointAt(pixel)];
  if (!start || !held) {
    return () => undefined;
  }
  const isSteep = start.rayAt(pixel).direction.y < -MIN_PAN_SLOPE;
  const plane = new Plane().setFromNormalAndCoplanarPoint(
    isSteep ? new Vector3(0, 1, 0) : start.forward,
    held,
  );
  return (to) => {
    const view = viewpoint.value;
    const under = view?.rayAt(to).intersectPlane(plane, new Vector3());
    if (view && under && under.distanceTo(view.eye) < 3 * MAX_DISTANCE) {
      lookIn3d(view.moved(held.clone().sub(under)));
    }
  };
}

/** The part of the last zoom that its animation has not reached yet. */
let remainingZoom = 1;

/** Zooms towards what lies under a pixel, or else in the middle. */
export function zoom(factor: number, about?: Pixel): void {
  const wanted = factor * (isAnimating() ? remainingZoom : 1);
  refocus();
  const view = viewpoint.value;
  const anchor = view && pointAt(about ?? view.centre);
  if (!view || !anchor) {
    return;
  }
  const nearest = Math.min(view.orbit.distance, anchor.distanceTo(view.eye));
  const scale = clamp(
    1 / wanted,
    Math.min(MIN_DISTANCE / nearest, 1),
    MAX_DISTANCE / view.orbit.distance,
  );
  animate(ZOOM_MS, (share) => {
    remainingZoom = scale ** (share - 1);
    lookIn3d(view.scaled(anchor, scale ** share));
  });
}

/** The compass direction that is most nearly ahead on the screen, turned clockwise by quarters. */
export function sideOfScreen(quarters: number): Side {
  const yaw = is3d.value ? (orbit.value?.yaw ?? 0) : 0;
  const quarter = MathUtils.euclideanModulo(Math.round(yaw / 90) + quarters, 4);
  return { axis: quarter % 2 === 0 ? 2 : 0, sign: quarter === 1 || quarter === 2 ? 1 : -1 };
}
