/** Which look blocks are drawn in: that of the user's game, or the built-in one. */

import { get, getResponse } from "../api/client";
import type { LookInfo } from "../api/types";
import { preference } from "./preferences";

/** Whether the built-in look is used although the game's assets were found. */
export const isPlain = preference("isPlain", false);

/** The sprites of a look, in squares of `cell` pixels. */
export interface Atlas {
  image: ImageBitmap;
  cell: number;
  columns: number;
}

export function fetchLook(abort: AbortSignal): Promise<LookInfo> {
  return get<LookInfo>("look", { plain: isPlain.value }, abort);
}

export async function fetchAtlas(abort: AbortSignal): Promise<Atlas> {
  const [{ cell, columns }, png] = await Promise.all([
    fetchLook(abort),
    getResponse("atlas", { plain: isPlain.value }, abort).then((response) => response.blob()),
  ]);
  // Premultiplied, so that transparent pixels give no colour to the smaller mipmap levels.
  const options = { premultiplyAlpha: "premultiply", colorSpaceConversion: "none" } as const;
  return { image: await createImageBitmap(png, options), cell, columns };
}
