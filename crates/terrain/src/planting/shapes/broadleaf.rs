//! The broad-leaved trees of temperate biomes.

use chunkwright_geom::Direction;

use crate::class::block;
use crate::planting::sketch::Outline::{Pointed, Round, Wide};
use crate::planting::sketch::{Sketch, block_with, toward, up};

pub(in crate::planting) fn oak(tree: &mut Sketch) {
    let height = tree.dice.one_of([5, 5, 6, 6, 7]);
    small_crown(tree, height);
}

pub(in crate::planting) fn birch(tree: &mut Sketch) {
    let height = tree.dice.between(6..=8);
    small_crown(tree, height);
}

/// A straight trunk with the game's usual crown: two wide layers, and two narrow ones above them.
pub(super) fn small_crown(tree: &mut Sketch, height: i32) {
    let top = tree.trunk(up(0), height);
    let third = tree.dice.one_of([1.0, 1.0, 1.5]);
    tree.crown(top + up(-2), Round, &[2.3, 2.3, third], 0.6);
    tree.crown(top + up(1), Round, &[1.0], 0.0);
}

pub(in crate::planting) fn tall_birch(tree: &mut Sketch) {
    let height = tree.dice.between(10..=14);
    let top = tree.trunk(up(0), height);
    tree.crown(top + up(-4), Round, &[1.0, 2.0, 2.3, 2.0, 1.5], 0.6);
    tree.crown(top + up(1), Round, &[1.0], 0.0);
}

pub(in crate::planting) fn large_oak(tree: &mut Sketch) {
    let height = tree.dice.between(9..=13);
    let top = tree.trunk(up(0), height);
    let mut ends = vec![top];
    for offset in tree.spread(height / 2, 2..=4) {
        let end = offset + up(tree.dice.between(height / 2 + 1..=height - 2));
        tree.branch(up(end.y - 2), end);
        ends.push(end);
    }
    for end in ends {
        tree.crown(end + up(-1), Round, &[1.4, 2.3, 2.3, 2.0, 1.0], 0.5);
    }
}

pub(in crate::planting) fn swamp_oak(tree: &mut Sketch) {
    let height = tree.dice.between(6..=8);
    let top = tree.trunk(up(0), height);
    tree.crown(top + up(-2), Round, &[3.3, 3.3, 2.3, 1.5], 0.6);
    tree.vines(&tree.lowest_leaves(), 0.35, 2..=4);
}

pub(in crate::planting) fn dark_oak(tree: &mut Sketch) {
    let (height, lean) = (tree.dice.between(6..=8), tree.dice.between(0..=1));
    tree.wide_trunk(up(0), height - 2);
    let bend = toward(up(height - 2), tree.dice.side(), lean);
    let top = tree.wide_trunk(bend, 2);
    let mut stubs = Vec::new();
    for (x, z) in (-1..=2).flat_map(|x| (-1..=2).map(move |z| (x, z))) {
        let stub = top.offset(x, -1, z);
        if tree.is_free(stub) && tree.dice.chance(0.25) {
            let length = tree.dice.between(2..=3);
            stubs.push(tree.trunk(stub + up(1 - length), length));
        }
    }
    tree.crown(top + up(-1), Wide, &[3.0, 4.0, 3.0, 1.0], 0.7);
    for stub in stubs {
        tree.crown(stub, Round, &[2.3, 1.5], 0.6);
    }
}

pub(in crate::planting) fn pale_oak(tree: &mut Sketch) {
    dark_oak(tree);
    let tip = block("pale_hanging_moss");
    let body = block_with("pale_hanging_moss", &[("tip", "false")]);
    for pos in tree.under_crown(0.18) {
        let length = tree.dice.between(1..=3);
        tree.strand(pos, length, body, tip);
    }
}

/// The heart works only between two logs of its own axis.
pub(in crate::planting) fn pale_oak_creaking(tree: &mut Sketch) {
    pale_oak(tree);
    for (_, log) in tree.wood.iter_mut().filter(|(pos, _)| *pos == up(2)) {
        *log = block("creaking_heart");
    }
}

pub(in crate::planting) fn cherry(tree: &mut Sketch) {
    let (fork, side) = (tree.dice.between(4..=5), tree.dice.side());
    let count = tree.dice.one_of([1, 2, 2, 3]);
    let top = tree.trunk(up(0), if count == 3 { fork + 5 } else { fork });
    let mut ends = Vec::from_iter((count == 3).then_some(top));
    for (side, y) in [(side, fork - 1), (side.opposite(), fork - 2)].into_iter().take(count) {
        let elbow = toward(up(y), side, tree.dice.between(2..=3));
        tree.branch(up(y), elbow);
        tree.trunk(elbow + up(1), 1);
        let (rise, outward) = (tree.dice.between(2..=3), tree.dice.between(0..=1));
        ends.push(tree.trunk(toward(elbow, side, outward) + up(2 - outward), rise + outward));
    }
    for end in ends {
        tree.crown(end + up(-1), Round, &[3.2, 3.7, 3.2, 2.0], 0.6);
    }
    for pos in tree.under_crown(0.22) {
        tree.put_leaf(pos);
    }
}

pub(in crate::planting) fn azalea(tree: &mut Sketch) {
    let (height, side) = (tree.dice.between(3..=4), tree.dice.side());
    let bend = tree.trunk(up(0), height);
    let elbow = tree.trunk(bend.step(side), 2);
    let end = toward(elbow, side, tree.dice.between(1..=2));
    tree.branch(elbow, end);
    tree.crown(bend + up(1), Round, &[1.5, 1.0], 1.3);
    tree.crown(end + up(-1), Round, &[0.0, 2.0, 1.4], 1.2);
    let flowering = block("flowering_azalea_leaves");
    for (_, leaf) in &mut tree.foliage {
        if tree.dice.chance(0.3) {
            *leaf = flowering;
        }
    }
}

pub(in crate::planting) fn poplar(tree: &mut Sketch) {
    let height = tree.dice.between(9..=12);
    let top = tree.trunk(up(0), height);
    let (fork, count) = (top + up(-5), tree.dice.between(2..=4));
    for offset in tree.spread(count, 2..=2) {
        tree.branch(fork, fork + offset + up(1));
    }
    let width = 3.9 + tree.dice.fraction();
    let radii = [0.65, 0.95, 1.0, 0.9, 0.7, 0.5, 0.25].map(|share| share * width);
    tree.crown(fork + up(1), Pointed, &radii, 0.6);
    let stem = Vec::from_iter((1..fork.y).map(up));
    for (pos, side) in tree.beside(&stem, 0.06) {
        let age = tree.dice.one_of(["0", "1"]);
        tree.put_extra(pos, block_with("shelf_mushroom", &[("facing", side.name()), ("age", age)]));
    }
}

/// A log from which leaves run along the ground, with pumpkins beside them.
pub(in crate::planting) fn pumpkin_patch(patch: &mut Sketch) {
    patch.trunk(up(0), 1);
    patch.put_leaf(up(1));
    for side in Direction::HORIZONTAL {
        let (mut pos, turn) = (up(0), side.clockwise());
        for step in 0..patch.dice.between(1..=4) {
            pos = pos.step(if step > 0 && patch.dice.chance(0.4) { turn } else { side });
            patch.put_leaf(pos);
        }
        let fruit = pos.step(patch.dice.one_of([side, turn]));
        patch.put_extra(fruit, block("pumpkin"));
    }
}
