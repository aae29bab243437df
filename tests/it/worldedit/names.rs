//! Every name of WorldEdit's, and the small commands among them.

use std::fs;

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;
use serde_json::json;

use crate::support::{World, message};

const IMPOSSIBLE: [&str; 6] =
    ["//feature", "//structure", "/brush feature", "/schematic share", "/cs", "/.s"];

/// Whether a name is a command of ours, or one that lacks only its arguments.
fn is_ours(name: &str) -> bool {
    let parse = |line: &str| registry().parse(line, DataVersion::NEWEST);
    match Vec::from_iter(name.split(' '))[..] {
        [head] => parse(&format!("//help {head}")).is_ok(),
        // WorldEdit has the shape and the radius before the last word of these.
        ["/brush", verb, what] => ["oak", "bone_meal", "stone"]
            .iter()
            .any(|value| parse(&format!("/brush {verb} sphere 3 {what} {value}")).is_ok()),
        _ => parse(name).err().is_none_or(|error| {
            error.help.is_some_and(|help| help.starts_with("usage"))
                && error.span.is_none_or(|span| span.start >= name.len())
        }),
    }
}

#[test]
fn every_name_of_worldedits_is_ours_except_six() {
    let Some(corpus) = chunkwright_testkit::corpus() else { return };
    let Ok(table) = fs::read_to_string(corpus.join("../facts/worldedit-commands.tsv")) else {
        return chunkwright_testkit::skip("WorldEdit's list of commands is not beside the corpus");
    };
    assert_eq!(table.lines().skip(1).count(), 183);
    assert!(!["/brush nonsense", "/tool nonsense", "//nonsense"].into_iter().any(is_ours));
    let names = table.lines().skip(1).flat_map(|row| row.split('\t').take(2));
    let names = names.flat_map(|names| names.split('|')).filter(|name| !name.is_empty());
    let lacking = names.filter(|name| !is_ours(name) && !IMPOSSIBLE.contains(name));
    assert_eq!(Vec::from_iter(lacking), [""; 0]);
}

#[test]
fn commands_take_the_arguments_and_flags_that_worldedits_users_type() {
    let refused = include_str!("usages.txt").lines().filter_map(|line| {
        Some((line, registry().parse(line, DataVersion::NEWEST).err()?.message))
    });
    assert_eq!(Vec::from_iter(refused), []);
}

#[test]
fn each_of_the_six_says_why_it_cannot_exist() {
    for name in IMPOSSIBLE {
        let error = registry().parse(&format!("{name} x"), DataVersion::NEWEST).unwrap_err();
        assert_eq!(
            error.message,
            format!("`{name}` is a WorldEdit command that Chunkwright lacks")
        );
        assert!(error.help.unwrap().contains("; `"), "{name}");
    }
}

#[test]
fn a_setting_without_meaning_takes_worldedits_arguments_and_says_why() {
    let lines = [
        "//fast",
        "//perf -h lighting off",
        "//reorder multi",
        "//timeout -1",
        "/we tz Europe/Oslo",
    ];
    for reply in World::flat().edit(&lines) {
        assert!(message(&reply).starts_with("Changes nothing: ") && reply["ignored"] == true);
    }
}

#[test]
fn the_placement_is_where_shapes_are_built() {
    let world = World::flat();
    for (lines, origin) in [
        (&["placement min"][..], [1, 2, 3]),
        (&["placement max 2 up"], [4, 7, 6]),
        (&["placement pos1 1 -1,0,2"], [3, 2, 8]),
        (&["placement world 3 1,1,1"], [3, 3, 3]),
        (&["placement here 2 north", "tp 9,9,9"], [-5, 0, -7]),
        (&["placement player 2 me", "tp 9,9,9"], [9, 9, 11]),
        (&["placement max 2 up", "toggleplace"], [4, 2, 6]),
        (&["placement pos1 2 up", "toggleplace"], [-5, 0, -5]),
    ] {
        let setup = ["--dry-run", "tp -5,0,-5", "pos 4,2,6 1,5,3"];
        let reply = world.last(&[&setup[..], lines, &["sphere stone 0"]].concat());
        assert_eq!(reply["bounds"]["min"], json!(origin), "{lines:?}");
    }
    world.run("edit", &["placement min", "sphere stone 1"]).fails(1, &["lowest corner", "not set"]);
    let far = ["placement player 30000000 east", "tp 1,0,0", "sphere stone 1"];
    world.run("edit", &far).fails(1, &["past the limit"]);
}

#[test]
fn names_are_found_by_their_words_in_the_worlds_version() {
    let names = |world: &World, line| {
        let rows = world.last(&[line])["rows"].take();
        let names = rows.as_array().unwrap().iter().map(|row| &row["name"].as_str().unwrap()[10..]);
        Vec::from_iter(names).join(" ")
    };
    let world = World::flat();
    assert_eq!(names(&world, "//l Stairs dark oak"), "dark_oak_stairs");
    assert_eq!(
        names(&world, "/searchitem minecraft:carrot"),
        "carrot carrot_on_a_stick carrots golden_carrot"
    );
    assert_eq!(names(&world, "/searchitem -b carrot"), "carrots");
    assert_eq!(names(&world, "/searchitem -i carrots"), "");
    assert_eq!(names(&world, "//registry biome_type *swamp"), "mangrove_swamp swamp");
    assert_eq!(names(&world, "//registry entity spider"), "cave_spider spider");
    assert_eq!(world.last(&["//l cobweb"])["rows"][0]["kinds"], json!(["block", "item"]));
}
