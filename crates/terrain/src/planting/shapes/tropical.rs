//! The trees of jungles, savannas and mangrove swamps.

use chunkwright_geom::{BlockPos, Direction};

use super::broadleaf::small_crown;
use crate::class::block;
use crate::planting::sketch::Outline::{Pointed, Round, Wide};
use crate::planting::sketch::{Sketch, WIDE, block_with, toward, up};

pub(in crate::planting) fn jungle(tree: &mut Sketch) {
    let height = tree.dice.between(16..=28);
    let top = tree.wide_trunk(up(0), height);
    let (trunk, count) = (tree.wood_cells(), height / 7);
    let mut y = height - 3;
    for offset in tree.spread(count, 3..=4) {
        y -= tree.dice.between(2..=3);
        let start = WIDE[usize::from(offset.x > 0) + 2 * usize::from(offset.z > 0)] + up(y - 2);
        let end = start + offset + up(2);
        tree.branch(start, end);
        tree.crown(end, Round, &[2.3, 1.4], 0.6);
    }
    tree.crown(top + up(-1), Wide, &[4.6, 3.8, 2.6], 0.6);
    tree.vines(&tree.lowest_leaves(), 0.22, 2..=7);
    tree.vines(&trunk, 0.2, 1..=4);
}

pub(in crate::planting) fn small_jungle(tree: &mut Sketch) {
    let height = tree.dice.between(7..=11);
    small_crown(tree, height);
    if tree.dice.chance(0.4) {
        for (pos, side) in tree.beside(&[up(2), up(3)], 0.25) {
            let (facing, age) = (side.opposite().name(), tree.dice.one_of(["0", "1", "2"]));
            tree.put_extra(pos, block_with("cocoa", &[("facing", facing), ("age", age)]));
        }
    }
    tree.vines(&tree.lowest_leaves(), 0.18, 2..=4);
    tree.vines(&tree.wood_cells(), 0.25, 1..=2);
}

pub(in crate::planting) fn bush(tree: &mut Sketch) {
    tree.trunk(up(0), 1);
    let radii: &[f64] = if tree.dice.chance(0.5) { &[2.0, 1.0, 0.0] } else { &[1.5, 1.0] };
    tree.crown(up(0), Round, radii, 0.8);
}

pub(in crate::planting) fn acacia(tree: &mut Sketch) {
    let (height, side) = (tree.dice.between(4..=5), tree.dice.side());
    let bend = tree.trunk(up(0), height);
    let (lean, rise) = (tree.dice.between(2..=3), tree.dice.between(1..=2));
    let top = leaning_trunk(tree, bend, side, lean, rise);
    tree.crown(top, Pointed, &[3.9], 0.4);
    tree.crown(top + up(1), Pointed, &[2.0], 0.0);
    if tree.dice.chance(0.7) {
        let side = tree.dice.one_of([side.opposite(), side.opposite(), side.clockwise()]);
        let lean = tree.dice.between(2..=3);
        let top = leaning_trunk(tree, bend + up(-1), side, lean, 1);
        tree.crown(top, Round, &[2.3, 1.0], 0.45);
    }
}

/// Upright logs that go diagonally for `lean` steps, and end in `rise` above each other.
fn leaning_trunk(
    tree: &mut Sketch,
    from: BlockPos,
    side: Direction,
    lean: i32,
    rise: i32,
) -> BlockPos {
    let at = |step| toward(from, side, step) + up(step);
    for step in 1..lean {
        tree.trunk(at(step), 1);
    }
    tree.trunk(at(lean), rise)
}

pub(in crate::planting) fn mangrove(tree: &mut Sketch) {
    let (roots, height) = (tree.dice.between(2..=3), tree.dice.between(5..=7));
    rooted_tree(tree, roots, height);
}

pub(in crate::planting) fn tall_mangrove(tree: &mut Sketch) {
    let (roots, height) = (tree.dice.between(3..=5), tree.dice.between(9..=13));
    rooted_tree(tree, roots, height);
}

/// A trunk that stands on four arching roots, with an uneven crown.
fn rooted_tree(tree: &mut Sketch, roots: i32, height: i32) {
    for side in Direction::HORIZONTAL {
        root(tree, up(roots).step(side), side);
    }
    for pos in tree.wood_cells() {
        if tree.dice.chance(0.4) {
            tree.put_extra(pos + up(1), block("moss_carpet"));
        }
    }
    let top = tree.trunk(up(roots), height);
    let mut ends = vec![top];
    for offset in tree.spread(height / 3 + 1, 2..=3) {
        let end = top + offset + up(-tree.dice.between(1..=height / 2 - 1));
        tree.branch(up(end.y - 2), end);
        ends.push(end);
    }
    for end in ends {
        tree.crown(end + up(-1), Round, &[1.0, 2.2, 2.0, 1.0], 1.0);
    }
    tree.vines(&tree.lowest_leaves(), 0.1, 2..=5);
    for pos in tree.under_crown(0.08) {
        let age = tree.dice.one_of(["1", "2", "3", "4"]);
        tree.put_extra(pos, block_with("mangrove_propagule", &[("hanging", "true"), ("age", age)]));
    }
}

/// A root that goes down to y = 0, and takes up to two steps away from the trunk on its way.
fn root(tree: &mut Sketch, mut pos: BlockPos, side: Direction) {
    let (root, mut steps_left) = (block("mangrove_roots"), 2);
    tree.put_wood(pos, root);
    while pos.y > 0 {
        if steps_left > 0 && tree.dice.chance(0.65) {
            steps_left -= 1;
            pos = pos.step(tree.dice.one_of([side, side, side, side.clockwise()]));
            tree.put_wood(pos, root);
        }
        pos = pos + up(-1);
        tree.put_wood(pos, root);
    }
}
