//! Writing NBT under gzip, compressed on all threads.
//!
//! Pieces are deflated on their own, and each ends on a whole byte. So they can be joined in any
//! order into one ordinary stream.

use super::{FormatResult, refuse};
use chunkwright_fs::{Disk, Error as FileError};
use chunkwright_nbt::{Compound, Kind, Writer};
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

/// A larger file could not be read back, and no NBT array can be longer.
pub(super) const MAX_BYTES: u64 = i32::MAX as u64;
/// Each thread deflates this many bytes at a time, once [`WAITING`] have come.
const PIECE: usize = 256 << 10;
const WAITING: usize = 16 * PIECE;
const LEVEL: Compression = Compression::new(2);

/// A gzip header with no name and no time.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
/// An empty deflate block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [3, 0];

/// Deflated bytes in a temporary file.
struct Deflated {
    file: File,
    checksum: Crc,
    /// The bytes that are still to be deflated.
    waiting: Vec<u8>,
    /// Of all bytes before they are deflated.
    size: u64,
}

/// A whole file.
pub(super) struct Output(Deflated);

/// An array, or a list of compounds, that is held back until its length is known.
pub(super) struct SpooledArray {
    kind: Kind,
    bytes: Deflated,
    entries: usize,
}

impl Deflated {
    fn new() -> FormatResult<Self> {
        Ok(Self { file: tempfile::tempfile()?, checksum: Crc::new(), waiting: Vec::new(), size: 0 })
    }

    #[inline]
    fn write(&mut self, tags: impl FnOnce(&mut Writer<'_>)) -> FormatResult<()> {
        let before = self.waiting.len();
        tags(&mut Writer::new(&mut self.waiting));
        self.size += (self.waiting.len() - before) as u64;
        check_size(self.size)?;
        if self.waiting.len() < WAITING { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> FormatResult<()> {
        let deflate = |piece: &[u8]| {
            let (mut encoder, mut checksum) = (DeflateEncoder::new(Vec::new(), LEVEL), Crc::new());
            checksum.update(piece);
            encoder.write_all(piece)?;
            Ok((encoder.flush_finish()?, checksum))
        };
        let pieces: io::Result<Vec<_>> = self.waiting.par_chunks(PIECE).map(deflate).collect();
        for (bytes, checksum) in pieces? {
            self.file.write_all(&bytes)?;
            self.checksum.combine(&checksum);
        }
        self.waiting.clear();
        Ok(())
    }

    fn append(&mut self, mut later: Self) -> FormatResult<()> {
        self.size += later.size;
        check_size(self.size)?;
        // The last part of a short array shares its piece with what follows.
        if later.size > later.waiting.len() as u64 {
            self.flush()?;
            later.file.rewind()?;
            io::copy(&mut later.file, &mut self.file)?;
            self.checksum.combine(&later.checksum);
        }
        self.waiting.append(&mut later.waiting);
        Ok(())
    }
}

impl Output {
    pub(super) fn new() -> FormatResult<Self> {
        Deflated::new().map(Self)
    }

    /// Starts a compound with these fields.
    pub(super) fn open(&mut self, name: &str, fields: &Compound) -> FormatResult<()> {
        self.0.write(|out| out.field(Kind::Compound, name))?;
        self.fields(fields)
    }

    pub(super) fn fields(&mut self, fields: &Compound) -> FormatResult<()> {
        self.0.write(|out| out.entries(fields.iter()))
    }

    pub(super) fn pending(&mut self, name: &str, pending: SpooledArray) -> FormatResult<()> {
        let SpooledArray { kind, bytes, entries } = pending;
        self.0.write(|out| {
            out.field(kind, name);
            match kind {
                Kind::List => out.list(Kind::Compound, entries),
                Kind::LongArray => out.int((bytes.size / 8) as i32),
                _ => out.int(bytes.size as i32),
            }
        })?;
        self.0.append(bytes)
    }

    pub(super) fn close(&mut self) -> FormatResult<()> {
        self.0.write(|out| out.end())
    }

    /// Puts the file in place of any at `path`.
    pub(super) fn save(mut self, disk: &Disk, path: &Path) -> FormatResult<()> {
        self.0.flush()?;
        let Deflated { mut file, checksum, size, .. } = self.0;
        file.rewind()?;
        let end =
            [&LAST_BLOCK[..], &checksum.sum().to_le_bytes(), &(size as u32).to_le_bytes()].concat();
        let mut gzip = HEADER.chain(file).chain(&end[..]);
        Ok(disk.replace_with(path, |draft| {
            let (mut buffer, mut offset) = (vec![0; 1 << 20], 0);
            loop {
                match gzip.read(&mut buffer).map_err(FileError::io("write", path))? {
                    0 => return Ok::<_, chunkwright_world::Error>(()),
                    count => {
                        draft.write_at(&buffer[..count], offset)?;
                        offset += count as u64;
                    }
                }
            }
        })?)
    }
}

impl SpooledArray {
    pub(super) fn array(kind: Kind) -> FormatResult<Self> {
        Ok(Self { kind, bytes: Deflated::new()?, entries: 0 })
    }

    pub(super) fn list() -> FormatResult<Self> {
        Self::array(Kind::List)
    }

    pub(super) fn push(&mut self, entry: &Compound) -> FormatResult<()> {
        self.push_with(|out| out.compound(entry))
    }

    /// Adds the compound that `entry` writes.
    #[inline]
    pub(super) fn push_with(&mut self, entry: impl FnOnce(&mut Writer<'_>)) -> FormatResult<()> {
        self.entries += 1;
        self.bytes.write(entry)
    }

    pub(super) fn push_bytes(&mut self, bytes: &[u8]) -> FormatResult<()> {
        self.bytes.write(|out| out.raw(bytes))
    }
}

/// Refuses this many bytes of NBT if they are past the limit.
pub(super) fn check_size(bytes: u64) -> FormatResult<()> {
    if bytes > MAX_BYTES {
        return refuse("it would inflate past the limit of 2 GiB for one schematic");
    }
    Ok(())
}
