import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { mapIndex } from "../state/layers";
import { clearCanvas, keepDrawn, keepSize } from "../ui/canvas";
import { cursor } from "./gestures";
import { canvasHandlers } from "./input";
import { drawGrids, drawMarkers } from "./markers";
import { drawMarks } from "./marks";
import { drawOverlay, overlayNeeds, values } from "./overlays";
import { drawTerrain, terrainNeeds, tiles } from "./terrain";
import { canvasSize, REGION, viewport } from "./viewport";

function draw(context: CanvasRenderingContext2D): void {
  const view = viewport.value;
  clearCanvas(context, canvasSize.value);
  if (view === undefined) {
    return;
  }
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

export function MapCanvas(): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = element.current?.getContext("2d");
    if (!context) {
      return;
    }
    const stops = [keepSize(context.canvas, canvasSize), keepDrawn(() => draw(context))];
    return () => {
      for (const stop of stops) {
        stop();
      }
    };
  }, []);
  return (
    <canvas
      ref={element}
      class="view-canvas"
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
