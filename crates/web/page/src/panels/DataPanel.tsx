/** A tree editor for the NBT of a block, an entity or the level. */

import { type Signal, useSignal } from "@preact/signals";
import { Braces, Check, ChevronDown, ChevronRight, Plus, Trash2, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TagRow } from "../api/replies";
import { counted } from "../format";
import { useAction, useQuery } from "../state/commands";
import { chooseTool, type DataTarget, dataTarget, tool } from "../state/workspace";
import { Button, Form, IconButton, Section } from "../ui/controls";
import { Empty, Failure, Outcome } from "../ui/feedback";
import { LongList } from "../ui/LongList";
import { BlockSummary, Holdings } from "./DataSummary";

/** The tag whose value is being typed, or to which one is being added. */
type Editing = { path: string; isAddition: boolean } | undefined;

interface ValueFormProps {
  label: string;
  initial: string;
  placeholder?: string;
  onSubmit: (text: string) => void;
  onCancel: () => void;
}

function ValueForm({
  label,
  initial,
  placeholder,
  onSubmit,
  onCancel,
}: ValueFormProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.select(), []);
  return (
    <Form class="row value-form" onSubmit={() => onSubmit(input.current?.value ?? "")}>
      <input
        ref={input}
        class="mono"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        defaultValue={initial}
        onKeyDown={({ key }) => key === "Escape" && onCancel()}
      />
      <IconButton icon={Check} label="Set" onClick={() => onSubmit(input.current?.value ?? "")} />
      <IconButton icon={X} label="Cancel" onClick={onCancel} />
    </Form>
  );
}

/** The rows whose parents are all unfolded. Rows come in the order of the tree. */
function visibleRows(rows: TagRow[], isUnfolded: (row: TagRow) => boolean): TagRow[] {
  let hiddenBelow = Infinity;
  return rows.filter((row) => {
    if (row.depth > hiddenBelow) {
      return false;
    }
    hiddenBelow = isUnfolded(row) ? Infinity : row.depth;
    return true;
  });
}

interface TagProps {
  row: TagRow;
  target: string;
  isUnfolded: boolean;
  onFold: () => void;
  editing: Signal<Editing>;
  run: (command: string) => void;
}

function Tag({ row, target, isUnfolded, onFold, editing, run }: TagProps): JSX.Element {
  const { path, name, depth, type, snbt, count } = row;
  const edit = (next: Editing) => (): void => {
    editing.value = next;
  };
  const add = (text: string): void =>
    run(
      type === "list"
        ? `/data modify ${target} ${path} append value ${text}`
        : path === ""
          ? `/data merge ${target} {${text}}`
          : `/data modify ${target} ${path} merge value {${text}}`,
    );
  const isParent = type === "list" || type === "compound";
  const Chevron = isUnfolded ? ChevronDown : ChevronRight;
  return (
    <li style={{ paddingLeft: `${depth * 12}px` }}>
      <div class="entry tag">
        <button
          type="button"
          class="list-item"
          title={`${path} (${type.replace("_", " ")})`}
          aria-expanded={isParent ? isUnfolded : undefined}
          onClick={isParent ? onFold : edit({ path, isAddition: false })}
        >
          <span class="chevron">{isParent && <Chevron size={13} />}</span>
          <span class="truncated name">{path === "" ? "All tags" : name}</span>
          <span class={`truncated mono ${isParent ? "muted" : type}`}>
            {isParent ? counted(count ?? 0, type === "list" ? "item" : "tag") : snbt}
          </span>
        </button>
        {isParent && (
          <IconButton
            icon={Plus}
            size={14}
            label={`Add to ${path || "the data"}`}
            onClick={edit({ path, isAddition: true })}
          />
        )}
        {path !== "" && (
          <IconButton
            icon={Trash2}
            size={14}
            label={`Remove ${path}`}
            onClick={() => run(`/data remove ${target} ${path}`)}
          />
        )}
      </div>
      {editing.value?.path === path &&
        (editing.value.isAddition ? (
          <ValueForm
            label="New tag"
            initial=""
            placeholder={type === "list" ? "value" : "name: value"}
            onSubmit={add}
            onCancel={edit(undefined)}
          />
        ) : (
          <ValueForm
            label={`Value of ${path}`}
            initial={snbt ?? ""}
            onSubmit={(text) => run(`/data modify ${target} ${path} set value ${text}`)}
            onCancel={edit(undefined)}
          />
        ))}
    </li>
  );
}

function Tree({ title, words, block }: DataTarget): JSX.Element {
  const { data } = useQuery<TagRow>(() => `/data get ${words}`);
  const [action, editing, toggled] = [
    useAction(),
    useSignal<Editing>(undefined),
    useSignal<string[]>([]),
  ];
  const isUnfolded = ({ path }: TagRow): boolean => (path === "") !== toggled.value.includes(path);
  const fold = (path: string): void => {
    toggled.value = toggled.value.includes(path)
      ? toggled.value.filter((it) => it !== path)
      : [...toggled.value, path];
  };
  const run = async (command: string): Promise<void> => {
    if ((await action.run(command)).reply.ok) {
      editing.value = undefined;
    }
  };
  return (
    <Section title={title}>
      {block && <BlockSummary block={block} />}
      {block && data?.ok === false ? (
        <p class="muted">It has no other data.</p>
      ) : (
        <Failure of={data} />
      )}
      <Holdings rows={data?.rows ?? []} />
      <Outcome of={action.reply} />
      <LongList label="Tags" items={visibleRows(data?.rows ?? [], isUnfolded)}>
        {(row) => (
          <Tag
            key={row.path}
            row={row}
            target={words}
            isUnfolded={isUnfolded(row)}
            onFold={() => fold(row.path)}
            editing={editing}
            run={run}
          />
        )}
      </LongList>
    </Section>
  );
}

export function DataPanel(): JSX.Element {
  return dataTarget.value ? (
    <Tree key={dataTarget.value.words} {...dataTarget.value} />
  ) : (
    <Empty icon={Braces} title="Nothing to show yet">
      Click a block or an entity. Search results, players and the world's settings open here too.
      {tool.value !== "inspect" && (
        <Button onClick={() => chooseTool("inspect")}>Take the inspection tool</Button>
      )}
    </Empty>
  );
}
