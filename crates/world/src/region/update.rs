//! Changing a region file so that the game can read it at every moment.
//!
//! All that needs room on the disk happens first, where the game does not look: in free sectors,
//! or in a draft of the whole file. Publishing is then one rename or one write of the header.

use super::{
    EXTERNAL, HEADER_SECTORS, Header, LENGTH_BYTES, Region, SECTOR, SLOTS, external_path,
    region_path,
};
use crate::{Extent, Result};
use chunkwright_chunk::{Layer, Record};
use chunkwright_fs::{Disk, DiskFile, Error as FileError, GrowingFile, folder_of};
use chunkwright_geom::RegionPos;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Neighbouring records are written together, up to about this many bytes.
const BATCH: usize = 256 << 10;

/// The timestamp of an entry that has shared sectors with another. Once that one has moved, nothing
/// else shows that this entry is damaged. As a date it lies before the first region file.
const ASTRAY: u32 = u32::from_be_bytes(*b"LOST");

/// New chunks for one region, on disk but not yet to be seen.
#[derive(Debug)]
pub(crate) struct Update {
    disk: Disk,
    path: PathBuf,
    /// The header to write in place; `None` where the whole file is drafted.
    header: Option<Header>,
    /// Files with a draft. They are published from the last back: `.mcc` files before their region.
    drafts: Vec<PathBuf>,
    /// `.mcc` files that the new header no longer needs.
    obsolete: Vec<PathBuf>,
}

impl Update {
    /// Writes and syncs `changes`, which are by slot. `None` removes a chunk.
    pub(crate) fn prepare(
        disk: &Disk,
        folder: &Path,
        layer: Layer,
        pos: RegionPos,
        changes: &BTreeMap<usize, Option<Extent>>,
    ) -> Result<Self> {
        let mut path = region_path(folder, pos);
        let old = Region::open(folder, layer, pos)?.map_err(|fault| fault.at(path.clone()))?;
        if path.is_symlink() {
            // A draft must replace the file that the link points to, and not the link.
            path = path.canonicalize().map_err(FileError::io("open", &path))?;
        }
        let survey = old.as_ref().map(Occupancy::of).transpose()?.unwrap_or_default();
        // Bytes that a damaged entry has lost track of would not reach a new file.
        let anew = !survey.damaged && is_rewritten(changes.len(), survey.schemes.len());
        let mut header = old.as_ref().map_or_else(Header::empty, |old| old.header.clone());
        survey.sharing.iter().for_each(|&slot| header.set_timestamp(slot, ASTRAY));
        let mut update =
            Self { disk: disk.clone(), path, header: None, drafts: vec![], obsolete: vec![] };

        let mut sectors = if anew {
            update.drafts.push(update.path.clone());
            Sectors::new(disk.draft(&update.path)?, Vec::new())
        } else {
            // After a failure or a crash, sectors may be free only by a header that is not durable.
            let file = disk.open(&update.path)?;
            file.sync()?;
            Sectors::new(file, survey.taken)
        };
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
        for slot in 0..SLOTS {
            if let Some(change) = changes.get(&slot) {
                let record = change.as_ref().map(Extent::load).transpose()?;
                let external = external_path(folder, pos.chunk(slot));
                let record = update.externalise(record, external, survey.schemes.get(&slot))?;
                header.set_timestamp(slot, now);
                let place = record.map(|record| sectors.put_record(&record)).transpose()?;
                header.set_sectors(slot, place.unwrap_or_default());
            } else if anew && let (Some(old), Some(place)) = (&old, header.sectors(slot)) {
                header.set_sectors(slot, sectors.put(&[&old.read_sectors(&place, usize::MAX)?])?);
            }
        }
        let mut file = sectors.finish()?;
        if anew {
            file.write_at(&header.0, 0)?;
        } else {
            update.header = Some(header);
        }
        file.sync()?;
        Ok(update)
    }

    /// The bytes that [`prepare`](Self::prepare) takes on the disk, if it finds no free sectors.
    /// `sizes` has the length of each changed record, by slot.
    pub(crate) fn room_needed(old: Option<&Region>, sizes: &BTreeMap<usize, u32>) -> u64 {
        let padded = |&size: &u32| (LENGTH_BYTES + size as usize).next_multiple_of(SECTOR) as u64;
        let changed: u64 = sizes.values().map(padded).sum();
        let stored = || (0..SLOTS).filter_map(|slot| Some((slot, old?.stored_size(slot)?)));
        if !is_rewritten(sizes.len(), stored().count()) {
            return changed;
        }
        let kept = stored().filter(|(slot, _)| !sizes.contains_key(slot)).map(|(_, size)| size);
        (HEADER_SECTORS * SECTOR) as u64 + changed + kept.sum::<u64>()
    }

    /// Lets the game see the new chunks.
    pub(crate) fn publish(&mut self) -> Result<()> {
        while let Some(path) = self.drafts.last() {
            self.disk.publish(path)?;
            if *path != self.path {
                self.disk.sync_folder(folder_of(path))?;
            }
            self.drafts.pop();
        }
        // Should this write be torn, each entry is the old one or the new, and both are whole.
        match &self.header {
            Some(header) => Ok(self.disk.open(&self.path)?.write_at(&header.0, 0)?),
            None => Ok(()),
        }
    }

    /// Makes what was published durable. Only then may its old sectors be used again.
    pub(crate) fn settle(&self) -> Result<()> {
        match self.header {
            Some(_) => self.disk.open(&self.path)?.sync()?,
            None => self.disk.sync_folder(folder_of(&self.path))?,
        }
        Ok(self.obsolete.iter().try_for_each(|path| self.disk.remove(path))?)
    }

    /// Drafts a `.mcc` file for an oversized record, and gives what the region should hold.
    fn externalise(
        &mut self,
        record: Option<Record>,
        path: PathBuf,
        old_scheme: Option<&u8>,
    ) -> Result<Option<Record>> {
        let external = old_scheme.filter(|&id| id & EXTERNAL != 0).map(|id| id & !EXTERNAL);
        let mut record = match record {
            Some(record) if record.is_oversized() => record,
            small => {
                self.obsolete.extend(external.map(|_| path));
                return Ok(small);
            }
        };
        // The file and the stub that names its scheme cannot change at the same moment.
        if let Some(scheme) = external.filter(|&id| id != record.scheme() && Record::is_scheme(id))
            && let Ok(nbt) = record.inflate()
        {
            record = Record::compress(scheme, &nbt);
        }
        self.drafts.push(path.clone());
        let draft = self.disk.draft(&path)?;
        draft.write_at(record.data(), 0)?;
        draft.sync()?;
        Ok(Some(Record::from_bytes(vec![record.scheme() | EXTERNAL])))
    }
}

impl Drop for Update {
    fn drop(&mut self) {
        self.drafts.iter().for_each(|path| self.disk.discard_draft(path));
    }
}

/// Whether so many of a file's chunks change that it is written anew, and not in place.
fn is_rewritten(changed: usize, stored: usize) -> bool {
    changed * 2 > stored
}

/// What a region file holds before an update.
#[derive(Default)]
struct Occupancy {
    /// The scheme of the record in each slot that has a sound one.
    schemes: BTreeMap<usize, u8>,
    /// The sectors that must not be written, in order.
    taken: Vec<Range<usize>>,
    /// The slots whose sectors are another's too.
    sharing: Vec<usize>,
    damaged: bool,
}

impl Occupancy {
    fn of(region: &Region) -> Result<Self> {
        let mut this = Self::default();
        for slot in 0..SLOTS {
            let Some(sectors) = region.header.sectors(slot) else { continue };
            match region.check(&sectors, &region.read_sectors(&sectors, LENGTH_BYTES + 1)?) {
                Ok((_, scheme)) => drop(this.schemes.insert(slot, scheme)),
                Err(_) => this.damaged = true,
            }
            this.damaged |= region.header.timestamp(slot) == ASTRAY;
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

/// Hands out free sectors and writes them.
struct Sectors {
    file: GrowingFile,
    /// In order. The last one has no end.
    free: Vec<Range<usize>>,
    batch: Vec<u8>,
    batch_start: usize,
}

impl Sectors {
    fn new(file: DiskFile, taken: Vec<Range<usize>>) -> Self {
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

    fn put_record(&mut self, record: &Record) -> Result<Range<usize>> {
        let bytes = record.as_bytes();
        self.put(&[&(bytes.len() as u32).to_be_bytes(), bytes])
    }

    fn put(&mut self, parts: &[&[u8]]) -> Result<Range<usize>> {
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
    fn finish(mut self) -> Result<GrowingFile> {
        self.write_batch()?;
        self.file.pad_to(SECTOR as u64)?;
        Ok(self.file)
    }
}
