//! Where records wait that are too many to hold in memory.

use crate::growing::GrowingFile;
use crate::{Disk, DiskFile, Error, Record, Result, checksum};
use parking_lot::{RwLock, RwLockWriteGuard};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A spool moves to a file once it passes this size.
const MEMORY_LIMIT: u64 = 10_000_000;

/// Bytes that many threads append to and read at once: in memory at first, then in a file.
#[derive(Debug)]
pub struct Spool(RwLock<State>);

#[derive(Debug)]
struct State {
    size: u64,
    medium: Medium,
}

#[derive(Debug)]
enum Medium {
    Memory(Vec<u8>, Spill),
    /// A file without a name.
    Temporary(DiskFile),
    /// A file of its own, which goes with the spool unless it is kept.
    Spilled(GrowingFile, Disk),
    /// Part of a file that stays. It is opened for each read, since a long history has more
    /// files than a process may have open.
    Kept {
        path: PathBuf,
        start: u64,
    },
}

/// Where a [`Spool`] goes once it outgrows memory.
#[derive(Clone, Debug)]
pub enum Spill {
    /// To the system's temporary folder.
    Temporary,
    /// To this file.
    To(Disk, PathBuf),
}

impl Spool {
    /// An empty spool.
    pub fn new(spill: Spill) -> Arc<Self> {
        Arc::new(Self(RwLock::new(State { size: 0, medium: Medium::Memory(Vec::new(), spill) })))
    }

    /// The spool that was kept at `start` in a file.
    pub fn kept(path: PathBuf, start: u64, size: u64) -> Arc<Self> {
        Arc::new(Self(RwLock::new(State { size, medium: Medium::Kept { path, start } })))
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.0.read().size
    }

    /// Whether it has not moved to a file.
    pub fn is_in_memory(&self) -> bool {
        matches!(self.0.read().medium, Medium::Memory(..))
    }

    /// Adds a record.
    pub fn put(self: &Arc<Self>, record: &Record) -> Result<Extent> {
        let bytes = record.as_bytes();
        let (offset, size) = (self.append(bytes)?, bytes.len() as u32);
        Ok(Extent { spool: self.clone(), offset, size, checksum: checksum(bytes) })
    }

    /// Adds bytes, and says where they start.
    pub fn append(&self, bytes: &[u8]) -> Result<u64> {
        let mut state = self.0.write();
        let offset = state.size;
        state.size += bytes.len() as u64;
        if state.size > MEMORY_LIMIT {
            state.spill()?;
        }
        if let Medium::Memory(memory, _) = &mut state.medium {
            memory.extend_from_slice(bytes);
            return Ok(offset);
        }
        RwLockWriteGuard::downgrade(state).medium.write_at(bytes, offset).map(|()| offset)
    }

    /// Reads `size` bytes from `offset` on.
    pub fn read(&self, offset: u64, size: usize) -> Result<Vec<u8>> {
        let state = self.0.read();
        if offset.checked_add(size as u64).is_none_or(|end| end > state.size) {
            return Err(state.damaged("it points past its own end"));
        }
        let read = |file: &DiskFile, offset| {
            file.read_part(offset, size)?.ok_or_else(|| state.damaged("it has been cut short"))
        };
        match &state.medium {
            Medium::Memory(memory, _) => Ok(memory[offset as usize..][..size].to_vec()),
            Medium::Temporary(file) => read(file, offset),
            Medium::Spilled(file, _) => read(file, offset),
            Medium::Kept { path, start } => read(&DiskFile::read_only(path)?, start + offset),
        }
    }

    /// Copies a complete spool from memory into `file`, at `start`.
    pub fn copy_to(&self, file: &DiskFile, start: u64) -> Result<()> {
        match &self.0.read().medium {
            Medium::Memory(memory, _) => file.write_at(memory, start),
            _ => Ok(()),
        }
    }

    /// Syncs the file that a complete spool has spilled to.
    pub fn sync(&self) -> Result<()> {
        match &self.0.read().medium {
            Medium::Spilled(file, _) => file.sync(),
            _ => Ok(()),
        }
    }

    /// Lets go of its memory or its open file, now that it lies at `start` in a file that stays.
    pub fn keep_at(&self, path: PathBuf, start: u64) {
        self.0.write().medium = Medium::Kept { path, start };
    }

    /// The error for contents that are not what was written.
    pub fn damaged(&self, cause: &str) -> Error {
        self.0.read().damaged(cause)
    }
}

impl State {
    fn spill(&mut self) -> Result<()> {
        let Medium::Memory(memory, spill) = &self.medium else { return Ok(()) };
        let file = match spill {
            Spill::Temporary => Medium::Temporary(DiskFile::temporary()?),
            Spill::To(disk, path) => {
                Medium::Spilled(GrowingFile::new(disk.create(path)?), disk.clone())
            }
        };
        let written = file.write_at(memory, 0);
        self.medium = file;
        written
    }

    fn damaged(&self, cause: &str) -> Error {
        let path = match &self.medium {
            Medium::Memory(..) => Path::new("memory"),
            Medium::Temporary(file) => file.path(),
            Medium::Spilled(file, _) => file.path(),
            Medium::Kept { path, .. } => path,
        };
        Error::DamagedFile { path: path.to_owned(), cause: cause.to_owned() }
    }
}

impl Medium {
    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        match self {
            Self::Temporary(file) => file.write_at(bytes, offset),
            Self::Spilled(file, _) => file.write_at(bytes, offset),
            _ => unreachable!("a spool is kept only once it is complete"),
        }
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        if let Medium::Spilled(file, disk) = &self.0.get_mut().medium {
            // A file that stays is swept up when its folder is next opened.
            let _ = disk.remove(file.path());
        }
    }
}

/// One record in a [`Spool`].
#[derive(Clone, Debug)]
pub struct Extent {
    /// The spool that holds it.
    pub spool: Arc<Spool>,
    /// Where it starts.
    pub offset: u64,
    /// Its length in bytes.
    pub size: u32,
    /// The [`checksum`] of its bytes.
    pub checksum: u64,
}

impl Extent {
    /// Reads the record and checks it.
    pub fn load(&self) -> Result<Record> {
        let bytes = self.spool.read(self.offset, self.size as usize)?;
        if checksum(&bytes) != self.checksum {
            return Err(self.spool.damaged("a chunk in it does not match its checksum"));
        }
        Ok(Record::from_bytes(bytes))
    }
}
