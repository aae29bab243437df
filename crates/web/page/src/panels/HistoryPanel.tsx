/** The history that the page shares with the shell. */

import { History, Redo2, Undo2, UndoDot } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { HistoryRow } from "../api/replies";
import { ago, byteSize, counted } from "../format";
import { goTo } from "../navigation";
import { query, useAction, useQuery } from "../state/commands";
import { dimensionId, editBlocker } from "../state/program";
import { highlight } from "../state/workspace";
import { IconButton, Section } from "../ui/controls";
import { Empty, Failure, Outcome } from "../ui/feedback";
import { LongList } from "../ui/LongList";

function clearHighlight(): void {
  highlight.value = undefined;
}

function sizeOf({ changed, chunks, bytes }: HistoryRow): string[] {
  const amount = changed > 0 ? counted(changed, "block") : chunks > 0 && counted(chunks, "chunk");
  return [...(amount ? [amount] : []), byteSize(bytes)];
}

export function HistoryPanel(): JSX.Element {
  const { data } = useQuery<HistoryRow>(() => "//history");
  const { reply, isBusy, run } = useAction();
  useEffect(() => clearHighlight, []);
  const rows = data?.rows?.toSorted((a, b) => b.entry - a.entry);
  if (rows?.length === 0) {
    return (
      <Empty icon={History} title="No edits yet">
        Each edit from this page or the shell is listed here, and can be undone at any time.
      </Empty>
    );
  }
  const [done, disabled] = [
    rows?.filter((row) => !row.undone) ?? [],
    isBusy || editBlocker.value !== undefined,
  ];
  // The list may be older than an edit from the shell, so the entries are counted anew.
  const undoBackTo = async (first: number): Promise<void> => {
    const current = await query<HistoryRow>("//history").catch(() => undefined);
    const count = current?.rows?.filter((row) => !row.undone && row.entry >= first).length ?? 0;
    await run(count > 1 ? `//undo ${count}` : `//undo --entry ${first}`);
  };
  const entry = (row: HistoryRow): JSX.Element => {
    const point = (): void => {
      highlight.value = row.dimension === dimensionId.value ? (row.bounds ?? undefined) : undefined;
    };
    const later = done.indexOf(row);
    return (
      <li
        key={row.entry}
        class={row.undone ? "entry undone" : "entry"}
        onPointerEnter={point}
        onPointerLeave={clearHighlight}
      >
        <button
          type="button"
          class="list-item lines"
          title={row.command}
          onClick={() => row.bounds && goTo(row.bounds, row.dimension)}
        >
          <code class="truncated">{row.command}</code>
          <span class="muted small truncated">
            {[ago(new Date(row.time)), ...sizeOf(row)].join(" · ")}
          </span>
        </button>
        {later > 0 && (
          <IconButton
            icon={UndoDot}
            label="Undo only this"
            disabled={disabled}
            onClick={() => run(`//undo --entry ${row.entry}`)}
          />
        )}
        {row.undone ? (
          <IconButton
            icon={Redo2}
            label="Redo this"
            disabled={disabled}
            onClick={() => run(`//redo --entry ${row.entry}`)}
          />
        ) : (
          <IconButton
            icon={Undo2}
            label={later > 0 ? "Undo this and all later edits" : "Undo this"}
            disabled={disabled}
            onClick={() => undoBackTo(row.entry)}
          />
        )}
      </li>
    );
  };
  return (
    <Section title="History">
      <Failure of={data} />
      <Outcome of={reply} />
      <LongList label="Edits" items={rows ?? []}>
        {entry}
      </LongList>
    </Section>
  );
}
