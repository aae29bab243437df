//! Blocks that everybody sees in place of what is there, and that the world never holds.
//!
//! They are not in the cached packets. They are sent after every other packet about their chunk.

use super::ChunkStreamer;
use crate::broadcast::Broadcast;
use crate::players::Players;
use chunkwright_blocks::BlockState;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::Packets;
use chunkwright_world::{DimensionId, Key};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(super) struct FakeBlocks(FxHashMap<Key, FxHashMap<BlockPos, FakeBlock>>);

#[derive(Debug)]
struct FakeBlock {
    state: BlockState,
    /// A reference count: runs can overlap.
    count: usize,
}

impl FakeBlocks {
    /// Sends a chunk's fake blocks at the positions whose real blocks have just been sent.
    pub(super) fn send(&self, key: &Key, was_sent: impl Fn(BlockPos) -> bool, to: &mut Packets) {
        let fake_blocks = self.0.get(key).into_iter().flatten().filter(|(pos, _)| was_sent(**pos));
        fake_blocks.for_each(|(&pos, fake)| to.block(pos, fake.state));
    }
}

impl ChunkStreamer {
    /// The block that is shown in place of the world's.
    pub(crate) fn fake_block_at(
        &self,
        dimension: &DimensionId,
        pos: BlockPos,
    ) -> Option<BlockState> {
        Some(self.fake_blocks.0.get(&Key::terrain(dimension, pos.chunk()))?.get(&pos)?.state)
    }

    /// Shows a block until it has been [removed](Self::remove_fake_block) as often as it was added.
    /// A position that already has a fake block keeps it.
    pub(crate) fn add_fake_block(
        &mut self,
        dimension: &DimensionId,
        pos: BlockPos,
        state: BlockState,
        players: &mut Players,
    ) {
        let key = Key::terrain(dimension, pos.chunk());
        let fake_blocks = self.fake_blocks.0.entry(key).or_default();
        let fake = fake_blocks.entry(pos).or_insert(FakeBlock { state, count: 0 });
        fake.count += 1;
        let mut block = Broadcast::default();
        for viewer in players.viewers_of(dimension, pos) {
            block.send(&mut viewer.packets, |packets| packets.block(pos, fake.state));
        }
    }

    pub(crate) fn remove_fake_block(&mut self, dimension: &DimensionId, pos: BlockPos) {
        let key = Key::terrain(dimension, pos.chunk());
        let Some(fake_blocks) = self.fake_blocks.0.get_mut(&key) else { return };
        let Some(fake) = fake_blocks.get_mut(&pos) else { return };
        fake.count -= 1;
        if fake.count > 0 {
            return;
        }
        fake_blocks.remove(&pos);
        if fake_blocks.is_empty() {
            self.fake_blocks.0.remove(&key);
        }
        self.resend(dimension, pos);
    }
}
