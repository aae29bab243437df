//! Which chunks one player has, and which come next.

use super::chunk_entities::{EntityTarget, ShownEntities};
use chunkwright_edit::Sandbox;
use chunkwright_geom::ChunkPos;
use chunkwright_protocol::Packets;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many batches may be unacknowledged, as with the game's own server.
const UNANSWERED_BATCHES: u32 = 10;
/// How many sets of replaced entities are remembered.
const REPLACED_KEPT: usize = 8;

#[derive(Debug)]
pub(crate) struct ChunkView {
    /// In chunks.
    pub(crate) distance: u8,
    /// The sandboxes that the player sees, from the lowest up. Only the chunk streamer changes
    /// them.
    pub(crate) sandboxes: Vec<Sandbox>,
    /// The centre and the distance that `near` is for.
    area: Option<(ChunkPos, u8)>,
    near: FxHashSet<ChunkPos>,
    /// The near chunks that the client holds.
    held: FxHashSet<ChunkPos>,
    /// The near chunks that it lacks, or holds out of date. The nearest is last.
    wanted: Vec<ChunkPos>,
    /// The entities that came with each chunk.
    entities: FxHashMap<ChunkPos, Arc<ShownEntities>>,
    /// Those that were removed last, for the clicks that were on their way by then.
    replaced: VecDeque<Arc<ShownEntities>>,
    chunks_per_tick: f32,
    unanswered: u32,
}

/// How a move changed the near chunks.
pub(super) struct ViewChange {
    pub(super) entered: Vec<ChunkPos>,
    pub(super) left: Vec<ChunkPos>,
    /// The chunks in `left` that the client holds.
    pub(super) unloaded: Vec<ChunkPos>,
}

impl Default for ChunkView {
    fn default() -> Self {
        let (near, held, wanted, entities, replaced) = Default::default();
        Self {
            distance: 2,
            sandboxes: Vec::new(),
            area: None,
            near,
            held,
            wanted,
            entities,
            replaced,
            chunks_per_tick: 9.0,
            unanswered: 0,
        }
    }
}

impl ChunkView {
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
    pub(super) fn centre_on(&mut self, centre: ChunkPos) -> Option<ViewChange> {
        if self.area.replace((centre, self.distance)) == self.area {
            return None;
        }
        // A client draws a chunk only if it has the neighbours too, so the circle is one chunk
        // wider.
        let (distance, radius) = (i32::from(self.distance), i32::from(self.distance) + 1);
        let square = (-radius..=radius).flat_map(|z| (-radius..=radius).map(move |x| (x, z)));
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
        Some(ViewChange { entered, left, unloaded })
    }

    /// Forgets all chunks, and returns those that were near.
    pub(super) fn clear(&mut self) -> FxHashSet<ChunkPos> {
        self.area = None;
        self.held.clear();
        self.wanted.clear();
        self.entities.clear();
        self.replaced.clear();
        std::mem::take(&mut self.near)
    }

    /// Records the entities that were sent with a chunk, and removes its earlier ones from the
    /// client.
    pub(super) fn set_entities(
        &mut self,
        chunk: ChunkPos,
        new: Arc<ShownEntities>,
        packets: &mut Packets,
    ) {
        if let Some(old) = self.entities.remove(&chunk).filter(|old| old.ids != new.ids) {
            packets.remove_entities(&Vec::from_iter(old.ids.clone()));
            self.replaced.truncate(REPLACED_KEPT - 1);
            self.replaced.push_front(old);
        }
        if !new.ids.is_empty() {
            self.entities.insert(chunk, new);
        }
    }

    /// The saved entity that the client knows, or has just known, by this id.
    pub(crate) fn entity(&self, id: i32) -> Option<EntityTarget> {
        self.entities.values().chain(&self.replaced).find_map(|shown| shown.target(id))
    }

    /// Queues a near chunk to be sent again.
    pub(super) fn want(&mut self, chunk: ChunkPos) {
        if let Some((centre, _)) = self.area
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
