//! The files that other tools exchange builds in.
//!
//! Only a small file is held in memory. A first pass outlines its tags, which finds most damage and
//! all that is past a limit. Then its arrays and lists stream into a clip.

mod block_entities;
mod export;
mod flattening;
mod litematic;
mod loader;
mod mcedit;
mod outline;
mod output;
mod palette;
mod relative;
mod size;
mod source;
mod sponge;
mod stamp;
mod stream;
mod structure;

pub use palette::void;

use crate::{Clip, Placement};
use chunkwright_blocks::DataVersion;
use chunkwright_fs::Disk;
use chunkwright_geom::Bounds;
use chunkwright_world::{self as world, Progress};
use export::Export;
use loader::Loader;
use source::Source;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A format of schematic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// WorldEdit's from 7.3 on.
    Sponge3,
    /// WorldEdit's from 7.0 to 7.2. The first version is read as this one.
    Sponge2,
    /// Litematica's.
    Litematic,
    /// A structure block's.
    Structure,
    /// MCEdit's, with the numeric ids of 1.12 and before. It is only read.
    McEdit,
}

impl Format {
    /// All of them, the usual one for each extension first.
    pub const ALL: [Self; 5] =
        [Self::Sponge3, Self::Sponge2, Self::Litematic, Self::Structure, Self::McEdit];

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Sponge3 | Self::Sponge2 => "schem",
            Self::Litematic => "litematic",
            Self::Structure => "nbt",
            Self::McEdit => "schematic",
        }
    }

    /// The format that a path's extension stands for, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Sponge3 => "Sponge v3",
            Self::Sponge2 => "Sponge v2",
            Self::Litematic => "Litematica",
            Self::Structure => "structure",
            Self::McEdit => "MCEdit",
        })
    }
}

/// Why a schematic cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error(transparent)]
    World(#[from] world::Error),
    #[error(transparent)]
    File(#[from] chunkwright_fs::Error),
    #[error("cannot {action} {}: {cause}", path.display())]
    Refused { action: &'static str, path: PathBuf, cause: String },
}

/// Reads a schematic in whatever format its content has, and says what it had to leave out.
pub fn load(path: &Path, progress: &Progress) -> Result<(Clip, Vec<String>), Error> {
    let read = || {
        let (source, root) = Source::open(path, progress)?;
        let root = root.child("Schematic").unwrap_or(&root);
        let loader = Loader::new(&source, stamp::read(root), progress)?;
        if root.child("Regions").is_some() {
            litematic::read(root, loader)
        } else if root.run("Blocks").is_some() {
            mcedit::read(root, loader)
        } else if root.values.contains("Width") {
            sponge::read(root, loader)
        } else if root.run("size").is_some() {
            structure::read(root, loader)
        } else {
            refuse("it is NBT, but not a Sponge, Litematica, structure or MCEdit schematic")
        }
    };
    read().map_err(|error| error.at("load", path))
}

/// Writes a clip as it is placed, and says what it had to leave out.
///
/// The file is in the clip's own game version. A clip from before 1.13 is converted to `fallback`.
pub fn save(
    placement: &Placement,
    format: Format,
    fallback: DataVersion,
    (disk, path): (&Disk, &Path),
    progress: &Progress,
) -> Result<Vec<String>, Error> {
    let write = || {
        let mut export = Export::new(placement, fallback, progress)?;
        size::check_blocks(&export, format)?;
        match format {
            Format::Sponge3 | Format::Sponge2 => sponge::write(&mut export, format)?,
            Format::Litematic => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                litematic::write(&mut export, &name)?;
            }
            Format::Structure => structure::write(&mut export)?,
            Format::McEdit => refuse("MCEdit's format has no room for today's blocks; use .schem")?,
        }
        export.finish(disk, path)
    };
    write().map_err(|error: FormatError| error.at("save", path))
}

/// An [`Error`] without the path of its file.
#[derive(Debug)]
enum FormatError {
    World(world::Error),
    Cause(String),
}

type FormatResult<T> = Result<T, FormatError>;

fn refuse<T>(cause: impl ToString) -> FormatResult<T> {
    Err(FormatError::Cause(cause.to_string()))
}

/// Refuses a file that lacks something.
fn needed<T>(found: Option<T>, what: &str) -> FormatResult<T> {
    found.ok_or_else(|| FormatError::Cause(format!("it has no valid {what}")))
}

impl FormatError {
    fn at(self, action: &'static str, path: &Path) -> Error {
        match self {
            Self::World(error) => error.into(),
            Self::Cause(cause) => Error::Refused { action, path: path.to_owned(), cause },
        }
    }
}

impl From<chunkwright_fs::Error> for FormatError {
    fn from(error: chunkwright_fs::Error) -> Self {
        world::Error::from(error).into()
    }
}

impl From<world::Error> for FormatError {
    fn from(error: world::Error) -> Self {
        Self::World(error)
    }
}

impl From<chunkwright_nbt::Error> for FormatError {
    fn from(error: chunkwright_nbt::Error) -> Self {
        Self::Cause(error.to_string())
    }
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> Self {
        Self::Cause(match error.kind() {
            io::ErrorKind::UnexpectedEof => "it is truncated: the file ends too early".into(),
            _ => error.to_string(),
        })
    }
}

/// Cuts a box into boxes that fit in memory, in the order of a dense array: x fastest, then z, then
/// y. Where it can, it cuts between sections.
fn batches(bounds: Bounds) -> impl Iterator<Item = Bounds> {
    const MAX_CELLS: u64 = 1 << 25;
    let [width, _, length] = bounds.size().map(u64::from);
    let layers = 1 << (MAX_CELLS / (width * length)).clamp(1, 32).ilog2();
    let rows = if width * length <= MAX_CELLS { None } else { Some(MAX_CELLS / width) };
    let Bounds { min, max } = bounds;
    let cuts = |first: i32, last: i32, step: Option<i32>| {
        let end = move |start: i32| step.map_or(last, |step| last.min(start | (step - 1)));
        let starts = std::iter::successors(Some(first), move |&start| Some(end(start) + 1));
        starts.take_while(move |&start| start <= last).map(move |start| (start, end(start)))
    };
    cuts(min.y, max.y, Some(layers)).flat_map(move |(bottom, top)| {
        cuts(min.z, max.z, rows.map(|rows| 1 << rows.max(1).ilog2())).map(move |(north, south)| {
            Bounds::new([min.x, bottom, north].into(), [max.x, top, south].into())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_follow_each_other_and_stay_small() {
        for size in [[5, 40, 3], [2000, 9, 2000], [5000, 3, 5000]] {
            let bounds = Bounds::new([-7, -21, -9].into(), size.into());
            let [width, _, length] = bounds.size().map(u128::from);
            let mut next = 0;
            for batch in batches(bounds) {
                let [x, y, z] = (batch.min - bounds.min).to_array().map(|it| it as u128);
                assert_eq!((y * length + z) * width + x, next);
                assert!(batch.volume() <= 1 << 25);
                next += batch.volume();
            }
            assert_eq!(next, bounds.volume());
        }
    }
}
