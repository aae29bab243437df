/** The canvas's pointer and wheel. */

import { selectionResource } from "../state/selection";
import type { Point } from "../state/view";
import { click, draft, type Gesture, pointer, startGesture } from "./gestures";
import { pan, zoom } from "./navigation";
import { viewport } from "./viewport";

/** A press that moves fewer pixels is a click. */
const CLICK_TOLERANCE = 4;
const ZOOM_PER_PIXEL = 0.0035;
/** A pinch on a trackpad arrives as the wheel with Ctrl, in far smaller steps. */
const PINCH_GAIN = 4;
const PIXELS_PER_LINE = 33;

let isSpaceDown = false;

/** The running drag. Without a gesture it moves the map. */
let drag: { gesture?: Gesture; last: [number, number]; distance: number } | undefined;

export function holdSpace(isDown: boolean): void {
  isSpaceDown = isDown;
}

/** Drops the running drag, and says whether there was one. */
export function cancelDrag(): boolean {
  const wasDragging = drag !== undefined;
  [drag, draft.value] = [undefined, undefined];
  return wasDragging;
}

function pointOf(event: MouseEvent): Point | undefined {
  return viewport.value?.toWorld(event.offsetX, event.offsetY);
}

/** Keeps the draft on the screen until the selection that replaces it has been fetched. */
async function finish(gesture: Gesture): Promise<void> {
  const [shown, before] = [draft.value, selectionResource.value.data];
  const clear = (): void => {
    stop();
    draft.value = draft.value === shown ? undefined : draft.value;
  };
  const stop = selectionResource.subscribe(({ data }) => {
    if (data !== before) {
      clear();
    }
  });
  await gesture.finish();
  setTimeout(clear, 500);
}

export const canvasHandlers = {
  onPointerDown(event: PointerEvent): void {
    const point = pointOf(event);
    if (point === undefined) {
      return;
    }
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const gesture = event.button === 0 && !isSpaceDown ? startGesture(point, event) : undefined;
    drag = { gesture, last: [event.clientX, event.clientY], distance: 0 };
    gesture?.move(point);
  },

  onPointerMove(event: PointerEvent): void {
    if (drag && drag.gesture === undefined) {
      const [right, down] = [event.clientX - drag.last[0], event.clientY - drag.last[1]];
      drag = {
        last: [event.clientX, event.clientY],
        distance: drag.distance + Math.hypot(right, down),
      };
      pan(right, down);
    }
    pointer.value = pointOf(event);
    if (pointer.value) {
      drag?.gesture?.move(pointer.value);
    }
  },

  onPointerUp(event: PointerEvent): void {
    const [ended, point] = [drag, pointOf(event)];
    drag = undefined;
    if (ended?.gesture) {
      void finish(ended.gesture);
    } else if (ended && point && event.button === 0 && ended.distance < CLICK_TOLERANCE) {
      void click(point);
    }
  },

  onPointerCancel: cancelDrag,

  onPointerLeave(): void {
    pointer.value = undefined;
  },

  onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    const amount = -pixels * ZOOM_PER_PIXEL * (event.ctrlKey ? PINCH_GAIN : 1);
    zoom(Math.exp(Math.min(Math.max(amount, -1), 1)), [event.offsetX, event.offsetY]);
  },

  onContextMenu(event: MouseEvent): void {
    event.preventDefault();
  },
};
