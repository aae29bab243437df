//! The `.dat` files that the game keeps an `_old` copy of: `level.dat`, and each player's.

use std::path::{Path, PathBuf};

use chunkwright_world::folder::{FolderError, parse_dat};
use chunkwright_world::{Result, World};

use super::finding::Finding;
use crate::level::player_files;

const LEVEL: &str = "level.dat";

/// A finding for each of these files that is corrupt, or missing beside its copy.
pub(super) fn check(world: &World) -> Result<Vec<Finding>> {
    let levels = world.folder().level_folders().map(|folder| folder.join(LEVEL));
    let mut findings = Vec::new();
    for path in levels.chain(player_files(world)?) {
        let cause = match world.store().read_file(&path)? {
            Some(bytes) => damage_in(&path, &bytes).map(|cause| format!("is damaged: {cause}")),
            None => old_copy(&path).is_file().then(|| "is missing".into()),
        };
        findings.extend(cause.map(|cause| Finding::of_file(&path, cause)));
    }
    Ok(findings)
}

/// Where the game keeps the file as it was one save earlier.
pub(super) fn old_copy(path: &Path) -> PathBuf {
    path.with_extension("dat_old")
}

/// Why the game could not load these contents of the file at `path`.
pub(super) fn damage_in(path: &Path, bytes: &[u8]) -> Option<String> {
    match parse_dat(path, bytes) {
        Ok(root) if path.ends_with(LEVEL) && root.compound("Data").is_none() => {
            Some("it has no `Data` compound".into())
        }
        Ok(_) => None,
        Err(FolderError::Damaged { cause, .. }) => Some(cause),
        Err(other) => Some(other.to_string()),
    }
}
