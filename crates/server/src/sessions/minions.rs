//! Minions: builders without a player, which run commands for their owner.

use super::desk::Desk;
use super::{Builder, Sessions};
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Mode, Name, Permissions, counted};

/// How many minions a player may have at once.
const MINIONS: usize = 16;

/// The minions that a builder commands. The console commands all.
pub(super) fn of(sessions: &Sessions, builder: &Builder) -> Vec<Builder> {
    let is_console = *builder == Builder::console();
    let obeys = |desk: &Desk| desk.is_owned_by(builder) || (is_console && desk.owner.is_some());
    sessions.desks.iter().filter(|(_, it)| obeys(it)).map(|(it, _)| it.clone()).collect()
}

/// Closes a minion, if there is one, and tells its owner why.
pub(super) fn dismiss(sessions: &mut Sessions, players: &mut Players, minion: &Builder, why: &str) {
    let Some(desk) = sessions.desks.get(minion) else { return };
    let sender = match desk.owner {
        Some((Builder::Player(id), _)) => Sender::Player(id),
        Some((Builder::Minion(_), _)) => Sender::Console,
        None => return,
    };
    players.tell(&sender, Tone::Warning, &format!("The minion {} is closed: {why}.", desk.name));
    close(sessions, minion);
}

/// Closes a minion, and returns how many of its commands that cancels.
pub(super) fn close(sessions: &mut Sessions, minion: &Builder) -> usize {
    let cancelled = sessions.cancel(minion);
    sessions.desks.remove(minion);
    cancelled
}

pub(super) fn create(
    sessions: &mut Sessions,
    owner: &Builder,
    name: Name,
) -> Result<String, CommandError> {
    let refusal = if sessions.desks.values().any(|desk| desk.name == name) {
        format!("a builder `{name}` is here already")
    } else if sessions.config.lists(name.as_str()) {
        format!("`{name}` is a player's name in the config, which no minion can have")
    } else if *owner != Builder::console() && of(sessions, owner).len() >= MINIONS {
        format!("you have {MINIONS} minions, which is the limit")
    } else {
        let Desk { standing, place, .. } = &sessions.desks[owner];
        let mut desk = Desk::new(name.clone(), standing.clone(), place.clone());
        desk.owner = Some((owner.clone(), Permissions::all()));
        let (answer, minion) = (format!("Created the minion {desk}."), Builder::Minion(name));
        sessions.desks.insert(minion.clone(), desk);
        review(sessions, &minion);
        return Ok(answer);
    };
    Err(CommandError::new(refusal))
}

pub(super) fn list(sessions: &Sessions, owner: &Builder) -> String {
    let minions = of(sessions, owner);
    let lines = minions.iter().map(|it| &sessions.desks[it]);
    let title = format!("You command {}.", counted(minions.len() as u64, "minion"));
    lines.fold(title, |text, desk| format!("{text}\n{desk}: {}", desk.work()))
}

/// Gives a minion its owner's budget, and those of their permissions that it is allowed.
pub(super) fn review(sessions: &mut Sessions, minion: &Builder) {
    let desks = &mut sessions.desks;
    let Some((owner, allowed)) = desks.get(minion).and_then(|it| it.owner.as_ref()) else { return };
    let Some(mut standing) = desks.get(owner).map(|it| it.standing.clone()) else { return };
    (standing.mode, standing.permissions) = (Mode::Minion, allowed.within(&standing.permissions));
    desks.get_mut(minion).into_iter().for_each(|desk| desk.stand(standing.clone()));
}
