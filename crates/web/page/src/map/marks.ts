/** The selection, a preview's changes, and what the pointer is about to do. */

import { computed } from "@preact/signals";
import type { Footprint } from "../api/types";
import { grouped } from "../format";
import { ghostBounds } from "../state/clipboard";
import { points } from "../state/points";
import { changes, selection } from "../state/selection";
import { highlight, importOffset, isSelecting, queryMatches, tool } from "../state/workspace";
import { type CellStyle, Cells, squaresOf } from "./cells";
import { COLOURS, translucent } from "./colours";
import { brushAt, draft, importCells, pointer } from "./gestures";
import { drawBox, drawDot, drawLabel, drawPath } from "./shapes";
import { type Area, areaOf, CHUNK, cellOf, squareAt, type Viewport } from "./viewport";

type Context = CanvasRenderingContext2D;

function cellsOf({ squares, cell }: Footprint): Cells {
  return new Cells(squares, cell);
}

function style(colour: string, opacity: number): CellStyle {
  return { fill: translucent(colour, opacity), stroke: colour };
}

const selectedCells = computed(
  () => selection.value?.footprint && cellsOf(selection.value.footprint),
);
const matchedCells = computed(() => queryMatches.value && new Cells(queryMatches.value));

/** Changed blocks are only lightly tinted, since the preview draws them as they will be. */
export const changeMarks = computed(() => {
  const opacities = [
    ["changed", 0.1],
    ["added", 0.15],
    ["deleted", 0.55],
  ] as const;
  return opacities.flatMap(([kind, opacity]) => {
    const footprint = changes.value?.[kind];
    return footprint?.squares.length ? [{ kind, opacity, cells: cellsOf(footprint) }] : [];
  });
});

function drawSize(context: Context, view: Viewport, area: Area, side: number): void {
  const [left, top, width, height] = view.clippedRectangle(area);
  const size = [area.east - area.west, area.south - area.north].map((it) => grouped(it / side));
  const text = `${size.join(" × ")}${side === CHUNK ? " chunks" : ""}`;
  drawLabel(context, [left + width / 2, top + height + 16], text);
}

function drawSelection(context: Context, view: Viewport): void {
  const shown = selection.value;
  const opacity = changes.value ? 0 : 0.22;
  if (selectedCells.value) {
    selectedCells.value.draw(context, view, style(COLOURS.selection, opacity));
  } else if (shown && !(draft.value && isSelecting.value)) {
    const [left, top, width, height] = view.clippedRectangle(areaOf(shown));
    drawBox(context, [left, top, width, height], COLOURS.selection, opacity * 0.7);
    if (isSelecting.value && shown.kind === "cuboid" && !changes.value) {
      for (const x of [left, left + width]) {
        drawDot(context, [x, top], "#ffffff", 4);
        drawDot(context, [x, top + height], "#ffffff", 4);
      }
      drawSize(context, view, areaOf(shown), 1);
    }
  }
}

function drawPointer(context: Context, view: Viewport): void {
  const [shown, at] = [draft.value, pointer.value];
  const colour = shown?.isRemoval ? COLOURS.deleted : COLOURS.selection;
  if (shown?.kind === "area") {
    drawBox(context, view.clippedRectangle(shown.area), colour, 0.18);
    drawSize(context, view, shown.area, shown.side);
  } else if (shown) {
    shown.cells.draw(context, view, style(colour, 0.25));
  } else if (at && tool.value === "brush") {
    new Cells(squaresOf(brushAt(at))).draw(context, view, style(COLOURS.match, 0.15));
  } else if (at && tool.value !== "pan") {
    const side = tool.value === "chunks" ? CHUNK : 1;
    if (side * view.scale >= 6) {
      drawBox(context, view.rectangle(squareAt(cellOf(at, side), side)), COLOURS.match, 0.15);
    }
  }
}

/** The points of a polygon or a path so far, and the line from the last to the pointer. */
function drawPoints(context: Context, view: Viewport): void {
  const clicked = points.value.map(([x, , z]) => view.toScreen({ x: x + 0.5, z: z + 0.5 }));
  const next = clicked.length > 0 && pointer.value ? [view.toScreen(pointer.value)] : [];
  drawPath(context, [...clicked, ...next], COLOURS.selection);
  for (const point of clicked) {
    drawDot(context, point, "#ffffff", 4.5);
  }
}

export function drawMarks(context: Context, view: Viewport): void {
  if (!changes.value) {
    matchedCells.value?.draw(context, view, style(COLOURS.match, 0.18));
    importCells.value?.draw(context, view, style(COLOURS.ghost, 0.45), importOffset.value);
  }
  drawSelection(context, view);
  for (const { kind, opacity, cells } of changeMarks.value) {
    cells.draw(context, view, style(COLOURS[kind], opacity));
  }
  if (highlight.value) {
    drawBox(context, view.clippedRectangle(areaOf(highlight.value)), COLOURS.found, 0.25);
  }
  if (ghostBounds.value) {
    drawBox(context, view.clippedRectangle(areaOf(ghostBounds.value)), COLOURS.ghost, 0.35);
  }
  drawPoints(context, view);
  drawPointer(context, view);
}
