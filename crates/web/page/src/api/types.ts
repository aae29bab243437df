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
revision: number, isReadOnly: boolean,
/**
 * Whether the world is that of a running build server, so that no other can be opened.
 */
isServer: boolean, job: JobState | null, world: WorldState | null, };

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
isPreview: boolean,
/**
 * The state after the command.
 */
state: State, };

export type LookInfo = {
/**
 * Changes with the look.
 */
version: string,
/**
 * The paths of the packs in use. The built-in look has none.
 */
sources: Array<string>,
/**
 * Whether there are assets, even if the built-in look was asked for.
 */
isAvailable: boolean,
/**
 * Why no client jar is used, if one was found or the named packs need one.
 */
problem: string | null,
/**
 * The pixels along a sprite's side.
 */
cell: number,
/**
 * The sprites in a row of the atlas.
 */
columns: number, };

export type OnlinePlayer = { name: string, dimension: string, position: [number, number, number],
/**
 * In degrees: 0 is south and 90 is west.
 */
yaw: number, };

export type LibraryEntry = { kind: "clip" | "schematic",
/**
 * As `//clip load` or `/schematic load` takes it.
 */
name: string,
/**
 * Changes with its file, and with the turns of a clip.
 */
version: string, bytes: number,
/**
 * In seconds since 1970.
 */
saved: number, };

export type Upload = {
/**
 * Where the file is kept while the program runs. Commands accept it.
 */
path: string, };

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
colour: number | null,
/**
 * Each property's name and values.
 */
properties: Array<[string, Array<string>]>, };

export type QueryField = { name: string, about: string, example: string, operators: Array<string>, };

export type Completion = {
/**
 * The part of the line that stays. Each candidate follows it.
 */
kept: string, candidates: Array<string>, };

export type MeshHeader = {
/**
 * Only those whose version differs from the page's.
 */
chunks: Array<ChunkMesh>, };

export type ChunkMesh = { x: number, z: number,
/**
 * Changes with anything that its mesh depends on.
 */
version: string,
/**
 * Whether it is stored but cannot be read.
 */
isDamaged: boolean, sections: Array<SectionMesh>, entities: Array<EntityBox>, signs: Array<SignText>, };

export type SectionMesh = { x: number, y: number, z: number, hash: string,
/**
 * How many of its quads are alpha-tested, and how many after those are blended.
 */
opaque: number, translucent: number,
/**
 * Whether its vertices are in the body. Otherwise the page has them already.
 */
isSent: boolean, };

export type EntityBox = { id: string, name: string | null, uuid: string | null,
/**
 * The centre of the bottom of the box.
 */
position: [number, number, number], size: [number, number, number], };

export type SignText = {
/**
 * The centre of the text, just off the board.
 */
position: [number, number, number],
/**
 * The way that it faces, in degrees: 0 is south and 90 is west.
 */
yaw: number,
/**
 * The width and height of the board.
 */
size: [number, number], lines: Array<string>,
/**
 * As `0xRRGGBB`.
 */
colour: number, };

export type ClipState = {
/**
 * Changes with the clip, and with its turns.
 */
version: string,
/**
 * The box that `//paste` at 0,0,0 would cover.
 */
min: [number, number, number], max: [number, number, number], blocks: number, entities: number,
/**
 * The position from which `//paste -o` pastes.
 */
origin: [number, number, number], };

export type ClipMesh = { min: [number, number, number], max: [number, number, number], blocks: number, sections: Array<SectionMesh>, entities: Array<EntityBox>, signs: Array<SignText>,
/**
 * Whether it has less detail. A section's quads may then reach beyond its 16 blocks.
 */
isSimplified: boolean, };
