/** Finds any command by name, and gives a form for it. */

import { useSignal } from "@preact/signals";
import { Search } from "lucide-preact";
import type { JSX } from "preact";
import type { CommandEntry } from "../api/types";
import { commands } from "../state/language";
import { closeDialog } from "../state/workspace";
import { keepInView, moveChoice } from "../ui/choice";
import { SearchField } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Empty } from "../ui/feedback";
import { CommandForm } from "./CommandForm";

/** Lower is better: the name itself, its start, any part of it, and then words of the summary. */
function rank({ name, summary, group }: CommandEntry, search: string): number {
  const bare = name.toLowerCase().replace(/^\/+/, "");
  const text = `${bare} ${summary} ${group}`.toLowerCase();
  const hasWords = search.split(/\s+/).every((word) => text.includes(word));
  return [bare === search, bare.startsWith(search), bare.includes(search), hasWords].indexOf(true);
}

/** It opens on the form of `command`, or else on a search for it. */
export function Palette({ command }: { command?: string }): JSX.Element {
  const opened = useSignal(commands.value.find(({ name }) => name === command));
  const [typed, chosen] = [useSignal(opened.value ? "" : (command ?? "")), useSignal(0)];
  if (opened.value) {
    const goBack = (): void => {
      opened.value = undefined;
    };
    return <CommandForm command={opened.value} onBack={goBack} />;
  }
  const search = typed.value.trim().toLowerCase().replace(/^\/+/, "");
  const found = commands.value
    .filter((entry) => rank(entry, search) >= 0)
    .sort((a, b) => rank(a, search) - rank(b, search));
  const header = (
    <SearchField
      label="Find a command"
      placeholder="Find a command, by its name or by what it does"
      value={typed.value}
      onChange={(text) => {
        [typed.value, chosen.value] = [text, 0];
      }}
      onKeyDown={(event) => {
        if (!moveChoice(event, chosen, found.length) && event.key === "Enter") {
          event.preventDefault();
          opened.value = found[chosen.value];
        }
      }}
    />
  );
  return (
    <Dialog title="Commands" header={header} onClose={closeDialog}>
      <div class="list" role="listbox" aria-label="Commands">
        {found.map((entry, index) => (
          <button
            key={entry.name + entry.summary}
            ref={index === chosen.value ? keepInView : undefined}
            type="button"
            role="option"
            class="list-item command"
            aria-selected={index === chosen.value}
            onClick={() => {
              opened.value = entry;
            }}
          >
            <code>{entry.name}</code>
            <span class="truncated muted">{entry.summary.replaceAll("`", "")}</span>
          </button>
        ))}
      </div>
      {found.length === 0 && (
        <Empty icon={Search} title="No such command">
          Try another word for it.
        </Empty>
      )}
    </Dialog>
  );
}
