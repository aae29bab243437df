//! A region file's bytes in memory, for finding and repairing damage.

use super::{EXTERNAL, HEADER_SECTORS, Header, LENGTH_BYTES, MAX_SECTORS, SECTOR};
use super::{external_path, record_prefix};
use chunkwright_chunk::{Fault, Record};
use chunkwright_geom::ChunkPos;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The contents of a region file, which may be damaged in any way.
#[derive(Clone, Debug)]
pub struct RegionImage {
    bytes: Vec<u8>,
    header: Header,
}

/// What some sectors of a region file hold.
#[derive(Clone, Debug)]
pub enum StoredRecord {
    /// The whole record.
    Inline(Record),
    /// A stub with the compression scheme of a record whose data lies in a `.mcc` file.
    External(u8),
}

impl RegionImage {
    /// Wraps a file's bytes. A header that is cut short is read as if it listed nothing.
    pub fn new(bytes: Vec<u8>) -> Self {
        let header = bytes.get(..HEADER_SECTORS * SECTOR);
        Self { header: header.map_or_else(Header::empty, |it| Header(it.to_vec())), bytes }
    }

    /// Makes a file without unused sectors from slots, each with its timestamp and its record. An
    /// [oversized](Record::is_oversized) record gets only its stub.
    pub fn assemble<'a>(slots: impl IntoIterator<Item = (usize, u32, &'a Record)>) -> Self {
        let mut header = Header::empty();
        let mut bytes = header.0.clone();
        for (slot, timestamp, record) in slots {
            let (start, stub) = (bytes.len() / SECTOR, [record.scheme() | EXTERNAL]);
            let stored = if record.is_oversized() { &stub } else { record.as_bytes() };
            bytes.extend((stored.len() as u32).to_be_bytes());
            bytes.extend(stored);
            bytes.resize(bytes.len().next_multiple_of(SECTOR), 0);
            header.set_sectors(slot, start..bytes.len() / SECTOR);
            header.set_timestamp(slot, timestamp);
        }
        bytes[..header.0.len()].copy_from_slice(&header.0);
        Self { bytes, header }
    }

    /// The `.mcc` file of a chunk of the region file at `region`.
    pub fn external_path(region: &Path, chunk: ChunkPos) -> PathBuf {
        external_path(chunkwright_fs::folder_of(region), chunk)
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether the file ends inside its header. A file of no bytes is a valid empty one.
    pub fn is_truncated(&self) -> bool {
        (1..self.header.0.len()).contains(&self.bytes.len())
    }

    /// The sectors after the header.
    pub fn body(&self) -> Range<usize> {
        HEADER_SECTORS..self.bytes.len().div_ceil(SECTOR)
    }

    /// The sectors that the header gives a slot, or `None` if the slot is empty.
    pub fn entry(&self, slot: usize) -> Option<Range<usize>> {
        self.header.sectors(slot)
    }

    /// The header's timestamp for a slot, which an empty one may have too.
    pub fn timestamp(&self, slot: usize) -> u32 {
        self.header.timestamp(slot)
    }

    /// The record in these sectors, with the sectors that it really fills.
    pub fn record_in(&self, sectors: &Range<usize>) -> Result<(StoredRecord, Range<usize>), Fault> {
        let bytes = self.sectors(sectors);
        let (length, scheme) = record_prefix(sectors, bytes, bytes.len())?;
        let end = LENGTH_BYTES + length;
        let record = match scheme & EXTERNAL {
            0 => StoredRecord::Inline(Record::from_bytes(bytes[LENGTH_BYTES..end].to_vec())),
            _ => StoredRecord::External(scheme & !EXTERNAL),
        };
        Ok((record, sectors.start..sectors.start + end.div_ceil(SECTOR)))
    }

    /// The record that starts at a sector, if that has a possible length and a known scheme.
    pub fn record_at(&self, sector: usize) -> Option<(StoredRecord, Range<usize>)> {
        let sectors = sector..sector + MAX_SECTORS;
        let scheme = self.sectors(&sectors).get(LENGTH_BYTES)? & !EXTERNAL;
        Record::is_scheme(scheme).then(|| self.record_in(&sectors).ok())?
    }

    /// All the bytes of these sectors as a record, whatever length it states.
    pub fn record_filling(&self, sectors: &Range<usize>) -> Option<Record> {
        Some(Record::from_bytes(self.sectors(sectors).get(LENGTH_BYTES..)?.to_vec()))
    }

    fn sectors(&self, sectors: &Range<usize>) -> &[u8] {
        let offset = |sector: usize| sector.saturating_mul(SECTOR).min(self.bytes.len());
        &self.bytes[offset(sectors.start)..offset(sectors.end)]
    }
}
