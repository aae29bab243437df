//! The chunk store: a world's region files behind one write-back cache.

use crate::region::{self, Region, RegionFault, SLOTS, Update};
use crate::{DimensionId, Error, Extent, Problem, Result};
use chunkwright_chunk::{Fault, Layer, Record, Unusable};
use chunkwright_fs::Disk;
use chunkwright_geom::{ChunkPos, RegionPos};
use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

/// How many region files stay open. macOS allows a process 256 files.
const OPEN_REGIONS: NonZero<usize> = NonZero::new(64).expect("not zero");

/// Names one record of a world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the types say it all")]
pub struct Key {
    pub dimension: DimensionId,
    pub layer: Layer,
    pub chunk: ChunkPos,
}

impl Key {
    /// The key of a chunk's blocks.
    pub fn terrain(dimension: &DimensionId, chunk: ChunkPos) -> Self {
        Self { dimension: dimension.clone(), layer: Layer::Terrain, chunk }
    }

    /// The same chunk in another layer.
    pub fn in_layer(&self, layer: Layer) -> Self {
        Self { layer, ..self.clone() }
    }

    /// The blocks of the eight chunks around, in the order of [`ChunkPos::neighbours`].
    pub fn neighbours(&self) -> [Self; 8] {
        self.chunk.neighbours().map(|chunk| Self::terrain(&self.dimension, chunk))
    }

    /// The error for a fault in this record.
    pub fn problem(&self, fault: Fault) -> Error {
        Error::Chunk(Problem { key: self.clone(), fault })
    }

    /// The error for a change that this record cannot take.
    pub fn refusal(&self, cause: Unusable) -> Error {
        let key = self.clone();
        match cause {
            Unusable::Fault(fault) => self.problem(fault),
            Unusable::Lacks(state) => Error::Lacks { key, state },
            Unusable::LacksBiome(biome) => Error::LacksBiome { key, biome },
            Unusable::TooLarge(limit) => Error::TooLarge { key, limit },
        }
    }

    fn file(&self) -> FileKey {
        (self.dimension.clone(), self.layer, self.chunk.region())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { dimension, layer, chunk } = self;
        let RegionPos { x, z } = chunk.region();
        write!(f, "chunk {chunk} of {dimension} ({}/r.{x}.{z}.mca)", layer.folder())
    }
}

type FileKey = (DimensionId, Layer, RegionPos);

/// Records that are newer than their region file, by slot. `None` is a removed chunk.
type Dirty = BTreeMap<usize, Option<Extent>>;

/// `None` where there is no file.
type OpenRegion = Result<Option<Arc<Region>>, RegionFault>;

type Listed = BTreeMap<(DimensionId, Layer), BTreeSet<RegionPos>>;

/// Changes that lie over a [`Store`] for some of its readers, and never reach its files.
pub trait Overlay: fmt::Debug + Send + Sync {
    /// The record that shows at `key` while `beneath` lies under it. It adds no chunk.
    fn cover(&self, key: &Key, beneath: Option<Record>) -> Result<Option<Record>>;
}

/// Reads records, and holds changed ones until it is flushed.
///
/// The cache holds only [`Extent`]s, so its memory does not grow with the records. One flush
/// may run at a time. Any number of threads may read the store and put records in it meanwhile.
#[derive(Debug)]
pub struct Store {
    disk: Disk,
    /// The folder of each dimension.
    folders: BTreeMap<DimensionId, PathBuf>,
    /// The folder of our own files.
    own: PathBuf,
    /// Readers hold this while they read a region too, so no header changes beneath them.
    dirty: Arc<RwLock<BTreeMap<FileKey, Dirty>>>,
    open: Arc<Mutex<LruCache<FileKey, OpenRegion>>>,
    /// The regions of each layer that has been listed, in files or in the cache.
    listed: Arc<Mutex<Listed>>,
    /// From the lowest up.
    overlays: Vec<Arc<dyn Overlay>>,
}

impl Store {
    pub(crate) fn new(disk: Disk, folders: BTreeMap<DimensionId, PathBuf>, own: PathBuf) -> Self {
        let open = Arc::new(Mutex::new(LruCache::new(OPEN_REGIONS)));
        let (dirty, listed, overlays) = Default::default();
        Self { disk, folders, own, dirty, open, listed, overlays }
    }

    /// The same store, read through these overlays in place of any that it has.
    pub(crate) fn through(&self, overlays: Vec<Arc<dyn Overlay>>) -> Self {
        Self {
            disk: self.disk.clone(),
            folders: self.folders.clone(),
            own: self.own.clone(),
            dirty: self.dirty.clone(),
            open: self.open.clone(),
            listed: self.listed.clone(),
            overlays,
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
        match dirty.get(&key.file()).and_then(|region| region.get(&key.chunk.slot())) {
            Some(extent) => extent.as_ref().map(Extent::load).transpose(),
            None => self.read_file(key),
        }
    }

    /// The regions of a layer that may hold records, in order.
    pub fn regions(&self, dimension: &DimensionId, layer: Layer) -> Result<Vec<RegionPos>> {
        let dirty = self.dirty.read();
        let mut listed = self.listed.lock();
        let key = (dimension.clone(), layer);
        if !listed.contains_key(&key) {
            let paths = Disk::list(&self.folder(dimension, layer)?)?;
            let in_files = paths.iter().filter_map(|path| region::position_of(path));
            let in_cache = dirty.keys().filter(|file| (&file.0, file.1) == (dimension, layer));
            listed.insert(key.clone(), in_files.chain(in_cache.map(|file| file.2)).collect());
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
        let file = (dimension.clone(), layer, region);
        let dirty = self.dirty.read();
        let (dirty, stored) = (dirty.get(&file), self.region(&file)?);
        let size = |slot| match dirty.and_then(|dirty| dirty.get(&slot)) {
            Some(extent) => extent.as_ref().map(|extent| u64::from(extent.size)),
            None => stored.as_ref().map_or(Some(0), |file| file.as_ref()?.stored_size(slot)),
        };
        Ok((0..SLOTS).filter_map(|slot| Some((region.chunk(slot), size(slot)?))).collect())
    }

    /// Puts records in the cache, where readers see them all at once. `None` removes a chunk.
    pub fn put(&self, records: impl IntoIterator<Item = (Key, Option<Extent>)>) {
        let mut dirty = self.dirty.write();
        let mut listed = self.listed.lock();
        for (key, extent) in records {
            dirty.entry(key.file()).or_default().insert(key.chunk.slot(), extent);
            if let Some(regions) = listed.get_mut(&(key.dimension, key.layer)) {
                regions.insert(key.chunk.region());
            }
        }
    }

    /// Drops the cached records that their files hold too, so that taking back what never reached
    /// a full disk needs no room on it.
    pub fn forget_unchanged(&self) {
        let mut dirty = self.dirty.write();
        dirty.retain(|(dimension, layer, region), records| {
            records.retain(|&slot, extent| {
                let key =
                    Key { dimension: dimension.clone(), layer: *layer, chunk: region.chunk(slot) };
                let cached = extent.as_ref().map(Extent::load).transpose();
                !matches!((cached, self.read_file(&key)), (Ok(a), Ok(b)) if a == b)
            });
            !records.is_empty()
        });
    }

    /// The records that are in the cache now, to be flushed.
    pub fn snapshot(&self) -> CacheSnapshot<'_> {
        CacheSnapshot { store: self, records: self.dirty.read().clone() }
    }

    /// The bytes that flushing these records takes on the disk, if it finds no free sectors.
    pub fn room_to_flush(
        &self,
        records: impl IntoIterator<Item = (Key, Option<Extent>)>,
    ) -> Result<u64> {
        let mut files = BTreeMap::<FileKey, BTreeMap<usize, u32>>::new();
        for (key, extent) in records {
            let size = extent.map_or(0, |extent| extent.size);
            files.entry(key.file()).or_default().insert(key.chunk.slot(), size);
        }
        let _no_flush = self.dirty.read();
        let needed = |(file, sizes)| {
            Ok(Update::room_needed(self.region(file)?.unwrap_or_default().as_deref(), sizes))
        };
        files.iter().map(needed).sum()
    }

    /// Removes the drafts that a crash has left among the region files and among our own.
    pub fn sweep(&self) -> Result<()> {
        for dimension in self.folders.keys() {
            for layer in Layer::GAME {
                self.disk.remove_drafts(&self.folder(dimension, layer)?)?;
            }
        }
        Ok(self.disk.remove_drafts(&self.own)?)
    }

    /// The path of a region file, and the file as it is on the disk.
    pub(crate) fn region_file(
        &self,
        dimension: &DimensionId,
        layer: Layer,
        pos: RegionPos,
    ) -> Result<(PathBuf, OpenRegion)> {
        let path = region::region_path(&self.folder(dimension, layer)?, pos);
        let _no_flush = self.dirty.read();
        Ok((path, self.region(&(dimension.clone(), layer, pos))?))
    }

    /// The disk that it writes to.
    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    fn read_file(&self, key: &Key) -> Result<Option<Record>> {
        let region = self.region(&key.file())?.map_err(|it| key.problem(Fault::damaged(it)))?;
        let Some(region) = region else { return Ok(None) };
        region.read(key.chunk.slot())?.map_err(|fault| key.problem(fault))
    }

    fn region(&self, file: &FileKey) -> Result<OpenRegion> {
        let (dimension, layer, pos) = file;
        let open = || {
            let region = Region::open(&self.folder(dimension, *layer)?, *layer, *pos)?;
            Ok(region.map(|region| region.map(Arc::new)))
        };
        self.open.lock().try_get_or_insert_ref(file, open).cloned()
    }

    fn folder(&self, dimension: &DimensionId, layer: Layer) -> Result<PathBuf> {
        let folder = self.folders.get(dimension).ok_or_else(|| self.no_dimension(dimension))?;
        let (namespace, path) = dimension.parts();
        Ok(match layer {
            Layer::Notes => self.own.join(layer.folder()).join(namespace).join(path),
            _ => folder.join(layer.folder()),
        })
    }

    pub(crate) fn no_dimension(&self, wanted: &DimensionId) -> Error {
        let known: Vec<_> = self.folders.keys().map(DimensionId::as_str).collect();
        Error::NoDimension { wanted: wanted.clone(), known: known.join(", ") }
    }
}

/// The records that were in the cache of a [`Store`] at one moment.
#[derive(Debug)]
pub struct CacheSnapshot<'a> {
    store: &'a Store,
    records: BTreeMap<FileKey, Dirty>,
}

impl<'a> CacheSnapshot<'a> {
    /// Starts to write the records to the region files, without changing what those show.
    pub fn prepare_flush(self) -> Result<Flush<'a>> {
        let prepare = |((dimension, layer, region), records): (&FileKey, &Dirty)| {
            let folder = self.store.folder(dimension, *layer)?;
            Update::prepare(&self.store.disk, &folder, *layer, *region, records)
        };
        let updates = self.records.par_iter().map(prepare).collect::<Result<_>>()?;
        Ok(Flush { snapshot: self, updates })
    }
}

/// A [`CacheSnapshot`], written and synced where the game does not look. Dropping it leaves the
/// world as it was.
#[derive(Debug)]
pub struct Flush<'a> {
    snapshot: CacheSnapshot<'a>,
    /// One for each file of the snapshot, in its order.
    updates: Vec<Update>,
}

impl Flush<'_> {
    /// Makes the region files show the new records, durably, and drops those from the cache. Newer
    /// ones stay there. After an error each file shows old records, new ones or both, and the cache
    /// is still whole.
    pub fn publish(mut self) -> Result<()> {
        let CacheSnapshot { store, records } = self.snapshot;
        for (file, update) in records.keys().zip(&mut self.updates) {
            let _no_readers = store.dirty.write();
            // This also closes the file, which Windows wants before it is replaced.
            store.open.lock().pop(file);
            update.publish()?;
        }
        self.updates.par_iter().try_for_each(Update::settle)?;
        let address =
            |side: &Option<Extent>| side.as_ref().map(|it| (Arc::as_ptr(&it.spool), it.offset));
        store.dirty.write().retain(|file, cached| {
            if let Some(flushed) = records.get(file) {
                cached
                    .retain(|slot, extent| flushed.get(slot).map(address) != Some(address(extent)));
            }
            !cached.is_empty()
        });
        Ok(())
    }
}
