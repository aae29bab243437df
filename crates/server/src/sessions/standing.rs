//! Keeping each session's standing in step with the config and the operators.

use super::{Builder, Sessions, minions};
use crate::lists::Lists;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{Mode, Standing};

const EXPLICIT: &str = "chunkwright.session.explicit";
const MINION: &str = "chunkwright.session.minion";

/// Has every change to the operators or the config take hold, in open sessions too.
pub(crate) fn review_all(sessions: &mut Sessions, players: &mut Players, lists: &Lists) {
    players.ids().into_iter().for_each(|id| review(sessions, players, lists, id));
}

/// Gives a player, and their minions, the standing that is due to them now.
pub(super) fn review(sessions: &mut Sessions, players: &mut Players, lists: &Lists, id: PlayerId) {
    let (Some(player), Some(desk)) = (players.get(&id), sessions.of(id)) else {
        return;
    };
    let (old, mut new) = (&desk.standing, sessions.configured_standing(player, lists));
    // A session that was opened under another lock has not passed this one.
    if old.mode == Mode::Explicit && new.permissions.allows(EXPLICIT) && new.lock == old.lock {
        new.mode = Mode::Explicit;
    }
    let keeps_minions = new.permissions.allows(MINION) && new.lock == old.lock;
    let is_cut_off = old.mode != Mode::Closed && new.mode == Mode::Closed;
    set(sessions, players, id, new);
    if is_cut_off {
        players.tell(&Sender::Player(id), Tone::Warning, "Your builder session has been closed.");
    }
    for minion in minions::of(sessions, &Builder::Player(id)) {
        match keeps_minions {
            true => minions::review(sessions, &minion),
            false => minions::dismiss(sessions, players, &minion, "your permissions have changed"),
        }
    }
}

pub(super) fn set(
    sessions: &mut Sessions,
    players: &mut Players,
    id: PlayerId,
    standing: Standing,
) {
    if let Some(desk) = sessions.desks.get_mut(&Builder::Player(id))
        && let Some(player) = players.get_mut(&id)
    {
        player.permissions = standing.permissions.clone();
        desk.stand(standing);
    }
    if players.get_mut(&id).is_some_and(Player::fit_mode) {
        players.show_mode(id);
    }
    players.get_mut(&id).into_iter().for_each(|player| sessions.send_commands(player));
}
