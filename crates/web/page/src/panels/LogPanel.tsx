/** The block log: who changed what and where, and rolling it back. */

import { computed, signal } from "@preact/signals";
import { Redo2, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { BuilderCountRow, ChunkCountRow, LogRow } from "../api/replies";
import { line } from "../api/words";
import { ago, counted, dimensionTitle, grouped, parseState, titleOf } from "../format";
import { goTo } from "../navigation";
import { preview, useQuery } from "../state/commands";
import { loggedChanges } from "../state/layers";
import { dimensionId, job, sessionRevision, worldSignal } from "../state/program";
import { dependOn } from "../state/resource";
import { selection } from "../state/selection";
import { highlight } from "../state/workspace";
import { Button, bound, type Options, Section, SelectField } from "../ui/controls";
import { Failure, Spinner } from "../ui/feedback";
import { LongList } from "../ui/LongList";

const LISTED = 200;

const TIMES: Options<string> = [
  ["10m", "Last 10 minutes"],
  ["1h", "Last hour"],
  ["6h", "Last 6 hours"],
  ["1d", "Last day"],
  ["7d", "Last week"],
  ["30d", "Last 30 days"],
  ["36500d", "Any time"],
];
const ACTIONS: Options<string> = [
  ["", "All changes"],
  ["+block", "Blocks placed"],
  ["-block", "Blocks broken"],
  ["container", "Containers"],
  ["sign", "Signs"],
  ["entity", "Entities"],
];

const builder = worldSignal("");
const [time, action] = [signal("1d"), signal("")];

/** The parameters of `/co`, but for the builder. */
const anybody = computed(() =>
  line(
    `t:${time.value}`,
    selection.value ? "r:#we" : "r:#global",
    action.value && `a:${action.value}`,
  ),
);
const parameters = computed(() => line(builder.value && `u:${builder.value}`, anybody.value));

/** A lookup, which is made again when the selection may have changed. */
function lookup(...parts: string[]): string {
  if (selection.value) {
    dependOn(sessionRevision);
  }
  return line("/co lookup", ...parts);
}

function describe({ action, before, after, lines, items }: LogRow): string {
  const [old, now] = [before, after].map((it) => it && titleOf(parseState(it)?.name ?? it));
  const moved = items.map(
    ({ item, count }) => `${count > 0 ? "+" : "−"}${grouped(Math.abs(count))} ${titleOf(item)}`,
  );
  const contents = moved.length > 0 ? `: ${moved.join(", ")}` : "";
  if (action === "sign") {
    return `Wrote “${lines?.join(" ").trim()}”`;
  }
  if (action === "-block" || !now) {
    return `Broke ${old}${contents}`;
  }
  if (!old || /air$/i.test(old)) {
    return `Placed ${now}${contents}`;
  }
  return old === now ? `Changed ${now}${contents}` : `Replaced ${old} with ${now}${contents}`;
}

function Change({ row }: { row: LogRow }): JSX.Element {
  const { position, dimension, command } = row;
  const isHere = dimension === dimensionId.value;
  const point = (isOver: boolean) => (): void => {
    highlight.value = isOver && isHere ? { min: position, max: position } : undefined;
  };
  const details = [
    row.builder,
    ago(new Date(row.time)),
    position.join(", "),
    !isHere && dimensionTitle(dimension),
  ];
  return (
    <li
      class={row.undone ? "entry undone" : "entry"}
      onPointerEnter={point(true)}
      onPointerLeave={point(false)}
    >
      <button
        type="button"
        class="list-item lines"
        title={command ?? "By hand"}
        onClick={() => goTo(position, dimension)}
      >
        <span class="truncated">{describe(row)}</span>
        <span class="truncated muted small">{details.filter(Boolean).join(" · ")}</span>
      </button>
    </li>
  );
}

function BuilderField(): JSX.Element {
  const rows = useQuery<BuilderCountRow>(() => lookup(anybody.value, "#count")).data?.rows ?? [];
  const options = new Map([["", "Everybody"]]);
  for (const row of [{ builder: builder.value, count: 0 }, ...rows].filter((it) => it.builder)) {
    options.set(row.builder, `${row.builder} (${grouped(row.count)})`);
  }
  return <SelectField label="Builder" options={[...options]} {...bound(builder)} />;
}

export function LogPanel(): JSX.Element {
  const chunks = useQuery<ChunkCountRow>(() => lookup(parameters.value, "#chunks"));
  const { data: list } = useQuery<LogRow>(() => lookup(parameters.value, `--limit ${LISTED}`));
  useEffect(() => {
    loggedChanges.value = chunks.data?.rows;
    return () => {
      [loggedChanges.value, highlight.value] = [undefined, undefined];
    };
  }, [chunks.data]);
  const count = chunks.data?.count ?? 0;
  const where = selection.value ? "in the selection" : "in the world";
  return (
    <>
      <Section title="Who changed what">
        <BuilderField />
        <div class="row fill">
          <SelectField label="When" options={TIMES} {...bound(time)} />
          <SelectField label="What" options={ACTIONS} {...bound(action)} />
        </div>
        <div class="row" role="status">
          <strong class="grow">
            {chunks.data?.ok && `${count > 0 ? counted(count, "change") : "No change"} ${where}`}
          </strong>
          {chunks.isLoading && <Spinner />}
        </div>
        <Failure of={chunks.data} />
        <fieldset class="row fill" disabled={count === 0 || job.value !== undefined}>
          <Button
            kind="primary"
            icon={Undo2}
            title="Previews taking these changes back. Later work by others stays."
            onClick={() => preview(`/co rollback ${parameters.value}`)}
          >
            Roll back
          </Button>
          <Button
            icon={Redo2}
            title="Previews making these changes again, after a rollback"
            onClick={() => preview(`/co restore ${parameters.value}`)}
          >
            Restore
          </Button>
        </fieldset>
        {!selection.value && <p class="muted">Select an area to see only what happened there.</p>}
      </Section>
      {count > 0 && (
        <Section title={count > LISTED ? `The newest ${LISTED}` : "Changes"}>
          <LongList label="Changes" items={list?.rows ?? []}>
            {(row, index) => <Change key={String(index)} row={row} />}
          </LongList>
        </Section>
      )}
    </>
  );
}
