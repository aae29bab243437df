/** What each key does, and how the list of keys describes it. */

import * as mapInput from "../map/input";
import { pan, showWholeDimension } from "../map/navigation";
import { moveCeiling, ZOOM_STEP, zoom } from "../navigation";
import type { Side } from "../positions";
import * as sceneInput from "../scene/input";
import { faceNorth, sideOfScreen, turn } from "../scene/navigation";
import { copySelection, flipClip, nudgeGhost, paste, turnClip } from "../state/clipboard";
import {
  announce,
  announcement,
  applyPreview,
  cancelJob,
  discardPreview,
  perform,
  undo,
} from "../state/commands";
import { buildPath, canBuildPath } from "../state/path";
import { canClosePolygon, closePolygon, points, removeLastPoint } from "../state/points";
import { isConsoleOpen } from "../state/preferences";
import { editBlocker, job, previewId } from "../state/program";
import { resizeSelection, selection, shiftSelection } from "../state/selection";
import { is3d } from "../state/view";
import { chooseTool, eyedropper, isSelecting, opener, show3d, tool } from "../state/workspace";
import { TOOLS } from "./toolList";

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

const PAN_PIXELS = 60;
const TURN_DEGREES = 7.5;
const [UP, DOWN]: [Side, Side] = [
  { axis: 1, sign: 1 },
  { axis: 1, sign: -1 },
];

interface Shortcut {
  label: string;
  /** As the list of keys shows them. */
  shown: string[];
  /** For each key in lower case, with `mod+` for Ctrl or ⌘ and `shift+` in front, what it does. */
  actions: Record<string, () => unknown>;
}

function toggleConsole(): void {
  isConsoleOpen.value = !isConsoleOpen.value;
}

function stepBack(): void {
  if (mapInput.cancelDrag() || sceneInput.cancelDrag()) {
    return;
  }
  if (job.value) {
    void cancelJob();
  } else if (eyedropper.value) {
    eyedropper.value = undefined;
  } else if (previewId.value !== undefined) {
    void discardPreview();
  } else if (points.value.length > 0) {
    points.value = [];
  } else if (tool.value === "paste") {
    chooseTool("pan");
  } else if (announcement.value) {
    announcement.value = undefined;
  } else if (selection.value) {
    void perform("//desel");
  }
}

function confirm(): unknown {
  if (previewId.value !== undefined) {
    return !editBlocker.value && applyPreview();
  }
  if (tool.value === "paste") {
    return !job.value && paste();
  }
  return canClosePolygon.value ? closePolygon() : canBuildPath.value && buildPath();
}

/** Moves the ghost or the selection, whichever the tool is for. Says whether there was one. */
function nudge(side: Side): boolean {
  if (tool.value === "paste") {
    nudgeGhost(side);
  } else if (isSelecting.value && selection.value) {
    void shiftSelection(side);
  } else {
    return false;
  }
  return true;
}

function moveCamera(right: number, down: number): void {
  if (is3d.value) {
    turn(right * TURN_DEGREES, down * TURN_DEGREES);
  } else {
    pan(-right * PAN_PIXELS, -down * PAN_PIXELS);
  }
}

const ARROWS = [
  ["arrowup", 0, -1],
  ["arrowright", 1, 0],
  ["arrowdown", 0, 1],
  ["arrowleft", -1, 0],
] as const;

const redo = (): unknown => announce("//redo");
const zoomIn = (): void => zoom(ZOOM_STEP);
const whilePasting = (action: () => unknown) => (): unknown => tool.value === "paste" && action();

const ANY_VIEW: Shortcut[] = [
  {
    label: "Zoom",
    shown: ["Wheel", "+", "-"],
    actions: { "+": zoomIn, "=": zoomIn, "-": () => zoom(1 / ZOOM_STEP) },
  },
  {
    label: "Lower or raise the top layer",
    shown: ["[", "]"],
    actions: { "[": () => moveCeiling(-1), "]": () => moveCeiling(1) },
  },
  { label: "Go to", shown: ["G"], actions: { g: opener("goTo") } },
  { label: "Map or 3D view", shown: ["V"], actions: { v: () => show3d(!is3d.value) } },
];

const MAP: Shortcut[] = [
  {
    label: "Move",
    shown: ["W A S D", "Arrows"],
    actions: Object.fromEntries(
      ARROWS.map(([, right, down], index) => ["wdsa"[index], () => moveCamera(right, down)]),
    ),
  },
  { label: "Move with any tool", shown: ["Right drag", "Space+drag"], actions: {} },
  { label: "Show everything", shown: ["0"], actions: { 0: showWholeDimension } },
  ...ANY_VIEW,
];

const SCENE: Shortcut[] = [
  { label: "Orbit", shown: ["Right drag", "Alt+drag", "Arrows"], actions: {} },
  { label: "Move with any tool", shown: ["Middle drag", "Shift+drag"], actions: {} },
  { label: "Fly, faster with Shift", shown: ["W A S D"], actions: {} },
  { label: "Fly up and down", shown: ["Space", "E", "Q"], actions: {} },
  { label: "Take a block as the material", shown: ["Middle click"], actions: {} },
  { label: "Face north", shown: ["0"], actions: { 0: faceNorth } },
  ...ANY_VIEW,
];

const ELSEWHERE: Record<string, Shortcut[]> = {
  Tools: TOOLS.flatMap(({ id, label, key }) =>
    key ? [{ label, shown: [key], actions: { [key.toLowerCase()]: () => chooseTool(id) } }] : [],
  ),
  "Selection and clipboard": [
    {
      label: "Nudge",
      shown: ["Arrows", "Page Up", "Page Down"],
      actions: {
        ...Object.fromEntries(
          ARROWS.map(([key, right, down], index) => [
            key,
            () => nudge(sideOfScreen(index)) || moveCamera(right, down),
          ]),
        ),
        pageup: () => nudge(UP),
        pagedown: () => nudge(DOWN),
      },
    },
    {
      label: "Resize the selection",
      shown: ["Shift+nudge"],
      actions: {
        "shift+arrowup": () => resizeSelection(sideOfScreen(0), 1),
        "shift+arrowdown": () => resizeSelection(sideOfScreen(0), -1),
        "shift+arrowright": () => resizeSelection(sideOfScreen(1), 1),
        "shift+arrowleft": () => resizeSelection(sideOfScreen(1), -1),
        "shift+pageup": () => resizeSelection(UP, 1),
        "shift+pagedown": () => resizeSelection(UP, -1),
      },
    },
    {
      label: "Copy, cut, paste",
      shown: ["C", "X", "V"].map((key) => `${MODIFIER}+${key}`),
      actions: {
        "mod+c": () => copySelection("//copy"),
        "mod+x": () => copySelection("//cut"),
        "mod+v": () => chooseTool("paste"),
      },
    },
    {
      label: "Turn or flip the paste",
      shown: ["R", "F"],
      actions: {
        r: whilePasting(() => turnClip(90)),
        "shift+r": whilePasting(() => turnClip(-90)),
        f: whilePasting(() => flipClip(sideOfScreen(1))),
      },
    },
    {
      label: "Take back the last point",
      shown: ["Backspace"],
      actions: { backspace: removeLastPoint },
    },
  ],
  Editing: [
    { label: "Apply or finish", shown: ["Enter"], actions: { enter: confirm } },
    { label: "Cancel or deselect", shown: ["Esc"], actions: { escape: stepBack } },
    { label: "Undo", shown: [`${MODIFIER}+Z`], actions: { "mod+z": undo } },
    { label: "Redo", shown: [`${MODIFIER}+Y`], actions: { "mod+y": redo, "mod+shift+z": redo } },
    { label: "Find a command", shown: [`${MODIFIER}+K`], actions: { "mod+k": opener("palette") } },
    { label: "Console", shown: ["/"], actions: { "/": toggleConsole } },
    { label: "This list", shown: ["?"], actions: { "?": opener("keys") } },
  ],
};

export function shortcutsFor(isIn3d: boolean): Record<string, Shortcut[]> {
  return { ...(isIn3d ? { "3D view": SCENE } : { Map: MAP }), ...ELSEWHERE };
}
