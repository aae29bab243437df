//! Which of the selected blocks an edit acts on.
//!
//! A mask is evaluated for all the selected blocks of a chunk at once. Each subexpression is
//! evaluated once, and only for the blocks whose result it can still affect.

mod mask_context;
mod neighbourhood;
mod patch;
mod slope;

pub(crate) use mask_context::MaskContext;
pub use neighbourhood::Neighbourhood;
pub(crate) use patch::Patch;
pub use slope::Slope;

use crate::{Result, Selection};
use chunkwright_blocks::{Biome, BlockState, DataVersion, PartialState, Tag, bare};
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_clip::Placement;
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{Direction, SECTION_VOLUME, SectionMask, SectionPos, Seed};
use chunkwright_nbt::Compound;
use chunkwright_pattern::Noise;
use chunkwright_world::{ChunkCache, Key};
use std::ops::RangeInclusive;

/// How many values a draw can have.
const DRAWS: f64 = (1u64 << 32) as f64;

/// A test on blocks.
///
/// Neighbours are tested in the world as it was before the edit. Above and below the world is air,
/// and a neighbour in a chunk that cannot be read passes no test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mask {
    /// Every block.
    Any,
    /// Every block but the kinds of air.
    Existing,
    /// Every kind of air.
    Air,
    /// The blocks that stop movement.
    Solid,
    /// The blocks that fill their cell.
    FullCube,
    /// Water, lava and bubble columns.
    Liquid,
    /// The blocks, other than air, that have air on a face.
    Surface,
    /// Any of these blocks. A property that one leaves out matches every value.
    Blocks(Vec<PartialState>),
    /// The members of a tag.
    Tag(Tag),
    /// The blocks whose property has this value.
    Property {
        /// The property's name.
        key: String,
        /// Its value.
        value: String,
        /// Whether a block that lacks the property passes too.
        or_absent: bool,
    },
    /// The blocks whose block entity [matches](Compound::matches) a pattern. Data of another version
    /// is first converted to the pattern's, as the game would on loading it.
    Data(Compound, DataVersion),
    /// The blocks in any of these biomes.
    Biomes(Vec<Biome>),
    /// Each block with this chance, from 0 to 1.
    Chance(f64),
    /// The blocks at which the noise lies in this part of its range, from 0 to 1.
    Noise(Noise, RangeInclusive<f64>),
    /// The blocks of a selection.
    Within(Selection),
    /// The blocks of the selection that it was last told to [`follow`](Self::follow), if any.
    CurrentSelection(Option<Selection>),
    /// The blocks that have the state that a clip has there.
    Clip(Placement),
    /// The ground where it has a certain slope.
    Slope(Slope),
    /// The blocks at which a formula in x, y and z is above 0, with these coordinates.
    Formula(Formula, Frame),
    /// The blocks that lie on top of one that passes.
    Above(Box<Self>),
    /// The blocks that lie under one that passes.
    Below(Box<Self>),
    /// The blocks that share a face with one that passes.
    Beside(Box<Self>),
    /// The blocks in whose neighbourhood others pass.
    Around(Box<Self>, Neighbourhood),
    /// The blocks that do not pass.
    Not(Box<Self>),
    /// The blocks that pass all of these.
    AllOf(Vec<Self>),
    /// The blocks that pass any of these.
    AnyOf(Vec<Self>),
}

impl Mask {
    /// The cells of one section that pass, for work that cannot list its chunks in advance, such as
    /// a flood fill. None pass in a chunk that cannot be read.
    pub fn cells(
        &self,
        world: &ChunkCache<'_>,
        section: SectionPos,
        seed: Seed,
    ) -> Result<SectionMask> {
        let mask_context = MaskContext::of(world);
        let wanted = mask_context.readable(Patch::from_iter([(section, SectionMask::FULL)]))?;
        Ok(self.evaluate(wanted, mask_context, seed)?.section(section).clone())
    }

    /// Those of these positions in the chunk at `key` that pass. `world` gives the chunks around.
    pub fn passing(
        &self,
        world: &ChunkCache<'_>,
        (key, chunk): (&Key, &Chunk),
        positions: &ChunkMask,
        seed: Seed,
    ) -> Result<ChunkMask> {
        MaskContext::of(world).at(key, chunk, false).passing(self, key.chunk, positions, seed)
    }

    /// Whether a block in this state passes, or `None` if that depends on more than its state.
    pub fn verdict(&self, state: BlockState) -> Option<bool> {
        // One operand with the `decisive` value determines the result of the whole list.
        let of_list = |masks: &[Self], decisive: bool| {
            let mut verdict = Some(!decisive);
            for mask in masks {
                match mask.verdict(state) {
                    Some(own) if own == decisive => return Some(decisive),
                    Some(_) => {}
                    None => verdict = None,
                }
            }
            verdict
        };
        match self {
            Self::Any => Some(true),
            Self::Existing => Some(!state.is_air()),
            Self::Air => Some(state.is_air()),
            Self::Solid => Some(state.is_solid()),
            Self::FullCube => Some(state.is_full_cube()),
            Self::Liquid => {
                Some(matches!(bare(state.kind().name()), "water" | "lava" | "bubble_column"))
            }
            Self::Blocks(blocks) => Some(blocks.iter().any(|block| block.matches(state))),
            Self::Tag(tag) => Some(tag.contains(state.kind())),
            Self::Property { key, value, or_absent } => {
                Some(state.get(key).map_or(*or_absent, |it| it == value))
            }
            Self::Not(mask) => mask.verdict(state).map(|passes| !passes),
            Self::AllOf(masks) => of_list(masks, false),
            Self::AnyOf(masks) => of_list(masks, true),
            Self::Surface
            | Self::Data(..)
            | Self::Biomes(_)
            | Self::Chance(_)
            | Self::Noise(..)
            | Self::Within(_)
            | Self::CurrentSelection(_)
            | Self::Clip(_)
            | Self::Slope(_)
            | Self::Around(..)
            | Self::Formula(..)
            | Self::Above(_)
            | Self::Below(_)
            | Self::Beside(_) => None,
        }
    }

    /// Gives each [`CurrentSelection`](Self::CurrentSelection) in it this selection.
    pub fn follow(&mut self, selection: Option<&Selection>) {
        match self {
            Self::CurrentSelection(own) => *own = selection.cloned(),
            Self::Above(mask)
            | Self::Below(mask)
            | Self::Beside(mask)
            | Self::Around(mask, _)
            | Self::Not(mask) => mask.follow(selection),
            Self::AllOf(masks) | Self::AnyOf(masks) => {
                masks.iter_mut().for_each(|mask| mask.follow(selection));
            }
            _ => {}
        }
    }

    /// How many blocks to the side of the one that it tests it may look.
    pub fn reach(&self) -> u32 {
        match self {
            Self::Surface | Self::Slope(_) => 1,
            Self::Beside(mask) => 1 + mask.reach(),
            Self::Around(mask, neighbourhood) => neighbourhood.reach() + mask.reach(),
            Self::Above(mask) | Self::Below(mask) | Self::Not(mask) => mask.reach(),
            Self::AllOf(masks) | Self::AnyOf(masks) => {
                masks.iter().map(Self::reach).max().unwrap_or(0)
            }
            // A query may read any block, but most read those nearby.
            Self::Formula(formula, _) => formula.reads_blocks().into(),
            Self::Any
            | Self::Existing
            | Self::Air
            | Self::Solid
            | Self::FullCube
            | Self::Liquid
            | Self::Blocks(_)
            | Self::Tag(_)
            | Self::Property { .. }
            | Self::Data(..)
            | Self::Biomes(_)
            | Self::Chance(_)
            | Self::Noise(..)
            | Self::Within(_)
            | Self::CurrentSelection(_)
            | Self::Clip(_) => 0,
        }
    }

    /// Those of the `wanted` blocks that pass.
    fn evaluate(&self, wanted: Patch, mask_context: MaskContext<'_>, seed: Seed) -> Result<Patch> {
        match self {
            Self::Any => Ok(wanted),
            Self::Existing
            | Self::Air
            | Self::Solid
            | Self::FullCube
            | Self::Liquid
            | Self::Blocks(_)
            | Self::Tag(_)
            | Self::Property { .. } => {
                mask_context.states(wanted, |state| self.verdict(state) == Some(true))
            }
            Self::Surface => {
                let existing = Self::Existing.evaluate(wanted, mask_context, seed)?;
                Self::Air.evaluate_neighbours(&Direction::ALL, existing, mask_context, seed)
            }
            Self::Data(pattern, version) => mask_context.data(wanted, pattern, *version),
            Self::Biomes(biomes) => mask_context.biomes(wanted, biomes),
            Self::Chance(chance) => wanted.retain(|section, _| Ok(drawn(*chance, section, seed))),
            Self::Noise(noise, range) => {
                let [min, max] = [range.start(), range.end()].map(|it| (it * DRAWS) as u64);
                wanted.retain(|section, cells| {
                    let draws = noise.draws(section, cells);
                    Ok(SectionMask::from_fn(|cell| (min..max).contains(&draws[cell].into())))
                })
            }
            Self::Within(selection) | Self::CurrentSelection(Some(selection)) => {
                wanted.retain(|section, _| Ok(selection.mask(section)))
            }
            Self::CurrentSelection(None) => Ok(Patch::default()),
            Self::Clip(placement) => mask_context.like_clip(wanted, placement),
            Self::Slope(slope) => slope.evaluate(wanted, mask_context),
            Self::Around(mask, neighbourhood) => {
                neighbourhood.evaluate(mask, wanted, mask_context, seed)
            }
            Self::Formula(formula, frame) => mask_context.formula(wanted, formula, *frame, seed),
            Self::Above(mask) => {
                mask.evaluate_neighbours(&[Direction::Down], wanted, mask_context, seed)
            }
            Self::Below(mask) => {
                mask.evaluate_neighbours(&[Direction::Up], wanted, mask_context, seed)
            }
            Self::Beside(mask) => {
                mask.evaluate_neighbours(&Direction::ALL, wanted, mask_context, seed)
            }
            Self::Not(mask) => {
                let passed = mask.evaluate(wanted.clone(), mask_context, seed)?;
                Ok(wanted.without(&passed))
            }
            Self::AllOf(masks) => (masks.iter().zip(0..)).try_fold(wanted, |left, (mask, n)| {
                mask.evaluate(left, mask_context, seed.derive(n))
            }),
            Self::AnyOf(masks) => {
                let mut failed = wanted.clone();
                for (mask, n) in masks.iter().zip(0..) {
                    let passed = mask.evaluate(failed.clone(), mask_context, seed.derive(n))?;
                    failed = failed.without(&passed);
                }
                Ok(wanted.without(&failed))
            }
        }
    }

    /// Those of the `wanted` blocks that have a neighbour that passes on one of these sides.
    fn evaluate_neighbours(
        &self,
        sides: &[Direction],
        wanted: Patch,
        mask_context: MaskContext<'_>,
        seed: Seed,
    ) -> Result<Patch> {
        let mask_context = mask_context.before_the_edit();
        let neighbours = mask_context.readable(wanted.moved(sides.iter().copied()))?;
        let passed = self.evaluate(neighbours, mask_context, seed)?;
        let reached = passed.moved(sides.iter().map(|side| side.opposite()));
        wanted.retain(|section, _| Ok(reached.section(section).clone()))
    }
}

fn drawn(chance: f64, section: SectionPos, seed: Seed) -> SectionMask {
    let limit = (chance * DRAWS) as u64;
    let mut draws = [0; SECTION_VOLUME];
    seed.section(section, &mut draws);
    SectionMask::from_fn(|cell| u64::from(draws[cell]) < limit)
}
