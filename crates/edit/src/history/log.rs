//! The log file, whose header is the commit point of every change.
//!
//! The header is an eight-byte magic string, the format version (32 bits), the committed length of
//! the file, the highest number that an entry has had, and a checksum of those (64 bits each). Then
//! come batches, one for each save: a length and a checksum (64 bits each) and a list of events in
//! postcard's wire format. Numbers are little-endian.
//!
//! A batch is appended before the region files change, and committed after. So a batch past the
//! committed length is one that may have reached the world in part, and a file that is shorter than
//! the committed length is damaged: the two cases cannot be confused.

use super::event::{is_plausible_number, last_entry};
use super::{Event, version_1};
use crate::{Error, Result};
use chunkwright_chunk::checksum;
use chunkwright_fs::Disk;
use std::path::{Path, PathBuf};

const MAGIC: [u8; 8] = *b"CWHISTRY";
/// Version 2 added the steps from `Step::FilesChanged` on, and the numbers of entries, also in the header.
const VERSION: u32 = 2;
const HEADER: usize = 36;

#[derive(Debug)]
pub(crate) struct Log {
    disk: Disk,
    path: PathBuf,
    /// `None` until the file exists.
    committed: Option<u64>,
    version: u32,
    last_entry: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub(crate) committed: Vec<Event>,
    pub(crate) unfinished: Vec<Event>,
    /// Whether there are bytes past the committed length, even if too few to make a batch.
    pub(crate) has_tail: bool,
}

impl Log {
    pub(crate) fn read(disk: &Disk, folder: &Path) -> Result<(Self, Contents)> {
        let (disk, path) = (disk.clone(), folder.join("log"));
        let mut log = Self { disk, path, committed: None, version: VERSION, last_entry: 0 };
        let Some(bytes) = Disk::read(&log.path)? else {
            return Ok((log, Contents::default()));
        };
        let (magic, version, length, last_entry): ([u8; 8], [u8; 4], [u8; 8], [u8; 8]) =
            postcard::from_bytes(&bytes).map_err(|_| log.damaged("it has been cut short"))?;
        let (version, length) = (u32::from_le_bytes(version), u64::from_le_bytes(length));
        if magic == MAGIC && version > VERSION {
            return Err(Error::NewerFormat(version));
        }
        log.version = version;
        log.last_entry = if version == 1 { 0 } else { u64::from_le_bytes(last_entry) };
        let header = header(version, length, log.last_entry);
        if !bytes.starts_with(&header) || !is_plausible_number(log.last_entry) {
            return Err(log.damaged("its header does not match its checksum"));
        }
        let (mut batches, tail) = bytes[header.len()..]
            .split_at_checked((length as usize).wrapping_sub(header.len()))
            .ok_or_else(|| log.damaged("it has been cut short"))?;
        let mut committed = Vec::new();
        let mut old_format = (version == 1).then(version_1::Decoder::default);
        while !batches.is_empty() {
            let batch = take_batch(&mut batches, old_format.as_mut());
            let batch = batch.ok_or_else(|| log.damaged("it does not match its checksums"))?;
            log.note_numbers(&batch);
            committed.extend(batch);
        }
        // A torn batch was never synced, so nothing of it has reached the world.
        let unfinished = take_batch(&mut &*tail, old_format.as_mut()).unwrap_or_default();
        // Version 1 cannot record that a number was used, so its unfinished edits use up none.
        if version > 1 {
            log.note_numbers(&unfinished);
        }
        log.committed = Some(length);
        Ok((log, Contents { committed, unfinished, has_tail: !tail.is_empty() }))
    }

    /// The highest number that any entry in it has had, committed or not.
    pub(crate) fn last_entry(&self) -> u64 {
        self.last_entry
    }

    pub(crate) fn exists(&self) -> bool {
        self.committed.is_some()
    }

    /// Whether it exists in the newest format, as it must before events are appended.
    pub(crate) fn is_current(&self) -> bool {
        self.exists() && self.version == VERSION
    }

    /// Makes `events` durable, but does not commit them. Returns the file length with which to
    /// commit them.
    pub(crate) fn append(&mut self, events: &[Event]) -> Result<u64> {
        self.note_numbers(events);
        let (file, batch) = (self.disk.open(&self.path)?, batch(events));
        file.write_at(&batch, self.length())?;
        file.sync()?;
        Ok(self.length() + batch.len() as u64)
    }

    pub(crate) fn commit(&mut self, length: u64) -> Result<()> {
        self.write_header(length)?;
        self.committed = Some(length);
        Ok(())
    }

    /// Makes sure that a commit which reported a failure has not taken place after all.
    pub(crate) fn revert_commit(&self) -> Result<()> {
        self.write_header(self.length())
    }

    /// Forgets what is not committed, once it has been rolled back. Its numbers stay used.
    pub(crate) fn drop_tail(&self) -> Result<()> {
        self.write_header(self.length())?;
        let file = self.disk.open(&self.path)?;
        file.resize(self.length())?;
        Ok(file.sync()?)
    }

    /// Replaces the file with one that holds just these events, committed.
    pub(crate) fn rewrite(&mut self, events: &[Event]) -> Result<()> {
        let batch = batch(events);
        let length = (HEADER + batch.len()) as u64;
        if !self.exists() {
            self.disk.room(self.path.parent().unwrap_or(&self.path))?.require(length)?;
        }
        let header = header(VERSION, length, self.last_entry);
        let replaced = self.disk.replace(&self.path, &[header, batch].concat());
        // A failure may have come before the file was replaced, or after.
        match replaced {
            Ok(()) => (self.committed, self.version) = (Some(length), VERSION),
            Err(_) => *self = Self::read(&self.disk, self.path.parent().unwrap_or(&self.path))?.0,
        }
        Ok(replaced?)
    }

    pub(crate) fn damaged(&self, cause: &'static str) -> Error {
        Error::DamagedLog { path: self.path.clone(), cause }
    }

    fn note_numbers(&mut self, events: &[Event]) {
        self.last_entry = self.last_entry.max(last_entry(events));
    }

    fn length(&self) -> u64 {
        self.committed.unwrap_or(HEADER as u64)
    }

    /// The header lies in one sector of the disk, so it changes as a whole, and needs no new room.
    fn write_header(&self, length: u64) -> Result<()> {
        let file = self.disk.open(&self.path)?;
        file.write_at(&header(self.version, length, self.last_entry), 0)?;
        Ok(file.sync()?)
    }
}

/// Reads the batch at the start of `bytes`, and moves past it.
fn take_batch(
    bytes: &mut &[u8],
    old_format: Option<&mut version_1::Decoder>,
) -> Option<Vec<Event>> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (sum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    let body = Some(body).filter(|body| checksum(body) == u64::from_le_bytes(*sum))?;
    let events = match old_format {
        Some(decoder) => decoder.decode(body)?,
        None => postcard::from_bytes(body).ok()?,
    };
    events.iter().all(|(_, step)| step.is_plausible()).then_some(events)
}

fn header(version: u32, length: u64, last_entry: u64) -> Vec<u8> {
    let mut fields = [&MAGIC[..], &version.to_le_bytes(), &length.to_le_bytes()].concat();
    if version != 1 {
        fields.extend(last_entry.to_le_bytes());
    }
    [&fields[..], &checksum(&fields).to_le_bytes()].concat()
}

fn batch(events: &[Event]) -> Vec<u8> {
    let body = postcard::to_stdvec(events).expect("plain data serialises");
    [&(body.len() as u64).to_le_bytes()[..], &checksum(&body).to_le_bytes(), &body].concat()
}
