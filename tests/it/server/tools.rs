//! Brushes, tools and the moulds that players record.

use std::collections::BTreeSet;

use chunkwright_geom::{BlockPos, Bounds};
use serde_json::json;

use super::harness::{Bot, Bots, Face, Server};
use crate::support::World;

pub(super) const DOWN: [f32; 2] = [0.0, 90.0];

/// Right-clicks into the air.
pub(super) fn strokes(bot: &Bot<'_>, [yaw, pitch]: [f32; 2]) {
    let rotation = json!({"x": yaw, "y": pitch});
    bot.write("use_item", json!({"hand": "main_hand", "sequence": 0, "rotation": rotation}));
}

pub(super) fn swings(bot: &Bot<'_>) {
    bot.write("arm_animation", json!({"hand": 0}));
}

/// Where the saved world has a block, within a box.
fn found(world: &World, block: &str, [from, to]: [[i32; 3]; 2]) -> BTreeSet<[i32; 3]> {
    let (saved, name) = (world.overworld(), format!("minecraft:{block}"));
    let positions = Bounds::new(from.into(), to.into()).positions().map(BlockPos::to_array);
    positions.filter(|&pos| saved.block(pos) == name).collect()
}

#[test]
fn a_walking_mould_has_no_gaps_and_no_teleports() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    let path = [[-20.5, -60.0, -17.5], [12.25, -31.5, 9.9], [-3.1, -44.7, 25.3]];
    ann.run("//mould stop", "no mould is being recorded");
    ann.go(path[0], DOWN);
    ann.run("//mould walk flight", "until `//mould stop`");
    ann.run("//size --sel flight", "2 blocks");
    ann.run("//mold interact", "`flight` is still being recorded");
    path[1..].iter().for_each(|&to| ann.go(to, DOWN));
    ann.run("//tp 20,-60,-20", "You are at");
    ann.believes("/position/0", json!(20.5));
    ann.run("//mould stop", "Stopped");
    ann.go([25.5, -60.0, -20.5], DOWN);
    ann.run("//set sponge --sel flight", "Changed");
    server.stop();

    // The blocks that the body, made larger by a margin, is in at any of many moments.
    let touched = |margin: f64| {
        let moments = path.windows(2).flat_map(|leg| {
            let at = |t: f64| [0, 1, 2].map(|i| leg[0][i] + (leg[1][i] - leg[0][i]) * t);
            Vec::from_iter((0..=5000).map(|step| at(f64::from(step) / 5000.0)))
        });
        let body = |[x, y, z]: [f64; 3]| {
            let low = [x - 0.3, y, z - 0.3].map(|it| it - margin);
            let high = [x + 0.3, y + 1.8, z + 0.3].map(|it| it + margin);
            Bounds::new(BlockPos::containing(low), BlockPos::containing(high)).positions()
        };
        let blocks = moments.flat_map(body).map(BlockPos::to_array);
        BTreeSet::from_iter(blocks.chain([[20, -60, -20], [20, -59, -20]]))
    };
    let mould = found(&world, "sponge", [[-24, -62, -24], [28, -28, 28]]);
    assert!(mould.is_superset(&touched(-0.001)) && mould.is_subset(&touched(0.01)));
}

#[test]
fn an_interaction_mould_holds_what_was_broken_and_placed() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.go([0.5, -60.0, 0.5], [180.0, 0.0]);
    for (item, x, z) in
        [("oak_fence", 0, 3), ("chest", 2, -3), ("oak_door", -2, 0), ("oak_door", -3, 2)]
    {
        ann.place(item, [x, -61, z], Face::Up);
    }
    ann.run("//mould interact", "break or place");
    ann.place("oak_door", [2, -61, 0], Face::Up);
    ann.dig([-3, -59, 2]);
    ann.dig([1, -61, 1]);
    // Each of these joins a neighbour, and the door only opens.
    ann.place("oak_fence", [-1, -61, 3], Face::Up);
    ann.place("chest", [1, -61, -3], Face::Up);
    ann.click([-2, -60, 0], Face::South);
    bob.sees([2, -60, -3], "chest[type=left]");
    // Ann stands there, that is out of reach, that is air, and the last is not her work.
    ann.place("stone", [0, -61, 0], Face::Up);
    ann.click([9, -61, 0], Face::Up);
    ann.dig([0, -58, 1]);
    bob.dig([-1, -61, -1]);
    ann.run("//mould stop", "mould, 7 blocks");
    ann.dig([1, -61, 2]);
    ann.run("//set sponge", "Changed");
    bob.sees([1, -61, 1], "sponge");
    let heard = [&mut ann, &mut bob].map(|bot| bot.packets("sound_effect").len());
    assert_eq!(heard, [0, 8], "seven blocks were placed, and a door was opened");
    server.stop();
    let doors = [[2, -60, 0], [2, -59, 0], [-3, -60, 2], [-3, -59, 2]];
    let expected = doors.into_iter().chain([[1, -61, 1], [-1, -60, 3], [1, -60, -3]]);
    assert_eq!(found(&world, "sponge", [[-9, -64, -9], [9, -56, 9]]), expected.collect());
}

#[test]
fn a_stroke_is_one_edit_where_the_eyes_look() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let before = world.snapshot();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.run("/brush sphere stone", "your hand is empty");
    ann.hold("stick");
    ann.run("/size 3", "no brush is bound to stick");
    ann.run("/br s gold_block", "Bound /brush sphere to stick");

    // From the middle of the block, and with the feet on its floor, the view would end at z = 11.
    ann.go([0.5, -50.1, 0.95], [0.0, 0.0]);
    strokes(&ann, [0.0, 45.0]);
    ann.run("//history", "/brush sphere");
    ann.sees([0, -59, 14], "air");
    ann.sees([0, -61, 14], "gold_block");
    ann.run("//undo", "81 blocks");

    // A click on a block comes again as a use of the item.
    ann.go([0.5, -60.0, 0.5], DOWN);
    ann.run("/brush cyl -h sand 1 2", "Bound");
    ann.run("/material glass,sponge", "new material");
    ann.click([0, -61, 0], Face::Up);
    strokes(&ann, DOWN);
    ann.run("//history", "1 edit to undo");
    ann.run("//undo", "16 blocks");

    ann.run("/mask dirt,air", "only the blocks that match");
    ann.run("/gmask #existing", "only the blocks that match");
    ann.run("/brush sphere gold_block 1", "Bound");
    strokes(&ann, DOWN);
    ann.run("//undo", "5 blocks");
    ann.run("/gmask", "any block");
    ann.run("/size 0", "radius 0");
    strokes(&ann, [0.0, -90.0]);
    ann.hears("no block is in sight");
    ann.run("/range 10", "reaches 10 blocks");
    strokes(&ann, [0.0, -90.0]);
    ann.sees([0, -49, 0], "gold_block");

    // Three blocks in a row along x, turned to lie along z.
    for line in
        ["//pos 0,-49,0 2,-49,0", "//copy", "//rotate 90", "/br copy -m gold_block", "//undo"]
    {
        ann.chat(line);
    }
    ann.hears("Undid");
    ann.run("/size 2", "size of its clip");
    strokes(&ann, [0.0, -90.0]);
    ann.sees([0, -49, -1], "gold_block");
    ann.run("//undo", "1 block");

    ann.chat("//pos 0,-60,0 0,-57,0");
    ann.run("//set stone", "Changed 4");
    ann.run("/mask", "any block");
    ann.run("/brush smooth 5", "Bound");
    ann.go([0.5, -52.0, 0.5], DOWN);
    strokes(&ann, DOWN);
    ann.sees([0, -58, 0], "air");
    ann.run("//undo 2", "Undid 2");
    ann.run("/brush none", "Unbound stick");
    strokes(&ann, DOWN);
    ann.run("//history", "0 edits to undo");
    server.stop();
    before.assert_same(&world.snapshot());
}

#[test]
fn strokes_obey_permissions_and_budgets_and_do_not_pile_up() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let config = |budget: &str, more: &str| {
        format!("[sessions.groups.default]\n{budget}\npermissions = ['*', {more}]")
    };
    world.configure(&config("blocks-per-tick = 1", ""));
    let before = world.snapshot();
    let mut server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    ann.hold("stick");
    ann.run("/brush sphere stone 20", "Bound");
    (0..30).for_each(|_| strokes(&ann, DOWN));
    ann.run("//status", "with 4 more to come");
    ann.run("//cancel", "Cancelling 5 commands");

    world.configure(&config("max-blocks = 50", ""));
    server.run("reload", "Reloaded");
    ann.run("/size 2", "radius 2");
    strokes(&ann, DOWN);
    ann.hears("budget");
    world.configure(&config("", "'-brush.sphere'"));
    server.run("reload", "Reloaded");
    strokes(&ann, DOWN);
    ann.run("//history", "0 edits to undo");
    server.stop();
    before.assert_same(&world.snapshot());
}

#[test]
fn tools_and_navigation_work_in_game() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -60.0, 0.5], DOWN);
    ann.hold("oak_log");
    ann.run("//sphere offhand 0", "your off hand holds no block");
    ann.run("//at 2,-60,0 //sphere hand 0", "Changed 1 block");
    ann.run("/tool info", "Bound");
    ann.click([2, -60, 0], Face::Up);
    ann.hears("2,-60,0: minecraft:oak_log[axis=y]");
    ann.run("/repl bricks", "Bound");
    ann.click([1, -61, 2], Face::Up);
    ann.sees([1, -61, 2], "bricks");
    ann.dig([2, -60, 0]);
    ann.hears("now places minecraft:oak_log");
    ann.click([2, -61, 2], Face::Up);
    ann.sees([2, -61, 2], "oak_log");
    [[2, -59, 0], [1, -60, 2]].into_iter().for_each(|at| ann.sees(at, "air"));

    ann.run("/tool farwand", "Bound");
    ann.run("//wand list", "A click with oak_log is /tool farwand");
    ann.go([5.5, -30.0, 5.5], DOWN);
    swings(&ann);
    ann.hears("pos1 5,-61,5");
    ann.go([9.5, -30.0, 7.5], DOWN);
    strokes(&ann, DOWN);
    ann.hears("pos2 9,-61,7");
    // A right click with a block swings the arm too.
    ann.go([3.5, -60.0, 3.5], DOWN);
    ann.click([3, -61, 3], Face::Up);
    swings(&ann);
    ann.run("//size", "from 3,-61,3 to 5,-61,5");

    ann.run("/up 5", "Changed 1 block");
    ann.believes("/position", json!([3.5, -55, 3.5]));
    ann.sees([3, -56, 3], "glass");
    ann.run("/up -f 5", "You are at 3,-50,3");
    ann.gets("abilities", |it| it["flags"].as_i64().unwrap() & 2 != 0);
    ann.run("/descend 2", "You are at 3,-60,3");
    ann.sees([3, -51, 3], "air");
    ann.run("//minion create m", "Created");
    ann.run("//minion run m /ascend", "You are at 3,-55,3");
    ann.run("//minion list", "m, at 3,-55,3");
}

#[test]
fn a_sphere_or_a_pyramid_lifts_its_player_out() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -60.0, 0.5], DOWN);
    ann.run("//sphere stone 3", "Changed");
    ann.believes("/position", json!([0.5, -56, 0.5]));
    ann.run("//pyramid sand 2", "Changed");
    ann.believes("/position", json!([0.5, -54, 0.5]));
    // There is room inside a hollow one.
    ann.run("//hsphere glass 5", "Changed");
    ann.run("//pos1", "0,-54,0");
}

#[test]
fn the_clipboard_brush_skips_structure_void_unless_told() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -55.0, 0.5], DOWN);
    ann.hold("stick");
    for line in ["//pos 9,0,9 11,0,9", "//set structure_void", "//center bricks"] {
        ann.chat(line);
    }
    ann.run("//copy", "Copied 3");
    for (brush, undone) in [("/brush clipboard", "1 block"), ("/brush clipboard -v", "3 blocks")] {
        ann.run(brush, "Bound");
        strokes(&ann, DOWN);
        ann.run("//undo", undone);
    }
}

#[test]
fn a_brush_that_is_bound_in_a_sandbox_stays_there() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let before = world.snapshot();
    let server = Server::offline(&world, &["Ann"]);
    let [mut ann, bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.go([0.5, -45.0, 0.5], DOWN);
    ann.hold("stick");
    ann.run("//sandbox brush sphere stone 1", "In your sandbox: Bound");
    ann.run("/size 2", "radius 2");
    // The second lands on the first.
    (0..2).for_each(|_| strokes(&ann, DOWN));
    ann.sees([0, -57, 0], "stone");
    ann.run("//sandbox clear", "Cleared");

    ann.run("//sandbox create pit", "pit");
    ann.run("//sandbox invite pit Bob", "Bob");
    ann.run("//sandbox in pit brush cyl bricks", "Bound");
    ann.run("//wand list", "/brush cylinder, in the sandbox pit");
    strokes(&ann, DOWN);
    bob.sees([2, -61, 0], "bricks");
    bob.sees([0, -59, 0], "air");
    ann.run("//sandbox delete pit", "pit");
    strokes(&ann, DOWN);
    ann.hears("`pit`");
    ann.run("//history", "0 edits to undo");
    server.stop();
    before.assert_same(&world.snapshot());
}

#[test]
fn strokes_and_glass_stay_within_the_zones() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.grant("plot", [0, -64, -9], [9, -50, 9], "Ann");
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([0.5, -55.0, 0.5], DOWN);
    ann.hold("stick");
    ann.run("/brush sphere sponge 1", "Bound");
    strokes(&ann, DOWN);
    ann.hears("Changed 14 blocks. Skipped 5 outside your zones");
    ann.run("/up 20", "Skipped 1 outside your zones");
    server.stop();
    assert_eq!(found(&world, "sponge", [[0, -64, -3], [3, -58, 3]]).len(), 14);
    assert!(found(&world, "sponge", [[-3, -64, -3], [-1, -58, 3]]).is_empty());
    assert_eq!(world.overworld().block([0, -36, 0]), "minecraft:air");
}
