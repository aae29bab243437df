//! Tiles and thumbnails on disk, outside any world. A cache that cannot be read or written only costs time.

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};
use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;

/// [`TileCache::trim`] removes the oldest tiles beyond this.
const MAX_BYTES: u64 = 1 << 30;

/// A file holds the version of what it was drawn from, a checksum, and then the tile. So a newer
/// tile replaces an older one, and a file that a crash has cut short is not used.
#[derive(Debug)]
pub(crate) struct TileCache {
    folder: Option<PathBuf>,
}

impl TileCache {
    /// The cache in the user's cache folder, or in the one that `CHUNKWRIGHT_CACHE` names.
    pub(crate) fn of_user() -> Self {
        let chosen = env::var_os("CHUNKWRIGHT_CACHE").map(PathBuf::from);
        let folder =
            chosen.or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("chunkwright")));
        Self { folder: folder.map(|folder| folder.join("tiles")) }
    }

    /// The tile that was stored under this key and version.
    pub(crate) fn get(&self, key: u64, version: u64) -> Option<Vec<u8>> {
        let mut header = fs::read(self.path(key)?).ok()?;
        let tile = header.split_off(header.len().min(16));
        (header == header_of(version, &tile)).then_some(tile)
    }

    pub(crate) fn put(&self, key: u64, version: u64, tile: &[u8]) {
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else { return };
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            file.write_all(&[&header_of(version, tile), tile].concat())?;
            Ok(file.persist(path).map(drop)?)
        };
        let _ = write();
    }

    pub(crate) fn trim(&self) {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut files = Vec::from_iter(entries.filter_map(|it| Some((it.metadata().ok()?, it))));
        files.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (metadata, file) in files {
            total += metadata.len();
            if total > MAX_BYTES {
                let _ = fs::remove_file(file.path());
            }
        }
    }

    fn path(&self, key: u64) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:016x}.tile")))
    }
}

fn header_of(version: u64, tile: &[u8]) -> Vec<u8> {
    [version.to_le_bytes(), XxHash3_64::oneshot(tile).to_le_bytes()].concat()
}

/// A key or a version. It may differ between builds, which only makes the cache miss.
pub(crate) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((env!("CARGO_PKG_VERSION"), value))
}
