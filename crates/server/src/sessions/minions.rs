//! Minions: builders without a player, which run commands for their owner.

use super::builder_state::BuilderState;
use super::{BuilderId, Sessions};
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, ErrorKind, Mode, Name, Permissions, Reply, counted};

/// How many minions a player may have at once.
const MAX_MINIONS: usize = 16;

/// The minions that a builder commands. The console commands all.
pub(super) fn of(sessions: &Sessions, builder: &BuilderId) -> Vec<BuilderId> {
    let is_console = *builder == BuilderId::console();
    let obeys =
        |state: &BuilderState| state.is_owned_by(builder) || (is_console && state.owner.is_some());
    sessions.builders.iter().filter(|(_, it)| obeys(it)).map(|(it, _)| it.clone()).collect()
}

/// The minion of that name, if `owner` commands it.
pub(super) fn named(
    sessions: &Sessions,
    owner: &BuilderId,
    name: &Name,
) -> Result<BuilderId, CommandError> {
    let minion = BuilderId::Minion(name.clone());
    let is_theirs = of(sessions, owner).contains(&minion);
    is_theirs
        .then_some(minion)
        .ok_or_else(|| CommandError::new(format!("you have no minion `{name}`")))
}

/// Closes a minion, if there is one, and tells its owner why.
pub(super) fn dismiss(
    sessions: &mut Sessions,
    players: &mut Players,
    minion: &BuilderId,
    why: &str,
) {
    let Some(state) = sessions.builders.get(minion) else { return };
    let sender = match state.owner {
        Some((BuilderId::Player(id), _)) => Sender::Player(id),
        Some((BuilderId::Minion(_), _)) => Sender::Console,
        None => return,
    };
    players.tell(&sender, Tone::Warning, &format!("The minion {} is closed: {why}.", state.name));
    close(sessions, minion);
}

/// Closes a minion, and returns how many of its commands that cancels.
pub(super) fn close(sessions: &mut Sessions, minion: &BuilderId) -> usize {
    let cancelled = sessions.cancel(minion);
    sessions.builders.remove(minion);
    cancelled
}

pub(super) fn create(
    sessions: &mut Sessions,
    owner: &BuilderId,
    name: Name,
) -> Result<Reply, CommandError> {
    let refusal = if sessions.builders.values().any(|state| state.name == name) {
        format!("a builder `{name}` is here already")
    } else if sessions.config.lists(name.as_str()) {
        format!("`{name}` is a player's name in the config, which no minion can have")
    } else if *owner != BuilderId::console() && of(sessions, owner).len() >= MAX_MINIONS {
        let message = format!("you have {MAX_MINIONS} minions, which is the limit");
        return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
    } else {
        let BuilderState { privileges, place, .. } = &sessions.builders[owner];
        let mut state =
            BuilderState::new(name.clone(), privileges.clone(), place.clone(), &sessions.drafts);
        state.owner = Some((owner.clone(), Permissions::all()));
        let answer = state.with_place(Reply::new(format!("Created the minion {state}.")));
        let minion = BuilderId::Minion(name);
        sessions.builders.insert(minion.clone(), state);
        review(sessions, &minion);
        return Ok(answer);
    };
    Err(CommandError::new(refusal))
}

pub(super) fn list(sessions: &Sessions, owner: &BuilderId) -> Reply {
    let minions = of(sessions, owner);
    let rows = minions.iter().map(|it| &sessions.builders[it]).map(|state| {
        let work = state.work();
        let message = format!("{state}: {}", work.message);
        state.with_place(Reply { message, ..work }).into_row()
    });
    let title = format!("You command {}.", counted(minions.len() as u64, "minion"));
    Reply::new(title).listing(rows)
}

/// Gives a minion its owner's budget, and those of their permissions that it is allowed.
pub(super) fn review(sessions: &mut Sessions, minion: &BuilderId) {
    let builders = &mut sessions.builders;
    let Some((owner, allowed)) = builders.get(minion).and_then(|it| it.owner.as_ref()) else {
        return;
    };
    let Some(mut privileges) = builders.get(owner).map(|it| it.privileges.clone()) else { return };
    (privileges.mode, privileges.permissions) =
        (Mode::Minion, allowed.within(&privileges.permissions));
    builders
        .get_mut(minion)
        .into_iter()
        .for_each(|state| state.set_standing(privileges.clone(), sessions.registry));
}
