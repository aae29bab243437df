/** The canvas's pointer and wheel. */

import { untilSelected } from "../state/selection";
import type { Point } from "../state/view";
import { CLICK_TOLERANCE, zoomOf } from "../ui/canvas";
import { click, draft, type Gesture, pointer, startGesture } from "./gestures";
import { pan, zoom } from "./navigation";
import { viewport } from "./viewport";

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
  const shown = draft.value;
  await untilSelected(gesture.finish);
  draft.value = draft.value === shown ? undefined : draft.value;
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
    zoom(zoomOf(event), [event.offsetX, event.offsetY]);
  },

  onContextMenu(event: MouseEvent): void {
    event.preventDefault();
  },
};
