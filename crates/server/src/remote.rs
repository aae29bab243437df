//! Reaching a running server from other threads.

use crate::game::{Game, commands};
use crate::mailbox::Mailbox;
use crate::player::Player;
use crate::sender::Sender;
use crate::sessions::BuilderId;
use chunkwright_arena::ArenaRegistry;
use chunkwright_builder::{BuildServer, CommandError, PlayerLocation, Request, Session};
use chunkwright_world::Access;
use std::iter;
use std::sync::mpsc;
use tokio::sync::mpsc::unbounded_channel;

/// A handle to a running [`Server`](crate::Server), for any thread.
#[derive(Clone, Debug)]
pub struct Remote(pub(crate) Mailbox);

impl Remote {
    /// Runs a line as the console. The answer goes to the log.
    pub fn command(&self, line: String) {
        self.0.post(move |game| commands::run_line(game, Sender::Console, &line));
    }

    /// Makes [`Server::run`](crate::Server::run) return.
    pub fn stop(&self) {
        self.0.post(Game::stop);
    }

    /// Runs `question` on the game thread, and blocks for its result. `None` if the game has stopped.
    fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Game) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = mpsc::channel();
        self.0.post(move |game| drop(sender.send(question(game))));
        answer.recv().ok()
    }
}

impl BuildServer for Remote {
    fn players(&self) -> Vec<PlayerLocation> {
        let locate = |player: &Player| PlayerLocation {
            name: player.profile.name.to_string(),
            dimension: player.dimension.clone(),
            position: player.location.position,
            yaw: player.location.look.yaw.into(),
        };
        self.ask(move |game| game.players.values().map(locate).collect()).unwrap_or_default()
    }

    fn prepare(&self, session: &mut Session, access: Access) {
        let state = self.ask(|game| (game.commands().arenas.clone(), game.players.online()));
        let (arenas, online) = state.unwrap_or_default();
        session.extensions.insert(online);
        session.extensions.insert(match access {
            Access::Write => arenas,
            Access::Read => ArenaRegistry::default(),
        });
    }

    fn carry_out(&self, request: Request) -> Result<Vec<String>, CommandError> {
        let (sender, mut lines) = unbounded_channel();
        let handled = self.ask(move |game| {
            commands::handle_request(game, &BuilderId::console(), &Sender::Rcon(sender), request)
        });
        handled.ok_or_else(|| CommandError::new("the server has stopped"))??;
        Ok(iter::from_fn(|| lines.blocking_recv()).collect())
    }
}
