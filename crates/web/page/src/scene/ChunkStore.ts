/** The meshes of the chunks around a point. They are fetched nearest first, and far ones dropped. */

import { batch, signal } from "@preact/signals";
import { Group } from "three";
import { describe, postResponse } from "../api/client";
import type { ChunkMesh, MeshHeader } from "../api/types";
import type { Point } from "../state/view";
import { Batch, type Materials } from "./Batch";
import { MeshBody, type Section } from "./meshes";

/** In chunks. Those within the first radius have every detail. */
const NEAR_RADIUS = 4;
export const VIEW_RADIUS = 12;
/** A chunk is kept as it is this much further out, so that a small move fetches little. */
const SLACK = 1;
/** Few, so that the nearest chunks show early. */
const CHUNKS_PER_REQUEST = 32;
const RETRY_MS = 2000;

/** The offsets of the chunks in view, nearest first. */
const OFFSETS = Array.from({ length: (2 * VIEW_RADIUS + 1) ** 2 }, (_, index) => ({
  x: (index % (2 * VIEW_RADIUS + 1)) - VIEW_RADIUS,
  z: Math.floor(index / (2 * VIEW_RADIUS + 1)) - VIEW_RADIUS,
}))
  .map((offset) => ({ ...offset, radius: Math.hypot(offset.x, offset.z) }))
  .filter(({ radius }) => radius <= VIEW_RADIUS)
  .sort((first, second) => first.radius - second.radius);

/** What the meshes are made from. */
export interface Source {
  dimension: string;
  ceiling: number | null;
  plain: boolean;
  preview: number | null;
  /** Changes with any file of the world. */
  revision: number | undefined;
}

interface Wanted extends Point {
  isFar: boolean;
}

export interface Chunk extends Wanted, Omit<ChunkMesh, "sections"> {
  sections: Section[];
  /** What it was last compared with. */
  source: Source;
}

const keyOf = ({ x, z }: Point): string => `${x},${z}`;

/** Four chunks make a batch. */
const batchKeyOf = ({ x, z }: Point): string => keyOf({ x: x >> 1, z: z >> 1 });

/** Squares of 16 chunks are fetched together, because a mesh also reads the chunks around it. */
const squareKeyOf = ({ x, z }: Point): string => keyOf({ x: x >> 2, z: z >> 2 });

export class ChunkStore {
  readonly group = new Group();
  /** Changes with what is drawn. */
  readonly revision = signal(0);
  /** How many chunks in view are known to need a new mesh. */
  readonly missing = signal(0);
  readonly isLoading = signal(false);
  readonly error = signal<string | undefined>(undefined);

  readonly #chunks = new Map<string, Chunk>();
  readonly #batches = new Map<string, Batch>();
  readonly #materials: Materials;
  #need: { centre: Point; source: Source } | undefined;
  #request: AbortController | undefined;

  constructor(materials: Materials) {
    this.#materials = materials;
  }

  chunks(): Chunk[] {
    return [...this.#chunks.values()];
  }

  batches(): Iterable<Batch> {
    return this.#batches.values();
  }

  /** Keeps the chunks around the chunk `centre` loaded. A `source` that is unchanged must be the same object. */
  require(centre: Point, source: Source): void {
    const old = this.#need;
    if (old?.source === source && keyOf(old.centre) === keyOf(centre)) {
      return;
    }
    if (old?.source.dimension !== source.dimension) {
      this.clear();
    }
    this.#need = { centre, source };
    const isBeyond = ({ x, z }: Point): boolean =>
      Math.hypot(x - centre.x, z - centre.z) > VIEW_RADIUS + SLACK;
    this.#drop(this.chunks().filter(isBeyond));
    if (this.#request === undefined) {
      void this.#load();
    }
  }

  clear(): void {
    this.#request?.abort();
    [this.#request, this.#need] = [undefined, undefined];
    this.#drop(this.chunks());
    batch(() => {
      [this.missing.value, this.isLoading.value, this.error.value] = [0, false, undefined];
    });
  }

  async #load(): Promise<void> {
    const request = new AbortController();
    this.#request = request;
    while (this.#need && !request.signal.aborted) {
      const { centre, source } = this.#need;
      const { suspect, outdated } = this.#sort(centre, source);
      this.missing.value = outdated.length;
      this.isLoading.value = suspect.length + outdated.length > 0;
      if (!this.isLoading.peek()) {
        this.#request = undefined;
        return;
      }
      try {
        const wanted = [...suspect, ...outdated.slice(0, CHUNKS_PER_REQUEST)];
        await this.#fetch(wanted, source, request.signal);
        this.error.value = undefined;
      } catch (error) {
        if (!request.signal.aborted) {
          this.error.value = describe(error);
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    }
  }

  /** An edit makes every chunk suspect, but changes few, and the program tells which at little cost. */
  #sort(centre: Point, source: Source): Record<"suspect" | "outdated", Wanted[]> {
    const [suspect, outdated]: [Wanted[], Wanted[]] = [[], []];
    for (const { x, z, radius } of OFFSETS) {
      const at = { x: centre.x + x, z: centre.z + z };
      const held = this.#chunks.get(keyOf(at));
      const isFar = radius > NEAR_RADIUS + (held?.isFar === false ? SLACK : 0);
      const isAlike =
        held?.isFar === isFar &&
        held.source.ceiling === source.ceiling &&
        held.source.plain === source.plain;
      if (!isAlike || held.source !== source) {
        (isAlike ? suspect : outdated).push({ ...at, isFar });
      }
    }
    return { suspect, outdated: [...Map.groupBy(outdated, squareKeyOf).values()].flat() };
  }

  async #fetch(wanted: Wanted[], source: Source, abort: AbortSignal): Promise<void> {
    const held = new Map(wanted.map((it) => [keyOf(it), this.#chunks.get(keyOf(it))]));
    const chunks = wanted.map((chunk) => {
      const { version = null, sections = [] } = held.get(keyOf(chunk)) ?? {};
      return { ...chunk, version, hashes: sections.map(({ hash }) => hash) };
    });
    const { dimension, ceiling, plain, preview } = source;
    const response = await postResponse(
      "meshes",
      { dimension, ceiling, plain, preview, chunks },
      abort,
    );
    const body = new MeshBody<MeshHeader>(await response.arrayBuffer());
    abort.throwIfAborted();

    const renewed = new Map(
      body.header.chunks.map((chunk) => {
        const old = held.get(keyOf(chunk))?.sections ?? [];
        const sections = chunk.sections.flatMap((section) =>
          section.isSent ? body.take(section) : old.filter(({ hash }) => hash === section.hash),
        );
        return [keyOf(chunk), { ...chunk, sections }];
      }),
    );
    for (const chunk of wanted) {
      const mesh = renewed.get(keyOf(chunk)) ?? held.get(keyOf(chunk));
      if (mesh) {
        this.#chunks.set(keyOf(chunk), { ...mesh, isFar: chunk.isFar, source });
      }
    }
    this.#rebuild(
      wanted.filter((it) => renewed.has(keyOf(it)) || !this.#batches.has(batchKeyOf(it))),
    );
  }

  #drop(chunks: Point[]): void {
    for (const chunk of chunks) {
      this.#chunks.delete(keyOf(chunk));
    }
    this.#rebuild(chunks);
  }

  #rebuild(chunks: Point[]): void {
    const held = Map.groupBy(this.#chunks.values(), batchKeyOf);
    for (const key of new Set(chunks.map(batchKeyOf))) {
      this.#batches.get(key)?.dispose();
      this.#batches.delete(key);
      const members = held.get(key);
      if (members) {
        const made = new Batch(
          members.flatMap((it) => it.sections),
          this.#materials,
        );
        this.#batches.set(key, made);
        this.group.add(made);
      }
    }
    if (chunks.length > 0) {
      this.revision.value = this.revision.peek() + 1;
    }
  }
}
