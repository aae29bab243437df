// Generated from src/api.rs by `SNAPSHOTS=overwrite cargo test -p chunkwright-web`.

import type { Reply } from "./replies";

export type Login = {
/**
 * `null` for a code that is wrong or has been used.
 */
token: string | null, };

export type State = {
/**
 * Grows with each change of the rest, except for a job's progress.
 */
revision: number, isReadOnly: boolean, job: JobState | null, world: WorldState | null, };

export type JobState = { title: string, done: number, total: number, };

export type WorldState = { path: string, name: string, version: string, dimensions: Array<string>,
/**
 * The dimension that the session is in, with its lowest and highest y.
 */
dimension: string, height: [number, number],
/**
 * Where the session stands.
 */
position: [number, number, number],
/**
 * Whether another program holds the world's lock.
 */
isLocked: boolean,
/**
 * Whether the world's game is too old to take a lock.
 */
isLockUnused: boolean,
/**
 * Why the world's files cannot be read just now.
 */
problem: string | null,
/**
 * Changes with any file of the world.
 */
filesRevision: number,
/**
 * Changes with each command that has run.
 */
sessionRevision: number,
/**
 * The id of the newest entry in the log.
 */
logRevision: number, preview: PreviewState | null, };

export type PreviewState = { id: number, command: string, reply: Reply,
/**
 * Whether Apply has found the world changed, and has made this preview in place of the edit.
 */
isRenewed: boolean, };

export type Answer = { reply: Reply,
/**
 * Whether the command has only been previewed.
 */
isPreview: boolean, };

export type LogEntry = { id: number, command: string, ok: boolean, message: string, warnings: Array<string>, };

export type Footprint = {
/**
 * The blocks along a cell's side.
 */
cell: number,
/**
 * Each square's x and z, and its rows from the north, with the west in the lowest bit.
 */
squares: Array<[number, number, Array<number>]>, };

export type SelectionState = { kind: "cuboid" | "frustum" | "ellipsoid" | "mould" | "chunks" | "polygon" | "convex",
/**
 * Those of a convex hull, or of a polygon's floor. Other kinds have none.
 */
vertices: Array<[number, number, number]>,
/**
 * False for a polygon or a convex hull that has too few vertices to hold any block.
 */
isFinished: boolean, min: [number, number, number], max: [number, number, number],
/**
 * How many chunks it has, if it is a set of chunks.
 */
chunks: number | null,
/**
 * `null` for a box, and for a shape that is too large to trace.
 */
footprint: Footprint | null, isBox: boolean, };

export type Changes = { changed: Footprint, added: Footprint, deleted: Footprint,
/**
 * The regions whose tiles differ from the world's.
 */
regions: Array<[number, number]>, };

export type MapIndex = { regions: Array<RegionEntry>, spawn: [number, number, number] | null, };

export type RegionEntry = { x: number, z: number,
/**
 * Changes with any of the region's files.
 */
version: string, };

export type ColumnTop = { y: number, block: string, biome: string | null, };

export type ChunkValues = {
/**
 * Its index in the region, row by row.
 */
slot: number,
/**
 * In seconds.
 */
inhabited: number | null,
/**
 * In seconds since 1970.
 */
saved: number | null, version: string | null, status: string | null, size: number, entities: number, blockEntities: number, biome: string | null, isEdited: boolean, };

export type WorldList = { worlds: Array<WorldEntry>,
/**
 * The folder to offer for a new world.
 */
saves: string, };

export type WorldEntry = { path: string, name: string, launcher: string, version: string | null,
/**
 * In seconds since 1970.
 */
saved: number, hasIcon: boolean, };

export type Folder = { path: string, parent: string | null, isWorld: boolean, entries: Array<FolderEntry>, };

export type FolderEntry = { name: string, path: string, kind: EntryKind, };

export type EntryKind = "folder" | "world" | "file";

export type Language = { commands: Array<CommandEntry>, blocks: Array<BlockEntry>, queryFields: Array<QueryField>, };

export type CommandEntry = { name: string, group: string, summary: string, parameters: Array<ParameterEntry>, example: Array<string>, };

export type ParameterEntry = {
/**
 * `mask` for an argument, `-a` or `--sel` for a flag.
 */
name: string, about: string, form: ParameterForm,
/**
 * Whether it takes the rest of the line, and so is never quoted.
 */
isRest: boolean, default: string | null, };

export type ParameterForm = "required" | "optional" | "switch" | "valued";

export type BlockEntry = { name: string,
/**
 * As `0xRRGGBB`.
 */
colour: number | null, };

export type QueryField = { name: string, about: string, example: string, operators: Array<string>, };

export type Completion = {
/**
 * The part of the line that stays. Each candidate follows it.
 */
kept: string, candidates: Array<string>, };
