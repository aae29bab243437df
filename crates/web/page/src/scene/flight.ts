/** Flying with the keyboard. Keys go by their place, so they are the same on every layout. */

import { Vector3 } from "three";
import { stopAnimation } from "../animation";
import { clamp, lookIn3d, orbit } from "../state/view";
import { refocus } from "./navigation";
import { viewpoint } from "./world";

/** Each key's share of the way to the right, up and ahead. */
const KEYS: Record<string, [number, number, number]> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  Space: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

/** In blocks per second. It is higher the further the eye is from the ground. */
const SPEED = { perDistance: 0.6, min: 10, max: 80 };
const SHIFT_GAIN = 3;
/** A longer frame does not move the camera further. */
const MAX_STEP_SECONDS = 0.1;

const held = new Set<string>();
let isFast = false;
let isRunning = false;

export function isFlying(): boolean {
  return held.size > 0;
}

function fly(): void {
  const speed = clamp((orbit.value?.distance ?? 0) * SPEED.perDistance, SPEED.min, SPEED.max);
  let last = performance.now();
  const step = (): void => {
    const [view, now] = [viewpoint.value, performance.now()];
    const seconds = Math.min((now - last) / 1000, MAX_STEP_SECONDS);
    last = now;
    isRunning = isFlying() && view !== undefined;
    if (view && isRunning) {
      const way = new Vector3();
      for (const [right, up, ahead] of [...held].flatMap((code) => [
        KEYS[code] ?? ([0, 0, 0] as const),
      ])) {
        way.addScaledVector(view.right, right).addScaledVector(view.ahead, ahead).y += up;
      }
      lookIn3d(view.moved(way.setLength(speed * seconds * (isFast ? SHIFT_GAIN : 1))));
      requestAnimationFrame(step);
    } else {
      refocus();
    }
  };
  stopAnimation();
  step();
}

/** Says whether the key is one that flies. */
export function pressFlightKey({ code, shiftKey }: KeyboardEvent): boolean {
  isFast = shiftKey;
  if (!Object.hasOwn(KEYS, code)) {
    return false;
  }
  held.add(code);
  if (!isRunning) {
    fly();
  }
  return true;
}

export function releaseFlightKey({ code, shiftKey }: KeyboardEvent): void {
  isFast = shiftKey;
  held.delete(code);
}

export function stopFlying(): void {
  held.clear();
}
