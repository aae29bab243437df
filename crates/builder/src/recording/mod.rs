//! Moulds that grow with what a player does.

mod sweep;

use std::sync::Arc;

use chunkwright_geom::{BlockPos, Mould, Shape};
use chunkwright_world::DimensionId;
use parking_lot::Mutex;

use crate::Name;
use crate::selections::{Draft, Selections};
pub use sweep::swept;

/// The most blocks that one recording takes. A flight leaves few in each section, so they are dear.
pub const RECORDING_LIMIT: u32 = 1_000_000;

/// What a mould takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// The blocks that the body touches.
    Walking,
    /// Those that are broken and placed by hand.
    Interacting,
}

/// A mould in the making. The server adds to a clone of it, also while a command has the session.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) name: Name,
    activity: Activity,
    dimension: DimensionId,
    tape: Arc<Mutex<RecordedCells>>,
}

#[derive(Debug, Default)]
struct RecordedCells {
    blocks: Mould,
    count: u32,
    /// Those of the blocks that the selection has yet to get.
    fresh: Vec<BlockPos>,
}

impl Recording {
    pub(crate) fn new(name: Name, activity: Activity, dimension: DimensionId) -> Self {
        Self { name, activity, dimension, tape: Arc::default() }
    }

    /// Whether it takes the blocks of this activity in this dimension.
    pub fn takes(&self, activity: Activity, dimension: &DimensionId) -> bool {
        self.activity == activity && self.dimension == *dimension && self.has_room()
    }

    /// Whether it is still within [`RECORDING_LIMIT`].
    pub fn has_room(&self) -> bool {
        self.tape.lock().count < RECORDING_LIMIT
    }

    /// Adds blocks, for as long as it has room.
    pub fn add(&self, blocks: impl IntoIterator<Item = BlockPos>) {
        let mut tape = self.tape.lock();
        for pos in blocks {
            if tape.count < RECORDING_LIMIT && !tape.blocks.contains(pos) {
                tape.blocks.insert(pos);
                tape.fresh.push(pos);
                tape.count += 1;
            }
        }
    }

    /// Adds the new blocks to the recording's selection. Returns false if that has been cleared or
    /// replaced, which ends the recording.
    pub(crate) fn update(&self, selections: &mut Selections) -> bool {
        let Ok(Draft::Mould(mould)) = selections.get(&self.name) else { return false };
        let fresh = std::mem::take(&mut self.tape.lock().fresh);
        if !fresh.is_empty() {
            let mut mould = Mould::clone(mould);
            fresh.into_iter().for_each(|pos| mould.insert(pos));
            selections.put(self.name.clone(), Draft::Mould(mould.into()));
        }
        true
    }
}
