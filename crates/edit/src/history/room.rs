//! Refusing a change that the disk has no room for, before any of it is saved.

use super::CassetteStore;
use crate::Result;
use crate::cassette::Frames;
use chunkwright_world::{Access, Spool, World};
use std::sync::Arc;

/// Files take whole blocks of about this size.
const BLOCK: u64 = 4096;

/// Fails unless saving these cassettes, which together make the change `net`, fits on the disks of
/// the history and of the world. A cassette that has outgrown memory has taken its room already.
pub(crate) fn check_room<'a>(
    world: &World,
    cassette_store: &CassetteStore,
    cassettes: impl IntoIterator<Item = &'a Arc<Spool>>,
    net: &Frames,
) -> Result<()> {
    if world.access() == Access::Read {
        return Ok(());
    }
    let unwritten = cassettes.into_iter().filter(|spool| spool.is_in_memory());
    let history = unwritten.map(|spool| spool.size()).sum::<u64>().next_multiple_of(BLOCK);
    let regions = world.store().room_to_flush(&net.results())?;
    let (disk, root) = (world.store().disk(), world.folder().root());
    if cassette_store.folder().starts_with(root) {
        return Ok(disk.room(root)?.require(history + regions)?);
    }
    disk.room(cassette_store.folder())?.require(history)?;
    Ok(disk.room(root)?.require(regions)?)
}
