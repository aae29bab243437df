//! Reading blocks.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_clip::{Clip, schematic};
use chunkwright_world::{self as world, ChunkCache, Progress};

use crate::{Error, Position, Result, checked};

/// Blocks to read: a dimension, an edit in progress or a schematic.
///
/// It keeps the chunks that it has read, so take a new one to see a later edit.
#[derive(Debug)]
pub struct View<'w> {
    source: Source<'w>,
    /// Shows and cancels the terrain tools that read it.
    progress: Progress,
}

#[derive(Debug)]
enum Source<'w> {
    Chunks(ChunkCache<'w>),
    Clip(Clip),
}

impl<'w> View<'w> {
    /// Reads a schematic file of any format that `/schematic load` takes.
    pub fn of_schematic(path: impl AsRef<Path>) -> Result<Self> {
        let (clip, _) = schematic::load(path.as_ref(), &Progress::default()).map_err(Error::of)?;
        Ok(Self { source: Source::Clip(clip), progress: Progress::default() })
    }

    /// The block at a position. There is none outside the height, and none in a chunk that is
    /// missing, unfinished or damaged.
    pub fn block(&self, position: Position) -> Result<Option<Block>> {
        let pos = checked(position)?;
        Ok(self.read(|blocks| blocks.block(pos))?.map(Block))
    }

    pub(crate) fn of(chunks: ChunkCache<'w>) -> Self {
        Self { source: Source::Chunks(chunks), progress: Progress::default() }
    }

    pub(crate) fn with_progress(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn read<T>(
        &self,
        read: impl FnOnce(&dyn world::View) -> world::Result<T>,
    ) -> Result<T> {
        let result = match &self.source {
            Source::Chunks(chunks) => read(&chunks.view()),
            Source::Clip(clip) => read(clip),
        };
        result.map_err(Error::of)
    }
}

/// A block with all its properties. It parses from text such as `oak_stairs[facing=east]`, and
/// prints as such text.
///
/// In a world of any version it has the name that the newest game known to this release gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(crate) BlockState);

impl Block {
    /// Its name, such as `minecraft:oak_stairs`.
    pub fn name(&self) -> &str {
        self.0.kind().name()
    }

    /// The value of one of its properties.
    pub fn property(&self, key: &str) -> Option<&str> {
        self.0.get(key)
    }

    /// What a [`Grid`](crate::Grid) holds where there is no block.
    pub(crate) fn void() -> Self {
        Self(schematic::void())
    }

    /// Whether it is any kind of air.
    pub fn is_air(&self) -> bool {
        self.0.is_air()
    }
}

impl FromStr for Block {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(DataVersion::NEWEST.release().parse(text).map_err(Error::of)?.state()))
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
