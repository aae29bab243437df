//! The head of a file of ours: eight letters, the format version (32 bits), then the length and the
//! checksum (64 bits each) of a value in postcard's wire format. Numbers are little-endian.

use crate::{Error, Result};
use chunkwright_chunk::checksum;
use chunkwright_fs::DiskFile;
use chunkwright_world::Spool;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::Arc;

const HEADER: usize = 28;

/// One sort of file.
#[derive(Debug)]
pub struct FileFormat {
    /// The letters that it starts with.
    pub magic: [u8; 8],
    /// The newest version. A file with a higher one is refused.
    pub version: u32,
}

impl FileFormat {
    /// The head of a file that holds this value.
    pub fn seal(&self, value: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_stdvec(value).expect("plain data serialises");
        let [size, sum] = [body.len() as u64, checksum(&body)].map(u64::to_le_bytes);
        [&self.magic[..], &self.version.to_le_bytes(), &size, &sum, &body].concat()
    }

    /// The value at the head of a file, and all that follows it.
    pub fn open<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, Arc<Spool>)> {
        self.open_with(path, |_, body| postcard::from_bytes(body))
    }

    /// As [`open`](Self::open), for a value whose layout depends on the file's version.
    pub(crate) fn open_with<T>(
        &self,
        path: &Path,
        decode: impl FnOnce(u32, &[u8]) -> postcard::Result<T>,
    ) -> Result<(T, Arc<Spool>)> {
        let file = Spool::kept(path.to_owned(), 0, DiskFile::read_only(path)?.size()?);
        let damaged = |cause| Error::from(file.damaged(cause));
        let header = file.read(0, HEADER.min(file.size() as usize))?;
        let (magic, version, size, sum): ([u8; 8], [u8; 4], [u8; 8], [u8; 8]) =
            postcard::from_bytes(&header).map_err(|_| damaged("it is too short"))?;
        match u32::from_le_bytes(version) {
            _ if magic != self.magic => return Err(damaged("it does not begin as it should")),
            0 => return Err(damaged("it has no version")),
            version if version > self.version => {
                return Err(Error::NewerFile { path: path.to_owned(), version });
            }
            _ => {}
        }
        let body = file.read(HEADER as u64, u64::from_le_bytes(size) as usize)?;
        if checksum(&body) != u64::from_le_bytes(sum) {
            return Err(damaged("it does not match its checksum"));
        }
        let value =
            decode(u32::from_le_bytes(version), &body).map_err(|_| damaged("it makes no sense"))?;
        let end = (HEADER + body.len()) as u64;
        Ok((value, Spool::kept(path.to_owned(), end, file.size() - end)))
    }
}
