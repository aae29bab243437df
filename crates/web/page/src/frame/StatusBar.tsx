/** What lies under the pointer, and the latest command. */

import { computed } from "@preact/signals";
import { SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import type { Position } from "../api/replies";
import type { ColumnTop } from "../api/types";
import { counted, entityTitle, parseState, titleOf } from "../format";
import { pointedColumn, pointedTop } from "../map/gestures";
import { overlayValueAt, values } from "../map/overlays";
import { STATE_LABELS, stateAt, tiles } from "../map/terrain";
import { pointed, pointedEntity } from "../scene/gestures";
import { store } from "../scene/world";
import { blockAt } from "../state/blocks";
import { colourOf } from "../state/language";
import { log } from "../state/log";
import { isConsoleOpen } from "../state/preferences";
import { connection, filesRevision } from "../state/program";
import { dependOn, pause, useResource } from "../state/resource";
import { is3d } from "../state/view";
import { Spinner, Swatch } from "../ui/feedback";

const POINTER_PAUSE_MS = 30;

/** A text, so that it wakes its readers only when the pointer comes to another block. */
const pointedText = computed(() => pointed.value?.block.join());

function Coordinates({ x, y, z }: { x: number; y?: number; z: number }): JSX.Element {
  return (
    <>
      <span class="position">
        <i>X</i> {x} {y !== undefined && <i>Y</i>} {y} <i>Z</i> {z}
      </span>
      <span class="muted">
        Chunk {x >> 4}, {z >> 4}
      </span>
    </>
  );
}

function BlockName({ block, biome }: ColumnTop): JSX.Element {
  return (
    <>
      <span class="row" title={block}>
        <Swatch colour={colourOf(block)} />
        {titleOf(block)}
      </span>
      {biome && <span class="muted">{titleOf(biome)}</span>}
    </>
  );
}

function OnMap(): JSX.Element | null {
  const [column, top] = [pointedColumn.value, pointedTop.value.data];
  if (column === undefined) {
    return null;
  }
  const state = stateAt(column);
  return (
    <>
      <Coordinates {...column} y={top?.y} />
      {state && state !== "drawn" && <span>{STATE_LABELS[state]}</span>}
      {top && state === "drawn" && <BlockName {...top} />}
      <span>{overlayValueAt(column)}</span>
    </>
  );
}

function In3d(): JSX.Element | null {
  const position = (): Position | undefined =>
    pointedText.value?.split(",").map(Number) as Position | undefined;
  const { data: found } = useResource((abort) => {
    dependOn(filesRevision);
    const at = position();
    return at && connection.value === "connected"
      ? pause(POINTER_PAUSE_MS, abort).then(() => blockAt(at, abort))
      : undefined;
  });
  const [x, y, z] = position() ?? [];
  if (pointedEntity.value) {
    return <span>{entityTitle(pointedEntity.value)}</span>;
  }
  const properties = Object.entries(parseState(found?.block ?? "")?.properties ?? {});
  return x === undefined || z === undefined ? null : (
    <>
      <Coordinates x={x} y={y} z={z} />
      {found && <BlockName {...found} />}
      <span class="muted truncated">{properties.map((pair) => pair.join("=")).join(", ")}</span>
    </>
  );
}

function Loading(): JSX.Element | null {
  const [count, noun] = is3d.value
    ? [store.missing.value, "chunk"]
    : [tiles.missing.value + values.missing.value, "region"];
  return count > 0 ? (
    <span class="row muted">
      <Spinner size={13} /> Drawing {counted(count, noun)}
    </span>
  ) : null;
}

export function StatusBar(): JSX.Element {
  const toggle = (): void => {
    isConsoleOpen.value = !isConsoleOpen.value;
  };
  return (
    <footer class="status-bar">
      <div class="row grow">{is3d.value ? <In3d /> : <OnMap />}</div>
      <Loading />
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
