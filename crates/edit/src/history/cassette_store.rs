//! The files that hold cassettes.
//!
//! A cassette that outgrew memory has a file to itself. The smaller ones of one save share a file,
//! and so one sync. No file changes once it is synced. It is deleted when no history needs it, or
//! when its cassettes have been [copied](super::Compactor) to a smaller one.

use crate::Result;
use chunkwright_fs::{Disk, DiskFile};
use chunkwright_world::{Spill, Spool};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Where a cassette lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) file: u64,
    pub(crate) start: u64,
    pub(crate) size: u64,
}

pub(crate) type Cassettes = BTreeMap<Address, Arc<Spool>>;

#[derive(Debug)]
pub(crate) struct CassetteStore {
    disk: Disk,
    folder: PathBuf,
    /// Takes the new cassettes of a dry run.
    temporary: Option<Temporary>,
    was_empty: bool,
    next: AtomicU64,
}

/// Cassettes in unnamed temporary files, which vanish even if the process is killed.
#[derive(Debug)]
struct Temporary {
    cassettes: Mutex<Cassettes>,
    /// Holds the small ones.
    shared: Arc<Spool>,
}

impl CassetteStore {
    /// New files are numbered past those that are there and those that are `needed`.
    pub(crate) fn open(
        disk: &Disk,
        folder: PathBuf,
        needed: &BTreeSet<u64>,
        dry_run: bool,
    ) -> Result<Self> {
        let paths = Disk::list(&folder)?;
        let numbers = paths.iter().filter_map(|path| number_of(path)).chain(needed.last().copied());
        let last = numbers.max().unwrap_or(0);
        let temporary = dry_run.then(|| Temporary {
            cassettes: Mutex::default(),
            shared: Spool::new(Spill::Temporary),
        });
        let (was_empty, next) = (last == 0, AtomicU64::new(last + 1));
        Ok(Self { disk: disk.clone(), folder, temporary, was_empty, next })
    }

    /// Whether it had any file when it was opened.
    pub(crate) fn was_empty(&self) -> bool {
        self.was_empty
    }

    /// The folder of its files.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// A number that no file has.
    pub(crate) fn new_file(&self) -> u64 {
        self.next.fetch_add(1, Relaxed)
    }

    /// An empty spool, and the file that it would move to.
    pub(crate) fn blank(&self) -> (u64, Arc<Spool>) {
        let file = self.new_file();
        let spill = match self.temporary {
            Some(_) => Spill::Temporary,
            None => Spill::To(self.disk.clone(), self.path(file)),
        };
        (file, Spool::new(spill))
    }

    /// The spool of a stored cassette.
    pub(crate) fn spool(&self, address: Address) -> Arc<Spool> {
        let Address { file, start, size } = address;
        let temporary = self.temporary.as_ref();
        let temporary = temporary.and_then(|it| it.cassettes.lock().get(&address).cloned());
        temporary.unwrap_or_else(|| Spool::kept(self.path(file), start, size))
    }

    /// Makes cassettes durable at their addresses. A dry run only frees their memory.
    pub(crate) fn store(&self, cassettes: &Cassettes) -> Result<()> {
        let (small, large): (Vec<_>, Vec<_>) = cassettes.iter().partition(|it| it.1.is_in_memory());
        if let Some(temporary) = &self.temporary {
            temporary.cassettes.lock().extend(cassettes.clone());
            return Ok(small
                .iter()
                .try_for_each(|(_, spool)| spool.move_into(&temporary.shared))?);
        }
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

    /// Drops stored cassettes from memory. They are read from their files from now on.
    pub(crate) fn release(&self, stored: &Cassettes) {
        for (address, spool) in stored {
            spool.keep_at(self.path(address.file), address.start);
        }
    }

    /// Removes files. One that cannot be removed is deleted when the world is next opened.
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
        self.folder.join(format!("{file:08}.cassette"))
    }
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".cassette")?.parse::<u32>().ok().map(u64::from)
}
