//! Drawing one tree, apart from any world. Its lowest log is at the origin.

use std::ops::RangeInclusive;

use chunkwright_blocks::BlockState;
use chunkwright_geom::{Axis, BlockPos, Direction};
use rustc_hash::FxHashSet;

use super::dice::Dice;
use crate::class::block;

/// The four columns of a trunk that is two blocks wide.
pub(super) const WIDE: [BlockPos; 4] =
    [up(0), BlockPos::new(1, 0, 0), BlockPos::new(0, 0, 1), BlockPos::new(1, 0, 1)];

/// The blocks of one tree.
pub(super) struct Sketch {
    pub dice: Dice,
    pub log: BlockState,
    pub leaf: BlockState,
    /// The blocks that must all have room. Those at y = 0 continue down to the ground.
    pub wood: Vec<(BlockPos, BlockState)>,
    /// The blocks of the crown, of which most must have room.
    pub foliage: Vec<(BlockPos, BlockState)>,
    /// Vines, fruit and moss. Each is placed, in this order, if it has room and support.
    pub extras: Vec<(BlockPos, BlockState)>,
    /// The columns in which grass turns into podzol.
    pub podzol: Vec<BlockPos>,
    taken: FxHashSet<BlockPos>,
}

/// The horizontal outline of a layer of leaves.
#[derive(Clone, Copy)]
pub(super) enum Outline {
    Round,
    /// Round, about the middle of a trunk that is two blocks wide.
    Wide,
    /// Between a circle and a diamond.
    Pointed,
}

/// The position at this height above the origin.
pub(super) const fn up(y: i32) -> BlockPos {
    BlockPos::new(0, y, 0)
}

/// The position `steps` blocks from `pos`.
pub(super) fn toward(pos: BlockPos, side: Direction, steps: i32) -> BlockPos {
    let BlockPos { x, y, z } = side.offset();
    pos.offset(x * steps, y * steps, z * steps)
}

/// One of the game's blocks, with some properties set.
pub(super) fn block_with(name: &str, properties: &[(&str, &str)]) -> BlockState {
    let set = |state: BlockState, &(key, value): &(&str, &str)| {
        state.with(key, value).expect("the block has this property")
    };
    properties.iter().fold(block(name), set)
}

impl Sketch {
    pub(super) fn new(log: BlockState, leaf: BlockState, dice: Dice) -> Self {
        let (wood, foliage, extras, podzol, taken) = Default::default();
        Self { dice, log, leaf, wood, foliage, extras, podzol, taken }
    }

    pub(super) fn is_free(&self, pos: BlockPos) -> bool {
        !self.taken.contains(&pos)
    }

    pub(super) fn put_wood(&mut self, pos: BlockPos, state: BlockState) {
        self.taken.insert(pos);
        self.wood.push((pos, state));
    }

    pub(super) fn put_leaf(&mut self, pos: BlockPos) {
        if self.taken.insert(pos) {
            self.foliage.push((pos, self.leaf));
        }
    }

    pub(super) fn put_extra(&mut self, pos: BlockPos, state: BlockState) {
        if self.taken.insert(pos) {
            self.extras.push((pos, state));
        }
    }

    /// Upright logs from `foot`. Returns the highest.
    pub(super) fn trunk(&mut self, foot: BlockPos, height: i32) -> BlockPos {
        (0..height).for_each(|y| self.put_wood(foot + up(y), self.log));
        foot + up(height - 1)
    }

    /// As [`trunk`](Self::trunk), but two blocks wide toward +x and +z.
    pub(super) fn wide_trunk(&mut self, foot: BlockPos, height: i32) -> BlockPos {
        WIDE.map(|column| self.trunk(foot + column, height))[0]
    }

    /// A straight line of logs after `from`, which lie along its main direction.
    pub(super) fn branch(&mut self, from: BlockPos, to: BlockPos) {
        let span = to - from;
        let axis = [Axis::Y, Axis::X, Axis::Z].into_iter().max_by_key(|&it| span.along(it).abs());
        let axis = axis.unwrap_or(Axis::Y);
        let (steps, log) = (span.along(axis).abs(), self.log.with("axis", axis.name()));
        for step in 1..=steps {
            let part = |length| (f64::from(length * step) / f64::from(steps)).round() as i32;
            let pos = from + BlockPos::from(span.to_array().map(part));
            if self.wood.iter().all(|&(other, _)| other != pos) {
                self.put_wood(pos, log.unwrap_or(self.log));
            }
        }
    }

    /// Horizontal offsets of this many branches, spread around a trunk with random lengths.
    pub(super) fn spread(&mut self, count: i32, lengths: RangeInclusive<i32>) -> Vec<BlockPos> {
        // A table, since the result of `sin` may differ between platforms.
        const SINES: [f64; 16] = [
            0.0, 0.38, 0.71, 0.92, 1.0, 0.92, 0.71, 0.38, 0.0, -0.38, -0.71, -0.92, -1.0, -0.92,
            -0.71, -0.38,
        ];
        let first = self.dice.between(0..=15);
        let offset = |number| {
            let angle = (first + number * 16 / count + self.dice.between(0..=1)) as usize;
            let length = f64::from(self.dice.between(lengths.clone()));
            let [x, z] = [angle, angle + 4].map(|it| (SINES[it % 16] * length).round() as i32);
            BlockPos::new(x, 0, z)
        };
        (0..count).map(offset).collect()
    }

    /// Layers of leaves with these radii, from `bottom` up. Half of the cells that lie within
    /// `fringe` outside a radius get leaves too.
    pub(super) fn crown(&mut self, bottom: BlockPos, outline: Outline, radii: &[f64], fringe: f64) {
        for (y, &radius) in (0..).zip(radii) {
            let reach = (radius + fringe) as i32 + 1;
            for (x, z) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (x, z))) {
                let distance = outline.distance(x, z);
                if distance <= radius || distance <= radius + fringe && self.dice.chance(0.5) {
                    self.put_leaf(bottom.offset(x, y, z));
                }
            }
        }
    }

    /// Some of the free cells directly beneath the crown.
    pub(super) fn under_crown(&mut self, chance: f64) -> Vec<BlockPos> {
        let below = self.foliage.iter().map(|&(pos, _)| pos + up(-1));
        below.filter(|pos| !self.taken.contains(pos) && self.dice.chance(chance)).collect()
    }

    /// Some of the free cells beside these blocks, each with the side on which it lies.
    pub(super) fn beside(
        &mut self,
        blocks: &[BlockPos],
        chance: f64,
    ) -> Vec<(BlockPos, Direction)> {
        let sides = |&pos: &BlockPos| Direction::HORIZONTAL.map(|side| (pos.step(side), side));
        let cells = blocks.iter().flat_map(sides);
        cells.filter(|(pos, _)| !self.taken.contains(pos) && self.dice.chance(chance)).collect()
    }

    /// A strand that hangs from `top` and ends in `tip`. It stops above any other block, and
    /// above the height of a player's feet.
    pub(super) fn strand(&mut self, top: BlockPos, length: i32, body: BlockState, tip: BlockState) {
        let cells = (0..length).map(|down| top + up(-down));
        let cells = Vec::from_iter(cells.take_while(|&pos| pos.y > 0 && self.is_free(pos)));
        for &pos in &cells {
            self.put_extra(pos, if Some(&pos) == cells.last() { tip } else { body });
        }
    }

    /// Vines that hang from the sides of some of these blocks.
    pub(super) fn vines(&mut self, on: &[BlockPos], chance: f64, lengths: RangeInclusive<i32>) {
        for (pos, side) in self.beside(on, chance) {
            let vine = block_with("vine", &[(side.opposite().name(), "true")]);
            let length = self.dice.between(lengths.clone());
            self.strand(pos, length, vine, vine);
        }
    }

    pub(super) fn wood_cells(&self) -> Vec<BlockPos> {
        self.wood.iter().map(|&(pos, _)| pos).collect()
    }

    /// The leaves that have nothing beneath them.
    pub(super) fn lowest_leaves(&self) -> Vec<BlockPos> {
        self.foliage.iter().map(|&(pos, _)| pos).filter(|&pos| self.is_free(pos + up(-1))).collect()
    }
}

impl Outline {
    pub(super) fn distance(self, x: i32, z: i32) -> f64 {
        let length = |x: f64, z: f64| (x * x + z * z).sqrt();
        let (x, z) = (f64::from(x), f64::from(z));
        match self {
            Self::Round => length(x, z),
            Self::Wide => length(x - 0.5, z - 0.5),
            Self::Pointed => (length(x, z) + x.abs() + z.abs()) / 2.0,
        }
    }
}
