//! Which chunks one player has, and which come next.

use chunkwright_edit::Sandbox;
use chunkwright_geom::ChunkPos;
use chunkwright_protocol::Packets;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::ops::Range;

/// How many batches may be on their way, as with the game's own server.
const UNANSWERED_BATCHES: u32 = 10;

#[derive(Debug)]
pub(crate) struct Sight {
    /// In chunks.
    pub(crate) distance: u8,
    /// Those that the player sees, from the lowest up. Only the scenery changes them.
    pub(crate) sandboxes: Vec<Sandbox>,
    /// The centre and the distance that `near` is for.
    view: Option<(ChunkPos, u8)>,
    near: FxHashSet<ChunkPos>,
    /// The near chunks that the client holds.
    held: FxHashSet<ChunkPos>,
    /// The near chunks that it lacks, or holds out of date. The nearest is last.
    wanted: Vec<ChunkPos>,
    /// The entity ids that came with each chunk.
    decorations: FxHashMap<ChunkPos, Range<i32>>,
    chunks_per_tick: f32,
    unanswered: u32,
}

/// How a move changed the near chunks.
pub(super) struct Shift {
    pub(super) entered: Vec<ChunkPos>,
    pub(super) left: Vec<ChunkPos>,
    /// Those that left and that the client holds.
    pub(super) unloaded: Vec<ChunkPos>,
}

impl Default for Sight {
    fn default() -> Self {
        let (near, held, wanted, decorations) = Default::default();
        Self {
            distance: 2,
            sandboxes: Vec::new(),
            view: None,
            near,
            held,
            wanted,
            decorations,
            chunks_per_tick: 9.0,
            unanswered: 0,
        }
    }
}

impl Sight {
    /// Whether the client holds a chunk.
    pub(crate) fn has(&self, chunk: ChunkPos) -> bool {
        self.held.contains(&chunk)
    }

    pub(crate) fn batch_received(&mut self, chunks_per_tick: f32) {
        self.unanswered = self.unanswered.saturating_sub(1);
        self.chunks_per_tick = chunks_per_tick;
    }

    pub(super) fn near(&self) -> Vec<ChunkPos> {
        self.near.iter().copied().collect()
    }

    /// `None` if the view is as it was.
    pub(super) fn centre_on(&mut self, centre: ChunkPos) -> Option<Shift> {
        if self.view.replace((centre, self.distance)) == self.view {
            return None;
        }
        // A client draws a chunk only if it has the neighbours too, so the circle has a rim.
        let (distance, reach) = (i32::from(self.distance), i32::from(self.distance) + 1);
        let square = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| (x, z)));
        let gap = |offset: i32| (offset.abs() - 2).max(0).pow(2);
        let circle = square.filter(|&(x, z)| gap(x) + gap(z) < distance * distance);
        let near = circle.map(|(x, z)| centre.offset(x, z)).collect();
        let old = std::mem::replace(&mut self.near, near);

        let entered = Vec::from_iter(self.near.difference(&old).copied());
        let left = Vec::from_iter(old.difference(&self.near).copied());
        let unloaded = left.iter().copied().filter(|chunk| self.held.remove(chunk)).collect();
        self.wanted.retain(|chunk| self.near.contains(chunk));
        self.wanted.extend(&entered);
        self.wanted.sort_by_key(|&chunk| rank(centre, chunk));
        Some(Shift { entered, left, unloaded })
    }

    /// Forgets all chunks, and gives those that were near.
    pub(super) fn clear(&mut self) -> FxHashSet<ChunkPos> {
        self.view = None;
        self.held.clear();
        self.wanted.clear();
        self.decorations.clear();
        std::mem::take(&mut self.near)
    }

    /// Notes the entities that have come with a chunk, and takes away those that it had before.
    pub(super) fn decorate(&mut self, chunk: ChunkPos, ids: Range<i32>, packets: &mut Packets) {
        if let Some(old) = self.decorations.remove(&chunk).filter(|old| *old != ids) {
            packets.remove_entities(&Vec::from_iter(old));
        }
        if !ids.is_empty() {
            self.decorations.insert(chunk, ids);
        }
    }

    /// Has a near chunk sent again.
    pub(super) fn want(&mut self, chunk: ChunkPos) {
        if let Some((centre, _)) = self.view
            && let Err(place) =
                self.wanted.binary_search_by_key(&rank(centre, chunk), |&it| rank(centre, it))
        {
            self.wanted.insert(place, chunk);
        }
    }

    /// The chunks to send, the nearest first.
    pub(super) fn wanted(&self) -> impl Iterator<Item = ChunkPos> {
        self.wanted.iter().rev().copied()
    }

    /// How many chunks the client takes in this tick.
    pub(super) fn room(&self) -> usize {
        if self.unanswered < UNANSWERED_BATCHES { self.chunks_per_tick.ceil() as usize } else { 0 }
    }

    pub(super) fn batch_sent(&mut self, chunks: &[ChunkPos]) {
        self.unanswered += 1;
        self.held.extend(chunks);
        self.wanted.retain(|chunk| !chunks.contains(chunk));
    }
}

fn rank(centre: ChunkPos, chunk: ChunkPos) -> Reverse<(i32, ChunkPos)> {
    Reverse(((chunk.x - centre.x).pow(2) + (chunk.z - centre.z).pow(2), chunk))
}
