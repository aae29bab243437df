//! Editing blocks in the page.

use std::fs;

use chunkwright_testkit::{Dimension, TempDir, files, snapshot};

use super::harness::{ENDLESS_EDIT, Editor};
use crate::support::{Run, World, chunkwright};

#[test]
fn a_user_picks_a_world_edits_it_and_undoes_with_the_mouse() {
    let home = TempDir::new().unwrap();
    let path = home.path().join(".minecraft/saves/My Island");
    Run::of(chunkwright().arg("new").arg(&path).args(["--terrain", "flat", "--radius", "2"])).ok();
    let (original, block) = (snapshot(&path), |at| Dimension::overworld(&path).block(at));
    let editor = Editor::at_home(home);
    let Some(mut scenario) = editor.play("editing", &[]) else { return };

    scenario.until("previewed");
    original.assert_same(&snapshot(&path));
    scenario.until("filled");
    assert_eq!([[-10, -61, -6], [-3, -60, 2]].map(block), ["minecraft:red_wool"; 2]);
    assert_eq!([[-11, -60, -6], [-3, -60, 3], [-3, -59, 2]].map(block), ["minecraft:air"; 3]);
    scenario.until("replaced and pasted");
    assert_eq!(
        [[-10, -60, -6], [11, -60, 11], [18, -60, 19]].map(block),
        ["minecraft:gold_block"; 3]
    );

    let script = editor.home.path().join("script.txt");
    fs::write(&script, scenario.until("copied the script")).unwrap();
    let replayed = World::flat();
    replayed.edit(&["-f", script.to_str().unwrap()]);
    assert_eq!(replayed.overworld().block([18, -60, 19]), "minecraft:gold_block");

    scenario.until("undid one entry");
    assert_eq!(
        [[-10, -60, -6], [11, -60, 11]].map(block),
        ["minecraft:red_wool", "minecraft:gold_block"]
    );
    scenario.until("undid all");
    assert_eq!(
        [[-10, -61, -6], [11, -60, 11]].map(block),
        ["minecraft:grass_block[snowy=false]", "minecraft:air"]
    );
    scenario.until("made a world");
    assert!(path.with_file_name("Second").join("level.dat").is_file());
    scenario.finish();
}

#[test]
fn the_console_and_the_palette_run_any_command() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let Some(scenario) = editor.play("commands", &[]) else { return };
    scenario.finish();
    assert_eq!(world.overworld().block([0, -60, 0]), "minecraft:diamond_block");
    assert_eq!(
        [[8, -50, 11], [8, -50, 8]].map(|at| world.overworld().block(at)),
        ["minecraft:glass", "minecraft:air"]
    );
}

#[test]
fn a_cancelled_edit_changes_nothing() {
    let world = World::new(&["--terrain", "flat", "--radius", "2"]);
    let editor = Editor::open(&world, &[]);
    let before = files(world.path());
    let Some(scenario) = editor.play("cancelling", &[ENDLESS_EDIT.as_ref()]) else { return };
    scenario.finish();
    assert!(files(world.path()) == before);
}
