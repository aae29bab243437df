//! Region files: 32x32 chunks behind a header that says which sectors each one has.

mod compact;
mod image;
mod records;
mod sectors;
mod slot;
mod update;
mod zeroed;

pub use compact::CompactRegion;
pub use image::{RegionImage, StoredRecord};
pub use records::RegionRecords;
pub use slot::Slot;
pub(crate) use update::Update;
pub use zeroed::{EmptyRun, terrain_position};

use crate::{Error, Result};
use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_fs::{DiskFile, Error as FileError};
use chunkwright_geom::{ChunkPos, RegionPos};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// How many chunks a region has.
pub const SLOTS: usize = 1024;
const SECTOR: usize = 4096;
const HEADER_SECTORS: usize = 2;
/// A record starts with its length, in four bytes.
const LENGTH_BYTES: usize = 4;
/// A header entry counts sectors in one byte. A larger record lies in a `.mcc` file.
const MAX_SECTORS: usize = 255;
/// Added to the scheme of a record whose data lies in a `.mcc` file.
const EXTERNAL: u8 = 128;

/// A fault that makes every chunk of a region file unreadable. Such a file is never updated, only
/// replaced.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum RegionFault {
    #[error("the file or its folder is a link to one that is missing")]
    BrokenLink,
    #[error("the file ends inside its header")]
    TruncatedHeader,
    #[error("the file's header is zeroed, though chunks are still in it")]
    ZeroedHeader,
}

impl RegionFault {
    pub(crate) fn at(self, path: PathBuf) -> Error {
        FileError::damaged(&path, self).into()
    }
}

/// A region file, open for reading.
#[derive(Debug)]
pub(crate) struct Region {
    file: DiskFile,
    /// Where its `.mcc` files lie.
    folder: PathBuf,
    size: u64,
    layer: Layer,
    pos: RegionPos,
    header: Header,
    /// Found out when a change first asks for it.
    is_partly_zeroed: OnceLock<bool>,
}

/// A table of locations and a table of timestamps.
#[derive(Clone, Debug)]
struct Header(Vec<u8>);

impl Header {
    fn empty() -> Self {
        Self(vec![0; HEADER_SECTORS * SECTOR])
    }

    fn has_locations(&self) -> bool {
        self.0[..SECTOR].iter().any(|&byte| byte != 0)
    }

    fn has_timestamps(&self) -> bool {
        self.0[SECTOR..].iter().any(|&byte| byte != 0)
    }

    fn sectors(&self, slot: usize) -> Option<Range<usize>> {
        let location = u32::from_be_bytes(self.0.as_chunks().0[slot]) as usize;
        (location != 0).then(|| location >> 8..(location >> 8) + (location & 255))
    }

    fn set_sectors(&mut self, slot: usize, sectors: Range<usize>) {
        let location = (sectors.start << 8 | sectors.len()) as u32;
        self.0.as_chunks_mut().0[slot] = location.to_be_bytes();
    }

    fn timestamp(&self, slot: usize) -> u32 {
        u32::from_be_bytes(self.0.as_chunks().0[SLOTS + slot])
    }

    fn set_timestamp(&mut self, slot: usize, seconds: u32) {
        self.0.as_chunks_mut().0[SLOTS + slot] = seconds.to_be_bytes();
    }
}

impl Region {
    /// `None` if there is no such file. The outer error is an I/O error, and the inner one
    /// corruption.
    pub(crate) fn open(
        folder: &Path,
        layer: Layer,
        pos: RegionPos,
    ) -> Result<Result<Option<Self>, RegionFault>> {
        let path = region_path(folder, pos);
        if !path.try_exists().map_err(FileError::io("open", &path))? {
            let nearest = path.ancestors().find(|it| it.symlink_metadata().is_ok());
            let is_broken = nearest.is_some_and(|it| !it.exists());
            return Ok(if is_broken { Err(RegionFault::BrokenLink) } else { Ok(None) });
        }
        Self::in_file(DiskFile::read_only(&path)?, folder, layer, pos)
    }

    /// The region that a file in `folder` would be with these contents.
    pub(crate) fn of_bytes(
        bytes: &[u8],
        folder: &Path,
        layer: Layer,
        pos: RegionPos,
    ) -> Result<Result<Option<Self>, RegionFault>> {
        let file = DiskFile::temporary()?;
        file.write_at(bytes, 0)?;
        Self::in_file(file, folder, layer, pos)
    }

    fn in_file(
        file: DiskFile,
        folder: &Path,
        layer: Layer,
        pos: RegionPos,
    ) -> Result<Result<Option<Self>, RegionFault>> {
        let size = file.size()?;
        let mut header = Header::empty();
        match size {
            // The game leaves many files of no bytes at all.
            0 => {}
            _ if size < header.0.len() as u64 => return Ok(Err(RegionFault::TruncatedHeader)),
            _ => file.read_at(&mut header.0, 0)?,
        }
        let (folder, is_partly_zeroed) = (folder.to_owned(), OnceLock::new());
        let region = Self { file, folder, size, layer, pos, header, is_partly_zeroed };
        Ok(if region.is_zeroed()? { Err(RegionFault::ZeroedHeader) } else { Ok(Some(region)) })
    }

    /// The bytes that the chunk in a slot takes up, if there is one.
    pub(crate) fn stored_size(&self, slot: usize) -> Option<u64> {
        self.header.sectors(slot).map(|sectors| (sectors.len() * SECTOR) as u64)
    }

    /// When the chunk in a slot was last written, if there is one.
    pub(crate) fn timestamp(&self, slot: usize) -> Option<u32> {
        self.header.sectors(slot).map(|_| self.header.timestamp(slot))
    }

    /// Reads the record in a slot. The outer error is an I/O error, and the inner one corruption.
    pub(crate) fn read(&self, slot: usize) -> Result<Result<Option<Record>, Fault>> {
        let Some(sectors) = self.header.sectors(slot) else { return Ok(Ok(None)) };
        let mut bytes = self.read_sectors(&sectors, usize::MAX)?;
        let (length, scheme) = match self.check(&sectors, &bytes) {
            Ok(prefix) => prefix,
            Err(fault) => return Ok(Err(fault)),
        };
        if scheme & EXTERNAL != 0 {
            return self.read_external(slot, scheme & !EXTERNAL);
        }
        bytes.truncate(LENGTH_BYTES + length);
        bytes.drain(..LENGTH_BYTES);
        Ok(Ok(Some(Record::from_bytes(bytes))))
    }

    fn read_external(&self, slot: usize, scheme: u8) -> Result<Result<Option<Record>, Fault>> {
        let path = external_path(&self.folder, self.pos.chunk(slot));
        if !path.exists() {
            return Ok(Err(Fault::Damaged(format!("its file {} is missing", path.display()))));
        }
        let file = DiskFile::read_only(&path)?;
        let size = file.size()?;
        if size > chunkwright_chunk::INFLATED_LIMIT as u64 {
            return Ok(Err(Fault::damaged("its file is past the limit of 256 MiB for one chunk")));
        }
        let mut bytes = vec![scheme; 1 + size as usize];
        file.read_at(&mut bytes[1..], 0)?;
        Ok(Ok(Some(Record::from_bytes(bytes))))
    }

    /// Up to `most` bytes of these sectors, or as many as the file has: the last sector of a real
    /// file is often not padded.
    fn read_sectors(&self, sectors: &Range<usize>, most: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.bytes_in(sectors).min(most)];
        self.file.read_at(&mut bytes, (sectors.start * SECTOR) as u64)?;
        Ok(bytes)
    }

    fn bytes_in(&self, sectors: &Range<usize>) -> usize {
        let rest = self.size.saturating_sub((sectors.start * SECTOR) as u64);
        rest.min((sectors.len() * SECTOR) as u64) as usize
    }

    /// The length and scheme that a record starts with, if they agree with its header entry.
    fn check(&self, sectors: &Range<usize>, start: &[u8]) -> Result<(usize, u8), Fault> {
        record_prefix(sectors, start, self.bytes_in(sectors))
    }
}

/// The length and scheme at the `start` of some sectors, of which the file has `room` bytes.
fn record_prefix(sectors: &Range<usize>, start: &[u8], room: usize) -> Result<(usize, u8), Fault> {
    if sectors.start < HEADER_SECTORS || sectors.is_empty() {
        return Err(Fault::damaged("its entry in the region's header names no usable sector"));
    }
    let Some((length, [scheme, ..])) = start.split_first_chunk() else {
        return Err(Fault::damaged("its entry in the region's header points past the end"));
    };
    let length = u32::from_be_bytes(*length) as usize;
    if length == 0 || length > room - LENGTH_BYTES {
        let cause = format!("its length of {length} bytes does not fit the {room} that it has");
        return Err(Fault::Damaged(cause));
    }
    Ok((length, *scheme))
}

/// The region that a file holds, going by its name.
pub fn position_of(path: &Path) -> Option<RegionPos> {
    let name = path.file_name()?.to_str()?;
    let (x, z) = name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
    let within_reach = |text: &str| text.parse().ok().filter(|n: &i32| n.unsigned_abs() < 1 << 20);
    Some(RegionPos::new(within_reach(x)?, within_reach(z)?))
}

pub(crate) fn region_path(folder: &Path, pos: RegionPos) -> PathBuf {
    folder.join(format!("r.{}.{}.mca", pos.x, pos.z))
}

fn external_path(folder: &Path, pos: ChunkPos) -> PathBuf {
    folder.join(format!("c.{}.{}.mcc", pos.x, pos.z))
}
