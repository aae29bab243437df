//! Joining the built blocks of neighbouring sections into clusters, with a union-find.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Bounds, SectionMask, SectionPos};
use rustc_hash::FxHashMap;

use super::Build;

/// The built blocks of two sections are one cluster if their boxes are at most this far apart.
const GAP: i32 = 8;

/// The clusters of one dimension. They do not depend on the order in which sections are added.
#[derive(Default)]
pub(super) struct Clusters {
    /// The box around each section's built blocks, and the index of their entry.
    sections: FxHashMap<SectionPos, (Bounds, usize)>,
    entries: Vec<Entry>,
}

enum Entry {
    Cluster(Box<Cluster>),
    MergedInto(usize),
}

struct Cluster {
    bounds: Bounds,
    top: BlockPos,
    blocks: u64,
    materials: BTreeMap<BlockKind, u64>,
}

impl Clusters {
    /// Adds the built `cells` of a section, whose states have these counts.
    pub(super) fn add(
        &mut self,
        section: SectionPos,
        cells: &SectionMask,
        counts: &[(BlockState, u32)],
    ) {
        let Some((bounds, top)) = cells.bounds(section).zip(cells.cells().last()) else { return };
        let (top, blocks) = (section.block(top), cells.count().into());
        let mut cluster = Cluster { bounds, top, blocks, materials: BTreeMap::new() };
        for &(state, count) in counts.iter().filter(|&&(_, count)| count > 0) {
            *cluster.materials.entry(state.kind()).or_default() += u64::from(count);
        }
        let (reach, mut roots) = (bounds.grown(GAP), Vec::new());
        for neighbour in reach.sections() {
            if let Some(&(other, index)) = self.sections.get(&neighbour)
                && other.intersection(reach).is_some()
            {
                roots.push(self.root(index));
            }
        }
        let index = roots.iter().copied().min().unwrap_or(self.entries.len());
        if roots.is_empty() {
            self.entries.push(Entry::MergedInto(index));
        }
        for root in roots {
            let entry = std::mem::replace(&mut self.entries[root], Entry::MergedInto(index));
            if let Entry::Cluster(other) = entry {
                cluster = cluster.merged(*other);
            }
        }
        self.entries[index] = Entry::Cluster(cluster.into());
        self.sections.insert(section, (bounds, index));
    }

    /// The number of blocks in the cluster that a section belongs to.
    pub(super) fn size_at(&mut self, section: SectionPos) -> u64 {
        let index = self.sections.get(&section).map(|&(_, index)| index);
        match index.map(|index| self.root(index)).map(|root| &self.entries[root]) {
            Some(Entry::Cluster(cluster)) => cluster.blocks,
            _ => 0,
        }
    }

    /// Each cluster, with its highest block.
    pub(super) fn into_builds(self) -> impl Iterator<Item = (BlockPos, Build)> {
        self.entries.into_iter().filter_map(|entry| {
            let Entry::Cluster(cluster) = entry else { return None };
            let Cluster { bounds, top, blocks, materials } = *cluster;
            let mut materials = Vec::from_iter(materials);
            materials.sort_by_key(|&(kind, count)| (Reverse(count), kind.name()));
            Some((top, Build { blocks, bounds, materials }))
        })
    }

    /// The entry that holds the cluster into which the one at `start` was merged.
    fn root(&mut self, start: usize) -> usize {
        let mut index = start;
        while let Entry::MergedInto(next) = self.entries[index] {
            index = next;
        }
        if index != start {
            self.entries[start] = Entry::MergedInto(index);
        }
        index
    }
}

impl Cluster {
    fn merged(self, mut other: Self) -> Self {
        for (kind, count) in self.materials {
            *other.materials.entry(kind).or_default() += count;
        }
        Self {
            bounds: self.bounds.union(other.bounds),
            top: std::cmp::max_by_key(self.top, other.top, |pos| (pos.y, pos.z, pos.x)),
            blocks: self.blocks + other.blocks,
            materials: other.materials,
        }
    }
}
