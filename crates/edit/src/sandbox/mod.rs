//! Sandboxes: dry runs that last, over a world that goes on changing.
//!
//! An edit in a sandbox is recorded like any other. Its records, still compressed, are then kept
//! here and not in the store, and a view of the world reads them in place of its own, as a dry run
//! reads its cache. Where the world has changed since, the two are [merged](piece) cell by cell.

mod draft;
mod editing;
mod piece;
mod undo;

use crate::cassette::Fingerprint;
use chunkwright_chunk::checksum;
use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::BlockPos;
use chunkwright_world::World;
use chunkwright_world::{self as world, DimensionId, Key, Overlay, Spill, Spool};
use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use piece::Piece;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::Sum;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

pub use draft::DraftLabel;
pub(crate) use editing::{Sandboxed, Written};

/// Light and masks read each chunk nine times in quick succession.
const MERGED: NonZero<usize> = NonZero::new(128).expect("not zero");

/// Edits that are visible only in views that include the sandbox. Clones are the same sandbox.
#[derive(Clone, Debug)]
pub struct Sandbox(Arc<Contents>);

/// What a sandbox counts against a budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SandboxSize {
    /// The blocks that differed from the world's when their chunk was last edited in it.
    pub blocks: u64,
    /// The bytes of its records.
    pub bytes: u64,
}

#[derive(Debug)]
struct Contents {
    /// This lock is held only briefly, so the game thread may take it.
    state: RwLock<State>,
    /// Holds the records. This lock is held for the whole of any change to the state.
    spool: Mutex<Arc<Spool>>,
    merged: Mutex<LruCache<MergeKey, Option<Record>>>,
    /// Changed only under the spool's lock.
    stacks: Mutex<undo::Stacks>,
    /// Held while the draft is written.
    saving: Mutex<()>,
}

/// A record that was merged: its key, and the checksums of the piece and of what lay beneath.
type MergeKey = (Key, [Option<u64>; 4]);

#[derive(Clone, Debug, Default)]
struct State {
    pieces: BTreeMap<Key, Piece>,
    /// The chunks whose stored light a commit renews.
    relit: BTreeSet<Key>,
    size: SandboxSize,
    /// The file that it is kept in, once it has one.
    draft: Option<PathBuf>,
    /// Whether it has changed since that was written.
    is_unsaved: bool,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self(Arc::new(Contents {
            state: RwLock::default(),
            spool: Spool::new(Spill::Temporary).into(),
            merged: LruCache::new(MERGED).into(),
            stacks: Mutex::default(),
            saving: Mutex::default(),
        }))
    }
}

impl PartialEq for Sandbox {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Sandbox {
    /// The world as it looks through these sandboxes, of which the last is on top.
    pub fn view(world: &World, sandboxes: &[Self]) -> World {
        world.through(sandboxes.iter().map(|it| it.0.clone() as Arc<dyn Overlay>).collect())
    }

    /// Another sandbox with the same contents. Later changes to either leave the other alone.
    #[must_use]
    pub fn fork(&self) -> Self {
        let fork = Self::default();
        fork.0.state.write().clone_from(&self.0.state.read());
        fork.0.stacks.lock().clone_from(&self.0.stacks.lock());
        fork
    }

    /// How large it is.
    pub fn size(&self) -> SandboxSize {
        self.0.state.read().size
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        let state = self.0.state.read();
        state.pieces.is_empty() && state.relit.is_empty()
    }

    /// Whether a chunk can look different through it, if only by its light.
    pub fn reaches(&self, chunk: &Key) -> bool {
        let pieces = &self.0.state.read().pieces;
        let own = [Layer::Terrain, Layer::Entities].map(|layer| chunk.in_layer(layer));
        !pieces.is_empty()
            && own.iter().chain(&chunk.neighbours()).any(|it| pieces.contains_key(it))
    }

    /// Whether the block at `pos` is its own, and not the world's.
    pub fn holds(&self, dimension: &DimensionId, pos: BlockPos) -> world::Result<bool> {
        let piece = self.0.piece(&Key::terrain(dimension, pos.chunk()));
        piece.map_or(Ok(false), |piece| Ok(piece.cells()?.contains(pos)))
    }
}

impl Contents {
    fn piece(&self, key: &Key) -> Option<Piece> {
        self.state.read().pieces.get(key).cloned()
    }
}

impl Overlay for Contents {
    fn cover(&self, key: &Key, beneath: Option<Record>) -> world::Result<Option<Record>> {
        let Some(piece) = self.piece(key) else { return Ok(beneath) };
        let sum = beneath.as_ref().map(|record| checksum(record.as_bytes()));
        if Fingerprint::of(&piece.frame.before) == sum.map_or(Fingerprint::Absent, Fingerprint::Of)
        {
            return piece.frame.after.map(|it| it.load()).transpose();
        }
        let [before, after, cells, _] = piece.extents().map(|it| Some(it.as_ref()?.checksum));
        let merge_key = (key.clone(), [before, after, cells, sum]);
        if let Some(merged) = self.merged.lock().get(&merge_key) {
            return Ok(merged.clone());
        }
        let merged = piece.over(key, beneath)?;
        self.merged.lock().put(merge_key, merged.clone());
        Ok(merged)
    }
}

impl Sum for SandboxSize {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |sum, more| Self {
            blocks: sum.blocks + more.blocks,
            bytes: sum.bytes + more.bytes,
        })
    }
}
