//! Aiming brushes and tools in game, the super pickaxe and the navigation wand.

use serde_json::json;

use super::harness::{Bots, Face, Server};
use super::tools::{DOWN, strokes, swings};
use crate::support::World;

#[test]
fn a_trace_mask_picks_the_block_and_a_typed_stroke_needs_the_brushs_permission() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.edit(&["//pos 0,-55,0 0,-55,0", "//set glass"]);
    let config = |more: &str| format!("[sessions.groups.default]\npermissions = ['*', {more}]");
    world.configure(&config(""));
    let mut server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -50.0, 0.5], DOWN);
    ann.hold("stick");
    ann.run("/brush sphere gold_block 0", "Bound");
    // The first depends on a block's neighbours, and the second only on its state.
    for (mask, y) in [(">bedrock", -63), ("dirt", -62)] {
        ann.run(&format!("/tracemask {mask}"), "first block that matches");
        strokes(&ann, DOWN);
        ann.sees([0, y, 0], "gold_block");
    }
    ann.run("/tracemask grass_block", "matches");
    ann.run("/brush height 6 0.5", "Bound /brush height to stick");
    strokes(&ann, DOWN);
    ann.sees([0, -58, 0], "grass_block");
    ann.run("//stroke 10,-61,10 13,-61,10", "Changed");
    ann.sees([12, -58, 10], "grass_block");
    ann.run("//undo", "Undid");
    ann.sees([12, -58, 10], "air");

    world.configure(&config("'-brush.height'"));
    server.run("reload", "Reloaded");
    ann.run("//stroke 10,-61,10", "needs the permission chunkwright.brush.height");
}

#[test]
fn tools_act_on_the_face_that_is_clicked_or_seen() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.edit(&[
        "//pos 2,-60,0 2,-60,0",
        "//set oak_log",
        "//pos -2,-60,20 2,-55,20",
        "//set bricks",
    ]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -60.0, 0.5], [0.0, 0.0]);
    ann.hold("stick");
    ann.run("/tool stacker 3", "Bound");
    ann.click([2, -60, 0], Face::East);
    ann.sees([5, -60, 0], "oak_log");
    ann.run("/cycler", "Bound");
    ann.click([2, -60, 0], Face::Up);
    ann.sees([2, -60, 0], "oak_log[axis=z]");

    ann.go([1.5, -60.0, 2.5], [0.0, 0.0]);
    ann.run("/lrbuild air glass", "Bound");
    swings(&ann);
    ann.sees([1, -59, 20], "air");
    ann.go([0.5, -60.0, 2.5], [0.0, 0.0]);
    strokes(&ann, [0.0, 0.0]);
    ann.sees([0, -59, 19], "glass");

    ann.run("/selwand", "Bound");
    ann.dig([0, -61, 3]);
    ann.hears("pos1 0,-61,3");
    ann.run("//wand -n", "/jumpto");
    ann.hold("compass");
    ann.go([-1.5, -60.0, 17.5], [0.0, 0.0]);
    strokes(&ann, [0.0, 0.0]);
    ann.believes("/position", json!([-1.5, -60, 21.5]));
    ann.go([10.5, -40.0, 10.5], DOWN);
    swings(&ann);
    ann.believes("/position", json!([10.5, -60, 10.5]));
}

#[test]
fn the_super_pickaxe_takes_every_pickaxe_until_it_is_switched_off() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.edit(&[
        "//pos 2,-60,-4 2,-60,4",
        "//set stone",
        "//pos 4,-60,0 4,-60,0",
        "//set stone",
        "//clearhistory",
    ]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -60.0, 0.5], DOWN);
    ann.hold("iron_pickaxe");
    for (mode, undone) in
        [("//", "1 block"), ("/sp area 2", "6 blocks"), ("/sp recur 3", "7 blocks")]
    {
        ann.run(mode, "now on");
        ann.dig([2, -60, 0]);
        ann.run("//undo", undone);
    }
    ann.hold("stick");
    ann.dig([2, -60, 1]);
    ann.hold("diamond_pickaxe");
    ann.run("//", "now off");
    ann.dig([2, -60, -1]);
    ann.sees([2, -60, -1], "air");
    ann.run("//history", "0 edits to undo");
    ann.sees([2, -60, 0], "stone");
}
