/** Colouring chunks by one of their values. */

import { computed, signal } from "@preact/signals";
import { get } from "../api/client";
import type { ChunkRow } from "../api/replies";
import type { ChunkValues } from "../api/types";
import { byteSize, capitalised, counted, titleOf } from "../format";
import { difference, loggedChanges, mapIndex, overlayName } from "../state/layers";
import { dimensionId, previewId } from "../state/program";
import type { Point } from "../state/view";
import { Cells, squaresOf } from "./cells";
import { COLOURS, translucent } from "./colours";
import { type Need, RegionStore } from "./RegionStore";
import { CHUNK, cellOf, REGION, squareAt, type Viewport } from "./viewport";

const OPACITY = 0.62;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

/** From little to much. It stays in order in grey, and for the colour-blind. */
const RAMP = ["#3b1a73", "#3558a8", "#1f95a5", "#3fc380", "#b8de3c", "#ffe94a"];
const CATEGORIES = [
  ...["#4c8dff", "#ff9f45", "#2fd6a8", "#ff6b81", "#c58bff", "#ffd83d", "#4cd9ff", "#a3d94f"],
  ...["#b0785a", "#f28fd8", "#5a66c9", "#1d8a70", "#c9cfd8", "#b8433a", "#8a8f2e", "#7a4aa8"],
];

export type LegendEntry = [label: string, colour: string];

interface Overlay {
  title: string;
  /** Without it, each label gets a colour when it is first seen. */
  legend?: LegendEntry[];
  /** A chunk without a label is not coloured. */
  labelOf: (chunk: ChunkValues) => string | undefined;
  /** The exact value, where the label is only its range. */
  describe?: (chunk: ChunkValues) => string;
}

/** An overlay of ranges, each given by its highest value. */
function ranges(
  title: string,
  read: (chunk: ChunkValues) => number | null,
  steps: [number, string][],
  describe: (value: number) => string,
): Overlay {
  const colourAt = (index: number): string =>
    RAMP[Math.round((index * (RAMP.length - 1)) / (steps.length - 1))] ?? "";
  return {
    title,
    legend: steps.map(([, label], index) => [label, colourAt(index)]),
    labelOf: (chunk) => steps.find(([most]) => (read(chunk) ?? Number.NaN) <= most)?.[1],
    describe: (chunk) => describe(read(chunk) ?? 0),
  };
}

function counts(title: string, read: (chunk: ChunkValues) => number, one: string): Overlay {
  const steps: [number, string][] = [
    [4, "1 to 4"],
    [19, "5 to 19"],
    [49, "20 to 49"],
    [199, "50 to 199"],
    [Infinity, "200 or more"],
  ];
  const describe = (count: number): string => counted(count, one, title.toLowerCase());
  return ranges(title, (chunk) => read(chunk) || null, steps, describe);
}

export const OVERLAYS: Record<string, Overlay> = {
  inhabited: ranges(
    "Inhabited time",
    (chunk) => chunk.inhabited,
    [
      [0, "Never"],
      [30, "Up to 30 seconds"],
      [5 * MINUTE, "Up to 5 minutes"],
      [30 * MINUTE, "Up to 30 minutes"],
      [5 * HOUR, "Up to 5 hours"],
      [Infinity, "Longer"],
    ],
    (seconds) =>
      seconds < 2 * MINUTE
        ? `Inhabited for ${counted(Math.round(seconds), "second")}`
        : `Inhabited for ${counted(Math.round(seconds / MINUTE), "minute")}`,
  ),
  saved: ranges(
    "Last saved",
    (chunk) => (chunk.saved ? chunk.saved - Date.now() / 1000 : null),
    [
      [-365 * DAY, "Over a year ago"],
      [-30 * DAY, "Within a year"],
      [-7 * DAY, "Within a month"],
      [-DAY, "Within a week"],
      [-HOUR, "Within a day"],
      [Infinity, "Within an hour"],
    ],
    (seconds) => `Saved ${new Date(Date.now() + seconds * 1000).toLocaleString()}`,
  ),
  version: { title: "Game version", labelOf: (chunk) => chunk.version ?? undefined },
  status: { title: "Status", labelOf: ({ status }) => (status ? titleOf(status) : undefined) },
  size: ranges(
    "Size",
    (chunk) => chunk.size,
    [
      [4 << 10, "Up to 4 KiB"],
      [8 << 10, "Up to 8 KiB"],
      [16 << 10, "Up to 16 KiB"],
      [64 << 10, "Up to 64 KiB"],
      [1 << 20, "Up to 1 MiB"],
      [Infinity, "Larger"],
    ],
    byteSize,
  ),
  entities: counts("Entities", (chunk) => chunk.entities, "entity"),
  blockEntities: counts("Block entities", (chunk) => chunk.blockEntities, "block entity"),
  biome: { title: "Biome", labelOf: ({ biome }) => (biome ? titleOf(biome) : undefined) },
  edited: {
    title: "Our edits",
    legend: [["Edited with Chunkwright", COLOURS.changed]],
    labelOf: (chunk) => (chunk.isEdited ? "Edited with Chunkwright" : undefined),
  },
};

export const DIFFERENCE_TITLE = "Difference from a backup";
const DIFFERENCES: [status: string, colour: string][] = [
  ["changed", COLOURS.changed],
  ["added", COLOURS.added],
  ["removed", COLOURS.deleted],
  ["unreadable", COLOURS.ghost],
];

const LOGGED: [least: number, label: string, colour: string][] = [
  [1, "1 to 9", "#ffe94a"],
  [10, "10 to 99", "#ffb03d"],
  [100, "100 to 999", "#ff6b45"],
  [1000, "1,000 or more", "#d6246e"],
];

const overlay = computed(() =>
  loggedChanges.value ? undefined : OVERLAYS[overlayName.value ?? ""],
);

interface Values {
  chunks: ChunkValues[];
  /** A pixel for each chunk, in the colours of one overlay. */
  picture?: { overlay: Overlay; canvas: OffscreenCanvas; labels: Set<string> };
}

export const values = new RegionStore<Values>({
  requests: 1,
  bytes: 96 << 20,
  bytesOf: ({ chunks }) => 4096 + 120 * chunks.length,
});

export function overlayNeeds(view: Viewport): Need<Values>[] {
  const dimension = dimensionId.value;
  const regions = overlay.value ? (mapIndex.value?.regions ?? []) : [];
  const shown = regions.filter((region) => view.shows(squareAt(region, REGION)));
  return shown.map(({ x, z, version }) => ({
    region: { x, z },
    version,
    load: async (abort) => ({
      chunks: await get<ChunkValues[]>("values", { dimension, x, z }, abort),
    }),
  }));
}

const assignedColours = new Map<Overlay, Map<string, string>>();

function colourOf(shown: Overlay, label: string): string {
  const colours = assignedColours.get(shown) ?? new Map(shown.legend);
  const colour = colours.get(label) ?? CATEGORIES[colours.size % CATEGORIES.length] ?? "";
  assignedColours.set(shown, colours.set(label, colour));
  return colour;
}

function pictureOf(region: Values, shown: Overlay): NonNullable<Values["picture"]> {
  if (region.picture?.overlay !== shown) {
    const [canvas, labels] = [new OffscreenCanvas(32, 32), new Set<string>()];
    const context = canvas.getContext("2d");
    for (const chunk of region.chunks) {
      const label = shown.labelOf(chunk);
      if (label !== undefined && context) {
        labels.add(label);
        context.fillStyle = translucent(colourOf(shown, label), OPACITY);
        context.fillRect(chunk.slot & 31, chunk.slot >> 5, 1, 1);
      }
    }
    region.picture = { overlay: shown, canvas, labels };
  }
  return region.picture;
}

interface ChunkGroup {
  label: string;
  colour: string;
  cells: Cells;
}

function chunkGroup(label: string, colour: string, rows: ChunkRow[]): ChunkGroup {
  return { label, colour, cells: new Cells(squaresOf(rows.map((row) => row.chunk))) };
}

/** An overlay that is made from the rows of a reply. */
const listedOverlay = computed((): { title: string; groups: ChunkGroup[] } | undefined => {
  const logged = loggedChanges.value?.filter((row) => row.dimension === dimensionId.value);
  if (logged) {
    const stepOf = (count: number): number => LOGGED.findLastIndex(([least]) => count >= least);
    const groups = LOGGED.map(([, label, colour], step) =>
      chunkGroup(
        label,
        colour,
        logged.filter((row) => stepOf(row.count) === step),
      ),
    );
    return { title: "Changes in the log", groups };
  }
  const rows = overlayName.value === "difference" ? difference.value : undefined;
  const groups = DIFFERENCES.map(([status, colour]) =>
    chunkGroup(capitalised(status), colour, rows?.filter((row) => row.status === status) ?? []),
  );
  return rows && { title: DIFFERENCE_TITLE, groups };
});

/** The labels in the regions on the screen, one on each line, so that equal sets are equal. */
const visibleLabels = signal("");

export function drawOverlay(
  context: CanvasRenderingContext2D,
  view: Viewport,
  shown: Point[],
): void {
  // A preview of a rollback must show through.
  const opacity = previewId.value !== undefined && loggedChanges.value ? 0 : 0.5;
  for (const { colour, cells } of listedOverlay.value?.groups ?? []) {
    cells.draw(context, view, { fill: translucent(colour, opacity), stroke: colour });
  }
  const labels = new Set<string>();
  context.imageSmoothingEnabled = false;
  for (const region of shown) {
    const loaded = values.get(region);
    if (loaded && overlay.value) {
      const picture = pictureOf(loaded, overlay.value);
      context.drawImage(picture.canvas, ...view.rectangle(squareAt(region, REGION)));
      for (const label of picture.labels) {
        labels.add(label);
      }
    }
  }
  visibleLabels.value = [...labels].sort().join("\n");
}

export const legend = computed((): { title: string; entries: LegendEntry[] } | undefined => {
  const shown = overlay.value;
  if (shown === undefined) {
    const listed = listedOverlay.value;
    return (
      listed && {
        title: listed.title,
        entries: listed.groups.map(({ label, colour }) => [label, colour]),
      }
    );
  }
  const labels = visibleLabels.value.split("\n").filter(Boolean);
  const known = labels.filter((label) => assignedColours.get(shown)?.has(label));
  return {
    title: shown.title,
    entries: shown.legend ?? known.map((label) => [label, colourOf(shown, label)]),
  };
});

/** The overlay's value for the chunk at a block. */
export function overlayValueAt(block: Point): string | undefined {
  const { x, z } = cellOf(block, CHUNK);
  const slot = (z & 31) * 32 + (x & 31);
  const chunk = values.get(cellOf(block, REGION))?.chunks.find((it) => it.slot === slot);
  const label = chunk && overlay.value?.labelOf(chunk);
  return chunk && label && (overlay.value?.describe?.(chunk) ?? label);
}
