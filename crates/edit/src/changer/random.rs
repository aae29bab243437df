//! The random changers. A draw depends only on the seed and the position, so the order of chunks
//! and the number of threads make no difference.

use super::{Changer, Context, MOST_ENTRIES};
use chunkwright_blocks::{BlockKind, BlockState, Release};
use chunkwright_chunk::{Cells, Section};
use chunkwright_geom::{SECTION_VOLUME, SectionMask, SectionPos, Seed};
use chunkwright_pattern::{Draws, Gradient, Noise};

/// Changers that each have the same chance.
#[derive(Clone, Debug)]
pub struct RandomList {
    pub(super) entries: Vec<Changer>,
}

impl RandomList {
    /// `None` unless there are 1 to 32,768 entries.
    pub fn new(entries: Vec<Changer>) -> Option<Self> {
        (1..=MOST_ENTRIES).contains(&entries.len()).then_some(Self { entries })
    }

    pub(super) fn choose(&self, seed: Seed, section: SectionPos) -> Box<Cells> {
        let count = self.entries.len() as u32;
        by_draw(&draws(seed, section), |draw| below(count, draw) as u16)
    }
}

/// Where the entries of a weighted list lie.
#[derive(Clone, Copy, Debug, Default)]
pub enum Arrangement {
    /// Each block is drawn by itself.
    #[default]
    Scattered,
    /// In patches.
    Noise(Noise),
    /// In bands across the selection's bounding box, in the order of the list.
    Gradient(Gradient),
}

/// Changers whose shares of the blocks are in proportion to their weights.
#[derive(Clone, Debug)]
pub struct WeightedList {
    pub(super) entries: Vec<Changer>,
    /// The last draw that chooses each entry but the last.
    limits: Vec<u32>,
    /// The smallest share of any entry.
    least_share: f64,
    pub(super) arrangement: Arrangement,
}

impl WeightedList {
    /// `None` unless every weight is finite and not negative, and 1 to 32,768 of them are above 0.
    pub fn new(mut weighted: Vec<(f64, Changer)>) -> Option<Self> {
        let sound = weighted.iter().all(|(weight, _)| *weight >= 0.0);
        weighted.retain(|(weight, _)| *weight > 0.0);
        let (weights, entries): (Vec<_>, Vec<_>) = weighted.into_iter().unzip();
        let total: f64 = weights.iter().sum();
        if !sound || !total.is_finite() || !(1..=MOST_ENTRIES).contains(&entries.len()) {
            return None;
        }
        let limits = weights[..weights.len() - 1].iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some((*sum / total * f64::from(u32::MAX)) as u32)
        });
        let least_share = weights.iter().copied().fold(total, f64::min) / total;
        Some(Self {
            limits: limits.collect(),
            entries,
            least_share,
            arrangement: Arrangement::default(),
        })
    }

    /// The entry of each of the `wanted` cells.
    pub(super) fn choose(
        &self,
        arrangement: Arrangement,
        section: SectionPos,
        wanted: &SectionMask,
        Context { seed, bounds, depth, .. }: Context<'_>,
    ) -> Box<Cells> {
        let draws = match arrangement {
            Arrangement::Scattered => draws(seed, section),
            // The same noise in a mask, or in one of the entries, must give other patches.
            Arrangement::Noise(noise) => noise.derive(depth).draws(section, wanted),
            Arrangement::Gradient(it) => it.draws(seed, section, bounds, self.least_share),
        };
        if self.limits.len() > 8 {
            let search = |draw| self.limits.partition_point(|&limit| limit < draw) as u16;
            return by_draw(&draws, search);
        }
        // One vectorised pass for each limit is faster than a binary search for each cell.
        let mut choices = Box::new([0; SECTION_VOLUME]);
        for &limit in &self.limits {
            choices.iter_mut().zip(&draws).for_each(|(at, &draw)| *at += u16::from(limit < draw));
        }
        choices
    }
}

impl Changer {
    /// A random list with its entries in this arrangement. Any other changer stays as it is.
    pub fn arranged(self, arrangement: Arrangement) -> Self {
        let list = match &self {
            Self::Random(list) => {
                WeightedList::new(list.entries.iter().map(|it| (1.0, it.clone())).collect())
            }
            Self::Weighted(list @ WeightedList { arrangement: Arrangement::Scattered, .. }) => {
                Some(list.clone())
            }
            _ => None,
        };
        list.map_or(self, |list| Self::Weighted(WeightedList { arrangement, ..list }))
    }
}

/// Blocks that each have the same chance, each in any of its states.
#[derive(Clone, Debug)]
pub struct RandomStates {
    blocks: Vec<Vec<BlockState>>,
}

impl RandomStates {
    /// Takes the states that `release` has. `None` if it has none.
    pub fn new(kinds: impl IntoIterator<Item = BlockKind>, release: &Release) -> Option<Self> {
        let exists = |&state: &BlockState| release.nearest(state) == Some(state);
        let blocks = kinds.into_iter().map(|kind| Vec::from_iter(kind.states().filter(exists)));
        let blocks: Vec<_> = blocks.filter(|states| !states.is_empty()).collect();
        (!blocks.is_empty()).then_some(Self { blocks })
    }

    pub(super) fn choose(&self, seed: Seed, section: SectionPos) -> Section {
        let [for_block, for_state] = [0, 1].map(|n| draws(seed.derive(n), section));
        Section::from_fn(|cell| {
            let states = &self.blocks[below(self.blocks.len() as u32, for_block[cell])];
            states[below(states.len() as u32, for_state[cell])]
        })
    }
}

/// Maps a random number to one of `count` equally likely indices.
fn below(count: u32, draw: u32) -> usize {
    ((u64::from(draw) * u64::from(count)) >> 32) as usize
}

fn draws(seed: Seed, section: SectionPos) -> Draws {
    let mut draws = [0; SECTION_VOLUME];
    seed.section(section, &mut draws);
    draws
}

fn by_draw(draws: &Draws, choose: impl Fn(u32) -> u16) -> Box<Cells> {
    let mut choices = Box::new([0; SECTION_VOLUME]);
    choices.iter_mut().zip(draws).for_each(|(at, &draw)| *at = choose(draw));
    choices
}
