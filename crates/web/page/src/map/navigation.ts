/** Moving the map's camera, at once and smoothly. */

import { animate, FLIGHT_MS, isAnimating, stopAnimation, ZOOM_MS } from "../animation";
import { mapIndex } from "../state/layers";
import { type Camera, camera, clamp, look, MAX_SCALE, MIN_SCALE } from "../state/view";
import { type Area, canvasSize, REGION, squareAt, union, viewport } from "./viewport";

const CLOSE_SCALE = 8;

/** The scale at which the running animation ends. */
let targetScale = 1;

function animateCamera(milliseconds: number, cameraAt: (share: number) => Camera): void {
  targetScale = cameraAt(1).scale;
  animate(milliseconds, (share) => look(cameraAt(share)));
}

/** Moves the map by screen pixels. */
export function pan(right: number, down: number): void {
  stopAnimation();
  const view = camera.value;
  if (view) {
    look({ ...view, x: view.x - right / view.scale, z: view.z - down / view.scale });
  }
}

/** Zooms about a screen position, or else about the centre. */
export function zoom(factor: number, about?: [number, number]): void {
  const view = viewport.value;
  if (view === undefined) {
    return;
  }
  const [x, y] = about ?? [view.width / 2, view.height / 2];
  const anchor = view.toWorld(x, y);
  const target = clamp((isAnimating() ? targetScale : view.scale) * factor, MIN_SCALE, MAX_SCALE);
  animateCamera(ZOOM_MS, (share) => {
    const scale = view.scale * (target / view.scale) ** share;
    const [right, down] = [x - view.width / 2, y - view.height / 2];
    return { x: anchor.x - right / scale, z: anchor.z - down / scale, scale };
  });
}

/** Flies to a place nearby, and jumps to one that is far, whose way would load tiles in vain. */
export function moveTo(target: Camera): void {
  const from = camera.value ?? target;
  const pixels = Math.hypot(target.x - from.x, target.z - from.z) * from.scale;
  const start = pixels < 3 * canvasSize.value.width ? from : target;
  animateCamera(FLIGHT_MS, (share) => ({
    x: start.x + (target.x - start.x) * share,
    z: start.z + (target.z - start.z) * share,
    scale: start.scale * (target.scale / start.scale) ** share,
  }));
}

export function cameraOn({ west, north, east, south }: Area, share: number): Camera {
  const { width, height } = canvasSize.value;
  const scale = share * Math.min(width / (east - west), height / (south - north));
  return { x: (west + east) / 2, z: (north + south) / 2, scale: Math.min(scale, CLOSE_SCALE) };
}

export function showWholeDimension(): void {
  const areas = mapIndex.value?.regions.map((region) => squareAt(region, REGION)) ?? [];
  if (areas.length > 0) {
    moveTo(cameraOn(areas.reduce(union), 0.9));
  }
}
