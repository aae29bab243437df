/** Finding the block that a ray meets, from the same quads that are drawn. */

import { type Box3, Ray, Triangle, Vector3 } from "three";
import type { Position } from "../api/replies";
import { type Batch, reachOf } from "./Batch";
import {
  FLAGS,
  floatsOf,
  MERGED,
  PASSES,
  QUAD_WORDS,
  SECTION,
  type Section,
  VERTEX_WORDS,
} from "./meshes";

export interface Hit {
  point: Vector3;
  distance: number;
  block: Position;
  /** The neighbour on the side that was hit. For a slanted quad, as of a plant, it is the block. */
  beside: Position;
}

/** How far a ray goes until it is in a box. */
export function distanceTo(box: Box3, ray: Ray): number {
  return box.containsPoint(ray.origin)
    ? 0
    : (ray.intersectBox(box, new Vector3())?.distanceTo(ray.origin) ?? Infinity);
}

function hitAt(section: Section, cell: number, point: Vector3, normal: Vector3, distance: number) {
  const inSection =
    cell === MERGED
      ? point.clone().sub(section.corner).addScaledVector(normal, -0.01).floor()
      : new Vector3(cell & 15, cell >> 8, (cell >> 4) & 15);
  const block = inSection.clampScalar(0, SECTION - 1).add(section.corner);
  const side = normal.clone().multiplyScalar(1.2).roundToZero();
  const beside = block.clone().add(side).toArray();
  return { point, distance, block: block.toArray(), beside } satisfies Hit;
}

function pickInSection(section: Section, ray: Ray, skipped: number, nearest?: Hit) {
  const local = new Ray(ray.origin.clone().sub(section.origin), ray.direction);
  const [{ a, b, c }, point] = [new Triangle(), new Vector3()];
  let found = nearest;
  for (const pass of PASSES) {
    const [words, floats] = [section.vertices[pass], floatsOf(section.vertices[pass])];
    for (let quad = 0; quad < words.length; quad += QUAD_WORDS) {
      if (((words[quad + 5] ?? 0) >>> 24) & skipped) {
        continue;
      }
      a.fromArray(floats, quad);
      for (let corner = 1; corner <= 2; corner += 1) {
        b.fromArray(floats, quad + corner * VERTEX_WORDS);
        c.fromArray(floats, quad + (corner + 1) * VERTEX_WORDS);
        const isMet = local.intersectTriangle(a, b, c, true, point) !== null;
        const distance = isMet ? point.distanceTo(local.origin) : Infinity;
        if (distance < (found?.distance ?? Infinity)) {
          const normal = Triangle.getNormal(a, b, c, new Vector3());
          const cell = (words[quad + 4] ?? 0) >>> 16;
          found = hitAt(section, cell, point.clone().add(section.origin), normal, distance);
        }
      }
    }
  }
  return found;
}

export function pick(batches: Iterable<Batch>, ray: Ray, passesFluids = false): Hit | undefined {
  const skipped = FLAGS.removed | (passesFluids ? FLAGS.fluid : 0);
  const crossed = [...batches]
    .filter((batch) => ray.intersectsBox(batch.reach))
    .flatMap((batch) => batch.sections)
    .map((section) => ({ section, entry: distanceTo(reachOf(section), ray) }))
    .filter(({ entry }) => entry < Infinity)
    .sort((first, second) => first.entry - second.entry);
  let nearest: Hit | undefined;
  for (const { section, entry } of crossed) {
    if (entry < (nearest?.distance ?? Infinity)) {
      nearest = pickInSection(section, ray, skipped, nearest);
    }
  }
  return nearest;
}
