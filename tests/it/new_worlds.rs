//! `new` and `demo`.

use std::fs;

use chunkwright_testkit::{Dimension, TempDir, Tree, files, nbt, snapshot};

use crate::docs;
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

/// The guide's pictures: the number of steps before each, its box and its scale.
const GUIDE_PICTURES: [(&str, usize, &str, u32); 4] = [
    ("mountain", 1, "-96,58,-96 16,150,28", 3),
    ("rock", 3, "-96,58,-96 16,150,28", 3),
    ("village", 7, "-66,58,-22 30,104,52", 4),
    ("forest", 9, "-96,54,-96 48,150,64", 3),
];

/// With `SNAPSHOTS=overwrite` this also draws the guide's pictures.
#[test]
fn the_demo_builds_once_is_undone_as_it_says_and_its_guide_builds_the_same() {
    let folder = TempDir::new().unwrap();
    let run = |arguments: &[&str]| Run::of(chunkwright().args(arguments).current_dir(&folder)).ok();
    let edit = |arguments: &[&str]| run(&[&["edit", "chunkwright-demo"], arguments].concat());
    let undo = |printed: &str| {
        let advice = printed.lines().find(|line| line.contains("//undo")).unwrap();
        let words = shlex::split(advice.split_once(" edit ").unwrap().1).unwrap();
        run(&["edit", &words[0], &words[1]]);
    };
    let (world, Run { stdout, stderr, .. }) =
        (folder.path().join("chunkwright-demo"), run(&["demo"]));
    assert!(
        stdout.contains("2. Run a river from the mountain to the sea.\n     //path"),
        "{stdout}"
    );
    assert!(stdout.trim_end().ends_with(" open chunkwright-demo"), "{stdout}");
    assert!(!stdout.contains("Selection") && !stdout.contains("Changed 0"), "{stdout}");
    assert_eq!(stderr, "");
    let blocks = Dimension::overworld(&world);
    let spawn = [63, 64, 65].map(|y| blocks.block([20, y, 36]));
    assert_eq!(spawn, ["minecraft:spruce_planks", "minecraft:air", "minecraft:air"]);
    let [before, after] = ["before.png", "after.png"].map(|it| fs::read(world.join(it)).unwrap());
    assert!(before != after);
    assert!(edit(&["/arena list"]).stdout.contains("cloud (open)"));
    let built = snapshot(&world);

    let again = run(&["demo"]).stdout;
    assert!(again.starts_with("The landscape is built already."), "{again}");
    built.assert_same(&snapshot(&world));
    undo(&again);
    let land = World::new(&["--seed=7", "--radius=6"]).snapshot();
    land.assert_same(&snapshot(&world));

    let steps = docs::blocks("docs/guide/landscape.md", "text");
    let lines = |count: usize| Vec::from_iter(steps[..count].iter().flatten().map(String::as_str));
    if std::env::var_os("SNAPSHOTS").is_some_and(|action| action == "overwrite") {
        for (name, count, corners, scale) in GUIDE_PICTURES {
            let path = format!("{}/docs/images/landscape-{name}.png", env!("CARGO_MANIFEST_DIR"));
            let select = format!("//pos {corners}");
            let render = format!("//render \"{path}\" --view iso --scale {scale}");
            edit(&[&["--seed=7", "--dry-run"], &lines(count)[..], &[&select, &render]].concat());
        }
    }
    edit(&[&["--seed=7"], &lines(steps.len())[..]].concat());
    built.assert_same(&snapshot(&world));
    undo(&stdout);
    run(&["demo"]);
    built.assert_same(&snapshot(&world));
}
