//! Deleting chunks, so that the game generates them anew.

use chunkwright_chunk::Layer;
use chunkwright_edit::{Replaced, Result, Selection, TouchedChunks, Transaction, stored_chunks};
use chunkwright_geom::ChunkSet;
use chunkwright_world::DimensionId;

/// What [`delete`] did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deleted {
    /// The counts of chunks and bytes.
    pub replaced: Replaced,
    /// How many of the chunks were only partly selected.
    pub partly_selected: u64,
    /// Whether the End is now empty, and its dragon fight was reset.
    pub dragon_fight_reset: bool,
}

/// Deletes every layer of the chunks that a selection touches. That includes entities and points of
/// interest whose terrain is missing.
pub fn delete(edit: &mut Transaction<'_>, selection: &Selection) -> Result<Deleted> {
    let (world, job, height) = (edit.world(), edit.job(), edit.height()?);
    let mut stored = ChunkSet::new();
    for layer in Layer::GAME {
        for region in world.store().regions(job.dimension, layer)? {
            job.progress.check()?;
            if selection.may_touch(region.bounds(height)) {
                let chunks = world.store().chunks(job.dimension, layer, region)?;
                stored.extend(chunks.into_iter().map(|(chunk, _)| chunk));
            }
        }
    }
    let TouchedChunks { all, partly } = selection.chunks_among(&stored, height, job.progress)?;
    let skipped = edit.skipped();
    let replaced = edit.delete_chunks(&all)?;
    let mut dragon_fight_reset = false;
    if *job.dimension == DimensionId::end() && replaced.chunks > 0 && edit.skipped() == skipped {
        let mut left = stored_chunks(world, job.dimension, Layer::Terrain)?;
        left.subtract(&all);
        dragon_fight_reset = left.is_empty() && reset_dragon_fight(edit)?;
    }
    Ok(Deleted {
        replaced,
        partly_selected: edit.wholly_in_zones(&partly)?.len(),
        dragon_fight_reset,
    })
}

/// Removes what the game remembers of the fight, and says whether there was anything.
fn reset_dragon_fight(edit: &mut Transaction<'_>) -> Result<bool> {
    let folder = edit.world().folder();
    let Some(end) = folder.dimensions().iter().find(|it| it.id == DimensionId::end()) else {
        return Ok(false);
    };
    // From 26.1 it is a file of its own.
    let file = end.path.join("data/minecraft/ender_dragon_fight.dat");
    let mut was_reset = edit.read_file(&file)?.is_some();
    edit.write_file(&file, None)?;

    // Under Bukkit, only the `level.dat` in the End's own folder counts.
    let home = folder.level_folders().find(|it| end.path.starts_with(it));
    let path = home.unwrap_or(folder.root()).join("level.dat");
    let Some(mut root) = edit.read_dat(&path)? else { return Ok(was_reset) };
    for holder in [&["Data"][..], &["Data", "DimensionData", "1"]] {
        let holder = holder.iter().try_fold(&mut root, |outer, key| outer.compound_mut(key));
        // The game logs an error if the compound is missing, and takes an empty one for a new fight.
        if let Some(fight) = holder.and_then(|it| it.compound_mut("DragonFight")) {
            was_reset |= !std::mem::take(fight).is_empty();
        }
    }
    edit.write_dat(&path, &root)?;
    Ok(was_reset)
}
