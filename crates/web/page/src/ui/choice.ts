/** Moving through a list with the arrow keys, while the focus stays in a field. */

import type { Signal } from "@preact/signals";

/** Handles Up and Down, and says whether the key was one of them. */
export function moveChoice(event: KeyboardEvent, index: Signal<number>, count: number): boolean {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step !== undefined && count > 0) {
    event.preventDefault();
    index.value = index.value < 0 && step < 0 ? count - 1 : (index.value + step + count) % count;
  }
  return step !== undefined;
}

/** The `ref` of the chosen item. */
export function keepInView(element: Element | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
