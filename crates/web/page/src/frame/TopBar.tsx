import { ChevronDown, CircleHelp, Redo2, Search, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { dimensionTitle } from "../format";
import { enterDimension } from "../navigation";
import { announce, undo } from "../state/commands";
import { previewsEdits } from "../state/preferences";
import { editBlocker, isServer, world } from "../state/program";
import { opener } from "../state/workspace";
import { bound, Checkbox, ICON_SIZE, IconButton, Segments, Select } from "../ui/controls";
import { MODIFIER } from "./shortcuts";

/** With more dimensions, they are a menu. */
const MAX_SEGMENTS = 3;

export function TopBar(): JSX.Element | null {
  if (world.value === undefined) {
    return null;
  }
  const { name, path, version, dimensions, dimension } = world.value;
  const Dimensions = dimensions.length > MAX_SEGMENTS ? Select : Segments;
  const isBlocked = editBlocker.value !== undefined;
  return (
    <header class="top-bar">
      <div class="row">
        <button
          type="button"
          class="button quiet world-name"
          title={path}
          disabled={isServer.value}
          onClick={opener("worlds")}
        >
          <img src="icon.svg" alt="Worlds" width={22} height={22} />
          <h1 class="truncated">{name}</h1>
          <span class="muted">{version}</span>
          {!isServer.value && <ChevronDown size={14} />}
        </button>
        {dimensions.length > 1 && (
          <Dimensions
            label="Dimension"
            value={dimension}
            options={dimensions.map((id) => [id, dimensionTitle(id)])}
            onChange={(id) => enterDimension(id)}
          />
        )}
      </div>
      <button type="button" class="palette-button" onClick={opener("palette")}>
        <Search size={ICON_SIZE} />
        <span class="grow">Find a command</span>
        <kbd>{MODIFIER}+K</kbd>
      </button>
      <div class="row">
        <Checkbox label="Preview edits" {...bound(previewsEdits)} />
        <hr />
        <IconButton
          icon={Undo2}
          label="Undo"
          shortcut={`${MODIFIER}+Z`}
          disabled={isBlocked}
          onClick={undo}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          shortcut={`${MODIFIER}+Y`}
          disabled={isBlocked}
          onClick={() => announce("//redo")}
        />
        <hr />
        <IconButton icon={CircleHelp} label="Keys and help" shortcut="?" onClick={opener("keys")} />
      </div>
    </header>
  );
}
