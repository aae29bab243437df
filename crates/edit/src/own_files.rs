//! Files in the world's `chunkwright` folder that change together with an edit: clips, leftovers
//! and players' data.
//!
//! Such a file changes as soon as its edit is visible, so readers simply read it. Its old contents
//! stay beside it as a numbered backup. A save logs the highest number that it commits, and deletes
//! the backups. A backup with a higher number belongs to an edit that was never saved, and a
//! rollback or the next opening puts it back.

use crate::Result;
use chunkwright_fs::{Disk, DiskFile, Error as FileError, folder_of};
use chunkwright_world as world;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use walkdir::WalkDir;

/// The extension of a file's old contents.
const OLD: &str = "chunkwright-old";
/// The extension of an empty file that says that there was no old file.
const ABSENT: &str = "chunkwright-absent";
/// How far below `chunkwright/` a file may lie, as in `clips/ann/tower.clip`.
const MAX_DEPTH: usize = 3;

type Contents = dyn Fn(&DiskFile) -> world::Result<()> + Send + Sync;

/// Replaces or removes one file, at most two folders below the world's `chunkwright` folder.
#[derive(Clone)]
pub struct FileChange {
    path: PathBuf,
    contents: Option<Arc<Contents>>,
}

impl FileChange {
    /// Gives `path` the contents that `fill` writes to an empty file.
    pub fn write(
        path: PathBuf,
        fill: impl Fn(&DiskFile) -> world::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { path, contents: Some(Arc::new(fill)) }
    }

    /// Gives `path` these contents.
    pub fn write_bytes(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self::write(path, move |file| Ok(file.write_at(&bytes, 0)?))
    }

    /// Removes `path`, if it exists.
    pub fn remove(path: PathBuf) -> Self {
        Self { path, contents: None }
    }

    /// The file that it changes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What writes the new contents; `None` for a removal.
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.as_deref()
    }
}

impl fmt::Debug for FileChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileChange").field("path", &self.path).finish_non_exhaustive()
    }
}

/// Changes whose new contents are written and synced, so that only renames are left. Dropping them
/// deletes what is not in place.
#[derive(Debug)]
pub(crate) struct StagedFiles {
    disk: Disk,
    /// Each target, with the file that will replace it.
    files: Vec<(PathBuf, Option<PathBuf>)>,
}

impl StagedFiles {
    pub(crate) fn write(disk: &Disk, changes: &[FileChange]) -> Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let mut staged = Self { disk: disk.clone(), files: Vec::new() };
        for FileChange { path, contents } in changes {
            let Some(fill) = contents else {
                staged.files.push((path.clone(), None));
                continue;
            };
            let file = disk.numbered_draft(path, NEXT.fetch_add(1, Relaxed))?;
            staged.files.push((path.clone(), Some(file.path().to_owned())));
            fill(&file)?;
            file.sync()?;
        }
        Ok(staged)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Puts the files in place, in order and without backups.
    pub(crate) fn publish(mut self) -> Result<()> {
        for (path, new) in &mut self.files {
            match new {
                Some(new) => self.disk.rename(new, path)?,
                None => self.disk.remove(path)?,
            }
            *new = None;
        }
        let folders = BTreeSet::from_iter(self.files.iter().filter_map(|(path, _)| path.parent()));
        let mut existing = folders.into_iter().filter(|folder| folder.exists());
        Ok(existing.try_for_each(|folder| self.disk.sync_folder(folder))?)
    }
}

impl Drop for StagedFiles {
    fn drop(&mut self) {
        // One that stays is deleted when the world is next opened.
        self.files.iter().flat_map(|(_, new)| new).for_each(|new| drop(self.disk.remove(new)));
    }
}

/// The backups of the files that have changed since the last save.
#[derive(Debug)]
pub(crate) struct Backups {
    disk: Disk,
    /// The oldest first.
    unsaved: Vec<Backup>,
    last_number: u64,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Backup {
    number: u64,
    target: PathBuf,
    existed: bool,
}

impl Backups {
    /// An empty list. New backups are numbered after the last that the log has `committed`.
    pub(crate) fn new(disk: &Disk, committed: u64) -> Self {
        Self { disk: disk.clone(), unsaved: Vec::new(), last_number: committed }
    }

    /// Clears up what a crash has left in `folder`: restores the backups that were not committed,
    /// and deletes the others and all drafts.
    pub(crate) fn recover(&mut self, folder: &Path) -> Result<()> {
        let walk = WalkDir::new(folder).follow_links(true).max_depth(MAX_DEPTH);
        for entry in Vec::from_iter(walk.into_iter().flatten()) {
            let path = entry.path();
            match Backup::at(path) {
                Some(backup) if backup.number > self.last_number => self.unsaved.push(backup),
                Some(_) => self.disk.remove(path)?,
                None if Disk::is_draft(path) => self.disk.remove(path)?,
                None if entry.path_is_symlink() => {
                    path.canonicalize().iter().for_each(|target| self.disk.discard_draft(target));
                }
                None => {}
            }
        }
        self.unsaved.sort();
        self.restore_after(0)
    }

    /// The number of the newest backup, if any is unsaved.
    pub(crate) fn newest(&self) -> Option<u64> {
        self.unsaved.last().map(|backup| backup.number)
    }

    /// Whether a file in the folder of any of `staged` has an unsaved change.
    pub(crate) fn share_a_folder_with(&self, staged: &StagedFiles) -> bool {
        let is_shared =
            |path: &Path| self.unsaved.iter().any(|it| it.target.parent() == path.parent());
        staged.files.iter().any(|(path, _)| is_shared(path))
    }

    /// Puts the files in place, and keeps a backup of each. After an error some may be in place.
    pub(crate) fn publish(&mut self, mut staged: StagedFiles) -> Result<()> {
        for (target, new) in &mut staged.files {
            let existed = target.try_exists().map_err(FileError::io("read", target))?;
            if !existed && new.is_none() {
                continue;
            }
            self.last_number += 1;
            let backup = Backup { number: self.last_number, target: target.clone(), existed };
            if existed {
                self.disk.rename(target, &backup.path())?;
            } else {
                self.disk.create(&backup.path())?;
            }
            let folder = backup.folder().to_owned();
            self.unsaved.push(backup);
            self.disk.sync_folder(&folder)?;
            if let Some(path) = new {
                self.disk.rename(path, target)?;
                *new = None;
                self.disk.sync_folder(&folder)?;
            }
        }
        Ok(())
    }

    /// Deletes the backups up to `number`, now that the log has committed them.
    pub(crate) fn commit(&mut self, number: u64) {
        // One that stays is deleted when the world is next opened.
        let committed = self.unsaved.extract_if(.., |backup| backup.number <= number);
        committed.for_each(|backup| drop(self.disk.remove(&backup.path())));
    }

    /// Puts back the backups whose numbers are above `number`, the newest first.
    pub(crate) fn restore_after(&mut self, number: u64) -> Result<()> {
        while let Some(backup) = self.unsaved.last().filter(|backup| backup.number > number) {
            if backup.existed {
                self.disk.rename(&backup.path(), &backup.target)?;
            } else {
                self.disk.remove(&backup.target)?;
                self.disk.sync_folder(backup.folder())?;
                self.disk.remove(&backup.path())?;
            }
            let folder = backup.folder().to_owned();
            self.unsaved.pop();
            self.disk.sync_folder(&folder)?;
        }
        Ok(())
    }
}

impl Backup {
    /// The backup that lies at `path`, if that is one.
    fn at(path: &Path) -> Option<Self> {
        let existed = match path.extension()?.to_str()? {
            OLD => true,
            ABSENT => false,
            _ => return None,
        };
        let path = path.with_extension("");
        let number = path.extension()?.to_str()?.parse().ok()?;
        Some(Self { number, target: path.with_extension(""), existed })
    }

    fn path(&self) -> PathBuf {
        let extension = if self.existed { OLD } else { ABSENT };
        self.target.with_added_extension(format!("{}.{extension}", self.number))
    }

    fn folder(&self) -> &Path {
        folder_of(&self.target)
    }
}
