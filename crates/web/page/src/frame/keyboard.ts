/** Listening to the keys. None acts while a field or a dialog has the focus. */

import { holdSpace } from "../map/input";
import { pressFlightKey, releaseFlightKey, stopFlying } from "../scene/flight";
import { is3d } from "../state/view";
import { shortcutsFor } from "./shortcuts";

/** Whether the focused element has its own use for a key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  const matches = (selector: string): boolean =>
    target instanceof Element && target.matches(selector);
  return (
    document.querySelector("dialog[open]") !== null ||
    matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])") ||
    (/^(Arrow|Page)/.test(key) && matches("input")) ||
    ((key === "Enter" || key === " ") && matches(":is(button, summary, input):focus-visible"))
  );
}

function actionFor(
  { key, shiftKey }: KeyboardEvent,
  hasModifier: boolean,
): (() => unknown) | undefined {
  const shortcuts = Object.values(shortcutsFor(is3d.value)).flat();
  const find = (name: string) =>
    shortcuts.find(({ actions }) => Object.hasOwn(actions, name))?.actions[name];
  const [prefix, name] = [hasModifier ? "mod+" : "", key.toLowerCase()];
  // Keys such as ? are typed with Shift, which is then no part of their name.
  return (
    (shiftKey ? find(`${prefix}shift+${name}`) : undefined) ??
    (shiftKey && hasModifier ? undefined : find(prefix + name))
  );
}

function onKeyDown(event: KeyboardEvent): void {
  // AltGr, which many layouts need for [ and ], arrives as Ctrl with Alt.
  const hasModifier = (event.ctrlKey && !event.altKey) || event.metaKey;
  const copiesText = hasModifier && event.key === "c" && getSelection()?.isCollapsed === false;
  if (isTaken(event) || copiesText || (event.altKey && event.key.startsWith("Arrow"))) {
    return;
  }
  // While ⌘ is held, a Mac reports no key's release.
  if (hasModifier) {
    stopFlying();
  } else if (is3d.value && pressFlightKey(event)) {
    event.preventDefault();
    return;
  }
  const action = event.key === " " ? () => holdSpace(true) : actionFor(event, hasModifier);
  if (action) {
    event.preventDefault();
    // A key that is still held from starting an edit must not apply it unseen.
    if (!(event.repeat && (hasModifier || ["Enter", "Escape", "v"].includes(event.key)))) {
      action();
    }
  }
}

function onKeyUp(event: KeyboardEvent): void {
  releaseFlightKey(event);
  if (event.key === " ") {
    holdSpace(false);
  }
}

function releaseKeys(): void {
  holdSpace(false);
  stopFlying();
}

export function listenToKeys(): () => void {
  const controller = new AbortController();
  const options = { signal: controller.signal };
  addEventListener("keydown", onKeyDown, options);
  addEventListener("keyup", onKeyUp, options);
  addEventListener("blur", releaseKeys, options);
  return () => controller.abort();
}
