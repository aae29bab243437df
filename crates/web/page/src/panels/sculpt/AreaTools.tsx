import {
  ArrowDownToDot,
  Flower2,
  Layers,
  type LucideIcon,
  Mountain,
  Snowflake,
  TreePine,
  TriangleRight,
  Waves,
} from "lucide-preact";
import type { JSX } from "preact";
import { useAction } from "../../state/commands";
import { strength, trees } from "../../state/sculpting";
import { selection } from "../../state/selection";
import { bound, Slider, Tile } from "../../ui/controls";
import { Outcome } from "../../ui/feedback";
import { CompletedField } from "../../ui/suggestions";
import { SelectionNeeded } from "./SelectionNeeded";

const TOOLS: [label: string, icon: LucideIcon, about: string, command: () => string][] = [
  ["Smooth", Waves, "Evens out steps in the ground", () => `//smooth ${strength.value}`],
  ["Erode", Mountain, "Wears away edges", () => `//erode melt ${Math.ceil(strength.value / 3)}`],
  [
    "Edges",
    TriangleRight,
    "Eases the land around the selection into it",
    () => `//blendedge ${3 * strength.value}`,
  ],
  ["Fall", ArrowDownToDot, "Drops loose blocks", () => "//fall"],
  ["Soil", Layers, "Puts grass on dirt on stone", () => "//naturalize"],
  ["Forest", TreePine, "Grows trees", () => `//forest ${trees.value.trim()} ${strength.value}`],
  ["Plants", Flower2, "Scatters grass and flowers", () => `//flora ${5 * strength.value}`],
  ["Snow", Snowflake, "Covers the ground with snow, and freezes water", () => "/snow --selection"],
];

export function AreaTools(): JSX.Element {
  const { reply, isBusy, run } = useAction();
  return (
    <>
      <SelectionNeeded />
      <fieldset class="tiles" disabled={!selection.value || isBusy}>
        {TOOLS.map(([label, icon, about, command]) => (
          <Tile
            key={label}
            icon={icon}
            label={label}
            title={about}
            onClick={() => run(command())}
          />
        ))}
      </fieldset>
      <Slider label="Strength" min={1} max={10} {...bound(strength)} />
      <CompletedField label="Kinds of tree" before="//forest" {...bound(trees)} />
      <Outcome of={reply} />
    </>
  );
}
