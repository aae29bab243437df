//! Keeping each session's permissions in step with the config and the list of operators.

use super::{BuilderId, Sessions, minions};
use crate::lists::Lists;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{Mode, Privileges};

const EXPLICIT: &str = "chunkwright.session.explicit";
const MINION: &str = "chunkwright.session.minion";

/// Applies changes to the operators or the config to all players, in open sessions too.
pub(crate) fn review_all(sessions: &mut Sessions, players: &mut Players, lists: &Lists) {
    players.ids().into_iter().for_each(|id| review(sessions, players, lists, id));
}

/// Recomputes the permissions of a player and of their minions.
pub(super) fn review(sessions: &mut Sessions, players: &mut Players, lists: &Lists, id: PlayerId) {
    let (Some(player), Some(state)) = (players.get(&id), sessions.of(id)) else {
        return;
    };
    let (old, mut new) = (&state.privileges, sessions.configured_standing(player, lists));
    // If the lock has changed, an explicit session has to be opened again.
    if old.mode == Mode::Explicit && new.permissions.allows(EXPLICIT) && new.lock == old.lock {
        new.mode = Mode::Explicit;
    }
    let keeps_minions = new.permissions.allows(MINION) && new.lock == old.lock;
    let is_cut_off = old.mode != Mode::Closed && new.mode == Mode::Closed;
    set(sessions, players, id, new);
    if is_cut_off {
        players.tell(&Sender::Player(id), Tone::Warning, "Your builder session has been closed.");
    }
    for minion in minions::of(sessions, &BuilderId::Player(id)) {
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
    privileges: Privileges,
) {
    if let Some(state) = sessions.builders.get_mut(&BuilderId::Player(id))
        && let Some(player) = players.get_mut(&id)
    {
        player.permissions = privileges.permissions.clone();
        state.set_standing(privileges, sessions.registry);
    }
    if players.get_mut(&id).is_some_and(Player::apply_build_permission) {
        players.show_mode(id);
    }
    players.get_mut(&id).into_iter().for_each(|player| sessions.send_commands(player));
}
