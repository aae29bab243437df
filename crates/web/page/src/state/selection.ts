/** The session's current selection, and what an open preview changes. */

import { computed, signal } from "@preact/signals";
import { get } from "../api/client";
import type { Bounds, Position } from "../api/replies";
import type { Changes, SelectionState } from "../api/types";
import { baseOf, centreOf, directionName, positionFrom, type Side, sizeOf } from "../positions";
import { perform } from "./commands";
import { dimensionId, previewId, sessionRevision } from "./program";
import { dependOn, resource } from "./resource";

/** How far from the clicked block a selection of connected blocks reaches. */
const FLOOD_RADIUS = 128;
/** A command that fails brings no new selection to wait for. */
const DRAFT_MS = 500;

export const selectionResource = resource((abort) => {
  dependOn(dimensionId);
  return sessionRevision.value === undefined
    ? undefined
    : get<SelectionState | null>("selection", {}, abort);
});

export const selection = computed(() => {
  const { data } = selectionResource.value;
  return data?.isFinished ? data : undefined;
});

const changesResource = resource((abort) =>
  previewId.value === undefined
    ? undefined
    : get<Changes | null>(
        "changes",
        { preview: previewId.value, dimension: dimensionId.value },
        abort,
      ),
);

export const changes = computed(() =>
  changesResource.value.isLoading ? undefined : (changesResource.value.data ?? undefined),
);

/** A selection that its bounds describe, together with a polygon's corners. */
export interface Solid extends Bounds {
  shape: "box" | "ellipsoid" | "cylinder" | "polygon";
  corners?: Position[];
}

const SHAPE_OF_KIND: Partial<Record<SelectionState["kind"], Solid["shape"]>> = {
  cuboid: "box",
  ellipsoid: "ellipsoid",
  frustum: "cylinder",
  polygon: "polygon",
};

/** The selection, if it has a shape that can be resized. */
export const selectedSolid = computed((): Solid | undefined => {
  const shape = selection.value && SHAPE_OF_KIND[selection.value.kind];
  const { min, max, vertices } = selection.value ?? {};
  return shape && min && max ? { shape, min, max, corners: vertices } : undefined;
});

/** What the running gesture in the 3D view would select. */
export const draftSolid = signal<Solid | undefined>(undefined);

export function radiiOf(bounds: Bounds): Position {
  return positionFrom((axis) => sizeOf(bounds)[axis] >> 1);
}

function commandFor(solid: Solid): string {
  const { shape, min, max, corners = [] } = solid;
  const [x, y, z] = radiiOf(solid);
  switch (shape) {
    case "box":
      return `//pos ${min.join()} ${max.join()} -s cuboid`;
    case "ellipsoid":
      return `//at ${centreOf(solid).join()} //ellipsoid ${x} ${y} ${z}`;
    case "cylinder":
      return `//at ${baseOf(solid).join()} //cylinder ${sizeOf(solid)[1]} ${x} ${z}`;
    case "polygon":
      return `//polygon ${min[1]} ${max[1]} ${corners.map(([x, , z]) => `${x},${z}`).join(" ")}`;
  }
}

export function select(solid: Solid): Promise<void> {
  return perform(commandFor(solid));
}

export function selectConnected(position: Position): Promise<void> {
  return perform(`//mould flood default ${position.join()} --radius ${FLOOD_RADIUS}`);
}

export function shiftSelection(side: Side): Promise<void> {
  return perform(`//shift 1 ${directionName(side)}`);
}

export function canResize({ shape }: Solid, { axis }: Side): boolean {
  return shape !== "polygon" || axis === 1;
}

/** Moves one face outwards. A round shape keeps its centre, so the opposite face moves too. */
export function resized(solid: Solid, { axis, sign }: Side, by: number): Solid {
  const isRound = solid.shape === "ellipsoid" || (solid.shape === "cylinder" && axis !== 1);
  const amount = Math.max(by, isRound ? 1 - radiiOf(solid)[axis] : 1 - sizeOf(solid)[axis]);
  const moved = (corner: Position, face: number): Position =>
    positionFrom(
      (each) => corner[each] + (each === axis && (isRound || face === sign) ? face * amount : 0),
    );
  return { ...solid, min: moved(solid.min, -1), max: moved(solid.max, 1) };
}

/** Runs `change`, and ends when the selection that it makes has been fetched. */
export async function untilSelected(change: () => Promise<void> | void): Promise<void> {
  const before = selectionResource.value.data;
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = selectionResource.subscribe(({ data }) => data !== before && resolve());
  await change();
  setTimeout(resolve, DRAFT_MS);
  await promise;
  stop();
}

/** Selects a solid, and shows it as the draft until the selection has been fetched. */
export async function selectDrafted(solid: Solid): Promise<void> {
  draftSolid.value = solid;
  await untilSelected(() => select(solid));
  draftSolid.value = draftSolid.value === solid ? undefined : draftSolid.value;
}

/** It starts from the draft, so that quick presses of a key add up. */
export async function resizeSelection(side: Side, by: number): Promise<void> {
  const solid = draftSolid.value ?? selectedSolid.value;
  if (solid && canResize(solid, side)) {
    await selectDrafted(resized(solid, side, by));
  }
}
