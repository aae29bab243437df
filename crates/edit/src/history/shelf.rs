//! The files that hold cassettes.
//!
//! A cassette that outgrew memory has a file to itself. The smaller ones of one save share a file,
//! and so one sync. No file changes once it is synced. It goes when no history needs it, or when
//! its cassettes have been [copied](super::Compactor) to a smaller one.

use crate::Result;
use chunkwright_world::{self as world, Disk, DiskFile, Spill, Spool};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tempfile::TempDir;

/// Where a cassette lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) file: u64,
    pub(crate) start: u64,
    pub(crate) size: u64,
}

pub(crate) type Cassettes = BTreeMap<Address, Arc<Spool>>;

#[derive(Debug)]
pub(crate) struct Shelf {
    disk: Disk,
    folder: PathBuf,
    /// Takes the new files of a dry run.
    scratch: Option<TempDir>,
    first_new: u64,
    next: AtomicU64,
}

impl Shelf {
    /// New files are numbered past those that are there and those that are `needed`.
    pub(crate) fn open(
        disk: &Disk,
        folder: PathBuf,
        needed: &BTreeSet<u64>,
        dry_run: bool,
    ) -> Result<Self> {
        let paths = Disk::list(&folder)?;
        let numbers = paths.iter().filter_map(|path| number_of(path)).chain(needed.last().copied());
        let first_new = numbers.max().map_or(1, |last| last + 1);
        let scratch = dry_run.then(TempDir::new).transpose();
        let scratch =
            scratch.map_err(world::Error::io("make a folder in", &std::env::temp_dir()))?;
        Ok(Self { disk: disk.clone(), folder, scratch, first_new, next: first_new.into() })
    }

    /// Whether it had any file when it was opened.
    pub(crate) fn was_empty(&self) -> bool {
        self.first_new == 1
    }

    /// The folder that takes new files.
    pub(crate) fn folder(&self) -> &Path {
        self.scratch.as_ref().map_or(&self.folder, TempDir::path)
    }

    /// A number that no file has.
    pub(crate) fn new_file(&self) -> u64 {
        self.next.fetch_add(1, Relaxed)
    }

    /// An empty spool, and the file that it would move to.
    pub(crate) fn blank(&self) -> (u64, Arc<Spool>) {
        let file = self.new_file();
        (file, Spool::new(Spill::To(self.disk.clone(), self.path(file))))
    }

    /// The spool of a stored cassette.
    pub(crate) fn spool(&self, Address { file, start, size }: Address) -> Arc<Spool> {
        Spool::kept(self.path(file), start, size)
    }

    /// Makes cassettes durable at their addresses.
    pub(crate) fn store(&self, cassettes: &Cassettes) -> Result<()> {
        let (small, large): (Vec<_>, Vec<_>) = cassettes.iter().partition(|it| it.1.is_in_memory());
        large.iter().try_for_each(|(_, spool)| spool.sync())?;
        if let Some((first, _)) = small.first() {
            let file = self.disk.create(&self.path(first.file))?;
            small.iter().try_for_each(|(address, spool)| spool.copy_to(&file, address.start))?;
            file.sync()?;
        }
        Ok(self.disk.sync_folder(self.folder())?)
    }

    /// Copies stored cassettes to a new file, durably, and gives their addresses in it.
    pub(crate) fn copy_to_new_file(&self, cassettes: &[Address]) -> Result<Vec<Address>> {
        let file = self.new_file();
        let copy = || -> Result<_> {
            let (target, mut start, mut copies) =
                (self.disk.create(&self.path(file))?, 0, Vec::new());
            for &old in cassettes {
                target.write_at(&self.spool(old).read(0, old.size as usize)?, start)?;
                copies.push(Address { file, start, size: old.size });
                start += old.size;
            }
            target.sync()?;
            self.disk.sync_folder(self.folder())?;
            Ok(copies)
        };
        copy().inspect_err(|_| self.remove([&file].into_iter()))
    }

    /// The length of a file, in bytes.
    pub(crate) fn file_size(&self, file: u64) -> Result<u64> {
        Ok(DiskFile::read_only(&self.path(file))?.size()?)
    }

    /// Has stored cassettes read from their files from now on, which is slower.
    pub(crate) fn release(&self, stored: &Cassettes) {
        for (address, spool) in stored {
            spool.keep_at(self.path(address.file), address.start);
        }
    }

    /// Removes files. One that resists is swept up at the next opening.
    pub(crate) fn remove<'a>(&self, files: impl Iterator<Item = &'a u64>) {
        files.for_each(|&file| drop(self.disk.remove(&self.path(file))));
    }

    /// Removes what a crash has left: drafts, and files that no history needs.
    pub(crate) fn sweep(&self, needed: &BTreeSet<u64>) -> Result<()> {
        let is_stray = |path: &&PathBuf| {
            Disk::is_draft(path) || number_of(path).is_some_and(|file| !needed.contains(&file))
        };
        Disk::list(&self.folder)?
            .iter()
            .filter(is_stray)
            .try_for_each(|it| Ok(self.disk.remove(it)?))
    }

    fn path(&self, file: u64) -> PathBuf {
        let folder = if file < self.first_new { &self.folder } else { self.folder() };
        folder.join(format!("{file:08}.cassette"))
    }
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".cassette")?.parse::<u32>().ok().map(u64::from)
}
