/** The user's choices, which the browser keeps between visits. */

import { effect, type Signal, signal } from "@preact/signals";

export function preference<T>(name: string, initial: T): Signal<T> {
  const stored = localStorage.getItem(name);
  const value = signal<T>(stored === null ? initial : JSON.parse(stored));
  effect(() => localStorage.setItem(name, JSON.stringify(value.value)));
  return value;
}

export const previewsEdits = preference("previewsEdits", true);
export const hasSeenHints = preference("hasSeenHints", false);
export const isConsoleOpen = preference("isConsoleOpen", false);
