//! Whole folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

/// The bytes of every file below a folder, `chunkwright/` included, by relative path.
pub fn files(dir: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let dir = dir.as_ref();
    let paths = entries(dir).filter(|path| dir.join(path).is_file());
    paths.map(|path| (path.clone(), contents(&dir.join(path)))).collect()
}

/// A copy of a folder. It is writable even if the original is not.
pub fn copy_folder(dir: impl AsRef<Path>) -> TempDir {
    let copy = TempDir::new().expect("a temporary folder can be made");
    for path in entries(dir.as_ref()) {
        let (from, to) = (dir.as_ref().join(&path), copy.path().join(&path));
        let copied =
            if from.is_dir() { fs::create_dir(to) } else { fs::write(to, contents(&from)) };
        copied.expect("the temporary folder is writable");
    }
    copy
}

/// A lock's file counts as empty. Windows refuses to read it while it is held, and on macOS closing
/// it would release this process's lock.
fn contents(path: &Path) -> Vec<u8> {
    if path.ends_with("session.lock") { Vec::new() } else { read(path) }
}

/// The relative paths of everything below a folder, parents first.
pub(crate) fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(dir).min_depth(1).sort_by_file_name().into_iter().map(move |entry| {
        let entry = entry.expect("the folder can be listed");
        entry.path().strip_prefix(dir).expect("an entry lies in its folder").to_owned()
    })
}

pub(crate) fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}
