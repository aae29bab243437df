/** Sections that are drawn together, in one call for each pass. */

import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Group,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  MathUtils,
  Mesh,
  Sphere,
  type Vector3,
} from "three";
import {
  floatsOf,
  PASSES,
  type Pass,
  QUAD_WORDS,
  SECTION,
  type Section,
  VERTEX_WORDS,
} from "./meshes";

export type Materials = Record<Pass, Material>;

const QUAD_CORNERS = [0, 1, 2, 0, 2, 3];

/** All quads are indexed alike, so batches share one list for each power of two. */
const indices = new Map<number, BufferAttribute>();

function indexFor(quads: number): BufferAttribute {
  const capacity = MathUtils.ceilPowerOfTwo(quads);
  const index =
    indices.get(capacity) ??
    new BufferAttribute(
      new Uint32Array(6 * capacity).map(
        (_, at) => 4 * Math.floor(at / 6) + (QUAD_CORNERS[at % 6] ?? 0),
      ),
      1,
    );
  indices.set(capacity, index);
  return index;
}

/** The space that a section's quads may take. A block's model may reach one block beyond it. */
export function reachOf({ corner }: Section): Box3 {
  return new Box3(corner.clone().subScalar(1), corner.clone().addScalar(SECTION + 1));
}

/** Copies the sections' vertices into one array, and leaves each section with its part of that. */
function join(sections: Section[], pass: Pass, origin: Vector3): Uint32Array {
  const joined = new Uint32Array(sections.reduce((sum, it) => sum + it.vertices[pass].length, 0));
  let start = 0;
  for (const section of sections) {
    const part = joined.subarray(start, start + section.vertices[pass].length);
    part.set(section.vertices[pass]);
    const floats = floatsOf(part);
    for (const [axis, shift] of section.origin.clone().sub(origin).toArray().entries()) {
      for (let at = axis; shift !== 0 && at < floats.length; at += VERTEX_WORDS) {
        floats[at] = (floats[at] ?? 0) + shift;
      }
    }
    section.vertices[pass] = part;
    start += part.length;
  }
  return joined;
}

/** Its vertices are relative to its position, because floats are too coarse far from 0,0. */
export class Batch extends Group {
  readonly sections: Section[];
  readonly reach = new Box3();
  readonly #geometries: BufferGeometry[] = [];

  constructor(sections: Section[], materials: Materials) {
    super();
    this.sections = sections;
    this.position.copy(sections[0]?.corner ?? this.position);
    for (const section of sections) {
      this.reach.union(reachOf(section));
    }
    for (const pass of PASSES) {
      const words = join(sections, pass, this.position);
      if (words.length > 0) {
        this.add(new Mesh(this.#geometryOf(words), materials[pass]));
      }
    }
    for (const section of sections) {
      section.origin = this.position;
    }
  }

  dispose(): void {
    this.removeFromParent();
    for (const geometry of this.#geometries) {
      // Disposing of a geometry would also free its index, which others use.
      geometry.setIndex(null).dispose();
    }
  }

  #geometryOf(words: Uint32Array): BufferGeometry {
    const [buffer, quads] = [new InterleavedBuffer(words, VERTEX_WORDS), words.length / QUAD_WORDS];
    const geometry = new BufferGeometry()
      .setAttribute("position", new InterleavedBufferAttribute(buffer, 3, 0))
      .setAttribute("surface", new InterleavedBufferAttribute(buffer, 3, 3))
      .setIndex(indexFor(quads));
    geometry.setDrawRange(0, 6 * quads);
    geometry.boundingSphere = this.reach.getBoundingSphere(new Sphere());
    geometry.boundingSphere.center.sub(this.position);
    this.#geometries.push(geometry);
    return geometry;
  }
}
