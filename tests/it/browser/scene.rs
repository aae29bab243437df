//! The 3D view, used in Chromium.

use std::path::Path;

use chunkwright_testkit::{TempDir, corpus};

use super::harness::Editor;
use crate::support::World;

fn play(world: &World, scenario: &str, arguments: &[&Path]) {
    if let Some(scenario) = Editor::open(world, &[]).play(scenario, arguments) {
        scenario.finish();
    }
}

fn set(world: &World, [x, y, z]: [i32; 3], block: &str) {
    world.edit(&[&format!("pos {x},{y},{z} {x},{y},{z}"), &format!("set {block}")]);
}

#[test]
fn the_camera_keeps_what_is_under_the_pointer_and_a_lost_context_recovers() {
    let world = World::flat();
    world.edit(&["pos 0,-56,0 6,-56,6", "set red_wool"]);
    set(&world, [3, -60, 3], "gold_block");
    play(&world, "camera", &[]);
}

#[test]
fn a_browser_without_webgl_has_the_map() {
    play(&World::flat(), "withoutWebGl", &[]);
}

#[test]
fn picking_is_exact_on_slabs_and_fences_also_far_from_the_origin() {
    let world = World::flat();
    let places = [[-18, -17], [28_999_998, -29_000_001]];
    for [x, z] in places {
        let around = format!("pos {},0,{} {},0,{}", x - 16, z - 16, x + 16, z + 16);
        world.edit(&[&around, "chunks generate"]);
        set(&world, [x, -60, z], "oak_slab");
        set(&world, [x + 2, -60, z], "oak_fence");
        set(&world, [x + 4, -60, z], r#"chest{Items:[{Slot:0b,id:"minecraft:diamond",count:7}]}"#);
    }
    let places = places.map(|[x, z]| format!("{x},{z}"));
    play(&world, "picking", &places.each_ref().map(Path::new));
}

#[test]
fn an_entity_is_named_as_text_and_can_be_inspected() {
    let world = World::flat();
    world.edit(&[r#"/summon armor_stand 0.5 -60 0.5 {CustomName:"<b>Guard</b>"}"#]);
    play(&world, "entities", &[]);
}

#[test]
fn a_user_builds_copies_turns_and_pastes_with_the_mouse() {
    let world = World::flat();
    set(&world, [-7, -60, -1], "gold_block");
    let (original, block) = (world.snapshot(), |at| world.overworld().block(at));
    let editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("building", &[]) else { return };

    scenario.until("previewed");
    original.assert_same(&world.snapshot());
    scenario.until("placed the ghost");
    assert_eq!([[-8, -60, -2], [-3, -58, 1]].map(block), ["minecraft:red_wool"; 2]);
    assert_eq!(block([6, -58, -1]), "minecraft:air");
    scenario.until("pasted");
    assert_eq!([[5, -59, -6], [8, -57, -1], [6, -58, -1]].map(block), ["minecraft:red_wool"; 3]);
    assert_eq!(block([7, -59, -5]), "minecraft:gold_block");
    scenario.until("dropped the download");
    assert_eq!([[-4, -60, 5], [1, -58, 8]].map(block), ["minecraft:red_wool"; 2]);
    assert_eq!(block([-3, -60, 6]), "minecraft:gold_block");
    scenario.finish();
}

#[test]
fn every_shape_of_selection_is_made_with_the_pointer() {
    let world = World::flat();
    world.edit(&["pos 4,-60,4 8,-60,4", "set red_wool"]);
    let editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("shapes", &[]) else { return };
    scenario.until("edited");
    let blocks = [[4, -60, 4], [8, -59, 4]].map(|at| world.overworld().block(at));
    assert_eq!(blocks, ["minecraft:spruce_log[axis=x]"; 2]);
    scenario.finish();
}

#[test]
fn a_schematic_of_any_format_can_be_looked_at_before_it_is_pasted() {
    let Some(corpus) = corpus() else { return };
    let names = [
        "sponge2/green-cottage.schem",
        "litematic/3x2x3.litematic",
        "mcedit/house.schematic",
        "structure/test01.nbt",
    ];
    let files = names.map(|name| corpus.join("schematics").join(name));
    let world = World::flat();
    world.edit(&["pos 0,-62,0 3,-60,3", "copy", "/schematic save hut"]);
    play(&world, "library", &files.each_ref().map(AsRef::as_ref));
}

#[test]
fn a_user_paints_a_stroke_clicks_a_river_and_drops_a_heightmap() {
    let (source, folder) = (World::flat(), TempDir::new().unwrap());
    let heightmap = folder.path().join("hill.png");
    source.edit(&["pos 4,-60,0 7,-55,7", "set stone"]);
    source.edit(&["pos 0,-61,0 7,-55,7", &format!("heightmap save {}", heightmap.display())]);

    let world = World::flat();
    let block = |at| world.overworld().block(at);
    let editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("sculpting", &[&heightmap]) else { return };
    scenario.until("raised");
    for x in [-16, -9, -3] {
        assert_ne!(block([x, -58, -12]), "minecraft:air");
    }
    assert_eq!(editor.run("//history")["rows"].as_array().unwrap().len(), 1);
    scenario.until("made a river");
    assert!(block([-6, -62, 6]).starts_with("minecraft:water"));
    scenario.until("shaped the ground");
    assert_eq!(block([11, -60, 0]), "minecraft:air");
    // The box was one layer high, and has been given the least height of a hill.
    assert_eq!([-53, -52].map(|y| block([16, y, 0]) == "minecraft:air"), [false, true]);
    scenario.until("shaped it higher");
    assert_eq!([-51, -50].map(|y| block([16, y, 0]) == "minecraft:air"), [false, true]);
    scenario.until("let it snow");
    assert!(block([-9, -55, -12]).starts_with("minecraft:snow["));
    assert_eq!(block([-6, -62, 6]), "minecraft:ice");
    scenario.finish();
}
