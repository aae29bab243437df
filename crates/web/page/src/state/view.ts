/** Where the user looks. The address holds it, so that a reload or a link comes back to it. */

import { batch, effect, signal } from "@preact/signals";
import type { Position } from "../api/replies";
import { dimensionId } from "./program";

/** A place on the map, in blocks. */
export interface Point {
  x: number;
  z: number;
}

export interface Camera extends Point {
  /** Pixels along a block's edge. */
  scale: number;
}

/** The camera of the 3D view. */
export interface Orbit {
  /** The point in the middle of the view, and how far the eye is from it. */
  focus: Position;
  distance: number;
  /** In degrees: clockwise from north, and downwards from level. */
  yaw: number;
  pitch: number;
}

export const MIN_DISTANCE = 1;
export const MAX_DISTANCE = 260;
export const MAX_PITCH = 89.9;
export const MIN_SCALE = 1 / 1024;
export const MAX_SCALE = 64;
const WORLD_EDGE = 30_000_000;
const ADDRESS_DELAY_MS = 250;

/** Unset until the address or the world says where to look. */
export const camera = signal<Camera | undefined>(undefined);

/** Whether the 3D view is shown in place of the map. */
export const is3d = signal(false);

/** Unset until the ground at the map's centre has been found. */
export const orbit = signal<Orbit | undefined>(undefined);

/** The highest layer that is shown. Unset, it is the top of the world. */
export const ceiling = signal<number | undefined>(undefined);

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function look({ x, z, scale }: Camera): void {
  camera.value = {
    x: clamp(x, -WORLD_EDGE, WORLD_EDGE),
    z: clamp(z, -WORLD_EDGE, WORLD_EDGE),
    scale: clamp(scale, MIN_SCALE, MAX_SCALE),
  };
}

/** The map follows, so that it shows the same place when the user goes back to it. */
export function lookIn3d(next: Orbit): void {
  const [x, y, z] = next.focus;
  const focus: Position = [clamp(x, -WORLD_EDGE, WORLD_EDGE), y, clamp(z, -WORLD_EDGE, WORLD_EDGE)];
  batch(() => {
    orbit.value = { ...next, focus };
    look({ x, z, scale: camera.peek()?.scale ?? 1 });
  });
}

function readOrbit(text: string): Orbit | undefined {
  const numbers = text.split(",").map(Number.parseFloat);
  const [x = 0, y = 0, z = 0, distance = 0, yaw = 0, pitch = 0] = numbers;
  return numbers.length === 6 && numbers.every(Number.isFinite)
    ? {
        focus: [x, y, z],
        distance: clamp(distance, MIN_DISTANCE, MAX_DISTANCE),
        yaw,
        pitch: clamp(pitch, -MAX_PITCH, MAX_PITCH),
      }
    : undefined;
}

function orbitText({ focus, distance, yaw, pitch }: Orbit): string {
  return [...focus, distance, yaw, pitch].map((it) => Number(it.toFixed(2))).join();
}

/** Takes the view from the address, and gives the dimension that it names. */
export function readAddress(): string | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name: string): number => Number.parseFloat(fields.get(name) ?? "");
  const view = { x: number("x"), z: number("z"), scale: number("zoom") };
  if (!Object.values(view).every(Number.isFinite)) {
    return undefined;
  }
  look(view);
  const addressed = readOrbit(fields.get("view") ?? "");
  if (addressed) {
    lookIn3d(addressed);
    is3d.value = true;
  }
  ceiling.value = Number.isInteger(number("y")) ? number("y") : undefined;
  return fields.get("dimension") ?? undefined;
}

export function keepAddressCurrent(): void {
  effect(() => {
    const view = camera.value;
    if (view === undefined) {
      return;
    }
    const fields = [
      `dimension=${dimensionId.value}`,
      `x=${view.x.toFixed(1)}`,
      `z=${view.z.toFixed(1)}`,
      `zoom=${Number(view.scale.toPrecision(3))}`,
      ...(ceiling.value === undefined ? [] : [`y=${ceiling.value}`]),
      ...(is3d.value && orbit.value ? [`view=${orbitText(orbit.value)}`] : []),
    ];
    const write = (): void => history.replaceState(null, "", `#${fields.join("&")}`);
    const timer = setTimeout(write, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  });
}
