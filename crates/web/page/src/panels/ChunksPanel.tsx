/** The selected chunks, and what can be done to whole chunks. */

import { useSignal } from "@preact/signals";
import { Grid2x2, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { flag, line, word } from "../api/words";
import { byteSize, counted } from "../format";
import { perform, useAction, useQuery } from "../state/commands";
import { selection } from "../state/selection";
import { chooseTool, openCommandForm, tool } from "../state/workspace";
import { Button, bound, Checkbox, Form, NumberField, Section, TextField } from "../ui/controls";
import { Empty, Outcome } from "../ui/feedback";
import { PathField } from "../ui/PathField";
import { Import } from "./Import";
import { QueryBuilder } from "./QueryBuilder";

const MORE = [
  ["//chunks export", "Export"],
  ["//chunks blend", "Blend"],
  ["//chunks generate", "Generate"],
  ["//chunks set", "Set a field"],
] as const;

function Selected(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const { data } = useQuery(() => selection.value && "//chunks show");
  if (selection.value === undefined) {
    return (
      <Empty icon={Grid2x2} title="No chunks are selected">
        Drag over the map, or select by a query.
        {tool.value !== "chunks" && tool.value !== "brush" && (
          <Button onClick={() => chooseTool("chunks")}>Take the chunk tool</Button>
        )}
      </Empty>
    );
  }
  return (
    <Section title="Selection">
      <p class="row">
        <strong class="grow">
          {data?.chunks === undefined ? "…" : counted(data.chunks, "chunk")}
        </strong>
        <span class="muted">{data?.bytes !== undefined && byteSize(data.bytes)}</span>
      </p>
      <div class="row fill">
        <Button onClick={() => perform("//chunks grow 1")}>Grow</Button>
        <Button onClick={() => perform("//chunks invert")}>Invert</Button>
        <Button onClick={() => perform("//desel")}>Deselect</Button>
      </div>
      <Button kind="danger" icon={Trash2} disabled={isBusy} onClick={() => run("//chunks delete")}>
        Delete the selected chunks
      </Button>
      <div class="row wrap links">
        {MORE.map(([command, label]) => (
          <Button key={command} kind="quiet" onClick={() => openCommandForm(command)}>
            {label}
          </Button>
        ))}
      </div>
      <Outcome of={reply} />
    </Section>
  );
}

function Prune(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const [inhabited, margin, isEverywhere] = [useSignal(""), useSignal(2), useSignal(false)];
  const prune = (): unknown =>
    run(
      line(
        "//chunks prune",
        flag("--inhabited", inhabited.value),
        "--margin",
        margin.value,
        isEverywhere.value && "--everywhere",
      ),
    );
  return (
    <Section title="Prune" isOpen={false}>
      <p class="muted">
        Deletes the chunks that players have only passed through. Builds, spawns and what lies near
        them stay.
      </p>
      <Form onSubmit={prune}>
        <div class="row">
          <TextField label="Visited for at most" placeholder="30s" {...bound(inhabited)} />
          <NumberField label="Margin in chunks" {...bound(margin)} />
        </div>
        <Checkbox label="In all dimensions" {...bound(isEverywhere)} />
        <Button disabled={isBusy}>Preview the prune</Button>
      </Form>
      <Outcome of={reply} />
    </Section>
  );
}

function SelectionFile(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  const path = useSignal("");
  return (
    <Section title="Selection as a CSV file" isOpen={false}>
      <PathField
        label="File"
        kind="file"
        extension="csv"
        placeholder="chunks.csv"
        {...bound(path)}
      />
      <fieldset class="row fill" disabled={isBusy || path.value.trim() === ""}>
        <Button onClick={() => run(`//chunks load ${word(path.value.trim())}`)}>Load</Button>
        <Button
          disabled={selection.value === undefined}
          onClick={() => run(`//chunks save ${word(path.value.trim())}`)}
        >
          Save
        </Button>
      </fieldset>
      <Outcome of={reply} />
    </Section>
  );
}

export function ChunksPanel(): JSX.Element {
  return (
    <>
      <Selected />
      <QueryBuilder />
      <Prune />
      <Import />
      <SelectionFile />
    </>
  );
}
