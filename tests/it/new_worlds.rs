//! `new` and `demo`.

use std::fs;

use chunkwright_testkit::{Dimension, TempDir, Tree, files, nbt, snapshot};

use crate::support::{Run, World, chunkwright};

#[test]
fn flat_is_the_default_superflat_within_the_radius() {
    let world = World::new(&["--terrain", "flat", "--radius", "3"]);
    let overworld = world.overworld();
    let chunks: Vec<_> = overworld.finished_chunks().collect();
    assert!(chunks.len() == 36 && chunks.as_flattened().iter().all(|c| (-3..3).contains(c)));
    for (y, block) in (-64..).zip(["bedrock", "dirt", "dirt", "grass_block[snowy=false]", "air"]) {
        assert_eq!(overworld.block([-48, y, 47]), format!("minecraft:{block}"));
    }
}

#[test]
fn void_has_only_its_platform() {
    let world = World::new(&["--terrain", "void"]);
    assert_eq!(world.last(&["sel world", "count #existing"])["count"], 33 * 33);
    assert_eq!(world.overworld().block([8, -61, 8]), "minecraft:cobblestone");
}

#[test]
fn the_game_version_is_1_21_11_or_a_later_one_that_is_asked_for() {
    for (options, version) in [(&[][..], 4671), (&["--game-version", "26.3"], 5023)] {
        let world = World::new(&[&["--radius", "1"], options].concat());
        assert_eq!(
            world.overworld().chunk([0, 0]).unwrap().at("DataVersion"),
            Some(&nbt!(version))
        );
        world.edit(&["pos1 0,0,0", "pos2 0,0,0", "set oak_log[axis=x]"]);
        assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:oak_log[axis=x]");
    }
    let folder = TempDir::new().unwrap();
    Run::of(chunkwright().args(["new", "w", "--game-version=1.20.4"]).current_dir(&folder))
        .fails(1, &["1.21.11"]);
    assert!(files(&folder).is_empty());
}

#[test]
fn a_folder_that_holds_anything_is_never_overwritten() {
    let (world, notes) = (World::flat(), TempDir::new().unwrap());
    fs::write(notes.path().join("notes.txt"), "mine").unwrap();
    for folder in [world.path(), notes.path()] {
        let before = files(folder);
        for subcommand in ["new", "demo"] {
            Run::of(chunkwright().arg(subcommand).arg(folder))
                .fails(1, &[folder.to_str().unwrap()]);
        }
        assert!(files(folder) == before);
    }
}

#[test]
fn the_demo_builds_and_can_be_run_again_and_undone_as_it_says() {
    let folder = TempDir::new().unwrap();
    let run = |arguments: &[&str]| Run::of(chunkwright().args(arguments).current_dir(&folder)).ok();
    let world = folder.path().join("chunkwright-demo");
    let printed = run(&["demo"]).stdout;
    assert!(
        printed.contains("3. Top the tower with WorldEdit's shapes.\n     //at ~,~26,~ //cyl"),
        "{printed}"
    );
    assert!(printed.trim_end().ends_with(" open chunkwright-demo"), "{printed}");
    assert!(!printed.contains("Selection") && !printed.contains("Changed 0"), "{printed}");
    assert!(Dimension::overworld(&world).block([-5, 130, -3]).ends_with("copper"));
    let [before, after] = ["before.png", "after.png"].map(|it| fs::read(world.join(it)).unwrap());
    assert!(before != after);
    assert!(run(&["edit", "chunkwright-demo", "/arena list"]).stdout.contains("cloud (open)"));
    let first = snapshot(&world);
    let printed = run(&["demo"]).stdout;
    let advice = printed.lines().find(|line| line.contains("//undo")).unwrap();
    let words = shlex::split(advice.split_once(" edit ").unwrap().1).unwrap();
    run(&["edit", &words[0], &words[1]]);
    first.assert_same(&snapshot(&world));
}
