//! Changing a region file so that the game can read it at every moment.
//!
//! Everything that needs disk space is written first, where the game does not read it: to free
//! sectors, or to a draft of the whole file. Publishing is then one rename or one write of the
//! header.

use super::sectors::{OVERLAP_MARK, Occupancy, Sectors};
use super::slot::DamagedEntry;
use super::{
    EXTERNAL, HEADER_SECTORS, Header, LENGTH_BYTES, Region, RegionRecords, SECTOR, SLOTS,
    external_path,
};
use crate::{Extent, Result};
use chunkwright_chunk::Record;
use chunkwright_fs::{Disk, DiskFile, Error as FileError, folder_of};
use chunkwright_geom::RegionPos;
use std::path::PathBuf;

/// A sector past the end of any real file.
const PAST_THE_END: usize = 0xff_ff00;

/// A change to one file that is written to the disk but not yet visible.
#[derive(Debug)]
pub(crate) struct Update {
    disk: Disk,
    path: PathBuf,
    publication: Publication,
    /// The files that have a draft. They are published in reverse order, so `.mcc` files precede
    /// their region.
    drafts: Vec<PathBuf>,
    /// `.mcc` files that the new header no longer needs.
    obsolete: Vec<PathBuf>,
}

/// How the new contents are made visible.
#[derive(Debug)]
enum Publication {
    /// Its draft takes its place.
    Rename,
    /// This header is written in place.
    Header(Header),
    Remove,
}

impl Update {
    /// Writes and syncs the new contents of any file, or prepares to remove it. `None` if there is
    /// nothing to do.
    pub(crate) fn of_file(
        disk: &Disk,
        path: PathBuf,
        contents: Option<&Extent>,
    ) -> Result<Option<Self>> {
        let Some(contents) = contents else {
            return Ok(path.exists().then(|| Self::new(disk, path, Publication::Remove)));
        };
        let mut update = Self::new(disk, link_target(path)?, Publication::Rename);
        let draft = update.draft()?;
        draft.write_at(&contents.load_bytes()?, 0)?;
        draft.sync()?;
        Ok(Some(update))
    }

    /// Writes and syncs `changes` to the region `old`, which is the file at `path` unless that
    /// `is_replaced` by it. `None` if there is nothing to do.
    pub(crate) fn of_records(
        disk: &Disk,
        path: PathBuf,
        pos: RegionPos,
        old: Option<&Region>,
        is_replaced: bool,
        changes: &RegionRecords,
    ) -> Result<Option<Self>> {
        let plan = Plan::new(old, changes);
        if plan.written + plan.removed == 0 && !is_replaced {
            return Ok(None);
        }
        let (folder, is_link) = (folder_of(&path).to_owned(), path.is_symlink());
        let occupancy = old.map(Occupancy::of).transpose()?.unwrap_or_default();
        let external = |slot| external_path(&folder, pos.chunk(slot));
        let mut update = Self::new(disk, link_target(path)?, Publication::Rename);
        let has_unlisted = old.map_or(Ok(false), Region::is_partly_zeroed)?;
        let is_emptied = plan.is_emptied() && !has_unlisted;
        if is_emptied && !is_link {
            let stubs = occupancy.schemes.iter().filter(|(_, scheme)| *scheme & EXTERNAL != 0);
            update.obsolete.extend(stubs.map(|(&slot, _)| external(slot)));
            update.publication = Publication::Remove;
            return Ok(update.path.exists().then_some(update));
        }
        // A damaged file is updated in place, since a rewrite would drop the sectors that no entry
        // names.
        let anew = is_emptied || !occupancy.damaged && plan.is_rewritten();
        let mut header = old.map_or_else(Header::empty, |old| old.header.clone());
        occupancy.sharing.iter().for_each(|&slot| header.set_timestamp(slot, OVERLAP_MARK));

        let mut sectors = match old.filter(|_| !anew) {
            None => Sectors::new(update.draft()?, Vec::new()),
            Some(old) if is_replaced => {
                let (draft, all) = (update.draft()?, 0..old.size.div_ceil(SECTOR as u64) as usize);
                draft.write_at(&old.read_sectors(&all, usize::MAX)?, 0)?;
                Sectors::new(draft, occupancy.taken)
            }
            Some(_) => {
                // After a failure or a crash the header may not be durable yet, so sync before
                // reusing the sectors that it frees.
                let file = disk.open(&update.path)?;
                file.sync()?;
                Sectors::new(file, occupancy.taken)
            }
        };
        let mut dangling = Vec::new();
        for slot in 0..SLOTS {
            let Some(change) = changes.get(slot) else {
                if anew && let (Some(old), Some(place)) = (old, header.sectors(slot)) {
                    header
                        .set_sectors(slot, sectors.put(&[&old.read_sectors(&place, usize::MAX)?])?);
                }
                continue;
            };
            let record = change.map(Extent::load).transpose()?;
            let damaged = record.as_ref().and_then(DamagedEntry::in_record);
            let sound = record.filter(|_| damaged.is_none());
            let sound = update.externalise(sound, external(slot), occupancy.schemes.get(&slot))?;
            let place = match (sound, damaged) {
                (Some(record), _) => sectors.put_record(&record)?,
                (None, Some(entry)) if entry.bytes.is_empty() => {
                    dangling.push(slot);
                    entry.sectors
                }
                (None, Some(entry)) => sectors.put(&[&entry.bytes])?,
                (None, None) if header.sectors(slot).is_none() => continue,
                (None, None) => 0..0,
            };
            header.set_sectors(slot, place);
            header.set_timestamp(slot, change.map_or(0, |extent| extent.timestamp));
        }
        dangling.into_iter().for_each(|slot| avoid_overlap(&mut header, slot));
        let mut file = sectors.finish()?;
        if anew || is_replaced {
            file.write_at(&header.0, 0)?;
        } else {
            update.publication = Publication::Header(header);
        }
        file.sync()?;
        Ok(Some(update))
    }

    /// The bytes that [`of_records`](Self::of_records) takes on the disk, if it finds no free sectors.
    pub(crate) fn room_needed(old: Option<&Region>, changes: &RegionRecords) -> u64 {
        let padded =
            |it: &Extent| (LENGTH_BYTES + it.size as usize).next_multiple_of(SECTOR) as u64;
        let (plan, written) = (Plan::new(old, changes), changes.extents().iter().map(padded).sum());
        if plan.is_emptied() || !plan.is_rewritten() {
            return written;
        }
        let kept = (0..SLOTS).filter(|&slot| changes.get(slot).is_none());
        let kept: u64 = kept.filter_map(|slot| old?.stored_size(slot)).sum();
        (HEADER_SECTORS * SECTOR) as u64 + written + kept
    }

    /// Lets the game see the new contents.
    pub(crate) fn publish(&mut self) -> Result<()> {
        while let Some(path) = self.drafts.last() {
            self.disk.publish(path)?;
            if *path != self.path {
                self.disk.sync_folder(folder_of(path))?;
            }
            self.drafts.pop();
        }
        match &self.publication {
            Publication::Rename => Ok(()),
            // If this write is torn, each entry is either old or new, and both point to complete
            // records.
            Publication::Header(header) => {
                Ok(self.disk.open(&self.path)?.write_at(&header.0, 0)?)
            }
            Publication::Remove => Ok(self.disk.remove(&self.path)?),
        }
    }

    /// Makes what was published durable. Only then may its old sectors be used again.
    pub(crate) fn make_durable(&self) -> Result<()> {
        match self.publication {
            Publication::Header(_) => self.disk.open(&self.path)?.sync()?,
            Publication::Rename | Publication::Remove => {
                self.disk.sync_folder(folder_of(&self.path))?;
            }
        }
        Ok(self.obsolete.iter().try_for_each(|path| self.disk.remove(path))?)
    }

    fn new(disk: &Disk, path: PathBuf, publication: Publication) -> Self {
        Self { disk: disk.clone(), path, publication, drafts: Vec::new(), obsolete: Vec::new() }
    }

    /// Starts the draft of its own file.
    fn draft(&mut self) -> Result<DiskFile> {
        self.drafts.push(self.path.clone());
        Ok(self.disk.draft(&self.path)?)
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
        // The `.mcc` file and the stub that names its scheme cannot change atomically, so the
        // scheme is kept.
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

/// How many of a file's slots an update concerns.
struct Plan {
    /// Those that hold a record before it.
    stored: usize,
    /// Those that it gives a record.
    written: usize,
    /// Those whose record it takes away.
    removed: usize,
}

impl Plan {
    fn new(old: Option<&Region>, changes: &RegionRecords) -> Self {
        let is_stored = |slot| old.is_some_and(|old| old.header.sectors(slot).is_some());
        Self {
            stored: (0..SLOTS).filter(|&slot| is_stored(slot)).count(),
            written: changes.extents().len(),
            removed: changes.iter().filter(|(slot, it)| it.is_none() && is_stored(*slot)).count(),
        }
    }

    fn is_emptied(&self) -> bool {
        self.written == 0 && self.removed == self.stored
    }

    /// Whether the file is written anew, and not in place: most of it changes, or it is to shrink.
    fn is_rewritten(&self) -> bool {
        self.written * 2 > self.stored || self.removed > 0
    }
}

/// A draft must replace the file that a link points to, and not the link.
fn link_target(path: PathBuf) -> Result<PathBuf> {
    if !path.is_symlink() {
        return Ok(path);
    }
    Ok(path.canonicalize().map_err(FileError::io("open", &path))?)
}

/// Keeps an entry that pointed past the end of its file from naming the sectors of another chunk,
/// which the game would free when it rewrites this one.
fn avoid_overlap(header: &mut Header, slot: usize) {
    let Some(ours) = header.sectors(slot).filter(|it| it.start >= HEADER_SECTORS) else { return };
    let mut others = (0..SLOTS).filter(|&it| it != slot).filter_map(|it| header.sectors(it));
    if others.any(|other| other.start < ours.end && ours.start < other.end) {
        header.set_sectors(slot, PAST_THE_END..PAST_THE_END + ours.len());
    }
}
