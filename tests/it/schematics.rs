//! Builds that travel between worlds and versions as files.

use std::fs;

use chunkwright_testkit::{TempDir, Tree, corpus, files, nbt};

use crate::clipboard::{build, flat};
use crate::support::{Run, World, message};

/// Builds blocks from 0,0,0 to 1,0,0 in a world of one version, and loads them in one of another.
fn carried(blocks: &[(&str, &str)], from: &str, to: &str) -> World {
    let (source, target) = (flat(from), flat(to));
    build(&source, blocks, &["pos1 0,0,0", "pos2 1,0,0", "copy", "schem save build"]);
    let path = source.path().join("chunkwright/schematics/build.schem");
    target.edit(&[&format!("schem load \"{}\"", path.display())]);
    target
}

#[test]
fn an_old_sign_keeps_its_text() {
    let world = carried(&[("0,0,0", r#"oak_sign{Text1:'{"text":"Hello"}'}"#)], "1.19", "1.21.11");
    world.edit(&["paste -o"]);
    let sign = world.overworld().block_entity([0, 0, 0]).unwrap();
    let line = format!("{:?}", sign.at("front_text.messages.0").unwrap());
    assert!(line.contains("\"Hello\"") && !line.contains("\\\""), "{line}");
}

#[test]
fn a_renamed_block_is_renamed_as_an_item_too() {
    let chest = r#"chest{Items:[{Slot:0b,id:"minecraft:grass",Count:3b}]}"#;
    let world = carried(&[("0,0,0", "grass"), ("1,0,0", chest)], "1.20.2", "1.21");
    world.edit(&["paste -o"]);
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:short_grass");
    let chest = world.overworld().block_entity([1, 0, 0]).unwrap();
    assert_eq!(chest.at("Items.0.id"), Some(&nbt!("minecraft:short_grass")));
    assert_eq!(chest.at("Items.0.count"), Some(&nbt!(3)));
}

#[test]
fn a_block_that_the_world_lacks_is_refused_or_left_out() {
    let world = carried(&[("0,0,0", "cherry_log"), ("1,0,0", "stone")], "1.20", "1.19.4");
    let before = world.snapshot();
    world.run("edit", &["paste -o"]).fails(1, &["cherry_log", "1.20", "1.19.4", "--skip-unknown"]);
    world.run("edit", &["pos1 0,0,0", "pos2 3,3,3", "set #clipboard"]).fails(1, &["cherry_log"]);
    before.assert_same(&world.snapshot());
    let reply = world.last(&["paste -o --skip-unknown"]);
    assert_eq!(reply["changed"], 1);
    assert!(reply["warnings"][0].as_str().unwrap().contains("cherry_log"));
}

#[test]
fn both_sponge_versions_keep_the_origin_and_the_place() {
    let world = World::new(&["--terrain", "flat", "--radius", "7"]);
    let save = ["tp 100,64,100", "copy", "schem save v3", "schem save v2 sponge.2", "set air"];
    build(&world, &[("102,64,97", "gold_block")], &save);
    for load in ["schem load v2", "schem load v3"] {
        world.edit(&[load, "tp 0,70,0", "paste", "paste -o"]);
        let blocks = [[2, 70, -3], [102, 64, 97]].map(|pos| world.overworld().block(pos));
        assert_eq!(blocks, ["minecraft:gold_block"; 2], "{load}");
        world.edit(&["undo 2"]);
    }
}

#[test]
fn names_stay_in_their_folder_and_are_treated_as_on_windows() {
    let (world, here) = (World::flat(), TempDir::new().unwrap());
    build(&world, &[("0,0,0", "stone")], &["copy", "schem save Hut"]);
    let run = |commands: &[&str]| Run::of(world.command("edit", commands).current_dir(&here));
    for name in ["CON", "nul.schem", "a:b", "a.", "..", "\"\""] {
        run(&[&format!("schem save {name}")]).fails(1, &["cannot be a file's name"]);
    }
    run(&["schem delete ../../level.dat"]).fails(1, &["cannot be a file's name"]);
    run(&["copy --clip ../a"]).fails(1, &["cannot be a name"]);
    run(&["schem save hUT"]).fails(1, &["Hut.schem exists", "-f"]);
    run(&["schem save a.schematic"]).fails(1, &["MCEdit"]);
    run(&["schem load hat"]).fails(1, &["did you mean `Hut`"]);
    run(&[
        "schem save HUT.SCHEM -f",
        "schem load hut",
        "schem save \"./my hut.nbt\"",
        "schem load \"my hut\"",
    ])
    .ok();
    assert_eq!(message(&world.last(&["schem list"])), "Hut.schem");
    assert_eq!(files(&here).len(), 1);

    // The current folder comes first, and a failed load leaves the clip alone.
    fs::write(here.path().join("hut.schem"), "text").unwrap();
    run(&["schem load hut"]).fails(1, &["not a schematic"]);
    assert_eq!(world.last(&["at 5,5,5 paste"])["changed"], 1);
}

#[test]
fn every_real_file_loads_pastes_and_undoes() {
    let Some(corpus) = corpus() else { return };
    let (world, folder) =
        (World::new(&["--terrain", "void", "--radius", "3"]), corpus.join("schematics"));
    let before = world.snapshot();
    for path in files(&folder).keys() {
        let load = format!("schem load \"{}\"", folder.join(path).display());
        let lines = world.edit(&[&load, "at 0,100,0 paste -eb", "undo"]);
        assert!(lines[1]["changed"].as_u64().unwrap() > 0, "{path:?}: {}", lines[1]);
        assert_eq!(lines[1]["changed"], lines[2]["changed"], "{path:?}");
        before.assert_same(&world.snapshot());
    }
}

#[test]
fn a_clip_that_cannot_fit_is_refused_before_any_of_it_is_written() {
    let folder = World::new(&["--terrain", "flat", "--radius", "14"]);
    let world = chunkwright::World::dry_run(folder.path()).unwrap();
    let mut session = world.session("ada").unwrap();
    // At 36 bytes a block, 59.7 million blocks fit. A cylinder's are counted, and a cuboid's not.
    for selection in ["pos -200,-64,-200 199,319,199", "at 0,-64,0 cylinder 384 223"] {
        session.run(selection).and_then(|_| session.run("copy")).unwrap();
        let progress = session.progress();
        let error = session.run("schematic save land.nbt").unwrap_err();
        assert!(error.message().contains("limit of 2 GiB"), "{error}");
        assert_eq!(progress.total(), 0, "it began to write");
    }
    // A save that fits counts what it writes.
    session.run("pos 0,0,0 40,0,0").and_then(|_| session.run("copy")).unwrap();
    let progress = session.progress();
    session.run("schematic save row.nbt").unwrap();
    assert_eq!((progress.done(), progress.total()), (3, 3));
}
