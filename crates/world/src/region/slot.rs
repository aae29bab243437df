//! Reading a slot so that it can be put back later, also if it is damaged.

use super::{EXTERNAL, HEADER_SECTORS, MAX_SECTORS, Region, SECTOR, external_path};
use crate::{Extent, Key, Result};
use chunkwright_chunk::{Fault, Record};
use std::ops::Range;

/// The first byte of a record that stands for a [`DamagedEntry`]. No other record has [`EXTERNAL`]
/// set there, since reading one follows its stub.
const DAMAGED: u8 = 0xff;

/// All that one slot of a region file holds.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Its record or, where the header entry leads to none, a stand-in that restores the damage
    /// when it is stored.
    pub record: Record,
    /// When it was last written, in seconds since 1970.
    pub timestamp: u32,
}

impl Slot {
    /// Reads one from a spool.
    pub fn load(extent: &Extent) -> Result<Self> {
        Ok(Self { record: extent.load()?, timestamp: extent.timestamp })
    }

    /// Whether its record is a stand-in.
    pub fn is_damaged(&self) -> bool {
        self.record.scheme() == DAMAGED
    }

    /// Its record, or an error that names `key` if that is a stand-in.
    pub fn into_record(self, key: &Key) -> Result<Record> {
        if self.is_damaged() {
            let cause = "its entry in the region's header leads to no usable record";
            return Err(key.problem(Fault::damaged(cause)));
        }
        Ok(self.record)
    }
}

/// A header entry that leads to no record. As a record it is [`DAMAGED`], the entry's four bytes,
/// and then `bytes`.
pub(super) struct DamagedEntry {
    pub(super) sectors: Range<usize>,
    /// What the file has in those sectors.
    pub(super) bytes: Vec<u8>,
}

impl DamagedEntry {
    pub(super) fn in_record(record: &Record) -> Option<Self> {
        let (location, bytes) =
            record.data().split_first_chunk().filter(|_| record.scheme() == DAMAGED)?;
        let location = u32::from_be_bytes(*location) as usize;
        let sectors = location >> 8..(location >> 8) + (location & 255);
        Some(Self { sectors, bytes: bytes[..bytes.len().min(MAX_SECTORS * SECTOR)].to_vec() })
    }

    fn to_record(&self) -> Record {
        let location = (self.sectors.start << 8 | self.sectors.len()) as u32;
        Record::from_bytes([&[DAMAGED][..], &location.to_be_bytes(), &self.bytes].concat())
    }
}

impl Region {
    /// The outer error is the disk's. The inner one is that of a `.mcc` file too large to be kept.
    pub(crate) fn read_slot(&self, slot: usize) -> Result<Result<Option<Slot>, Fault>> {
        let timestamp = self.header.timestamp(slot);
        let fault = match self.read(slot)? {
            Ok(record) => return Ok(Ok(record.map(|record| Slot { record, timestamp }))),
            Err(fault) => fault,
        };
        let sectors = self.header.sectors(slot).unwrap_or_default();
        let most = if sectors.start < HEADER_SECTORS { 0 } else { usize::MAX };
        let bytes = self.read_sectors(&sectors, most)?;
        let is_stub = self.check(&sectors, &bytes).is_ok_and(|(_, scheme)| scheme & EXTERNAL != 0);
        if is_stub && external_path(&self.folder, self.pos.chunk(slot)).exists() {
            return Ok(Err(fault));
        }
        Ok(Ok(Some(Slot { record: DamagedEntry { sectors, bytes }.to_record(), timestamp })))
    }
}
