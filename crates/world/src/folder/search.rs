//! From the path that a user gave to the root of a world.

use std::path::{Path, PathBuf};

use super::layout::{bukkit_owner, has_overworld};
use super::{FolderError, Result, files, properties};

pub(super) fn world_root(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Err(FolderError::NotAFolder(path.to_owned()));
    }
    // Bukkit's folders are found by the world folder's name, which a path such as `.` does not
    // give.
    let path = if path.file_name().is_some() { path.to_owned() } else { canonical(path)? };
    let root = if is_world(&path) { path } else { world_inside(&path)? };
    match bukkit_owner(&root).or(enclosing_world(&root)?) {
        Some(world) => Err(FolderError::PartOfWorld { path: root, world }),
        None => Ok(root),
    }
}

/// Whether a folder has a `level.dat`, or an overworld's `region/`.
pub fn is_world(folder: &Path) -> bool {
    has_level(folder) || has_overworld(folder)
}

fn has_level(folder: &Path) -> bool {
    folder.join("level.dat").is_file()
}

/// The world that a server's settings name, or else the folder's only one.
fn world_inside(folder: &Path) -> Result<PathBuf> {
    let settings = files::read(&folder.join("server.properties"))?.unwrap_or_default();
    if let Some(name) = properties::level_name(&String::from_utf8_lossy(&settings)) {
        let root = folder.join(name);
        return if is_world(&root) { Ok(root) } else { Err(FolderError::NoServerWorld(root)) };
    }
    let mut names = files::names(folder)?;
    names.retain(|name| is_world(&folder.join(name)) && bukkit_owner(&folder.join(name)).is_none());
    match &*names {
        [] => Err(FolderError::NoWorld(folder.to_owned())),
        [only] => Ok(folder.join(only)),
        _ => Err(FolderError::SeveralWorlds { path: folder.to_owned(), names }),
    }
}

/// The world of which `folder` is `DIM1/`, `dimensions/mymod/caves/` or the like.
fn enclosing_world(folder: &Path) -> Result<Option<PathBuf>> {
    if has_level(folder) {
        return Ok(None);
    }
    let folder = canonical(folder)?;
    let world = folder.ancestors().find_map(|step| {
        let (name, parent) = (step.file_name()?.to_str()?, step.parent()?);
        ((name == "dimensions" || name.starts_with("DIM")) && has_level(parent)).then_some(parent)
    });
    Ok(world.map(|world| bukkit_owner(world).unwrap_or_else(|| world.to_owned())))
}

fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|cause| FolderError::io(path, cause))
}
