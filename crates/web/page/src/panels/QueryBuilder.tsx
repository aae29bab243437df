/** Building a chunk query from conditions, with its matches shown as it changes. */

import { computed, signal, useSignalEffect } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { byteSize, counted } from "../format";
import { perform, query } from "../state/commands";
import { queryFields } from "../state/language";
import { dimensionId, filesRevision } from "../state/program";
import { dependOn, pause, useResource } from "../state/resource";
import { type ChunkMode, queryMatches } from "../state/workspace";
import { Button, bound, IconButton, Section, Segments, Select } from "../ui/controls";
import { Failure, Spinner } from "../ui/feedback";

const TYPING_PAUSE_MS = 250;

interface Condition {
  field: string;
  operator: string;
  value: string;
}

const conditions = signal<Condition[]>([]);
const joint = signal<"AND" | "OR">("AND");
/** What the user has typed over the conditions' text. */
const typed = signal<string | undefined>(undefined);

const text = computed(
  () =>
    typed.value ??
    conditions.value
      .map(({ field, operator, value }) => `${field} ${operator} ${value}`)
      .join(` ${joint.value} `),
);

function setConditions(next: Condition[]): void {
  [conditions.value, typed.value] = [next, undefined];
}

/** The field's own example, such as `InhabitedTime < 1min`. */
function exampleOf(name: string): Condition {
  const example = queryFields.value.find((field) => field.name === name)?.example ?? "";
  const [, operator = "", ...value] = example.split(" ");
  return { field: name, operator, value: value.join(" ") };
}

function ConditionRow({ condition, index }: { condition: Condition; index: number }): JSX.Element {
  const field = queryFields.value.find(({ name }) => name === condition.field);
  const replace = (next: Condition): void => setConditions(conditions.value.with(index, next));
  return (
    <div class="condition" title={field?.about}>
      <Select
        label="Field"
        value={condition.field}
        options={queryFields.value.map(({ name }) => [name, name])}
        onChange={(name) => replace(exampleOf(name))}
      />
      <Select
        label="Comparison"
        value={condition.operator}
        options={field?.operators.map((operator) => [operator, operator]) ?? []}
        onChange={(operator) => replace({ ...condition, operator })}
      />
      <input
        aria-label="Value"
        value={condition.value}
        onInput={(event) => replace({ ...condition, value: event.currentTarget.value })}
      />
      <IconButton
        icon={X}
        label="Remove the condition"
        onClick={() => setConditions(conditions.value.toSpliced(index, 1))}
      />
    </div>
  );
}

export function QueryBuilder(): JSX.Element {
  const { data, isLoading } = useResource((abort) => {
    dependOn(filesRevision, dimensionId);
    const command = `//chunks count ${text.value}`;
    return text.value.trim() === ""
      ? undefined
      : pause(TYPING_PAUSE_MS, abort)
          .then(() => query(command, abort))
          .then((reply) => {
            queryMatches.value = reply.regions;
            return reply;
          });
  });
  useSignalEffect(() => {
    dependOn(text, dimensionId);
    return () => {
      queryMatches.value = undefined;
    };
  });
  const choose = (mode: ChunkMode) => (): void => {
    queryMatches.value = undefined;
    void perform(`//chunks ${mode} ${text.value}`);
  };
  return (
    <Section title="Select by a query">
      {conditions.value.length > 1 && (
        <Segments
          label="Which must hold"
          options={[
            ["AND", "All of these"],
            ["OR", "Any of these"],
          ]}
          {...bound(joint)}
        />
      )}
      {conditions.value.map((condition, index) => (
        <ConditionRow key={String(index)} condition={condition} index={index} />
      ))}
      <Button
        icon={Plus}
        onClick={() => setConditions([...conditions.value, exampleOf("InhabitedTime")])}
      >
        Add a condition
      </Button>
      <textarea
        class="mono"
        rows={2}
        aria-label="Query"
        placeholder="Or type one, as in MCA Selector"
        spellcheck={false}
        value={text.value}
        onInput={(event) => {
          typed.value = event.currentTarget.value.replaceAll("\n", " ");
        }}
      />
      <Failure of={data} />
      {(data?.ok || isLoading) && (
        <>
          <p class="row" role="status">
            <strong class="grow">
              {data?.ok && `${counted(data.chunks ?? 0, "chunk matches", "chunks match")}`}
            </strong>
            {isLoading ? <Spinner /> : <span class="muted">{byteSize(data?.bytes ?? 0)}</span>}
          </p>
          <div class="row fill">
            <Button kind="primary" onClick={choose("select")}>
              Select
            </Button>
            <Button onClick={choose("add")}>Add</Button>
            <Button onClick={choose("remove")}>Subtract</Button>
          </div>
        </>
      )}
    </Section>
  );
}
