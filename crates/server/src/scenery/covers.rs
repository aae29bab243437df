//! Blocks that everybody sees in place of what is there, and that the world never holds.
//!
//! No picture has them. They are sent after whatever else a player is told of their chunk.

use super::Scenery;
use crate::broadcast::Broadcast;
use crate::players::Players;
use chunkwright_blocks::BlockState;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::Packets;
use chunkwright_world::{DimensionId, Key};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(super) struct Covers(FxHashMap<Key, FxHashMap<BlockPos, Cover>>);

#[derive(Debug)]
struct Cover {
    state: BlockState,
    /// How often it has been put there and not taken away.
    count: usize,
}

impl Covers {
    /// Sends those of a chunk that are in places which have just been sent.
    pub(super) fn send(&self, key: &Key, was_sent: impl Fn(BlockPos) -> bool, to: &mut Packets) {
        let covers = self.0.get(key).into_iter().flatten().filter(|(pos, _)| was_sent(**pos));
        covers.for_each(|(&pos, cover)| to.block(pos, cover.state));
    }
}

impl Scenery {
    /// The block that is shown in place of the world's.
    pub(crate) fn cover_at(&self, dimension: &DimensionId, pos: BlockPos) -> Option<BlockState> {
        Some(self.covers.0.get(&Key::terrain(dimension, pos.chunk()))?.get(&pos)?.state)
    }

    /// Shows a block until it has been [taken away](Self::uncover) as often as it was put there.
    /// A place that is covered already keeps its look.
    pub(crate) fn cover(
        &mut self,
        dimension: &DimensionId,
        pos: BlockPos,
        state: BlockState,
        players: &mut Players,
    ) {
        let key = Key::terrain(dimension, pos.chunk());
        let covers = self.covers.0.entry(key).or_default();
        let cover = covers.entry(pos).or_insert(Cover { state, count: 0 });
        cover.count += 1;
        let mut block = Broadcast::default();
        for viewer in players.viewers_of(dimension, pos) {
            block.send(&mut viewer.packets, |packets| packets.block(pos, cover.state));
        }
    }

    pub(crate) fn uncover(&mut self, dimension: &DimensionId, pos: BlockPos) {
        let key = Key::terrain(dimension, pos.chunk());
        let Some(covers) = self.covers.0.get_mut(&key) else { return };
        let Some(cover) = covers.get_mut(&pos) else { return };
        cover.count -= 1;
        if cover.count > 0 {
            return;
        }
        covers.remove(&pos);
        if covers.is_empty() {
            self.covers.0.remove(&key);
        }
        self.resend(dimension, pos);
    }
}
