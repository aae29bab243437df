import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { mapIndex } from "../state/layers";
import { cursor } from "./gestures";
import { canvasHandlers } from "./input";
import { drawGrids, drawMarkers } from "./markers";
import { drawMarks } from "./marks";
import { drawOverlay, overlayNeeds, values } from "./overlays";
import { drawTerrain, terrainNeeds, tiles } from "./terrain";
import { canvasSize, REGION, viewport } from "./viewport";

function draw(context: CanvasRenderingContext2D): void {
  const [view, { canvas }] = [viewport.value, context];
  const [width, height] = [canvasSize.value.width, canvasSize.value.height].map((length) =>
    Math.round(length * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  context.reset();
  if (view === undefined) {
    return;
  }
  context.scale(devicePixelRatio, devicePixelRatio);
  const [terrain, overlay] = [terrainNeeds(view), overlayNeeds(view)];
  const centre = { x: view.camera.x / REGION, z: view.camera.z / REGION };
  tiles.require(terrain, centre);
  values.require(overlay, centre);
  drawTerrain(
    context,
    view,
    terrain.map((need) => need.region),
  );
  drawOverlay(
    context,
    view,
    overlay.map((need) => need.region),
  );
  drawGrids(context, view);
  drawMarks(context, view);
  drawMarkers(context, view);
}

/** Draws, and again in the next frame after any signal that the drawing has read has changed. */
function keepDrawn(context: CanvasRenderingContext2D): () => void {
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
        draw(context);
      }
    });
  };
  drawFrame();
  return () => {
    cancelAnimationFrame(frame);
    stopWatching();
  };
}

export function MapCanvas(): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = element.current?.getContext("2d");
    if (!context) {
      return;
    }
    const { canvas } = context;
    const observer = new ResizeObserver(() => {
      canvasSize.value = { width: canvas.clientWidth, height: canvas.clientHeight };
    });
    observer.observe(canvas);
    const stopDrawing = keepDrawn(context);
    return () => {
      observer.disconnect();
      stopDrawing();
    };
  }, []);
  return (
    <canvas
      ref={element}
      class="map"
      aria-label="Map"
      aria-busy={
        !viewport.value || !mapIndex.value || tiles.missing.value + values.missing.value > 0
      }
      tabIndex={0}
      style={{ cursor: cursor.value }}
      {...canvasHandlers}
    />
  );
}
