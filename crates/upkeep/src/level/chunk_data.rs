//! Reading and replacing the data of one block or one entity.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::entity;
use chunkwright_edit::{Canvas, Error, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_nbt::{Compound, List};
use chunkwright_world::{DimensionId, Key, World};

/// The block at a position, its block entity if it has one, and the version of their chunk. `None`
/// if there is no finished chunk.
pub fn read_block_data(
    world: &World,
    dimension: &DimensionId,
    position: BlockPos,
) -> Result<Option<(BlockState, Option<Compound>, DataVersion)>> {
    let key = Key::terrain(dimension, position.chunk());
    let Some(chunk) = world.open_chunk(&key, world.store().read(&key)?.as_ref())? else {
        return Ok(None);
    };
    let block = chunk.block(position).map_err(|fault| key.problem(fault))?;
    Ok(Some((block, chunk.block_entities().get(&position).cloned(), chunk.version())))
}

/// Replaces the block entity at a position with `data`, which is of its chunk's version.
pub fn write_block_data(
    edit: &mut Transaction<'_>,
    position: BlockPos,
    data: &Compound,
) -> Result<()> {
    edit.paint(&only(position), |canvas| {
        // A sandbox commits only the cells that were written.
        let y = position.section().y;
        canvas.write(y, canvas.section(y)?, canvas.selected().section(y))?;
        canvas.set_block_entity(position, data.clone());
        Ok(())
    })
}

/// Replaces the entity `old`, which may be a passenger, with `new`. `anchor` is that of the entity
/// that carries it, or its own.
///
/// Gives `false` if its new `Pos` lies where no entity can be added. The edit must then be given up.
pub fn replace_entity(
    edit: &mut Transaction<'_>,
    anchor: BlockPos,
    [old, new]: [&Compound; 2],
    version: DataVersion,
) -> Result<bool> {
    let destination = entity::block_of(new).filter(|&it| Some(it) != entity::block_of(old));
    let has_left = AtomicBool::new(false);
    edit.paint(&only(anchor), |canvas| {
        let mut is_found = false;
        canvas.replace_entities(|_, root| {
            if is_found {
                return None;
            }
            let mut root = root.clone();
            let leaves = destination.is_some() && root == *old;
            is_found = replace_in(&mut root, old, new);
            has_left.store(leaves, Relaxed);
            is_found.then(|| if leaves { Vec::new() } else { vec![root] })
        })?;
        let is_stale = !is_found && canvas.writable().contains(anchor);
        if is_stale { Err(Error::StaleRead) } else { Ok(()) }
    })?;
    let Some(destination) = destination.filter(|_| has_left.load(Relaxed)) else { return Ok(true) };
    let has_arrived = AtomicBool::new(false);
    edit.paint(&only(Canvas::entity_anchor(new, destination.chunk(), edit.height()?)), |canvas| {
        has_arrived.store(canvas.add_entity(new.clone(), version)?, Relaxed);
        Ok(())
    })?;
    Ok(has_arrived.into_inner())
}

/// Replaces `old` if it is `entity` or rides it, and says whether it did.
fn replace_in(entity: &mut Compound, old: &Compound, new: &Compound) -> bool {
    if entity == old {
        entity.clone_from(new);
        return true;
    }
    let mut passengers = entity.list_mut("Passengers").into_iter().flat_map(List::compounds_mut);
    passengers.any(|passenger| replace_in(passenger, old, new))
}

fn only(position: BlockPos) -> Selection {
    Selection::new(Bounds::new(position, position))
}
