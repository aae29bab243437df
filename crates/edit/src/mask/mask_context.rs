//! The world as a mask sees it.

use super::{Mask, Patch};
use crate::Result;
use crate::formula_runner::FormulaRunner;
use chunkwright_blocks::{Biome, BlockState, DataVersion};
use chunkwright_chunk::{Chunk, ChunkMask, Fault, Section};
use chunkwright_clip::{Placement, Role};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{ChunkPos, SectionMask, SectionPos, Seed, Shape};
use chunkwright_nbt::Compound;
use chunkwright_world::{ChunkCache, Key, View};

/// The chunk that is being tested, and the world around it as it was before the edit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaskContext<'a> {
    before: &'a ChunkCache<'a>,
    here: Option<(&'a Key, &'a Chunk)>,
    /// Whether an earlier pass has changed the chunk here.
    is_edited: bool,
    /// The clip that the mask tests instead of the world, if any.
    clip: Option<&'a Placement>,
}

impl<'a> MaskContext<'a> {
    pub(crate) fn of(before: &'a ChunkCache<'a>) -> Self {
        Self { before, here: None, is_edited: false, clip: None }
    }

    /// Shows a clip, with air around it, in place of the world.
    pub(crate) fn showing(self, clip: &'a Placement) -> Self {
        Self { clip: Some(clip), ..self }
    }

    /// Adds the chunk that is being tested, which is open already. Its faults are errors, unlike its neighbours'.
    pub(crate) fn at(self, key: &'a Key, chunk: &'a Chunk, is_edited: bool) -> Self {
        Self { here: Some((key, chunk)), is_edited, ..self }
    }

    pub(crate) fn before_the_edit(self) -> Self {
        if self.is_edited { Self::of(self.before) } else { self }
    }

    /// Those of a chunk's positions that pass `mask`, using random numbers that are independent of
    /// any changer's.
    pub(crate) fn passing(
        self,
        mask: &Mask,
        chunk: ChunkPos,
        positions: &ChunkMask,
        seed: Seed,
    ) -> Result<ChunkMask> {
        let passed = mask.evaluate(Patch::of(chunk, positions), self, seed.derive(u64::MAX))?;
        Ok(passed.sections().map(|(section, cells)| (section.y, cells.clone())).collect())
    }

    /// The blocks whose state passes a test, which runs once for each palette entry.
    pub(super) fn states(self, wanted: Patch, test: impl Fn(BlockState) -> bool) -> Result<Patch> {
        let Some(clip) = self.clip else {
            return self
                .evaluate(wanted, |chunk, y, cells| Ok(matching(chunk.section(y)?, cells, &test)));
        };
        wanted.retain(|section, _| Ok(in_air(clip, section)?.matching(&test)))
    }

    /// The blocks that have the state that `other` has there.
    pub(super) fn like_clip(self, wanted: Patch, other: &Placement) -> Result<Patch> {
        wanted.retain(|section, _| Ok(other.mask(section)))?.retain(|at, cells| {
            let theirs = other.section(at)?;
            if let Some(clip) = self.clip {
                return Ok(!in_air(clip, at)?.differences(&theirs));
            }
            let alone = Patch::from_iter([(at, cells.clone())]);
            let same =
                self.evaluate(alone, |chunk, y, _| Ok(!chunk.section(y)?.differences(&theirs)))?;
            Ok(same.section(at).clone())
        })
    }

    /// The blocks whose block entity matches a pattern that is written for `version`.
    pub(super) fn data(
        self,
        wanted: Patch,
        pattern: &Compound,
        version: DataVersion,
    ) -> Result<Patch> {
        let matches = |data: &Compound, state, stored_in| {
            let converter = Converter::new(stored_in, version);
            if converter.is_identity() {
                return data.matches(pattern);
            }
            let converted = converter.block_entity(state, data.clone(), &mut Losses::default());
            converted.is_some_and(|data| data.matches(pattern))
        };
        let Some(clip) = self.clip else {
            return self.evaluate(wanted, |chunk, y, _| {
                let mut passed = SectionMask::EMPTY;
                for (pos, data) in chunk.block_entities().iter().filter(|it| it.0.y >> 4 == y) {
                    if matches(data, chunk.block(*pos)?, chunk.version()) {
                        passed.set(pos.cell());
                    }
                }
                Ok(passed)
            });
        };
        wanted.retain(|section, _| {
            let (blocks, mut passed) = (clip.section(section)?, SectionMask::EMPTY);
            let extras = clip.extras(section.bounds())?;
            for (pos, extra) in extras.iter().filter(|it| it.1.role == Role::BlockEntity) {
                let state = blocks.get(pos.cell());
                if matches(&clip.block_entity(extra, state), state, extra.version()) {
                    passed.set(pos.cell());
                }
            }
            Ok(passed)
        })
    }

    pub(super) fn biomes(self, wanted: Patch, biomes: &[Biome]) -> Result<Patch> {
        if let Some(clip) = self.clip {
            return wanted.retain(|section, _| {
                let areas = clip.biomes(section)?;
                let areas = areas.areas().filter(|(name, _)| biomes.contains(&Biome::named(name)));
                Ok(areas.fold(SectionMask::EMPTY, |all, (_, area)| all | &area))
            });
        }
        self.evaluate(wanted, |chunk, y, _| {
            let areas = chunk.biomes(y)?.into_iter().filter(|(biome, _)| biomes.contains(biome));
            Ok(areas.fold(SectionMask::EMPTY, |all, (_, area)| all | &area))
        })
    }

    /// The blocks at which a formula is above 0. Its queries read the world before the edit.
    pub(super) fn formula(
        self,
        wanted: Patch,
        formula: &Formula,
        frame: Frame,
        seed: Seed,
    ) -> Result<Patch> {
        let world = self.before.view();
        let blocks: &dyn View = match self.clip {
            Some(placement) => &**placement.clip(),
            None => &world,
        };
        let mut runner = FormulaRunner::new(formula, frame, seed, blocks, self.before.progress());
        wanted.retain(|section, cells| {
            let mut passed = SectionMask::EMPTY;
            for cell in cells.cells() {
                if runner.value(section.block(cell))? > 0.0 {
                    passed.set(cell);
                }
            }
            Ok(passed)
        })
    }

    /// The world before the edit.
    pub(crate) fn before(self) -> &'a ChunkCache<'a> {
        self.before
    }

    /// The blocks that lie in chunks that can be read.
    pub(super) fn readable(self, wanted: Patch) -> Result<Patch> {
        if self.clip.is_some() {
            return Ok(wanted);
        }
        self.evaluate(wanted, |chunk, y, _| chunk.section(y).map(|_| SectionMask::FULL))
    }

    fn evaluate(
        self,
        wanted: Patch,
        passing: impl Fn(&Chunk, i32, &SectionMask) -> Result<SectionMask, Fault>,
    ) -> Result<Patch> {
        wanted.retain(|section, cells| match self.here {
            Some((key, chunk)) if key.chunk == section.chunk() => {
                Ok(passing(chunk, section.y, cells).map_err(|fault| key.problem(fault))?)
            }
            _ => {
                let chunk = self.before.chunk(section.chunk())?;
                Ok(chunk
                    .and_then(|chunk| passing(&chunk, section.y, cells).ok())
                    .unwrap_or_default())
            }
        })
    }
}

/// A section of a clip, with air where the clip has no block.
fn in_air(clip: &Placement, section: SectionPos) -> Result<Section> {
    let mut blocks = Section::uniform(BlockState::AIR);
    blocks.overlay(&clip.section(section)?, &clip.mask(section));
    Ok(blocks)
}

/// As [`Section::matching`], but only the result for the `wanted` cells counts. Of a neighbouring
/// chunk those are often just one face.
fn matching(
    blocks: &Section,
    wanted: &SectionMask,
    test: impl Fn(BlockState) -> bool,
) -> SectionMask {
    /// Up to this many cells, looking at each is faster than a pass over the section.
    const FEW_CELLS: u32 = 512;
    let Some(indices) = blocks.cells().filter(|_| wanted.count() <= FEW_CELLS) else {
        return blocks.matching(test);
    };
    let (mut verdicts, mut passed) = (vec![None; blocks.palette().len()], SectionMask::EMPTY);
    for cell in wanted.cells() {
        let index = usize::from(indices[cell]);
        if *verdicts[index].get_or_insert_with(|| test(blocks.palette()[index])) {
            passed.set(cell);
        }
    }
    passed
}
