/** The commands that have run in any tab, or through `/api/run`. */

import { effect, signal } from "@preact/signals";
import { get } from "../api/client";
import type { LogEntry } from "../api/types";
import { logRevision, worldPath } from "./program";
import { dependOn } from "./resource";

const MAX_ENTRIES = 1000;

export const log = signal<LogEntry[]>([]);

effect(() => {
  dependOn(worldPath);
  log.value = [];
});

effect(() => {
  if (!logRevision.value) {
    return;
  }
  const [known, controller] = [log.peek(), new AbortController()];
  get<LogEntry[]>("log", { id: known.at(-1)?.id ?? 0 }, controller.signal).then(
    (entries) => {
      log.value = [...known, ...entries].slice(-MAX_ENTRIES);
    },
    // The entries come with those of the next command.
    () => undefined,
  );
  return () => controller.abort();
});
