/** What lies under the pointer, and the latest command. */

import { computed } from "@preact/signals";
import { SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { counted, titleOf } from "../format";
import { columnAt, pointer } from "../map/gestures";
import { overlayValueAt, values } from "../map/overlays";
import { STATE_LABELS, stateAt, tiles } from "../map/terrain";
import { cellOf } from "../map/viewport";
import { colourOf } from "../state/language";
import { log } from "../state/log";
import { isConsoleOpen } from "../state/preferences";
import { connection, filesRevision, previewId } from "../state/program";
import { dependOn, pause, useResource } from "../state/resource";
import { Spinner, Swatch } from "../ui/feedback";

const POINTER_PAUSE_MS = 30;

const [pointerX, pointerZ] = (["x", "z"] as const).map((axis) =>
  computed(() => pointer.value && cellOf(pointer.value)[axis]),
);

function UnderPointer(): JSX.Element | null {
  const [x, z] = [pointerX?.value, pointerZ?.value];
  const { data: top } = useResource((abort) => {
    dependOn(filesRevision, previewId);
    const [x, z] = [pointerX?.value, pointerZ?.value];
    return x === undefined || z === undefined || connection.value !== "connected"
      ? undefined
      : pause(POINTER_PAUSE_MS, abort).then(() => columnAt({ x, z }, abort));
  });
  if (x === undefined || z === undefined) {
    return null;
  }
  const state = stateAt({ x, z });
  return (
    <>
      <span class="position">
        <i>X</i> {x} {top && <i>Y</i>} {top?.y} <i>Z</i> {z}
      </span>
      <span class="muted">
        Chunk {x >> 4}, {z >> 4}
      </span>
      {state && state !== "drawn" && <span>{STATE_LABELS[state]}</span>}
      {top && state === "drawn" && (
        <span class="row" title={top.block}>
          <Swatch colour={colourOf(top.block)} />
          {titleOf(top.block)}
        </span>
      )}
      {top?.biome && <span class="muted">{titleOf(top.biome)}</span>}
      <span>{overlayValueAt({ x, z })}</span>
    </>
  );
}

export function StatusBar(): JSX.Element {
  const missing = tiles.missing.value + values.missing.value;
  const toggle = (): void => {
    isConsoleOpen.value = !isConsoleOpen.value;
  };
  return (
    <footer class="status-bar">
      <div class="row grow">
        <UnderPointer />
      </div>
      {missing > 0 && (
        <span class="row muted">
          <Spinner size={13} /> Drawing {counted(missing, "region")}
        </span>
      )}
      <button
        type="button"
        class="row"
        aria-label="Console"
        aria-pressed={isConsoleOpen.value}
        title="Console (/)"
        onClick={toggle}
      >
        <code class="truncated muted">{log.value.at(-1)?.command}</code>
        <SquareTerminal size={15} /> Console
      </button>
    </footer>
  );
}
