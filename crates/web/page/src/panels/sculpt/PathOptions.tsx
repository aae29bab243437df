import { Spline } from "lucide-preact";
import type { JSX } from "preact";
import { counted } from "../../format";
import {
  buildPath,
  canBuildPath,
  followsGround,
  pathDepth,
  pathKind,
  pathWidth,
} from "../../state/path";
import { points, removeLastPoint } from "../../state/points";
import { chooseTool, tool } from "../../state/workspace";
import { Button, bound, Checkbox, Segments, Slider } from "../../ui/controls";
import { MaterialField } from "../MaterialField";

const KINDS = [
  ["road", "Road"],
  ["river", "River"],
  ["other", "Own material"],
] as const;

export function PathOptions(): JSX.Element {
  return (
    <>
      <Segments label="Kind of path" options={KINDS} {...bound(pathKind)} />
      {pathKind.value === "other" && <MaterialField />}
      <Slider label="Width" min={1} max={32} {...bound(pathWidth)} />
      {pathKind.value === "river" && (
        <Slider label="Depth" min={1} max={12} {...bound(pathDepth)} />
      )}
      <Checkbox label="Follow the ground" {...bound(followsGround)} />
      <p class="muted">
        {points.value.length === 0
          ? "Click the points that it should run through. It bends smoothly between them."
          : `It has ${counted(points.value.length, "point")}.`}
      </p>
      {tool.value === "sculpt" ? (
        <div class="row fill">
          <Button kind="primary" icon={Spline} disabled={!canBuildPath.value} onClick={buildPath}>
            Build
          </Button>
          <Button disabled={points.value.length === 0} onClick={removeLastPoint}>
            Remove last
          </Button>
        </div>
      ) : (
        <Button kind="primary" onClick={() => chooseTool("sculpt")}>
          Start a path
        </Button>
      )}
    </>
  );
}
