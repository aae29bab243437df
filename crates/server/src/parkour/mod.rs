//! Parkour in the game: `/parkour`, and the runs in progress.
//!
//! The rules are in [`chunkwright_parkour::Run`]. A course is shown as fake blocks, so the world
//! never holds it.

mod backup;
mod eraser;
mod runs;
mod scores;

pub(crate) use backup::PlayerBackup;

use crate::Error;
use crate::game::Game;
use crate::mailbox::Mailbox;
use crate::menu::{Button, Page};
use crate::player::{Player, PlayerId};
use crate::players::Players;
use crate::sender::Sender;
use chunkwright_builder::{CommandError, ErrorKind, Reply};
use chunkwright_edit::Editor;
use chunkwright_hosting::ParkourRequest;
use chunkwright_parkour::{Id, Theme};
use chunkwright_records::{Choice, DatabaseConfig, Records};
use eraser::Eraser;
use runs::Runner;
use scores::Scores;
use std::collections::BTreeMap;
use std::sync::Arc;

type Result<T> = std::result::Result<T, CommandError>;

/// Any visitor can cause database queries, so commands are rate limited. Each counts against its
/// sender for this many ticks, one after the other.
const COMMAND_TICKS: u64 = 10;
/// How many commands may count at once.
const COMMAND_BURST: u64 = 20;

#[derive(Debug)]
pub(crate) struct Parkour {
    runners: BTreeMap<PlayerId, Runner>,
    participants: BTreeMap<PlayerId, Participant>,
    pub(crate) scores: Scores,
    eraser: Eraser,
}

/// The parkour state of an online player, whether or not they are in a run.
#[derive(Debug, Default)]
struct Participant {
    difficulty: Option<String>,
    theme: Option<String>,
    /// Whether their earlier choices have been loaded from the records.
    is_looked_up: bool,
    /// Where their latest run was.
    arena: Option<Id>,
    /// For the rate limit: the tick from which their commands so far no longer count.
    cooldown_end: u64,
}

impl Parkour {
    pub(crate) fn start(
        editor: Arc<Editor>,
        database: &DatabaseConfig,
        mailbox: Mailbox,
    ) -> std::result::Result<Self, Error> {
        let records = Records::open(&editor.world().folder().own_folder(), database)?;
        Ok(Self {
            runners: BTreeMap::new(),
            participants: BTreeMap::new(),
            scores: Scores::new(records, mailbox.clone()),
            eraser: Eraser::start(editor, mailbox),
        })
    }

    /// Fetches the choices of a player who has joined. They may have made them on another server.
    pub(crate) fn add_participant(&mut self, players: &Players, id: PlayerId) {
        let Some(player) = players.get(&id) else { return };
        self.participants.insert(id, Participant::default());
        // The records log an outage. Until it ends, the arena's choices are used.
        self.scores.look_up(player, |_, _| {});
    }

    pub(crate) fn remove_participant(&mut self, id: PlayerId) {
        self.participants.remove(&id);
    }

    /// Starts the runs of the players whose clients have just got their first blocks.
    pub(crate) fn release_runners(&mut self, players: &mut Players) {
        for (id, runner) in &mut self.runners {
            players.get_mut(id).into_iter().for_each(|player| runner.release(player));
        }
    }

    /// Waits until the ended runs are written to the world and the records.
    pub(crate) fn finish(self) {
        self.eraser.finish();
    }
}

impl Game {
    /// Carries out a `/parkour` command, and answers it.
    pub(crate) fn play_parkour(&mut self, sender: &Sender, play: ParkourRequest) -> Result<()> {
        let id = match (sender, &play) {
            (Sender::Player(id), _) => *id,
            (_, &ParkourRequest::Top(board, period)) => {
                self.parkour.scores.show_top(sender.clone(), board, period);
                return Ok(());
            }
            _ => return Err(CommandError::new("that is only for players")),
        };
        let setup = self.arenas.current();
        let Some((participant, player)) =
            self.parkour.participants.get_mut(&id).zip(self.players.get(&id))
        else {
            return Ok(());
        };
        let cooldown_end = participant.cooldown_end.max(self.ticks) + COMMAND_TICKS;
        if cooldown_end > self.ticks + COMMAND_BURST * COMMAND_TICKS {
            return Err(CommandError::new("your parkour commands come too fast; wait a second")
                .of_kind(ErrorKind::Busy));
        }
        participant.cooldown_end = cooldown_end;
        match play {
            ParkourRequest::Join(arena) => self.join_arena(id, arena.as_ref())?,
            ParkourRequest::Restart => {
                let arena = participant.arena.clone().ok_or_else(no_run)?;
                self.join_arena(id, Some(&arena))?;
            }
            ParkourRequest::Leave if !self.parkour.runners.contains_key(&id) => {
                return Err(no_run());
            }
            ParkourRequest::Leave => self.leave_run(id),
            ParkourRequest::Difficulty(name) => {
                let (name, _) = setup.config.difficulties.get(name.as_str())?;
                let answer = self.parkour.scores.choose(
                    player,
                    participant,
                    Choice::Difficulty(name.to_string()),
                );
                self.players.answer(sender, &answer);
            }
            ParkourRequest::Theme(name) => {
                let (name, _) = setup.config.themes.get(name.as_str())?;
                let answer = self.parkour.scores.choose(
                    player,
                    participant,
                    Choice::Theme(name.to_string()),
                );
                self.players.answer(sender, &answer);
            }
            ParkourRequest::Themes => {
                self.open_menu(id, |game, player| Some(theme_page(game, player)));
                self.players.answer(sender, &Reply::default().with("menu", "themes"));
            }
            ParkourRequest::Stats => self.parkour.scores.show_stats(player),
            ParkourRequest::Top(board, period) => {
                self.parkour.scores.show_top(sender.clone(), board, period);
            }
        }
        Ok(())
    }
}

fn theme_page(game: &Game, player: &Player) -> Page {
    let chosen = game
        .parkour
        .participants
        .get(&player.id)
        .and_then(|participant| participant.theme.as_deref());
    let button = |(name, theme): (&Id, &Theme)| {
        let advice =
            if chosen == Some(name.as_str()) { "Your choice" } else { "Click to choose it" };
        Button::new(theme.icon(), name.as_str(), &[advice])
            .runs(format!("/parkour theme {name}"))
            .closes()
    };
    let buttons = game.arenas.current().config.themes.iter().map(button).enumerate().collect();
    Page { title: "Themes".into(), buttons }
}

fn no_run() -> CommandError {
    CommandError::new("you are not in a run; start one with `/parkour`")
}
