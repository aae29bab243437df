/** Searching, and counting and removing entities. */

import { signal } from "@preact/signals";
import { Braces, Search, Trash2, X } from "lucide-preact";
import type { JSX } from "preact";
import type { EntityCountRow, FindRow, Reply } from "../api/replies";
import { line, word } from "../api/words";
import { counted, dimensionTitle, grouped, titleOf } from "../format";
import { goTo } from "../navigation";
import { submit, useAction } from "../state/commands";
import { dimensionId, job } from "../state/program";
import { selection } from "../state/selection";
import { highlight, inspect, openCommandForm, panel, searchResult } from "../state/workspace";
import { BlockField } from "../ui/BlockField";
import {
  Button,
  bound,
  Checkbox,
  Form,
  IconButton,
  Section,
  Segments,
  SelectField,
  TextField,
} from "../ui/controls";
import { Failure, Outcome, Warnings } from "../ui/feedback";
import { LongList } from "../ui/LongList";
import { CompletedField } from "../ui/suggestions";
import { inWholeDimension } from "./scope";

const KINDS = [
  ["block", "Blocks"],
  ["item", "Items"],
  ["entity", "Entities"],
  ["text", "Text"],
  ["builds", "Builds"],
] as const;
type Kind = (typeof KINDS)[number][0];
type Scope = "selection" | "dimension" | "everywhere";

const kind = signal<Kind>("block");
const terms = signal<Partial<Record<Kind, string>>>({ block: "chest" });
const scope = signal<Scope>("dimension");

const isRegex = signal(false);

function escaped(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&");
}

async function search(): Promise<void> {
  const term = terms.value[kind.value]?.trim() ?? "";
  const command = line(
    "//find",
    kind.value,
    kind.value === "text" ? word(`(?i)${isRegex.value ? term : escaped(term)}`) : term,
  );
  const inDimension = scope.value === "dimension";
  const lines: [string, ...string[]] = inDimension
    ? inWholeDimension(command)
    : [line(command, scope.value === "everywhere" && "--everywhere")];
  searchResult.value = undefined;
  searchResult.value = (await submit(lines)).reply as Reply<FindRow>;
}

export function findBuilds(): Promise<void> {
  [kind.value, scope.value, panel.value] = ["builds", "dimension", "find"];
  return search();
}

function Term(): JSX.Element {
  const field = {
    value: terms.value[kind.value] ?? "",
    onChange: (term: string): void => {
      terms.value = { ...terms.value, [kind.value]: term };
    },
  };
  switch (kind.value) {
    case "block":
      return <BlockField label="Block" isMask {...field} />;
    case "item":
      return <CompletedField label="Item" before="//find item" placeholder="diamond" {...field} />;
    case "entity":
      return <CompletedField label="Entity" before="//find entity" placeholder="any" {...field} />;
    case "text":
      return (
        <>
          <TextField label="Text" placeholder="On signs, in books and in names" {...field} />
          <Checkbox label="As a regular expression" {...bound(isRegex)} />
        </>
      );
    case "builds":
      return (
        <p class="muted">Finds what the game's generator would not have made, largest first.</p>
      );
  }
}

/** What was found, and what else there is to say of it. */
function describeRow(row: FindRow): [title: string, ...details: (string | undefined)[]] {
  const { item, type, block, entity, player, inside, count = 1, materials } = row;
  const holders = [player ?? titleOf(entity ?? block ?? ""), ...(inside ?? []).map(titleOf)].join(
    " › ",
  );
  if (materials) {
    return [
      `Build of ${counted(count, "block")}`,
      materials.map((it) => titleOf(it.block)).join(", "),
    ];
  }
  if (inside) {
    return item
      ? [`${grouped(count)} × ${titleOf(item)}`, row.name, holders]
      : [row.text ?? "", holders];
  }
  return [
    titleOf(type ?? block ?? ""),
    row.name,
    row.text,
    row.command,
    row.mob && titleOf(row.mob),
  ];
}

function Result({ row }: { row: FindRow }): JSX.Element {
  const { dimension, position, bounds, uuid, block } = row;
  const [[title, ...details], isHere] = [describeRow(row), dimension === dimensionId.value];
  const target = uuid ? `entity ${uuid}` : isHere && block && `block ${position.join(" ")}`;
  const point = (isOver: boolean) => (): void => {
    highlight.value = isOver && isHere ? (bounds ?? { min: position, max: position }) : undefined;
  };
  const place = position?.join(", ");
  const detail = details.filter(Boolean).join(" · ");
  return (
    <li class="entry" onPointerEnter={point(true)} onPointerLeave={point(false)}>
      <button
        type="button"
        class="list-item lines"
        onClick={() => goTo(bounds ?? position, dimension)}
      >
        <span class="truncated">{title}</span>
        <span class="truncated muted small" title={detail}>
          {[place, !isHere && dimension && dimensionTitle(dimension), detail]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </button>
      {target && (
        <IconButton
          icon={Braces}
          label="Show its data"
          onClick={() =>
            inspect({
              title: `${row.player ?? titleOf(row.type ?? row.entity ?? block ?? "")} at ${place}`,
              words: target,
            })
          }
        />
      )}
    </li>
  );
}

function Results(): JSX.Element | null {
  const reply = searchResult.value;
  if (!reply?.ok) {
    return <Failure of={reply} />;
  }
  const clear = (): void => {
    [searchResult.value, highlight.value] = [undefined, undefined];
  };
  return (
    <>
      <div class="row" role="status">
        <strong class="grow">{reply.message.split("\n")[0]?.replace(/:$/, ".")}</strong>
        <IconButton icon={X} size={14} label="Clear the results" onClick={clear} />
      </div>
      <Warnings of={reply} />
      <div class="results stack">
        <LongList label="Results" items={reply.rows ?? []}>
          {(row, index) => <Result key={String(index)} row={row} />}
        </LongList>
      </div>
    </>
  );
}

function Entities(): JSX.Element {
  const [counting, removal] = [useAction<EntityCountRow>(), useAction()];
  const within = (command: string): [string, ...string[]] =>
    selection.value ? [command] : inWholeDimension(command);
  return (
    <Section
      title={`Entities in the ${selection.value ? "selection" : "dimension"}`}
      isOpen={false}
    >
      <fieldset class="row fill" disabled={counting.isBusy || removal.isBusy}>
        <Button onClick={() => counting.run(...within("//entities"))}>Count</Button>
        <Button
          title="Spares those that are named, tamed or leashed"
          onClick={() => removal.run(...within("/butcher"))}
        >
          Remove monsters
        </Button>
        <Button onClick={() => openCommandForm("/summon")}>Add</Button>
      </fieldset>
      <Failure of={counting.reply} />
      <Outcome of={removal.reply} />
      {counting.reply?.rows?.length === 0 && <p class="muted">There are none.</p>}
      <LongList label="Entities" items={counting.reply?.rows ?? []}>
        {({ type: entity, count }) => (
          <li key={entity} class="entry">
            <span class="list-item">
              <span class="grow truncated">{titleOf(entity)}</span>
              <span class="muted">{grouped(count)}</span>
            </span>
            <IconButton
              icon={Trash2}
              label={`Remove each ${titleOf(entity)}`}
              onClick={() => removal.run(...within(`/remove ${entity}`))}
            />
          </li>
        )}
      </LongList>
    </Section>
  );
}

export function FindPanel(): JSX.Element {
  const scopes: [Scope, string][] = [
    ["dimension", "This dimension"],
    ["everywhere", "All dimensions and players"],
  ];
  if (selection.value || scope.value === "selection") {
    scopes.unshift(["selection", "The selection"]);
  }
  return (
    <>
      <Section title="Find">
        <Segments label="What to find" options={KINDS} {...bound(kind)} />
        <Form onSubmit={search}>
          <Term />
          <div class="row bottom">
            <SelectField label="In" options={scopes} {...bound(scope)} />
            <Button kind="primary" icon={Search} disabled={job.value !== undefined}>
              Find
            </Button>
          </div>
        </Form>
        <Results />
      </Section>
      <Entities />
    </>
  );
}
