//! Going through all that a check has found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use chunkwright_chunk::Layer;
use chunkwright_edit::{Editor, Transaction};
use chunkwright_fs::Disk;
use chunkwright_geom::{ChunkSet, RegionPos};
use chunkwright_world::{DimensionId, Key, Progress, RegionKey, SLOTS, World, region_of_file};

use super::check::{Report, Totals};
use super::dat_files::{damage_in, old_copy};
use super::finding::{Finding, FindingKind, Severity};
use super::outcome::{Action, Repaired};
use super::rebuild::{Rebuild, Sources};
use super::scan::Scan;
use crate::backup::{Result, SourceWorld};

/// The repair of the damage in a [`Report`].
#[derive(Debug)]
pub struct Repair {
    regions: BTreeMap<DimensionId, BTreeSet<RegionPos>>,
    dat_files: Vec<PathBuf>,
    /// For each chunk that has misplaced records, where those lie.
    misplaced: BTreeMap<Key, Vec<Key>>,
    superseded: BTreeSet<u64>,
    backup: Option<SourceWorld>,
    relists: bool,
    before: Totals,
}

impl Repair {
    /// With `relists` it also takes the [unlisted](FindingKind::Unlisted) records for damage.
    pub fn of(editor: &Editor, report: &Report, relists: bool) -> Self {
        let (regions, dat_files, misplaced, superseded, backup) = Default::default();
        let before = report.totals;
        let mut this = Self { regions, dat_files, misplaced, superseded, backup, relists, before };
        let is_wanted = |it: &&Finding| {
            it.kind.severity() == Severity::Damage || relists && it.kind == FindingKind::Unlisted
        };
        for Finding { place, files, .. } in report.findings.iter().filter(is_wanted) {
            match place {
                Some((dimension, _)) => (this.regions.entry(dimension.clone()).or_default())
                    .extend(files.iter().filter_map(|path| region_of_file(path))),
                None => this.dat_files.extend(files.iter().cloned()),
            }
        }
        for (home, found) in &report.misplaced {
            this.regions.entry(home.dimension.clone()).or_default().insert(home.chunk.region());
            this.misplaced.entry(home.clone()).or_default().push(found.clone());
        }
        if !this.regions.is_empty() {
            this.superseded = editor.superseded_records(|key| {
                this.regions.get(&key.dimension).is_some_and(|it| it.contains(&key.chunk.region()))
            });
        }
        this
    }

    /// Has it take from this backup what the world's own files no longer hold.
    pub fn use_backup(&mut self, mut backup: SourceWorld, progress: &Progress) -> Result<()> {
        for (dimension, regions) in &self.regions {
            let slots = |region: RegionPos| (0..SLOTS).map(move |it| region.chunk(it));
            let chunks = ChunkSet::from_iter(regions.iter().copied().flat_map(slots));
            backup.load(dimension, &chunks, progress)?;
        }
        self.backup = Some(backup);
        Ok(())
    }

    /// Repairs the files. Each is read again first, as it may have changed since the check.
    pub fn run(&self, edit: &mut Transaction<'_>) -> Result<Repaired> {
        let mut repaired = Repaired::starting_from(self.before);
        for path in &self.dat_files {
            self.repair_dat(edit, path, &mut repaired)?;
        }
        let progress = edit.job().progress;
        progress.expect(self.regions.values().map(BTreeSet::len).sum());
        for (dimension, regions) in &self.regions {
            for &region in regions {
                self.repair_region(edit, dimension, region, &mut repaired)?;
                progress.step()?;
            }
        }
        Ok(repaired)
    }

    fn repair_region(
        &self,
        edit: &mut Transaction<'_>,
        dimension: &DimensionId,
        region: RegionPos,
        repaired: &mut Repaired,
    ) -> Result<()> {
        let (world, mut scans) = (edit.world(), Vec::new());
        for layer in Layer::ALL {
            let file = RegionKey { dimension: dimension.clone(), layer, region };
            let bytes = edit.read_file(&world.store().region_path(&file)?)?;
            scans.push(Scan::new(world, file, bytes, edit.job().progress)?);
        }
        let Self { backup, misplaced, superseded, relists, .. } = self;
        let sources =
            Sources { world, backup: backup.as_ref(), misplaced, superseded, relists: *relists };
        let terrain = Rebuild::plan(&scans[0], &scans[0], sources)?;
        terrain.write(edit, repaired)?;
        for scan in &scans[1..] {
            let mut rebuild = Rebuild::plan(scan, &scans[0], sources)?;
            rebuild.follow(&terrain, sources)?;
            rebuild.write(edit, repaired)?;
        }
        Ok(())
    }

    fn repair_dat(
        &self,
        edit: &mut Transaction<'_>,
        path: &Path,
        repaired: &mut Repaired,
    ) -> Result<()> {
        let intact = |bytes: Option<Vec<u8>>| bytes.filter(|it| damage_in(path, it).is_none());
        if intact(edit.read_file(path)?).is_some() {
            return Ok(());
        }
        let mut found =
            intact(edit.read_file(&old_copy(path))?).map(|it| (Action::FromOlderCopy, it));
        if found.is_none() {
            found = intact(self.in_backup(edit.world(), path)?).map(|it| (Action::FromBackup, it));
        }
        match found {
            Some((action, bytes)) => {
                edit.write_file(path, Some(&bytes))?;
                repaired.note_file(action, path);
            }
            None => repaired.left.push(path.to_owned()),
        }
        Ok(())
    }

    /// The backup's file at the same place as one of the world.
    fn in_backup(&self, world: &World, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(backup) = &self.backup else { return Ok(None) };
        Ok(Disk::read(&backup.world().store().path_of(&world.store().name_of(path)?))?)
    }
}
