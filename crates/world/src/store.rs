//! The chunk store: a world's files behind one write-back cache.

mod changes;
mod files;
mod flush;
mod key;

pub use changes::Changes;
pub use files::FileName;
pub use flush::{CacheSnapshot, Flush};
pub use key::{Key, RegionKey};

use crate::region::{self, Region, RegionFault, SLOTS};
use crate::{DimensionId, Error, Extent, Result, Slot, WorldFolder};
use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_fs::Disk;
use chunkwright_geom::{ChunkPos, RegionPos};
use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

/// How many region files stay open. macOS allows a process 256 files.
const OPEN_REGIONS: NonZero<usize> = NonZero::new(64).expect("not zero");

const PARTLY_ZEROED: &str = "a part of its file's header is zeroed, and a change could overwrite the chunks that it has lost";

/// `None` where there is no file.
type OpenRegion = Result<Option<Arc<Region>>, RegionFault>;

type Listed = BTreeMap<(DimensionId, Layer), BTreeSet<RegionPos>>;

/// A layer of changes that some readers of a [`Store`] see, and that is never written to its files.
pub trait Overlay: fmt::Debug + Send + Sync {
    /// The record to show at `key`, given the record `beneath` this overlay. It never adds a chunk.
    fn cover(&self, key: &Key, beneath: Option<Record>) -> Result<Option<Record>>;
}

/// Reads records and files, and holds changed ones until it is flushed.
///
/// The cache holds only [`Extent`]s, so its memory does not grow with the records. One flush
/// may run at a time. Any number of threads may read the store and put changes in it meanwhile.
#[derive(Debug)]
pub struct Store {
    disk: Disk,
    /// The folder of `level.dat`.
    root: PathBuf,
    /// The folder of each dimension.
    folders: BTreeMap<DimensionId, PathBuf>,
    /// The folder of our own files.
    own: PathBuf,
    /// The cached changes. Readers also hold this lock while they read a region, so that its header
    /// cannot change.
    dirty: Arc<RwLock<Changes>>,
    open: Arc<Mutex<LruCache<RegionKey, OpenRegion>>>,
    /// The regions of each layer that has been listed, in files or in the cache.
    listed: Arc<Mutex<Listed>>,
    /// The overlays, with the lowest first.
    overlays: Vec<Arc<dyn Overlay>>,
    /// The store that a [fork](Self::fork) reads in place of the disk.
    base: Option<Arc<Self>>,
}

impl Store {
    pub(crate) fn new(disk: Disk, world: &WorldFolder) -> Self {
        let folders =
            world.dimensions().iter().map(|it| (it.id.clone(), it.path.clone())).collect();
        let (root, own) = (world.root().to_owned(), world.own_folder());
        let open = Arc::new(Mutex::new(LruCache::new(OPEN_REGIONS)));
        let (dirty, listed, overlays) = Default::default();
        Self { disk, root, folders, own, dirty, open, listed, overlays, base: None }
    }

    /// A store with a cache of its own, beneath which it reads this one. It must not be flushed.
    pub(crate) fn fork(&self, world: &WorldFolder) -> Self {
        Self { base: Some(self.through(Vec::new()).into()), ..Self::new(self.disk.clone(), world) }
    }

    /// The same store, read through these overlays in place of any that it has.
    pub(crate) fn through(&self, overlays: Vec<Arc<dyn Overlay>>) -> Self {
        Self {
            disk: self.disk.clone(),
            root: self.root.clone(),
            folders: self.folders.clone(),
            own: self.own.clone(),
            dirty: self.dirty.clone(),
            open: self.open.clone(),
            listed: self.listed.clone(),
            overlays,
            base: self.base.clone(),
        }
    }

    /// The record at `key`, if there is one. A damaged one is an [`Error::Chunk`].
    pub fn read(&self, key: &Key) -> Result<Option<Record>> {
        let real = self.read_real(key)?;
        self.overlays.iter().try_fold(real, |beneath, overlay| overlay.cover(key, beneath))
    }

    /// The record at `key` beneath all overlays.
    pub fn read_real(&self, key: &Key) -> Result<Option<Record>> {
        let dirty = self.dirty.read();
        if let Some(extent) = dirty.record(key) {
            return extent.map(|it| Slot::load(it)?.into_record(key)).transpose();
        }
        if let Some(base) = self.base_of(&dirty, &key.file()) {
            return base.read_real(key);
        }
        let Some(region) = self.region_of(&dirty, key)? else { return Ok(None) };
        region.read(key.chunk.slot())?.map_err(|fault| key.problem(fault))
    }

    /// All that the slot of `key` holds beneath all overlays, even if that is damaged. Only a file
    /// that is unreadable as a whole, or a chunk past the limit for its size, is an [`Error::Chunk`].
    pub fn read_slot(&self, key: &Key) -> Result<Option<Slot>> {
        let dirty = self.dirty.read();
        match (dirty.record(key), self.base_of(&dirty, &key.file())) {
            (Some(extent), _) => extent.map(Slot::load).transpose(),
            (None, Some(base)) => base.read_slot(key),
            (None, None) => self.read_stored_slot(&dirty, key),
        }
    }

    /// Fails with an [`Error::Chunk`] if the header of the file that holds `key` is partly zeroed.
    /// Such a file can be read, but must be repaired before any of its records is changed. A flush
    /// that changes one all the same only appends to the file.
    pub fn check_changeable(&self, key: &Key) -> Result<()> {
        let (dirty, file) = (self.dirty.read(), key.file());
        if let Some(base) = self.base_of(&dirty, &file) {
            return base.check_changeable(key);
        }
        match self.region(&dirty, &file)? {
            Ok(Some(region)) if region.is_partly_zeroed()? => {
                Err(key.problem(Fault::damaged(PARTLY_ZEROED)))
            }
            _ => Ok(()),
        }
    }

    /// When the record at `key` was last written, in seconds since 1970, if there is one.
    pub fn timestamp(&self, key: &Key) -> Result<Option<u32>> {
        let dirty = self.dirty.read();
        Ok(match (dirty.record(key), self.base_of(&dirty, &key.file())) {
            (Some(extent), _) => extent.map(|it| it.timestamp),
            (None, Some(base)) => base.timestamp(key)?,
            (None, None) => {
                self.region_of(&dirty, key)?.and_then(|it| it.timestamp(key.chunk.slot()))
            }
        })
    }

    /// The regions of a layer that may hold records, in order.
    pub fn regions(&self, dimension: &DimensionId, layer: Layer) -> Result<Vec<RegionPos>> {
        let dirty = self.dirty.read();
        let mut listed = self.listed.lock();
        let key = (dimension.clone(), layer);
        if !listed.contains_key(&key) {
            let stored = match &self.base {
                Some(base) => base.regions(dimension, layer)?,
                None => {
                    let paths = Disk::list(&self.folder(dimension, layer)?)?;
                    paths.iter().filter_map(|path| region::position_of(path)).collect()
                }
            };
            let in_cache = (dirty.records.keys().chain(dirty.region_files.keys()))
                .filter(|file| (&file.dimension, file.layer) == (dimension, layer));
            let all = stored.into_iter().chain(in_cache.map(|it| it.region));
            listed.insert(key.clone(), all.collect());
        }
        Ok(listed[&key].iter().copied().collect())
    }

    /// The chunks of a region that have a record, in order, each with the bytes that it takes up.
    /// A file without a usable header may hold any chunk, so all are listed, and reading one fails.
    pub fn chunks(
        &self,
        dimension: &DimensionId,
        layer: Layer,
        region: RegionPos,
    ) -> Result<Vec<(ChunkPos, u64)>> {
        let file = RegionKey { dimension: dimension.clone(), layer, region };
        let dirty = self.dirty.read();
        let mut sizes = [None; SLOTS];
        if let Some(base) = self.base_of(&dirty, &file) {
            for (chunk, size) in base.chunks(dimension, layer, region)? {
                sizes[chunk.slot()] = Some(size);
            }
        } else {
            let stored = self.region(&dirty, &file)?;
            let size = |slot| stored.as_ref().map_or(Some(0), |it| it.as_ref()?.stored_size(slot));
            sizes = std::array::from_fn(size);
        }
        for (slot, extent) in dirty.records.get(&file).into_iter().flat_map(|it| it.iter()) {
            sizes[slot] = extent.map(|extent| u64::from(extent.size));
        }
        Ok((0..SLOTS).filter_map(|slot| Some((region.chunk(slot), sizes[slot]?))).collect())
    }

    /// Puts records in the cache, where readers see them all at once. `None` removes a chunk.
    pub fn put(&self, records: impl IntoIterator<Item = (Key, Option<Extent>)>) {
        self.apply(records.into_iter().collect());
    }

    /// Puts changes in the cache, where readers see them all at once. A whole region file takes the
    /// place of any cached records of that region.
    pub(crate) fn apply(&self, Changes { records, region_files, files }: Changes) {
        let mut dirty = self.dirty.write();
        let mut listed = self.listed.lock();
        let mut list = |file: &RegionKey| {
            if let Some(regions) = listed.get_mut(&(file.dimension.clone(), file.layer)) {
                regions.insert(file.region);
            }
        };
        dirty.files.extend(files);
        for (file, contents) in region_files {
            list(&file);
            dirty.records.remove(&file);
            self.open.lock().pop(&file);
            dirty.region_files.insert(file, contents);
        }
        for (file, records) in records {
            list(&file);
            dirty.add_records(file, records);
        }
    }

    /// Removes the drafts that a crash has left among the region files and beside `level.dat`.
    pub fn sweep(&self) -> Result<()> {
        for path in Disk::list(&self.root)?.iter().filter(|path| Disk::is_draft(path)) {
            self.disk.remove(path)?;
        }
        for dimension in self.folders.keys() {
            for layer in Layer::ALL {
                self.disk.remove_drafts(&self.folder(dimension, layer)?)?;
            }
        }
        Ok(())
    }

    /// The path of a region file, and the file without any cached records.
    pub(crate) fn region_file(
        &self,
        dimension: &DimensionId,
        layer: Layer,
        region: RegionPos,
    ) -> Result<(PathBuf, OpenRegion)> {
        let file = RegionKey { dimension: dimension.clone(), layer, region };
        let dirty = self.dirty.read();
        match self.base_of(&dirty, &file) {
            Some(base) => base.region_file(dimension, layer, region),
            None => Ok((self.region_path(&file)?, self.region(&dirty, &file)?)),
        }
    }

    /// The disk that it writes to.
    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    pub(crate) fn no_dimension(&self, wanted: &DimensionId) -> Error {
        let known: Vec<_> = self.folders.keys().map(DimensionId::as_str).collect();
        Error::NoDimension { wanted: wanted.clone(), known: known.join(", ") }
    }

    /// The store to read a region from, if this is a fork that has not replaced the whole file.
    fn base_of(&self, dirty: &Changes, file: &RegionKey) -> Option<&Self> {
        self.base.as_deref().filter(|_| !dirty.region_files.contains_key(file))
    }

    fn read_stored_slot(&self, dirty: &Changes, key: &Key) -> Result<Option<Slot>> {
        let Some(region) = self.region_of(dirty, key)? else { return Ok(None) };
        region.read_slot(key.chunk.slot())?.map_err(|fault| key.problem(fault))
    }

    /// The file that would hold `key`. One that is unreadable as a whole is a fault of that chunk.
    fn region_of(&self, dirty: &Changes, key: &Key) -> Result<Option<Arc<Region>>> {
        self.region(dirty, &key.file())?.map_err(|it| key.problem(Fault::damaged(it)))
    }

    fn region(&self, dirty: &Changes, file: &RegionKey) -> Result<OpenRegion> {
        let open = || Ok(self.open_region(dirty, file)?.map(|region| region.map(Arc::new)));
        self.open.lock().try_get_or_insert_ref(file, open).cloned()
    }

    /// Opens a region from the disk, or from the contents that `changes` give its whole file.
    fn open_region(
        &self,
        changes: &Changes,
        file: &RegionKey,
    ) -> Result<Result<Option<Region>, RegionFault>> {
        let folder = self.folder(&file.dimension, file.layer)?;
        match changes.region_files.get(file) {
            None => Region::open(&folder, file.layer, file.region),
            Some(None) => Ok(Ok(None)),
            Some(Some(new)) => {
                Region::of_bytes(&new.load_bytes()?, &folder, file.layer, file.region)
            }
        }
    }

    /// Where a region file lies, or would lie.
    pub fn region_path(&self, file: &RegionKey) -> Result<PathBuf> {
        Ok(region::region_path(&self.folder(&file.dimension, file.layer)?, file.region))
    }

    fn folder(&self, dimension: &DimensionId, layer: Layer) -> Result<PathBuf> {
        let folder = self.folders.get(dimension).ok_or_else(|| self.no_dimension(dimension))?;
        let (namespace, path) = dimension.parts();
        Ok(match layer {
            Layer::Notes => self.own.join(layer.folder()).join(namespace).join(path),
            _ => folder.join(layer.folder()),
        })
    }
}
