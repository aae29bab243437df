//! The `/parkour` commands.

use super::{RequestedRun, Runs};
use crate::menu::{Button, Page};
use crate::sender::Sender;
use chunkwright_arena::ArenaRegistry;
use chunkwright_builder::{CommandError, ErrorKind};
use chunkwright_hosting::ParkourRequest;
use chunkwright_parkour::{Id, Theme};
use chunkwright_records::Choice;

type Result<T> = std::result::Result<T, CommandError>;

/// Any visitor can cause database queries, so commands are rate limited. Each counts against its
/// sender for this many ticks, one after the other.
const COMMAND_TICKS: u64 = 10;
/// How many commands may count at once.
const COMMAND_BURST: u64 = 20;

/// The menu in which a player chooses a theme.
#[derive(Debug)]
pub(crate) struct ThemeMenu {
    arenas: ArenaRegistry,
    chosen: Option<String>,
}

/// Carries out a command and answers it, or returns the menu that the caller must open. A run is
/// only requested here; the caller [begins](Runs::begin) it.
pub(crate) fn handle(
    runs: &mut Runs<'_>,
    sender: &Sender,
    request: ParkourRequest,
) -> Result<Option<ThemeMenu>> {
    let (parkour, players, now) =
        (&mut *runs.parkour, &mut *runs.travel.players, runs.travel.ticks);
    let (id, request) = match (sender, request) {
        (Sender::Player(id), request) => (*id, request),
        (_, ParkourRequest::Top(query)) => {
            parkour.scores.show_top(sender.clone(), query);
            return Ok(None);
        }
        (_, ParkourRequest::Stats(Some(name))) => {
            parkour.scores.show_stats_of(sender.clone(), name);
            return Ok(None);
        }
        (_, ParkourRequest::Stats(None)) => {
            return Err(CommandError::new("the console must name a player"));
        }
        _ => return Err(CommandError::new("that is only for players")),
    };
    let Some((participant, player)) = parkour.participants.get_mut(&id).zip(players.get(&id))
    else {
        return Ok(None);
    };
    let cooldown_end = participant.cooldown_end.max(now) + COMMAND_TICKS;
    if cooldown_end > now + COMMAND_BURST * COMMAND_TICKS {
        let error = CommandError::new("your parkour commands come too fast; wait a second");
        return Err(error.of_kind(ErrorKind::Busy));
    }
    participant.cooldown_end = cooldown_end;
    let setup = runs.arenas.current();
    match request {
        ParkourRequest::Join(arena) => {
            participant.requested = Some(RequestedRun::new(setup, arena.as_ref())?);
        }
        ParkourRequest::Restart => {
            let arena = participant.arena.as_ref().ok_or_else(no_run)?;
            participant.requested = Some(RequestedRun::new(setup, Some(arena))?);
        }
        ParkourRequest::Leave if !parkour.runners.contains_key(&id) => return Err(no_run()),
        ParkourRequest::Leave => runs.leave(id),
        ParkourRequest::Difficulty(name) => {
            let choice =
                Choice::Difficulty(chosen(&name, setup.config.difficulties.get(name.as_str()))?);
            let answer = parkour.scores.choose(player, participant, choice);
            players.answer(sender, &answer);
        }
        ParkourRequest::Theme(name) => {
            let choice = Choice::Theme(chosen(&name, setup.config.themes.get(name.as_str()))?);
            let answer = parkour.scores.choose(player, participant, choice);
            players.answer(sender, &answer);
        }
        ParkourRequest::Themes => {
            return Ok(Some(ThemeMenu {
                arenas: runs.arenas.clone(),
                chosen: participant.theme.clone(),
            }));
        }
        ParkourRequest::Stats(None) => parkour.scores.show_stats(player),
        ParkourRequest::Stats(Some(name)) => parkour.scores.show_stats_of(sender.clone(), name),
        ParkourRequest::Top(query) => parkour.scores.show_top(sender.clone(), query),
    }
    Ok(None)
}

/// The id to store for a choice. `arena` gives the empty one, unless the config has that name.
fn chosen<T, E>(
    name: &Id,
    found: std::result::Result<(&Id, T), E>,
) -> std::result::Result<String, E> {
    found
        .map(|it| it.0.to_string())
        .or_else(|error| (name.as_str() == "arena").then(String::new).ok_or(error))
}

fn no_run() -> CommandError {
    CommandError::new("you are not in a run; start one with `/parkour`")
}

impl ThemeMenu {
    pub(crate) fn page(&self) -> Page {
        let button = |(name, theme): (&Id, &Theme)| {
            let is_chosen = self.chosen.as_deref() == Some(name.as_str());
            let advice = if is_chosen { "Your choice" } else { "Click to choose it" };
            Button::new(theme.icon(), name.as_str(), &[advice])
                .runs(format!("/parkour theme {name}"))
                .closes()
        };
        let buttons = self.arenas.current().config.themes.iter().map(button).enumerate().collect();
        Page { title: "Themes".into(), buttons }
    }
}
