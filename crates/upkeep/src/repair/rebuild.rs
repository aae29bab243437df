//! Deciding what each damaged slot gets, and writing its region file anew.

use std::collections::{BTreeMap, BTreeSet};
use std::time::UNIX_EPOCH;

use chunkwright_chunk::{Layer, Record, checksum};
use chunkwright_edit::{self as edit, Replacement, Transaction};
use chunkwright_geom::ChunkSet;
use chunkwright_world::{Key, RegionImage, SLOTS, World};

use super::candidate::{Candidate, Source};
use super::check::Totals;
use super::outcome::{Action, Repaired};
use super::scan::Scan;
use super::verdict::Verdict;
use super::zeroed::EmptySlots;
use crate::backup::{Result, SourceWorld, check_fit};

/// Where a repair looks for records, besides the damaged file itself.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    /// The world as it was before the repair.
    pub(super) world: &'a World,
    pub(super) backup: Option<&'a SourceWorld>,
    /// For each chunk that has misplaced records, where those lie.
    pub(super) misplaced: &'a BTreeMap<Key, Vec<Key>>,
    /// The checksums of the records that the history knows to be outdated.
    pub(super) superseded: &'a BTreeSet<u64>,
    /// Whether to list the doubtful slots again too.
    pub(super) relists: bool,
}

/// The changes to one region file.
pub(super) struct Rebuild<'a> {
    scan: &'a Scan,
    /// For each slot that changes: how, and its new record.
    changes: BTreeMap<usize, (Action, Option<Record>)>,
    /// The slots whose newest copy could not be told from an older one.
    guessed: Vec<usize>,
    /// Whether the file is to be written even if no slot changes.
    has_bad_header: bool,
}

impl<'a> Rebuild<'a> {
    /// Plans the repair of a file. `terrain` is the scan of its region's terrain.
    pub(super) fn plan(scan: &'a Scan, terrain: &Scan, sources: Sources<'_>) -> Result<Self> {
        let EmptySlots { zeroed, doubtful, cleared } = EmptySlots::of(scan, terrain);
        let is_truncated = scan.image.is_truncated();
        let has_bad_header = is_truncated || !zeroed.is_empty();
        let mut lost = BTreeSet::from_iter(zeroed);
        lost.extend(
            doubtful.into_iter().filter(|it| sources.relists && scan.copies.contains_key(it)),
        );
        lost.extend((0..SLOTS).filter(|_| is_truncated));

        let mut this = Self { scan, changes: BTreeMap::new(), guessed: Vec::new(), has_bad_header };
        for slot in scan.overlapping() {
            this.changes.insert(slot, (Action::Relisted, scan.kept(slot).cloned()));
        }
        for slot in (0..SLOTS).filter(|&slot| scan.kept(slot).is_none()) {
            let is_lost = lost.contains(&slot) && !cleared.contains(&slot);
            this.plan_slot(slot, is_lost, sources)?;
        }
        Ok(this)
    }

    /// Chooses a record for a slot that has no usable one. `is_lost` says that it is empty because
    /// of damage to the header.
    fn plan_slot(&mut self, slot: usize, is_lost: bool, sources: Sources<'_>) -> Result<()> {
        let (scan, key) = (self.scan, self.scan.file.key(slot));
        let verdict = scan.listed.get(&slot).map(|it| &it.verdict);
        let mut candidates = sources.misplaced_records(&key)?;
        if is_lost || verdict.is_some() {
            candidates.extend(scan.copies.get(&slot).into_iter().flatten().cloned());
            // In a file that still has its records, a chunk without one had no entities or points.
            if verdict.is_some() || key.layer == Layer::Terrain || scan.copies.is_empty() {
                candidates.extend(sources.backup_of(&key)?);
            }
        }
        for candidate in &mut candidates {
            candidate.is_superseded =
                sources.superseded.contains(&checksum(candidate.record.as_bytes()));
        }
        let is_corrupt = matches!(verdict, Some(Verdict::Damaged(_)));
        let Some(newest) = Candidate::newest(&candidates, is_corrupt) else {
            let action = match verdict {
                None => return Ok(()),
                Some(Verdict::Misplaced(_)) => Action::Cleared,
                Some(_) => Action::Deleted,
            };
            self.changes.insert(slot, (action, None));
            return Ok(());
        };
        let action = match newest.source {
            Source::Backup => Action::FromBackup,
            Source::OtherSlot => Action::Moved,
            Source::Unlisted(_) if is_corrupt => Action::FromOlderCopy,
            Source::Unlisted(_) | Source::OwnEntry => Action::Relisted,
        };
        self.guessed.extend(newest.is_guess(&candidates).then_some(slot));
        self.changes.insert(slot, (action, Some(newest.record.clone())));
        Ok(())
    }

    /// Keeps this layer in step with the terrain. A deleted chunk loses all its records, and one
    /// from the backup gets the backup's points of interest. Its entities stay, as they are newer.
    pub(super) fn follow(&mut self, terrain: &Self, sources: Sources<'_>) -> Result<()> {
        for (&slot, change) in &terrain.changes {
            let replacement = match change {
                (_, None) => None,
                (Action::FromBackup, _) if self.scan.file.layer == Layer::Poi => {
                    sources.backup_record(&self.scan.file.key(slot))?
                }
                _ => continue,
            };
            let planned = self.changes.get(&slot).and_then(|(_, record)| record.as_ref());
            if replacement.as_ref() != planned.or(self.scan.kept(slot)) {
                let action = replacement.as_ref().map_or(Action::Deleted, |_| Action::FromBackup);
                self.changes.insert(slot, (action, replacement));
            }
        }
        Ok(())
    }

    /// Replaces the file, unless all is well with it.
    pub(super) fn write(&self, edit: &mut Transaction<'_>, repaired: &mut Repaired) -> Result<()> {
        let Self { scan, changes, .. } = self;
        if changes.is_empty() && !self.has_bad_header {
            return Ok(());
        }
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
        let slots = Vec::from_iter((0..SLOTS).filter_map(|slot| {
            let stamp = scan.image.timestamp(slot);
            match changes.get(&slot) {
                None => Some((slot, stamp, scan.kept(slot)?)),
                Some((Action::Relisted, record)) if stamp != 0 => {
                    Some((slot, stamp, record.as_ref()?))
                }
                Some((_, record)) => Some((slot, now, record.as_ref()?)),
            }
        }));
        let image = RegionImage::assemble(slots.iter().copied());
        let bytes = (!slots.is_empty()).then(|| image.bytes());
        edit.write_file(&scan.path, bytes)?;
        for (&slot, (action, record)) in changes {
            self.write_external(edit, slot, record.as_ref())?;
            repaired.note_chunk(*action, &scan.file.key(slot), &scan.path);
        }

        let layer = scan.file.layer;
        repaired.after.subtract(Totals::of(layer, scan.listed.len(), scan.image.bytes()));
        repaired.after.add(Totals::of(layer, slots.len(), bytes.unwrap_or_default()));
        repaired.guessed.extend(self.guessed.iter().map(|&slot| scan.file.key(slot)));
        if slots.is_empty() && changes.is_empty() {
            repaired.note_file(Action::Deleted, &scan.path);
        } else if changes.is_empty() {
            repaired.note_file(Action::Relisted, &scan.path);
        }
        Ok(())
    }

    /// Writes or removes the `.mcc` file of a changed slot.
    fn write_external(
        &self,
        edit: &mut Transaction<'_>,
        slot: usize,
        record: Option<&Record>,
    ) -> edit::Result<()> {
        let Key { dimension, layer, chunk } = self.scan.file.key(slot);
        let record = record.filter(|it| it.is_oversized());
        if record.is_some() || self.scan.listed.get(&slot).is_some_and(|it| it.is_external) {
            // The old region file holds only a stub, so the history must keep this file too.
            let path = RegionImage::external_path(&self.scan.path, chunk);
            edit.write_file(&path, record.map(Record::data))?;
        }
        let Some(record) = record else { return Ok(()) };
        let replacement = Replacement::default().with(layer, Some(record.clone())).unmarked();
        edit.in_dimension(&dimension, |edit| {
            edit.replace_chunks(&ChunkSet::from_iter([chunk]), |_| Ok(replacement.clone()))
                .map(drop)
        })
    }
}

impl Sources<'_> {
    fn misplaced_records(&self, home: &Key) -> Result<Vec<Candidate>> {
        let mut found = Vec::new();
        for key in self.misplaced.get(home).into_iter().flatten() {
            let record = self.world.store().read(key)?;
            let copy = record.and_then(|it| Candidate::new(key.layer, it, Source::OtherSlot));
            found.extend(copy.filter(|it| it.home == home.chunk));
        }
        Ok(found)
    }

    fn backup_of(&self, key: &Key) -> Result<Option<Candidate>> {
        Ok(self.backup_record(key)?.map(|record| {
            Candidate::new(key.layer, record.clone(), Source::Backup)
                .unwrap_or_else(|| Candidate::undated(record, key.chunk, Source::Backup))
        }))
    }

    /// The backup's record, if it is intact. One that is too new or too tall fails the repair, as
    /// the chunk would otherwise be deleted against the builder's wish.
    fn backup_record(&self, key: &Key) -> Result<Option<Record>> {
        let backup = self.backup.map(SourceWorld::world).filter(|_| key.layer != Layer::Notes);
        let Some(backup) = backup.filter(|it| it.dimension(&key.dimension).is_ok()) else {
            return Ok(None);
        };
        let record = match backup.store().read(key) {
            Ok(Some(record)) if Verdict::of(key.layer, key.chunk, &record).is_kept() => record,
            Ok(_) | Err(chunkwright_world::Error::Chunk(_)) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        Ok(check_fit(self.world, key, &record)?.ok().map(|()| record))
    }
}
