//! A server within the test's process, whose answers can be read as JSON.

use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};

use chunkwright::__program::commands::registry;
use chunkwright::__program::config::Config;
use chunkwright_server::{Error, Server};
use chunkwright_testkit::wire::{Client, PATIENCE, Player, RELEASES};
use chunkwright_world::Access;
use serde_json::Value;

use crate::support::World;

const CONFIG: &str = r#"
[server]
bind = "127.0.0.1:0"
offline = true
view-distance = 2

[sessions.players.Cid]
permissions = ["*", "-session.implicit"]
"#;

/// Has the visitors Ann and Bob, and Cid, who holds a stick and has an explicit session.
pub(super) struct Hosted {
    cid: Client,
    answers: Receiver<Value>,
    thread: JoinHandle<Result<(), Error>>,
}

impl Hosted {
    pub(super) fn start(world: &World) -> Self {
        world.configure(CONFIG);
        let editor = chunkwright::__program::config::open(world.path(), Access::Write).unwrap();
        let Config { server, edit, database, sessions, .. } = Config::of(editor.world()).unwrap();
        let mut server = Server::bind(editor, registry(), server, edit, &database).unwrap();
        server.permit(sessions, |editor| Ok(Config::of(editor.world())?.sessions));
        let (address, answers) = (server.address(), server.watch_answers());
        let thread = thread::spawn(|| server.run());

        let [_, _, cid] = ["Ann", "Bob", "Cid"].map(|name| {
            let player = Player::join(address, RELEASES[2], name);
            player.take(36, "stick", 1);
            let mut reader = player.client;
            let writer = reader.twin().unwrap();
            thread::spawn(move || while reader.play().is_ok() {});
            writer
        });
        let hosted = Self { cid, answers, thread };
        assert_eq!(hosted.run("//session start")["open"], true);
        hosted
    }

    /// Has Cid type a line, and gives its answer.
    pub(super) fn run(&self, line: &str) -> Value {
        self.cid.command(line).unwrap();
        self.answers.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("`{line}` has no answer"))
    }

    pub(super) fn wait_until_stopped(self) {
        drop(self.cid);
        self.thread.join().unwrap().unwrap();
    }
}
