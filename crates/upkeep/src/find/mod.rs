//! Searching a world for blocks, items, entities, text and builds.
//!
//! A [`Search`] says where to look, and has a method for each thing to look for. Each reads every
//! chunk once, on all threads, and decodes only the parts that can hold a match. Its memory depends
//! on the limit for hits, and not on the size of the world.

mod blocks;
mod builds;
mod bytes;
mod collector;
mod entities;
mod holders;
mod items;
mod scan;
mod text;
mod walk;

use chunkwright_edit::Selection;
use chunkwright_geom::{BlockPos, Bounds, Mould};
use chunkwright_world::{DimensionId, Progress, World};

pub use blocks::FoundBlock;
pub use builds::{Build, BuiltChunks, chunks_with_builds};
pub use entities::FoundEntity;
pub use holders::Holder;
pub use items::{FoundItem, ItemFilter};
pub(crate) use scan::holds_entity;
pub use text::{FoundText, TextPattern};

/// Where to search.
#[derive(Clone, Debug)]
pub enum Scope {
    /// A selection in one dimension.
    Selection(DimensionId, Selection),
    /// One whole dimension.
    Dimension(DimensionId),
    /// All dimensions.
    Everywhere {
        /// The dimension to list first.
        first: DimensionId,
        /// Whether items and text are also looked for in the players' files.
        players: bool,
    },
}

/// A search that has yet to be told what to look for.
#[derive(Debug)]
pub struct Search<'a> {
    world: &'a World,
    scope: Scope,
    progress: &'a Progress,
    /// The hits of the chunks nearest to this come first.
    pub origin: BlockPos,
    /// The most hits to keep. The others are only counted.
    pub limit: usize,
    /// Whether to fill [`Matches::positions`].
    pub keeps_positions: bool,
}

/// What a search found.
#[derive(Debug)]
pub struct Matches<T> {
    /// The first matches, up to the limit.
    pub hits: Vec<Hit<T>>,
    /// How many matches there are in all.
    pub count: u64,
    /// The box around all matches in the search's first dimension.
    pub bounds: Option<Bounds>,
    /// The positions of all matches in that dimension, if they were asked for.
    pub positions: Mould,
    /// What could not be searched.
    pub warnings: Vec<String>,
}

/// One match, and where it is.
#[derive(Clone, Debug)]
pub struct Hit<T> {
    /// Its dimension.
    pub dimension: DimensionId,
    /// Its block. An entity's may lie above or below the world.
    pub position: BlockPos,
    /// What was found.
    pub what: T,
}

impl<'a> Search<'a> {
    /// A search that keeps every hit.
    pub fn new(world: &'a World, scope: Scope, progress: &'a Progress) -> Self {
        let (origin, limit) = (BlockPos::default(), usize::MAX);
        Self { world, scope, progress, origin, limit, keeps_positions: false }
    }

    pub(crate) fn selection(&self) -> Option<&Selection> {
        if let Scope::Selection(_, selection) = &self.scope { Some(selection) } else { None }
    }

    fn first_dimension(&self) -> &DimensionId {
        let (Scope::Selection(first, _)
        | Scope::Dimension(first)
        | Scope::Everywhere { first, .. }) = &self.scope;
        first
    }
}
