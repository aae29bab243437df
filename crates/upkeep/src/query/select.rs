//! Runs a query over a dimension.

use std::ops::Range;

use chunkwright_blocks::DataVersion;
use chunkwright_geom::ChunkSet;
use chunkwright_world::{DimensionId, Error, Progress, World};

use super::condition::{Condition, SetSource, Surroundings};
use super::parser::{Sources, parse};
use super::reading::{ChunkReader, scan};
use super::values::QueryError;

/// A condition on chunks, in MCA Selector's query language.
#[derive(Clone, Debug)]
pub struct Query {
    condition: Condition,
    sources: Sources,
}

/// What a query found.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// The chunks that meet it.
    pub chunks: ChunkSet,
    /// How many others may or may not, because a field that it asks for cannot be read.
    pub undecided: u64,
}

impl Query {
    /// Parses a query for a world of this version.
    pub fn parse(text: &str, version: DataVersion) -> Result<Self, QueryError> {
        parse(text, version).map(|(condition, sources)| Self { condition, sources })
    }

    /// Tests the chunks of `among`. `existing` is all chunks of the dimension.
    ///
    /// `resolve` is called once for each set that the query names, with the bytes of the query that
    /// name it. The caller decides which files may be read.
    pub fn select<E: From<Error>>(
        &self,
        (world, dimension): (&World, &DimensionId),
        [among, existing]: [&ChunkSet; 2],
        mut resolve: impl FnMut(&SetSource, Range<usize>) -> Result<ChunkSet, E>,
        progress: &Progress,
    ) -> Result<Matches, E> {
        let sets = self.sources.iter().map(|(source, span)| resolve(source, span.clone()));
        let sets = sets.collect::<Result<Vec<_>, E>>()?;
        let (around, mut matches) = (Surroundings { existing, sets: &sets }, Matches::default());
        let decide = |chunk: &mut ChunkReader<'_>| self.condition.decide(chunk, &around);
        scan(world, dimension, among, progress, decide, |chunk, is_met| match is_met {
            Some(is_met) => matches.chunks.extend(is_met.then_some(chunk)),
            None => matches.undecided += 1,
        })?;
        Ok(matches)
    }
}
