/** Which tool, panel and dialog this tab has open. */

import { batch, computed, signal } from "@preact/signals";
import type { Bounds, FindRow, Reply, Squares } from "../api/replies";
import type { LibraryEntry } from "../api/types";
import { preference } from "./preferences";
import { worldSignal } from "./program";
import { is3d } from "./view";

export type Tool = "pan" | "blocks" | "sculpt" | "paste" | "chunks" | "brush" | "inspect" | "place";
export type Panel =
  | "blocks"
  | "sculpt"
  | "library"
  | "chunks"
  | "find"
  | "data"
  | "history"
  | "log"
  | "backups"
  | "world"
  | "layers";

/** What a gesture does to the selected chunks. Each is a word of `//chunks`. */
export type ChunkMode = "select" | "add" | "remove";
export type SelectionShape = "box" | "ellipsoid" | "cylinder" | "polygon" | "connected";
export type SculptMode = "brush" | "path" | "picture" | "area";

export type OpenDialog =
  | { kind: "palette"; command?: string }
  | { kind: "overview"; title: string; entry: Pick<LibraryEntry, "kind" | "name"> }
  | { kind: "goTo" | "keys" | "worlds" };

export const tool = preference<Tool>("tool", "pan");
export const panel = preference<Panel | null>("panel", "blocks");
export const chunkMode = signal<ChunkMode>("select");
export const selectionShape = signal<SelectionShape>("box");
export const sculptMode = preference<SculptMode>("sculptMode", "brush");
export const brushRadius = preference("brushRadius", 2);
export const dialog = signal<OpenDialog | undefined>(undefined);

/** While it is set, the next click gives it the block under the pointer. */
export const eyedropper = signal<((block: string) => void) | undefined>(undefined);

/** Set once the browser has refused a WebGL context. */
export const lacksWebGl = signal(false);

/** Whether the pointer selects blocks. Two ways of sculpting act on a selection. */
export const isSelecting = computed(
  () =>
    tool.value === "blocks" ||
    (tool.value === "sculpt" && ["picture", "area"].includes(sculptMode.value)),
);

/** The shapes that can be drawn from above. */
export const MAP_SHAPES: SelectionShape[] = ["box", "polygon"];

const PANEL_OF_TOOL: Partial<Record<Tool, Panel>> = {
  blocks: "blocks",
  sculpt: "sculpt",
  chunks: "chunks",
  brush: "chunks",
  inspect: "data",
};

function worksOnlyOnMap(chosen: Tool): boolean {
  return chosen === "chunks" || chosen === "brush";
}

/** Goes to the 3D view or to the map, and puts away a tool that does not work there. */
export function show3d(isWanted: boolean): void {
  batch(() => {
    is3d.value = isWanted && !lacksWebGl.value;
    if (is3d.value && worksOnlyOnMap(tool.value)) {
      tool.value = "pan";
    }
    if (!is3d.value && !MAP_SHAPES.includes(selectionShape.value)) {
      selectionShape.value = "box";
    }
  });
}

export function chooseTool(chosen: Tool): void {
  batch(() => {
    tool.value = chosen;
    panel.value = PANEL_OF_TOOL[chosen] ?? panel.value;
    eyedropper.value = undefined;
    if (chosen === "brush" && chunkMode.value === "select") {
      chunkMode.value = "add";
    }
    if (worksOnlyOnMap(chosen) || (chosen === "sculpt" && sculptMode.value === "brush")) {
      show3d(chosen === "sculpt");
    }
  });
}

export function opener(kind: "palette" | "goTo" | "keys" | "worlds"): () => void {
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
  /** A block's state. */
  block?: string;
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
