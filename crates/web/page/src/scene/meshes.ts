/** Reading the meshes that the program sends. `chunkwright_mesh` describes the vertex. */

import { Vector3 } from "three";
import type { ClipMesh, SectionMesh } from "../api/types";

export const SECTION = 16;
/** The 32-bit words of a vertex: x, y, z; u and v; sprite and cell; colour and flags. */
export const VERTEX_WORDS = 6;
export const QUAD_WORDS = 4 * VERTEX_WORDS;

/** The cell of a quad that covers the faces of several blocks. */
export const MERGED = 0xffff;
export const FLAGS = { changed: 1, removed: 2, fluid: 4 };

export const PASSES = ["opaque", "translucent"] as const;
export type Pass = (typeof PASSES)[number];

export interface Section {
  readonly hash: string;
  /** Its lowest corner. */
  readonly corner: Vector3;
  /** The position that its vertices are relative to. A batch changes both. */
  origin: Vector3;
  vertices: Record<Pass, Uint32Array>;
}

/** A response: a JSON header, and then the vertices of the sections that it lists. */
export class MeshBody<Header> {
  readonly header: Header;
  readonly #words: Uint32Array;
  #position = 0;

  constructor(bytes: ArrayBuffer) {
    const length = new DataView(bytes).getUint32(0, true);
    this.header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
    this.#words = new Uint32Array(bytes, 4 + length);
  }

  /** Must be called for each section that was sent, in the header's order. */
  take({ x, y, z, hash, opaque, translucent }: SectionMesh): Section {
    const corner = new Vector3(x, y, z).multiplyScalar(SECTION);
    const vertices = { opaque: this.#quads(opaque), translucent: this.#quads(translucent) };
    return { hash, corner, origin: corner, vertices };
  }

  #quads(count: number): Uint32Array {
    const start = this.#position;
    this.#position += count * QUAD_WORDS;
    return this.#words.subarray(start, this.#position);
  }
}

/** A clip, or the outside of a selection. */
export interface Model extends Omit<ClipMesh, "sections"> {
  sections: Section[];
}

export async function readModel(response: Promise<Response>): Promise<Model> {
  const body = new MeshBody<ClipMesh>(await (await response).arrayBuffer());
  return { ...body.header, sections: body.header.sections.map((section) => body.take(section)) };
}

export function floatsOf({ buffer, byteOffset, length }: Uint32Array): Float32Array {
  return new Float32Array(buffer, byteOffset, length);
}
