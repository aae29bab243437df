//! Copying a region file without its unused sectors.

use super::{EXTERNAL, Header, LENGTH_BYTES, Region, SECTOR, SLOTS, external_path, position_of};
use crate::Result;
use chunkwright_chunk::Layer;
use chunkwright_fs::{Error as FileError, folder_of};
use chunkwright_geom::ChunkPos;
use std::path::{Path, PathBuf};

/// Some chunks of a region file, with their timestamps and without gaps between them.
#[derive(Debug)]
pub struct CompactRegion {
    /// The contents of the new file.
    pub bytes: Vec<u8>,
    /// How many chunks the old file lists.
    pub listed: u64,
    /// How many the new file holds.
    pub kept: u64,
    /// The chunks that were to be kept, but whose header entry leads to no record.
    pub damaged: Vec<ChunkPos>,
    /// The names of the `.mcc` files that belong beside the new file.
    pub external: Vec<PathBuf>,
}

impl CompactRegion {
    /// Copies the chunks that `keep` picks from the region file at `path`, without inflating any.
    pub fn read(path: &Path, layer: Layer, keep: impl Fn(ChunkPos) -> bool) -> Result<Self> {
        let misnamed = || FileError::damaged(path, "it does not have a region file's name");
        let pos = position_of(path).ok_or_else(misnamed)?;
        let region = Region::open(folder_of(path), layer, pos)?;
        let region = region.map_err(|fault| fault.at(path.to_owned()))?.ok_or_else(misnamed)?;
        let mut header = Header::empty();
        let (bytes, damaged, external) = (header.0.clone(), Vec::new(), Vec::new());
        let mut this = Self { bytes, listed: 0, kept: 0, damaged, external };
        for slot in 0..SLOTS {
            let Some(sectors) = region.header.sectors(slot) else { continue };
            this.listed += 1;
            let chunk = pos.chunk(slot);
            if !keep(chunk) {
                continue;
            }
            let record = region.read_sectors(&sectors, usize::MAX)?;
            let Ok((length, scheme)) = region.check(&sectors, &record) else {
                this.damaged.push(chunk);
                continue;
            };
            if scheme & EXTERNAL != 0 {
                this.external.push(external_path(Path::new(""), chunk));
            }
            let start = this.bytes.len() / SECTOR;
            this.bytes.extend_from_slice(&record[..LENGTH_BYTES + length]);
            this.bytes.resize(this.bytes.len().next_multiple_of(SECTOR), 0);
            header.set_sectors(slot, start..this.bytes.len() / SECTOR);
            header.set_timestamp(slot, region.header.timestamp(slot));
            this.kept += 1;
        }
        this.bytes[..header.0.len()].copy_from_slice(&header.0);
        Ok(this)
    }
}
