//! Online mode against a mock of the session server, and Velocity's forwarding against a mock proxy.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;

use chunkwright_testkit::wire::{Client, RELEASES, prefixed};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::harness::{Bots, Server};
use crate::support::World;

const UUID: &str = "07070707-0707-0707-0707-070707070707";

/// Starts a session server, and gives its address. Every account has [`UUID`]. A bot's token is
/// its name, and the token `Mallory` joins nothing. For `Unlucky` the server breaks.
pub(super) fn session_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, mut joined) = (listener.local_addr().unwrap(), BTreeSet::new());
    thread::spawn(move || {
        for mut socket in listener.incoming().map(|it| BufReader::new(it.unwrap())) {
            let lines = socket.by_ref().lines().map(Result::unwrap);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let length = head
                .iter()
                .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap_or(0)];
            socket.read_exact(&mut body).unwrap();
            let target = head[0].split(' ').nth(1).unwrap();
            if let Ok(join) = serde_json::from_slice::<Value>(&body) {
                let [name, hash] =
                    ["accessToken", "serverId"].map(|key| join[key].as_str().unwrap());
                joined.insert(format!(
                    "/session/minecraft/hasJoined?username={name}&serverId={hash}"
                ));
            }
            let skin = json!({"name": "textures", "value": "e30=", "signature": "signed"});
            let (status, body) = match target.split(['=', '&']).nth(1) {
                Some("Unlucky") => (503, String::new()),
                Some(name) if name != "Mallory" && joined.contains(target) => {
                    let profile =
                        json!({"id": UUID.replace('-', ""), "name": name, "properties": [skin]});
                    (200, profile.to_string())
                }
                _ => (204, String::new()),
            };
            let head = format!("Connection: close\r\nContent-Length: {}", body.len());
            write!(socket.get_ref(), "HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}").unwrap();
        }
    });
    format!("http://{address}")
}

#[test]
fn online_the_session_server_says_who_a_player_is() {
    let Some(bots) = Bots::start() else { return };
    let (world, address) = (World::flat(), session_server());
    world.configure(&format!("[server]\nsession-server = \"{address}\""));
    let mut server = Server::start(&world, &[]);
    server.run("op Ann", "Added Ann");
    let connect = |name| bots.connect(&server, name, json!({"sessionServer": address}));

    connect("Mallory").is_sent_away("does not know you");
    connect("Unlucky").is_sent_away("cannot be reached");
    let mut ann = connect("Ann");
    ann.spawns();
    ann.sees([0, -61, 0], "grass_block");
    let listed = ann.gets("player_info", |_| true).to_string();
    assert!([UUID, "e30=", "signed"].iter().all(|it| listed.contains(it)), "{listed}");

    // The same account under a new name is the same operator, in the same place.
    ann.run("/tp 5 -60 5", "Teleported");
    let mut anna = connect("Anna");
    ann.is_sent_away("from another place");
    anna.spawns();
    anna.believes("/position", json!([5.5, -60, 5.5]));
    anna.run("/oplist", "operators: Anna.");
}

#[test]
fn behind_velocity_only_a_proxy_with_the_secret_lets_players_in() {
    let (world, address) = (World::flat(), session_server());
    let config = format!("velocity-secret = 'open sesame'\nsession-server = \"{address}\"");
    world.configure(&format!("[server]\nview-distance = 2\n{config}"));
    let mut server = Server::start(&world, &[]);
    let address = server.address;
    let proxy = |release, secret: Option<&str>| {
        let mut client = Client::hello(address, release, "Claimed").unwrap();
        let query = client.receive().unwrap();
        assert!(query.name == "custom_query" && query.says("velocity:player_info"));
        let signed =
            [vec![1], prefixed("127.0.0.1"), vec![7; 16], prefixed("Ann"), vec![0]].concat();
        let answer = secret.map_or(vec![0], |secret| {
            let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
            [&[1], &mac.chain_update(&signed).finalize().into_bytes()[..], &signed].concat()
        });
        client.send("custom_query_answer", &[&query.fields()[..1], &answer].concat()).unwrap();
        client
    };
    for secret in [None, Some("open barley")] {
        assert_eq!(proxy(RELEASES[0], secret).play().unwrap().name, "login_disconnect");
    }
    for release in RELEASES {
        let packets = proxy(release, Some("open sesame")).play_until("set_health").unwrap();
        assert!(packets[1].fields().starts_with(&[vec![7; 16], prefixed("Ann")].concat()));
        server.logs("Ann left the game");
    }
    server.run(&format!("ban {UUID}"), "Added");
    assert!(proxy(RELEASES[0], Some("open sesame")).play().unwrap().says("banned"));
}
