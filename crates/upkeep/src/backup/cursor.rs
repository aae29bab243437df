//! A [`DiskFile`] as the stream that zips are read from and written to.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use chunkwright_fs::{DiskFile, Error, Result};

/// A position in a file. Clones move by themselves, so each thread can read through its own.
#[derive(Clone, Debug)]
pub(super) struct FileCursor {
    file: Arc<DiskFile>,
    position: u64,
    size: u64,
}

impl FileCursor {
    pub(super) fn new(file: DiskFile) -> Result<Self> {
        Ok(Self { size: file.size()?, file: file.into(), position: 0 })
    }

    pub(super) fn file(&self) -> &DiskFile {
        &self.file
    }
}

/// The caller names the file again.
fn without_path(error: Error) -> io::Error {
    match error {
        Error::Io { cause, .. } => cause,
        other => io::Error::other(other),
    }
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        self.file.read_at(&mut buffer[..count], self.position).map_err(without_path)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Write for FileCursor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write_at(bytes, self.position).map_err(without_path)?;
        self.position += bytes.len() as u64;
        self.size = self.size.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for FileCursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
