/** What the map shows besides the terrain. */

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { get } from "../api/client";
import type { AreaRow, ChunkCountRow, DiffRow, PlayerRow } from "../api/replies";
import type { MapIndex, OnlinePlayer } from "../api/types";
import { query } from "./commands";
import { preference } from "./preferences";
import { dimensionId, filesRevision, isServer, worldPath } from "./program";
import { dependOn, resource } from "./resource";

const PLAYERS_POLL_MS = 1000;

export const showsChunkGrid = preference("showsChunkGrid", false);
export const showsRegionGrid = preference("showsRegionGrid", false);
export const showsSpawn = preference("showsSpawn", true);
export const showsPlayers = preference("showsPlayers", true);
export const showsZones = preference("showsZones", true);
export const showsArenas = preference("showsArenas", true);
export const showsEntities = preference("showsEntities", true);

/** The name of an entry of `OVERLAYS`, or `difference`. */
export const overlayName = signal<string | undefined>(undefined);

/** The rows of the latest `//diff`. */
export const difference = signal<DiffRow[] | undefined>(undefined);

/** What the log panel's filter finds in each chunk. While it is set, it is the map's overlay. */
export const loggedChanges = signal<ChunkCountRow[] | undefined>(undefined);

/** Names one dimension of one world. */
export const mapId = computed(() => `${dimensionId.value} ${worldPath.value}`);

export const indexResource = resource((abort) => {
  dependOn(filesRevision);
  const id = mapId.value;
  return worldPath.value === undefined
    ? undefined
    : get<MapIndex>("map", { dimension: dimensionId.value }, abort).then((it) => ({ ...it, id }));
});

/** The regions of the dimension that is shown. */
export const mapIndex = computed(() => {
  const { data } = indexResource.value;
  return data?.id === mapId.value ? data : undefined;
});

function rowsOf<Row>(command: string): ReadonlySignal<Row[]> {
  const reply = resource((abort) => {
    dependOn(filesRevision);
    return worldPath.value === undefined ? undefined : query<Row>(command, abort);
  });
  return computed(() => reply.value.data?.rows ?? []);
}

export const players = rowsOf<PlayerRow>("/players list");
export const zones = rowsOf<AreaRow>("//zone list");
export const arenas = rowsOf<AreaRow>("/arena list");

/** Those who are on the server now. */
export const onlinePlayers = signal<OnlinePlayer[]>([]);

async function pollPlayers(): Promise<void> {
  const latest = await get<OnlinePlayer[]>("players").catch(() => []);
  if (JSON.stringify(latest) !== JSON.stringify(onlinePlayers.value)) {
    onlinePlayers.value = latest;
  }
}

effect(() => {
  const poll = (): unknown => !document.hidden && pollPlayers();
  const timer = isServer.value ? setInterval(poll, PLAYERS_POLL_MS) : undefined;
  return () => clearInterval(timer);
});
