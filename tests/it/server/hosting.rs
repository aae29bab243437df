//! Operators, the whitelist, bans, the console and RCON.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use chunkwright_testkit::wire::PATIENCE;
use serde_json::json;

use super::harness::{Bots, Server};
use crate::support::World;

#[test]
fn the_lists_take_hold_at_once_and_outlast_the_server() {
    let Some(bots) = Bots::start() else { return };
    let world = World::flat();
    let mut server = Server::offline(&world, &["Ann"]);
    let (mut ann, mut bob) = (bots.join(&server, "Ann"), bots.join(&server, "Bob"));
    for line in [
        "/op Bob",
        "/deop Ann",
        "/ban Ann",
        "/pardon Ann",
        "/kick Ann",
        "/whitelist on",
        "/say hi",
        "/save-all",
        "/stop",
        "/tp 0 0 0",
        "/tp Ann",
        "/gamemode spectator",
        "/time set day",
        "/speed 2",
        "/world nether",
    ] {
        bob.run(line, "needs the permission");
    }
    bob.run("/list", "There are 2 of a max of 64 players online: Ann, Bob");
    server.type_line(r#"say 'Tis  {"text": -a :("#);
    bob.hears(r#"[Server] 'Tis  {"text": -a :("#);
    ann.write("tab_complete", json!({"transactionId": 1, "text": "/kick b"}));
    assert_eq!(ann.gets("tab_complete", |_| true)["matches"][0]["match"], "Bob");

    ann.run("/op bob", "Added Bob to the operators");
    bob.run("/save-all", "Saved the world");
    bob.run("/deop Ann", "Removed Ann");
    ann.run("/kick Bob", "needs the permission");
    bob.run("/kick Ann Time for bed :)", "Kicked Ann");
    ann.is_sent_away("Time for bed :)");
    let mut ann = bots.join(&server, "Ann");
    bob.run("/ban Ann Lava", "Added Ann to the bans");
    ann.is_sent_away("banned from this server: Lava");

    let mut cid = bots.join(&server, "Cid");
    server.run("whitelist add DAN", "Added DAN");
    server.run("whitelist on", "The whitelist is on");
    cid.is_sent_away("whitelist");
    server.run("pardon Cid", "Cid is not in the bans");
    bob.run("/stop", "Stopping");
    server.ends_cleanly();

    let mut server = Server::offline(&world, &[]);
    let turned_away =
        |server: &Server, name, why| bots.connect(server, name, json!({})).is_sent_away(why);
    turned_away(&server, "Ann", "Lava");
    turned_away(&server, "Cid", "whitelist");
    bots.join(&server, "Dan").run("/oplist", "needs the permission");
    bots.join(&server, "Bob").run("/whitelist list", "whitelist: Dan. The whitelist is on");
    server.run("pardon ann", "Removed");
    turned_away(&server, "Ann", "whitelist");
    server.run("whitelist off", "is off");
    bots.join(&server, "Ann");
}

#[test]
fn files_of_version_1_are_read_and_a_damaged_players_file_is_kept() {
    let Some(bots) = Bots::start() else { return };
    let world = World::flat();
    let (own, samples) =
        (world.path().join("chunkwright"), Path::new("tests/it/server/samples/version-1"));
    let player = fs::read_dir(samples.join("players")).unwrap().next().unwrap().unwrap();
    let file = own.join("players").join(player.file_name());
    fs::create_dir(own.join("players")).unwrap();
    fs::copy(samples.join("lists.json"), own.join("lists.json")).unwrap();
    fs::write(&file, "{").unwrap();
    let mut server = Server::offline(&world, &[]);
    bots.connect(&server, "Ann", json!({})).is_sent_away("cannot be read");
    server.logs("is damaged");
    assert_eq!(fs::read(&file).unwrap(), b"{");

    fs::copy(player.path(), file).unwrap();
    let mut ann = bots.join(&server, "Ann");
    ann.believes("/position", json!([3.25, -50, 4]));
    ann.believes("/mode", json!("spectator"));
    ann.believes("/held", json!(2));
    ann.believes("/slots/38", json!({"name": "stone", "count": 5}));
    ann.run("/banlist", "Eve (Lava)");
    ann.run("/whitelist list", "Bob. The whitelist is on");
}

pub(super) struct Rcon(TcpStream);

impl Rcon {
    pub(super) fn connect(address: &str) -> Self {
        let socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(socket)
    }

    pub(super) fn send(&mut self, id: i32, kind: i32, text: &str) -> &mut Self {
        let head = [text.len() as i32 + 10, id, kind].map(i32::to_le_bytes);
        self.0.write_all(&[head.as_flattened(), text.as_bytes(), &[0, 0]].concat()).unwrap();
        self
    }

    /// The id and the text, or `None` once the server has closed the connection.
    pub(super) fn receive(&mut self) -> Option<(i32, String)> {
        let mut head = [[0; 4]; 3];
        if let Err(error) = self.0.read_exact(head.as_flattened_mut()) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock);
            return None;
        }
        let [length, id, _] = head.map(i32::from_le_bytes);
        let mut text = vec![0; length as usize - 8];
        self.0.read_exact(&mut text).unwrap();
        assert!(text.ends_with(&[0, 0]) && text.len() <= 4098);
        Some((id, String::from_utf8(text).unwrap().trim_end_matches('\0').into()))
    }

    pub(super) fn run(&mut self, line: &str) -> String {
        let (id, answer) = self.send(5, 2, line).receive().unwrap();
        assert_eq!(id, 5);
        answer
    }
}

#[test]
fn rcon_is_a_console_for_those_who_know_the_password() {
    let world = World::flat();
    assert!(!Server::offline(&world, &[]).stop().concat().contains("RCON"));
    world.configure("[server]\nrcon-password = 'open sesame'\nrcon-bind = '127.0.0.1:0'");
    let mut server = Server::offline(&world, &[]);
    let line = server.log.iter().find(|line| line.contains("RCON is at")).unwrap().clone();
    let connect = || Rcon::connect(line.rsplit(' ').next().unwrap());

    let mut strangers =
        [(3, "open sesam"), (3, ""), (2, "open sesame"), (2, "stop")].map(|(kind, text)| {
            let mut stranger = connect();
            stranger.send(1, kind, text);
            stranger
        });
    for stranger in &mut strangers {
        assert_eq!([stranger.receive(), stranger.receive()], [Some((-1, String::new())), None]);
    }
    for length in [-1, 0, i32::MAX] {
        let mut stranger = connect();
        stranger.0.write_all(&length.to_le_bytes()).unwrap();
        assert_eq!(stranger.receive(), None);
    }

    let mut rcon = connect();
    assert_eq!(rcon.send(1, 3, "open sesame").receive(), Some((1, String::new())));
    assert!(rcon.run("list").starts_with("There are 0 of"));
    assert!(rcon.run("op Ann").starts_with("Added Ann"));
    assert!(rcon.run("nonsense").contains("there is no command"));
    rcon.run("say one\ntwo");
    server.logs(r"[Rcon] one\ntwo");
    rcon.run("//pos1 0,0,0");
    rcon.run("//pos2 1,1,1");
    assert!(rcon.run("//set stone").contains("8 blocks"));
    assert_eq!(world.overworld().block([1, 1, 1]), "minecraft:stone");

    rcon.send(6, 2, "//help").send(7, 0, "");
    let parts = Vec::from_iter(std::iter::from_fn(|| rcon.receive().filter(|part| part.0 == 6)));
    assert!(parts.len() > 1 && parts.last().unwrap().1.ends_with("says more."), "{parts:?}");
    assert!(rcon.run("stop").starts_with("Stopping"));
    assert!(!server.ends_cleanly().concat().contains("sesam"));
}
