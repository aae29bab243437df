//! An append-only buffer for records, which moves to a file when it grows large.

use crate::{Error, Result, Slot};
use chunkwright_chunk::{Record, checksum};
use chunkwright_fs::{Disk, DiskFile, Error as FileError, GrowingFile, Room, folder_of};
use parking_lot::RwLock;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

/// A spool moves to a file once it passes this size.
const MEMORY_LIMIT: usize = 10_000_000;
/// After that it writes batches of this size, which is three times as fast as a write for each
/// record.
const BATCH: usize = 256 << 10;
/// The disk space that a growing spool leaves free, so that it fails before the disk is full.
const RESERVE: u64 = 1 << 20;

/// Bytes that many threads append to and read at once: in memory at first, then in a file.
#[derive(Debug)]
pub struct Spool(RwLock<State>);

#[derive(Debug)]
struct State {
    medium: Medium,
    /// How many bytes lie in its file.
    written: u64,
    /// The bytes after those.
    tail: Vec<u8>,
    /// The free space when it moved to a file.
    room: Option<Room>,
}

#[derive(Debug)]
enum Medium {
    /// It has no file yet.
    Memory(Spill),
    /// A file without a name.
    Temporary(DiskFile),
    /// A file of its own, which is deleted when the spool is dropped, unless it has been kept.
    Spilled(GrowingFile, Disk),
    /// Part of a permanent file. It is opened for each read, since a long history has more files
    /// than a process may have open.
    Kept { path: PathBuf, start: u64 },
    /// Part of another spool.
    Within { spool: Arc<Spool>, start: u64 },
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
        Arc::new(Self(RwLock::new(State::new(Medium::Memory(spill), 0))))
    }

    /// The spool that was kept at `start` in a file.
    pub fn kept(path: PathBuf, start: u64, size: u64) -> Arc<Self> {
        Arc::new(Self(RwLock::new(State::new(Medium::Kept { path, start }, size))))
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.0.read().size()
    }

    /// Whether it has not moved to a file.
    pub fn is_in_memory(&self) -> bool {
        matches!(self.0.read().medium, Medium::Memory(..))
    }

    /// Adds a record.
    pub fn put(self: &Arc<Self>, record: &Record) -> Result<Extent> {
        self.put_bytes(record.as_bytes())
    }

    /// Adds the record of a slot, with its timestamp.
    pub fn put_slot(self: &Arc<Self>, slot: &Slot) -> Result<Extent> {
        Ok(Extent { timestamp: slot.timestamp, ..self.put(&slot.record)? })
    }

    /// Adds the contents of a file.
    pub fn put_bytes(self: &Arc<Self>, bytes: &[u8]) -> Result<Extent> {
        let (offset, size) = (self.append(bytes)?, bytes.len() as u32);
        let (checksum, timestamp) = (checksum(bytes), Extent::now());
        Ok(Extent { spool: self.clone(), offset, size, checksum, timestamp })
    }

    /// Adds bytes, and says where they start.
    pub fn append(&self, bytes: &[u8]) -> Result<u64> {
        let mut state = self.0.write();
        let offset = state.size();
        state.tail.extend_from_slice(bytes);
        if state.tail.len() > if state.written == 0 { MEMORY_LIMIT } else { BATCH } {
            state.write_tail()?;
        }
        Ok(offset)
    }

    /// Reads `size` bytes from `offset` on.
    pub fn read(&self, offset: u64, size: usize) -> Result<Vec<u8>> {
        let state = self.0.read();
        let end = offset.checked_add(size as u64).filter(|&end| end <= state.size());
        let end = end.ok_or_else(|| state.damaged("it points past its own end"))?;
        let [from, to] = [offset, end].map(|it| it.saturating_sub(state.written) as usize);
        let mut bytes = state.read_file(offset, size - (to - from))?;
        bytes.extend_from_slice(&state.tail[from..to]);
        Ok(bytes)
    }

    /// Copies a complete spool that is in memory into `file`, at `start`.
    pub fn copy_to(&self, file: &DiskFile, start: u64) -> Result<()> {
        Ok(file.write_at(&self.0.read().tail, start)?)
    }

    /// Makes a complete spool durable in the file that it has spilled to.
    pub fn sync(&self) -> Result<()> {
        let mut state = self.0.write();
        state.write_tail()?;
        let Medium::Spilled(file, _) = &mut state.medium else { return Ok(()) };
        let sync = file.deferred_sync();
        // Releases the lock, so that readers are not blocked by the sync.
        drop(state);
        Ok(sync()?)
    }

    /// Frees the memory of a complete spool that is in memory, by appending it to `other`.
    pub fn move_into(&self, other: &Arc<Self>) -> Result<()> {
        let mut state = self.0.write();
        let start = other.append(&state.tail)?;
        *state = State::new(Medium::Within { spool: other.clone(), start }, state.size());
        Ok(())
    }

    /// Releases its memory or its open file, and reads from `start` in a permanent file from now
    /// on.
    pub fn keep_at(&self, path: PathBuf, start: u64) {
        let mut state = self.0.write();
        *state = State::new(Medium::Kept { path, start }, state.size());
    }

    /// The error for contents that are not what was written.
    pub fn damaged(&self, cause: &str) -> Error {
        self.0.read().damaged(cause)
    }
}

impl State {
    fn new(medium: Medium, written: u64) -> Self {
        Self { medium, written, tail: Vec::new(), room: None }
    }

    fn size(&self) -> u64 {
        self.written + self.tail.len() as u64
    }

    fn write_tail(&mut self) -> Result<()> {
        if let Medium::Memory(spill) = &self.medium {
            self.room = Some(match spill {
                Spill::Temporary => Disk::default().room(&std::env::temp_dir())?,
                Spill::To(disk, path) => disk.room(folder_of(path))?,
            });
        }
        self.room.iter().try_for_each(|room| room.require(self.size() + RESERVE))?;
        if let Medium::Memory(spill) = &self.medium {
            self.medium = match spill {
                Spill::Temporary => Medium::Temporary(DiskFile::temporary()?),
                Spill::To(disk, path) => {
                    Medium::Spilled(GrowingFile::new(disk.create(path)?), disk.clone())
                }
            };
        }
        match &mut self.medium {
            Medium::Temporary(file) => file.write_at(&self.tail, self.written)?,
            Medium::Spilled(file, _) => file.write_at(&self.tail, self.written)?,
            _ => unreachable!("a spool is kept only once it is complete"),
        }
        self.written = self.size();
        self.tail.clear();
        self.tail.shrink_to(2 * BATCH);
        Ok(())
    }

    fn read_file(&self, offset: u64, size: usize) -> Result<Vec<u8>> {
        let part = match &self.medium {
            Medium::Temporary(file) if size > 0 => file.read_part(offset, size)?,
            Medium::Spilled(file, _) if size > 0 => file.read_part(offset, size)?,
            Medium::Kept { path, start } => {
                DiskFile::read_only(path)?.read_part(start + offset, size)?
            }
            Medium::Within { spool, start } => Some(spool.read(start + offset, size)?),
            _ => Some(Vec::new()),
        };
        part.ok_or_else(|| self.damaged("it has been cut short"))
    }

    fn damaged(&self, cause: &str) -> Error {
        let path = match &self.medium {
            Medium::Memory(..) => Path::new("memory"),
            Medium::Temporary(file) => file.path(),
            Medium::Spilled(file, _) => file.path(),
            Medium::Kept { path, .. } => path,
            Medium::Within { spool, .. } => return spool.damaged(cause),
        };
        FileError::damaged(path, cause).into()
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        if let Medium::Spilled(file, disk) = &self.0.get_mut().medium {
            // If this fails, the file is removed when its folder is next opened.
            let _ = disk.remove(file.path());
        }
    }
}

/// One record, or the contents of one file, in a [`Spool`].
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
    /// Its timestamp for the header of a region file, in seconds since 1970.
    pub timestamp: u32,
}

/// Two extents are equal if they name the same bytes of the same spool, with the same timestamp.
impl PartialEq for Extent {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.spool, &other.spool)
            && (self.offset, self.size, self.timestamp)
                == (other.offset, other.size, other.timestamp)
    }
}

impl Extent {
    /// The timestamp of a record that is written now.
    pub fn now() -> u32 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32
    }

    /// Reads the record and checks it.
    pub fn load(&self) -> Result<Record> {
        self.load_bytes().map(Record::from_bytes)
    }

    /// Copies it to another spool, with its timestamp.
    pub fn copy_to(&self, spool: &Arc<Spool>) -> Result<Self> {
        spool.put_slot(&Slot::load(self)?)
    }

    /// Reads its bytes and checks them.
    pub fn load_bytes(&self) -> Result<Vec<u8>> {
        let bytes = self.spool.read(self.offset, self.size as usize)?;
        if checksum(&bytes) != self.checksum {
            return Err(self.spool.damaged("a chunk in it does not match its checksum"));
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chunkwright_geom::Seed;

    #[test]
    fn any_part_reads_as_it_was_written_wherever_it_lies() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("spool");
        let mut draws = (0..).map(|index| Seed(1).derive(index).0 as usize);
        let mut below = |limit: usize| draws.next().unwrap() % limit;
        for spill in [Spill::Temporary, Spill::To(Disk::default(), path.clone())] {
            let (spool, mut model) = (Spool::new(spill), Vec::new());
            while model.len() < MEMORY_LIMIT + 8 * BATCH {
                let bytes = below(usize::MAX).to_le_bytes().repeat(1 + below(BATCH / 16));
                assert_eq!(spool.append(&bytes).unwrap(), model.len() as u64);
                model.extend(bytes);
                let from = model.len().saturating_sub(1 + below(2 * BATCH));
                let size = below(model.len() - from + 1);
                assert!(spool.read(from as u64, size).unwrap() == model[from..][..size]);
            }
            assert!(spool.read(1, model.len()).is_err() && !spool.is_in_memory());
            spool.sync().unwrap();
            assert!(Disk::read(&path).unwrap().is_none_or(|file| file == model));
        }
    }
}
