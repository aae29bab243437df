//! Plots, from the shell.

use serde_json::json;

use crate::support::World;

fn plots() -> World {
    World::new(&["--terrain", "plots", "--radius", "3"])
}

#[test]
fn laid_and_generated_roads_are_the_same_and_follow_the_grid() {
    let (laid, generated) = (World::new(&["--terrain", "flat", "--radius", "3"]), plots());
    laid.edit(&["//plots create 41"]);
    let worlds = [laid.overworld(), generated.overworld()];
    for (x, z) in [
        (-48, -45),
        (-45, -44),
        (-44, -44),
        (-4, -4),
        (-3, 9),
        (0, 0),
        (3, 3),
        (3, 9),
        (4, 4),
        (44, 44),
        (45, 9),
        (46, 9),
    ] {
        // Plots span 4 to 44 of each 48 blocks.
        let distance = |it: i32| (4 - it.rem_euclid(48)).max(it.rem_euclid(48) - 44).max(0);
        let expected = match distance(x).max(distance(z)) {
            0 => ["grass_block", "air"],
            1 => ["polished_andesite", "smooth_stone_slab"],
            _ => ["polished_andesite", "air"],
        };
        for (world, (y, name)) in
            worlds.iter().flat_map(|it| [(it, (-61, expected[0])), (it, (-60, expected[1]))])
        {
            assert!(
                world.block([x, y, z]).contains(name),
                "{} at {x},{y},{z}",
                world.block([x, y, z])
            );
        }
    }
}

#[test]
fn a_plot_is_claimed_shared_cleared_and_given_up() {
    let world = plots();
    let fails = |builder, lines: &[&str], words| {
        world.run("edit", &[&["--session", builder], lines].concat()).fails(1, &[words])
    };
    let does = |builder, lines: &[&str]| world.last(&[&["--session", builder], lines].concat());
    let bare = world.overworld().block([9, -61, 9]);
    fails("ann", &["/plot claim"], "you stand in no plot");
    assert_eq!(does("ann", &["/plot auto"])["plot"], "0;0");
    fails("bob", &["/plot visit ann", "/plot claim"], "is owned by ann");
    assert_eq!(does("bob", &["/setblock 9 -61 9 sand"])["changed"], 0);

    assert_eq!(does("ann", &["/plot home", "/plot trust bob"])["trusted"], json!(["bob"]));
    assert_eq!(
        does("bob", &["/plot home", "/summon pig 9,-60,9", "/setblock 9 -61 9 sand"])["changed"],
        1
    );
    let before = world.snapshot();
    assert_eq!(does("ann", &["--dry-run", "/plot home", "/plot delete"])["changed"], 1);
    before.assert_same(&world.snapshot());
    assert_eq!(does("ann", &["/plot home", "/plot delete"])["entities"]["removed"], 1);
    assert_eq!(world.overworld().block([9, -61, 9]), bare);
    assert_eq!(does("bob", &["/plot list"])["rows"], json!([]));

    fails("ann", &["//undo"], "outside your zones");
    does("ann", &["//tp 9,-60,9", "/plot claim", "//undo"]);
    assert_eq!(world.overworld().block([9, -61, 9]), "minecraft:sand");
    fails("console", &["//plots remove"], "builders still own 1 plot");
    fails("console", &["//plots create 20"], "has plots of 41");
}

#[test]
fn plots_need_a_flat_world_that_can_grow() {
    for world in [World::bounded(), World::new(&["--radius", "1"])] {
        world.run("edit", &["//plots create 41"]).fails(1, &["plots need a flat world"]);
    }
}
