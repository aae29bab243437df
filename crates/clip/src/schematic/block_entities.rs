//! Matching a file's block entities with its blocks, which are read in any order.

use super::palette::NAMED_STATES;
use crate::Extra;
use chunkwright_blocks::{BlockState, DataVersion, bare};
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, Bounds, SectionMask, SectionPos};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Positions = Mutex<FxHashMap<SectionPos, SectionMask>>;

/// Where a file has block entities, and where it has blocks that can have one.
#[derive(Default)]
pub(super) struct BlockEntityMatcher {
    blocks: Positions,
    block_entities: Positions,
    /// How many block entities have no position in the file's box.
    outside: AtomicU64,
}

impl BlockEntityMatcher {
    /// Notes those of these cells whose block can have a block entity.
    pub(super) fn note_blocks(
        &self,
        at: SectionPos,
        blocks: &Section,
        cells: &SectionMask,
        version: DataVersion,
    ) {
        let can_have_one = |state: BlockState| {
            !state.kind().is_vanilla()
                || version.release().block_entity(state).is_some()
                || version < NAMED_STATES && had_block_entity(state)
        };
        let cells = blocks.matching(can_have_one) & cells;
        if !cells.is_empty() {
            *self.blocks.lock().entry(at).or_default() |= &cells;
        }
    }

    /// Whether a block that has been noted can have a block entity.
    pub(super) fn has_block(&self, pos: BlockPos) -> bool {
        self.blocks.lock().get(&pos.section()).is_some_and(|cells| cells.get(pos.cell()))
    }

    /// Notes a block entity, and gives it back if it lies in the box.
    pub(super) fn admit(&self, extra: Option<Extra>, bounds: Bounds) -> Option<Extra> {
        let extra = extra.filter(|extra| bounds.contains(extra.pos));
        match extra.as_ref().map(|extra| extra.pos) {
            Some(pos) => {
                self.block_entities.lock().entry(pos.section()).or_default().set(pos.cell());
            }
            None => drop(self.outside.fetch_add(1, Relaxed)),
        }
        extra
    }

    /// How many block entities have no matching block.
    pub(super) fn orphans(self) -> u64 {
        let blocks = self.blocks.into_inner();
        let orphans = |(at, cells): (SectionPos, SectionMask)| {
            u64::from((&cells - blocks.get(&at).unwrap_or(&SectionMask::EMPTY)).count())
        };
        let inside: u64 = self.block_entities.into_inner().into_iter().map(orphans).sum();
        inside + self.outside.into_inner()
    }
}

/// The blocks whose block entity became part of their state in 1.13.
fn had_block_entity(state: BlockState) -> bool {
    let name = bare(state.kind().name());
    matches!(name, "note_block" | "flower_pot") || name.starts_with("potted_")
}
