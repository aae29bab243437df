/** Overlays, grids and markers. */

import type { JSX } from "preact";
import { capitalised } from "../format";
import { DIFFERENCE_TITLE, OVERLAYS } from "../map/overlays";
import { STATE_LABELS, STATE_STYLES } from "../map/terrain";
import * as layers from "../state/layers";
import { fetchLook, isPlain } from "../state/look";
import { useResource } from "../state/resource";
import { panel, show3d } from "../state/workspace";
import { bound, Checkbox, Section } from "../ui/controls";
import { Notice, Swatch } from "../ui/feedback";

function choose(name: string | undefined): void {
  layers.overlayName.value = name;
  if (name !== undefined) {
    show3d(false);
  }
  if (name === "difference" && layers.difference.value === undefined) {
    panel.value = "backups";
  }
}

function LookOptions(): JSX.Element {
  const { data } = useResource(fetchLook);
  return (
    <Section title="3D view">
      <Checkbox label="Entities" {...bound(layers.showsEntities)} />
      {data?.isAvailable && (
        <Checkbox
          label="The game's models and textures"
          value={!isPlain.value}
          onChange={(isUsed) => bound(isPlain).onChange(!isUsed)}
        />
      )}
      {data?.sources.map((path) => (
        <p key={path} class="muted small truncated" title={path}>
          {path}
        </p>
      ))}
      {data?.problem && <Notice tone="warning">{capitalised(data.problem)}</Notice>}
      {data?.isAvailable === false && (
        <p class="muted">
          No Minecraft was found, so blocks have the built-in look. Start with <code>--assets</code>{" "}
          and a client jar or a resource pack to use its textures.
        </p>
      )}
    </Section>
  );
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
      <LookOptions />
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
