/** Asking which block is where, as the view shows the world. */

import { get } from "../api/client";
import type { Position } from "../api/replies";
import type { ColumnTop } from "../api/types";
import { shortId, titleOf } from "../format";
import { dimensionId, previewId } from "./program";
import { ceiling, type Point } from "./view";
import { eyedropper, inspect } from "./workspace";

export function columnAt({ x, z }: Point, abort?: AbortSignal): Promise<ColumnTop | null> {
  const shown = { dimension: dimensionId.value, ceiling: ceiling.value, preview: previewId.value };
  return get<ColumnTop | null>("column", { ...shown, x, z }, abort);
}

export function blockAt([x, y, z]: Position, abort?: AbortSignal): Promise<ColumnTop | null> {
  const shown = { dimension: dimensionId.value, preview: previewId.value };
  return get<ColumnTop | null>("block", { ...shown, x, y, z }, abort);
}

export async function inspectBlock(position: Position): Promise<void> {
  const found = await blockAt(position).catch(() => null);
  if (found) {
    const title = `${titleOf(found.block)} at ${position.join(", ")}`;
    inspect({ title, words: `block ${position.join(" ")}`, block: found.block });
  }
}

/** Gives a block to the field that waits for one, or else to `otherwise`. */
export async function sampleBlock(
  position: Position,
  otherwise?: (block: string) => void,
): Promise<void> {
  const take = eyedropper.value ?? otherwise;
  eyedropper.value = undefined;
  const found = await blockAt(position).catch(() => null);
  if (found) {
    take?.(shortId(found.block));
  }
}
