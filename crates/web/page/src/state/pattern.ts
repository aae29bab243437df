/** The material that fills, brushes and paths are made of. */

import { computed } from "@preact/signals";
import { preference } from "./preferences";

export interface Part {
  block: string;
  weight: number;
}

export type Arrangement = "random" | "patches" | "gradient";

export const mix = preference<Part[]>("mix", [{ block: "stone", weight: 1 }]);
export const arrangement = preference<Arrangement>("arrangement", "random");
export const patchSize = preference("patchSize", 8);

/** The mix as a command takes it, with `prefix` before each block. */
function patternWith(prefix: "" | "^"): string {
  const parts = mix.value.filter(({ block }) => block.trim() !== "");
  const isWeighted = parts.some(({ weight }) => weight !== parts[0]?.weight);
  const prefixed = (block: string): string => (block.startsWith(prefix) ? block : prefix + block);
  const list = parts
    .map(({ block, weight }) => (isWeighted ? `${weight}%` : "") + prefixed(block.trim()))
    .join();
  switch (parts.length > 1 && arrangement.value) {
    case "patches":
      return `#perlin[${patchSize.value}][${list}]`;
    case "gradient":
      return `#gradient[${list}]`;
    default:
      return list;
  }
}

export const pattern = computed(() => patternWith(""));

/** The same, but each new block takes the direction and other properties of the old one. */
export const patternKeepingProperties = computed(() => patternWith("^"));

export function setMaterial(block: string): void {
  mix.value = [{ block, weight: 1 }];
}
