//! Huge mushrooms, the fungi of the nether, and chorus plants.

use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, Bounds, Direction};

use crate::class::block;
use crate::planting::sketch::Outline::Round;
use crate::planting::sketch::{Sketch, block_with, up};

pub(in crate::planting) fn red_mushroom(mushroom: &mut Sketch) {
    let (top, skirt) = (stem(mushroom), mushroom.dice.one_of([2, 3, 3]));
    let is_skirt = |pos: &BlockPos| (pos.x.abs() == 2) != (pos.z.abs() == 2);
    let sides = (0..skirt).flat_map(|down| square(top + up(-down), 2)).filter(is_skirt);
    for pos in sides.chain(square(top + up(1), 1)) {
        // The faces toward the stem show pores.
        let faces_out = |side: Direction| match side {
            Direction::Up => pos.y >= top.y,
            _ => pos.x * side.offset().x + pos.z * side.offset().z > 0,
        };
        mushroom.put_wood(pos, with_faces(mushroom.leaf, faces_out));
    }
}

pub(in crate::planting) fn brown_mushroom(mushroom: &mut Sketch) {
    let (top, radius) = (stem(mushroom), mushroom.dice.one_of([2, 3, 3, 3]));
    let is_cap = |pos: BlockPos| {
        let [x, z] = [pos.x.abs(), pos.z.abs()];
        x.max(z) <= radius && x.min(z) < radius
    };
    for pos in square(top + up(1), radius).filter(|&pos| is_cap(pos)) {
        let faces_out = |side| side == Direction::Up || !is_cap(pos.step(side));
        mushroom.put_wood(pos, with_faces(mushroom.leaf, faces_out));
    }
}

fn stem(mushroom: &mut Sketch) -> BlockPos {
    mushroom.log = with_faces(mushroom.log, |side| Direction::HORIZONTAL.contains(&side));
    let height = mushroom.dice.one_of([5, 5, 6, 6, 7, 8, 10]);
    mushroom.trunk(up(0), height)
}

pub(in crate::planting) fn huge_fungus(fungus: &mut Sketch) {
    let height = fungus.dice.between(7..=13);
    let top = fungus.trunk(up(0), height);
    let width = if height > 9 { 2.9 } else { 2.3 };
    fungus.crown(top + up(-2), Round, &[width, width, 2.3, 1.5], 0.3);
    let light = block("shroomlight");
    for (pos, wart) in &mut fungus.foliage {
        let is_inner = pos.x.abs().max(pos.z.abs()) == 1 && pos.y == top.y - 2;
        if fungus.dice.chance(if is_inner { 0.3 } else { 0.04 }) {
            *wart = light;
        }
    }
    // The rim of the cap hangs down unevenly.
    for pos in fungus.lowest_leaves().into_iter().filter(|it| it.x.abs().max(it.z.abs()) > 1) {
        (1..=fungus.dice.between(0..=height / 4 + 1))
            .for_each(|down| fungus.put_leaf(pos + up(-down)));
    }
}

pub(in crate::planting) fn crimson_fungus(fungus: &mut Sketch) {
    huge_fungus(fungus);
    let (body, tip) = (block("weeping_vines_plant"), block_with("weeping_vines", &[("age", "25")]));
    for pos in fungus.under_crown(0.2) {
        let length = fungus.dice.between(1..=4);
        fungus.strand(pos, length, body, tip);
    }
}

pub(in crate::planting) fn chorus(plant: &mut Sketch) {
    chorus_stem(plant, up(0), 0);
    let joins = |pos: BlockPos, side| !plant.is_free(pos.step(side)) || pos.step(side) == up(-1);
    let joined = plant.wood.iter().map(|&(pos, state)| match state == plant.log {
        true => (pos, with_faces(state, |side| joins(pos, side))),
        false => (pos, state),
    });
    plant.wood = joined.collect();
}

/// A stem that ends in a fork or a flower. The game breaks a stem that touches another one from the
/// side, so each keeps clear of all others.
fn chorus_stem(plant: &mut Sketch, mut pos: BlockPos, forks: i32) {
    let is_clear = |plant: &Sketch, pos: BlockPos, parent: BlockPos| {
        let around = Direction::ALL.map(|side| pos.step(side));
        plant.is_free(pos) && around.into_iter().all(|it| it == parent || plant.is_free(it))
    };
    let has_headroom = |plant: &Sketch, pos| is_clear(plant, pos + up(1), pos);
    plant.put_wood(pos, plant.log);
    for _ in 0..plant.dice.between(2..=4) {
        if has_headroom(plant, pos) {
            pos = pos + up(1);
            plant.put_wood(pos, plant.log);
        }
    }
    let mut has_forked = false;
    let tries = match forks {
        0 => 4,
        1 | 2 => plant.dice.between(0..=4 - forks),
        _ => 0,
    };
    for _ in 0..tries {
        let next = pos.step(plant.dice.side());
        if is_clear(plant, next, pos) && has_headroom(plant, next) {
            has_forked = true;
            chorus_stem(plant, next, forks + 1);
        }
    }
    if !has_forked && let Some((_, tip)) = plant.wood.last_mut() {
        *tip = block_with("chorus_flower", &[("age", "5")]);
    }
}

/// The cells of one layer that lie within `radius` of `centre` along both axes.
fn square(centre: BlockPos, radius: i32) -> impl Iterator<Item = BlockPos> {
    Bounds::new(centre.offset(-radius, 0, -radius), centre.offset(radius, 0, radius)).positions()
}

/// A block that has a property for each of its faces.
fn with_faces(state: BlockState, is_set: impl Fn(Direction) -> bool) -> BlockState {
    Direction::ALL.into_iter().fold(state, |state, side| {
        state.with(side.name(), if is_set(side) { "true" } else { "false" }).unwrap_or(state)
    })
}
