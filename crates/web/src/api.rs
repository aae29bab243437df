//! The JSON that the page gets. A test generates `page/src/api/types.ts` from these types.

use serde::Serialize;
use serde_json::{Map, Value};

/// A command's reply, as `chunkwright edit --json` prints it.
pub(crate) type ReplyJson = Map<String, Value>;

/// Declares types that the page knows too.
macro_rules! shared_types {
    ($($(#[$attribute:meta])* $kind:ident $name:ident $body:tt)*) => {
        $(
            #[derive(Clone, Debug, Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            $(#[$attribute])*
            pub(crate) $kind $name $body
        )*

        #[cfg(test)]
        pub(crate) fn declarations(config: &ts_rs::Config) -> Vec<String> {
            vec![$(<$name as ts_rs::TS>::decl(config)),*]
        }
    };
}

mod meshes;

pub(crate) use meshes::{
    ChunkMesh, ClipMesh, ClipState, EntityBox, MeshHeader, SectionMesh, SignText,
};

shared_types! {
    struct Login {
        /// `null` for a code that is wrong or has been used.
        pub token: Option<String>,
    }

    /// All that the page follows.
    struct State {
        /// Grows with each change of the rest, except for a job's progress.
        pub revision: u64,
        pub is_read_only: bool,
        /// Whether the world is that of a running build server, so that no other can be opened.
        pub is_server: bool,
        pub job: Option<JobState>,
        pub world: Option<WorldState>,
    }

    struct JobState {
        pub title: String,
        pub done: u64,
        pub total: u64,
    }

    struct WorldState {
        pub path: String,
        pub name: String,
        pub version: String,
        pub dimensions: Vec<String>,
        /// The dimension that the session is in, with its lowest and highest y.
        pub dimension: String,
        pub height: [i32; 2],
        /// Where the session stands.
        pub position: [i32; 3],
        /// Whether another program holds the world's lock.
        pub is_locked: bool,
        /// Whether the world's game is too old to take a lock.
        pub is_lock_unused: bool,
        /// Why the world's files cannot be read just now.
        pub problem: Option<String>,
        /// Changes with any file of the world.
        pub files_revision: u64,
        /// Changes with each command that has run.
        pub session_revision: u64,
        /// The id of the newest entry in the log.
        pub log_revision: u64,
        pub preview: Option<PreviewState>,
    }

    struct PreviewState {
        pub id: u64,
        pub command: String,
        #[cfg_attr(test, ts(type = "Reply"))]
        pub reply: ReplyJson,
        /// Whether Apply has found the world changed, and has made this preview in place of the edit.
        pub is_renewed: bool,
    }

    /// The result of a command from the page.
    struct Answer {
        #[cfg_attr(test, ts(type = "Reply"))]
        pub reply: ReplyJson,
        /// Whether the command has only been previewed.
        pub is_preview: bool,
        /// The state after the command.
        pub state: State,
    }

    struct LookInfo {
        /// Changes with the look.
        pub version: String,
        /// The paths of the packs in use. The built-in look has none.
        pub sources: Vec<String>,
        /// Whether there are assets, even if the built-in look was asked for.
        pub is_available: bool,
        /// Why no client jar is used, if one was found or the named packs need one.
        pub problem: Option<String>,
        /// The pixels along a sprite's side.
        pub cell: usize,
        /// The sprites in a row of the atlas.
        pub columns: usize,
    }

    struct OnlinePlayer {
        pub name: String,
        pub dimension: String,
        pub position: [f64; 3],
        /// In degrees: 0 is south and 90 is west.
        pub yaw: f64,
    }

    struct LibraryEntry {
        #[cfg_attr(test, ts(type = r#""clip" | "schematic""#))]
        pub kind: chunkwright_builder::LibraryKind,
        /// As `//clip load` or `/schematic load` takes it.
        pub name: String,
        /// Changes with its file, and with the turns of a clip.
        pub version: String,
        pub bytes: u64,
        /// In seconds since 1970.
        pub saved: u64,
    }

    struct Upload {
        /// Where the file is kept while the program runs. Commands accept it.
        pub path: String,
    }

    struct LogEntry {
        pub id: u64,
        pub command: String,
        pub ok: bool,
        pub message: String,
        pub warnings: Vec<String>,
    }

    /// A set of cells on the map, in squares of 32 by 32.
    struct Footprint {
        /// The blocks along a cell's side.
        pub cell: u8,
        /// Each square's x and z, and its rows from the north, with the west in the lowest bit.
        pub squares: Vec<(i32, i32, Vec<u32>)>,
    }

    struct SelectionState {
        #[cfg_attr(test, ts(type = "\"cuboid\" | \"frustum\" | \"ellipsoid\" | \"mould\" | \"chunks\" | \"polygon\" | \"convex\""))]
        pub kind: &'static str,
        /// Those of a convex hull, or of a polygon's floor. Other kinds have none.
        pub vertices: Vec<[i32; 3]>,
        /// False for a polygon or a convex hull that has too few vertices to hold any block.
        pub is_finished: bool,
        pub min: [i32; 3],
        pub max: [i32; 3],
        /// How many chunks it has, if it is a set of chunks.
        pub chunks: Option<u64>,
        /// `null` for a box, and for a shape that is too large to trace.
        pub footprint: Option<Footprint>,
        pub is_box: bool,
    }

    /// What a preview changes in one dimension.
    struct Changes {
        pub changed: Footprint,
        pub added: Footprint,
        pub deleted: Footprint,
        /// The regions whose tiles differ from the world's.
        pub regions: Vec<[i32; 2]>,
    }

    /// What the map of a dimension is made of.
    struct MapIndex {
        pub regions: Vec<RegionEntry>,
        pub spawn: Option<[i32; 3]>,
    }

    struct RegionEntry {
        pub x: i32,
        pub z: i32,
        /// Changes with any of the region's files.
        pub version: String,
    }

    /// One block, such as the highest that the map shows in a column.
    struct ColumnTop {
        pub y: i32,
        pub block: String,
        pub biome: Option<String>,
    }

    /// One chunk's values for the overlays.
    struct ChunkValues {
        /// Its index in the region, row by row.
        pub slot: usize,
        /// In seconds.
        pub inhabited: Option<f64>,
        /// In seconds since 1970.
        pub saved: Option<u32>,
        pub version: Option<String>,
        pub status: Option<String>,
        pub size: u64,
        pub entities: u64,
        pub block_entities: u64,
        pub biome: Option<String>,
        pub is_edited: bool,
    }

    struct WorldList {
        pub worlds: Vec<WorldEntry>,
        /// The folder to offer for a new world.
        pub saves: String,
    }

    struct WorldEntry {
        pub path: String,
        pub name: String,
        pub launcher: String,
        pub version: Option<String>,
        /// In seconds since 1970.
        pub saved: u64,
        pub has_icon: bool,
    }

    struct Folder {
        pub path: String,
        pub parent: Option<String>,
        pub is_world: bool,
        pub entries: Vec<FolderEntry>,
    }

    struct FolderEntry {
        pub name: String,
        pub path: String,
        pub kind: EntryKind,
    }

    #[derive(Copy, PartialEq, Eq)]
    enum EntryKind {
        Folder,
        World,
        File,
    }

    /// What the page offers in its forms.
    struct Language {
        pub commands: Vec<CommandEntry>,
        pub blocks: Vec<BlockEntry>,
        pub query_fields: Vec<QueryField>,
    }

    struct CommandEntry {
        pub name: String,
        pub group: &'static str,
        pub summary: String,
        pub parameters: Vec<ParameterEntry>,
        pub example: Vec<&'static str>,
    }

    struct ParameterEntry {
        /// `mask` for an argument, `-a` or `--sel` for a flag.
        pub name: &'static str,
        pub about: &'static str,
        pub form: ParameterForm,
        /// Whether it takes the rest of the line, and so is never quoted.
        pub is_rest: bool,
        pub default: Option<&'static str>,
    }

    #[derive(Copy)]
    enum ParameterForm {
        Required,
        Optional,
        Switch,
        Valued,
    }

    struct BlockEntry {
        pub name: &'static str,
        /// As `0xRRGGBB`.
        pub colour: Option<u32>,
        /// Each property's name and values.
        pub properties: Vec<(&'static str, Vec<&'static str>)>,
    }

    struct QueryField {
        pub name: &'static str,
        pub about: &'static str,
        pub example: &'static str,
        pub operators: Vec<&'static str>,
    }

    struct Completion {
        /// The part of the line that stays. Each candidate follows it.
        pub kept: String,
        pub candidates: Vec<String>,
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    #[test]
    fn the_types_of_the_page_are_those_of_the_program() {
        let config = ts_rs::Config::new().with_large_int("number");
        let declarations =
            [super::declarations(&config), super::meshes::declarations(&config)].concat();
        let mut text = "// Generated from src/api.rs by `SNAPSHOTS=overwrite cargo test -p chunkwright-web`.\n\n\
             import type { Reply } from \"./replies\";\n"
            .to_owned();
        text.extend(
            declarations.iter().map(|it| format!("\nexport {}\n", it.replace(" \n", "\n"))),
        );

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/src/api/types.ts");
        if env::var_os("SNAPSHOTS").is_some_and(|action| action == "overwrite") {
            fs::write(path, &text).unwrap();
        }
        let is_current = fs::read_to_string(path).unwrap().lines().eq(text.lines());
        assert!(is_current, "types.ts is stale; its first line says how to generate it");
    }
}
