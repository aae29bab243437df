/** What is drawn flat over the 3D view: handles, points, sizes and names. */

import { Ray, Vector3 } from "three";
import type { EntityBox } from "../api/types";
import { entityTitle, measures } from "../format";
import { drawDot, drawLabel } from "../map/shapes";
import { sizeOf } from "../positions";
import { shownPlaces } from "../state/places";
import { points } from "../state/points";
import { previewId, world } from "../state/program";
import { draftSolid, selection } from "../state/selection";
import { isSelecting, tool } from "../state/workspace";
import { boxOf, boxOfEntity, middleOf, topOf } from "./boxes";
import { firstBlock, pointedEntity } from "./gestures";
import { handleAt, handles } from "./handles";
import { pick } from "./picking";
import type { Pixel, Viewpoint } from "./Viewpoint";
import { entities, pointer, store } from "./world";

type Context = CanvasRenderingContext2D;

/** Only the nearest entities have their names shown. */
const MAX_ENTITY_LABELS = 12;
const MAX_ENTITY_DISTANCE = 40;
const MAX_PLACE_DISTANCE = 300;
/** A label that would be nearer to another, in pixels, is left out. */
const LABEL_SPACING = [70, 20] as const;
const AXIS_COLOURS = ["#ff6b6b", "#69db7c", "#5c9dff"] as const;

function drawHandles(context: Context, view: Viewpoint): void {
  const pointedHandle = pointer.value && handleAt(pointer.value);
  for (const handle of firstBlock.value ? [] : handles.value) {
    const isPointed = handle === pointedHandle;
    context.globalAlpha = handle.isBehind && !isPointed ? 0.6 : 1;
    drawDot(context, handle.pixel, AXIS_COLOURS[handle.side.axis], isPointed ? 8.5 : 6.5);
  }
  context.globalAlpha = 1;
  for (const pixel of points.value.map((point) => view.toScreen(topOf(point)))) {
    if (pixel) {
      drawDot(context, pixel, "#ffffff", 5);
    }
  }
}

function isInSight({ eye }: Viewpoint, entity: EntityBox): boolean {
  const way = boxOfEntity(entity).getCenter(new Vector3()).sub(eye);
  const distance = way.length();
  return (
    distance < MAX_ENTITY_DISTANCE &&
    distance < (pick(store.batches(), new Ray(eye, way.normalize()), true)?.distance ?? Infinity)
  );
}

/** Each label with the point above which it stands, the most important first. */
function labelsOf(view: Viewpoint): [string, Vector3][] {
  const labels: [string, Vector3][] = [];
  const selected = draftSolid.value ?? selection.value;
  if (selected && isSelecting.value && previewId.value === undefined) {
    const box = boxOf(selected);
    labels.push([measures(sizeOf(selected)), box.getCenter(new Vector3()).setY(box.max.y)]);
  }
  if (tool.value === "place" && world.value) {
    labels.push(["Your position", topOf(world.value.position)]);
  }
  const near = entities.value.slice(0, MAX_ENTITY_LABELS).filter((it) => isInSight(view, it));
  for (const entity of pointedEntity.value ? [pointedEntity.value, ...near] : near) {
    labels.push([
      entityTitle(entity),
      new Vector3(...entity.position).setY(boxOfEntity(entity).max.y),
    ]);
  }
  for (const { kind, name, at } of shownPlaces.value) {
    const point = Array.isArray(at)
      ? middleOf(at).setY(at[1] + (kind === "player" ? 2 : 0))
      : boxOf(at)
          .getCenter(new Vector3())
          .setY(at.max[1] + 1);
    if (point.distanceTo(view.eye) < MAX_PLACE_DISTANCE) {
      labels.push([name, point]);
    }
  }
  return labels;
}

export function drawLabels(context: Context, view: Viewpoint): void {
  const taken: Pixel[] = [];
  for (const [text, point] of labelsOf(view)) {
    const pixel = view.toScreen(point);
    const isNear = (other: Pixel): boolean =>
      ([0, 1] as const).every(
        (axis) => Math.abs(other[axis] - (pixel?.[axis] ?? 0)) < LABEL_SPACING[axis],
      );
    if (pixel && !taken.some(isNear)) {
      taken.push(pixel);
      drawLabel(context, [pixel[0], pixel[1] - 22], text);
    }
  }
  drawHandles(context, view);
}
