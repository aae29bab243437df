//! The files that a builder's commands read and write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chunkwright_edit::FileChange;
use chunkwright_fs::{Disk, Error as FileError, ScratchFolder, expand_home};
use chunkwright_world::{Access, World};
use tempfile::TempDir;

use crate::error::{CommandError, Result};

/// File names that Windows reserves for devices, with any extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
/// Leaves room for an extension and a draft's suffix within the 255 bytes of a file's name.
const MAX_BYTES: usize = 200;

/// A session's access to files. In a dry run or a sandbox, writes go to temporary copies, which the
/// session's later commands read until the real file is written.
#[derive(Debug, Default)]
pub(crate) struct Files {
    /// Whether a file argument may be any path, as it may in the shell.
    pub reaches_anywhere: bool,
    /// The temporary copy of each path that was written, or `None` for a path that was removed.
    temporary_copies: BTreeMap<PathBuf, Option<PathBuf>>,
    scratch: Option<ScratchFolder>,
}

impl Files {
    /// The same reach, without the files of a dry run.
    pub(crate) fn fork(&self) -> Self {
        Self { reaches_anywhere: self.reaches_anywhere, ..Self::default() }
    }

    /// The actual location of the file at `path`, if it exists.
    pub(crate) fn existing(&self, path: &Path) -> Option<PathBuf> {
        let actual =
            self.temporary_copies.get(path).cloned().unwrap_or_else(|| Some(path.to_owned()));
        actual.filter(|path| path.is_file())
    }

    /// Whether the file at `path` has a temporary copy.
    pub(crate) fn has_temporary_copy(&self, path: &Path) -> bool {
        self.temporary_copies.get(path).is_some_and(Option::is_some)
    }

    /// The location to which the file at `path` must be written.
    pub(crate) fn target(&mut self, world: &World, path: &Path) -> Result<PathBuf> {
        if world.access() == Access::Write {
            self.temporary_copies.remove(path);
            return Ok(path.to_owned());
        }
        if let Some(Some(copy)) = self.temporary_copies.get(path) {
            return Ok(copy.clone());
        }
        let scratch = match &self.scratch {
            Some(scratch) => scratch,
            None => self.scratch.insert(ScratchFolder::new()?),
        };
        let folder = TempDir::new_in(scratch.path());
        let folder = folder.map_err(FileError::io("make a folder in", scratch.path()))?.keep();
        let copy = folder.join(path.file_name().unwrap_or_default());
        self.temporary_copies.insert(path.to_owned(), Some(copy.clone()));
        Ok(copy)
    }

    pub(crate) fn remove(&mut self, world: &World, path: &Path) -> Result<()> {
        match world.access() {
            Access::Write => {
                world.store().disk().remove(path)?;
                self.temporary_copies.remove(path);
            }
            Access::Read => drop(self.temporary_copies.insert(path.to_owned(), None)),
        }
        Ok(())
    }

    /// Tracks file changes that were passed to the editor of `world`. A read-only editor has
    /// skipped them, so they are applied to temporary copies.
    pub(crate) fn follow(&mut self, world: &World, changes: &[FileChange]) -> Result<()> {
        for change in changes {
            let path = change.path();
            match (world.access(), change.contents()) {
                (Access::Write, _) => drop(self.temporary_copies.remove(path)),
                (Access::Read, None) => self.remove(world, path)?,
                (Access::Read, Some(fill)) => {
                    world.store().disk().replace_with(&self.target(world, path)?, fill)?;
                }
            }
        }
        Ok(())
    }

    /// The files in a folder, sorted.
    pub(crate) fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = Disk::list(folder)?;
        paths.extend(
            self.temporary_copies.keys().filter(|path| path.parent() == Some(folder)).cloned(),
        );
        paths.retain(|path| self.existing(path).is_some() && !Disk::is_draft(path));
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// The path of a file argument that is to be written: any path in the shell, and otherwise a
    /// name in `folder`.
    pub(crate) fn place(&self, folder: &Path, typed: &str) -> Result<PathBuf> {
        if self.reaches_anywhere && typed.contains(std::path::is_separator) {
            return Ok(expand_home(typed));
        }
        self.within(folder, typed)
    }

    /// Where to read a file argument, which may lack one of these extensions. In the shell a bare
    /// name is tried in the current folder first.
    pub(crate) fn find(
        &self,
        folder: &Path,
        typed: &str,
        extensions: &[&str],
    ) -> Result<Option<PathBuf>> {
        let names = || spellings(typed, extensions);
        let outside =
            names().filter(|_| self.reaches_anywhere).find_map(|it| self.existing(it.as_ref()));
        if outside.is_some() {
            return Ok(outside);
        }
        let inside = names().map(|name| self.place(folder, &name)).collect::<Result<Vec<_>>>()?;
        Ok(inside.iter().find_map(|path| self.existing(path)))
    }

    /// The path of a name in `folder`, which it cannot escape. Since a world may be moved to
    /// Windows, case is ignored on every system, and names that Windows cannot store are refused.
    pub(crate) fn within(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let is_forbidden = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        if !(1..=MAX_BYTES).contains(&name.len())
            || name.contains(is_forbidden)
            || name.ends_with(['.', ' '])
            || name.starts_with('.')
            || is_device(name)
        {
            let help = format!(
                "a name has up to {MAX_BYTES} bytes and none of / \\ : * ? \" < > |, has no dot at \
                 either end, and is no device of Windows such as `con`"
            );
            return Err(CommandError::new(format!(
                "`{}` cannot be a file's name",
                name.escape_debug()
            ))
            .help(help));
        }
        let (exact, name) = (folder.join(name), name.to_lowercase());
        // A case-insensitive file system would not reveal how the existing name is spelt.
        let stored = self.list(folder)?;
        if stored.contains(&exact) {
            return Ok(exact);
        }
        let is_same = |path: &PathBuf| {
            path.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase() == name)
        };
        Ok(stored.into_iter().find(is_same).unwrap_or(exact))
    }
}

/// A name as it was typed, and with each extension.
pub(crate) fn spellings(typed: &str, extensions: &[&str]) -> impl Iterator<Item = String> {
    let longer = extensions.iter().map(move |extension| format!("{typed}.{extension}"));
    [typed.to_owned()].into_iter().chain(longer)
}

/// Whether Windows reserves this file name for a device.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    DEVICES.contains(&&*stem)
        || port.is_some_and(|it| it.chars().count() == 1 && it.chars().all(char::is_numeric))
}
