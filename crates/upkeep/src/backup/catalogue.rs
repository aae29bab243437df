//! The folder of backups: what lies in it, and from when each is.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use chunkwright_fs::{Disk, Error as FileError, expand_home};
use chunkwright_world::folder::FolderError;
use chunkwright_world::{World, WorldFolder};
use jiff::Timestamp;
use serde::Deserialize;
use walkdir::WalkDir;

use super::error::Result;
use super::output::is_zip;
use crate::query::date_in_name;

/// Backup tools sort by world, year, month and day.
const MAX_DEPTH: usize = 6;

/// The `[backups]` table of the config.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackupsConfig {
    /// A folder to use in place of `chunkwright/backups`. A relative path starts at the world, and
    /// `~` is the home folder.
    pub dir: Option<PathBuf>,
}

impl BackupsConfig {
    /// The folder of a world's backups, which may not exist yet.
    pub fn folder(&self, world: &World) -> PathBuf {
        match &self.dir {
            Some(dir) => world.folder().root().join(expand_home(dir)),
            None => world.folder().own_folder().join("backups"),
        }
    }
}

/// A zip or a world's folder among the backups.
#[derive(Clone, Debug)]
pub struct Backup {
    /// Its path below the folder of backups, with `/` between the parts.
    pub name: String,
    /// Its whole path.
    pub path: PathBuf,
    /// The date in its name, in local time, or else when it was last changed. In whole seconds.
    pub date: Timestamp,
    /// The size of a zip.
    pub bytes: Option<u64>,
}

/// The backups in a folder and below it, the newest first. `world` itself is none of them.
pub fn list_backups(folder: &Path, world: &World) -> Result<Vec<Backup>> {
    let own = world.folder().root().canonicalize().ok();
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true);
    let (mut walk, mut found) = (walk.sort_by_file_name().into_iter(), Vec::new());
    while let Some(entry) = walk.next() {
        // The folder may not exist yet, and a broken link or a locked folder holds no backup.
        let Ok(entry) = entry else { continue };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let holds = |names: [&str; 3]| names.iter().any(|name| path.join(name).exists());
        let is_backup = if is_folder && holds(["level.dat", "region", "dimensions"]) {
            walk.skip_current_dir();
            // Bukkit's nether and End belong to the world beside them.
            let is_part = matches!(WorldFolder::find(path), Err(FolderError::PartOfWorld { .. }));
            !is_part && !Disk::is_draft(path) && path.canonicalize().ok() != own
        } else {
            !is_folder && is_zip(path)
        };
        if !is_backup {
            continue;
        }
        let metadata = path.metadata().map_err(FileError::io("read", path))?;
        let changed = metadata.modified().ok().and_then(|it| Timestamp::try_from(it).ok());
        let changed = changed.unwrap_or_default();
        let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|it| it.to_string_lossy());
        let name = Vec::from_iter(parts).join("/");
        let date = date_in_name(&name)
            .unwrap_or(Timestamp::from_second(changed.as_second()).unwrap_or(changed));
        let bytes = (!is_folder).then_some(metadata.len());
        found.push((changed, Backup { name, path: path.to_owned(), date, bytes }));
    }
    found.sort_by_key(|(changed, backup)| Reverse((backup.date, *changed)));
    Ok(found.into_iter().map(|(_, backup)| backup).collect())
}
