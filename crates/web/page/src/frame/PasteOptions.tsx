/** Turning, flipping and moving the ghost, and pasting it. */

import {
  ArrowDown,
  ArrowUp,
  Check,
  FlipHorizontal2,
  FlipVertical2,
  RotateCcw,
  RotateCw,
} from "lucide-preact";
import type { JSX } from "preact";
import { sideOfScreen } from "../scene/navigation";
import {
  clip,
  flipClip,
  ghostBounds,
  hasSkirt,
  isPinned,
  nudgeGhost,
  type PasteHeight,
  paste,
  pasteHeight,
  skipsAir,
  takesEntities,
  turnClip,
} from "../state/clipboard";
import { editBlocker, job } from "../state/program";
import { chooseTool, panel } from "../state/workspace";
import { Button, bound, Checkbox, IconButton, type Options, Select } from "../ui/controls";

const HEIGHTS: Options<PasteHeight> = [
  ["pointer", "On the pointer"],
  ["settled", "Settled on the ground"],
  ["original", "At its own height"],
];

function showLibrary(): void {
  panel.value = "library";
}

/** The list gives up the focus, so that the arrows go on nudging the ghost. */
function chooseHeight(height: PasteHeight): void {
  pasteHeight.value = height;
  document.querySelector<HTMLElement>("select:focus")?.blur();
}

export function PasteOptions(): JSX.Element {
  if (clip.value === undefined) {
    return (
      <>
        <span class="muted">Copy something first, or drop a schematic here</span>
        <Button onClick={showLibrary}>Open the library</Button>
      </>
    );
  }
  const settles = pasteHeight.value === "settled";
  const heights = HEIGHTS.filter(([height]) => height !== "original" || clip.value?.origin);
  return (
    <>
      <span class="muted grow">
        {isPinned.value ? "Arrows nudge it, and a click moves it" : "Click to put it down"}
      </span>
      <Button title="Esc" onClick={() => chooseTool("pan")}>
        Cancel
      </Button>
      <Button
        kind="primary"
        icon={Check}
        title={editBlocker.value ?? "Enter"}
        disabled={!ghostBounds.value || !isPinned.value || job.value !== undefined}
        onClick={paste}
      >
        Paste here
      </Button>
      <div class="row second-row">
        <div class="row tight">
          <IconButton
            icon={RotateCcw}
            label="Turn left"
            shortcut="Shift+R"
            onClick={() => turnClip(-90)}
          />
          <IconButton
            icon={RotateCw}
            label="Turn right"
            shortcut="R"
            onClick={() => turnClip(90)}
          />
          <IconButton
            icon={FlipVertical2}
            label="Flip left and right"
            shortcut="F"
            onClick={() => flipClip(sideOfScreen(1))}
          />
          <IconButton
            icon={FlipHorizontal2}
            label="Flip upside down"
            onClick={() => flipClip({ axis: 1, sign: 1 })}
          />
          <IconButton
            icon={ArrowUp}
            label="Raise"
            shortcut="Page Up"
            disabled={settles}
            onClick={() => nudgeGhost({ axis: 1, sign: 1 })}
          />
          <IconButton
            icon={ArrowDown}
            label="Lower"
            shortcut="Page Down"
            disabled={settles}
            onClick={() => nudgeGhost({ axis: 1, sign: -1 })}
          />
        </div>
        <Select
          label="Height"
          options={heights}
          value={pasteHeight.value}
          onChange={chooseHeight}
        />
        <Checkbox label="Paste no air" {...bound(skipsAir)} />
        {clip.value.entities > 0 && <Checkbox label="Entities" {...bound(takesEntities)} />}
        {settles && <Checkbox label="Slope up to it" {...bound(hasSkirt)} />}
      </div>
    </>
  );
}
