//! The names of records and of region files.

use crate::{DimensionId, Error, Problem};
use chunkwright_chunk::{Fault, Layer, Unusable};
use chunkwright_geom::{ChunkPos, RegionPos};
use std::fmt;

/// Names one record of a world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the types say it all")]
pub struct Key {
    pub dimension: DimensionId,
    pub layer: Layer,
    pub chunk: ChunkPos,
}

impl Key {
    /// The key of a chunk's blocks.
    pub fn terrain(dimension: &DimensionId, chunk: ChunkPos) -> Self {
        Self { dimension: dimension.clone(), layer: Layer::Terrain, chunk }
    }

    /// The same chunk in another layer.
    pub fn in_layer(&self, layer: Layer) -> Self {
        Self { layer, ..self.clone() }
    }

    /// The blocks of the eight chunks around, in the order of [`ChunkPos::neighbours`].
    pub fn neighbours(&self) -> [Self; 8] {
        self.chunk.neighbours().map(|chunk| Self::terrain(&self.dimension, chunk))
    }

    /// The error for a fault in this record.
    pub fn problem(&self, fault: Fault) -> Error {
        Error::Chunk(Problem { key: self.clone(), fault })
    }

    /// The error for a change that this record cannot take.
    pub fn refusal(&self, cause: Unusable) -> Error {
        let key = self.clone();
        match cause {
            Unusable::Fault(fault) => self.problem(fault),
            Unusable::Lacks(state) => Error::Lacks { key, state },
            Unusable::LacksBiome(biome) => Error::LacksBiome { key, biome },
            Unusable::TooLarge(limit) => Error::TooLarge { key, limit },
        }
    }

    /// The region file that holds this record.
    pub fn file(&self) -> RegionKey {
        let Self { dimension, layer, chunk } = self;
        RegionKey { dimension: dimension.clone(), layer: *layer, region: chunk.region() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { dimension, layer, chunk } = self;
        let RegionPos { x, z } = chunk.region();
        write!(f, "chunk {chunk} of {dimension} ({}/r.{x}.{z}.mca)", layer.folder())
    }
}

/// Names one region file of a world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the types say it all")]
pub struct RegionKey {
    pub dimension: DimensionId,
    pub layer: Layer,
    pub region: RegionPos,
}

impl RegionKey {
    /// The key of the record at that index of the header.
    pub fn key(&self, slot: usize) -> Key {
        Key { dimension: self.dimension.clone(), layer: self.layer, chunk: self.region.chunk(slot) }
    }

    /// The keys of all its slots.
    pub fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        let file = self.clone();
        (0..crate::region::SLOTS).map(move |slot| file.key(slot))
    }
}
