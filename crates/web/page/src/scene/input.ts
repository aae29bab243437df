/** The 3D view's pointer and wheel. */

import { computed, signal } from "@preact/signals";
import { eyedropper, tool } from "../state/workspace";
import { CLICK_TOLERANCE, zoomOf } from "../ui/canvas";
import { isFlying } from "./flight";
import { click, dropDraft, type Gesture, middleClick, startGesture } from "./gestures";
import { handleAt } from "./handles";
import { DEGREES_PER_PIXEL, grab, pointAt, refocus, turn, zoom } from "./navigation";
import type { Pixel } from "./Viewpoint";
import { pointer, viewpoint } from "./world";

const [LEFT, MIDDLE] = [0, 1];

interface Drag {
  gesture: Gesture;
  movesCamera: boolean;
  last: Pixel;
  distance: number;
}

let drag: Drag | undefined;
const isCameraHeld = signal(false);

export const cursor = computed(() => {
  if (isCameraHeld.value) {
    return "grabbing";
  }
  if (pointer.value && handleAt(pointer.value)) {
    return "move";
  }
  return tool.value === "pan" && !eyedropper.value ? "grab" : "crosshair";
});

/** Drops the running drag or a half-made selection, and says whether there was one. */
export function cancelDrag(): boolean {
  const wasDragging = drag !== undefined;
  [drag, isCameraHeld.value] = [undefined, false];
  return dropDraft() || wasDragging;
}

/** Orbits about what is under the pointer. In flight it turns the head instead. */
function turning(from: Pixel): Gesture {
  let [pivot, last] = [pointAt(from), from];
  return {
    move: (to) => {
      pivot = isFlying() ? undefined : pivot;
      const [right, down] = [to[0] - last[0], to[1] - last[1]];
      const gain = pivot ? DEGREES_PER_PIXEL : DEGREES_PER_PIXEL / 2;
      turn(right * gain, down * gain, pivot ?? viewpoint.value?.eye);
      last = to;
    },
    finish: () => undefined,
  };
}

function panning(from: Pixel, onClick?: (pixel: Pixel) => Promise<void>): Gesture {
  return { move: grab(from), finish: (isClick) => (isClick ? onClick?.(from) : undefined) };
}

function cameraGesture(event: PointerEvent, from: Pixel): Gesture | undefined {
  if (event.button === MIDDLE) {
    return panning(from, middleClick);
  }
  if (event.shiftKey && !isFlying()) {
    return panning(from);
  }
  // A trackpad's second button is awkward to drag with.
  return event.button !== LEFT || event.altKey || event.ctrlKey || event.metaKey
    ? turning(from)
    : undefined;
}

function pixelOf({ clientX, clientY, currentTarget }: MouseEvent): Pixel {
  const { left, top } = (currentTarget as Element).getBoundingClientRect();
  return [clientX - left, clientY - top];
}

export const canvasHandlers = {
  onPointerDown(event: PointerEvent): void {
    const from = pixelOf(event);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    pointer.value = from;
    const camera = cameraGesture(event, from);
    const ofTool = camera ? undefined : startGesture(from);
    const gesture = camera ?? ofTool ?? panning(from, click);
    drag = { gesture, movesCamera: !ofTool, last: from, distance: 0 };
  },

  onPointerMove(event: PointerEvent): void {
    const to = pixelOf(event);
    if (drag) {
      drag.distance += Math.hypot(to[0] - drag.last[0], to[1] - drag.last[1]);
      drag.last = to;
    }
    const isDragged = drag !== undefined && drag.distance >= CLICK_TOLERANCE;
    isCameraHeld.value = isDragged && drag?.movesCamera === true;
    pointer.value = isCameraHeld.value ? undefined : to;
    if (isDragged) {
      drag?.gesture.move?.(to);
    }
  },

  onPointerUp(event: PointerEvent): void {
    const ended = drag;
    if (isCameraHeld.value) {
      refocus();
    }
    [drag, isCameraHeld.value, pointer.value] = [undefined, false, pixelOf(event)];
    void ended?.gesture.finish(ended.distance < CLICK_TOLERANCE);
  },

  onPointerCancel: cancelDrag,

  onPointerLeave(): void {
    pointer.value = undefined;
  },

  onWheel(event: WheelEvent): void {
    event.preventDefault();
    if (Math.abs(event.deltaX) > 2 * Math.abs(event.deltaY)) {
      // Two fingers that go sideways on a trackpad turn the view.
      turn(-event.deltaX * DEGREES_PER_PIXEL * 0.5, 0);
    } else {
      zoom(zoomOf(event), pixelOf(event));
    }
  },

  onContextMenu(event: MouseEvent): void {
    event.preventDefault();
  },
};
