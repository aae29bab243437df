//! Copying from a world into a clip.

use super::Including;
use crate::census::survey;
use crate::mask::MaskContext;
use crate::recorder::usable;
use crate::{Editor, Job, Mask, Result, Selection, Skipped};
use chunkwright_chunk::{Chunk, ChunkMask, Entities, Fault, Layer, Ticks, position_of};
use chunkwright_clip::{BiomeCells, Clip, ClipSource, ClipWriter, Extra, Piece, Placement, Role};
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_world::{ChunkCache, Key, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The result of a copy.
#[derive(Clone, Debug)]
pub struct Copied {
    /// The clip, in a temporary file.
    pub clip: Arc<Clip>,
    /// How many entities were in the selection, but were not asked for.
    pub entities_left_out: u64,
    /// The selected positions that could not be read.
    pub skipped: Skipped,
    /// Warnings for the builder.
    pub warnings: Vec<String>,
}

impl Copied {
    pub(crate) fn from_world(
        world: &World,
        job: &Job<'_>,
        selection: &Selection,
        mask: &Mask,
        origin: BlockPos,
        including: Including,
    ) -> Result<Self> {
        let (mut writer, left_out) = (ClipWriter::new()?, AtomicU64::new(0));
        writer.provenance.source = ClipSource::World(job.dimension.as_str().into());
        let height = world.height(job.dimension)?;
        let tally = survey(world, job, selection, mask, |key, chunk, passed| {
            let mut piece = piece_of(chunk, passed, including).map_err(|it| key.problem(it))?;
            let entities = entities_at(world, key, chunk);
            // A damaged record of entities is an error only if the copy includes entities.
            let entities =
                if including.entities { Some(entities?) } else { usable(entities.map(Some))? };
            let entities = entities.iter().flat_map(Entities::iter);
            let entities = entities.filter_map(|(version, entity)| Extra::entity(version, entity));
            let entities = entities.filter(|entity| selection.holds_entity_at(entity.pos, height));
            if including.entities {
                piece.extras.extend(entities);
            } else {
                left_out.fetch_add(entities.count() as u64, Relaxed);
            }
            add(&writer, key.chunk, piece)
        })?;
        let clip = Arc::new(writer.finish(origin, world.version())?);
        let (skipped, warnings) = (tally.skipped, tally.warnings());
        Ok(Self { clip, entities_left_out: left_out.into_inner(), skipped, warnings })
    }
}

impl Editor {
    /// Copies the selected blocks that pass `mask`. The mask does not apply to entities.
    pub fn copy(
        &self,
        job: &Job<'_>,
        selection: &Selection,
        mask: &Mask,
        origin: BlockPos,
        including: Including,
    ) -> Result<Copied> {
        Copied::from_world(self.world(), job, selection, mask, origin, including)
    }

    /// The part of a clip that passes `mask`, with all of its entities. The mask sees the clip
    /// where it was copied, unturned and with air around it.
    pub fn filter_clip(&self, job: &Job<'_>, clip: &Arc<Clip>, mask: &Mask) -> Result<Arc<Clip>> {
        let (world, whole) = (
            ChunkCache::new(self.world(), job.dimension)?.for_job(job.progress),
            Placement::in_place(clip.clone()),
        );
        let filtered = clip.rewritten(|chunk, Piece { sections, .. }| -> Result<()> {
            job.progress.check()?;
            let held = sections.iter().map(|(y, _, cells)| (*y, cells.clone())).collect();
            let passed =
                MaskContext::of(&world).showing(&whole).passing(mask, chunk, &held, job.seed)?;
            sections.iter_mut().for_each(|(y, _, cells)| *cells = passed.section(*y).clone());
            Ok(())
        })?;
        Ok(Arc::new(filtered))
    }
}

fn entities_at(world: &World, key: &Key, chunk: &Chunk) -> chunkwright_world::Result<Entities> {
    let key = key.in_layer(Layer::Entities);
    let record = world.store().read(&key)?;
    Entities::open(Some(chunk), record.as_ref()).map_err(|fault| key.problem(fault))
}

/// A hanging entity can be attached to a block outside the chunk that stores it.
fn add(writer: &ClipWriter, chunk: ChunkPos, mut piece: Piece) -> Result<()> {
    for stray in piece.extras.extract_if(.., |extra| extra.pos.chunk() != chunk) {
        writer.add(stray.pos.chunk(), Piece { extras: vec![stray], ..Piece::default() })?;
    }
    Ok(writer.add(chunk, piece)?)
}

pub(crate) fn piece_of(
    chunk: &Chunk,
    positions: &ChunkMask,
    including: Including,
) -> Result<Piece, Fault> {
    let mut piece = Piece::default();
    for (y, cells) in positions.sections() {
        piece.sections.push((y, chunk.section(y)?.clone(), cells.clone()));
        if including.biomes {
            let areas = chunk.biomes(y)?.into_iter().map(|(biome, area)| (biome.to_string(), area));
            let areas = Vec::from_iter(areas);
            let biome = |pos: BlockPos| areas.iter().find(|(_, area)| area.get(pos.cell()));
            piece.biomes.push((y, BiomeCells::from_fn(|pos| Some(&biome(pos)?.0))));
        }
    }
    let mut add = |role, pos: BlockPos, data: &_| {
        if pos.chunk() == chunk.pos() && positions.contains(pos) {
            piece.extras.push(Extra::new(role, pos, chunk.version(), data));
        }
    };
    chunk.block_entities().iter().for_each(|(&pos, data)| add(Role::BlockEntity, pos, data));
    for (which, role) in [(Ticks::Block, Role::BlockTick), (Ticks::Fluid, Role::FluidTick)] {
        for tick in chunk.ticks(which) {
            position_of(&tick).into_iter().for_each(|pos| add(role, pos, &tick));
        }
    }
    Ok(piece)
}
