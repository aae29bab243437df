/** The session's clipboard, and where its ghost would be pasted. */

import { computed, effect, signal } from "@preact/signals";
import { get } from "../api/client";
import type { Bounds, Position } from "../api/replies";
import type { ClipState, LibraryEntry } from "../api/types";
import { line, word } from "../api/words";
import {
  baseOf,
  directionName,
  plus,
  positionFrom,
  type Side,
  shifted,
  stepTo,
} from "../positions";
import { announce, announcement, perform } from "./commands";
import { preference, previewsEdits } from "./preferences";
import { dimensionId, filesRevision, minY, sessionRevision } from "./program";
import { dependOn, resource } from "./resource";
import { selection } from "./selection";
import { chooseTool, tool } from "./workspace";

/** How far the ground slopes up to a settled paste, if it does. */
const SKIRT_WIDTH = 6;

const clipResource = resource((abort) => {
  dependOn(filesRevision);
  return sessionRevision.value === undefined ? undefined : get<ClipState | null>("clip", {}, abort);
});

export const clip = computed(() => clipResource.value.data ?? undefined);

export const skipsAir = preference("skipsAir", true);
export const takesEntities = preference("takesEntities", false);
export const hasSkirt = preference("hasSkirt", true);

/** What gives a paste its height. */
export type PasteHeight = "pointer" | "settled" | "original";
export const pasteHeight = signal<PasteHeight>("pointer");

/** Where the middle of the ghost's lowest layer is, so that it turns in place. */
export const anchor = signal<Position | undefined>(undefined);
/** Whether a click has put the ghost down. Until then it follows the pointer. */
export const isPinned = signal(false);
const lift = signal(0);

effect(() => {
  dependOn(tool, dimensionId);
  [anchor.value, isPinned.value, lift.value] = [undefined, false, 0];
});

/** The position that `//paste` would be run from, for a clip with these bounds. */
function positionFor(bounds: Bounds): Position | undefined {
  const [at, base] = [anchor.value, baseOf(bounds)];
  if (at === undefined) {
    return undefined;
  }
  const [x, y, z] = positionFrom((axis) => at[axis] - base[axis]);
  const original = pasteHeight.value === "original" ? clip.value?.origin?.[1] : undefined;
  return [x, (original ?? y) + (pasteHeight.value === "settled" ? 0 : lift.value), z];
}

/** A text, so that it wakes its readers only when it has really changed. */
const unsettled = computed(() =>
  pasteHeight.value === "settled" && clip.value ? positionFor(clip.value)?.join() : undefined,
);

const settledY = resource((abort) => {
  dependOn(clip);
  const [x, y, z] = unsettled.value?.split(",") ?? [];
  return x === undefined ? undefined : get<number | null>("settle", { x, y, z }, abort);
});

/** Where the ghost of a clip with these bounds has its 0,0,0. */
export function ghostPosition(bounds: Bounds): Position | undefined {
  const position = positionFor(bounds);
  return position && [position[0], settledY.value.data ?? position[1], position[2]];
}

export const ghostBounds = computed(() => {
  const position = clip.value && ghostPosition(clip.value);
  return clip.value && position && shifted(clip.value, position);
});

export function nudgeGhost(side: Side): void {
  if (side.axis === 1) {
    lift.value += side.sign;
  } else if (anchor.value) {
    [anchor.value, isPinned.value] = [plus(anchor.value, stepTo(side)), true];
  }
}

export function turnClip(degrees: number): Promise<void> {
  return perform(`//rotate ${degrees}`);
}

export function flipClip(side: Side): Promise<void> {
  return perform(`//flip ${directionName(side)}`);
}

export async function copySelection(command: "//copy" | "//cut"): Promise<void> {
  if (selection.value) {
    // What reaches down to the world's floor would stick out by its whole depth if put on the ground.
    pasteHeight.value = selection.value.min[1] <= minY.value ? "original" : "pointer";
    await announce(
      line("//at", baseOf(selection.value).join(), command, takesEntities.value && "-e"),
    );
  }
}

/** Makes a clip or a schematic the clipboard, and shows its ghost. */
export async function startPasting({
  kind,
  name,
}: Pick<LibraryEntry, "kind" | "name">): Promise<void> {
  await announce(`${kind === "clip" ? "//clip" : "/schematic"} load ${word(name)}`);
  if (announcement.value?.ok) {
    pasteHeight.value = "pointer";
    chooseTool("paste");
  }
}

/** The ghost has shown the paste, so only settling, which also changes the ground, is previewed. */
export async function paste(): Promise<void> {
  const position = clip.value && positionFor(clip.value);
  if (position === undefined) {
    return;
  }
  const settles = pasteHeight.value === "settled";
  const flags = [
    skipsAir.value && "-a",
    takesEntities.value && "-e",
    settles && "--settle",
    settles && hasSkirt.value && `--skirt ${SKIRT_WIDTH}`,
  ];
  await announce(
    line("//at", position.join(), "//paste", ...flags),
    settles && previewsEdits.value,
  );
  if (announcement.value?.ok !== false) {
    chooseTool("pan");
  }
}
