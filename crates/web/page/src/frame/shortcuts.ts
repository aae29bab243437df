/** The keys. None acts while a field or a dialog has the focus. */

import { cancelDrag, holdSpace } from "../map/input";
import { setCeiling, ZOOM_STEP } from "../map/MapControls";
import { pan, showWholeDimension, zoom } from "../map/navigation";
import {
  announce,
  announcement,
  applyPreview,
  cancelJob,
  discardPreview,
  perform,
  undo,
} from "../state/commands";
import { isConsoleOpen } from "../state/preferences";
import { editBlocker, job, maxY, previewId } from "../state/program";
import { selection } from "../state/selection";
import { ceiling } from "../state/view";
import { chooseTool, opener } from "../state/workspace";
import { TOOLS } from "./toolList";

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

const PAN_PIXELS = 60;

interface Shortcut {
  label: string;
  /** As the list of keys shows them. */
  shown: string[];
  /** For each key in lower case, with `mod+` in front if Ctrl or ⌘ is held, what it does. */
  actions: Record<string, () => unknown>;
}

function toggleConsole(): void {
  isConsoleOpen.value = !isConsoleOpen.value;
}

function stepBack(): void {
  if (cancelDrag()) {
    return;
  }
  if (job.value) {
    void cancelJob();
  } else if (previewId.value !== undefined) {
    void discardPreview();
  } else if (announcement.value) {
    announcement.value = undefined;
  } else if (selection.value) {
    void perform("//desel");
  }
}

function panning(keys: string[], right: number, down: number): Shortcut["actions"] {
  return Object.fromEntries(
    keys.map((key) => [key, () => pan(right * PAN_PIXELS, down * PAN_PIXELS)]),
  );
}

const moveCeiling = (by: number) => (): void => setCeiling((ceiling.value ?? maxY.value) + by);
const redo = (): unknown => announce("//redo");
const zoomIn = (): void => zoom(ZOOM_STEP);

export const SHORTCUTS: Record<string, Shortcut[]> = {
  Map: [
    {
      label: "Move",
      shown: ["W A S D", "Arrows"],
      actions: {
        ...panning(["w", "arrowup"], 0, 1),
        ...panning(["s", "arrowdown"], 0, -1),
        ...panning(["a", "arrowleft"], 1, 0),
        ...panning(["d", "arrowright"], -1, 0),
      },
    },
    { label: "Move with any tool", shown: ["Right drag", "Space+drag"], actions: {} },
    {
      label: "Zoom",
      shown: ["Wheel", "+", "-"],
      actions: { "+": zoomIn, "=": zoomIn, "-": () => zoom(1 / ZOOM_STEP) },
    },
    { label: "Show everything", shown: ["0"], actions: { 0: showWholeDimension } },
    {
      label: "Lower or raise the top layer",
      shown: ["[", "]"],
      actions: { "[": moveCeiling(-1), "]": moveCeiling(1) },
    },
    { label: "Go to", shown: ["G"], actions: { g: opener("goTo") } },
  ],
  Tools: TOOLS.map(({ id, label, key }) => ({
    label,
    shown: [key],
    actions: { [key.toLowerCase()]: () => chooseTool(id) },
  })),
  Editing: [
    {
      label: "Apply the preview",
      shown: ["Enter"],
      actions: {
        enter: () => previewId.value !== undefined && !editBlocker.value && applyPreview(),
      },
    },
    { label: "Cancel or deselect", shown: ["Esc"], actions: { escape: stepBack } },
    { label: "Undo", shown: [`${MODIFIER}+Z`], actions: { "mod+z": undo } },
    { label: "Redo", shown: [`${MODIFIER}+Y`], actions: { "mod+y": redo, "mod+shift+z": redo } },
  ],
  Commands: [
    { label: "Find a command", shown: [`${MODIFIER}+K`], actions: { "mod+k": opener("palette") } },
    { label: "Console", shown: ["/"], actions: { "/": toggleConsole } },
    { label: "This list", shown: ["?"], actions: { "?": opener("keys") } },
  ],
};

const ACTIONS: Shortcut["actions"] = Object.assign(
  {},
  ...Object.values(SHORTCUTS).flatMap((group) => group.map((shortcut) => shortcut.actions)),
);

/** Whether the focused element has its own use for a key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  const matches = (selector: string): boolean =>
    target instanceof Element && target.matches(selector);
  return (
    document.querySelector("dialog[open]") !== null ||
    matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])") ||
    (key.startsWith("Arrow") && matches("input")) ||
    ((key === "Enter" || key === " ") && matches(":is(button, summary, input):focus-visible"))
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (isTaken(event)) {
    return;
  }
  // AltGr, which many layouts need for [ and ], arrives as Ctrl with Alt.
  const hasModifier = (event.ctrlKey && !event.altKey) || event.metaKey;
  const prefix = hasModifier ? `mod+${event.shiftKey ? "shift+" : ""}` : "";
  const action =
    event.key === " " ? () => holdSpace(true) : ACTIONS[prefix + event.key.toLowerCase()];
  if (action && !(event.altKey && event.key.startsWith("Arrow"))) {
    event.preventDefault();
    // A key that is still held from starting an edit must not apply it unseen.
    if (!(event.repeat && (hasModifier || ["Enter", "Escape"].includes(event.key)))) {
      action();
    }
  }
}

export function listenToKeys(): () => void {
  const controller = new AbortController();
  const options = { signal: controller.signal };
  addEventListener("keydown", onKeyDown, options);
  addEventListener("keyup", ({ key }) => key === " " && holdSpace(false), options);
  addEventListener("blur", () => holdSpace(false), options);
  return () => controller.abort();
}
