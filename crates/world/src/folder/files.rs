//! The small files around the regions. A missing one is no error.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use chunkwright_nbt::Compound;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::{FolderError, Result};

/// The limit for the inflated size of a file, which is the same as for a chunk.
const MAX_INFLATED: u64 = 256 << 20;

/// Reads a `.dat` file, which is gzipped NBT. `None` if there is no such file.
pub fn read_dat(path: &Path) -> Result<Option<Compound>> {
    read(path)?.map(|packed| parse_dat(path, &packed)).transpose()
}

/// Parses the bytes of a `.dat` file. `path` is for the error.
pub fn parse_dat(path: &Path, packed: &[u8]) -> Result<Compound> {
    let nbt = inflated(GzDecoder::new(packed))
        .map_err(|cause| FolderError::damaged(path, format!("it does not inflate ({cause})")))?;
    Compound::from_bytes(&nbt).map_err(|cause| FolderError::damaged(path, cause))
}

/// The bytes of a `.dat` file with this content.
pub fn dat_bytes(root: &Compound) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&root.to_bytes()).and_then(|()| gzip.finish()).expect("memory can be written")
}

/// Writes and syncs a `.dat` file that does not exist yet.
pub(super) fn create_dat(path: &Path, root: &Compound) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.with_file_name(""))?;
        let mut file = File::create_new(path)?;
        file.write_all(&dat_bytes(root))?;
        chunkwright_fs::sync_all(&file)
    };
    write().map_err(|cause| FolderError::io(path, cause))
}

/// Reads a decompressor to its end, within the limit.
pub(super) fn inflated(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(MAX_INFLATED + 1).read_to_end(&mut bytes)? as u64 > MAX_INFLATED {
        return Err(io::Error::other(format!(
            "it is past the limit of {} MiB",
            MAX_INFLATED >> 20
        )));
    }
    Ok(bytes)
}

pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present(path, fs::read(path))
}

/// Parses JSON, which a Windows editor may have saved with a byte order mark.
pub(super) fn json(bytes: &[u8]) -> Option<serde_json::Value> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()
}

/// The names in a folder, sorted.
pub(super) fn names(folder: &Path) -> Result<Vec<String>> {
    let listing = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    });
    let mut names: Vec<_> = if_present(folder, listing)?.unwrap_or_default();
    names.sort_unstable();
    Ok(names)
}

fn if_present<T>(path: &Path, outcome: io::Result<T>) -> Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(cause) => Err(FolderError::io(path, cause)),
    }
}
