//! An open world.

use crate::folder::{self, FolderError, Level, NewLevel};
use crate::{
    Changes, DimensionId, Error, Key, Overlay, Progress, RegionKey, Result, Spill, Spool, Store,
    Survey, WorldFolder,
};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, ChunkWriter, Fault, Record};
use chunkwright_fs::{Disk, Error as FileError, SessionLock};
use chunkwright_geom::{BlockPos, ChunkPos, Height};
use parking_lot::RwLock;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// The overworld since 1.18.
const TALL: Height = Height::new(-64, 319);

/// A world folder, what is known about it, and its chunk store.
///
/// # Threads
///
/// Any number of threads may read it at once. Each read gives one whole record, but another
/// thread's edit can come between two reads; only the editor's chunk locks prevent that.
#[derive(Debug)]
pub struct World {
    folder: Arc<WorldFolder>,
    /// Follows the changes to `level.dat`.
    level: Arc<RwLock<Option<Arc<Level>>>>,
    version: DataVersion,
    dimensions: Arc<[Dimension]>,
    store: Store,
    /// Empty for a world that is only read.
    locks: Arc<[SessionLock]>,
}

/// What a world is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Takes no lock, and changes nothing in the world's folder.
    Read,
    /// Holds `session.lock` until the world is dropped.
    Write,
}

/// One dimension of a world.
#[derive(Debug)]
pub struct Dimension {
    /// Its name.
    pub id: DimensionId,
    /// The height that its type gives, if a file has that.
    declared: Option<Height>,
    height: OnceLock<Height>,
}

impl World {
    /// Opens the world at `path`, which may be in any layout.
    pub fn open(path: impl AsRef<Path>, access: Access) -> Result<Self> {
        Self::open_on(Disk::default(), path.as_ref(), access)
    }

    /// Opens a world whose files change through `disk`.
    pub fn open_on(disk: Disk, path: &Path, access: Access) -> Result<Self> {
        Self::open_folder(disk, WorldFolder::find(path)?, access, Err)
    }

    /// Opens a world to be checked or repaired, even if its `level.dat` is damaged or missing. If
    /// no chunk can be read either, it is taken to be of the newest version.
    pub fn open_damaged(path: &Path, access: Access) -> Result<Self> {
        let folder = match WorldFolder::find(path) {
            Ok(folder) if folder.level().is_some() => folder,
            Ok(_) => WorldFolder::find_damaged(path)?,
            Err(FolderError::Damaged { path: file, .. }) if file.ends_with("level.dat") => {
                WorldFolder::find_damaged(path)?
            }
            Err(error) => return Err(error.into()),
        };
        Self::open_folder(Disk::default(), folder, access, |error| match error {
            Error::Chunk(_) | Error::File(FileError::Damaged { .. }) => {
                Ok(Some(DataVersion::NEWEST))
            }
            error => Err(error),
        })
    }

    /// Without `level.dat`, `fallback` gets any error from reading the version in the chunks.
    fn open_folder(
        disk: Disk,
        folder: WorldFolder,
        access: Access,
        fallback: fn(Error) -> Result<Option<DataVersion>>,
    ) -> Result<Self> {
        let Self { folder, level, dimensions, store, .. } = Self::of_any_version(folder);
        // The version is checked before locking, so that a refused world does not gain a lock file.
        let version = match folder.level() {
            Some(level) => Fault::check(Some(level.version)).map_err(Error::Unsupported)?,
            // All its chunks may have been deleted, and the world must still open so that this can
            // be undone.
            None => newest_version(&store, &dimensions)
                .or_else(fallback)?
                .or(folder.own_folder().exists().then_some(DataVersion::NEWEST))
                .ok_or_else(|| Error::Empty(folder.root().to_owned()))?,
        };
        let locks = match access {
            Access::Read => Ok(Vec::new()),
            Access::Write => folder.lock_files().iter().map(|it| SessionLock::take(it)).collect(),
        };
        Ok(Self {
            store: Store::new(disk, &folder),
            folder,
            level,
            version,
            dimensions,
            locks: locks?.into(),
        })
    }

    /// A world that is only read, and so may be too old or too new to edit. It reads no chunk yet:
    /// without `level.dat` its [version](Self::version) is 0.
    pub fn of_any_version(folder: WorldFolder) -> Self {
        let dimensions = (folder.dimensions().iter())
            .map(|it| Dimension { id: it.id.clone(), declared: it.height, height: OnceLock::new() })
            .collect();
        let version = folder.level().map_or(DataVersion(0), |level| level.version);
        let store = Store::new(Disk::default(), &folder);
        let level = Arc::new(RwLock::new(folder.level().cloned().map(Arc::new)));
        Self { folder: folder.into(), level, version, dimensions, store, locks: Arc::default() }
    }

    /// A read-only view of this world through these overlays, of which the last is on top. Later
    /// changes to the world show wherever no overlay covers them.
    pub fn through(&self, overlays: Vec<Arc<dyn Overlay>>) -> Self {
        Self { store: self.store.through(overlays), locks: Arc::default(), ..self.share() }
    }

    /// Another handle to this world, without overlays. The lock is held until both are dropped.
    #[must_use]
    pub fn share(&self) -> Self {
        Self {
            folder: self.folder.clone(),
            level: self.level.clone(),
            version: self.version,
            dimensions: self.dimensions.clone(),
            store: self.store.through(Vec::new()),
            locks: self.locks.clone(),
        }
    }

    /// A world for a dry run, whose changes this one does not see. It shows this one's changes,
    /// saved or not and later ones too, wherever it has none of its own.
    #[must_use]
    pub fn fork(&self) -> Self {
        let (level, store) = (Arc::new(self.level().into()), self.store.fork(&self.folder));
        Self { level, store, locks: Arc::default(), ..self.share() }
    }

    /// Makes a world whose overworld has the chunks from `-radius` to `radius - 1` on both axes.
    /// `generate` is given each of them as air.
    pub fn create(
        path: &Path,
        level: &NewLevel,
        radius: i32,
        progress: &Progress,
        generate: impl Fn(&mut ChunkWriter<'_>) -> Result<(), Fault> + Sync,
    ) -> Result<Self> {
        folder::create(path, level)?;
        let world = Self::open(path, Access::Write)?;
        let span = -radius..radius;
        let mut chunks: Vec<_> =
            span.clone().flat_map(|z| span.clone().map(move |x| ChunkPos::new(x, z))).collect();
        chunks.sort();
        progress.expect(chunks.len());
        for region in chunks.chunk_by(|a, b| a.region() == b.region()) {
            let spool = Spool::new(Spill::Temporary);
            let make = |&pos: &ChunkPos| {
                progress.step()?;
                let key = Key::terrain(&DimensionId::overworld(), pos);
                Ok((key, Some(spool.put(&world.new_chunk(pos, &generate)?)?)))
            };
            world.store.put(region.par_iter().map(make).collect::<Result<Vec<_>>>()?);
            world.store.snapshot().prepare_flush()?.publish()?;
        }
        Ok(world)
    }

    /// Makes a chunk for the overworld of a world that [`create`](Self::create) made, without
    /// storing it. `generate` is given it as air.
    pub fn new_chunk(
        &self,
        pos: ChunkPos,
        generate: impl FnOnce(&mut ChunkWriter<'_>) -> Result<(), Fault>,
    ) -> Result<Record> {
        let key = Key::terrain(&DimensionId::overworld(), pos);
        let blank = Chunk::blank(pos, self.version, TALL);
        let mut writer = ChunkWriter::new(&blank);
        generate(&mut writer).map_err(|fault| key.problem(fault))?;
        Ok(match writer.finish().map_err(|cause| key.refusal(cause))? {
            Some(rewritten) => rewritten.record,
            None => blank.to_record(),
        })
    }

    /// Its folder, with its `level.dat` and its players.
    pub fn folder(&self) -> &WorldFolder {
        &self.folder
    }

    /// What it was opened for.
    pub fn access(&self) -> Access {
        if self.locks.is_empty() { Access::Read } else { Access::Write }
    }

    /// The game version that last saved it. Without `level.dat`, that of its newest chunk.
    pub fn version(&self) -> DataVersion {
        self.version
    }

    /// What `level.dat` says with every change so far, if there is one.
    pub fn level(&self) -> Option<Arc<Level>> {
        self.level.read().clone()
    }

    /// Its seed; 0 without `level.dat`.
    pub fn seed(&self) -> i64 {
        self.level().map_or(0, |level| level.seed)
    }

    /// Its spawn; 0,64,0 without `level.dat`.
    pub fn spawn(&self) -> BlockPos {
        self.level().map_or(BlockPos::new(0, 64, 0), |level| level.spawn)
    }

    /// All of its dimensions.
    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// One dimension, or an error that lists them all.
    pub fn dimension(&self, id: &DimensionId) -> Result<&Dimension> {
        self.dimensions.iter().find(|it| it.id == *id).ok_or_else(|| self.store.no_dimension(id))
    }

    /// The height of a dimension. Where no file gives its type, this reads all its chunks once.
    pub fn height(&self, id: &DimensionId) -> Result<Height> {
        let dimension = self.dimension(id)?;
        match (dimension.height.get(), dimension.declared) {
            (Some(_), _) => {}
            (None, None) => drop(dimension.survey(&self.store)?),
            (None, Some(declared)) => {
                // A mod can make a dimension taller than its type says, so a real chunk is checked
                // too.
                let near = if *id == DimensionId::overworld() {
                    self.spawn()
                } else {
                    BlockPos::new(0, 0, 0)
                };
                let record = self.store.read(&Key::terrain(id, near.chunk())).ok().flatten();
                let chunk =
                    record.and_then(|it| Chunk::open(&it, near.chunk(), Some(declared)).ok()?);
                dimension
                    .height
                    .get_or_init(|| chunk.map_or(declared, |it| it.height().union(declared)));
            }
        }
        Ok(*dimension.height.get_or_init(|| TALL))
    }

    /// Reads every chunk of a dimension.
    pub fn survey(&self, id: &DimensionId, progress: &Progress) -> Result<Survey> {
        Survey::take(&self.store, id, progress)
    }

    /// Fails if any of these region files is unreadable as a whole.
    pub fn check_region_files(&self, files: impl Iterator<Item = RegionKey>) -> Result<()> {
        for RegionKey { dimension, layer, region } in BTreeSet::from_iter(files) {
            let (path, file) = self.store.region_file(&dimension, layer, region)?;
            file.map_err(|fault| fault.at(path))?;
        }
        Ok(())
    }

    /// Its records.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Puts changes in the store's cache, where readers see them all at once.
    pub fn apply(&self, changes: Changes) {
        let has_files = !changes.files.is_empty();
        self.store.apply(changes);
        // If `level.dat` is damaged now, as after the undo of a repair, its facts stay as they were.
        if has_files
            && let Ok(Some(dat)) = self.store.read_dat(&self.folder.root().join("level.dat"))
            && let Some(level) = self.folder.level_in(dat)
        {
            *self.level.write() = Some(level.into());
        }
    }

    /// Opens a terrain record as a chunk of this world. `None` if it is absent or unfinished.
    pub fn open_chunk(&self, key: &Key, record: Option<&Record>) -> Result<Option<Chunk>> {
        let Some(record) = record else { return Ok(None) };
        let dimension = self.dimension(&key.dimension)?;
        let height = dimension.height.get().copied().or(dimension.declared);
        Chunk::open(record, key.chunk, height).map_err(|fault| key.problem(fault))
    }
}

impl Dimension {
    /// Reads every chunk, and takes the height of the newest if it has none yet.
    fn survey(&self, store: &Store) -> Result<Survey> {
        let survey = Survey::take(store, &self.id, &Progress::default())?;
        if let Some((_, &height)) = survey.heights.last_key_value() {
            self.height.get_or_init(|| height);
        }
        Ok(survey)
    }
}

/// The newest version among the finished chunks. If there are none, fails with the fault of the
/// first chunk or file that has one.
fn newest_version(store: &Store, dimensions: &[Dimension]) -> Result<Option<DataVersion>> {
    let (mut newest, mut first_error) = (None, None);
    for dimension in dimensions {
        let survey = dimension.survey(store)?;
        newest = newest.max(survey.heights.into_keys().next_back());
        let problems = survey.problems.into_iter().map(|problem| match problem.fault {
            Fault::Damaged(_) => problem.into(),
            fault => Error::Unsupported(fault),
        });
        first_error = first_error.or(problems.chain(survey.damaged_files).next());
    }
    match (newest, first_error) {
        (None, Some(error)) => Err(error),
        _ => Ok(newest),
    }
}
