//! Unpacking as little of a zip as is needed, into a temporary folder.
//!
//! The files that describe the world are unpacked at once, and each region when it is asked for.
//! A folder of bare region files is treated in the same way, since it lacks a world's layout.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use chunkwright_chunk::Layer;
use chunkwright_fs::{Disk, DiskFile, Error as FileError, ScratchFolder, folder_of};
use chunkwright_geom::{ChunkPos, ChunkSet, RegionPos};
use chunkwright_world::{Progress, region_of_file};
use rayon::prelude::*;
use zip::ZipArchive;

use super::cursor::FileCursor;
use super::error::{Error, Result};

/// The most that one file may inflate to. The largest possible region file is a little smaller.
const FILE_LIMIT: u64 = 1 << 30;
/// The most that is unpacked from one archive.
const TOTAL_LIMIT: u64 = 64 << 30;
/// The table of locations at the start of a region file.
const LOCATIONS: u64 = 4096;

#[derive(Debug)]
pub(super) struct Archive {
    path: PathBuf,
    /// Each region file with its `.mcc` files, by the folder that they are unpacked into.
    regions: BTreeMap<PathBuf, BTreeMap<RegionPos, Vec<Entry>>>,
    unpacked_bytes: u64,
    scratch: ScratchFolder,
}

#[derive(Clone, Debug)]
struct Entry {
    origin: Origin,
    /// Its path in the archive, which stays inside.
    name: PathBuf,
    size: u64,
    is_unpacked: bool,
}

#[derive(Clone, Debug)]
enum Origin {
    Zip(ZipArchive<FileCursor>, usize),
    File(PathBuf),
}

impl Archive {
    pub(super) fn of_zip(path: &Path, progress: &Progress) -> Result<Self> {
        let unreadable = |cause: zip::result::ZipError| Error::NotAZip {
            path: path.to_owned(),
            cause: cause.to_string(),
        };
        let zip = ZipArchive::new(FileCursor::new(DiskFile::read_only(path)?)?);
        let (zip, mut entries) = (zip.map_err(unreadable)?, Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(unreadable)?;
            let stored = entry.name().map_err(unreadable)?;
            let outside =
                || Error::OutsideArchive { path: path.to_owned(), entry: stored.to_string() };
            let name = enclosed(&stored).ok_or_else(outside)?;
            if entry.is_dir() || region_of(&name).is_none() && !describes_world(&name) {
                continue;
            }
            if entry.is_symlink() {
                return Err(outside());
            }
            let origin = Origin::Zip(zip.clone(), index);
            entries.push(Entry { origin, name, size: entry.size(), is_unpacked: false });
        }
        Self::of_entries(path, entries, progress)
    }

    /// The region files that lie directly in a folder, if there are any.
    pub(super) fn of_bare_regions(folder: &Path, progress: &Progress) -> Result<Option<Self>> {
        let mut entries = Vec::new();
        for path in Disk::list(folder)?.into_iter().filter(|path| region_of(path).is_some()) {
            let size = path.metadata().map_err(FileError::io("read", &path))?.len();
            let name = path.file_name().unwrap_or_default().into();
            entries.push(Entry { origin: Origin::File(path), name, size, is_unpacked: false });
        }
        (!entries.is_empty()).then(|| Self::of_entries(folder, entries, progress)).transpose()
    }

    fn of_entries(path: &Path, entries: Vec<Entry>, progress: &Progress) -> Result<Self> {
        if let Some(entry) = entries.iter().find(|entry| entry.size > FILE_LIMIT) {
            let what = format!("its entry `{}`", entry.name.display());
            return Err(Error::TooLarge { path: path.to_owned(), what, limit: FILE_LIMIT });
        }
        let (regions, scratch) = (BTreeMap::new(), ScratchFolder::new()?);
        let mut this = Self { path: path.to_owned(), regions, unpacked_bytes: 0, scratch };
        let has_layout = entries.iter().any(|entry| is_in_layer_folder(&entry.name));
        let mut descriptions = Vec::new();
        for mut entry in entries {
            let Some(region) = region_of(&entry.name) else {
                descriptions.push(entry);
                continue;
            };
            if !has_layout {
                let name = entry.name.file_name().unwrap_or_default().to_owned();
                entry.name = entry.name.with_file_name(Layer::Terrain.folder()).join(name);
            }
            let folder = folder_of(&this.root().join(&entry.name)).to_owned();
            this.regions.entry(folder).or_default().entry(region).or_default().push(entry);
        }
        for folder in this.regions.keys().chain([&this.root()]) {
            fs::create_dir_all(folder).map_err(FileError::io("create", folder))?;
        }
        this.unpack_entries(&descriptions, progress)?;
        Ok(this)
    }

    /// The folder that stands for the top of the archive.
    pub(super) fn root(&self) -> PathBuf {
        self.scratch.path().join("unpacked")
    }

    /// The chunks that the `wanted` region files of a folder list. Only their headers are inflated.
    pub(super) fn chunks(
        &self,
        folder: &Path,
        wanted: impl Fn(RegionPos) -> bool,
    ) -> Result<ChunkSet> {
        let mut chunks = ChunkSet::new();
        let regions = self.regions.get(folder).into_iter().flatten();
        for (region, entries) in regions.filter(|(region, _)| wanted(**region)) {
            for entry in entries.iter().filter(|it| region_of_file(&it.name).is_some()) {
                let mut locations = Vec::new();
                self.read(entry, |stream| stream.take(LOCATIONS).read_to_end(&mut locations))?;
                let slots = locations.as_chunks::<4>().0.iter().enumerate();
                let used = slots.filter(|(_, location)| **location != [0; 4]);
                chunks.extend(used.map(|(slot, _)| region.chunk(slot)));
            }
        }
        Ok(chunks)
    }

    /// Unpacks the regions that hold these chunks, in each layer of the dimension in `folder`.
    pub(super) fn unpack(
        &mut self,
        folder: &Path,
        chunks: &ChunkSet,
        progress: &Progress,
    ) -> Result<()> {
        let mut needed = Vec::new();
        for layer in Layer::GAME {
            let Some(regions) = self.regions.get_mut(&folder.join(layer.folder())) else {
                continue;
            };
            for region in chunks.regions() {
                let entries = regions.get_mut(&region).into_iter().flatten();
                for entry in entries.filter(|entry| !entry.is_unpacked) {
                    entry.is_unpacked = true;
                    needed.push(entry.clone());
                }
            }
        }
        self.unpack_entries(&needed, progress)
    }

    fn unpack_entries(&mut self, entries: &[Entry], progress: &Progress) -> Result<()> {
        let bytes: u64 = entries.iter().map(|entry| entry.size).sum();
        self.unpacked_bytes += bytes;
        if self.unpacked_bytes > TOTAL_LIMIT {
            let what = "the part that is needed".into();
            return Err(Error::TooLarge { path: self.path.clone(), what, limit: TOTAL_LIMIT });
        }
        Disk::default().room(self.scratch.path())?.require(bytes)?;
        entries.par_iter().try_for_each(|entry| {
            progress.check()?;
            let target = self.root().join(&entry.name);
            let create =
                fs::create_dir_all(folder_of(&target)).and_then(|()| File::create(&target));
            let mut file = create.map_err(FileError::io("create", &target))?;
            // The limits were checked against the size that the archive states.
            self.read(entry, |stream| {
                if io::copy(&mut stream.take(entry.size + 1), &mut file)? > entry.size {
                    return Err(io::Error::other("it inflates past the size that it states"));
                }
                Ok(())
            })
        })
    }

    fn read<T>(
        &self,
        entry: &Entry,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T> {
        let open_and_read = || match entry.origin.clone() {
            Origin::Zip(mut zip, index) => read(&mut zip.by_index(index)?),
            Origin::File(path) => read(&mut File::open(path)?),
        };
        Ok(open_and_read().map_err(FileError::io("unpack", &self.path.join(&entry.name)))?)
    }
}

/// An entry's name as a path, unless it would leave the folder that it is unpacked in.
/// PowerShell writes backslashes.
fn enclosed(name: &str) -> Option<PathBuf> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let name = PathBuf::from(name.replace('\\', "/"));
    let parts = || name.components().filter(|part| *part != Component::CurDir);
    let stays = parts().all(|part| matches!(part, Component::Normal(_)));
    (stays && !has_drive).then(|| parts().collect())
}

/// The region that a `.mca` or `.mcc` file belongs to.
fn region_of(path: &Path) -> Option<RegionPos> {
    region_of_file(path).or_else(|| {
        let name = path.file_name()?.to_str()?;
        let (x, z) = name.strip_prefix("c.")?.strip_suffix(".mcc")?.split_once('.')?;
        Some(ChunkPos::new(x.parse().ok()?, z.parse().ok()?).region())
    })
}

fn is_in_layer_folder(path: &Path) -> bool {
    Layer::GAME.iter().any(|layer| folder_of(path).ends_with(layer.folder()))
}

/// Whether a file is needed to find a world, its version or its dimensions' heights.
fn describes_world(path: &Path) -> bool {
    let is_in = |folder: &str| path.iter().any(|part| part == folder);
    let is_named = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
    let is_zipped_pack =
        folder_of(path).ends_with("datapacks") && path.extension().is_some_and(|it| it == "zip");
    is_named(&["level.dat", "world_gen_settings.dat", "server.properties"])
        || is_in("datapacks") && (is_named(&["pack.mcmeta"]) || is_in("dimension_type"))
        || is_zipped_pack
}
