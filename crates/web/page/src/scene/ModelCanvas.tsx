/** A clip by itself, which can be turned and zoomed. */

import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Box3, Vector3 } from "three";
import { isDark } from "../map/colours";
import type { Atlas } from "../state/look";
import { clamp, MIN_DISTANCE, type Orbit } from "../state/view";
import { keepDrawn, keepSize, zoomOf } from "../ui/canvas";
import { Notice } from "../ui/feedback";
import { boxOf } from "./boxes";
import { ModelView } from "./ModelView";
import { blockMaterials, createUniforms } from "./materials";
import { floatsOf, type Model, VERTEX_WORDS } from "./meshes";
import { DEGREES_PER_PIXEL } from "./navigation";
import { NO_WEBGL, type Sky, Stage } from "./Stage";
import { distanceToFit, type Size, Viewpoint } from "./Viewpoint";

const [LIGHT, DARK]: [Sky, Sky] = [
  ["#dde3ec", "#f7f9fc"],
  ["#14171d", "#2b323e"],
];
const DEGREES_PER_KEY = 15;
const TURNS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** The box around what is drawn, which leaves out the air at a clip's sides. */
function drawnBox(model: Model): Box3 {
  const [box, point] = [new Box3(), new Vector3()];
  for (const { origin, vertices } of model.sections) {
    for (const floats of Object.values(vertices).map(floatsOf)) {
      for (let at = 0; at < floats.length; at += VERTEX_WORDS) {
        box.expandByPoint(point.fromArray(floats, at).add(origin));
      }
    }
  }
  return box.isEmpty() ? boxOf(model) : box;
}

function orbitAround(model: Model): Orbit {
  const box = drawnBox(model);
  const distance = distanceToFit(box.getSize(new Vector3()).length() / 2);
  return { focus: box.getCenter(new Vector3()).toArray(), distance, yaw: 325, pitch: 28 };
}

function handlersFor(orbit: Signal<Orbit>, size: Signal<Size>, furthest: number) {
  const view = (): Viewpoint => new Viewpoint(orbit.value, size.value);
  return {
    onPointerDown: ({ currentTarget, pointerId }: PointerEvent) =>
      (currentTarget as Element).setPointerCapture(pointerId),
    onPointerMove({ buttons, movementX, movementY }: PointerEvent): void {
      if (buttons !== 0) {
        orbit.value = view().turned(
          view().focus,
          movementX * DEGREES_PER_PIXEL,
          movementY * DEGREES_PER_PIXEL,
        );
      }
    },
    onWheel(event: WheelEvent): void {
      event.preventDefault();
      const { distance } = orbit.value;
      const anchor = view().rayAt([event.offsetX, event.offsetY]).at(distance, new Vector3());
      orbit.value = view().scaled(
        anchor,
        clamp(distance / zoomOf(event), MIN_DISTANCE, furthest) / distance,
      );
    },
    onKeyDown({ key }: KeyboardEvent): void {
      const [right, down] = TURNS[key] ?? [0, 0];
      orbit.value = view().turned(view().focus, right * DEGREES_PER_KEY, down * DEGREES_PER_KEY);
    },
    onContextMenu: (event: MouseEvent) => event.preventDefault(),
  };
}

export function ModelCanvas({ model, atlas }: { model: Model; atlas: Atlas }): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);
  const start = useMemo(() => orbitAround(model), [model]);
  const [orbit, size, isRefused] = [
    useSignal(start),
    useSignal({ width: 1, height: 1 }),
    useSignal(false),
  ];
  useEffect(() => {
    const [canvas, uniforms] = [element.current, createUniforms()];
    const stage = canvas && Stage.on(canvas, uniforms);
    if (!canvas || !stage) {
      isRefused.value = true;
      return;
    }
    const shown = new ModelView(blockMaterials(uniforms));
    stage.scene.add(shown);
    const stopMeasuring = keepSize(canvas, size);
    const stopDrawing = keepDrawn(() => {
      const view = new Viewpoint(orbit.value, size.value);
      shown.show(model, view.eye);
      stage.render(view, atlas, isDark.value ? DARK : LIGHT);
    });
    return () => {
      stopMeasuring();
      stopDrawing();
      stage.dispose();
    };
  }, [model, atlas]);
  return isRefused.value ? (
    <Notice tone="warning">{NO_WEBGL}</Notice>
  ) : (
    <canvas
      ref={element}
      class="model-canvas"
      aria-label="The clip in 3D"
      tabIndex={0}
      {...handlersFor(orbit, size, 2 * start.distance)}
    />
  );
}
