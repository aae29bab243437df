/** The session's current selection, and what an open preview changes. */

import { computed } from "@preact/signals";
import { get } from "../api/client";
import type { Bounds } from "../api/replies";
import type { Changes, SelectionState } from "../api/types";
import { perform } from "./commands";
import { dimensionId, previewId, sessionRevision } from "./program";
import { dependOn, resource } from "./resource";

export const selectionResource = resource((abort) => {
  dependOn(dimensionId);
  return sessionRevision.value === undefined
    ? undefined
    : get<SelectionState | null>("selection", {}, abort);
});

export const selection = computed(() => selectionResource.value.data ?? undefined);

const changesResource = resource((abort) =>
  previewId.value === undefined
    ? undefined
    : get<Changes | null>(
        "changes",
        { preview: previewId.value, dimension: dimensionId.value },
        abort,
      ),
);

export const changes = computed(() =>
  changesResource.value.isLoading ? undefined : (changesResource.value.data ?? undefined),
);

export function selectBox({ min, max }: Bounds): Promise<void> {
  return perform(`//pos ${min.join(",")} ${max.join(",")} -s cuboid`);
}
