//! Moving a session past what is in its way, and taking a block from pos1.

use chunkwright_testkit::{Tree, nbt};

use crate::support::{World, message};

/// A tower around 0,0 with floors at y = -61, -56 and -51, lava on the last, and a roof at -46.
const TOWER: &str = "pos -2,-60,-2 2,-46,2; walls stone; pos -2,-56,-2 2,-56,2; set stone; \
    shift 5 up; set stone; shift 5 up; set stone; at 0,-50,0 sphere lava 0; tp 0,-60,0";

fn script(steps: &str) -> Vec<&str> {
    steps.split("; ").collect()
}

#[test]
fn each_command_finds_its_place() {
    let world = World::flat();
    world.edit(&script(TOWER));
    for (steps, place) in [
        ("ascend", "1 floor. You are at 0,-55,0"),
        ("asc 9", "2 floors. You are at 0,-45,0"),
        ("tp 1,-45,0; descend 2", "1,-55,0"),
        ("tp 0,1000,0; desc", "0,-45,0"),
        ("ceil -f", "0,-58,0"),
        ("ceil -f 1", "0,-59,0"),
        ("ceil -f 50", "0,-60,0"),
        ("up -f 2", "0,-58,0"),
        ("tp 9,-60,9; up -f 380", "9,320,9"),
        ("thru", "0,-60,3"),
        ("tp 0,-55,0 0 90; thru", "0,-58,0"),
        ("tp 0,-60,9 180 0; jumpto", "0,-45,2"),
        ("tp 9,-60,9 0 45; j", "9,-60,11"),
        ("tp 0,-51,0; unstuck", "0,-49,0"),
        ("tp 2,-63,2; /!", "2,-45,2"),
        ("unstuck", "not stuck"),
    ] {
        let reply = world.last(&script(&format!("tp 0,-60,0; {steps}")));
        assert!(message(&reply).contains(place), "{steps}: {reply}");
    }
    let before = world.snapshot();
    for (steps, error) in [
        ("up 3", "0,-56,0 is in the way"),
        ("tp 9,-60,9; up 381", "the world ends at y = 319"),
        ("tp 9,-60,9; ceil", "no ceiling"),
        ("tp 9,-60,9; ascend", "no floor above"),
        ("descend", "no floor below"),
        ("tp 9,-60,9; thru", "no wall"),
        ("tp 9,-60,9 0 90; thru", "no room behind"),
        ("tp 9,-60,9; jumpto", "no block is in sight"),
        ("limit 0; up 1", "limit"),
        ("tool farwand", "only on a server"),
        ("set hand", "only a player has hands"),
        ("desel; sphere pos1 1", "pos1 is not set"),
    ] {
        world.run("edit", &script(&format!("tp 0,-60,0; pos; {steps}"))).fails(1, &[error]);
    }
    before.assert_same(&world.snapshot());
}

#[test]
fn the_glass_is_an_edit_that_spares_a_solid_floor() {
    let world = World::flat();
    let lines = world.edit(&script("tp 0,-60,0; up 0; up 4; up -fg 2; gmask dirt; up 2"));
    assert_eq!([1, 2, 3, 5].map(|line| &lines[line]["changed"]), [0, 1, 1, 0]);
    world.edit(&["undo"]);
    let column =
        [-61, -57, -55].map(|y| world.overworld().block([0, y, 0]).replace("minecraft:", ""));
    assert_eq!(column, ["grass_block[snowy=false]", "glass", "air"]);
}

#[test]
fn pos1_stands_for_the_block_there() {
    let world = World::flat();
    let lines = world.edit(&script(
        "pos 0,0,0 0,0,0; set chest[facing=east]{Lock:key}; pos2 20,0,0; \
         set #repeat[pos1,sand]; count pos1; /size",
    ));
    assert_eq!((&lines[4]["count"], &lines[5]["count"]), (&11.into(), &21.into()));
    let saved = world.overworld();
    assert_eq!(saved.block([20, 0, 0]), saved.block([0, 0, 0]));
    let chest = saved.block_entity([20, 0, 0]).unwrap();
    assert_eq!((chest.at("Lock"), chest.at("x")), (Some(&nbt!("key")), Some(&nbt!(20))));
}
