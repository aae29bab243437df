/** The map's colours. They must stand out from terrain, so most are the same in light and dark. */

import { signal } from "@preact/signals";

export const COLOURS = {
  selection: "#7fdcff",
  match: "#ffffff",
  changed: "#ffb020",
  added: "#2fd6a8",
  deleted: "#ff4757",
  ghost: "#c58bff",
  found: "#ffd83d",
  spawn: "#ff6b81",
  player: "#4c8dff",
  entity: "#f2a65a",
  zone: "#7ee787",
  arena: "#ff9f45",
  session: "#ffffff",
  /** Behind labels, and around lines. */
  shade: "#10141a",
};

/** A colour of the form `#rrggbb`, with an opacity from 0 to 1. */
export function translucent(colour: string, opacity: number): string {
  return `${colour}${Math.round(opacity * 255)
    .toString(16)
    .padStart(2, "0")}`;
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
export const isDark = signal(darkScheme.matches);
darkScheme.addEventListener("change", () => {
  isDark.value = darkScheme.matches;
});
