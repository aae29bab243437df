/** The tools that landscapes are made with. */

import type { JSX } from "preact";
import { chooseTool, type SculptMode, sculptMode } from "../../state/workspace";
import { Section, Segments } from "../../ui/controls";
import { AreaTools } from "./AreaTools";
import { BrushOptions } from "./BrushOptions";
import { PathOptions } from "./PathOptions";
import { PictureOptions } from "./PictureOptions";

const MODES: Record<SculptMode, [label: string, options: () => JSX.Element]> = {
  brush: ["Brush", BrushOptions],
  path: ["Path", PathOptions],
  picture: ["Picture", PictureOptions],
  area: ["Area", AreaTools],
};

function choose(mode: SculptMode): void {
  sculptMode.value = mode;
  chooseTool("sculpt");
}

export function SculptPanel(): JSX.Element {
  const [, Options] = MODES[sculptMode.value];
  const options = Object.entries(MODES).map(
    ([mode, [label]]) => [mode as SculptMode, label] as const,
  );
  return (
    <Section title="Sculpt">
      <Segments
        label="Way of sculpting"
        options={options}
        value={sculptMode.value}
        onChange={choose}
      />
      <Options />
    </Section>
  );
}
