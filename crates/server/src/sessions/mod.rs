//! Builder sessions: players and minions running the commands of the shell.
//!
//! Each player and each minion has a [`Desk`] on the game thread, which holds its command queue.
//! What only the server can do comes back from a command as a request, which the game carries out
//! before the next command starts.

mod desk;
mod display;
mod moulds;
mod requests;
mod sandboxes;
mod standing;
mod wands;

use crate::game::Game;
use crate::player::{Player, PlayerId};
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Completions, Guesses, Invocation, Mode, Name, Place};
use chunkwright_builder::{
    CommandRunner, Names, SessionsConfig, Standing, commands, complete_for, counted,
};
use chunkwright_edit::Editor;
use chunkwright_world::DimensionId;
use desk::Desk;
use std::collections::BTreeMap;
use std::sync::Arc;
use tracing::warn;

/// Reads a world's config again: hands the editor its `[zones]` table, and gives `[sessions]`.
pub type ReadConfig = fn(&Editor) -> Result<SessionsConfig, CommandError>;

/// Every builder on the server.
#[derive(Debug)]
pub(crate) struct Sessions {
    config: SessionsConfig,
    read_config: ReadConfig,
    desks: BTreeMap<Builder, Desk>,
    guesses: Guesses,
    runner: CommandRunner,
}

/// Somebody who can have a session.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Builder {
    Player(PlayerId),
    /// The console is one too.
    Minion(Name),
}

impl Sessions {
    pub(crate) fn new(editor: Arc<Editor>) -> Self {
        let (dimension, position) = (DimensionId::overworld(), editor.world().spawn());
        let place = Place { dimension, position, yaw: 0.0, pitch: 0.0 };
        let console = Desk::new(Name::console(), Standing::unlimited(Mode::Console), place);
        Self {
            config: SessionsConfig::default(),
            read_config: |_| Ok(SessionsConfig::default()),
            desks: BTreeMap::from([(Builder::console(), console)]),
            guesses: Guesses::default(),
            runner: CommandRunner::new(editor),
        }
    }

    /// Takes the config before any player has joined, and the way to read it again.
    pub(crate) fn configure(&mut self, config: SessionsConfig, read_config: ReadConfig) {
        (self.config, self.read_config) = (config, read_config);
    }

    /// The first words of the builder commands that a player may run, with all their slashes.
    pub(crate) fn command_names(&self, id: PlayerId) -> impl Iterator<Item = &'static str> {
        let desk = self.of(id);
        let allowed =
            commands().filter(move |it| desk.is_some_and(|desk| desk.standing.allows(it)));
        allowed.flat_map(|command| command.spellings().iter().copied())
    }

    /// A player's UUID and name as a builder, unless they have zone bypass on.
    pub(crate) fn held_to_zones(&self, player: &Player) -> Option<Result<[Name; 2], CommandError>> {
        let is_free = self.of(player.id).is_some_and(Desk::bypasses_zones);
        (!is_free).then(|| Ok([uuid_of(player)?, name_of(player)?]))
    }

    /// Cancels all commands, and waits until none can change the world any more.
    pub(crate) fn close(&mut self) {
        for desk in std::mem::take(&mut self.desks).into_values() {
            if let count @ 1.. = desk.queue.unfinished() as u64 {
                warn!("Stopping cancels {} of {}.", counted(count, "command"), desk.name);
            }
        }
        self.runner.wait_until_idle();
    }

    fn of(&self, id: PlayerId) -> Option<&Desk> {
        self.desks.get(&Builder::Player(id))
    }
}

impl Builder {
    fn console() -> Self {
        Self::Minion(Name::console())
    }
}

impl Game {
    /// Runs a builder command in its sender's session, and answers when it is done.
    pub(crate) fn obey(&mut self, sender: Sender, parsed: Result<Invocation, CommandError>) {
        let builder = match sender {
            Sender::Player(id) => Builder::Player(id),
            Sender::Console | Sender::Rcon(_) => Builder::console(),
        };
        match parsed {
            Ok(invocation) => self.submit(&builder, sender, Some(invocation)),
            Err(error) => self.refuse(&sender, &error),
        }
    }

    /// The ways in which a player's builder command may go on.
    pub(crate) fn complete_builder_command(&self, id: PlayerId, line: &str) -> Option<Completions> {
        let (desk, version) = (self.sessions.of(id)?, self.editor.world().version());
        let names = Names {
            selections: desk.queue.snapshot().selections.clone(),
            zones: self.editor.zones().all().keys().cloned().collect(),
            sandboxes: self.shared_with(self.players.get(&id)?).map(|it| it.0.clone()).collect(),
            players: self.players.values().map(|it| it.profile.name.to_string()).collect(),
        };
        Some(complete_for(&desk.standing, line, version, &names, &self.venue.current()))
    }

    /// Gives a player who has joined their desk.
    pub(crate) fn seat(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id) else { return };
        let (Ok(name), standing) = (name_of(player), self.given_standing(player)) else { return };
        let (builder, desk) = (Builder::Player(id), Desk::new(name, standing, place_of(player)));
        self.dismiss(&Builder::Minion(desk.name.clone()), "a player of that name has joined");
        self.sessions.desks.insert(builder.clone(), desk);
        self.review(id);
        // From now on the shell knows the name, and no minion can take it.
        self.submit(&builder, Sender::Player(id), None);
    }

    /// Ends the session and the minions of a player who leaves.
    pub(crate) fn unseat(&mut self, id: PlayerId) {
        let builder = Builder::Player(id);
        self.sessions.desks.retain(|it, desk| *it != builder && !desk.is_owned_by(&builder));
    }

    pub(crate) fn refuse(&mut self, sender: &Sender, error: &CommandError) {
        self.tell(sender, Tone::Error, &error.to_string());
    }
}

/// A proxy may send a name that none of ours can be.
fn name_of(player: &Player) -> Result<Name, CommandError> {
    player.profile.name.parse().or_else(|_| uuid_of(player))
}

fn uuid_of(player: &Player) -> Result<Name, CommandError> {
    player.profile.uuid.to_string().parse()
}

fn place_of(player: &Player) -> Place {
    let look = player.location.look;
    Place {
        dimension: player.dimension.clone(),
        position: player.block(),
        yaw: (f64::from(look.yaw) + 180.0).rem_euclid(360.0) - 180.0,
        pitch: f64::from(look.pitch).clamp(-90.0, 90.0),
    }
}
