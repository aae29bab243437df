/** The controls and the legend that float over the map. */

import { Layers2, LocateFixed, Maximize, Minus, Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { overlayName } from "../state/layers";
import { maxY, minY } from "../state/program";
import { ceiling } from "../state/view";
import { opener } from "../state/workspace";
import { IconButton } from "../ui/controls";
import { Swatch } from "../ui/feedback";
import { showWholeDimension, zoom } from "./navigation";
import { legend } from "./overlays";

export const ZOOM_STEP = 2;

export function setCeiling(y: number): void {
  ceiling.value = y >= maxY.value ? undefined : Math.max(y, minY.value);
}

export function MapControls(): JSX.Element {
  const top = ceiling.value ?? maxY.value;
  return (
    <div class="map-controls">
      <div class="card height-slider" title="The highest layer that is shown ([ and ])">
        <IconButton
          icon={Layers2}
          label="Show all layers"
          pressed={ceiling.value !== undefined}
          onClick={() => setCeiling(maxY.value)}
        />
        <input
          type="range"
          aria-label="Highest layer shown"
          min={minY.value}
          max={maxY.value}
          value={top}
          onInput={(event) => setCeiling(event.currentTarget.valueAsNumber)}
        />
        <output class="small">{ceiling.value ?? "All"}</output>
      </div>
      <div class="card button-column">
        <IconButton icon={Plus} label="Zoom in" shortcut="+" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton
          icon={Minus}
          label="Zoom out"
          shortcut="-"
          onClick={() => zoom(1 / ZOOM_STEP)}
        />
        <IconButton
          icon={Maximize}
          label="Show everything"
          shortcut="0"
          onClick={showWholeDimension}
        />
        <IconButton icon={LocateFixed} label="Go to" shortcut="G" onClick={opener("goTo")} />
      </div>
    </div>
  );
}

export function Legend(): JSX.Element | null {
  if (legend.value === undefined) {
    return null;
  }
  const hide = (): void => {
    overlayName.value = undefined;
  };
  return (
    <section class="card legend" aria-label="Legend">
      <header class="row">
        <h3 class="grow">{legend.value.title}</h3>
        <IconButton icon={X} size={14} label="Hide the overlay" onClick={hide} />
      </header>
      <ul>
        {legend.value.entries.map(([label, colour]) => (
          <li key={label} class="row">
            <Swatch colour={colour} />
            {label}
          </li>
        ))}
      </ul>
    </section>
  );
}
