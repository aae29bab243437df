//! Moving the surface of a column, blended edges and skirts.

use chunkwright_edit::Selection;
use chunkwright_geom::{BlockPos, Direction, Seed, figure};
use chunkwright_terrain::{Footprint, Materials, blend_edge, foundation, move_surface, settle};
use chunkwright_world::Progress;

use super::{Blocks, GRASS, Plot};
use crate::scene::{area, state};

#[test]
fn a_surface_moves_with_its_own_materials_and_plants() {
    let column = |text: &str| {
        let name = |letter| match letter {
            'B' => "bedrock",
            'S' => "stone",
            'd' => "dirt",
            'G' => "grass_block",
            'p' => "poppy",
            'a' => "sand",
            'A' => "sandstone",
            'w' => "water",
            'k' => "kelp",
            'C' => "chest",
            'b' => "bricks",
            'o' => "iron_ore",
            't' => "torch",
            's' => "oak_sign",
            _ => "air",
        };
        Vec::from_iter(text.chars().map(|it| state(name(it))))
    };
    for (old, from, to, new) in [
        ("BSdddGp....", 5, 8, "BSSSSdddGp."),
        ("BSSSSdddGp.", 8, 5, "BSdddGp...."),
        ("BAaaa......", 4, 7, "BAAAaaaa..."),
        ("BddGp......", 3, 0, "BGp........"),
        ("BSSSSdkww..", 5, 4, "BSSSdwwww.."),
        ("BSSSddww...", 5, 8, "BSSSSdddG.."),
        ("BddG..C....", 3, 7, "BddG..C...."),
        ("Bb.bdG.....", 5, 9, "Bb.bSSdddG."),
        ("Bb..bddG...", 7, 6, "Bb..bdG...."),
        ("BSSodG.....", 5, 9, "BSSoSSdddG."),
        ("BSSCdG.....", 5, 9, "BSSCSSdddG."),
        ("BSdddGt....", 5, 4, "BdddGt....."),
        ("BSdddGt....", 5, 7, "BSSSdddGt.."),
        ("BSdddGs....", 5, 4, "BSdddGs...."),
    ] {
        let mut blocks = column(old);
        assert_eq!(move_surface(&mut blocks, from, to), old != new, "{old}");
        assert_eq!(blocks, column(new), "{old}");
    }
}

/// The distance on the map from a column to the square of this radius around the origin.
fn distance_to_square(pos: BlockPos, radius: i32) -> f64 {
    let [dx, dz] = [pos.x, pos.z].map(|it| f64::from((it.abs() - radius).max(0)));
    dx.hypot(dz)
}

/// Checks each column around a square against a straight slope, from `rise` above the meadow down
/// to the meadow at `width`. Noise and rounding may move it by a quarter of the rise and a block.
#[track_caller]
fn assert_slope(blocks: &Blocks, radius: i32, rise: i32, width: i32) {
    for pos @ BlockPos { x, z, .. } in area([-30, 0, -30], [30, 0, 30]).positions() {
        let (distance, top) = (distance_to_square(pos, radius), blocks.ground(x, z));
        let model = f64::from(rise) * (1.0 - (distance - 1.0) / f64::from(width)).max(0.0);
        let slack =
            if model == 0.0 || distance == 1.0 { 0.0 } else { f64::from(rise.abs()) / 4.0 + 0.5 };
        if distance > 0.0 {
            assert!((f64::from(top - GRASS) - model).abs() <= slack, "{x},{z} is at {top}");
            let column = [0, 1, 3, 4].map(|depth| blocks.name([x, top - depth, z]));
            assert_eq!(column[..3], ["grass_block", "dirt", "dirt"], "{x},{z}");
            assert_eq!(column[3], "stone", "{x},{z}");
        }
    }
}

#[test]
fn a_cliff_around_the_selection_becomes_a_slope_and_the_selection_stays() {
    for rise in [9, -9] {
        let (plot, selection) = (Plot::meadow(), area([-6, -60, -6], [6, -20, 6]));
        plot.mound([-6, -6], [6, 6], GRASS + rise);
        let [before, after] = plot.edit(|edit| blend_edge(edit, &selection.into(), 16));
        assert!(before.changes(&after).keys().all(|&pos| distance_to_square(pos, 6) > 0.0));
        assert_slope(&after, 6, rise - rise.signum(), 16);
        let [_, again] = plot.edit(|edit| blend_edge(edit, &selection.into(), 16));
        again.assert_is(&after);
    }
}

#[test]
fn blending_follows_a_round_edge_spares_buildings_fells_trees_and_lets_water_in() {
    let plot = Plot::meadow();
    let pit =
        Selection::from(figure::cylinder([0, GRASS - 5, 0].into(), [8.0; 2], 6, false).unwrap());
    plot.apply(|edit| edit.change(&pit, &chunkwright_edit::Mask::Any, &state("water").into()));
    plot.tree([-11, GRASS, 0]);
    plot.fill(&[([11, GRASS + 1, 0], [12, GRASS + 3, 1], "bricks")]);
    let [before, after] = plot.edit(|edit| blend_edge(edit, &pit, 10));
    assert_eq!(["oak_log", "oak_leaves"].map(|it| after.all(it).len()), [0, 0]);
    let hut = area([11, -64, 0], [12, -1, 1]);
    assert!(before.changes(&after).keys().all(|&pos| !hut.contains(pos)));
    assert!(after.steepest([-22, -22], [8, 22]) <= 2);
    assert!(Blocks::BOUNDS.positions().all(|pos| (after.name(pos) == "air") <= (pos.y > GRASS)));
    assert_eq!([5, 4].map(|depth| after.name([0, GRASS - depth, 9])), ["dirt", "water"]);
}

#[test]
fn a_slope_that_is_too_steep_for_soil_is_bare_rock() {
    let (plot, selection) = (Plot::meadow(), area([-6, -60, -6], [6, -10, 6]).into());
    plot.fill(&[([-20, GRASS + 1, -20], [20, GRASS + 1, 20], "poppy")]);
    plot.mound([-6, -6], [6, 6], GRASS + 24);
    let [_, after] = plot.edit(|edit| blend_edge(edit, &selection, 10));
    let has_moved =
        |pos: &BlockPos| distance_to_square(*pos, 6) > 0.0 && after.ground(pos.x, pos.z) != GRASS;
    let mut counts = [0; 2];
    for pos @ BlockPos { x, z, .. } in
        area([-20, 0, -20], [20, 0, 20]).positions().filter(has_moved)
    {
        let top = after.ground(x, z);
        let beside = Direction::HORIZONTAL.map(|side| pos.step(side));
        let is_steep = beside.iter().any(|it| has_moved(it) && top - after.ground(it.x, it.z) > 2);
        let model =
            if is_steep { ["air", "stone", "stone"] } else { ["poppy", "grass_block", "dirt"] };
        assert_eq!([1, 0, -3].map(|dy| after.name([x, top + dy, z])), model, "{x},{z}");
        counts[usize::from(is_steep)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn a_sea_floor_that_rises_to_an_island_takes_its_grass_above_a_beach() {
    for (island, inland) in [("grass_block", "grass_block"), ("sand", "sand")] {
        let (plot, selection) = (Plot::meadow(), area([-6, -60, -6], [6, -10, 6]).into());
        let (sea, summit) = (GRASS + 3, GRASS + 14);
        plot.fill(&[
            ([-32, GRASS - 3, -32], [31, GRASS, 31], "sand"),
            ([-32, GRASS + 1, -32], [31, sea, 31], "water"),
            ([-6, GRASS, -6], [6, summit - 1, 6], "stone"),
            ([-6, summit, -6], [6, summit, 6], island),
        ]);
        let [_, after] = plot.edit(|edit| blend_edge(edit, &selection, 24));
        assert_eq!(after.ground(7, 0), summit - 1);
        for BlockPos { x, z, .. } in area([-32, 0, -32], [31, 0, 31]).positions() {
            let top = after.ground(x, z);
            assert_eq!(after.name([x, top, z]), if top > sea + 3 { inland } else { "sand" });
            assert_eq!(after.name([x, sea, z]) == "water", top < sea, "{x},{z}");
        }
    }
}

fn square_at(floor: i32) -> Footprint {
    Footprint::new([-4, floor, -4].into(), [9, 9], 0).unwrap().with_skirt(12)
}

#[test]
fn the_skirt_of_a_foundation_rises_to_the_plate_and_never_cuts() {
    let lay = |plot: &Plot, floor| {
        plot.edit(|edit| {
            let (chunks, seed, progress) = (edit.before()?, edit.draw_seed(), Progress::default());
            let materials = Materials::suiting(&chunks.view(), BlockPos::default())?;
            foundation(&chunks.view(), &square_at(floor), 3, &materials, seed, &progress)?
                .write(edit)
        })
    };
    let plot = Plot::meadow();
    let [before, after] = lay(&plot, GRASS - 3);
    assert!(before.changes(&after).keys().all(|&pos| distance_to_square(pos, 4) == 0.0));
    assert_slope(&lay(&plot, GRASS + 8)[1], 4, 7, 12);
}

#[test]
fn the_skirt_of_a_settled_building_meets_its_floor_from_above_and_below() {
    for rise in [6, -6] {
        let plot = Plot::meadow();
        plot.tree([8, GRASS, 0]);
        let [_, after] = plot.edit(|edit| {
            let (chunks, footprint) = (edit.before()?, square_at(GRASS + rise + 1));
            settle(&chunks.view(), &footprint, 8, 0, Seed::new(1), &Progress::default())?
                .write(edit)
        });
        assert_slope(&after, 4, rise, 12);
        assert_eq!(["oak_log", "oak_leaves"].map(|it| after.all(it).len()), [0, 0]);
    }
}
