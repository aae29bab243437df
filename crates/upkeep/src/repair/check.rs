//! Reading all of a world's files to find damage.

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_chunk::Layer;
use chunkwright_fs::Disk;
use chunkwright_geom::RegionPos;
use chunkwright_world::{ChunkCounts, DimensionId, Error, Key, Progress, RegionKey, Result, World};
use rayon::prelude::*;

use super::dat_files;
use super::finding::{Finding, FindingKind, Severity};
use super::scan::Scan;
use super::verdict::Verdict;
use super::zeroed::EmptySlots;

/// How often a region is read, if it seems damaged and keeps changing.
const ATTEMPTS: usize = 3;

/// What a check has found.
#[derive(Debug, Default)]
pub struct Report {
    /// The faults, with the gravest first.
    pub findings: Vec<Finding>,
    /// The readable terrain of each dimension that has any.
    pub dimensions: BTreeMap<DimensionId, ChunkCounts>,
    /// The size of the world.
    pub totals: Totals,
    /// For each misplaced record: where it belongs, and where it is.
    pub(super) misplaced: Vec<(Key, Key)>,
}

/// The size of some region files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The chunks of terrain that their headers list.
    pub chunks: u64,
    /// The bytes of the game's files.
    pub bytes: u64,
}

/// Reads every region file, `level.dat` and player's file, and changes nothing. Records that are
/// not saved yet are not seen.
pub fn check(world: &World, progress: &Progress) -> Result<Report> {
    let mut regions = BTreeSet::new();
    for dimension in world.dimensions().iter().map(|it| &it.id) {
        for layer in Layer::ALL {
            let found = world.store().regions(dimension, layer)?;
            regions.extend(found.into_iter().map(|region| (dimension, region)));
        }
    }
    progress.expect(regions.len());
    let parts = Vec::from_iter(regions).into_par_iter().map(|(dimension, region)| {
        let report = check_region(world, dimension, region, progress)?;
        progress.step().map(|()| report)
    });
    let mut report = Report { findings: dat_files::check(world)?, ..Report::default() };
    for part in parts.collect::<Result<Vec<_>>>()? {
        report.findings.extend(part.findings);
        report.misplaced.extend(part.misplaced);
        report.totals.add(part.totals);
        for (dimension, counts) in part.dimensions {
            report.dimensions.entry(dimension).or_default().add(counts);
        }
    }
    report.findings = Finding::grouped(report.findings);
    Ok(report)
}

/// The game or a server may be saving meanwhile, so damage counts only in files that stay the same.
fn check_region(
    world: &World,
    dimension: &DimensionId,
    region: RegionPos,
    progress: &Progress,
) -> Result<Report> {
    let mut report = Report::default();
    for _ in 0..ATTEMPTS {
        let mut scans = Vec::new();
        for layer in Layer::ALL {
            let file = RegionKey { dimension: dimension.clone(), layer, region };
            let bytes = read_saved(world, &file)?;
            scans.push(Scan::new(world, file, bytes, progress)?);
        }
        report = Report::default();
        scans.iter().for_each(|scan| report.add_file(scan, &scans[0]));
        let is_unchanged = |scan: &Scan| {
            read_saved(world, &scan.file)
                .is_ok_and(|bytes| bytes.unwrap_or_default() == scan.image.bytes())
        };
        if report.of(Severity::Damage).next().is_none() || scans.iter().all(is_unchanged) {
            break;
        }
    }
    report.findings = Finding::grouped(report.findings);
    Ok(report)
}

fn read_saved(world: &World, file: &RegionKey) -> Result<Option<Vec<u8>>> {
    let path = world.store().region_path(file)?;
    match world.store().read_file(&path) {
        Err(Error::Unsaved(_)) => Ok(Disk::read(&path)?),
        bytes => bytes,
    }
}

impl Report {
    /// The findings of one severity.
    pub fn of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |it| it.kind.severity() == severity)
    }

    fn add_file(&mut self, scan: &Scan, terrain: &Scan) {
        self.totals.add(Totals::of(scan.file.layer, scan.listed.len(), scan.image.bytes()));
        self.check_header(scan, terrain);
        for slot in scan.overlapping() {
            let cause = "is damaged: its entry in the region's header claims another's sectors";
            self.note(scan, (FindingKind::BrokenEntry, cause.into()), [slot]);
        }
        for (&slot, listed) in &scan.listed {
            let (key, finding) = (scan.file.key(slot), listed.verdict.finding());
            finding.into_iter().for_each(|finding| self.note(scan, finding, [slot]));
            match (&listed.verdict, key.layer) {
                (&Verdict::Misplaced(chunk), _) => {
                    self.misplaced.push((Key { chunk, ..key.clone() }, key));
                }
                (verdict @ (Verdict::Finished | Verdict::Sound), Layer::Terrain) => {
                    let counts = ChunkCounts::of(key.chunk, *verdict == Verdict::Finished);
                    self.dimensions.entry(key.dimension).or_default().add(counts);
                }
                (Verdict::Sound, Layer::Entities) if self.lacks_chunk(terrain, slot) => {
                    let cause = "has entities but no terrain. That is no damage: they appear when \
                                 the game generates the chunk";
                    self.note(scan, (FindingKind::EntitiesWithoutChunk, cause.into()), [slot]);
                }
                _ => {}
            }
        }
    }

    fn check_header(&mut self, scan: &Scan, terrain: &Scan) {
        if scan.path.is_symlink() && !scan.path.exists() {
            let cause = "is a link to a file that is missing";
            self.note(scan, (FindingKind::BrokenLink, cause.into()), []);
        }
        if scan.image.is_truncated() {
            let cause = "is damaged: it ends inside its header";
            self.note(scan, (FindingKind::TruncatedHeader, cause.into()), []);
        }
        let EmptySlots { zeroed, doubtful, cleared } = EmptySlots::of(scan, terrain);
        let is_recoverable =
            |slot: &usize| scan.copies.contains_key(slot) && !cleared.contains(slot);
        if !zeroed.is_empty() {
            let cause = "is damaged: entries of its header are zeroed. Repair it before the game \
                         opens the world and writes over those chunks";
            let lost = zeroed.into_iter().filter(is_recoverable);
            self.note(scan, (FindingKind::ZeroedHeader, cause.into()), lost);
        }
        if !doubtful.is_empty() {
            let cause = "holds chunks that its header does not list. That is normal if they were \
                         deleted or their entities are gone; otherwise `repair --relist` brings \
                         them back";
            self.note(
                scan,
                (FindingKind::Unlisted, cause.into()),
                doubtful.into_iter().filter(is_recoverable),
            );
        }
    }

    /// Whether a slot of terrain is empty, and not because its header is damaged.
    fn lacks_chunk(&self, terrain: &Scan, slot: usize) -> bool {
        let has_lost_entries = |it: &Finding| {
            matches!(it.kind, FindingKind::TruncatedHeader | FindingKind::ZeroedHeader)
                && it.files.contains(&terrain.path)
        };
        !terrain.listed.contains_key(&slot) && !self.findings.iter().any(has_lost_entries)
    }

    fn note(
        &mut self,
        scan: &Scan,
        finding: (FindingKind, String),
        slots: impl IntoIterator<Item = usize>,
    ) {
        let chunks = slots.into_iter().map(|slot| scan.chunk(slot)).collect();
        self.findings.push(Finding::in_region(&scan.file, &scan.path, finding, chunks));
    }
}

impl Totals {
    /// Those of one file with this many entries.
    pub(super) fn of(layer: Layer, entries: usize, bytes: &[u8]) -> Self {
        Self {
            chunks: if layer == Layer::Terrain { entries as u64 } else { 0 },
            bytes: if layer == Layer::Notes { 0 } else { bytes.len() as u64 },
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.chunks += other.chunks;
        self.bytes += other.bytes;
    }

    pub(super) fn subtract(&mut self, other: Self) {
        self.chunks = self.chunks.saturating_sub(other.chunks);
        self.bytes = self.bytes.saturating_sub(other.bytes);
    }
}
