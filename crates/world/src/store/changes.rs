//! New records and files, as the store takes and caches them.

use super::{FileName, Key, RegionKey};
use crate::{Extent, RegionRecords};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

/// Records and files that are newer than those on the disk. `None` is a removed one.
///
/// Clones share each region's records until one of them changes those.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Where a region is among the `region_files` too, these apply on top of that file.
    pub records: BTreeMap<RegionKey, Arc<RegionRecords>>,
    /// Whole region files.
    pub region_files: BTreeMap<RegionKey, Option<Extent>>,
    /// All other files.
    pub files: BTreeMap<FileName, Option<Extent>>,
}

impl Changes {
    /// Adds records of one region, in place of any in the same slots.
    pub fn add_records(&mut self, file: RegionKey, records: Arc<RegionRecords>) {
        match self.records.entry(file) {
            Entry::Vacant(entry) => drop(entry.insert(records)),
            Entry::Occupied(entry) => {
                let ours = Arc::make_mut(entry.into_mut());
                records.iter().for_each(|(slot, extent)| ours.insert(slot, extent.cloned()));
            }
        }
    }

    /// `None` if it says nothing of `key`, and `Some(None)` if it removes that record.
    pub(super) fn record(&self, key: &Key) -> Option<Option<&Extent>> {
        self.records.get(&key.file())?.get(key.chunk.slot())
    }

    /// Keeps only the records for which `keep` says so.
    pub(super) fn retain_records(
        &mut self,
        keep: impl Fn(&RegionKey, usize, Option<&Extent>) -> bool,
    ) {
        self.records.retain(|file, records| {
            let kept = records.iter().filter(|&(slot, extent)| keep(file, slot, extent));
            *records = Arc::new(kept.map(|(slot, extent)| (slot, extent.cloned())).collect());
            !records.is_empty()
        });
    }
}

impl Extend<(Key, Option<Extent>)> for Changes {
    fn extend<I: IntoIterator<Item = (Key, Option<Extent>)>>(&mut self, records: I) {
        for (key, extent) in records {
            let region = self.records.entry(key.file()).or_default();
            Arc::make_mut(region).insert(key.chunk.slot(), extent);
        }
    }
}

impl FromIterator<(Key, Option<Extent>)> for Changes {
    fn from_iter<I: IntoIterator<Item = (Key, Option<Extent>)>>(records: I) -> Self {
        let mut changes = Self::default();
        changes.extend(records);
        changes
    }
}
