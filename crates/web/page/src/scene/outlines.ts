/** The outlines in the 3D view: the selection, the ghost, places, and what the pointer is about to do. */

import { CatmullRomCurve3, type Vector3 } from "three";
import type { Position } from "../api/replies";
import { COLOURS } from "../map/colours";
import { ghostBounds } from "../state/clipboard";
import { shownPlaces } from "../state/places";
import { points, pointsPurpose } from "../state/points";
import { dimensionId, world } from "../state/program";
import { draftSolid, type Solid, selectedSolid, selection } from "../state/selection";
import { highlight, searchResult, tool } from "../state/workspace";
import { boxOf, boxOfEntity, middleOf, topOf } from "./boxes";
import { isBrushing, pointed, pointedEntity } from "./gestures";
import type { Lines } from "./Lines";

/** Search results further from the eye are not marked. */
const MAX_FOUND_DISTANCE = 200;
const MAX_FOUND = 500;
const STEPS_PER_POINT = 12;

function outlineBlock(lines: Lines, block: Position, colour: string): void {
  lines.box(boxOf({ min: block, max: block }), colour);
}

function outlineSolid(lines: Lines, solid: Solid): void {
  const box = boxOf(solid);
  if (solid.shape === "polygon") {
    lines.prism(solid.corners?.map(middleOf) ?? [], box.min.y, box.max.y, COLOURS.selection);
  } else {
    lines[solid.shape](box, COLOURS.selection);
  }
}

function outlineSelection(lines: Lines): void {
  const solid = draftSolid.value ?? selectedSolid.value;
  if (solid) {
    outlineSolid(lines, solid);
  } else if (selection.value) {
    lines.box(boxOf(selection.value), COLOURS.selection);
  }
}

function outlinePoints(lines: Lines): void {
  const next = points.value.length > 0 && pointed.value ? [pointed.value.block] : [];
  const through = [...points.value, ...next].map(topOf);
  if (pointsPurpose.value === "path" && through.length > 2) {
    lines.path(
      new CatmullRomCurve3(through).getPoints(STEPS_PER_POINT * through.length),
      COLOURS.selection,
    );
  } else {
    lines.path(
      pointsPurpose.value === "polygon" ? [...through, ...through.slice(0, 1)] : through,
      COLOURS.selection,
    );
  }
}

function outlinePointer(lines: Lines): void {
  if (pointedEntity.value) {
    lines.box(boxOfEntity(pointedEntity.value), COLOURS.match);
  } else if (pointed.value && !isBrushing.value && tool.value !== "paste") {
    outlineBlock(
      lines,
      tool.value === "place" ? pointed.value.beside : pointed.value.block,
      COLOURS.match,
    );
  }
}

function outlinePlaces(lines: Lines, eye: Vector3): void {
  for (const { kind, at } of shownPlaces.value) {
    if (!Array.isArray(at)) {
      lines.box(boxOf(at), COLOURS[kind]);
    }
  }
  const found = (searchResult.value?.rows ?? []).filter(
    ({ dimension, position }) =>
      dimension === dimensionId.value &&
      position &&
      middleOf(position).distanceTo(eye) < MAX_FOUND_DISTANCE,
  );
  for (const { position, bounds } of found.slice(0, MAX_FOUND)) {
    lines.box(boxOf(bounds ?? { min: position, max: position }), COLOURS.found);
  }
  if (tool.value === "place" && world.value) {
    outlineBlock(lines, world.value.position, COLOURS.session);
  }
}

export function listOutlines(lines: Lines, eye: Vector3): void {
  outlinePlaces(lines, eye);
  outlineSelection(lines);
  outlinePoints(lines);
  if (ghostBounds.value) {
    lines.box(boxOf(ghostBounds.value), COLOURS.ghost);
  }
  if (highlight.value) {
    lines.box(boxOf(highlight.value), COLOURS.found);
  }
  outlinePointer(lines);
}
