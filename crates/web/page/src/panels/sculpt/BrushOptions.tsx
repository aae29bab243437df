import {
  ArrowDownToLine,
  ArrowUpFromLine,
  Blend,
  Circle,
  Eraser,
  type LucideIcon,
  Minus,
  Paintbrush,
  Snowflake,
  SquareTerminal,
  TreePine,
  Waves,
} from "lucide-preact";
import type { JSX } from "preact";
import {
  BRUSHES,
  type BrushName,
  brush,
  brushMask,
  brushName,
  MAX_RADIUS,
  previewsStrokes,
  radius,
  strength,
  trees,
} from "../../state/sculpting";
import { is3d } from "../../state/view";
import { chooseTool, lacksWebGl, openCommandForm, tool } from "../../state/workspace";
import { BlockField } from "../../ui/BlockField";
import { Button, bound, Checkbox, Slider, Tile } from "../../ui/controls";
import { Notice } from "../../ui/feedback";
import { CompletedField } from "../../ui/suggestions";
import { MaterialField } from "../MaterialField";

const ICONS: Record<BrushName, LucideIcon> = {
  raise: ArrowUpFromLine,
  lower: ArrowDownToLine,
  flatten: Minus,
  smooth: Waves,
  blend: Blend,
  ball: Circle,
  erase: Eraser,
  paint: Paintbrush,
  forest: TreePine,
  snow: Snowflake,
  typed: SquareTerminal,
};

function choose(name: BrushName): void {
  brushName.value = name;
  chooseTool("sculpt");
}

function Settings(): JSX.Element {
  if (brush.value === undefined) {
    return (
      <>
        <p class="muted">
          Paints with the brush that the last <code>/brush</code> command has chosen.
        </p>
        <Button onClick={() => openCommandForm("/brush ")}>Choose among all brushes</Button>
      </>
    );
  }
  const { about, uses } = brush.value;
  return (
    <>
      <p class="muted">{about}</p>
      <Slider label="Radius" min={1} max={MAX_RADIUS} {...bound(radius)} />
      {uses.includes("strength") && (
        <Slider label="Strength" min={1} max={10} {...bound(strength)} />
      )}
      {uses.includes("material") && <MaterialField />}
      {uses.includes("trees") && (
        <CompletedField label="Kinds of tree" before="//forest" {...bound(trees)} />
      )}
      <BlockField label="Only in place of" isMask placeholder="any block" {...bound(brushMask)} />
    </>
  );
}

export function BrushOptions(): JSX.Element {
  return (
    <>
      <fieldset class="tiles" aria-label="Brush">
        {(Object.keys(ICONS) as BrushName[]).map((name) => (
          <Tile
            key={name}
            icon={ICONS[name]}
            label={name === "typed" ? "Other" : BRUSHES[name].label}
            pressed={name === brushName.value}
            onClick={() => choose(name)}
          />
        ))}
      </fieldset>
      <Settings />
      <Checkbox label="Preview each stroke" {...bound(previewsStrokes)} />
      {lacksWebGl.value ? (
        <Notice tone="warning">
          Brushes are painted in 3D. Without it, type <code>{"//stroke"}</code> in the console.
        </Notice>
      ) : (
        !(tool.value === "sculpt" && is3d.value) && (
          <Button kind="primary" onClick={() => chooseTool("sculpt")}>
            Take the brush
          </Button>
        )
      )}
    </>
  );
}
