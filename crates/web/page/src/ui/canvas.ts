/** What the map and the 3D views have in common as canvases. */

import { effect, type Signal } from "@preact/signals";

/** A press that moves fewer pixels is a click. */
export const CLICK_TOLERANCE = 4;

const ZOOM_PER_PIXEL = 0.0035;
/** A pinch on a trackpad arrives as the wheel with Ctrl, in far smaller steps. */
const PINCH_GAIN = 4;
const PIXELS_PER_LINE = 33;

/** How much larger a turn of the wheel, or a pinch, makes the picture. */
export function zoomOf(event: WheelEvent): number {
  const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
  const amount = -pixels * ZOOM_PER_PIXEL * (event.ctrlKey ? PINCH_GAIN : 1);
  return Math.exp(Math.min(Math.max(amount, -1), 1));
}

/** Keeps `size` at the element's size, until the function that it gives is called. */
export function keepSize(
  element: Element,
  size: Signal<{ width: number; height: number }>,
): () => void {
  const measure = (): void => {
    size.value = { width: element.clientWidth, height: element.clientHeight };
  };
  const observer = new ResizeObserver(measure);
  observer.observe(element);
  measure();
  return () => observer.disconnect();
}

/** Draws, and again in the next frame after any signal that the drawing has read has changed. */
export function keepDrawn(draw: () => void): () => void {
  let frame = 0;
  let stopWatching = (): void => undefined;
  const drawFrame = (): void => {
    stopWatching();
    let isDrawn = false;
    stopWatching = effect(() => {
      if (isDrawn) {
        frame = requestAnimationFrame(drawFrame);
      } else {
        isDrawn = true;
        draw();
      }
    });
  };
  drawFrame();
  return () => {
    cancelAnimationFrame(frame);
    stopWatching();
  };
}

/** Empties a 2D canvas, and lets it be drawn on in CSS pixels. */
export function clearCanvas(
  context: CanvasRenderingContext2D,
  size: { width: number; height: number },
): void {
  const { canvas } = context;
  const [width, height] = [size.width, size.height].map((it) => Math.round(it * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  context.restore();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.save();
  // Chromium at times keeps showing the old picture until something is drawn.
  context.fillStyle = "rgba(0, 0, 0, 0.01)";
  context.fillRect(0, 0, 1, 1);
  context.scale(devicePixelRatio, devicePixelRatio);
}
