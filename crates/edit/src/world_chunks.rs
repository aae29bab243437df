//! Sets of chunks in several dimensions.

use chunkwright_geom::ChunkSet;
use chunkwright_world::{DimensionId, Key};
use std::collections::BTreeMap;

/// Any chunks of a world. It takes 128 bytes for each region that has one of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct WorldChunks(BTreeMap<DimensionId, ChunkSet>);

impl WorldChunks {
    pub(crate) fn of(dimension: &DimensionId, chunks: ChunkSet) -> Self {
        Self([(dimension.clone(), chunks)].into())
    }

    pub(crate) fn len(&self) -> u64 {
        self.0.values().map(ChunkSet::len).sum()
    }

    /// Whether it holds the chunk of `key`, whichever layer that names.
    pub(crate) fn contains(&self, key: &Key) -> bool {
        self.0.get(&key.dimension).is_some_and(|chunks| chunks.contains(key.chunk))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.values().all(ChunkSet::is_empty)
    }

    pub(crate) fn in_dimension(&self, dimension: &DimensionId) -> ChunkSet {
        self.0.get(dimension).cloned().unwrap_or_default()
    }

    pub(crate) fn dimensions(&self) -> impl Iterator<Item = (&DimensionId, &ChunkSet)> {
        self.0.iter()
    }

    pub(crate) fn unite(&mut self, other: &Self) {
        for (dimension, chunks) in &other.0 {
            self.0.entry(dimension.clone()).or_default().unite(chunks);
        }
    }

    pub(crate) fn subtract(&mut self, other: &Self) {
        for (dimension, ours) in &mut self.0 {
            other.0.get(dimension).into_iter().for_each(|theirs| ours.subtract(theirs));
        }
    }

    pub(crate) fn is_disjoint(&self, other: &Self) -> bool {
        let mut shared = self.0.iter().filter_map(|(id, ours)| Some((ours, other.0.get(id)?)));
        shared.all(|(ours, theirs)| ours.is_disjoint(theirs))
    }

    /// Adds the eight neighbours of each chunk.
    pub(crate) fn add_neighbours(&mut self) {
        for chunks in self.0.values_mut() {
            for (x, z) in [(1, 0), (0, 1)] {
                let moved = [chunks.shifted(x, z), chunks.shifted(-x, -z)];
                moved.iter().for_each(|moved| chunks.unite(moved));
            }
        }
    }
}

impl Extend<Key> for WorldChunks {
    fn extend<I: IntoIterator<Item = Key>>(&mut self, keys: I) {
        keys.into_iter().for_each(|key| self.0.entry(key.dimension).or_default().insert(key.chunk));
    }
}

impl FromIterator<Key> for WorldChunks {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut chunks = Self::default();
        chunks.extend(keys);
        chunks
    }
}
