/** Moving a camera smoothly. Only one movement runs at a time. */

export const ZOOM_MS = 140;
export const FLIGHT_MS = 350;

let frame: number | undefined;

export function isAnimating(): boolean {
  return frame !== undefined;
}

export function stopAnimation(): void {
  cancelAnimationFrame(frame ?? 0);
  frame = undefined;
}

/** Calls `show` in each frame, with a share that rises from 0 to 1 and slows towards the end. */
export function animate(milliseconds: number, show: (share: number) => void): void {
  stopAnimation();
  const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const start = performance.now();
  const step = (): void => {
    const time = isInstant ? 1 : Math.min((performance.now() - start) / milliseconds, 1);
    show(1 - (1 - time) ** 3);
    frame = time < 1 ? requestAnimationFrame(step) : undefined;
  };
  step();
}
