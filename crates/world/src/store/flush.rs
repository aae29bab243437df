//! Writing the store's cache to the disk.

use super::{Changes, RegionKey, Store};
use crate::region::Update;
use crate::{Extent, RegionImage, Result};
use chunkwright_chunk::checksum;
use chunkwright_fs::Disk;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Files take whole blocks of about this size.
const BLOCK: u64 = 4096;

/// What was in the cache of a [`Store`] at one moment.
#[derive(Debug)]
pub struct CacheSnapshot<'a> {
    store: &'a Store,
    changes: Changes,
}

/// A [`CacheSnapshot`], written and synced where the game does not look. Dropping it leaves the
/// world as it was.
#[derive(Debug)]
pub struct Flush<'a> {
    snapshot: CacheSnapshot<'a>,
    /// Each with the region that it changes, if any.
    updates: Vec<(Option<RegionKey>, Update)>,
}

impl Store {
    /// What is in the cache now, to be flushed.
    pub fn snapshot(&self) -> CacheSnapshot<'_> {
        CacheSnapshot { store: self, changes: self.changes() }
    }

    /// What is in the cache now.
    pub fn changes(&self) -> Changes {
        self.dirty.read().clone()
    }

    /// Writes changes straight to the files, durably. The cache must hold none of these records,
    /// and no other flush may run. After an error each file shows its old records or its new ones.
    pub fn write_through(&self, changes: Changes) -> Result<()> {
        CacheSnapshot { store: self, changes }.prepare_flush()?.publish()
    }

    /// Drops the cached records and files that the disk holds too, so that taking back what never
    /// reached a full disk needs no room on it.
    pub fn forget_unchanged(&self) {
        let sum = |extent: Option<&Extent>| extent.map(|it| it.checksum);
        let mut dirty = self.dirty.write();
        let is_stored = |path: &Path, contents: &Option<Extent>| {
            Disk::read(path).is_ok_and(|it| it.as_deref().map(checksum) == sum(contents.as_ref()))
        };
        dirty.files.retain(|name, contents| !is_stored(&self.path_of(name), contents));
        (dirty.region_files)
            .retain(|file, it| !self.region_path(file).is_ok_and(|path| is_stored(&path, it)));
        let files = Changes { region_files: dirty.region_files.clone(), ..Changes::default() };
        dirty.retain_records(|file, slot, extent| {
            let stored = self.read_stored_slot(&files, &file.key(slot));
            stored.ok().map(|it| it.map(|it| checksum(it.record.as_bytes()))) != Some(sum(extent))
        });
    }

    /// Whether `path` is the `.mcc` file of a changed record, whose region's update writes it.
    fn is_written_with_record(&self, changes: &Changes, path: &Path) -> bool {
        let names_it = |file: &RegionKey, slot| {
            let external = |it: PathBuf| RegionImage::external_path(&it, file.region.chunk(slot));
            self.region_path(file).map(external).is_ok_and(|it| it == path)
        };
        let is_oversized = |extent: &Extent| extent.load().is_ok_and(|it| it.is_oversized());
        path.extension().is_some_and(|it| it == "mcc")
            && changes.records.iter().any(|(file, records)| {
                records
                    .iter()
                    .any(|(slot, it)| names_it(file, slot) && it.is_some_and(is_oversized))
            })
    }

    /// The bytes that flushing these changes takes on the disk, if it finds no free sectors.
    pub fn room_to_flush(&self, changes: &Changes) -> Result<u64> {
        let dirty = self.dirty.read();
        let files = changes.files.values().chain(changes.region_files.values()).flatten();
        let mut needed: u64 = files.map(|it| u64::from(it.size).next_multiple_of(BLOCK)).sum();
        for (file, records) in &changes.records {
            let old = self.region(&dirty, file)?.unwrap_or_default();
            let old = old.filter(|_| !changes.region_files.contains_key(file));
            needed += Update::room_needed(old.as_deref(), records);
        }
        Ok(needed)
    }
}

impl<'a> CacheSnapshot<'a> {
    /// What it holds.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Leaves out the region files that `other` has records for. Two flushes may run at once if
    /// they share no file.
    #[must_use]
    pub fn without_regions_of(mut self, other: &Changes) -> Self {
        self.changes.records.retain(|file, _| !other.records.contains_key(file));
        self
    }

    /// Starts to write the changes, without changing what the world's files show.
    pub fn prepare_flush(self) -> Result<Flush<'a>> {
        let Self { store, changes } = &self;
        let files = changes.files.par_iter().map(|(name, contents)| {
            let path = store.path_of(name);
            if store.is_written_with_record(changes, &path) {
                return Ok(None);
            }
            let update = Update::of_file(&store.disk, path, contents.as_ref());
            Ok(update?.map(|it| (None, it)))
        });
        let without_records =
            changes.region_files.par_iter().filter(|(file, _)| !changes.records.contains_key(file));
        let region_files = without_records.map(|(file, contents)| {
            let update = Update::of_file(&store.disk, store.region_path(file)?, contents.as_ref());
            Ok(update?.map(|it| (Some(file.clone()), it)))
        });
        let regions = changes.records.par_iter().map(|(file, records)| {
            let (path, is_replaced) =
                (store.region_path(file)?, changes.region_files.contains_key(file));
            let old = store.open_region(changes, file)?.map_err(|fault| fault.at(path.clone()))?;
            let update = Update::of_records(
                &store.disk,
                path,
                file.region,
                old.as_ref(),
                is_replaced,
                records,
            );
            Ok(update?.map(|it| (Some(file.clone()), it)))
        });
        let updates: Vec<_> = files.chain(region_files).chain(regions).collect::<Result<_>>()?;
        Ok(Flush { snapshot: self, updates: updates.into_iter().flatten().collect() })
    }
}

impl Flush<'_> {
    /// Makes the world's files show the changes, durably, and drops those from the cache. Newer
    /// ones stay there. After an error each file shows old records, new ones or both, and the cache
    /// is still whole.
    pub fn publish(mut self) -> Result<()> {
        let CacheSnapshot { store, changes: flushed } = self.snapshot;
        for (region, update) in &mut self.updates {
            let _no_readers = store.dirty.write();
            // This also closes the file, which Windows wants before it is replaced.
            region.iter().for_each(|file| drop(store.open.lock().pop(file)));
            update.publish()?;
        }
        self.updates.par_iter().try_for_each(|(_, update)| update.make_durable())?;
        let mut dirty = store.dirty.write();
        dirty.files.retain(|name, contents| flushed.files.get(name) != Some(contents));
        dirty.region_files.retain(|file, it| flushed.region_files.get(file) != Some(it));
        dirty.retain_records(|file, slot, extent| {
            flushed.records.get(file).and_then(|records| records.get(slot)) != Some(extent)
        });
        if !flushed.region_files.is_empty() {
            // A region may have been opened from its cached contents.
            store.open.lock().clear();
        }
        Ok(())
    }
}
