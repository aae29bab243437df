/** Which tool, panel and dialog this tab has open. */

import { signal } from "@preact/signals";
import type { Bounds, FindRow, Reply, Squares } from "../api/replies";
import { preference } from "./preferences";
import { worldSignal } from "./program";

export type Tool = "pan" | "blocks" | "chunks" | "brush" | "inspect" | "place";
export type Panel =
  "blocks" | "chunks" | "find" | "data" | "history" | "backups" | "world" | "layers";

/** What a gesture does to the selected chunks. Each is a word of `//chunks`. */
export type ChunkMode = "select" | "add" | "remove";

export type OpenDialog =
  { kind: "palette"; command?: string } | { kind: "goTo" | "keys" | "worlds" };

export const tool = preference<Tool>("tool", "pan");
export const panel = preference<Panel | null>("panel", "blocks");
export const chunkMode = signal<ChunkMode>("select");
export const brushRadius = preference("brushRadius", 2);
export const dialog = signal<OpenDialog | undefined>(undefined);

const PANEL_OF_TOOL: Partial<Record<Tool, Panel>> = {
  blocks: "blocks",
  chunks: "chunks",
  brush: "chunks",
  inspect: "data",
};

export function chooseTool(chosen: Tool): void {
  tool.value = chosen;
  panel.value = PANEL_OF_TOOL[chosen] ?? panel.value;
  if (chosen === "brush" && chunkMode.value === "select") {
    chunkMode.value = "add";
  }
}

export function opener(kind: OpenDialog["kind"]): () => void {
  return () => {
    dialog.value = { kind };
  };
}

export function closeDialog(): void {
  dialog.value = undefined;
}

export function openCommandForm(command: string): void {
  dialog.value = { kind: "palette", command };
}

/** What the data panel shows. */
export interface DataTarget {
  title: string;
  /** As `/data` takes it. */
  words: string;
}

export const dataTarget = signal<DataTarget | undefined>(undefined);

export function inspect(target: DataTarget): void {
  dataTarget.value = target;
  panel.value = "data";
}

/** The reply to the latest search. Its rows are marked on the map. */
export const searchResult = worldSignal<Reply<FindRow> | undefined>(undefined);

/** The box of the list item that the pointer is on. */
export const highlight = signal<Bounds | undefined>(undefined);

/** The chunks that the query builder's query matches. */
export const queryMatches = signal<Squares | undefined>(undefined);

/** The chunks of another world that are about to be imported. */
export const importSource = signal<Squares | undefined>(undefined);

/** How many chunks further on they would land. */
export const importOffset = signal({ x: 0, z: 0 });
