//! The kinds of errors, and their JSON.

use std::io;

use chunkwright_clip::schematic;
pub(crate) use chunkwright_command::Result;
pub use chunkwright_command::{CommandError, ErrorKind};
use chunkwright_geom::ShapeError;
use chunkwright_geom::formula::RunError;
use chunkwright_terrain::sites::{BuildError, DataPackError, SiteError};
use chunkwright_terrain::{FootprintError, HeightmapError, PathError};
use chunkwright_upkeep::backup;
use chunkwright_world::folder::FolderError;
use serde_json::{Map, Value, json};
use {chunkwright_edit as edit, chunkwright_fs as fs, chunkwright_world as world};

/// The kind of an error: the one that it was given, or else that of the lower crate's error that
/// it was converted from.
pub fn error_kind(error: &CommandError) -> ErrorKind {
    let of_cause = || error.causes().find_map(kind_of_cause);
    error.kind.or_else(of_cause).unwrap_or(ErrorKind::Invalid)
}

/// A failure as a JSON object with `ok`, `message` and `error`.
///
/// `command` is the text that the error's span points into, with its line number: in a script, or
/// else among the commands that were given, from 1.
pub fn failure_json(error: &CommandError, command: Option<(usize, &str)>) -> Map<String, Value> {
    let start = error.span.as_ref().map(|span| span.start);
    let column = command.map(|(_, text)| {
        let start = start.unwrap_or(text.len() - text.trim_start().len());
        text.char_indices().take_while(|&(index, _)| index < start).count() + 1
    });
    let line = command.map(|(number, _)| number);
    let details = json!({"kind": error_kind(error).as_str(), "line": line, "column": column});
    let keys = [("ok", false.into()), ("message", error.to_string().into()), ("error", details)];
    keys.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// An error that wraps another with `#[error(transparent)]` hides it from the chain of causes, so
/// each such type must be listed here.
fn kind_of_cause(cause: &(dyn std::error::Error + 'static)) -> Option<ErrorKind> {
    (cause.downcast_ref().map(of_edit))
        .or_else(|| cause.downcast_ref().map(of_world))
        .or_else(|| cause.downcast_ref().map(of_folder))
        .or_else(|| cause.downcast_ref().map(of_file))
        .or_else(|| cause.downcast_ref().map(of_schematic))
        .or_else(|| cause.downcast_ref().map(of_backup))
        .or_else(|| cause.downcast_ref().map(of_shape))
        .or_else(|| cause.downcast_ref().map(of_formula))
        .or_else(|| match cause.downcast_ref()? {
            chunkwright_render::Error::World(error) => Some(of_world(error)),
            _ => None,
        })
        .or_else(|| cause.downcast_ref().map(of_brush))
        .or_else(|| match cause.downcast_ref()? {
            DataPackError::World(error) => Some(of_world(error)),
            _ => None,
        })
        .or_else(|| cause.downcast_ref().map(of_site))
        .or_else(|| cause.downcast_ref().map(of_build))
        .or_else(|| cause.downcast_ref().map(of_footprint))
        .or_else(|| cause.downcast_ref().map(of_path))
        .or_else(|| cause.downcast_ref().map(of_heightmap))
        .or_else(|| cause.is::<world::Problem>().then_some(ErrorKind::Data))
        .or_else(|| cause.is::<io::Error>().then_some(ErrorKind::Io))
}

fn of_edit(error: &edit::Error) -> ErrorKind {
    use edit::Error::*;
    match error {
        World(error) => of_world(error),
        File(error) => of_file(error),
        Shape(error) => of_shape(error),
        Formula(error) => of_formula(error),
        RolledBack(cause) | NotRolledBack { cause, .. } => of_edit(cause),
        OutsideZones | RedoOfRolledBack(_) => ErrorKind::Permission,
        OverLimit(_) | OverBudget(_) | SandboxFull(_) | FloodTooWide => ErrorKind::Limit,
        LeftoverOverBudget(_) | LeftoverTooLarge(_) => ErrorKind::Limit,
        StaleRead | LockConflict => ErrorKind::Busy,
        UnreadableEditedChunks(_) | BlockLog { .. } => ErrorKind::Data,
        UnreadableZones(_) | DamagedCassette(_) | DamagedLog { .. } => ErrorKind::Data,
        Unrecoverable(_) | UnreadableRegion(_) | ForeignHistory(_) => ErrorKind::Data,
        NewerFile { .. } | NewerFormat(_) | UnknownBlocks { .. } => ErrorKind::Data,
        Unconfirmed | Halted | NoThread(_) => ErrorKind::Io,
        _ => ErrorKind::Invalid,
    }
}

fn of_world(error: &world::Error) -> ErrorKind {
    use world::Error::*;
    match error {
        File(error) => of_file(error),
        Folder(error) => of_folder(error),
        Unsupported(_) | Empty(_) | Chunk(_) | Lacks { .. } | LacksBiome { .. } => ErrorKind::Data,
        TooLarge { .. } => ErrorKind::Limit,
        Cancelled => ErrorKind::Cancelled,
        _ => ErrorKind::Invalid,
    }
}

fn of_backup(error: &backup::Error) -> ErrorKind {
    use backup::Error::*;
    match error {
        Edit(error) => of_edit(error),
        TooLarge { .. } => ErrorKind::Limit,
        NoWorld(_) | NoDimension { .. } | Exists(_) | InsideWorld(_) => ErrorKind::Invalid,
        NotAZip { .. } | OutsideArchive { .. } | NothingUsable(_) => ErrorKind::Data,
        Newer { .. } | OtherHeight { .. } | Unmovable(_) => ErrorKind::Data,
    }
}

fn of_folder(error: &FolderError) -> ErrorKind {
    match error {
        FolderError::Damaged { .. } => ErrorKind::Data,
        FolderError::Io { .. } => ErrorKind::Io,
        _ => ErrorKind::Invalid,
    }
}

fn of_file(error: &fs::Error) -> ErrorKind {
    match error {
        fs::Error::Locked(_) => ErrorKind::Busy,
        fs::Error::Damaged { .. } => ErrorKind::Data,
        _ => ErrorKind::Io,
    }
}

fn of_shape(error: &ShapeError) -> ErrorKind {
    use ShapeError::*;
    match error {
        RadiusTooLarge | TooLong | TooThick(_) | MouldTooLarge | TooManyRegions => ErrorKind::Limit,
        PathTooLong | TooManyVertices | TooWide(_) => ErrorKind::Limit,
        _ => ErrorKind::Invalid,
    }
}

fn of_formula(error: &RunError) -> ErrorKind {
    if *error == RunError::Cancelled { ErrorKind::Cancelled } else { ErrorKind::Limit }
}

fn of_schematic(error: &schematic::Error) -> ErrorKind {
    match error {
        schematic::Error::World(error) => of_world(error),
        schematic::Error::File(error) => of_file(error),
        schematic::Error::Refused { .. } => ErrorKind::Data,
    }
}

fn of_brush(error: &chunkwright_brush::Error) -> ErrorKind {
    match error {
        chunkwright_brush::Error::Edit(error) => of_edit(error),
        chunkwright_brush::Error::StrokeTooWide(_) => ErrorKind::Limit,
        _ => ErrorKind::Invalid,
    }
}

fn of_site(error: &SiteError) -> ErrorKind {
    match error {
        SiteError::File(error) => of_file(error),
        SiteError::World(error) => of_world(error),
        SiteError::TooLarge(_) | SiteError::TooMuchSelected => ErrorKind::Limit,
        _ => ErrorKind::Data,
    }
}

fn of_build(error: &BuildError) -> ErrorKind {
    match error {
        BuildError::World(error) => of_world(error),
        BuildError::Edit(error) => of_edit(error),
        _ => ErrorKind::Invalid,
    }
}

fn of_path(error: &PathError) -> ErrorKind {
    match error {
        PathError::Shape(error) => of_shape(error),
        PathError::TooLong(_) => ErrorKind::Limit,
        PathError::TooShort => ErrorKind::Invalid,
    }
}

fn of_heightmap(error: &HeightmapError) -> ErrorKind {
    match error {
        HeightmapError::Edit(error) => of_edit(error),
        HeightmapError::World(error) => of_world(error),
        HeightmapError::TooLarge(_) => ErrorKind::Limit,
        HeightmapError::Empty | HeightmapError::Encoding(_) => ErrorKind::Invalid,
    }
}

fn of_footprint(error: &FootprintError) -> ErrorKind {
    match error {
        FootprintError::TooLarge(_) => ErrorKind::Limit,
        _ => ErrorKind::Invalid,
    }
}
