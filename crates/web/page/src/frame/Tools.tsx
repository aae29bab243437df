/** The rail of tools, and the options of the chosen one. */

import type { ComponentChildren, JSX } from "preact";
import { firstBlock } from "../scene/gestures";
import { canClosePolygon, closePolygon } from "../state/points";
import { is3d } from "../state/view";
import {
  brushRadius,
  chooseTool,
  chunkMode,
  eyedropper,
  MAP_SHAPES,
  type SculptMode,
  type SelectionShape,
  sculptMode,
  selectionShape,
  type Tool,
  tool,
} from "../state/workspace";
import { Button, bound, IconButton, Segments, Slider } from "../ui/controls";
import { PasteOptions } from "./PasteOptions";
import { SHAPES, TOOLS } from "./toolList";

const MODES = [
  ["select", "New"],
  ["add", "Add"],
  ["remove", "Subtract"],
] as const;

const MAX_BRUSH_RADIUS = 16;

const SCULPT_HINTS: Record<SculptMode, string> = {
  brush: "Drag to paint a stroke, and drag with the right button to look around",
  path: "Click along the path, and then press Enter",
  picture: "Drag to select where the picture goes",
  area: "Drag to select the area",
};

export function ToolRail(): JSX.Element {
  return (
    <div
      class="card button-column tool-rail"
      role="toolbar"
      aria-label="Tools"
      aria-orientation="vertical"
    >
      {TOOLS.map(({ id, icon, label, key }) => (
        <IconButton
          key={id}
          icon={icon}
          size={19}
          label={label}
          shortcut={key}
          pressed={tool.value === id}
          onClick={() => chooseTool(id)}
        />
      ))}
    </div>
  );
}

function Hint({ children }: { children: ComponentChildren }): JSX.Element {
  return <span class="muted truncated">{children}</span>;
}

function hintFor(shape: SelectionShape): string {
  if (firstBlock.value) {
    return shape === "box" ? "Click the opposite corner" : "Click a block on its edge";
  }
  return shape === "box" && !is3d.value ? "Drag a box, or drag its edges" : SHAPES[shape].hint;
}

function ShapeOptions(): JSX.Element {
  const shapes = is3d.value ? (Object.keys(SHAPES) as SelectionShape[]) : MAP_SHAPES;
  return (
    <>
      <fieldset class="row tight" aria-label="Shape">
        {shapes.map((shape) => (
          <IconButton
            key={shape}
            icon={SHAPES[shape].icon}
            label={SHAPES[shape].label}
            pressed={shape === selectionShape.value}
            onClick={() => bound(selectionShape).onChange(shape)}
          />
        ))}
      </fieldset>
      <Hint>{hintFor(selectionShape.value)}</Hint>
      {canClosePolygon.value && (
        <Button kind="primary" title="Enter" onClick={closePolygon}>
          Finish
        </Button>
      )}
    </>
  );
}

function ChunkModes(): JSX.Element {
  return <Segments label="What a drag does" options={MODES} {...bound(chunkMode)} />;
}

const OPTIONS: Partial<Record<Tool, () => JSX.Element>> = {
  blocks: ShapeOptions,
  sculpt: () => <Hint>{SCULPT_HINTS[sculptMode.value]}</Hint>,
  paste: PasteOptions,
  chunks: () => (
    <>
      <ChunkModes />
      <Hint>Shift adds, Alt subtracts</Hint>
    </>
  ),
  brush: () => (
    <>
      <ChunkModes />
      <Slider label="Size" min={1} max={MAX_BRUSH_RADIUS} {...bound(brushRadius)} />
    </>
  ),
  inspect: () => <Hint>Click a block{is3d.value && " or an entity"} to see its data</Hint>,
  place: () => <Hint>Click where typed commands should act</Hint>,
};

export function ToolOptions(): JSX.Element | null {
  const [title, Options] = eyedropper.value
    ? ["Eyedropper", () => <Hint>Click a block to take it</Hint>]
    : [TOOLS.find(({ id }) => id === tool.value)?.label, OPTIONS[tool.value]];
  return Options ? (
    <section class="card row tool-options" aria-label="Tool options">
      <strong>{title}</strong>
      <Options />
    </section>
  ) : null;
}
