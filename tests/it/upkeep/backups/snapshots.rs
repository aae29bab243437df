//! `/backup`, `/snapshot`, and what a server's builders may reach.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use chunkwright::__program::config::{self, Config};
use chunkwright_testkit::{Dimension, TempDir, files, snapshot};
use chunkwright_world::Access;

use super::{confined_session, quoted, run, unzip};
use crate::docs::blocks;
use crate::support::{Run, World, chunkwright};

#[test]
fn a_backup_holds_the_edits_before_it_and_no_history_lock_or_other_backup() {
    let world = World::released();
    let lines =
        world.edit(&["/backup", "/backup", "//pos 0,0,0 0,0,0", "//set stone", "/backup x"]);
    assert_ne!(lines[0]["name"], lines[1]["name"]);
    let unzipped = unzip(world.path().join("chunkwright/backups/x.zip"));
    let copy = unzipped.path().join(world.path().file_name().unwrap());
    let mut wanted = files(world.path());
    let left_out = ["chunkwright/history", "chunkwright/backups", "session.lock"];
    wanted.retain(|path, _| !left_out.iter().any(|it| path.starts_with(it)));
    assert!(wanted == files(&copy));
    assert_eq!(Dimension::overworld(&copy).block([0, 0, 0]), "minecraft:stone");
    Run::of(chunkwright().arg("check").arg(&copy)).ok();
    world.run("edit", &["/backup X.zip"]).fails(1, &["exists"]);
}

#[test]
fn a_backup_holds_only_whole_edits_while_others_are_saved() {
    let world = World::flat();
    let (editor, is_done) =
        (config::open(world.path(), Access::Write).unwrap(), AtomicBool::new(false));
    let paths = thread::scope(|scope| {
        scope.spawn(|| {
            let mut session = confined_session(&editor);
            run(&mut session, &editor, "//pos -1,0,-1 0,0,0").unwrap();
            let lines = ["//set stone", "//set sand", "//set glass"].into_iter().cycle();
            for line in lines.take_while(|_| !is_done.load(Relaxed)) {
                run(&mut session, &editor, line).unwrap();
            }
        });
        let mut session = confined_session(&editor);
        let replies = Vec::from_iter((0..20).map(|_| run(&mut session, &editor, "/backup")));
        is_done.store(true, Relaxed);
        replies
    });
    for reply in paths {
        let unzipped = unzip(reply.unwrap().data()["path"].as_str().unwrap());
        snapshot(&unzipped);
        let copy = Dimension::overworld(unzipped.path().join(world.path().file_name().unwrap()));
        let blocks = [[-1, 0, -1], [-1, 0, 0], [0, 0, -1], [0, 0, 0]].map(|pos| copy.block(pos));
        assert!(blocks.iter().all(|block| *block == blocks[0]), "{blocks:?}");
    }
}

#[test]
fn snapshots_are_picked_by_name_number_and_date_from_the_configured_folder() {
    let (world, folder) = (World::flat(), TempDir::new().unwrap());
    world.configure(&format!("[backups]\ndir = {}", quoted(folder.path())));
    let select = "//pos 0,0,0 0,0,0";
    world.edit(&[
        select,
        "//set stone",
        "/backup 2020-01-31-23-00-00",
        "//set sand",
        "/backup world_20200301T0600",
    ]);
    world.edit(&[
        select,
        "//set glass",
        &format!("/export {}", quoted(folder.path().join("2020/04/15/world"))),
        "//set dirt",
    ]);

    let listed = world.last(&["/snapshot list"]);
    let names =
        Vec::from_iter(listed["rows"].as_array().unwrap().iter().map(|it| it["name"].clone()));
    assert_eq!(names, ["2020/04/15/world", "world_20200301T0600.zip", "2020-01-31-23-00-00.zip"]);
    for (choice, block) in [
        ("before 2020-03-01 05:59", "stone"),
        ("before 2020-03-01 06:00", "sand"),
        ("after 2020-02-01", "sand"),
        ("before yesterday 9:00", "glass"),
        ("before 2 hours ago", "glass"),
        ("use WORLD_20200301t0600", "sand"),
        ("use 2020/04", "glass"),
        ("sel 3", "stone"),
        ("use latest", "glass"),
    ] {
        let lines = [
            "--dry-run",
            select,
            &format!("/snap {choice}"),
            "//restore",
            &format!("//count {block}"),
        ];
        assert_eq!(world.last(&lines)["count"], 1, "{choice}");
    }
    for (choice, words) in [
        ("before 2019-12-31", "the nearest is 2020-01-31-23-00-00.zip"),
        ("after 2020-02-30", "is not a date"),
        ("after 01/02/2020", "is not a date"),
        ("use world_20200301T0601", "did you mean"),
        ("sel 4", "the list has 3"),
    ] {
        world.run("edit", &[&format!("/snapshot {choice}")]).fails(1, &[words]);
    }
}

#[test]
fn on_a_server_names_stay_in_their_folders() {
    let (world, other) = (World::flat(), World::flat());
    let editor = config::open(world.path(), Access::Write).unwrap();
    let (mut session, outside) = (confined_session(&editor), quoted(other.path()));
    let mut run = |line: &str| run(&mut session, &editor, line).map_err(|error| error.to_string());
    for line in [
        "//sel world",
        "/backup monday",
        "//restore monday",
        "/export map.zip",
        "//chunks export part",
    ] {
        run(line).unwrap();
    }
    assert!(world.path().join("chunkwright/exports/part/level.dat").is_file());
    for name in [&outside, "../exports/part", "../..", "."] {
        for command in
            ["//restore", "//diff", "//chunks import", "//chunks source", "/snapshot use"]
        {
            assert!(run(&format!("{command} {name}")).unwrap_err().contains("there is no backup"));
        }
        for command in ["/backup", "/export", "//chunks export"] {
            assert!(
                run(&format!("{command} {name}")).unwrap_err().contains("cannot be a file's name")
            );
        }
    }
}

#[test]
fn a_released_config_gives_nobody_these_commands() {
    let nodes = "['*', '-others.*', '-server.*', '-zone.*']";
    let config: Config =
        toml::from_str(&format!("sessions.groups.default.permissions = {nodes}")).unwrap();
    let privileges = config.sessions.privileges("Ann", "", false, false);
    for line in [
        "/backup",
        "/snap list",
        "/snap sel 1",
        "//restore",
        "//diff",
        "/export x",
        "//chunks export x",
        "//chunks import x",
        "//chunks source x",
    ] {
        let invocation = chunkwright::__program::commands::registry()
            .parse(line, "26.2".parse().unwrap())
            .unwrap();
        assert!(!invocation.command().is_allowed_for(&privileges), "{line}");
    }
}

#[test]
fn the_examples_in_the_docs_work() {
    const PAGE: &str = "docs/reference/backups.md";
    let folder = TempDir::new().unwrap();
    let run = |arguments: &[&str]| Run::of(chunkwright().args(arguments).current_dir(&folder)).ok();
    run(&["new", "saves/Island", "--terrain=flat", "--radius=2"]);
    run(&["new", "saves/Old", "--terrain=flat", "--radius=1"]);
    let config = folder.path().join("saves/Island/chunkwright/config.toml");
    fs::write(config, blocks(PAGE, "toml")[0].join("\n")).unwrap();
    for line in blocks(PAGE, "sh").concat() {
        run(&Vec::from_iter(shlex::split(&line).unwrap()[1..].iter().map(String::as_str)));
    }
    assert!(folder.path().join("saves/backups/Island/monday.zip").is_file());
}
