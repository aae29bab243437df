//! Erosion, falling blocks and rocks.

use std::collections::BTreeSet;

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Block, Changer, Mask, Selection};
use chunkwright_geom::{BlockPos, Bounds, Direction, Seed, figure, positions};
use chunkwright_nbt::compound;
use chunkwright_terrain::{Morph, blob, erode, fall};
use chunkwright_world::Progress;

use super::{Blocks, GRASS, Plot};
use crate::scene::{area, state};

/// One step of erosion or filling, for scenes of stone, andesite, air and water.
fn model_step(old: &Blocks, selection: &Selection, faces: u8, erodes: bool) -> Blocks {
    let is_open = |block: BlockState| !block.is_solid();
    let mut new = old.clone();
    for pos in positions(&**selection).filter(|&pos| is_open(old.get(pos)) != erodes) {
        let mut others = Vec::from(Direction::ALL.map(|side| old.get(pos.step(side))));
        others.retain(|&it| is_open(it) == erodes);
        let count = |block| others.iter().filter(|&&it| it == block).count();
        let commonest = others.iter().find(|&&a| others.iter().all(|&b| count(a) >= count(b)));
        if others.len() >= faces.into() {
            new.set(pos, *commonest.unwrap());
        }
    }
    new
}

#[test]
fn each_preset_erodes_as_the_model_does() {
    let plot = Plot::meadow();
    let ball = Selection::from(figure::sphere([0, -16, 0].into(), [7.0; 3], false).unwrap());
    let presets = [
        (Morph::MELT, [2, 1, 5, 1]),
        (Morph::FILL, [5, 1, 2, 1]),
        (Morph::SMOOTH, [3, 1, 3, 1]),
        (Morph::LIFT, [6, 0, 1, 1]),
        (Morph::FLOAT_CLEAN, [6, 1, 6, 1]),
    ];
    for (seed, (morph, [erode_faces, erosions, fill_faces, fills])) in (0..).zip(presets) {
        let blocks = ["stone", "andesite", "stone", "air", "air", "water"];
        plot.scatter(area([-9, -25, -9], [9, -7, 9]), &blocks, seed);
        let [before, after] = plot.edit(|edit| erode(edit, &ball, morph, 2));
        let mut model = before.clone();
        for _ in 0..2 {
            (0..erosions).for_each(|_| model = model_step(&model, &ball, erode_faces, true));
            (0..fills).for_each(|_| model = model_step(&model, &ball, fill_faces, false));
        }
        assert!(after != before);
        after.assert_is(&model);
    }
}

#[test]
fn erosion_keeps_grass_on_top_and_spares_chests_and_trees() {
    let plot = Plot::meadow();
    plot.mound([-4, -4], [4, 4], GRASS + 3);
    plot.tree([10, GRASS, 10]);
    plot.fill(&[
        ([-4, GRASS + 4, -4], [4, GRASS + 4, 4], "short_grass"),
        ([-10, GRASS + 1, 0], [-10, GRASS + 1, 0], "chest"),
        ([-12, GRASS + 1, 0], [-12, GRASS + 1, 0], "oak_door"),
        ([-14, GRASS + 1, 0], [-14, GRASS + 1, 0], "melon"),
    ]);
    let all = area([-20, GRASS - 2, -20], [20, -20, 20]).into();
    let [_, melted] = plot.edit(|edit| erode(edit, &all, Morph::MELT, 1));
    let column = |blocks: &Blocks, x| [2, 3, 4].map(|dy| blocks.name([x, GRASS + dy, 0]));
    assert_eq!(column(&melted, 4), ["grass_block", "air", "air"]);
    assert_eq!(column(&melted, 3), ["dirt", "grass_block", "short_grass"]);

    let [_, lifted] = plot.edit(|edit| erode(edit, &all, Morph::LIFT, 1));
    assert_eq!(column(&lifted, 0), ["dirt", "dirt", "grass_block"]);
    let counts =
        ["chest", "oak_door", "melon", "oak_log", "oak_leaves"].map(|it| lifted.all(it).len());
    assert_eq!(counts, [1, 1, 1, 5, 73]);
}

#[test]
fn blocks_fall_as_they_would_one_step_at_a_time() {
    let (plot, bounds) = (Plot::meadow(), area([-6, -38, -6], [6, -10, 6]));
    let blocks = ["sand", "gravel", "stone", "bedrock", "air", "air", "air", "air", "air"];
    plot.scatter(bounds.grown(1), &blocks, 1);
    let selection =
        Selection::from(figure::sphere([0, -24, 0].into(), [6.0, 13.0, 6.0], false).unwrap());
    let stone = chunkwright_blocks::DataVersion::NEWEST.release().parse("stone").unwrap();
    let mask = Mask::Not(Mask::Blocks(vec![stone]).into());
    let [mut model, after] = plot.edit(|edit| fall(edit, &selection, &mask));
    assert!(model != after);
    for pos in (0..28).flat_map(|_| positions(&*selection)) {
        let below = pos.step(Direction::Down);
        let is_loose = ["sand", "gravel"].contains(&model.name(pos));
        if is_loose && selection.contains(below) && model.name(below) == "air" {
            model.set(below, model.get(pos));
            model.set(pos, BlockState::AIR);
        }
    }
    after.assert_is(&model);
}

#[test]
fn a_chest_falls_with_its_data_and_blocks_crush_plants_and_sink() {
    let plot = Plot::meadow();
    plot.fill(&[
        ([0, GRASS + 1, 0], [0, GRASS + 1, 0], "short_grass"),
        ([0, GRASS + 5, 0], [0, GRASS + 5, 0], "dirt"),
        ([0, GRASS + 6, 0], [0, GRASS + 6, 0], "poppy"),
        ([1, GRASS + 1, 0], [1, GRASS + 4, 0], "water"),
        ([1, GRASS + 3, 0], [1, GRASS + 3, 0], "stone"),
        ([-1, GRASS + 1, 0], [-1, GRASS + 2, 0], "pumpkin"),
        ([-1, GRASS + 5, 0], [-1, GRASS + 5, 0], "sand"),
    ]);
    for (y, name) in [(-30, "lower"), (-20, "upper")] {
        let data = Some(compound! { "CustomName" => name });
        let chest = Changer::Simple(Block { state: state("chest"), data });
        plot.apply(|edit| edit.change(&area([2, y, 0], [2, y, 0]).into(), &Mask::Any, &chest));
    }
    let selection = area([-1, GRASS, 0], [2, -10, 0]).into();
    let [_, after] = plot.edit(|edit| fall(edit, &selection, &Mask::Any));
    let column = |x| [1, 2, 3, 4, 5].map(|dy| after.name([x, GRASS + dy, 0]));
    assert_eq!(column(-1), ["pumpkin", "pumpkin", "sand", "air", "air"]);
    assert_eq!(column(0), ["dirt", "poppy", "air", "air", "air"]);
    assert_eq!(column(1), ["stone", "water", "water", "water", "air"]);
    let chunk = plot.chunks().chunk(Default::default()).unwrap().unwrap();
    let found = chunk.block_entities().iter().map(|(pos, data)| (pos.y, data.get("CustomName")));
    let names = ["lower", "upper"].map(chunkwright_nbt::Value::from);
    assert_eq!(Vec::from_iter(found), [(GRASS + 1, Some(&names[0])), (GRASS + 2, Some(&names[1]))]);
}

#[test]
fn a_rock_is_one_piece_that_fills_much_of_its_ellipsoid_and_follows_the_seed() {
    let (centre, radii) = (BlockPos::new(15, 0, -1), [9.0, 5.0, 7.0]);
    let rock = |seed| {
        let mould = blob(centre, radii, Seed::new(seed), &Progress::default()).unwrap();
        BTreeSet::from_iter(positions(&mould))
    };
    let ellipsoid = Selection::from(figure::sphere(centre, radii, false).unwrap());
    let whole = positions(&*ellipsoid).count();
    for seed in 0..20 {
        let mut blocks = rock(seed);
        assert!(blocks == rock(seed) && blocks != rock(seed + 1));
        assert!(blocks.iter().all(|&pos| ellipsoid.contains(pos)));
        assert!((whole * 2 / 5..whole * 4 / 5).contains(&blocks.len()), "{}", blocks.len());
        let mut front = vec![centre];
        while let Some(pos) = front.pop() {
            front.extend(Bounds::new(pos, pos).grown(1).positions().filter(|it| blocks.remove(it)));
        }
        assert_eq!(blocks.len(), 0);
    }
}
