/** The rail of tools, and the options of the chosen one. */

import type { JSX } from "preact";
import { brushRadius, chooseTool, chunkMode, tool } from "../state/workspace";
import { bound, IconButton, Segments } from "../ui/controls";
import { TOOLS } from "./toolList";

const MODES = [
  ["select", "New"],
  ["add", "Add"],
  ["remove", "Subtract"],
] as const;

const MAX_BRUSH_RADIUS = 16;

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

export function ToolOptions(): JSX.Element | null {
  const entry = TOOLS.find(({ id }) => id === tool.value);
  if (entry === undefined || entry.id === "pan") {
    return null;
  }
  return (
    <div class="card row tool-options">
      <strong>{entry.label}</strong>
      {entry.hint ? (
        <span class="muted">{entry.hint}</span>
      ) : (
        <Segments label="What a drag does" options={MODES} {...bound(chunkMode)} />
      )}
      {entry.id === "brush" && (
        <label class="row muted">
          Size
          <input
            type="range"
            min={1}
            max={MAX_BRUSH_RADIUS}
            value={brushRadius.value}
            onInput={(event) => {
              brushRadius.value = event.currentTarget.valueAsNumber;
            }}
          />
        </label>
      )}
      {entry.id === "chunks" && <span class="muted">Shift adds, Alt subtracts</span>}
    </div>
  );
}
