//! Putting a selection back as a backup has it.

use chunkwright_chunk::{Chunk, ChunkMask, Fault, Layer, Ticks, position_of};
use chunkwright_edit::{Canvas, Including, Mask, Selection, TouchedChunks, Transaction};
use chunkwright_geom::{ChunkPos, ChunkSet};
use chunkwright_world::{self as world, ChunkCache, Key, World};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::error::{Error, Result};
use super::fit::Target;
use super::import::{ImportOptions, import_layers};
use super::restore_entities::EntityRestorer;
use super::source::{SourceWorld, open_verified};
use super::unusable::Unusable;
use super::within::within;

const IN_PLACE: ChunkPos = ChunkPos::new(0, 0);

/// How to restore.
#[derive(Clone, Debug, Default)]
pub struct RestoreOptions {
    /// What is restored besides blocks.
    pub including: Including,
    /// Which of the backup's blocks come back. With a mask no chunk is written whole.
    pub mask: Option<Mask>,
    /// Whether chunks that the world lacks or cannot read may be written whole.
    pub whole_chunks: bool,
}

/// What a restore did, beside the blocks and entities that the edit's outcome counts.
#[derive(Clone, Debug, Default)]
pub struct Restored {
    /// How many chunks were written whole.
    pub whole_chunks: u64,
    /// How many chunks were compared with the backup's, or were the same to the byte.
    pub compared: u64,
    /// How many of the world's chunks the backup lacks, or has only unfinished.
    pub lacking: u64,
    /// How many entities got a new UUID, since the world has theirs elsewhere.
    pub renewed_uuids: u64,
    /// The backup's chunks that could not be used.
    pub unusable: Unusable,
}

/// What a chunk needs.
enum Need {
    /// Both worlds have the same bytes.
    Same,
    /// It is unfinished in both worlds.
    Nothing,
    Blocks,
    Whole {
        keeps_entities: bool,
    },
}

/// Gives the selected blocks the state and data that they have in `backup`, converted if need be.
/// Chunks whose bytes are the same in both worlds are not inflated.
pub fn restore(
    edit: &mut Transaction<'_>,
    backup: &mut SourceWorld,
    selection: &Selection,
    options: &RestoreOptions,
) -> Result<Restored> {
    let (world, job, height) = (edit.world(), edit.job(), edit.height()?);
    let (dimension, progress) = (job.dimension, job.progress);
    let TouchedChunks { all, partly } =
        backup.chunks_landing_in(dimension, IN_PLACE, (selection, height), progress)?;
    let mut lacking = selection.stored_chunks(world, dimension, progress)?.all;
    lacking.subtract(&all);
    // A mask may look at the chunks around.
    backup.load(dimension, &all.grown(options.mask.is_some().into())?, progress)?;

    let mut restored = Restored { lacking: lacking.len(), ..Restored::default() };
    let [mut painted, mut whole, mut keeping_entities]: [ChunkSet; 3] = Default::default();
    let target = Target::of(world, dimension)?;
    progress.expect(all.len() as usize);
    for region in all.regions() {
        let need_of = |pos: ChunkPos| {
            progress.step()?;
            let is_whole = options.whole_chunks && options.mask.is_none() && !partly.contains(pos);
            let (key, target) = (Key::terrain(dimension, pos), is_whole.then_some(target));
            need(world, backup, &key, target, options.including.entities)
        };
        let chunks = Vec::from_iter(all.in_region(region));
        let needs: Vec<Result<Need>> = chunks.par_iter().copied().map(need_of).collect();
        for (pos, need) in chunks.into_iter().zip(needs) {
            match need {
                Ok(Need::Same) => restored.compared += 1,
                Ok(Need::Nothing) => {}
                Ok(Need::Blocks) => painted.insert(pos),
                Ok(Need::Whole { keeps_entities }) => {
                    whole.insert(pos);
                    keeping_entities.extend(keeps_entities.then_some(pos));
                }
                Err(error) => restored.unusable.add(error)?,
            }
        }
    }

    if !whole.is_empty() {
        let dimension = dimension.clone();
        let options = ImportOptions { dimension, offset: IN_PLACE, overwrite: true, blend: false };
        let imported = import_layers(edit, backup, &whole, &options, &keeping_entities)?;
        (restored.whole_chunks, restored.renewed_uuids) =
            (imported.replaced.chunks, imported.renewed_uuids);
    }
    let restored = paint(edit, backup, &within(selection, painted, height), options, restored)?;
    restored.unusable.check(restored.compared + whole.len())?;
    Ok(restored)
}

/// `whole` is where the backup's chunk may be written whole, if it may. Errors about a chunk are
/// about the backup's.
fn need(
    world: &World,
    backup: &SourceWorld,
    key: &Key,
    whole: Option<Target>,
    with_entities: bool,
) -> Result<Need> {
    let Some(theirs) = backup.read(key)? else { return Ok(Need::Nothing) };
    let (ours, entities) = (world.store().read(key), key.in_layer(Layer::Entities));
    let our_entities = || world.store().read(&entities);
    if ours.as_ref().is_ok_and(|ours| ours.as_ref() == Some(&theirs))
        && (!with_entities || our_entities().ok() == Some(backup.read(&entities)?))
    {
        return Ok(Need::Same);
    }
    let Some(target) = whole else { return Ok(Need::Blocks) };
    let has_record = ours.as_ref().is_ok_and(Option::is_some);
    match ours.and_then(|record| open_verified(world, key, record)) {
        Ok(Some(chunk)) => {
            let open =
                |record| chunkwright_chunk::Entities::open(Some(&chunk), Option::as_ref(&record));
            let has_sound_entities = || our_entities().is_ok_and(|record| open(record).is_ok());
            if !with_entities || has_sound_entities() {
                return Ok(Need::Blocks);
            }
        }
        Ok(None) if has_record && matches!(backup.finished_chunk(key), Ok(None)) => {
            return Ok(Need::Nothing);
        }
        Ok(None) => {}
        Err(world::Error::Chunk(problem)) if matches!(problem.fault, Fault::Damaged(_)) => {}
        Err(world::Error::Chunk(_)) => return Ok(Need::Blocks),
        Err(error) => return Err(error.into()),
    }
    target.open(key, &theirs)?;
    if !with_entities && matches!(our_entities(), Ok(Some(_))) {
        return Ok(Need::Whole { keeps_entities: true });
    }
    backup.read(&entities)?.map(|record| target.open(&entities, &record)).transpose()?;
    Ok(Need::Whole { keeps_entities: false })
}

/// Restores the chunks that both worlds have, block by block, and adds what it did to `restored`.
fn paint(
    edit: &mut Transaction<'_>,
    backup: &SourceWorld,
    selection: &Selection,
    RestoreOptions { including, mask, .. }: &RestoreOptions,
    restored: Restored,
) -> Result<Restored> {
    let (dimension, seed) = (edit.job().dimension, edit.draw_seed());
    let progress = edit.job().progress;
    let around = |mask| {
        Ok::<_, Error>((mask, ChunkCache::new(backup.world(), dimension)?.for_job(progress)))
    };
    let mask = mask.as_ref().map(around).transpose()?;
    let (restored, entities) = (Mutex::new(restored), EntityRestorer::default());
    edit.paint(selection, |canvas| {
        let key = &Key::terrain(dimension, canvas.chunk().pos());
        let read = || -> world::Result<_> {
            let Some(chunk) = backup.finished_chunk(key)? else { return Ok(None) };
            let stored = including.entities.then(|| EntityRestorer::read(backup, key, &chunk));
            Ok(Some((chunk, stored.transpose()?)))
        };
        let (old, old_entities) = match read() {
            Ok(Some(found)) => found,
            Ok(None) => {
                restored.lock().lacking += 1;
                return Ok(());
            }
            Err(world::Error::Chunk(problem)) => {
                restored.lock().unusable.add_theirs(problem);
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        restored.lock().compared += 1;
        let mut wanted = canvas.writable().clone();
        wanted.keep_sections(old.height().sections());
        if let Some((mask, around)) = &mask {
            wanted = mask.passing(around, (key, &old), &wanted, seed)?;
        }
        restore_blocks(canvas, key, &old, &wanted)?;
        if including.biomes {
            restore_biomes(canvas, key, &old, &wanted)?;
        }
        old_entities.map_or(Ok(()), |old| entities.clear(canvas, &old))
    })?;
    let mut restored = restored.into_inner();
    restored.renewed_uuids += entities.add_missing(edit, selection)?;
    Ok(restored)
}

pub(crate) fn restore_blocks(
    canvas: &mut Canvas<'_>,
    key: &Key,
    old: &Chunk,
    wanted: &ChunkMask,
) -> chunkwright_edit::Result<()> {
    let differing = &canvas.chunk().differences(old).map_err(|fault| key.problem(fault))? & wanted;
    for (y, cells) in differing.sections() {
        canvas.write(y, old.section(y).map_err(|fault| key.problem(fault))?, cells)?;
    }
    canvas.empty_block_entities(|pos| differing.contains(pos));
    for (&pos, data) in old.block_entities().iter().filter(|(pos, _)| differing.contains(**pos)) {
        let mut data = data.clone();
        canvas.reset_foreign_times(&mut data);
        canvas.set_block_entity_from(pos, data, old.version())?;
    }
    for which in Ticks::ALL {
        for tick in old.ticks(which) {
            if position_of(&tick).is_some_and(|pos| differing.contains(pos)) {
                canvas.add_tick(which, tick);
            }
        }
    }
    Ok(())
}

pub(crate) fn restore_biomes(
    canvas: &mut Canvas<'_>,
    key: &Key,
    old: &Chunk,
    wanted: &ChunkMask,
) -> chunkwright_edit::Result<()> {
    let differing = canvas.chunk().biome_differences(old).map_err(|fault| key.problem(fault))?;
    for (y, cells) in (&differing & wanted).sections() {
        for (biome, area) in old.biomes(y).map_err(|fault| key.problem(fault))? {
            let area = area & cells;
            if !area.is_empty() {
                canvas.set_biome(y, biome, &area)?;
            }
        }
    }
    Ok(())
}
