//! A server within the test's process, for faults that no client can bring about.

use crate::game::Game;
use crate::mailbox::Mailbox;
use crate::{Error, Server};
use chunkwright_builder::{Group, Registry};
use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_hosting::commands::travel_group;
use chunkwright_hosting::{EditConfig, ServerConfig};
use chunkwright_records::DatabaseConfig;
use chunkwright_terrain::{NewWorld, Terrain};
use chunkwright_testkit::wire::{Player, RELEASES};
use chunkwright_testkit::{Dimension, TempDir, files};
use chunkwright_world::Progress;
use std::net::SocketAddr;
use std::sync::{LazyLock, mpsc};
use std::thread::{self, JoinHandle};

static GROUPS: LazyLock<[Group; 1]> = LazyLock::new(|| [travel_group()]);

/// Offline, on a flat world, with Ann as its operator.
pub(crate) struct TestServer {
    pub(crate) address: SocketAddr,
    mailbox: Mailbox,
    thread: JoinHandle<Result<(), Error>>,
    folder: TempDir,
}

impl TestServer {
    pub(crate) fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let plan = NewWorld { terrain: Terrain::Flat, radius: 1, ..NewWorld::DEFAULT };
        let world = plan.create(folder.path(), &Progress::default()).unwrap();
        let editor = Editor::open(world, &HistoryConfig::default()).unwrap();
        let bind = "127.0.0.1:0".parse().unwrap();
        let config =
            ServerConfig { bind, offline: true, view_distance: 2, ..ServerConfig::default() };
        let server = Server::bind(
            editor,
            Registry::new(&*GROUPS),
            config,
            EditConfig::default(),
            &DatabaseConfig::default(),
        );
        let mut server = server.unwrap();
        server.add_operator("Ann");
        let (address, mailbox) = (server.address(), server.game.mailbox.clone());
        Self { address, mailbox, thread: thread::spawn(|| server.run()), folder }
    }

    pub(crate) fn join(&self) -> Player {
        Player::join(self.address, RELEASES[2], "Ann")
    }

    /// Runs `question` on the game thread.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Game) -> T + Send + 'static,
    ) -> T {
        let (sender, answer) = mpsc::channel();
        self.mailbox.post(move |game| drop(sender.send(question(game))));
        answer.recv().unwrap()
    }

    pub(crate) fn stop(self) {
        self.mailbox.post(Game::stop);
        self.thread.join().unwrap().unwrap();
    }
}

/// Checks that a block placed just before a panic is saved, and its player too.
pub(crate) fn saves_after_panic(panic: impl FnOnce(&mut Game) + Send + 'static) {
    let server = TestServer::start();
    let mut ann = server.join();
    ann.take(36, "bricks", 1);
    ann.click([2, -61, 0]);
    ann.client.play_until("block_changed_ack").unwrap();
    server.mailbox.post(panic);
    assert!(ann.client.is_dropped().contains("The server has stopped."));
    drop(ann);
    assert!(matches!(server.thread.join().unwrap(), Err(Error::Panicked)));

    assert_eq!(Dimension::overworld(server.folder.path()).block([2, -60, 0]), "minecraft:bricks");
    let players = files(server.folder.path().join("chunkwright/players"));
    assert!(String::from_utf8_lossy(players.values().next().unwrap()).contains("bricks"));
}
