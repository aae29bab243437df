import { useSignal } from "@preact/signals";
import { MonitorX } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { canvasSize } from "../map/viewport";
import { announcement } from "../state/commands";
import { lacksWebGl, show3d } from "../state/workspace";
import { clearCanvas, keepDrawn, keepSize } from "../ui/canvas";
import { Empty } from "../ui/feedback";
import { stopFlying } from "./flight";
import { canvasHandlers, cursor } from "./input";
import { drawLabels } from "./labels";
import { NO_WEBGL, Stage } from "./Stage";
import { isLoading, WorldScene } from "./WorldScene";
import { pointer, uniforms, viewpoint } from "./world";

export function SceneCanvas(): JSX.Element {
  const [element, overlay] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const [isLost, isCurrent] = [useSignal(false), useSignal(false)];
  useEffect(() => {
    const [canvas, labels] = [element.current, overlay.current?.getContext("2d")];
    const stage = canvas && Stage.on(canvas, uniforms);
    if (!canvas || !labels || !stage) {
      lacksWebGl.value = true;
      announcement.value = { ok: false, message: NO_WEBGL };
      show3d(false);
      return;
    }
    const scene = new WorldScene(stage);
    const stopMeasuring = keepSize(canvas, canvasSize);
    const stopDrawing = keepDrawn(() => {
      const view = viewpoint.value;
      clearCanvas(labels, canvasSize.value);
      if (view) {
        scene.draw(view);
        drawLabels(labels, view);
      }
      isLost.value = stage.isLost.value;
      isCurrent.value = view !== undefined && !isLoading.value && !stage.isLost.value;
    });
    return () => {
      stopMeasuring();
      stopDrawing();
      stopFlying();
      scene.dispose();
      pointer.value = undefined;
    };
  }, []);
  return (
    <>
      <canvas
        ref={element}
        class="view-canvas"
        aria-label="3D view"
        aria-busy={!isCurrent.value}
        tabIndex={0}
        style={{ cursor: cursor.value }}
        {...canvasHandlers}
      />
      <canvas ref={overlay} class="view-canvas labels" />
      {isLost.value && (
        <div class="map-notice">
          <Empty icon={MonitorX} title="The graphics card has dropped the 3D view">
            It comes back by itself. If it does not, go to the map and back. No edit is lost.
          </Empty>
        </div>
      )}
    </>
  );
}
