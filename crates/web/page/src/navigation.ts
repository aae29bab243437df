/** Going to places and dimensions, on the map or in the 3D view, whichever is shown. */

import { batch, effect, untracked } from "@preact/signals";
import { stopAnimation } from "./animation";
import { get } from "./api/client";
import type { Bounds, Position } from "./api/replies";
import * as map from "./map/navigation";
import { type Area, areaOf, cellOf } from "./map/viewport";
import { centreOf, sizeOf } from "./positions";
import * as scene from "./scene/navigation";
import { columnAt } from "./state/blocks";
import { perform } from "./state/commands";
import { difference, mapId } from "./state/layers";
import { dimensionId, maxY, minY, world, worldPath } from "./state/program";
import { selection } from "./state/selection";
import {
  type Camera,
  camera,
  ceiling,
  is3d,
  look,
  lookIn3d,
  type Orbit,
  orbit,
} from "./state/view";
import { dataTarget, importSource } from "./state/workspace";

const START_SCALE = 2;
/** The share of the map that a place takes when one goes to it. */
const MAP_SHARE = 0.6;
/** The middle of anything taller says little about where there is something to see. */
const MAX_FRAMED_HEIGHT = 128;
/** With more layers above it, a place is underground, and they are cut away. */
const MAX_COVER = 12;
const NETHER = "minecraft:the_nether";
/** In the Nether, the 3D view starts with this many layers above the ground. */
const NETHER_HEADROOM = 16;
const NETHER_ROOF = 120;

export const ZOOM_STEP = 2;

export function zoom(factor: number): void {
  (is3d.value ? scene : map).zoom(factor);
}

export function setCeiling(y: number): void {
  ceiling.value = y >= maxY.value ? undefined : Math.max(y, minY.value);
}

/** The first step down cuts at the height that the 3D view looks at, and not at the empty top of the world. */
export function moveCeiling(by: number): void {
  const start =
    is3d.value && by < 0 && orbit.value ? Math.floor(orbit.value.focus[1]) + 1 : maxY.value;
  setCeiling((ceiling.value ?? start) + by);
}

interface View {
  camera: Camera | undefined;
  orbit?: Orbit;
  ceiling?: number;
}

/** What to show once the session has come to another dimension. */
let arrival: (View & { dimension: string }) | undefined;

/** Takes the session to a dimension. Without a view, it opens where there is most to see. */
export async function enterDimension(dimension: string, view?: View): Promise<void> {
  arrival = view && { dimension, ...view };
  // A selection knows no dimension, and would take other blocks there.
  if (selection.value) {
    await perform("//desel");
  }
  await perform(`//tp ${world.value?.position.join(",")} --dim ${dimension}`);
}

/** Goes to the ground of an area. */
export function showArea(area: Area): void {
  const view = map.cameraOn(area, MAP_SHARE);
  (is3d.value ? look : map.moveTo)(view);
}

/** Sets the highest layer so that a place is neither cut away nor buried. */
async function uncover(bounds: Bounds): Promise<void> {
  const [x, , z] = centreOf(bounds);
  if ((ceiling.value ?? Infinity) < bounds.min[1]) {
    ceiling.value = undefined;
  }
  const top = await columnAt({ x, z }).catch(() => null);
  if (top && top.y > bounds.max[1] + MAX_COVER) {
    setCeiling(bounds.max[1]);
  }
}

export function goTo(place: Position | Bounds, dimension?: string | null): void {
  const bounds = Array.isArray(place) ? { min: place, max: place } : place;
  const isFramed = is3d.value && sizeOf(bounds)[1] <= MAX_FRAMED_HEIGHT;
  if (dimension && dimension !== dimensionId.value) {
    const view = {
      camera: map.cameraOn(areaOf(bounds), MAP_SHARE),
      orbit: isFramed ? scene.orbitOn(bounds) : undefined,
    };
    void enterDimension(dimension, view).then(() => (isFramed ? uncover(bounds) : undefined));
  } else if (isFramed) {
    scene.moveTo(scene.orbitOn(bounds));
    void uncover(bounds);
  } else {
    showArea(areaOf(bounds));
  }
}

async function openOnSomething(id: string, abort: AbortSignal): Promise<void> {
  const request = get<[number, number] | null>("start", { dimension: dimensionId.value }, abort);
  // If this fails, so does the list of regions, whose error is shown.
  const [x, z] = (await request.catch(() => null)) ?? [0, 0];
  if (mapId.value === id) {
    look({ x, z, scale: START_SCALE });
  }
}

function show(view: View | undefined): void {
  stopAnimation();
  batch(() => {
    [camera.value, orbit.value, ceiling.value] = [view?.camera, undefined, view?.ceiling];
    [difference.value, importSource.value, dataTarget.value] = [undefined, undefined, undefined];
    if (view?.orbit) {
      lookIn3d(view.orbit);
    }
  });
}

/** Sets the view whenever the page comes to another world or dimension. */
export function followDimension(addressed: string | undefined): void {
  let hasOpened = false;
  effect(() => {
    const [id, path] = [mapId.value, worldPath.value];
    if (path === undefined) {
      return;
    }
    const controller = new AbortController();
    untracked(() => {
      const isFirst = !hasOpened;
      hasOpened = true;
      if (isFirst && addressed !== undefined && world.value?.dimensions.includes(addressed)) {
        if (addressed !== dimensionId.value) {
          void enterDimension(addressed, {
            camera: camera.value,
            orbit: orbit.value,
            ceiling: ceiling.value,
          });
        }
        return;
      }
      const planned = arrival?.dimension === dimensionId.value ? arrival : undefined;
      arrival = undefined;
      show(planned);
      if (planned === undefined) {
        void openOnSomething(id, controller.signal);
      }
    });
    return () => controller.abort();
  });
}

async function lookAtGround({ x, z, scale }: Camera, abort: AbortSignal): Promise<void> {
  const top = await columnAt(cellOf({ x, z }), abort).catch(() => null);
  if (abort.aborted) {
    return;
  }
  const y = (top?.y ?? world.value?.position[1] ?? 0) + 1;
  if (dimensionId.value === NETHER && ceiling.value === undefined) {
    setCeiling(Math.min(y + NETHER_HEADROOM, NETHER_ROOF));
  }
  lookIn3d(scene.orbitFromMap([x, y, z], scale));
}

/** Puts the 3D view on the ground at the map's centre, whenever that has moved without it. */
export function followMap(): void {
  effect(() => {
    const [view, focus] = [camera.value, orbit.value?.focus];
    if (
      !is3d.value ||
      !view ||
      worldPath.value === undefined ||
      (focus?.[0] === view.x && focus[2] === view.z)
    ) {
      return;
    }
    const controller = new AbortController();
    untracked(() => lookAtGround(view, controller.signal));
    return () => controller.abort();
  });
}
