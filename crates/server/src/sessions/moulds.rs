//! Adding blocks to the moulds that players record.

use super::Sessions;
use crate::player::PlayerId;
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{Activity, RECORDING_LIMIT, counted, swept};
use chunkwright_geom::BlockPos;
use chunkwright_world::DimensionId;

/// Records the blocks that a player is in, and those that they passed on the way from `from`.
pub(crate) fn record_move(
    sessions: &Sessions,
    players: &mut Players,
    id: PlayerId,
    from: Option<[f64; 3]>,
) {
    let Some(player) = players.get(&id) else { return };
    let (here, dimension) = (player.location.position, player.dimension.clone());
    let back = from.map_or([0.0; 3], |from| [0, 1, 2].map(|axis| from[axis] - here[axis]));
    let blocks = swept(player.body(), back);
    record(sessions, players, id, Activity::Walking, &dimension, blocks);
}

/// Adds blocks to the player's mould, if it is one of that activity.
pub(crate) fn record(
    sessions: &Sessions,
    players: &mut Players,
    id: PlayerId,
    activity: Activity,
    dimension: &DimensionId,
    blocks: impl IntoIterator<Item = BlockPos>,
) {
    let recording = sessions.of(id).and_then(|state| state.queue.snapshot().recording.as_ref());
    let Some(recording) = recording.filter(|it| it.takes(activity, dimension)) else { return };
    recording.add(blocks);
    if !recording.has_room() {
        let limit = counted(RECORDING_LIMIT, "block");
        let warning = format!("Your mould has reached the limit of {limit}, and takes no more.");
        players.tell(&Sender::Player(id), Tone::Warning, &warning);
    }
}
