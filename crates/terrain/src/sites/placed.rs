//! A site at a place in a world.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_chunk::entity;
use chunkwright_edit::{Margin, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Seed};
use chunkwright_world::{self as world, Progress, View};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::chunk_part::{ChunkPart, write};
use super::felling;
use super::plot::SiteChunks;
use super::script::schematic::entity_at;
use super::script::{Cell, Site};
use crate::ground::class;
use crate::plan::PlanBuilder;
use crate::sculpt::skirt::Skirt;
use crate::{BlockClass, Materials};

/// How far a foundation goes down in search of ground.
const MAX_FOUNDATION_DEPTH: i32 = 64;

/// How [`Site::build`] places a site.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions {
    /// Puts the first layer at the corner's height, whatever `H` or `G` says.
    pub here: bool,
    /// Fills the gap between the site and the ground.
    pub foundation: bool,
    /// Raises the ground this far around the site to meet it. Above 0 it implies a foundation.
    pub skirt: u16,
}

/// Why a site was not built. It is never built in part.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The world could not be read.
    #[error(transparent)]
    World(#[from] world::Error),
    /// The edit failed.
    #[error(transparent)]
    Edit(#[from] chunkwright_edit::Error),
    /// It reaches into this chunk, which is not generated.
    #[error("the site reaches into chunk {0}, which is not generated or cannot be read")]
    Ungenerated(ChunkPos),
    /// It is placed by `G`, and there is no ground.
    #[error("the site is placed by G, and the column of its first corner has no ground")]
    NoGround,
    /// It has a cell at this height, which is outside the dimension.
    #[error("the site reaches to y = {0}, which is outside the world's height")]
    TooHigh(i32),
}

/// The blocks and entities of a site, at their positions in the world.
#[derive(Default)]
pub(super) struct Placed {
    pub chunk_parts: BTreeMap<ChunkPos, ChunkPart>,
    /// The box around all of it. `None` if it places nothing.
    pub bounds: Option<Bounds>,
    /// The height of its first layer.
    pub first_layer: i32,
}

impl Site {
    /// Builds it toward +x and +z from the column of `corner`, in place of the trees in its way.
    /// Gives the first cell's position.
    pub fn build(
        &self,
        edit: &mut Transaction<'_>,
        corner: BlockPos,
        build_options: BuildOptions,
    ) -> Result<BlockPos, BuildError> {
        let (chunks, mut plot) =
            (edit.so_far()?, SiteChunks::new(edit.job().dimension, edit.height()?));
        let progress = edit.job().progress;
        for chunk in self.area_with_skirt(corner, build_options.skirt).chunks() {
            progress.check()?;
            edit.hold([chunk].into_iter())?;
            if let Some(missing) = plot.extend([chunk], |pos| chunks.chunk(pos))? {
                return Err(BuildError::Ungenerated(missing));
            }
        }
        let placed = self.place(&plot, corner, build_options, None, progress)?;
        let touched = felling::trees_in_the_way(&placed.chunk_parts, &plot, progress)?;
        edit.hold_within(felling::chunks_around(&touched), Margin::Neighbours)?;
        let mut chunk_parts =
            felling::combine(&[felling::fell(&chunks.view(), touched, progress)?]);
        placed.add_to(&mut chunk_parts);
        write(edit, &chunk_parts, self.version)?;
        Ok(corner.with(Axis::Y, placed.first_layer))
    }

    /// The columns that it takes up, as a layer at y = 0.
    pub(super) fn area(&self, corner: BlockPos) -> Bounds {
        let (low, [x, z]) = (corner.with(Axis::Y, 0), self.sides.map(|side| (side - 1).max(0)));
        Bounds::new(low, low.offset(x, 0, z))
    }

    /// Its [`area`](Self::area), and `skirt` more columns on each side.
    pub(super) fn area_with_skirt(&self, corner: BlockPos, skirt: u16) -> Bounds {
        let (Bounds { min, max }, width) = (self.area(corner), i32::from(skirt));
        Bounds::new(min.offset(-width, 0, -width), max.offset(width, 0, width))
    }

    pub(super) fn needs_ground(&self) -> bool {
        self.cells().any(|cell| cell.on_ground)
    }

    /// Works out the positions of its blocks and entities. It reads only its own columns and its
    /// skirt's, so that no neighbour can change the result.
    ///
    /// `seed` fixes the UUIDs of its entities; without one, the
    /// edit gives them new UUIDs each time.
    pub(super) fn place(
        &self,
        plot: &SiteChunks,
        corner: BlockPos,
        build_options: BuildOptions,
        seed: Option<Seed>,
        progress: &Progress,
    ) -> Result<Placed, BuildError> {
        let ground = match plot.ground(corner)? {
            None if self.needs_ground() && !build_options.here => return Err(BuildError::NoGround),
            found => found.unwrap_or(corner).y,
        };
        let height = |cell: Cell| cell.offset.y + if cell.on_ground { ground } else { 0 };
        let first_layer = self.first_cell.map_or(corner.y, height);
        let lift = if build_options.here { corner.y - first_layer } else { 0 };
        let at = |cell: Cell| (corner + cell.offset).with(Axis::Y, height(cell) + lift);
        for pos in self.cells().map(at) {
            progress.check()?;
            plot.block(pos)?.ok_or(BuildError::TooHigh(pos.y))?;
        }

        let mut blocks = FxHashMap::with_capacity_and_hasher(self.blocks.len(), FxBuildHasher);
        for &(cell, index) in &self.blocks {
            progress.check()?;
            blocks.insert(at(cell), &self.palette[index as usize]);
        }
        let area = self.area(corner);
        let block_at = |pos: BlockPos| match blocks.get(&pos) {
            Some(block) => block.state,
            None if !area.contains(pos.with(Axis::Y, 0)) => BlockState::AIR,
            None => plot.block(pos).ok().flatten().unwrap_or(BlockState::AIR),
        };
        let mut placed = Placed { first_layer: first_layer + lift, ..Placed::default() };
        for (&pos, block) in &blocks {
            progress.check()?;
            let chunk_part = placed.put(pos, block.among(pos, &block_at));
            chunk_part
                .block_entities
                .extend(block.data.clone().map(|(data, from)| (pos, data, from)));
        }
        for ((cell, data), number) in self.entities.iter().zip(0..) {
            let pos = at(*cell);
            let mut data = entity_at(data, pos, self.version);
            if let Some(seed) = seed.map(|seed| seed.derive(number)) {
                let uuid = u128::from(seed.derive(0).0) << 64 | u128::from(seed.derive(1).0);
                entity::set_uuid(&mut data, uuid, self.version);
            }
            placed.reach(pos).entities.push(data);
        }
        if let Some(Bounds { min, .. }) = placed.bounds
            && (build_options.foundation || build_options.skirt > 0)
        {
            let states = blocks.iter().map(|(&pos, block)| (pos, block.state));
            let feet = feet(states, min.y.max(ground));
            placed.add_foundation(plot, &feet, min)?;

            let is_on_ground = self.needs_ground() && !build_options.here;
            let level = if is_on_ground { ground.max(min.y - 1) } else { min.y - 1 };
            let (width, mut draft) = (build_options.skirt, PlanBuilder::new(plot, progress));
            let skirt = Skirt { width, cuts: false, seed: seed.unwrap_or_default() };
            skirt.lay(&mut draft, feet.iter().map(|(foot, _)| foot.with(Axis::Y, level)))?;
            for (pos, state) in draft.plan.blocks().filter(|(pos, _)| !blocks.contains_key(pos)) {
                placed.put(pos, state);
            }
        }
        Ok(placed)
    }
}

/// The lowest block of each column, among those that lie no higher than `base`. The rest of a
/// site, such as its eaves, may hang free.
fn feet(
    blocks: impl Iterator<Item = (BlockPos, BlockState)>,
    base: i32,
) -> Vec<(BlockPos, BlockState)> {
    let mut feet = BTreeMap::new();
    for (pos, state) in blocks.filter(|(pos, _)| pos.y <= base) {
        let foot = feet.entry((pos.x, pos.z)).or_insert((pos, state));
        *foot = std::cmp::min_by_key(*foot, (pos, state), |it| it.0.y);
    }
    feet.into_values().collect()
}

impl Placed {
    /// Puts its blocks and entities over those of `chunk_parts`.
    pub(super) fn add_to(&self, chunk_parts: &mut BTreeMap<ChunkPos, ChunkPart>) {
        for (&pos, chunk_part) in &self.chunk_parts {
            chunk_parts.entry(pos).or_default().add(chunk_part);
        }
    }

    /// Fills the columns from `feet` down to the ground, with what suits the ground at `min`.
    fn add_foundation(
        &mut self,
        plot: &SiteChunks,
        feet: &[(BlockPos, BlockState)],
        min: BlockPos,
    ) -> world::Result<()> {
        let materials = Materials::suiting(plot, plot.ground(min)?.unwrap_or(min))?;
        for &(foot, above) in feet {
            for depth in 1..=MAX_FOUNDATION_DEPTH {
                let pos = foot.offset(0, -depth, 0);
                let state = match depth {
                    _ if class(plot, pos)?.is_none_or(|it| it == BlockClass::Ground) => break,
                    1 if !above.is_full_cube() => materials.surface,
                    ..=3 => materials.platform,
                    _ => materials.stone,
                };
                self.put(pos, state);
            }
        }
        Ok(())
    }

    fn put(&mut self, pos: BlockPos, state: BlockState) -> &mut ChunkPart {
        let chunk_part = self.reach(pos);
        chunk_part.put(pos, state);
        chunk_part
    }

    fn reach(&mut self, pos: BlockPos) -> &mut ChunkPart {
        let cell = Bounds::new(pos, pos);
        self.bounds = Some(self.bounds.map_or(cell, |bounds| bounds.union(cell)));
        self.chunk_parts.entry(pos.chunk()).or_default()
    }
}
