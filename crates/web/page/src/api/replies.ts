/** Commands' replies, as `docs/reference/scripting.md` describes them. */

export type Position = [x: number, y: number, z: number];

export interface Bounds {
  min: Position;
  max: Position;
}

/** Chunks in squares of 32 by 32: each square's x and z, and a row of bits for each z. */
export type Squares = [number, number, number[]][];

export interface Reply<Row = unknown> {
  ok: boolean;
  message: string;
  warnings?: string[];
  rows?: Row[];
  bounds?: Bounds;
  value?: unknown;
  count?: number;
  chunks?: number;
  bytes?: number;
  regions?: Squares;
}

export interface HistoryRow {
  entry: number;
  command: string;
  time: string;
  changed: number;
  chunks: number;
  bytes: number;
  dimension: string;
  bounds: Bounds | null;
  undone: boolean;
}

export interface FindRow {
  dimension: string;
  position: Position;
  bounds?: Bounds;
  uuid?: string | null;
  block?: string;
  item?: string;
  /** The type of the entity that was found. */
  type?: string;
  /** The entity or the player that holds what was found. */
  entity?: string;
  player?: string;
  inside?: string[];
  text?: string;
  command?: string;
  mob?: string;
  name?: string;
  count?: number;
  materials?: BlockCountRow[];
}

export interface BlockCountRow {
  block: string;
  count: number;
}

export interface EntityCountRow {
  type: string;
  count: number;
}

export interface PlayerRow {
  /** The UUID, if no name is known. */
  name: string;
  uuid: string;
  dimension: string | null;
  position: Position | null;
}

/** A zone or an arena. */
export interface AreaRow {
  zone?: string;
  arena?: string;
  dimension: string | null;
  bounds?: Bounds | null;
}

export interface RuleRow {
  name: string;
  value: boolean | number | string;
}

export interface TagRow {
  path: string;
  name: string | number;
  depth: number;
  type: string;
  snbt?: string;
  count?: number;
}

export interface BackupRow {
  name: string;
  time: string;
  bytes: number | null;
}

export interface ChunkRow {
  chunk: [number, number];
}

export interface DiffRow extends ChunkRow {
  status: string;
}

export interface LogRow {
  builder: string;
  time: string;
  dimension: string;
  position: Position;
  action: string;
  before: string | null;
  after: string | null;
  items: { item: string; count: number }[];
  lines: string[] | null;
  command: string | null;
  undone: boolean;
}

export interface BuilderCountRow {
  builder: string;
  count: number;
}

export interface ChunkCountRow extends ChunkRow {
  dimension: string;
  count: number;
}

export interface FaultRow {
  message: string;
  dimension?: string | null;
  position?: Position | null;
  repairable: boolean;
}

export interface ClipRow {
  clip: string;
  blocks?: number;
  size?: Position;
}

/** The answer to a request that takes a path from the user. */
export type Attempt<T> = { Ok: T } | { Err: string };
