//! Finding the region files that must be repaired before their chunks are deleted or rewritten.
//!
//! Such a change writes the file anew from the chunks that its header lists. The chunks whose
//! entries were zeroed would be dropped, and neither an undo nor a repair could bring them back.

use std::path::Path;

use chunkwright_chunk::Layer;
use chunkwright_edit::Transaction;
use chunkwright_fs::{Disk, DiskFile};
use chunkwright_geom::ChunkSet;
use chunkwright_world::{DimensionId, Progress, RegionImage, RegionKey, Result, SLOTS, World};

use super::scan::Scan;
use super::zeroed::EmptySlots;

/// Each slot has a location and a timestamp, of four bytes each.
const HEADER_BYTES: usize = SLOTS * 8;

/// The chunks whose file of terrain has a partly zeroed header.
#[derive(Debug, Default)]
pub(crate) struct PartlyZeroed {
    pub(crate) chunks: ChunkSet,
    /// One for each such file.
    pub(crate) warnings: Vec<String>,
}

impl PartlyZeroed {
    /// Looks among `chunks`. Of a healthy file it usually reads only the header.
    pub(crate) fn among(
        world: &World,
        dimension: &DimensionId,
        chunks: &ChunkSet,
        progress: &Progress,
    ) -> Result<Self> {
        let mut found = Self::default();
        for region in chunks.regions() {
            progress.check()?;
            let file = RegionKey { dimension: dimension.clone(), layer: Layer::Terrain, region };
            let path = world.store().region_path(&file)?;
            if !is_suspect(&path)? {
                continue;
            }
            let scan = Scan::new(world, file, Disk::read(&path)?, progress)?;
            if !EmptySlots::of(&scan, &scan).zeroed.is_empty() {
                found.chunks.extend(chunks.in_region(region));
                found.warnings.push(format!(
                    "the chunks of {} are left as they are, since a part of its header is zeroed; \
                     run `repair` first",
                    path.display()
                ));
            }
        }
        Ok(found)
    }
}

/// Those of `chunks` that are not [`PartlyZeroed`]. The edit warns of the others.
pub(crate) fn skip_partly_zeroed(
    edit: &mut Transaction<'_>,
    chunks: &ChunkSet,
) -> Result<ChunkSet> {
    let (job, mut others) = (edit.job(), chunks.clone());
    let zeroed = PartlyZeroed::among(edit.world(), job.dimension, chunks, job.progress)?;
    others.subtract(&zeroed.chunks);
    for warning in zeroed.warnings {
        edit.warn(warning);
    }
    Ok(others)
}

/// Whether the header lists some chunks, and has a timestamp for one that it does not list. The
/// store itself refuses to update a file that lists none.
fn is_suspect(path: &Path) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let header = DiskFile::read_only(path)?.read_part(0, HEADER_BYTES)?;
    let header = RegionImage::new(header.unwrap_or_default());
    Ok((0..SLOTS).any(|slot| header.entry(slot).is_some())
        && (0..SLOTS).any(|slot| header.entry(slot).is_none() && header.timestamp(slot) != 0))
}
