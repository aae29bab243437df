//! Spruces and pines.

use std::ops::RangeInclusive;

use chunkwright_geom::{BlockPos, Bounds};

use crate::planting::sketch::Outline::{self, Round, Wide};
use crate::planting::sketch::{Sketch, up};

pub(in crate::planting) fn spruce(tree: &mut Sketch) {
    let (height, bare) = (tree.dice.between(7..=10), tree.dice.between(2..=3));
    let width = 2.2 + 0.8 * tree.dice.fraction();
    slim_conifer(tree, height, height - bare, width);
}

pub(in crate::planting) fn tall_spruce(tree: &mut Sketch) {
    let (height, bare) = (tree.dice.between(12..=16), tree.dice.between(2..=4));
    let width = 3.2 + 0.8 * tree.dice.fraction();
    slim_conifer(tree, height, height - bare, width);
}

pub(in crate::planting) fn pine(tree: &mut Sketch) {
    let height = tree.dice.between(8..=12);
    let top = tree.trunk(up(0), height);
    let crowns: [&[f64]; 3] =
        [&[1.0, 2.3, 1.5, 1.0, 0.0], &[1.0, 2.3, 1.0, 1.0, 0.0], &[1.5, 2.3, 2.0, 1.0, 1.0, 0.0]];
    let radii = tree.dice.one_of(crowns);
    tree.crown(top + up(3 - radii.len() as i32), Round, radii, 0.0);
}

pub(in crate::planting) fn mega_spruce(tree: &mut Sketch) {
    let height = tree.dice.between(18..=27);
    wide_conifer(tree, height, height * 2 / 3..=height * 3 / 4, 5.0);
}

pub(in crate::planting) fn mega_pine(tree: &mut Sketch) {
    let height = tree.dice.between(18..=27);
    wide_conifer(tree, height, 5..=7, 3.8);
}

fn slim_conifer(tree: &mut Sketch, height: i32, layers: i32, width: f64) {
    let top = tree.trunk(up(0), height);
    tiers(tree, top, Round, layers, 1.6..=width);
    tree.crown(top + up(1), Round, &[1.0, 0.0], 0.0);
}

fn wide_conifer(tree: &mut Sketch, height: i32, layers: RangeInclusive<i32>, width: f64) {
    let (top, layers) = (tree.wide_trunk(up(0), height), tree.dice.between(layers));
    tiers(tree, top, Wide, layers, 2.2..=width);
    tree.crown(top + up(1), Wide, &[1.6, 0.8], 0.0);
    tree.put_leaf(top + up(3));
    for column in Bounds::new(BlockPos::new(-4, 0, -4), BlockPos::new(5, 0, 5)).positions() {
        if Wide.distance(column.x, column.z) < 2.8 + 2.0 * tree.dice.fraction() {
            tree.podzol.push(column);
        }
    }
}

/// A cone of leaves from `top` down, in which narrow and wide layers alternate.
fn tiers(
    tree: &mut Sketch,
    top: BlockPos,
    outline: Outline,
    layers: i32,
    radii: RangeInclusive<f64>,
) {
    let (least, most) = radii.into_inner();
    for down in 0..layers {
        let radius = least + (most - least) * f64::from(down) / f64::from(layers - 1);
        let radius = if down % 2 == 0 { (radius - 1.2).max(least - 0.6) } else { radius + 0.2 };
        tree.crown(top + up(-down), outline, &[radius], 0.2);
    }
}
