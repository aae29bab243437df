/** Where the user looks. The address holds it, so that a reload or a link comes back to it. */

import { effect, signal } from "@preact/signals";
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

export const MIN_SCALE = 1 / 1024;
export const MAX_SCALE = 64;
const WORLD_EDGE = 30_000_000;
const ADDRESS_DELAY_MS = 250;

/** Unset until the address or the world says where to look. */
export const camera = signal<Camera | undefined>(undefined);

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

/** Takes the view from the address, and gives the dimension that it names. */
export function readAddress(): string | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name: string): number => Number.parseFloat(fields.get(name) ?? "");
  const view = { x: number("x"), z: number("z"), scale: number("zoom") };
  if (!Object.values(view).every(Number.isFinite)) {
    return undefined;
  }
  look(view);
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
    ];
    const write = (): void => history.replaceState(null, "", `#${fields.join("&")}`);
    const timer = setTimeout(write, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  });
}
