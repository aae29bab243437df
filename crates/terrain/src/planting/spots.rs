//! Choosing the ground blocks of an area on which to plant, and visiting them on all threads.
//!
//! A plant depends on those before it, so the order is fixed. The world is divided into tiles of
//! four classes, like a checkerboard in both directions. Tiles of one class are too far apart to
//! affect each other and run in parallel, and each class sees the results of the classes before it.

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_blocks::{Biome, BlockState, DataVersion};
use chunkwright_chunk::{Chunk, ChunkMask};
use chunkwright_edit::{BlockIterator, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, ChunkPos, Mould, Seed};
use chunkwright_world::{self as world, ChunkCache};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::plan::PlanBuilder;
use crate::{BlockClass, Plan};

/// The side of a tile, in chunks. No plant reads or writes further than one chunk from its own.
const TILE: i32 = 4;

/// Where to plant.
#[derive(Clone, Copy, Debug)]
pub struct Area<'a> {
    /// In each column, the ground is the highest selected block that has no ground on top of it.
    /// The search sees through plants and water.
    pub selection: &'a Selection,
    /// Which ground blocks may be planted on.
    pub mask: &'a Mask,
    /// The percentage of columns that are tried.
    pub density: f64,
}

/// What was planted, and why the other places that were tried stayed empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planted {
    /// How many of each kind.
    pub kinds: BTreeMap<&'static str, u64>,
    /// Places whose ground does not suit the plant.
    pub no_soil: u64,
    /// Places where something is in the way, or another tree is too near.
    pub no_room: u64,
    /// Places where the chunks are of a version that lacks the plant's blocks.
    pub too_old: u64,
}

impl Planted {
    /// How many of all kinds.
    pub fn count(&self) -> u64 {
        self.kinds.values().sum()
    }

    fn add(&mut self, attempt: Attempt) {
        *match attempt {
            Attempt::Planted(kind) => self.kinds.entry(kind).or_default(),
            Attempt::NoSoil => &mut self.no_soil,
            Attempt::NoRoom => &mut self.no_room,
            Attempt::TooOld => &mut self.too_old,
        } += 1;
    }
}

/// The result of trying one spot.
#[derive(Clone, Copy)]
pub(super) enum Attempt {
    Planted(&'static str),
    NoSoil,
    NoRoom,
    TooOld,
}

/// A ground block on which to try a plant.
pub(super) struct Spot {
    pub ground: BlockPos,
    pub soil: BlockState,
    pub biome: Option<Biome>,
    /// The oldest version among the world and the chunks that a plant here could reach.
    pub version: DataVersion,
    /// The same for all spots of an edit.
    pub seed: Seed,
}

/// Lets `plant` try each spot of the area, and writes the result a region at a time, which bounds
/// the memory.
pub(super) fn plant_each(
    edit: &mut Transaction<'_>,
    area: Area<'_>,
    plant: impl Fn(&mut PlanBuilder<'_>, &Spot) -> world::Result<Attempt> + Sync,
) -> Result<Planted> {
    let (world, job, seed) = (edit.world(), edit.job(), edit.draw_seed());
    let stored = BlockIterator::new(world, job.dimension, area.selection)?;
    let reached = stored.chunks().iter().flat_map(|&it| it.neighbours().into_iter().chain([it]));
    edit.hold_within(BTreeSet::from_iter(reached).into_iter(), Margin::of(area.mask))?;
    job.progress.expect(stored.chunks().len());

    let mut regions = BTreeMap::<_, Vec<_>>::new();
    for &chunk in stored.chunks() {
        regions.entry((chunk.x >> 5, chunk.z >> 5)).or_default().push(chunk);
    }
    let mut planted = Planted::default();
    for region in regions.into_values() {
        let chunks = edit.so_far()?;
        let find = |&chunk: &ChunkPos| {
            job.progress.step()?;
            let selected = stored.positions_in(chunk);
            spots_in(&chunks, chunk, &selected, area.density, seed, world.version())
        };
        let spots: Vec<_> = region.par_iter().map(find).collect::<world::Result<_>>()?;
        let spots = matching(edit, spots.into_iter().flatten().collect(), area.mask, seed)?;

        let mut plan = Plan::default();
        for tiles in tiles_by_class(spots) {
            let plant_tile = |spots: &Vec<Spot>| {
                let view = chunks.view();
                let view = plan.over(&view);
                let mut draft = PlanBuilder::new(&view, job.progress);
                let attempt = |spot| job.progress.check().and_then(|()| plant(&mut draft, spot));
                let attempts: Vec<_> = spots.iter().map(attempt).collect::<world::Result<_>>()?;
                Ok((draft.plan, attempts))
            };
            let results: Vec<_> = tiles.par_iter().map(plant_tile).collect::<world::Result<_>>()?;
            for (part, attempts) in results {
                part.blocks().for_each(|(pos, state)| plan.set(pos, state));
                attempts.into_iter().for_each(|attempt| planted.add(attempt));
            }
        }
        plan.write(edit)?;
    }
    Ok(planted)
}

/// The spots of the columns of one chunk that the draw selects.
fn spots_in(
    chunks: &ChunkCache<'_>,
    pos: ChunkPos,
    selected: &ChunkMask,
    density: f64,
    seed: Seed,
    mut version: DataVersion,
) -> world::Result<Vec<Spot>> {
    let Some(chunk) = chunks.chunk(pos)? else { return Ok(Vec::new()) };
    for neighbour in pos.neighbours() {
        version = chunks.chunk(neighbour)?.map_or(version, |it| it.version().min(version));
    }
    let version = version.min(chunk.version());
    let has_blocks =
        |&y: &i32| chunk.section(y).is_ok_and(|it| it.palette().iter().any(|it| !it.is_air()));
    let sections = Vec::from_iter(selected.sections().map(|(y, _)| y).filter(has_blocks));
    let is_drawn = |column| f64::from(seed.derive(0).at(column)) < density / 100.0 * 2_f64.powi(32);
    let columns = (0..256).map(|cell| pos.section(0).block(cell)).filter(|&it| is_drawn(it));
    let spot = |column: BlockPos| {
        let layers = sections.iter().flat_map(|y| y * 16..y * 16 + 16).rev();
        let mut cells = layers.map(|y| column.with(Axis::Y, y)).filter(|&it| selected.contains(it));
        let ground =
            cells.find(|&it| is_ground(&chunk, it) && !is_ground(&chunk, it.offset(0, 1, 0)))?;
        let (soil, biome) = (chunk.block(ground).ok()?, chunk.biome(ground).ok().flatten());
        Some(Spot { ground, soil, biome, version, seed })
    };
    Ok(columns.filter_map(spot).collect())
}

fn is_ground(chunk: &Chunk, pos: BlockPos) -> bool {
    chunk.height().contains(pos.y)
        && chunk.block(pos).is_ok_and(|state| BlockClass::of(state) == BlockClass::Ground)
}

/// The spots whose ground passes the mask.
fn matching(
    edit: &mut Transaction<'_>,
    mut spots: Vec<Spot>,
    mask: &Mask,
    seed: Seed,
) -> Result<Vec<Spot>> {
    if matches!(mask, Mask::Any) {
        return Ok(spots);
    }
    let ground = Selection::new(Mould::from_iter(spots.iter().map(|spot| spot.ground)));
    let passed = Mutex::new(FxHashSet::default());
    edit.paint_within(&ground, Margin::of(mask), |canvas| {
        for (y, cells) in canvas.passing(mask, seed.derive(1))?.sections() {
            let section = canvas.chunk().pos().section(y);
            passed.lock().extend(cells.cells().map(|cell| section.block(cell)));
        }
        Ok(())
    })?;
    let passed = passed.into_inner();
    spots.retain(|spot| passed.contains(&spot.ground));
    Ok(spots)
}

/// The spots of each tile of each class. They are shuffled, so that trees form no rows.
fn tiles_by_class(mut spots: Vec<Spot>) -> [Vec<Vec<Spot>>; 4] {
    spots.sort_by_cached_key(|spot| (spot.seed.derive(2).at(spot.ground), spot.ground));
    let mut tiles = BTreeMap::<_, Vec<_>>::new();
    for spot in spots {
        let ChunkPos { x, z } = spot.ground.chunk();
        tiles.entry((x.div_euclid(TILE), z.div_euclid(TILE))).or_default().push(spot);
    }
    let mut classes: [Vec<_>; 4] = Default::default();
    for ((x, z), spots) in tiles {
        classes[(x & 1 | (z & 1) << 1) as usize].push(spots);
    }
    classes
}
