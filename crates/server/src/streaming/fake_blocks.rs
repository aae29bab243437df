//! The blocks of parkour courses, which are shown in place of what is there and which the world
//! never holds. A runner sees only their own. Everybody else sees them all.
//!
//! They are not in the cached packets. They are sent after every other packet about their chunk.

use super::ChunkStreamer;
use crate::broadcast::Broadcast;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use chunkwright_blocks::BlockState;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::Packets;
use chunkwright_world::{DimensionId, Key};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(super) struct FakeBlocks(FxHashMap<Key, FxHashMap<BlockPos, FakeBlock>>);

/// The runs that have a block in one place, the earliest first.
#[derive(Debug, Default)]
struct FakeBlock(Vec<(PlayerId, BlockState)>);

impl FakeBlock {
    /// `runner` is the viewer, if they are in a run.
    fn seen_by(&self, runner: Option<PlayerId>) -> Option<BlockState> {
        self.0.iter().find(|(owner, _)| runner.is_none_or(|it| it == *owner)).map(|it| it.1)
    }
}

impl FakeBlocks {
    /// Sends a chunk's fake blocks at the positions whose real blocks have just been sent.
    pub(super) fn send(
        &self,
        key: &Key,
        was_sent: impl Fn(BlockPos) -> bool,
        runner: Option<PlayerId>,
        to: &mut Packets,
    ) {
        for (&pos, fake) in self.0.get(key).into_iter().flatten().filter(|(pos, _)| was_sent(**pos))
        {
            fake.seen_by(runner).into_iter().for_each(|state| to.block(pos, state));
        }
    }
}

impl ChunkStreamer {
    /// The block that a player is shown in place of the world's.
    pub(crate) fn fake_block_at(&self, viewer: &Player, pos: BlockPos) -> Option<BlockState> {
        self.fake_blocks
            .0
            .get(&Key::terrain(&viewer.dimension, pos.chunk()))?
            .get(&pos)?
            .seen_by(viewer.as_runner())
    }

    /// Shows a block of a player's run until it is [removed](Self::remove_fake_block).
    pub(crate) fn add_fake_block(
        &mut self,
        owner: PlayerId,
        dimension: &DimensionId,
        pos: BlockPos,
        state: BlockState,
        players: &mut Players,
    ) {
        let key = Key::terrain(dimension, pos.chunk());
        let fake = self.fake_blocks.0.entry(key).or_default().entry(pos).or_default();
        fake.0.push((owner, state));
        let mut block = Broadcast::default();
        for viewer in players.viewers_of(dimension, pos) {
            if viewer.id == owner {
                viewer.packets.block(pos, state);
            } else if !viewer.is_running() {
                block.send(&mut viewer.packets, |packets| packets.block(pos, fake.0[0].1));
            }
        }
    }

    pub(crate) fn remove_fake_block(
        &mut self,
        owner: PlayerId,
        dimension: &DimensionId,
        pos: BlockPos,
    ) {
        let key = Key::terrain(dimension, pos.chunk());
        let Some(fake_blocks) = self.fake_blocks.0.get_mut(&key) else { return };
        let Some(FakeBlock(runs)) = fake_blocks.get_mut(&pos) else { return };
        runs.iter().position(|it| it.0 == owner).map(|place| runs.remove(place));
        if runs.is_empty() {
            fake_blocks.remove(&pos);
        }
        if fake_blocks.is_empty() {
            self.fake_blocks.0.remove(&key);
        }
        self.resend(dimension, pos);
    }

    /// Hides or shows the courses of others, for a player who has begun or ended a run.
    pub(crate) fn review_fake_blocks(&mut self, viewer: &Player) {
        let chunks = self
            .fake_blocks
            .0
            .iter()
            .filter(|(key, _)| key.dimension == viewer.dimension && viewer.view.has(key.chunk));
        let others =
            chunks.flat_map(|it| it.1).filter(|(_, it)| it.0.iter().any(|run| run.0 != viewer.id));
        for pos in Vec::from_iter(others.map(|(&pos, _)| pos)) {
            self.resend(&viewer.dimension, pos);
        }
    }
}
