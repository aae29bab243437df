/** Moving the camera: at once, smoothly, and into other dimensions. */

import { effect, untracked } from "@preact/signals";
import { get } from "../api/client";
import type { Bounds, Position } from "../api/replies";
import { perform } from "../state/commands";
import { difference, mapId, mapIndex } from "../state/layers";
import { dimensionId, world, worldPath } from "../state/program";
import { selection } from "../state/selection";
import { type Camera, camera, ceiling, clamp, look, MAX_SCALE, MIN_SCALE } from "../state/view";
import { dataTarget, importSource } from "../state/workspace";
import { type Area, areaOf, canvasSize, REGION, squareAt, union, viewport } from "./viewport";

const START_SCALE = 2;
const CLOSE_SCALE = 8;
const ZOOM_MS = 140;
const FLIGHT_MS = 350;

/** The running animation, and the scale at which it ends. */
let animation: { frame: number; scale: number } | undefined;

function stopAnimation(): void {
  cancelAnimationFrame(animation?.frame ?? 0);
  animation = undefined;
}

function animate(milliseconds: number, cameraAt: (share: number) => Camera): void {
  stopAnimation();
  const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const [start, { scale }] = [performance.now(), cameraAt(1)];
  const step = (): void => {
    const time = isInstant ? 1 : Math.min((performance.now() - start) / milliseconds, 1);
    look(cameraAt(1 - (1 - time) ** 3));
    animation = time < 1 ? { frame: requestAnimationFrame(step), scale } : undefined;
  };
  step();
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
  const target = clamp((animation?.scale ?? view.scale) * factor, MIN_SCALE, MAX_SCALE);
  animate(ZOOM_MS, (share) => {
    const scale = view.scale * (target / view.scale) ** share;
    const [right, down] = [x - view.width / 2, y - view.height / 2];
    return { x: anchor.x - right / scale, z: anchor.z - down / scale, scale };
  });
}

/** Flies to a place nearby, and jumps to one that is far, whose way would load tiles in vain. */
function moveTo(target: Camera): void {
  const from = camera.value ?? target;
  const pixels = Math.hypot(target.x - from.x, target.z - from.z) * from.scale;
  const start = pixels < 3 * canvasSize.value.width ? from : target;
  animate(FLIGHT_MS, (share) => ({
    x: start.x + (target.x - start.x) * share,
    z: start.z + (target.z - start.z) * share,
    scale: start.scale * (target.scale / start.scale) ** share,
  }));
}

function cameraOn({ west, north, east, south }: Area, share: number): Camera {
  const { width, height } = canvasSize.value;
  const scale = share * Math.min(width / (east - west), height / (south - north));
  return { x: (west + east) / 2, z: (north + south) / 2, scale: Math.min(scale, CLOSE_SCALE) };
}

export function showArea(area: Area): void {
  moveTo(cameraOn(area, 0.6));
}

export function showWholeDimension(): void {
  const areas = mapIndex.value?.regions.map((region) => squareAt(region, REGION)) ?? [];
  if (areas.length > 0) {
    moveTo(cameraOn(areas.reduce(union), 0.9));
  }
}

/** Where to look, and up to which layer, once the session has come to another dimension. */
let arrival: { dimension: string; camera: Camera; ceiling?: number } | undefined;

/** Takes the session to a dimension. Without a camera, the map opens where there is most to see. */
export async function enterDimension(dimension: string, view?: Camera, top?: number) {
  arrival = view && { dimension, camera: view, ceiling: top };
  // A selection knows no dimension, and would take other blocks there.
  if (selection.value) {
    await perform("//desel");
  }
  await perform(`//tp ${world.value?.position.join(",")} --dim ${dimension}`);
}

export function goTo(place: Position | Bounds, dimension?: string | null): void {
  const bounds = Array.isArray(place) ? { min: place, max: place } : place;
  const view = cameraOn(areaOf(bounds), 0.6);
  if (dimension && dimension !== dimensionId.value) {
    void enterDimension(dimension, view);
  } else {
    moveTo(view);
  }
}

async function openOnSomething(id: string, abort: AbortSignal): Promise<void> {
  const request = get<[number, number] | null>("start", { dimension: dimensionId.value }, abort);
  // If this fails, so does the list of regions, whose error is shown.
  const [x, z] = (await request.catch(() => null)) ?? [0, 0];
  if (mapId.value === id) {
    look({ x, z, scale: START_SCALE });
  }
}

/** Gives the map a view whenever it comes to another world or dimension. */
export function followDimension(addressed: string | undefined): void {
  let hasOpened = false;
  effect(() => {
    const [id, path] = [mapId.value, worldPath.value];
    if (path === undefined) {
      return;
    }
    const controller = new AbortController();
    untracked(() => {
      const isFirst = !hasOpened;
      hasOpened = true;
      if (isFirst && addressed !== undefined && world.value?.dimensions.includes(addressed)) {
        if (addressed !== dimensionId.value) {
          void enterDimension(addressed, camera.value, ceiling.value);
        }
        return;
      }
      stopAnimation();
      const planned = arrival?.dimension === dimensionId.value ? arrival : undefined;
      arrival = undefined;
      [camera.value, ceiling.value] = [planned?.camera, planned?.ceiling];
      [difference.value, importSource.value, dataTarget.value] = [undefined, undefined, undefined];
      if (planned === undefined) {
        void openOnSomething(id, controller.signal);
      }
    });
    return () => controller.abort();
  });
}
