/** The named places of a world: its spawn, players, zones and arenas. */

import { computed } from "@preact/signals";
import type { AreaRow, Bounds, Position } from "../api/replies";
import { playerName } from "../format";
import { positionFrom } from "../positions";
import * as layers from "./layers";
import { dimensionId } from "./program";

export interface Place {
  kind: "spawn" | "player" | "zone" | "arena";
  name: string;
  dimension: string;
  at: Position | Bounds;
}

function areas(kind: Place["kind"], rows: AreaRow[]): Place[] {
  return rows.flatMap(({ zone, arena, dimension, bounds }) =>
    bounds && dimension ? [{ kind, name: zone ?? arena ?? "", dimension, at: bounds }] : [],
  );
}

/** A player who is online is where the server says, and not where the world last saved them. */
function players(): Place[] {
  const online = layers.onlinePlayers.value;
  const saved = layers.players.value.filter((row) => !online.some(({ name }) => name === row.name));
  return [...online.map((player) => ({ ...player, uuid: "" })), ...saved].flatMap(
    ({ name, uuid, dimension, position }): Place[] =>
      position && dimension
        ? [
            {
              kind: "player",
              name: playerName({ name, uuid }),
              dimension,
              at: positionFrom((axis) => Math.floor(position[axis])),
            },
          ]
        : [],
  );
}

/** Those of all dimensions, and the spawn if it is in this one. */
export const places = computed((): Place[] => {
  const spawn = layers.mapIndex.value?.spawn;
  return [
    ...areas("zone", layers.zones.value),
    ...areas("arena", layers.arenas.value),
    ...(spawn
      ? [{ kind: "spawn", name: "Spawn", dimension: dimensionId.value, at: spawn } as const]
      : []),
    ...players(),
  ];
});

const SWITCHES = {
  spawn: layers.showsSpawn,
  player: layers.showsPlayers,
  zone: layers.showsZones,
  arena: layers.showsArenas,
};

export const shownPlaces = computed(() =>
  places.value.filter(
    ({ kind, dimension }) => dimension === dimensionId.value && SWITCHES[kind].value,
  ),
);
