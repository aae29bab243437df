/** The program's state, which every tab follows. The page keeps no copy that it changes itself. */

import { computed, type Signal, signal } from "@preact/signals";
import { get, hasToken, Refusal } from "../api/client";
import type { State } from "../api/types";

const RETRY_MS = 2000;

export const connection = signal<"starting" | "connected" | "refused" | "gone">("starting");
export const program = signal<State | undefined>(undefined);

export const world = computed(() => program.value?.world ?? undefined);
export const isServer = computed(() => program.value?.isServer ?? false);
export const job = computed(() => program.value?.job ?? undefined);

// Each of these is a plain value, so it wakes its readers only when it has really changed.
export const worldPath = computed(() => world.value?.path);
export const dimensionId = computed(() => world.value?.dimension ?? "");
export const filesRevision = computed(() => world.value?.filesRevision);
export const sessionRevision = computed(() => world.value?.sessionRevision);
export const logRevision = computed(() => world.value?.logRevision);
export const previewId = computed(() => world.value?.preview?.id);
export const minY = computed(() => world.value?.height[0] ?? 0);
export const maxY = computed(() => world.value?.height[1] ?? 0);

/** A value of this tab's that belongs to the open world, and is reset when another is opened. */
export function worldSignal<T>(initial: T): Signal<T> {
  const value = signal(initial);
  worldPath.subscribe(() => {
    value.value = initial;
  });
  return value;
}

/** Why no edit can be applied now, if so. */
export const editBlocker = computed(() => {
  if (program.value?.isReadOnly) {
    return "The world was opened read-only.";
  }
  return world.value?.isLocked ? "The game or another program has this world open." : undefined;
});

/** States come by two routes, so an older one may arrive after a newer. */
export function takeState(state: State): void {
  if (state.revision >= (program.peek()?.revision ?? 0)) {
    program.value = state;
  }
}

/** Asks for each next state, until the program refuses the token. */
export async function followProgram(): Promise<void> {
  while (hasToken()) {
    try {
      const after = connection.value === "connected" ? program.value?.revision : undefined;
      takeState(await get<State>("state", { after }));
      connection.value = "connected";
      await untilVisible();
    } catch (error) {
      if (error instanceof Refusal) {
        break;
      }
      connection.value = "gone";
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  connection.value = "refused";
}

/** A browser has only six connections to one host, so hidden tabs must not hold any. */
async function untilVisible(): Promise<void> {
  if (document.hidden) {
    await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
  }
}
