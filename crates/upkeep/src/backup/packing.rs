//! Copying a world's files as they were at one moment, and the backup that consists of all of them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunkwright_edit::Editor;
use chunkwright_fs::{Disk, Error as FileError, FileSnapshot, folder_of};
use chunkwright_world::{Access, Progress};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::error::Result;
use super::output::write_new;

/// What a backup leaves out of `chunkwright/`. The history can be larger than the world, the next
/// two hold copies of it, and a copy of a database that is in use would be corrupt.
const NOT_BACKED_UP: [&str; 7] = [
    "history",
    "backups",
    "exports",
    "parkour.db",
    "parkour.db-journal",
    "parkour.db-shm",
    "parkour.db-wal",
];
/// How often a world's files are listed before one that has vanished is an error.
const ATTEMPTS: usize = 4;

/// A file of the world, and its name in a copy.
#[derive(Debug)]
pub(super) struct WorldFile {
    pub(super) path: PathBuf,
    pub(super) name: PathBuf,
    pub(super) size: u64,
}

/// A world's files as they were between two saves.
#[derive(Debug)]
pub(super) struct FrozenFiles {
    pub(super) files: Vec<WorldFile>,
    snapshot: Arc<FileSnapshot>,
}

impl FrozenFiles {
    /// Takes the files below each of these folders, whose names start with the path beside it.
    /// Files and folders that `is_left_out` picks by their whole path are not entered, nor is the
    /// history, wherever the config puts it.
    pub(super) fn take(
        editor: &Editor,
        folders: &[(&Path, PathBuf)],
        is_left_out: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let is_history = is_folder(&editor.history_folder());
        // On Unix, closing any handle to the lock file would release the lock.
        let is_wanted = |path: &Path| {
            !(path.ends_with("session.lock")
                || Disk::is_draft(path)
                || is_history(path)
                || is_left_out(path))
        };
        let take = || {
            let files = list_files(folders, &is_wanted)?;
            let paths = files.iter().map(|file| &*file.path);
            let snapshot = editor.world().store().disk().snapshot(paths)?;
            Ok(Self { files, snapshot })
        };
        // Outside of saves a builder's clip or the like can be replaced while it is being listed.
        let has_vanished = |taken: &Result<Self, FileError>| matches!(taken, Err(FileError::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound);
        let attempt = || editor.between_saves(take);
        let taken = (1..ATTEMPTS).map(|_| attempt()).find(|taken| !has_vanished(taken));
        Ok(taken.unwrap_or_else(attempt)?)
    }

    /// The size of all of them.
    pub(super) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }

    /// Calls `read` for each of these files on all threads, with the place where it lies as it
    /// was. Each file can be read once, and `read` must not wait for other threads.
    pub(super) fn read_each<T: Send>(
        &self,
        files: Vec<&WorldFile>,
        progress: &Progress,
        read: impl Fn(&WorldFile, &Path) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        progress.expect(files.len());
        let read = |file: &WorldFile| {
            progress.step()?;
            self.snapshot.read(&file.path, |actual| match actual.metadata() {
                // Another program has removed it.
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                _ => read(file, actual).map(Some),
            })
        };
        files.into_par_iter().with_max_len(1).map(read).filter_map(Result::transpose).collect()
    }
}

fn list_files(
    folders: &[(&Path, PathBuf)],
    is_wanted: &impl Fn(&Path) -> bool,
) -> Result<Vec<WorldFile>, FileError> {
    let mut files = Vec::new();
    for (folder, prefix) in folders {
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| is_wanted(entry.path())) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok((metadata, path)) if metadata.is_file() => {
                    let name = prefix.join(path.strip_prefix(folder).unwrap_or(&path));
                    files.push(WorldFile { path, name, size: metadata.len() });
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    if is_wanted(&path) {
                        return Err(FileError::io("read", &path)(error.into()));
                    }
                }
            }
        }
    }
    Ok(files)
}

/// A test for whether a path leads to `folder`, by whatever links.
pub(super) fn is_folder(folder: &Path) -> impl Fn(&Path) -> bool + use<> {
    let folder = folder.canonicalize().ok();
    move |path| folder.is_some() && path.is_dir() && path.canonicalize().ok() == folder
}

/// What a backup holds.
#[derive(Clone, Copy, Debug)]
pub struct Packed {
    /// How many files.
    pub files: u64,
    /// The size of the zip, or in a dry run that of the files.
    pub bytes: u64,
}

/// Writes a new zip of the world's files as the last save left them, with Bukkit's other two
/// folders. It leaves out the history, and the folder `backups` if that lies in the world.
///
/// Edits and saves on other threads go on meanwhile. An editor that only reads writes nothing.
pub fn write_backup(
    editor: &Editor,
    path: &Path,
    backups: &Path,
    progress: &Progress,
) -> Result<Packed> {
    let world = editor.world();
    let named = |folder| (folder, Path::file_name(folder).unwrap_or_default().into());
    let folders = Vec::from_iter(world.folder().level_folders().map(named));
    let (disk, own) = (world.store().disk(), world.folder().own_folder());
    let (left_out, is_dry_run) =
        (NOT_BACKED_UP.map(|it| own.join(it)), world.access() == Access::Read);
    let written = write_new((disk, path), is_dry_run, |zip| {
        let is_backups = is_folder(backups);
        let is_left_out = |path: &Path| left_out.iter().any(|it| it == path) || is_backups(path);
        let frozen = FrozenFiles::take(editor, &folders, is_left_out)?;
        // A full disk would fail the world's own saves.
        disk.room(folder_of(path))?.require(frozen.bytes())?;
        let all = frozen.files.iter().collect();
        frozen.read_each(all, progress, |file, actual| zip.add_file(&file.name, actual)).map(drop)
    })?;
    Ok(Packed { files: written.files, bytes: written.bytes })
}
