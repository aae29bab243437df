//! The options of `edit`, and the config.

use chunkwright_testkit::{TempDir, files};

use crate::support::{Run, World, chunkwright};

#[test]
fn the_seed_alone_decides_the_blocks_at_any_number_of_threads() {
    let [one, many, other] = [("-7", "1"), ("-7", "8"), ("8", "8")].map(|(seed, threads)| {
        let world = World::flat();
        let commands =
            ["pos1 -30,-64,-30", "pos2 30,-20,30", "set 3%stone,dirt", "replace dirt sand,clay"];
        world.edit(&[&["--seed", seed, "--threads", threads][..], &commands].concat());
        world.snapshot()
    });
    one.assert_same(&many);
    assert_eq!(one.changed(&other).len(), 16);
}

#[test]
fn each_edit_draws_a_new_seed() {
    let again = World::flat().last(&[
        "--seed=1",
        "pos1 0,0,0",
        "pos2 9,9,9",
        "set stone,dirt",
        "set stone,dirt",
    ]);
    assert!((400..600).contains(&again["changed"].as_u64().unwrap()), "{again}");
}

#[test]
fn a_dry_run_gives_the_real_replies_and_writes_nothing() {
    let world = World::flat();
    world.edit(&["sel world", "replace dirt clay"]);
    let before = files(world.path());
    let commands = [
        "--seed=3",
        "undo",
        "sel world",
        "replace dirt sand,stone",
        "count sand",
        "undo",
        "count sand",
        "clearhistory",
    ];
    let dry = world.edit(&[&["--dry-run"], &commands[..]].concat());
    assert!(files(world.path()) == before);
    assert!(dry[3]["count"].as_u64() > Some(0));
    let real = world.edit(&commands);
    let timeless = |replies: &[serde_json::Value]| {
        let mut replies = replies[..6].to_vec();
        let rows = replies.iter_mut().filter_map(|reply| reply.get_mut("rows")?.as_array_mut());
        rows.flatten().for_each(|row| drop(row["time"].take()));
        replies
    };
    assert_eq!(timeless(&dry), timeless(&real));
    assert_eq!(
        [&dry[6]["message"], &real[6]["message"]],
        ["Would forget 1 edit.", "Forgot 1 edit."]
    );
}

#[test]
fn each_session_has_its_own_history_whatever_the_case_of_its_name() {
    let world = World::flat();
    world.edit(&["--session=Ann", "pos1 0,0,0", "pos2 1,0,0", "set stone"]);
    assert_eq!(world.last(&["undo"])["changed"], 0);
    assert_eq!(world.last(&["--session=ANN", "undo"])["changed"], 2);
    assert_eq!(world.last(&["redo 1 aNN"])["changed"], 2);
}

#[test]
fn a_dimension_that_the_world_lacks_is_refused() {
    World::flat()
        .run("edit", &["--dimension", "mod:moon", "size"])
        .fails(1, &["mod:moon", "overworld"]);
}

#[test]
fn the_config_can_move_the_history_out_of_the_world() {
    let (world, elsewhere) = (World::flat(), TempDir::new().unwrap());
    world.configure(&format!("\u{feff}[history]\r\ndir = '{}'\r\n", elsewhere.path().display()));
    world.edit(&["sel world", "replace dirt sand"]);
    assert!(
        !files(elsewhere.path()).is_empty() && !world.path().join("chunkwright/history").exists()
    );
    assert_eq!(world.last(&["undo"])["changed"], 64 * 64 * 2);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Run::of(chunkwright().args(["completions", shell])).ok().stdout.contains("dry-run")
        );
    }
}
