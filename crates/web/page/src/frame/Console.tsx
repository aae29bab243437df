/** The commands that have run, and a prompt for more. */

import { useSignal } from "@preact/signals";
import { Check, ChevronRight, Copy, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { submit } from "../state/commands";
import { complete } from "../state/language";
import { log } from "../state/log";
import { isConsoleOpen } from "../state/preferences";
import { useResource } from "../state/resource";
import { keepInView, moveChoice } from "../ui/choice";
import { Button, Form, ICON_SIZE, IconButton } from "../ui/controls";

function close(): void {
  isConsoleOpen.value = false;
}

function Prompt(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const [text, isTyping, chosen] = [useSignal(""), useSignal(false), useSignal(-1)];
  /** How many commands back the user has gone with the Up key. */
  const recalled = useRef(0);
  const { data, isLoading } = useResource((abort) =>
    isTyping.value && text.value.trim() !== "" ? complete(text.value, abort) : undefined,
  );
  const candidates = data?.candidates.filter((it) => data.kept + it !== text.value) ?? [];

  const set = (value: string, typing: boolean): void => {
    [text.value, isTyping.value, chosen.value] = [value, typing, -1];
    input.current?.focus();
  };
  const accept = (candidate: string): void => set(`${data?.kept}${candidate}`, true);
  const recall = (step: number): void => {
    recalled.current = Math.min(Math.max(recalled.current + step, 0), log.value.length);
    set(recalled.current === 0 ? "" : (log.value.at(-recalled.current)?.command ?? ""), false);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const candidate = candidates[event.key === "Tab" ? Math.max(chosen.value, 0) : chosen.value];
    if ((event.key === "Tab" || event.key === "Enter") && candidate !== undefined) {
      event.preventDefault();
      if (!isLoading) {
        accept(candidate);
      }
    } else if (event.key === "Escape") {
      candidates.length > 0 ? set(text.value, false) : close();
    } else if (moveChoice(event, chosen, candidates.length) && candidates.length === 0) {
      event.preventDefault();
      recall(event.key === "ArrowUp" ? 1 : -1);
    }
  };
  const run = (): void => {
    if (text.value.trim() !== "") {
      void submit([text.value]);
      recalled.current = 0;
      set("", false);
    }
  };
  return (
    <Form class="row prompt" onSubmit={run}>
      {candidates.length > 0 && (
        <div
          class="card candidates mono"
          style={{ marginLeft: `${Math.min(data?.kept.length ?? 0, 60)}ch` }}
          role="listbox"
          aria-label="Completions"
        >
          {candidates.map((candidate, index) => (
            <button
              key={candidate}
              ref={index === chosen.value ? keepInView : undefined}
              type="button"
              role="option"
              tabIndex={-1}
              class="list-item"
              aria-selected={index === chosen.value}
              onClick={() => accept(candidate)}
            >
              {candidate}
            </button>
          ))}
        </div>
      )}
      <ChevronRight size={ICON_SIZE} />
      <input
        ref={input}
        class="mono"
        aria-label="Command"
        placeholder="Type a command, such as //set stone. Tab completes."
        spellcheck={false}
        autocomplete="off"
        value={text.value}
        onInput={(event) => set(event.currentTarget.value, true)}
        onKeyDown={onKeyDown}
      />
    </Form>
  );
}

export function Console(): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const copied = useSignal<number | undefined>(undefined);
  const last = log.value.at(-1)?.id;
  useLayoutEffect(() => {
    if (last !== undefined) {
      list.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
    }
  }, [last]);
  const copy = async (): Promise<void> => {
    const lines = log.value.filter((entry) => entry.ok).map((entry) => `${entry.command}\n`);
    await navigator.clipboard.writeText(lines.join(""));
    copied.value = last;
  };
  return (
    <section class="console" aria-label="Console">
      <header class="row">
        <h3 class="grow">Console</h3>
        <Button
          kind="quiet"
          icon={last !== undefined && copied.value === last ? Check : Copy}
          title="Copies the commands that worked, for chunkwright edit -f"
          disabled={last === undefined}
          onClick={copy}
        >
          Copy as a script
        </Button>
        <IconButton icon={X} label="Close the console" onClick={close} />
      </header>
      <ol ref={list} class="mono">
        {log.value.map(({ id, command, ok, message, warnings }) => (
          <li key={id} class={ok ? undefined : "failed"}>
            <pre>{command}</pre>
            <pre class="reply">{message}</pre>
            {warnings.length > 0 && <pre class="warning">{warnings.join("\n")}</pre>}
          </li>
        ))}
        {last === undefined && (
          <li class="muted">Whatever you do in the page shows here as a command.</li>
        )}
      </ol>
      <Prompt />
    </section>
  );
}
