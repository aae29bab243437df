//! Which sectors of a region file are in use, and writing to the others.

use super::{HEADER_SECTORS, LENGTH_BYTES, Region, SECTOR, SLOTS};
use crate::Result;
use chunkwright_chunk::Record;
use chunkwright_fs::{DiskFile, GrowingFile};
use std::collections::BTreeMap;
use std::ops::Range;

/// Neighbouring records are written together, up to about this many bytes.
const BATCH: usize = 256 << 10;

/// The timestamp that marks an entry whose sectors overlapped another's. Once the other has moved,
/// nothing else shows that this entry is damaged. As a date it is older than any region file.
pub(super) const OVERLAP_MARK: u32 = u32::from_be_bytes(*b"LOST");

/// What a region file holds before an update.
#[derive(Default)]
pub(super) struct Occupancy {
    /// The scheme of the record in each slot that has a sound one.
    pub(super) schemes: BTreeMap<usize, u8>,
    /// The sectors that must not be written, in order.
    pub(super) taken: Vec<Range<usize>>,
    /// The slots whose sectors overlap those of another slot.
    pub(super) sharing: Vec<usize>,
    pub(super) damaged: bool,
}

impl Occupancy {
    pub(super) fn of(region: &Region) -> Result<Self> {
        let mut this = Self { damaged: region.is_partly_zeroed()?, ..Self::default() };
        for slot in 0..SLOTS {
            let Some(sectors) = region.header.sectors(slot) else { continue };
            match region.check(&sectors, &region.read_sectors(&sectors, LENGTH_BYTES + 1)?) {
                Ok((_, scheme)) => drop(this.schemes.insert(slot, scheme)),
                Err(_) => this.damaged = true,
            }
            this.damaged |= region.header.timestamp(slot) == OVERLAP_MARK;
            this.taken.push(sectors);
        }
        this.taken.sort_by_key(|sectors| sectors.start);
        if this.taken.windows(2).any(|pair| pair[0].end > pair[1].start) {
            let is_shared = |ours: Range<usize>| {
                let meets =
                    |other: &&Range<usize>| other.start < ours.end && ours.start < other.end;
                this.taken.iter().filter(meets).count() > 1
            };
            let shares = |&slot: &usize| region.header.sectors(slot).is_some_and(is_shared);
            (this.sharing, this.damaged) = ((0..SLOTS).filter(shares).collect(), true);
        }
        if this.damaged {
            // Sectors that look free may hold the chunk that a damaged entry used to point to.
            this.taken.insert(0, 0..region.size.div_ceil(SECTOR as u64) as usize);
        }
        Ok(this)
    }
}

/// Allocates free sectors and writes them.
pub(super) struct Sectors {
    file: GrowingFile,
    /// In order. The last one has no end.
    free: Vec<Range<usize>>,
    batch: Vec<u8>,
    batch_start: usize,
}

impl Sectors {
    pub(super) fn new(file: DiskFile, taken: Vec<Range<usize>>) -> Self {
        let mut free = Vec::new();
        let mut start = HEADER_SECTORS;
        for sectors in taken {
            if start < sectors.start {
                free.push(start..sectors.start);
            }
            start = start.max(sectors.end);
        }
        free.push(start..usize::MAX);
        Self { file: GrowingFile::new(file), free, batch: Vec::new(), batch_start: 0 }
    }

    pub(super) fn put_record(&mut self, record: &Record) -> Result<Range<usize>> {
        let bytes = record.as_bytes();
        self.put(&[&(bytes.len() as u32).to_be_bytes(), bytes])
    }

    pub(super) fn put(&mut self, parts: &[&[u8]]) -> Result<Range<usize>> {
        let count = parts.iter().map(|part| part.len()).sum::<usize>().div_ceil(SECTOR);
        let gap = self.free.iter_mut().find(|gap| gap.len() >= count);
        let gap = gap.expect("the last gap has no end");
        let start = gap.start;
        gap.start += count;
        if start != self.batch_start + self.batch.len() / SECTOR || self.batch.len() >= BATCH {
            self.write_batch()?;
            self.batch_start = start;
        }
        parts.iter().for_each(|part| self.batch.extend_from_slice(part));
        self.batch.resize(self.batch.len().next_multiple_of(SECTOR), 0);
        Ok(start..start + count)
    }

    fn write_batch(&mut self) -> Result<()> {
        if !self.batch.is_empty() {
            self.file.write_at(&self.batch, (self.batch_start * SECTOR) as u64)?;
            self.batch.clear();
        }
        Ok(())
    }

    /// Writes what is left, and pads the file to whole sectors.
    pub(super) fn finish(mut self) -> Result<GrowingFile> {
        self.write_batch()?;
        self.file.pad_to(SECTOR as u64)?;
        Ok(self.file)
    }
}
