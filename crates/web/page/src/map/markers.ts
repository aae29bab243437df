/** The grids, and the named places of a dimension. */

import type { Bounds, Position } from "../api/replies";
import * as layers from "../state/layers";
import { shownPlaces } from "../state/places";
import { dimensionId, world } from "../state/program";
import { searchResult, tool } from "../state/workspace";
import { COLOURS, isDark, translucent } from "./colours";
import { drawBox, drawDot, drawLabel } from "./shapes";
import { areaOf, CHUNK, REGION, type Viewport } from "./viewport";

type Context = CanvasRenderingContext2D;

/** A grid with closer lines is not drawn. */
const MIN_GRID_PIXELS = 7;

function drawGrid(context: Context, view: Viewport, side: number, opacity: number): void {
  if (side * view.scale < MIN_GRID_PIXELS) {
    return;
  }
  const [first, last] = [view.toWorld(0, 0), view.toWorld(view.width, view.height)];
  context.fillStyle = translucent(isDark.value ? "#ffffff" : COLOURS.shade, opacity);
  for (let x = Math.ceil(first.x / side) * side; x < last.x; x += side) {
    context.fillRect(Math.round(view.toScreen({ x, z: 0 })[0]), 0, 1, view.height);
  }
  for (let z = Math.ceil(first.z / side) * side; z < last.z; z += side) {
    context.fillRect(0, Math.round(view.toScreen({ x: 0, z })[1]), view.width, 1);
  }
}

export function drawGrids(context: Context, view: Viewport): void {
  if (layers.showsChunkGrid.value || tool.value === "chunks" || tool.value === "brush") {
    drawGrid(context, view, CHUNK, isDark.value ? 0.1 : 0.14);
  }
  if (layers.showsRegionGrid.value) {
    drawGrid(context, view, REGION, 0.6);
  }
}

function centreOf(view: Viewport, [x, , z]: Position): [number, number] {
  return view.toScreen({ x: x + 0.5, z: z + 0.5 });
}

function isOnScreen(view: Viewport, at: Position | Bounds): boolean {
  return view.shows(areaOf(Array.isArray(at) ? { min: at, max: at } : at));
}

export function drawMarkers(context: Context, view: Viewport): void {
  for (const { dimension, position, bounds } of searchResult.value?.rows ?? []) {
    if (dimension === dimensionId.value && position && isOnScreen(view, bounds ?? position)) {
      if (bounds) {
        drawBox(context, view.clippedRectangle(areaOf(bounds)), COLOURS.found, 0.12);
      } else {
        drawDot(context, centreOf(view, position), COLOURS.found, 4);
      }
    }
  }
  for (const { kind, name, at } of shownPlaces.value) {
    if (!isOnScreen(view, at)) {
      continue;
    }
    if (Array.isArray(at)) {
      const [x, y] = centreOf(view, at);
      drawDot(context, [x, y], COLOURS[kind], 5.5);
      drawLabel(context, [x, y + (kind === "spawn" ? 19 : -19)], name);
    } else {
      const [left, top, width, height] = view.clippedRectangle(areaOf(at));
      drawBox(context, [left, top, width, height], COLOURS[kind], 0.08);
      drawLabel(context, [left + width / 2, top - 13], name);
    }
  }
  if (world.value && isOnScreen(view, world.value.position)) {
    const [x, y] = centreOf(view, world.value.position);
    const cross = new Path2D(`M${x - 14} ${y}h6m16 0h6M${x} ${y - 14}v6m0 16v6`);
    Object.assign(context, { strokeStyle: COLOURS.shade, lineWidth: 4, lineCap: "round" });
    context.stroke(cross);
    Object.assign(context, { strokeStyle: COLOURS.session, lineWidth: 2 });
    context.stroke(cross);
    if (tool.value === "place") {
      drawLabel(context, [x, y - 28], "Your position");
    }
  }
}
