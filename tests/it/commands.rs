//! What holds for every command in the table, and what the commands that place blocks place.

use chunkwright::__program::commands::registry;
use chunkwright_builder::Command;
use chunkwright_testkit::{Tree, nbt};
use serde_json::json;

use crate::support::{World, message};

#[test]
fn every_example_works_and_every_edit_is_undone_and_redone_exactly() {
    for command in registry().commands() {
        let (name, example) = (command.name(), command.example());
        if example.is_empty() || command.needs_server() {
            assert!(!command.edits(), "`{name}` edits, so it needs an example");
            continue;
        }
        let world = World::flat().with_dots().for_example(&name);
        if !command.edits() {
            world.edit(&[Command::EXAMPLE_SETUP, example].concat());
            continue;
        }
        world.edit(&[Command::EXAMPLE_SETUP, &["//clearhistory"]].concat());
        let other_files = || {
            let mut files = world.game_files();
            files.retain(|path, _| path.extension().is_none_or(|it| it != "mca"));
            files
        };
        let before = (world.snapshot(), other_files());
        // The setup makes the selection anew, and finds its blocks in place.
        world.edit(&[Command::EXAMPLE_SETUP, example].concat());
        let after = (world.snapshot(), other_files());
        assert!(before != after, "the example of `{name}` changes nothing");
        for (line, (chunks, files)) in [("//undo 100", before), ("//redo 100", after)] {
            world.edit(&[line]);
            chunks.assert_same(&world.snapshot());
            assert!(files == other_files(), "`{line}` after `{name}`");
        }
    }
}

#[test]
fn help_knows_every_command() {
    let world = World::flat();
    let topics: Vec<_> =
        registry().commands().map(|command| format!("//help {}", command.name())).collect();
    let overview = world.last(&["help"]);
    let replies = world.edit(&topics.iter().map(String::as_str).collect::<Vec<_>>());
    for (command, reply) in registry().commands().zip(&replies) {
        assert!(message(reply).contains(&command.name()), "{reply}");
        assert!(message(&overview).contains(&command.name()) || command.needs_server());
    }
}

#[test]
fn blocks_are_placed_as_typed() {
    let world = World::flat();
    for (typed, placed) in [
        ("STONE", "stone"),
        ("35:14", "red_wool"),
        ("minecraft:oak_log[ axis = x ]", "oak_log[axis=x]"),
        ("0%dirt,0.5%sand", "sand"),
        (
            r#"chest{Items:[{Slot:1b, id:"minecraft:egg", count:3}], a:"%,*]"}"#,
            "chest[facing=north,type=single,waterlogged=false]",
        ),
    ] {
        assert_eq!(
            world.last(&["pos1 0,0,0", "pos2 0,0,0", &format!("set {typed}")])["changed"],
            1
        );
        assert_eq!(world.overworld().block([0, 0, 0]), format!("minecraft:{placed}"));
    }
    let chest = world.overworld().block_entity([0, 0, 0]).unwrap();
    assert_eq!(chest.at("Items.0.count"), Some(&nbt!(3)));
    assert_eq!(chest.at("a"), Some(&nbt!("%,*]")));
}

#[test]
fn a_repeating_list_runs_across_chunk_borders() {
    let world = World::flat();
    world.edit(&["pos1 12,0,0", "pos2 19,0,0", "set #repeat[glowstone,2*glass,3*stone,sand]"]);
    let expected = ["glowstone", "glass", "glass", "stone", "stone", "stone", "sand", "glowstone"];
    let overworld = world.overworld();
    for (x, block) in (12..).zip(expected) {
        assert_eq!(overworld.block([x, 0, 0]), format!("minecraft:{block}"));
    }
}

#[test]
fn weights_are_relative_and_default_to_one() {
    let lines = World::flat().edit(&[
        "--seed=1",
        "pos1 0,0,0",
        "pos2 19,24,19",
        "set 3%stone,sand",
        "count sand",
    ]);
    assert!((2350..2650).contains(&lines[3]["count"].as_u64().unwrap()), "{}", lines[3]);
}

#[test]
fn replace_without_a_mask_spares_air_and_distr_lists_the_commonest_first() {
    let lines = World::flat().edit(&[
        "pos1 0,-64,0",
        "pos2 1,-58,0",
        "distr",
        "replace sand",
        "count sand,air",
    ]);
    let names: Vec<_> =
        message(&lines[2]).lines().skip(1).filter_map(|row| row.split(' ').next_back()).collect();
    assert_eq!(names, ["air", "dirt", "bedrock", "grass_block"]);
    assert_eq!((&lines[3]["changed"], &lines[4]["count"]), (&json!(8), &json!(14)));
}

#[test]
fn history_lists_edits_until_it_is_cleared() {
    let world = World::flat();
    world.edit(&["history", "pos1 0,0,0", "pos2 1,1,1", "//set stone", "//set sand", "undo"]);
    let history = world.last(&["history"]);
    for part in ["//set stone", "//set sand", "8 blocks", "0,0,0 to 1,1,1"] {
        assert!(message(&history).contains(part), "{history}");
    }
    let lines = world.edit(&["clearhistory", "undo", "redo"]);
    assert!(
        lines[1..].iter().all(|line| line["changed"] == 0 && message(line).contains("nothing"))
    );
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:stone");
}

#[test]
fn the_advice_after_a_conflict_works_as_it_is_given() {
    let world = World::flat();
    world.edit(&["--session=ann", "pos1 0,0,0", "pos2 1,0,0", "set stone"]);
    world.overworld().set_block([0, 0, 0], "minecraft:sand");
    let undone = world.last(&["undo ann"]);
    assert_eq!((&undone["changed"], &undone["skipped"]), (&json!(1), &json!({"conflict": 1})));
    world.edit(&message(&undone).split('`').skip(1).step_by(2).collect::<Vec<_>>());
    assert_eq!([0, 1].map(|x| world.overworld().block([x, 0, 0])), ["minecraft:air"; 2]);
}

#[test]
fn overwritten_work_that_cannot_come_back_is_kept_as_a_clip() {
    let world = World::flat();
    for (round, flag) in (1..).zip(["--force", "--whole-chunks"]) {
        let [buried, back] = [[0, round, 0], [1, round, 0]];
        world.edit(&[&format!("pos 0,{round},0 2,{round},0"), "set stone"]);
        for at in [buried, back] {
            world.overworld().put_chest(at, &[("minecraft:diamond", 3)]);
        }
        let chest = world.overworld().block_entity(buried);
        world.edit(&[&format!("undo {flag}")]);
        world.overworld().set_block(buried, "minecraft:sand");

        let redone = world.last(&["redo"]);
        assert_eq!((&redone["changed"], &redone["skipped"]), (&json!(2), &json!({"conflict": 1})));
        assert_eq!(world.overworld().block(buried), "minecraft:sand");
        let advice = redone["warnings"][0].as_str().unwrap().split('`').nth(1).unwrap();
        assert_eq!(advice, format!("//paste -o --clip overwritten-{round}"));
        assert_eq!(world.last(&[advice])["changed"], 1);
        assert_eq!(world.overworld().block_entity(buried), chest);
    }
}

#[test]
fn an_undo_of_more_edits_than_there_are_says_how_many_and_all_come_back() {
    let world = World::flat();
    world.edit(&["sphere stone 3", "sphere dirt 2", "sphere glass 1"]);
    let built = world.snapshot();
    assert!(message(&world.last(&["undo 5"])).starts_with("Undid 3 edits."));
    assert!(message(&world.last(&["redo 3"])).starts_with("Redid 3 edits."));
    built.assert_same(&world.snapshot());
}

#[test]
fn a_large_paste_on_several_threads_is_undone_exactly_twenty_times_over() {
    let world = World::new(&["--terrain", "flat", "--radius", "5"]);
    let before = world.snapshot();
    let clip = ["--threads=4", "pos -75,0,-75 74,149,74", "set stone,dirt,glass", "copy", "undo"];
    let rounds = ["at ~3,~-62,~ paste", "undo"].repeat(20);
    let replies = world.edit(&[&clip[..], &rounds].concat()).split_off(4);
    let is_whole = |reply: &serde_json::Value| {
        reply["changed"] == replies[0]["changed"] && reply["skipped"] == json!({})
    };
    assert!(replies[0]["changed"].as_u64() > Some(3_300_000) && replies.iter().all(is_whole));
    before.assert_same(&world.snapshot());
}
