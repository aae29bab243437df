//! Another world, which is only ever read.

use std::path::{Component, Path, PathBuf};

use chunkwright_chunk::{Chunk, Layer, Record};
use chunkwright_edit::{Selection, TouchedChunks};
use chunkwright_fs::{Disk, folder_of};
use chunkwright_geom::{BlockPos, ChunkPos, ChunkSet, Height, RegionPos};
use chunkwright_world::folder::{DimensionFolder, FolderError};
use chunkwright_world::{self as world, DimensionId, Key, Progress, World, WorldFolder};

use super::archive::Archive;
use super::error::{Error, Result};

/// How many folders deep a world is looked for.
const MAX_DEPTH: usize = 16;

/// A world of any version and layout, in a folder or a zip. It is never locked or written to.
#[derive(Debug)]
pub struct SourceWorld {
    path: PathBuf,
    /// Before the archive, so that its files are closed when the temporary folder is removed.
    world: World,
    archive: Option<Archive>,
}

impl SourceWorld {
    /// Opens a world's folder, a server's folder, a folder of region files, or a zip of any of those.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let is_layer_folder = path.is_dir() && path.ends_with(Layer::Terrain.folder());
        let folder = if is_layer_folder { folder_of(path) } else { path };
        let archive = match path.is_dir() {
            false => Some(Archive::of_zip(path, progress)?),
            true if folder.join(Layer::Terrain.folder()).is_dir() => None,
            true => Archive::of_bare_regions(path, progress)?,
        };
        let top = archive.as_ref().map_or_else(|| folder.to_owned(), Archive::root);
        let found = find_nested(&top).map_err(|error| match &archive {
            Some(_) => {
                let [scratch, shown] = [&*top, path].map(|it| it.display().to_string());
                Error::NoWorld(error.to_string().replace(&scratch, &shown))
            }
            None => error.into(),
        })?;
        // A server's settings can name any folder as its world.
        let is_inside = |rest: &Path| rest.components().all(|it| it != Component::ParentDir);
        if archive.is_some() && !found.root().strip_prefix(&top).is_ok_and(is_inside) {
            let entry = "server.properties".into();
            return Err(Error::OutsideArchive { path: path.to_owned(), entry });
        }
        Ok(Self { path: path.to_owned(), world: World::of_any_version(found), archive })
    }

    /// An open world with the edits that are not saved yet, which messages call by `path`.
    pub fn of_open(world: &World, path: &Path) -> Self {
        Self { path: path.to_owned(), world: world.through(Vec::new()), archive: None }
    }

    /// The folder or zip.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The world, of which a zip shows only the chunks that have been [loaded](Self::load).
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The chunks of a dimension that have terrain, from the regions' headers alone. There are
    /// none if it lacks the dimension.
    pub fn chunks(&self, dimension: &DimensionId) -> Result<ChunkSet> {
        self.chunks_in(dimension, |_| true)
    }

    /// Makes all layers of these chunks readable. After an error it must not be used further.
    pub fn load(
        &mut self,
        dimension: &DimensionId,
        chunks: &ChunkSet,
        progress: &Progress,
    ) -> Result<()> {
        let folder = self.dimension(dimension).map(|it| it.path.clone());
        if let (Some(archive), Ok(folder)) = (&mut self.archive, folder) {
            archive.unpack(&folder, chunks, progress)?;
            // The old store remembers which files were missing.
            self.world = World::of_any_version(self.world.folder().clone());
        }
        Ok(())
    }

    /// Where its chunks land, `offset` further on, as far as a selection of that height touches them.
    pub(super) fn chunks_landing_in(
        &self,
        dimension: &DimensionId,
        offset: ChunkPos,
        (selection, height): (&Selection, Height),
        progress: &Progress,
    ) -> Result<TouchedChunks> {
        self.dimension(dimension)?;
        let by = BlockPos::new(offset.x * 16, 0, offset.z * 16);
        let is_near = |region: RegionPos| selection.may_touch(region.bounds(height).shifted(by));
        let landing = self.chunks_in(dimension, is_near)?.shifted(offset.x, offset.z);
        Ok(selection.chunks_among(&landing, height, progress)?)
    }

    /// One of its dimensions, or an error that lists them all.
    pub fn dimension(&self, wanted: &DimensionId) -> Result<&DimensionFolder> {
        let all = self.world.folder().dimensions();
        all.iter().find(|it| it.id == *wanted).ok_or_else(|| Error::NoDimension {
            path: self.path.clone(),
            wanted: wanted.clone(),
            known: Vec::from_iter(all.iter().map(|it| it.id.as_str())).join(", "),
        })
    }

    pub(super) fn read(&self, key: &Key) -> world::Result<Option<Record>> {
        self.world.store().read(key)
    }

    /// The chunk at `key` with all its blocks decoded. `None` if it is absent or unfinished.
    pub(super) fn finished_chunk(&self, key: &Key) -> world::Result<Option<Chunk>> {
        open_verified(&self.world, key, self.read(key)?)
    }

    fn chunks_in(
        &self,
        dimension: &DimensionId,
        wanted: impl Fn(RegionPos) -> bool,
    ) -> Result<ChunkSet> {
        let (store, mut chunks) = (self.world.store(), ChunkSet::new());
        let Ok(DimensionFolder { path, .. }) = self.dimension(dimension) else { return Ok(chunks) };
        if let Some(archive) = &self.archive {
            return archive.chunks(&path.join(Layer::Terrain.folder()), wanted);
        }
        for region in store.regions(dimension, Layer::Terrain)? {
            if wanted(region) {
                let stored = store.chunks(dimension, Layer::Terrain, region)?;
                chunks.extend(stored.into_iter().map(|(chunk, _)| chunk));
            }
        }
        Ok(chunks)
    }
}

/// Opens a terrain record of `world` and decodes all its blocks, so that no fault shows later.
pub(super) fn open_verified(
    world: &World,
    key: &Key,
    record: Option<Record>,
) -> world::Result<Option<Chunk>> {
    let chunk = world.open_chunk(key, record.as_ref())?;
    chunk.iter().try_for_each(Chunk::verify).map_err(|fault| key.problem(fault))?;
    Ok(chunk)
}

/// Finds the world in a folder, also below any number of folders that hold nothing else.
fn find_nested(top: &Path) -> Result<WorldFolder, FolderError> {
    let mut folder = top.to_owned();
    for _ in 0..MAX_DEPTH {
        match WorldFolder::find(&folder) {
            Err(FolderError::NoWorld(_)) => {}
            found => return found,
        }
        let mut inside = Disk::list(&folder).unwrap_or_default();
        inside.retain(|path| path.is_dir());
        let Ok([only]) = <[_; 1]>::try_from(inside) else { break };
        folder = only;
    }
    Err(FolderError::NoWorld(top.to_owned()))
}
