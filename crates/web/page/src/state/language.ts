/** The commands, blocks and query fields that the open world allows. */

import { computed } from "@preact/signals";
import { get } from "../api/client";
import type { BlockEntry, Completion, Language } from "../api/types";
import { shortId } from "../format";
import { worldPath } from "./program";
import { resource } from "./resource";

const language = resource((abort) =>
  worldPath.value === undefined ? undefined : get<Language>("language", {}, abort),
);

export const commands = computed(() => language.value.data?.commands ?? []);
export const blocks = computed(() => language.value.data?.blocks ?? []);
export const queryFields = computed(() => language.value.data?.queryFields ?? []);

const blocksByName = computed(() => new Map(blocks.value.map((block) => [block.name, block])));

export function blockNamed(name: string): BlockEntry | undefined {
  return blocksByName.value.get(name);
}

/** A block's colour in CSS. Air and unknown blocks are transparent. */
export function colourOf(block: string): string {
  const colour = blockNamed(shortId(block).replace(/[[{].*/, ""))?.colour;
  return typeof colour === "number" ? `#${colour.toString(16).padStart(6, "0")}` : "transparent";
}

export function complete(command: string, abort: AbortSignal): Promise<Completion> {
  return get<Completion>("complete", { command }, abort);
}
