/** Loads a value for each region that is on the screen, and keeps some for those that were. */

import { signal } from "@preact/signals";
import { describe } from "../api/client";
import { mapId } from "../state/layers";
import type { Point } from "../state/view";

/** What a frame needs for one region. */
export interface Need<T> {
  region: Point;
  /** Differs whenever `load` would give something else. */
  version: string;
  load: (abort: AbortSignal) => Promise<T | undefined>;
}

interface Entry<T> {
  version: string;
  value: T | undefined;
}

interface Limits<T> {
  /** A browser has six connections to a host, and commands need some too. */
  requests: number;
  bytes: number;
  bytesOf: (value: T) => number;
  release?: (value: T) => void;
}

function keyOf({ x, z }: Point): string {
  return `${x},${z}`;
}

export class RegionStore<T> {
  /** How many regions on the screen are still to be loaded. */
  readonly missing = signal(0);
  /** Why the latest request has failed, if it has. */
  readonly error = signal<string | undefined>(undefined);
  readonly #arrivals = signal(0);
  readonly #limits: Limits<T>;
  /** The least recently needed first. */
  readonly #entries = new Map<string, Entry<T>>();
  readonly #requests = new Map<string, { version: string; controller: AbortController }>();
  #waiting: Need<T>[] = [];
  #bytes = 0;
  #mapId = "";

  constructor(limits: Limits<T>) {
    this.#limits = limits;
  }

  /** A region's latest value, which may be of an older version. An effect runs again on a new one. */
  get(region: Point): T | undefined {
    void this.#arrivals.value;
    return this.#mapId === mapId.value ? this.#entries.get(keyOf(region))?.value : undefined;
  }

  /** Loads what is needed, nearest to `centre` first, and stops loading all else. */
  require(needs: Need<T>[], centre: Point): void {
    const needed = new Map(needs.map((need) => [keyOf(need.region), need]));
    const isSameMap = this.#mapId === mapId.value;
    this.#mapId = mapId.value;
    for (const [key, { version, controller }] of this.#requests) {
      if (!isSameMap || needed.get(key)?.version !== version) {
        controller.abort();
        this.#requests.delete(key);
      }
    }
    for (const [key, entry] of [...this.#entries]) {
      if (isSameMap && needed.has(key)) {
        this.#entries.delete(key);
        this.#entries.set(key, entry);
      } else if (!isSameMap || this.#bytes > this.#limits.bytes) {
        this.#remove(key);
      }
    }
    const isCovered = ({ region, version }: Need<T>): boolean =>
      this.#entries.get(keyOf(region))?.version === version || this.#requests.has(keyOf(region));
    const distance = ({ region }: Need<T>): number =>
      Math.hypot(region.x + 0.5 - centre.x, region.z + 0.5 - centre.z);
    this.#waiting = needs.filter((it) => !isCovered(it)).sort((a, b) => distance(b) - distance(a));
    this.#startRequests();
  }

  #startRequests(): void {
    while (this.#requests.size < this.#limits.requests) {
      const need = this.#waiting.pop();
      if (need === undefined) {
        break;
      }
      void this.#load(need);
    }
    this.missing.value = this.#waiting.length + this.#requests.size;
  }

  /** A region that fails is not asked for again until its version changes. */
  async #load({ region, version, load }: Need<T>): Promise<void> {
    const [key, controller] = [keyOf(region), new AbortController()];
    this.#requests.set(key, { version, controller });
    let error: string | undefined;
    const value = await load(controller.signal).catch((cause) => {
      error = describe(cause);
      return undefined;
    });
    if (controller.signal.aborted) {
      return;
    }
    this.#requests.delete(key);
    if (value !== undefined) {
      this.#remove(key);
      this.#bytes += this.#limits.bytesOf(value);
    }
    this.#entries.set(key, { version, value: value ?? this.#entries.get(key)?.value });
    this.error.value = error;
    this.#arrivals.value += 1;
    this.#startRequests();
  }

  #remove(key: string): void {
    const value = this.#entries.get(key)?.value;
    this.#entries.delete(key);
    if (value !== undefined) {
      this.#bytes -= this.#limits.bytesOf(value);
      this.#limits.release?.(value);
    }
  }
}
