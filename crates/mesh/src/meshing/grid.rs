//! A section with a border of one block, in which any neighbour is a constant step away.

use super::block::{Block, EMPTY, FILLER};
use super::column::Neighbourhood;
use super::outside::Outside;
use std::ops::Range;

const SIDE: usize = 18;
const VOLUME: usize = SIDE * SIDE * SIDE;

/// The step of an index along x, y and z.
const AXIS_STEPS: [isize; 3] = [1, (SIDE * SIDE) as isize, SIDE as isize];

/// The step of an index in each [`Direction`](chunkwright_geom::Direction).
pub(super) const STEPS: [isize; 6] = {
    let [x, y, z] = AXIS_STEPS;
    [-y, y, -z, z, -x, x]
};

pub(super) struct Grid<'a> {
    blocks: Vec<&'a Block>,
    /// The [`Block::traits`] of each, so that most tests follow no pointer.
    pub traits: [u8; VOLUME],
}

impl<'a> Grid<'a> {
    /// Section `y` of the centre column.
    pub(super) fn new(around: &Neighbourhood<'a>, y: i32) -> Self {
        let mut grid = Self::empty();
        // The coordinates, along one axis, that lie in the section before, this one and the next.
        let parts = [-1..0, 0..16, 16..17];
        for (columns, zs) in around.columns.iter().zip(&parts) {
            for (column, xs) in columns.iter().zip(&parts) {
                for (section_y, ys) in (y - 1..).zip(&parts) {
                    let Some(section) = column.and_then(|it| it.sections.get(&section_y)) else {
                        continue;
                    };
                    let cells = section.cells();
                    for (y, z) in ys.clone().flat_map(|y| zs.clone().map(move |z| (y, z))) {
                        let from = ((y & 15) << 8 | (z & 15) << 4 | xs.start & 15) as usize;
                        let to = Self::index([xs.start, y, z]);
                        let targets = grid.blocks[to..].iter_mut().zip(&mut grid.traits[to..]);
                        for ((block, traits), &entry) in targets.zip(&cells[from..][..xs.len()]) {
                            *block = &section.palette[usize::from(entry)];
                            *traits = block.traits;
                        }
                    }
                }
            }
        }
        grid
    }

    /// Fills the open cells that cannot be seen from outside. This grid is that of section `y`.
    pub(super) fn fill_caves(&mut self, outside: &Outside, section_y: i32) {
        for (y, z) in (-1..17).flat_map(|y| (-1..17).map(move |z| (y, z))) {
            let mut closed = outside.closed_cells(section_y * 16 + y, z);
            while closed != 0 {
                self.set(Self::index([closed.trailing_zeros() as i32 - 1, y, z]), &FILLER);
                closed &= closed - 1;
            }
        }
    }

    /// A grid with one cell for each cube of `scale` blocks, from its lowest corner. A cube shows
    /// the highest of its largest blocks. In the border it covers no more than all its blocks do.
    pub(super) fn coarsened(&self, scale: i32) -> Self {
        let (mut coarse, cells) = (Self::empty(), 16 / scale);
        let span = |cell: i32| (cell * scale).max(-1)..((cell + 1) * scale).min(17);
        for cell in positions([(); 3].map(|()| -1..cells + 1)) {
            let blocks = positions(cell.map(span)).map(|at| self.block(Self::index(at)));
            let block = match cell.iter().all(|along| (0..cells).contains(along)) {
                true => blocks.max_by_key(|it| (it.is_large(), it.is_opaque())),
                false => blocks.min_by_key(|it| (it.is_opaque(), it.fluid.is_some())),
            };
            coarse.set(Self::index(cell), block.unwrap_or(&EMPTY));
        }
        coarse
    }

    fn empty() -> Self {
        Self { blocks: vec![&*EMPTY; VOLUME], traits: [0; VOLUME] }
    }

    fn set(&mut self, index: usize, block: &'a Block) {
        (self.blocks[index], self.traits[index]) = (block, block.traits);
    }

    /// The index of a position whose coordinates are from -1 to 16.
    pub(super) fn index(at: [i32; 3]) -> usize {
        Self::step(at.map(|along| along + 1)) as usize
    }

    pub(super) fn step([x, y, z]: [i32; 3]) -> isize {
        x as isize * AXIS_STEPS[0] + y as isize * AXIS_STEPS[1] + z as isize * AXIS_STEPS[2]
    }

    pub(super) fn block(&self, index: usize) -> &'a Block {
        self.blocks[index]
    }
}

/// From the bottom up.
fn positions([xs, ys, zs]: [Range<i32>; 3]) -> impl Iterator<Item = [i32; 3]> {
    let rows = ys.flat_map(move |y| zs.clone().map(move |z| (y, z)));
    rows.flat_map(move |(y, z)| xs.clone().map(move |x| [x, y, z]))
}
