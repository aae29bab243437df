//! Reading blocks one by one, wherever they lie.

use crate::{DimensionId, Error, Extent, Key, Progress, Result, World};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::{Chunk, Entities, Layer, Record, Section};
use chunkwright_geom::{BlockPos, ChunkPos, Height, SectionPos};
use chunkwright_nbt::Compound;
use lru::LruCache;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::num::NonZero;
use std::sync::Arc;

/// A little more than three rows of a region, which is what reading each chunk's neighbours needs.
const OPEN_CHUNKS: NonZero<usize> = NonZero::new(256).expect("not zero");

/// Blocks to read: a world, an edit in progress or a clip.
pub trait View {
    /// The layers that can hold blocks.
    fn height(&self) -> Height;

    /// The block at `pos`. `None` outside the height, and where no usable chunk is.
    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>>;

    /// False where a world has no usable chunk, so that callers can skip its blocks.
    fn has_chunk(&self, _pos: ChunkPos) -> Result<bool> {
        Ok(true)
    }

    /// Each of these sections at once, or `None` for one that must be read block by block. Those of
    /// one chunk should follow each other. Many are read on the current rayon pool.
    fn sections(&self, wanted: &[SectionPos]) -> Result<Vec<Option<Section>>> {
        Ok(vec![None; wanted.len()])
    }
}

/// The recently opened chunks of one dimension, shared by the threads of one job.
#[derive(Debug)]
pub struct ChunkCache<'w> {
    world: &'w World,
    dimension: DimensionId,
    height: Height,
    /// Records to read in place of the world's.
    overlay: FxHashMap<Key, Option<Extent>>,
    progress: Progress,
    open: Mutex<LruCache<ChunkPos, Option<Arc<Chunk>>>>,
}

impl<'w> ChunkCache<'w> {
    /// Reads a dimension of `world`.
    pub fn new(world: &'w World, dimension: &DimensionId) -> Result<Self> {
        let (height, open) = (world.height(dimension)?, LruCache::new(OPEN_CHUNKS).into());
        Ok(Self {
            world,
            dimension: dimension.clone(),
            height,
            overlay: FxHashMap::default(),
            progress: Progress::default(),
            open,
        })
    }

    /// Reads these records in place of the world's.
    pub fn overlaid(self, records: impl Iterator<Item = (Key, Option<Extent>)>) -> Self {
        Self { overlay: records.collect(), ..self }
    }

    /// Belongs to the job that has this progress, so that slow work on its blocks can be cancelled.
    pub fn for_job(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    /// The progress of its job.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// A view for one thread.
    pub fn view(&self) -> WorldView<'_> {
        WorldView { cache: self, recent: RefCell::default() }
    }

    /// The chunk at `pos`, if it is finished and usable.
    pub fn chunk(&self, pos: ChunkPos) -> Result<Option<Arc<Chunk>>> {
        if let Some(chunk) = self.open.lock().get(&pos) {
            return Ok(chunk.clone());
        }
        let chunk = self.open_chunk(pos)?;
        self.open.lock().put(pos, chunk.clone());
        Ok(chunk)
    }

    /// The entities of the chunk at `pos`, each with the version that it is stored in.
    pub fn entities(&self, pos: ChunkPos) -> Result<Vec<(DataVersion, Compound)>> {
        let Some(chunk) = self.chunk(pos)? else { return Ok(Vec::new()) };
        let key = Key::terrain(&self.dimension, pos).in_layer(Layer::Entities);
        let entities = Entities::open(Some(&chunk), self.read(&key)?.as_ref());
        let entities = entities.map_err(|fault| key.problem(fault))?;
        Ok(entities.iter().map(|(version, entity)| (version, entity.clone())).collect())
    }

    fn open_chunk(&self, pos: ChunkPos) -> Result<Option<Arc<Chunk>>> {
        let key = Key::terrain(&self.dimension, pos);
        match self.read(&key).and_then(|record| self.world.open_chunk(&key, record.as_ref())) {
            Err(Error::Chunk(_)) => Ok(None),
            chunk => Ok(chunk?.map(Arc::new)),
        }
    }

    fn read(&self, key: &Key) -> Result<Option<Record>> {
        match self.overlay.get(key) {
            Some(extent) => extent.as_ref().map(Extent::load).transpose(),
            None => self.world.store().read(key),
        }
    }
}

/// One thread's [`View`] of a [`ChunkCache`]. It takes no lock while it stays near one place.
#[derive(Debug)]
pub struct WorldView<'a> {
    cache: &'a ChunkCache<'a>,
    /// A direct-mapped cache of chunks, indexed by x and z modulo 4.
    recent: RefCell<[Option<Recent>; 16]>,
}

type Recent = (ChunkPos, Option<Arc<Chunk>>);

impl WorldView<'_> {
    /// Reads from the chunk at `pos`, if it is finished and usable.
    pub fn with_chunk<T>(
        &self,
        pos: ChunkPos,
        read: impl FnOnce(&Chunk) -> T,
    ) -> Result<Option<T>> {
        let place = (pos.x & 3 | (pos.z & 3) << 2) as usize;
        if self.recent.borrow()[place].as_ref().is_none_or(|(held, _)| *held != pos) {
            self.recent.borrow_mut()[place] = Some((pos, self.cache.chunk(pos)?));
        }
        Ok(self.recent.borrow()[place].as_ref().and_then(|(_, chunk)| chunk.as_deref()).map(read))
    }
}

impl View for WorldView<'_> {
    fn height(&self) -> Height {
        self.cache.height
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        let read = |chunk: &Chunk| chunk.block(pos).ok().filter(|_| chunk.height().contains(pos.y));
        Ok(self.with_chunk(pos.chunk(), read)?.flatten())
    }

    fn has_chunk(&self, pos: ChunkPos) -> Result<bool> {
        Ok(self.with_chunk(pos, |_| ())?.is_some())
    }

    fn sections(&self, wanted: &[SectionPos]) -> Result<Vec<Option<Section>>> {
        let (cache, columns) =
            (self.cache, Vec::from_iter(wanted.chunk_by(|a, b| a.chunk() == b.chunk())));
        // Caching more chunks than fit would only take memory.
        let open = if columns.len() > OPEN_CHUNKS.get() {
            ChunkCache::open_chunk
        } else {
            ChunkCache::chunk
        };
        let read = |column: &[SectionPos]| {
            cache.progress.check()?;
            let chunk = open(cache, column[0].chunk())?;
            let section = |at: &SectionPos| {
                let chunk = chunk.as_ref().filter(|it| it.height().sections().contains(&at.y))?;
                chunk.section(at.y).ok().cloned()
            };
            Ok(Vec::from_iter(column.iter().map(section)))
        };
        let columns: Vec<_> =
            columns.into_par_iter().with_min_len(32).map(read).collect::<Result<_>>()?;
        Ok(columns.into_iter().flatten().collect())
    }
}
