//! What stops a start, and how a server ends.

use std::fs;
use std::net::TcpListener;

use chunkwright::__program::config::Config;

use super::harness::Server;
use crate::support::{Run, World};

fn start(world: &World, bind: &str) -> Run {
    world.run("serve", &["--offline", "--bind", bind])
}

#[test]
fn a_start_that_cannot_work_names_the_cause() {
    let (world, free) = (World::flat(), "127.0.0.1:0");
    let listener = TcpListener::bind(free).unwrap();
    let taken = listener.local_addr().unwrap().to_string();
    start(&world, &taken).fails(1, &["cannot listen on", &taken]);
    start(&world, "localhost").fails(2, &["--bind", "a port"]);
    for (config, cause) in [
        ("[server]\nview-distanse = 3", "view-distanse"),
        ("[server]\nbind = 'localhost:65536'", "a port"),
        ("[server]\nview-distance = 33", "view-distance"),
        ("[server]\nrcon-password = ''", "rcon-password"),
        ("[run.milestone]\nsound = 'level.up'", "`level.up`"),
        ("[edit]\nsync-threshold = -1", "sync-threshold"),
        (&format!("[server]\nrcon-password = 'x'\nrcon-bind = '{taken}'"), &taken),
    ] {
        world.configure(config);
        start(&world, free).fails(1, &[cause]);
    }
    world.configure("");
    let lists = world.path().join("chunkwright/lists.json");
    for (content, cause) in [
        (r#"{"version": 1, "bans": ["#, "damaged"),
        (r#"{"version": 1, "banns": []}"#, "damaged"),
        (r#"{"version": 2}"#, "newer"),
    ] {
        fs::write(&lists, content).unwrap();
        start(&world, free).fails(1, &["lists.json", cause]);
        assert_eq!(fs::read_to_string(&lists).unwrap(), content);
    }
    fs::remove_file(lists).unwrap();

    let server = Server::offline(&world, &[]);
    start(&world, free).fails(1, &["session.lock"]);
    server.stop();
}

#[cfg(unix)]
#[test]
fn the_end_of_input_stops_nothing_and_a_signal_saves() {
    use chunkwright_testkit::wire::{Client, RELEASES};
    use std::process::Command;

    for signal in ["-TERM", "-INT", "-HUP"] {
        let world = World::flat();
        let mut server = Server::offline(&world, &[]);
        server.run("\u{feff}LIST\r", "There are 0 of");
        server.process.stdin = None;
        let mut client = Client::hello(server.address, RELEASES[0], "Ann").unwrap();
        client.play_until("level_chunk_with_light").unwrap();
        Run::of(Command::new("kill").arg(signal).arg(server.process.id().to_string())).ok();
        assert!(client.is_dropped().contains("The server has stopped."));
        drop(client);
        server.ends_cleanly();
        assert_eq!(fs::read_dir(world.path().join("chunkwright/players")).unwrap().count(), 1);
        assert!(world.run("edit", &["//history"]).ok().stderr.is_empty());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_under_nohup_outlives_a_hangup() {
    use std::process::Command;

    let (world, mut nohup) = (World::flat(), Command::new("nohup"));
    let serve = world.command("serve", &["--offline", "--bind", "127.0.0.1:0"]);
    nohup.arg(serve.get_program()).args(serve.get_args());
    let mut server = Server::spawn(nohup);
    Run::of(Command::new("kill").arg("-HUP").arg(server.process.id().to_string())).ok();
    server.run("//at 0,0,0 //sphere stone 0", "Changed 1 block");
    server.run("list", "There are 0 of");
    server.stop();
}

#[test]
fn addresses_may_be_host_names() {
    let world = World::flat();
    world.configure(
        "[server]\nbind = 'localhost:0'\nrcon-password = 'x'\nrcon-bind = 'localhost:0'",
    );
    for arguments in [&["--offline"][..], &["--offline", "--bind", "localhost:0"]] {
        let server = Server::spawn(world.command("serve", arguments));
        assert_eq!(server.address.ip().to_string(), "127.0.0.1");
        assert!(server.stop().iter().any(|line| line.contains("RCON is at 127.0.0.1:")));
    }
}

#[test]
fn the_example_config_holds_the_defaults_and_its_hints_work() {
    let example = include_str!("../../../examples/config.toml");
    let parsed = |text: &str| format!("{:?}", toml::from_str::<Config>(text).unwrap());
    assert_eq!(parsed(example), format!("{:?}", Config::default()));
    let with_hints = parsed(&example.replace("\n#> ", "\n"));
    assert!(with_hints.contains("rcon_password: Some"), "{with_hints}");
}
