//! `/co` and its parameters, from the shell.

use crate::support::World;

#[test]
fn each_parameter_narrows_a_lookup_and_a_wrong_one_is_named() {
    let world = World::flat();
    world.edit(&[
        "--session",
        "ann",
        "/fill 0 -60 0 1 -60 1 stone",
        "/setblock 20 -61 20 air",
        "/summon pig 3,-60,3",
    ]);
    world.edit(&[
        "--session",
        "bob",
        "/setblock 0 -60 0 glass",
        "/setblock 0 0 0 oak_sign",
        "/setblock 0 0 0 oak_sign|Hi",
    ]);
    for (parameters, count) in [
        ("", 9),
        ("u:Ann", 6),
        ("user:ann,bob t:2.5h", 9),
        ("t:1h-2h", 0),
        ("r:5", 8),
        ("r:5x5", 6),
        ("r:#we", 2),
        ("r:#global a:+block", 6),
        ("a:-block", 2),
        ("a:sign,entity", 2),
        ("i:stone e:glass", 4),
        ("i:pig", 1),
    ] {
        let reply =
            world.last(&["//pos 0,-60,0 0,-60,0", &format!("/co lookup {parameters} #count")]);
        assert_eq!(reply["count"], count, "{parameters}");
    }
    let second = world.last(&["/co l u:ann --limit 4", "/co l 2 --limit 4"]);
    assert_eq!(
        (second["rows"].as_array().unwrap().len(), second["next_page"].is_null()),
        (2, true)
    );

    let before = world.snapshot();
    for (line, words) in [
        ("/co rollback u:ann", "the time is missing"),
        ("/co rollback u:anne t:1h", "anne"),
        ("/co rollback t: 1h", "needs a value"),
        ("/co rollback t:soon", "soon"),
        ("/co rollback t:1h i:stoen", "stone"),
        ("/co rollback t:1h x:1", "is no parameter"),
        ("/co purge t:1h u:ann", "one age"),
    ] {
        let run = world.run("edit", &[line]);
        assert!(run.code != Some(0) && run.stderr.contains(words), "{line}: {run:?}");
    }
    assert_eq!(world.last(&["/co rollback u:ann t:1h #preview"])["changed"], 3);
    assert_eq!(world.last(&["//sandbox co rollback u:ann t:1h"])["changed"], 3);
    before.assert_same(&world.snapshot());
    assert_eq!(world.last(&["/co rb u:ann t:1h r:#global"])["changed"], 4);
    assert_eq!(world.overworld().block([0, -60, 0]), "minecraft:glass");
}

#[test]
fn what_a_forced_undo_overwrites_is_logged_and_can_be_rolled_back() {
    let world = World::flat();
    world.edit(&["--session", "eve", "/fill 0 -60 0 2 -60 0 stone"]);
    world.edit(&["--session", "ann", "/setblock 1 -60 0 diamond_block"]);
    world.edit(&["--session", "eve", "//undo --force", "/setblock 20 -60 20 dirt"]);

    let rows = world.last(&["/co lookup u:eve r:5"])["rows"].take();
    let [row, undone @ ..] = &rows.as_array().unwrap()[..] else { panic!("{rows}") };
    assert!(undone.iter().all(|row| row["undone"] == true), "{rows}");
    assert_eq!([&row["before"], &row["command"]], ["minecraft:diamond_block", "//undo --force"]);
    assert_eq!(world.last(&["--session", "eve", "//undo --hand"])["clicks"], 0);
    assert_eq!(world.last(&["/co rollback u:eve t:1h"])["changed"], 1);
    assert_eq!(world.overworld().block([1, -60, 0]), "minecraft:diamond_block");
}

#[test]
fn a_redone_edit_counts_for_the_time_of_its_redo() {
    let world = World::flat();
    world.edit(&["/setblock 0 -60 0 lava", "//undo"]);
    let time = || world.last(&["/co lookup"])["rows"][0]["time"].as_str().unwrap().to_owned();
    let first = time();
    // The log has an edit's time in whole seconds.
    std::thread::sleep(std::time::Duration::from_secs(1));
    world.edit(&["//redo"]);
    assert!(time() > first);
}

#[test]
fn a_rollback_takes_back_both_ends_of_a_moved_entity_or_neither() {
    let world = World::flat();
    world.edit(&["/summon cow 3,-60,3"]);
    world.edit(&["--session", "eve", "//pos 2,-60,2 4,-59,4", "//move 25 east -e"]);
    let cows = || world.last(&["//pos -9,-64,-9 60,0,9", "//find entity cow"])["rows"].take();
    let moved = cows();
    for x in [3, 28] {
        let reply = world.last(&[&format!("//at {x},-60,3 co rollback u:eve t:1h")]);
        assert!(reply["warnings"][0].as_str().unwrap().contains("//undo --entry 2 eve"), "{reply}");
        assert_eq!(cows(), moved);
    }
    world.edit(&["/co rollback u:eve t:1h r:#global"]);
    assert!(cows() != moved && cows().as_array().unwrap().len() == 1);
}

#[test]
fn a_rollback_is_not_undone_from_a_sandbox() {
    let world = World::flat();
    world.edit(&["/setblock 0 -60 0 lava", "/co rollback t:1h"]);
    let run = world.run("edit", &["//sandbox enter", "/co undo"]);
    assert!(run.stderr.contains("would change the real world"), "{run:?}");
}
