/** The controls that float over the map and the 3D view. */

import {
  ChevronDown,
  ChevronUp,
  Layers2,
  LocateFixed,
  Maximize,
  Minus,
  Navigation2,
  Plus,
} from "lucide-preact";
import type { JSX } from "preact";
import { showWholeDimension } from "../map/navigation";
import { moveCeiling, setCeiling, ZOOM_STEP, zoom } from "../navigation";
import { faceNorth } from "../scene/navigation";
import { maxY, minY } from "../state/program";
import { ceiling, is3d, orbit } from "../state/view";
import { lacksWebGl, opener, show3d } from "../state/workspace";
import { IconButton, Segments } from "../ui/controls";

const VIEWS = [
  ["map", "Map"],
  ["3d", "3D"],
] as const;

export function ViewSwitch(): JSX.Element | null {
  return lacksWebGl.value ? null : (
    <div class="card view-switch" title="The map or the 3D view (V)">
      <Segments
        label="View"
        options={VIEWS}
        value={is3d.value ? "3d" : "map"}
        onChange={(view) => show3d(view === "3d")}
      />
    </div>
  );
}

function Compass(): JSX.Element {
  return (
    <span class="compass" style={{ "--turn": `${-(orbit.value?.yaw ?? 0)}deg` }}>
      <IconButton icon={Navigation2} label="Face north" shortcut="0" onClick={faceNorth} />
    </span>
  );
}

export function ViewControls(): JSX.Element {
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
        <IconButton
          icon={ChevronUp}
          label="Show one more layer"
          shortcut="]"
          onClick={() => moveCeiling(1)}
        />
        <output class="small">{ceiling.value ?? "All"}</output>
        <IconButton
          icon={ChevronDown}
          label="Cut a layer away"
          shortcut="["
          onClick={() => moveCeiling(-1)}
        />
      </div>
      <div class="card button-column">
        <IconButton icon={Plus} label="Zoom in" shortcut="+" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton
          icon={Minus}
          label="Zoom out"
          shortcut="-"
          onClick={() => zoom(1 / ZOOM_STEP)}
        />
        {is3d.value ? (
          <Compass />
        ) : (
          <IconButton
            icon={Maximize}
            label="Show everything"
            shortcut="0"
            onClick={showWholeDimension}
          />
        )}
        <IconButton icon={LocateFixed} label="Go to" shortcut="G" onClick={opener("goTo")} />
      </div>
    </div>
  );
}
