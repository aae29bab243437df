//! The build server. Knows nothing of the shell.
//!
//! One thread, the game thread, owns all players and runs the tick. It never waits for a disk, a
//! socket or an edit: such work runs on other threads, which post their results to it as closures.
//! The world is in the same [`Editor`] that the shell uses, so every change, by command or by hand,
//! takes the same path, and the editor reports it to the game thread.

mod arena_editor;
mod broadcast;
mod building;
mod chat;
mod check;
mod conveniences;
mod dimensions;
mod error;
mod game;
mod inventory;
mod lists;
mod load;
mod mailbox;
mod menu;
mod moderation;
mod net;
mod panics;
mod parkour;
mod player;
mod player_data;
mod player_store;
mod players;
mod remote;
mod reply_text;
mod safe_spawn;
mod saving;
mod sender;
mod sessions;
mod streaming;
#[cfg(test)]
mod test_server;
mod travel;
mod visibility;
mod zone_names;

pub use check::check_files;
pub use error::Error;
pub use remote::Remote;
pub use sessions::ReadConfig;

use chunkwright_builder::{Registry, SessionsConfig};
use chunkwright_edit::Editor;
use chunkwright_hosting::{EditConfig, ServerConfig};
use chunkwright_records::DatabaseConfig;
use game::Game;
use mailbox::Mailbox;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};

/// A server that is listening, and lets players in once it [runs](Self::run).
#[derive(Debug)]
pub struct Server {
    game: Game,
    network: net::Network,
}

impl Server {
    /// Binds the address that `config` gives. Players and the console can run the commands of
    /// `registry`.
    pub fn bind(
        mut editor: Editor,
        registry: Registry,
        config: ServerConfig,
        edit: EditConfig,
        database: &DatabaseConfig,
    ) -> Result<Self, Error> {
        let (mailbox, inbox) = Mailbox::new();
        let listener = mailbox.clone();
        editor.set_sync_threshold(edit.sync_threshold);
        editor.save_before_large_edits();
        editor.add_listener(move |change| {
            if streaming::Growth::is_source_of(&change) {
                return;
            }
            listener.post(move |game| {
                if change.sandbox.is_none() {
                    building::refresh_windows(&mut game.actions(), &change);
                }
                game.streamer.on_change(change, &mut game.players);
            });
        });
        let game = Game::new(Arc::new(editor), registry, config, database, mailbox, inbox)?;
        Ok(Self { network: net::Network::bind(&game)?, game })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.network.address
    }

    /// Where RCON listens, if it is on.
    pub fn rcon_address(&self) -> Option<SocketAddr> {
        self.network.rcon_address
    }

    /// Makes the player of that name an operator until the server stops.
    pub fn add_operator(&mut self, name: &str) {
        self.game.lists.add_temporary_operator(name);
    }

    /// Makes Ctrl-C, SIGTERM and SIGHUP stop the server cleanly instead of ending the process.
    pub fn stop_on_signals(&self) -> Result<(), Error> {
        self.network.stop_on_signals().map_err(|cause| Error::Threads(cause.into()))
    }

    /// Sets the permissions, and the function with which `reload` reads them again. Until this is
    /// called, only operators may do anything.
    pub fn permit(&mut self, config: SessionsConfig, read_again: ReadConfig) {
        self.game.sessions.configure(config, read_again);
    }

    /// Gives each answer that a player gets from now on, as the JSON of `chunkwright edit --json`.
    /// The answers queue up until they are received, or the receiver is dropped.
    pub fn watch_answers(&mut self) -> mpsc::Receiver<serde_json::Value> {
        self.game.players.watch_answers()
    }

    /// The editor of its world, for another front to share.
    pub fn editor(&self) -> Arc<Editor> {
        self.game.editor.clone()
    }

    /// A handle for use while it runs.
    pub fn remote(&self) -> Remote {
        Remote(self.game.mailbox.clone())
    }

    /// Serves until it is stopped, then saves the world. A panic stops it too, and gives an error.
    pub fn run(self) -> Result<(), Error> {
        let Self { mut game, network } = self;
        game.guard(Game::run);
        game.close();
        game.streamer.stop();
        let mailbox = game.mailbox.clone();
        let saved = game.save();
        network.close();
        saved?;
        if mailbox.has_panicked() { Err(Error::Panicked) } else { Ok(()) }
    }
}
