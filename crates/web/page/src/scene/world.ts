/** What the 3D view of the world shows: its camera, its chunks, and what lies under a pixel. */

import { computed, signal } from "@preact/signals";
import { MathUtils, type Vector3 } from "three";
import type { EntityBox } from "../api/types";
import { canvasSize } from "../map/viewport";
import { onlinePlayers, showsEntities, showsPlayers } from "../state/layers";
import { isPlain } from "../state/look";
import { dimensionId, filesRevision, previewId } from "../state/program";
import { dependOn } from "../state/resource";
import { ceiling, orbit } from "../state/view";
import { boxOfEntity } from "./boxes";
import { ChunkStore, type Source } from "./ChunkStore";
import { nearestEntities } from "./Entities";
import { blockMaterials, createUniforms } from "./materials";
import { distanceTo, type Hit, pick } from "./picking";
import { type Pixel, Viewpoint } from "./Viewpoint";

const PLAYER_SIZE: EntityBox["size"] = [0.6, 1.8, 0.6];

export const uniforms = createUniforms();
export const store = new ChunkStore(blockMaterials(uniforms));

export const viewpoint = computed(
  () => orbit.value && new Viewpoint(orbit.value, canvasSize.value),
);

export const source = computed(
  (): Source => ({
    dimension: dimensionId.value,
    ceiling: ceiling.value ?? null,
    plain: isPlain.value,
    preview: previewId.value ?? null,
    revision: filesRevision.value,
  }),
);

/** The middle of the loaded chunks: the focus, or nearer to the eye if that looks at the horizon. */
export function centreOfView({ eye, focus, ahead }: Viewpoint): Vector3 {
  const reach = 1.5 * Math.abs(eye.y - focus.y) + 24;
  return eye
    .clone()
    .addScaledVector(ahead, MathUtils.clamp(focus.clone().sub(eye).dot(ahead), 0, reach));
}

function players(): EntityBox[] {
  return onlinePlayers.value
    .filter(({ dimension }) => dimension === dimensionId.value && showsPlayers.value)
    .map(({ name, position }) => ({
      id: "minecraft:player",
      name,
      uuid: null,
      position,
      size: PLAYER_SIZE,
    }));
}

/** Those that are drawn, players included, nearest first. */
export const entities = computed(() => {
  dependOn(store.revision);
  const saved = showsEntities.value ? store.chunks().flatMap((chunk) => chunk.entities) : [];
  return viewpoint.value ? nearestEntities([...players(), ...saved], viewpoint.value.eye) : [];
});

export function hitAt(pixel: Pixel, passesFluids = false): Hit | undefined {
  dependOn(store.revision);
  return viewpoint.value && pick(store.batches(), viewpoint.value.rayAt(pixel), passesFluids);
}

/** The entity under a pixel, unless a block is in front of it. */
export function entityAt(pixel: Pixel): EntityBox | undefined {
  const ray = viewpoint.value?.rayAt(pixel);
  const crossed = entities.value
    .map((entity) => ({ entity, distance: ray ? distanceTo(boxOfEntity(entity), ray) : Infinity }))
    .filter(({ distance }) => distance > 0 && distance < Infinity)
    .sort((first, second) => first.distance - second.distance);
  const [nearest] = crossed;
  return nearest && nearest.distance < (hitAt(pixel, true)?.distance ?? Infinity)
    ? nearest.entity
    : undefined;
}

/** Where the pointer is, while it is over the view and does not move the camera. */
export const pointer = signal<Pixel | undefined>(undefined);
