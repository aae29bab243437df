/** Overlays, grids and markers. */

import type { JSX } from "preact";
import { DIFFERENCE_TITLE, OVERLAYS } from "../map/overlays";
import { STATE_LABELS, STATE_STYLES } from "../map/terrain";
import * as layers from "../state/layers";
import { panel } from "../state/workspace";
import { bound, Checkbox, Section } from "../ui/controls";
import { Swatch } from "../ui/feedback";

function choose(name: string | undefined): void {
  layers.overlayName.value = name;
  if (name === "difference" && layers.difference.value === undefined) {
    panel.value = "backups";
  }
}

export function LayersPanel(): JSX.Element {
  const overlays = [
    [undefined, "None"],
    ...Object.entries(OVERLAYS).map(([name, { title }]) => [name, title]),
    ["difference", DIFFERENCE_TITLE],
  ];
  const states = Object.entries(STATE_STYLES.value).map(([state, { ground, line }]) => [
    STATE_LABELS[state as keyof typeof STATE_STYLES.value],
    line ? `repeating-linear-gradient(135deg, ${ground} 0 3px, ${line} 3px 5px)` : ground,
  ]);
  return (
    <>
      <Section title="Colour chunks by">
        <div class="columns">
          {overlays.map(([name, title]) => (
            <label key={title} class={name === "difference" ? "check wide" : "check"}>
              <input
                type="radio"
                name="overlay"
                checked={name === layers.overlayName.value}
                onChange={() => choose(name)}
              />
              {title}
            </label>
          ))}
        </div>
      </Section>
      <Section title="Show">
        <div class="columns">
          <Checkbox label="Chunk grid" {...bound(layers.showsChunkGrid)} />
          <Checkbox label="Region grid" {...bound(layers.showsRegionGrid)} />
          <Checkbox label="Spawn" {...bound(layers.showsSpawn)} />
          <Checkbox label="Players" {...bound(layers.showsPlayers)} />
          <Checkbox label="Zones" {...bound(layers.showsZones)} />
          <Checkbox label="Arenas" {...bound(layers.showsArenas)} />
        </div>
      </Section>
      <Section title="Chunks without a picture">
        <ul class="stack">
          {[[STATE_LABELS.missing, "var(--backdrop)"], ...states].map(([label, colour]) => (
            <li key={label} class="row">
              <Swatch colour={colour ?? ""} />
              {label}
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
