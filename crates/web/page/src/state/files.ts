/** Files that come from the user's computer, and go to it. */

import { describe, postFile, postResponse } from "../api/client";
import type { Reply } from "../api/replies";
import type { Upload } from "../api/types";
import { startPasting } from "./clipboard";
import { announcement, preview } from "./commands";
import { prepareHeightmap } from "./land";
import { worldSignal } from "./program";
import { selection } from "./selection";
import { chooseTool, sculptMode } from "./workspace";

export const SCHEMATIC_TYPES = ".schem,.litematic,.schematic,.nbt";

/** As `/schematic save` names them, each with its label and its extension. */
export const FORMATS = {
  "sponge.3": ["WorldEdit (.schem)", "schem"],
  "sponge.2": ["WorldEdit before 7.3 (.schem)", "schem"],
  litematic: ["Litematica (.litematic)", "litematic"],
  structure: ["Structure block (.nbt)", "nbt"],
} as const;

export type Format = keyof typeof FORMATS;

/** The picture that the sculpting panel works with. */
export const picture = worldSignal<{ file: File; path: string } | undefined>(undefined);

/** Gives the path by which commands reach the file. A failure is announced. */
export async function upload(file: File): Promise<string | undefined> {
  try {
    return (await postFile<Upload>("upload", file)).path;
  } catch (error) {
    announcement.value = { ok: false, message: describe(error) };
    return undefined;
  }
}

export async function choosePicture(file: File): Promise<void> {
  const path = await upload(file);
  if (path !== undefined) {
    picture.value = { file, path };
    sculptMode.value = "picture";
    chooseTool("sculpt");
  }
}

/** A picture shapes the selected ground, and any other file is taken for a schematic to paste. */
export async function openDropped(file: File): Promise<void> {
  if (file.type.startsWith("image/")) {
    await choosePicture(file);
    if (picture.value?.file === file && selection.value) {
      await preview(await prepareHeightmap(picture.value.path));
    }
  } else {
    const name = await upload(file);
    if (name !== undefined) {
      await startPasting({ kind: "schematic", name });
    }
  }
}

export async function downloadSelection(format: Format): Promise<Reply> {
  try {
    const response = await postResponse("download", { format });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `selection.${FORMATS[format][1]}`;
    link.click();
    URL.revokeObjectURL(link.href);
    const warnings = JSON.parse(response.headers.get("chunkwright-warnings") ?? "[]");
    return { ok: true, message: `Downloaded \`${link.download}\`.`, warnings };
  } catch (error) {
    return { ok: false, message: describe(error) };
  }
}
