/** The brush, and the commands that a stroke and a path become. */

import { computed } from "@preact/signals";
import type { Position } from "../api/replies";
import { line } from "../api/words";
import { announceTrouble, submit } from "./commands";
import { pattern } from "./pattern";
import { preference } from "./preferences";

export const MAX_RADIUS = 32;
/** A command has room for about 2,000 positions. */
export const MAX_STROKE = 1000;

export const radius = preference("sculptRadius", 6);
/** From 1 to 10. */
export const strength = preference("sculptStrength", 4);
export const trees = preference("trees", "oak");
export const brushMask = preference("brushMask", "");
export const previewsStrokes = preference("previewsStrokes", false);

export interface Brush {
  label: string;
  about: string;
  /** Whether it acts on whole columns, and not within a ball. */
  isColumn?: boolean;
  /** The settings that it has besides its radius. */
  uses: ("strength" | "material" | "trees")[];
  /** The words after `/brush`. */
  words: () => string;
}

export const BRUSHES = {
  raise: {
    label: "Raise",
    about: "Lifts the ground into a soft hill.",
    isColumn: true,
    uses: ["strength"],
    words: () => `height ${radius.value} ${strength.value / 10}`,
  },
  lower: {
    label: "Lower",
    about: "Digs a soft hollow.",
    isColumn: true,
    uses: ["strength"],
    words: () => `height ${radius.value} ${-strength.value / 10}`,
  },
  flatten: {
    label: "Flatten",
    about: "Levels the ground to where the stroke starts.",
    isColumn: true,
    uses: [],
    words: () => `flatten ${radius.value}`,
  },
  smooth: {
    label: "Smooth",
    about: "Evens out steps in the ground.",
    isColumn: true,
    uses: ["strength"],
    words: () => `smooth ${radius.value} ${strength.value}`,
  },
  blend: {
    label: "Blend",
    about: "Rounds off edges, also of cliffs and overhangs.",
    uses: [],
    words: () => `blendball ${radius.value}`,
  },
  ball: {
    label: "Add",
    about: "Places balls of the material.",
    uses: ["material"],
    words: () => `sphere ${pattern.value} ${radius.value}`,
  },
  erase: {
    label: "Erase",
    about: "Removes balls of blocks.",
    uses: [],
    words: () => `sphere air ${radius.value}`,
  },
  paint: {
    label: "Paint",
    about: "Replaces the blocks that show, and keeps the shape.",
    uses: ["material"],
    words: () => `surface ${pattern.value} ${radius.value}`,
  },
  forest: {
    label: "Trees",
    about: "Grows trees where there is soil and room.",
    isColumn: true,
    uses: ["strength", "trees"],
    words: () => `forest cyl ${radius.value} ${strength.value} ${trees.value}`,
  },
  snow: {
    label: "Snow",
    about: "Covers the ground with snow, and freezes water.",
    isColumn: true,
    uses: [],
    words: () => `snow cyl ${radius.value}`,
  },
} satisfies Record<string, Brush>;

/** `typed` is the brush that the last `/brush` command has chosen. */
export type BrushName = keyof typeof BRUSHES | "typed";

export const brushName = preference<BrushName>("brush", "raise");
export const brush = computed((): Brush | undefined =>
  brushName.value === "typed" ? undefined : BRUSHES[brushName.value],
);

/** Applies the brush along these blocks, as one edit. */
export async function stroke(positions: Position[]): Promise<void> {
  const setup = brush.value
    ? [`/brush ${brush.value.words()}`, line("/mask", brushMask.value.trim())]
    : [];
  const command = `//stroke ${positions.map((it) => it.join()).join(" ")}`;
  announceTrouble((await submit([...setup, command], previewsStrokes.value)).reply);
}
