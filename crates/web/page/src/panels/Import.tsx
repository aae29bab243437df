/** Importing another world's chunks, whose outline can be dragged into place. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { ChunkRow, Reply } from "../api/replies";
import { flag, line, word } from "../api/words";
import { counted } from "../format";
import { squaresOf } from "../map/cells";
import { importCells } from "../map/gestures";
import { CHUNK } from "../map/viewport";
import { useAction } from "../state/commands";
import { dimensionId, worldSignal } from "../state/program";
import { selection } from "../state/selection";
import { camera } from "../state/view";
import { importOffset, importSource } from "../state/workspace";
import { Button, bound, Checkbox, Form, NumberField, Section, TextField } from "../ui/controls";
import { Failure, Outcome } from "../ui/feedback";
import { PathField } from "../ui/PathField";
import { inWholeDimension } from "./scope";

const [path, sourceDimension] = [worldSignal(""), worldSignal("")];

function source(): string {
  return line(word(path.value.trim()), flag("--from-dimension", sourceDimension.value));
}

function hideGhost(): void {
  importSource.value = undefined;
}

function moveToView(): void {
  const [area, view] = [importCells.value?.area(), camera.value];
  if (area && view) {
    const offset = (to: number, low: number, high: number): number =>
      Math.round((to - (low + high) / 2) / CHUNK);
    importOffset.value = {
      x: offset(view.x, area.west, area.east),
      z: offset(view.z, area.north, area.south),
    };
  }
}

function Placement({ chunks }: { chunks: number }): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const [overwrites, blends, isLimited] = [useSignal(false), useSignal(false), useSignal(false)];
  const { x, z } = importOffset.value;
  const setOffset =
    (axis: "x" | "z") =>
    (value: number): void => {
      importOffset.value = { ...importOffset.value, [axis]: value };
    };
  const start = (): unknown => {
    const command = line(
      "//chunks import",
      source(),
      `--offset ${x},${z}`,
      overwrites.value && "--overwrite",
      blends.value && "--blend",
    );
    return isLimited.value && selection.value ? run(command) : run(...inWholeDimension(command));
  };
  return (
    <>
      <p class="muted">Drag the violet outline of its {counted(chunks, "chunk")} into place.</p>
      <div class="row bottom">
        <NumberField label="Chunks east" value={x} onChange={setOffset("x")} />
        <NumberField label="Chunks south" value={z} onChange={setOffset("z")} />
        <Button title="Moves the outline to the middle of the view" onClick={moveToView}>
          Bring here
        </Button>
      </div>
      <Checkbox label="Overwrite chunks that exist" {...bound(overwrites)} />
      <Checkbox label="Let the game blend the edges" {...bound(blends)} />
      {selection.value && <Checkbox label="Only inside the selection" {...bound(isLimited)} />}
      <div class="row fill">
        <Button kind="primary" disabled={isBusy} onClick={start}>
          Import
        </Button>
        <Button onClick={hideGhost}>Done</Button>
      </div>
      <Outcome of={reply} />
    </>
  );
}

export function Import(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  useEffect(() => hideGhost, []);
  const load = async (): Promise<void> => {
    const { rows } = (await run(`//chunks source ${source()}`)).reply as Reply<ChunkRow>;
    importSource.value = rows && squaresOf(rows.map((row) => row.chunk));
    importOffset.value = { x: 0, z: 0 };
  };
  return (
    <Section title="Import from another world" isOpen={false}>
      {importSource.value ? (
        <Placement chunks={reply?.chunks ?? 0} />
      ) : (
        <Form onSubmit={load}>
          <PathField label="World or zip" kind="world" extension="zip" {...bound(path)} />
          <TextField
            label="Its dimension"
            placeholder={dimensionId.value}
            {...bound(sourceDimension)}
          />
          <Button disabled={isBusy || path.value.trim() === ""}>Show its chunks</Button>
          <Failure of={reply} />
        </Form>
      )}
    </Section>
  );
}
