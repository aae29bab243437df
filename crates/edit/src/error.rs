//! Why an edit fails.

use crate::operations::FLOOD_LIMIT;
use bytesize::ByteSize;
use chunkwright_blocks::DataVersion;
use std::path::PathBuf;

/// The result of an edit.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an edit, an undo or a save failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    World(#[from] chunkwright_world::Error),
    #[error(transparent)]
    File(#[from] chunkwright_fs::Error),
    #[error(transparent)]
    Shape(#[from] chunkwright_geom::ShapeError),
    #[error(transparent)]
    Formula(chunkwright_geom::formula::RunError),
    #[error(
        "this would change more blocks than your limit of {0}, so nothing was changed; //limit sets it"
    )]
    OverLimit(u64),
    #[error("this would change more blocks than your budget of {0}, so nothing was changed")]
    OverBudget(u64),
    #[error(
        "your sandboxes would hold more than your budget of {0}, so nothing was changed; commit or \
         clear one to make room"
    )]
    SandboxFull(String),
    #[error("that cannot be done in a sandbox")]
    Sandboxed,
    #[error(
        "a sandbox cannot hold changes to whole chunks or to the world's files; leave it first"
    )]
    WholeInSandbox,
    #[error(
        "the record of edited chunks cannot be read: {0}. Restore that file from a backup, or move \
         it away to keep only what the history names"
    )]
    UnreadableEditedChunks(chunkwright_world::Error),
    #[error("this would delete chunks or entities, which must be confirmed")]
    UnconfirmedDeletion,
    #[error("this cannot be part of an atomic run")]
    Atomic,
    #[error("the history has no entry {0} that can be played that way")]
    NoEntry(u64),
    #[error("this reaches outside your zones, so nothing was changed")]
    OutsideZones,
    #[error("it holds more blocks than your budget of {0}")]
    LeftoverOverBudget(u64),
    #[error("it could pass the limit for your leftovers, which is {}", ByteSize(*.0))]
    LeftoverTooLarge(u64),
    #[error(
        "the zones cannot be read: {0}. Restore that file from a backup, or move it away to start \
         without any zones"
    )]
    UnreadableZones(chunkwright_world::Error),
    #[error("{} has format version {version}, which needs a newer Chunkwright", path.display())]
    NewerFile { path: PathBuf, version: u32 },
    #[error("a save failed meanwhile and may have taken this back; //history shows what is left")]
    Unconfirmed,
    #[error(
        "a cassette of the history cannot be played, so nothing was changed: {0}. Restore it from \
         a backup, or give up the history with //clearhistory"
    )]
    DamagedCassette(chunkwright_world::Error),
    #[error(
        "the history's log {} is damaged: {cause}. Restore it from a backup, or move its folder \
         away to start a new history",
        path.display()
    )]
    DamagedLog { path: PathBuf, cause: &'static str },
    #[error(
        "an unfinished edit cannot be rolled back: {0}. Restore that file from a backup, or move \
         its folder away to keep the world as it is and start a new history"
    )]
    Unrecoverable(chunkwright_world::Error),
    #[error(
        "an unfinished edit cannot be rolled back: {0}. Restore that file, or move it or the link \
         away to roll back only the rest"
    )]
    UnreadableRegion(chunkwright_world::Error),
    #[error(
        "the clip is from {clip}, and has blocks that this world's {world} lacks: {blocks}. \
         `//paste --skip-unknown` leaves them out"
    )]
    UnknownBlocks { clip: DataVersion, world: DataVersion, blocks: String },
    #[error("entry {0} has been rolled back by another builder, so it cannot be redone")]
    RedoOfRolledBack(u64),
    #[error("the block log in {} cannot be used: {cause}", path.display())]
    BlockLog { path: PathBuf, cause: String },
    #[error("the history has format version {0}, which needs a newer Chunkwright")]
    NewerFormat(u32),
    #[error("{} holds another world's history; give each world its own history.dir", .0.display())]
    ForeignHistory(PathBuf),
    #[error("{0}. The change was rolled back")]
    RolledBack(Box<Error>),
    #[error(
        "{cause}. Rolling the change back failed too ({second}); the next edit of this world will \
         do it"
    )]
    NotRolledBack { cause: Box<Error>, second: Box<Error> },
    #[error(
        "a flood is limited to {FLOOD_LIMIT} blocks from its middle, or {} across",
        2 * FLOOD_LIMIT + 1
    )]
    FloodTooWide,
    #[error("an earlier change could not be saved, and the world must be opened again")]
    Halted,
    #[error("the chunks changed while the edit was being made; run it again")]
    StaleRead,
    #[error("another edit holds chunks that this one needs, so it starts again")]
    LockConflict,
    #[error("cannot start a thread: {0}")]
    NoThread(std::io::Error),
}
