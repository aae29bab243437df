//! The flood fill, brightest cells first, of only the light that can reach the middle chunk.

use super::surroundings::{LAYER, ROW, Surroundings};
use super::{ChunkLight, FULL, Nibbles, SectionLight};
use chunkwright_geom::Direction;
use std::cell::RefCell;

/// The distance from each column to the middle chunk. Light of this level or less cannot reach that
/// chunk and is not spread, which also keeps the fill within the surroundings.
static DISTANCE: [u8; LAYER] = {
    const fn gap(at: usize) -> usize {
        16usize.saturating_sub(at) + at.saturating_sub(31)
    }
    let (mut table, mut column) = ([0; LAYER], 0);
    while column < LAYER {
        table[column] = (gap(column % ROW) + gap(column / ROW)) as u8;
        column += 1;
    }
    table
};

thread_local! {
    static FLOOD: RefCell<Flood> = RefCell::default();
}

#[derive(Default)]
struct Flood {
    levels: Vec<u8>,
    /// For each light level, the queue of cells that must still spread it.
    pending: [Vec<u32>; FULL as usize + 1],
}

pub(super) fn light(blocks: &Surroundings<'_>, has_sky: bool) -> ChunkLight {
    let count = blocks.height.sections().count() + 2;
    FLOOD.with_borrow_mut(|flood| {
        flood.levels.resize(blocks.height_in_sections() * 16 * LAYER, 0);
        flood.seed_emitters(blocks);
        let mut block = flood.spread(blocks);
        block.resize(count, SectionLight::Dark);

        let mut sky = Vec::new();
        if has_sky {
            flood.seed_sky(blocks);
            sky = flood.spread(blocks);
        }
        sky.resize(count, if has_sky { SectionLight::Full } else { SectionLight::Dark });
        ChunkLight { first_section: blocks.height.sections().start() - 1, sky, block }
    })
}

impl Flood {
    fn seed_emitters(&mut self, blocks: &Surroundings<'_>) {
        self.levels.fill(0);
        for at in blocks.emitters() {
            let level = blocks.optics(at).emission();
            if level > DISTANCE[at % LAYER] {
                self.levels[at] = level;
                self.pending[usize::from(level)].push(at as u32);
            }
        }
    }

    /// Gives each column full sky light down to its floor. Only the cells with a darker cell below
    /// or beside them are queued.
    fn seed_sky(&mut self, blocks: &Surroundings<'_>) {
        let in_reach = || (0..LAYER).filter(|&column| DISTANCE[column] < FULL);
        let mut floors = [0_i16; LAYER];
        in_reach().for_each(|column| floors[column] = blocks.sky_floor(column) as i16);
        let (lowest, highest) = in_reach()
            .fold((i16::MAX, 0), |(low, high), it| (low.min(floors[it]), high.max(floors[it])));
        for (y, layer) in (0..).zip(self.levels.chunks_exact_mut(LAYER)) {
            let layer = &mut layer[..48 * ROW];
            if (lowest..highest).contains(&y) {
                let cells = layer.iter_mut().zip(&floors);
                cells.for_each(|(level, &floor)| *level = if y >= floor { FULL } else { 0 });
            } else {
                layer.fill(if y < lowest { 0 } else { FULL });
            }
        }
        let top = (blocks.height_in_sections() * 16) as i16;
        for column in in_reach() {
            let beside = [column - 1, column + 1, column - ROW, column + ROW].map(|it| floors[it]);
            let shade = beside.into_iter().fold(floors[column] + 1, i16::max).min(top);
            let cells = (floors[column]..shade).map(|y| (y as usize * LAYER + column) as u32);
            self.pending[usize::from(FULL)].extend(cells);
        }
    }

    /// Gives the light of each section of the middle chunk.
    fn spread(&mut self, blocks: &Surroundings<'_>) -> Vec<SectionLight> {
        let levels = &mut self.levels[..];
        for dimmer in (1..FULL).rev() {
            let (lower, higher) = self.pending.split_at_mut(usize::from(dimmer) + 1);
            let reached = &mut lower[usize::from(dimmer)];
            for at in higher[0].drain(..).map(|at| at as usize) {
                let here = blocks.optics(at);
                let mut step = |side, next: usize| {
                    if levels.get(next).is_some_and(|&level| level < dimmer)
                        && dimmer > DISTANCE[next % LAYER]
                        && here.passes_to(blocks.optics(next), side)
                    {
                        levels[next] = dimmer;
                        reached.push(next as u32);
                    }
                };
                step(Direction::Down, at.wrapping_sub(LAYER));
                step(Direction::Up, at + LAYER);
                step(Direction::North, at - ROW);
                step(Direction::South, at + ROW);
                step(Direction::West, at - 1);
                step(Direction::East, at + 1);
            }
        }
        self.pending[1].clear();
        levels.chunks_exact(16 * LAYER).map(middle_section).collect()
    }
}

fn middle_section(tier: &[u8]) -> SectionLight {
    let mut nibbles: Nibbles = [0; _];
    for (row, bytes) in nibbles.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let levels = &tier[row / 16 * LAYER + (16 + row % 16) * ROW + 16..][..16];
        *bytes = std::array::from_fn(|i| levels[2 * i] | levels[2 * i + 1] << 4);
    }
    SectionLight::new(&nibbles)
}
