//! Moulds that grow with what a player does.

mod sweep;

use std::sync::Arc;

use chunkwright_geom::{BlockPos, Mould, Shape};
use chunkwright_world::DimensionId;
use parking_lot::Mutex;

use crate::Name;
use crate::selections::{Draft, Selections};
pub use sweep::swept;

/// The most blocks that one recording takes. A flight path has few blocks in each section, so each
/// costs much memory.
pub const RECORDING_LIMIT: u32 = 1_000_000;

/// Which blocks a recording collects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// The blocks that the body touches.
    Walking,
    /// Those that are broken and placed by hand.
    Interacting,
}

/// A mould that is being recorded. Clones share their blocks behind a lock, so the game thread may
/// add to one while a command has the session.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) name: Name,
    activity: Activity,
    dimension: DimensionId,
    cells: Arc<Mutex<RecordedCells>>,
}

#[derive(Debug, Default)]
struct RecordedCells {
    blocks: Mould,
    count: u32,
    /// The blocks that have not been added to the selection yet.
    fresh: Vec<BlockPos>,
}

impl Recording {
    pub(crate) fn new(name: Name, activity: Activity, dimension: DimensionId) -> Self {
        Self { name, activity, dimension, cells: Arc::default() }
    }

    /// Whether it takes the blocks of this activity in this dimension.
    pub fn takes(&self, activity: Activity, dimension: &DimensionId) -> bool {
        self.activity == activity && self.dimension == *dimension && self.has_room()
    }

    /// Whether it is still within [`RECORDING_LIMIT`].
    pub fn has_room(&self) -> bool {
        self.cells.lock().count < RECORDING_LIMIT
    }

    /// Adds blocks, up to [`RECORDING_LIMIT`].
    pub fn add(&self, blocks: impl IntoIterator<Item = BlockPos>) {
        let mut cells = self.cells.lock();
        for pos in blocks {
            if cells.count < RECORDING_LIMIT && !cells.blocks.contains(pos) {
                cells.blocks.insert(pos);
                cells.fresh.push(pos);
                cells.count += 1;
            }
        }
    }

    /// Adds the new blocks to the recording's selection. Returns false if that has been cleared or
    /// replaced, which ends the recording.
    pub(crate) fn update(&self, selections: &mut Selections) -> bool {
        let Ok(Draft::Mould(mould)) = selections.get(&self.name) else { return false };
        let fresh = std::mem::take(&mut self.cells.lock().fresh);
        if !fresh.is_empty() {
            let mut mould = Mould::clone(mould);
            fresh.into_iter().for_each(|pos| mould.insert(pos));
            selections.put(self.name.clone(), Draft::Mould(mould.into()));
        }
        true
    }
}
