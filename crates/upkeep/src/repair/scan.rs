//! Reading all that one region file holds, also outside the sectors that its header names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use chunkwright_chunk::{Fault, Record};
use chunkwright_geom::ChunkPos;
use chunkwright_world::{Progress, RegionImage, RegionKey, Result, SLOTS, StoredRecord, World};
use rayon::prelude::*;

use super::candidate::{Candidate, Source};
use super::verdict::Verdict;

/// The contents of one region file.
#[derive(Debug)]
pub(super) struct Scan {
    pub(super) file: RegionKey,
    pub(super) path: PathBuf,
    pub(super) image: RegionImage,
    /// The slots that have an entry in the header.
    pub(super) listed: BTreeMap<usize, Listed>,
    /// For slots that are empty or damaged, the intact copies of their chunks in the file.
    pub(super) copies: BTreeMap<usize, Vec<Candidate>>,
    /// How many records seem to start in the sectors that no usable entry names.
    pub(super) unlisted_records: usize,
}

/// What an entry of the header leads to.
#[derive(Debug)]
pub(super) struct Listed {
    pub(super) verdict: Verdict,
    /// With the data of its `.mcc` file, if it has one.
    pub(super) record: Option<Record>,
    pub(super) is_external: bool,
    /// The sectors that the record fills.
    filled: Range<usize>,
}

impl Scan {
    /// Scans `bytes`, which are the contents of `file` or `None` if it is missing.
    pub(super) fn new(
        world: &World,
        file: RegionKey,
        bytes: Option<Vec<u8>>,
        progress: &Progress,
    ) -> Result<Self> {
        let (path, image) =
            (world.store().region_path(&file)?, RegionImage::new(bytes.unwrap_or_default()));
        let (listed, copies) = Default::default();
        let mut scan = Self { file, path, image, listed, copies, unlisted_records: 0 };
        let entries = (0..SLOTS).filter_map(|it| Some((it, scan.image.entry(it)?)));
        let listed = Vec::from_iter(entries).into_par_iter().map(|(slot, sectors)| {
            progress.check()?;
            Ok((slot, scan.follow_entry(world, slot, &sectors)?))
        });
        scan.listed = listed.collect::<Result<_>>()?;
        scan.find_copies(world, progress)?;
        Ok(scan)
    }

    pub(super) fn chunk(&self, slot: usize) -> ChunkPos {
        self.file.region.chunk(slot)
    }

    /// The record in a slot, if a repair would leave it there.
    pub(super) fn kept(&self, slot: usize) -> Option<&Record> {
        self.listed.get(&slot).filter(|it| it.verdict.is_kept())?.record.as_ref()
    }

    /// The slots with a sound record whose entry also claims the sectors of the next one. The game
    /// would free those when it saves the chunk, and then write over the other.
    pub(super) fn overlapping(&self) -> Vec<usize> {
        let kept = self.listed.keys().filter(|&&slot| self.kept(slot).is_some());
        let mut entries = Vec::from_iter(kept.filter_map(|&it| Some((it, self.image.entry(it)?))));
        entries.sort_by_key(|(_, sectors)| sectors.start);
        let pairs = entries.windows(2).filter(|pair| pair[0].1.end > pair[1].1.start);
        pairs.map(|pair| pair[0].0).collect()
    }

    /// The sector after the last listed record.
    pub(super) fn listed_end(&self) -> usize {
        self.listed.values().map(|it| it.filled.end).max().unwrap_or(0)
    }

    fn follow_entry(&self, world: &World, slot: usize, sectors: &Range<usize>) -> Result<Listed> {
        let (stored, filled) = match self.image.record_in(sectors) {
            Ok(found) => found,
            Err(fault) => {
                let verdict = Verdict::BrokenEntry(fault.to_string());
                return Ok(Listed { verdict, record: None, is_external: false, filled: 0..0 });
            }
        };
        let (record, is_external) = match stored {
            StoredRecord::Inline(record) => (Some(record), false),
            StoredRecord::External(scheme) => (self.read_external(world, slot, scheme)?, true),
        };
        let verdict = match &record {
            Some(record) => Verdict::of(self.file.layer, self.chunk(slot), record),
            None => {
                let path = RegionImage::external_path(&self.path, self.chunk(slot));
                let cause = format!("its file {} is missing", path.display());
                Verdict::Damaged(Fault::Damaged(cause).to_string())
            }
        };
        Ok(Listed { verdict, record, is_external, filled })
    }

    fn read_external(&self, world: &World, slot: usize, scheme: u8) -> Result<Option<Record>> {
        let path = RegionImage::external_path(&self.path, self.chunk(slot));
        let data = world.store().read_file(&path)?;
        Ok(data.map(|data| Record::from_bytes([&[scheme][..], &data].concat())))
    }

    fn find_copies(&mut self, world: &World, progress: &Progress) -> Result<()> {
        let open = Vec::from_iter((0..SLOTS).filter(|&it| self.kept(it).is_none()));
        if open.is_empty() {
            return Ok(());
        }
        let (mut found, stub_schemes) = self.read_unlisted(progress)?;
        for slot in open {
            // A stub does not name its chunk, but the `.mcc` file does.
            for &scheme in &stub_schemes {
                let record = self.read_external(world, slot, scheme)?;
                found.extend(record.and_then(|it| self.at_own_entry(slot, it)));
            }
            found.extend(self.with_wrong_length(slot));
        }
        for mut copy in found {
            let slot = copy.home.slot();
            if copy.home.region() == self.file.region && self.kept(slot).is_none() {
                let own_start = self.image.entry(slot).map(|it| Source::Unlisted(it.start));
                if own_start == Some(copy.source) {
                    copy.source = Source::OwnEntry;
                }
                self.copies.entry(slot).or_default().push(copy);
            }
        }
        Ok(())
    }

    /// The intact records in the sectors that no listed one fills, and the schemes of stubs there.
    fn read_unlisted(&mut self, progress: &Progress) -> Result<(Vec<Candidate>, BTreeSet<u8>)> {
        let readable = self.listed.values().filter(|it| {
            matches!(it.verdict, Verdict::Finished | Verdict::Sound | Verdict::Misplaced(_))
        });
        let taken = BTreeSet::from_iter(readable.flat_map(|it| it.filled.clone()));
        let (mut found, mut stub_schemes, mut next) = (Vec::new(), BTreeSet::new(), 0);
        for sector in self.image.body().filter(|sector| !taken.contains(sector)) {
            progress.check()?;
            let stored = (sector >= next).then(|| self.image.record_at(sector)).flatten();
            let Some((stored, filled)) = stored else { continue };
            self.unlisted_records += 1;
            match stored {
                StoredRecord::External(scheme) => drop(stub_schemes.insert(scheme)),
                StoredRecord::Inline(record) => {
                    let copy = Candidate::new(self.file.layer, record, Source::Unlisted(sector));
                    next = copy.as_ref().map_or(next, |_| filled.end);
                    found.extend(copy);
                }
            }
        }
        Ok((found, stub_schemes))
    }

    /// The record of a slot, if only the length in front of it is corrupt.
    fn with_wrong_length(&self, slot: usize) -> Option<Candidate> {
        let padded = self.image.record_filling(&self.image.entry(slot)?)?;
        let stated = self.image.record_at(self.image.entry(slot)?.start);
        if matches!(stated, Some((StoredRecord::Inline(record), _)) if record.inflate().is_ok()) {
            return None;
        }
        self.at_own_entry(slot, Record::compress(padded.scheme(), &padded.inflate().ok()?))
    }

    fn at_own_entry(&self, slot: usize, record: Record) -> Option<Candidate> {
        Candidate::new(self.file.layer, record, Source::OwnEntry)
            .filter(|copy| copy.home == self.chunk(slot))
    }
}
