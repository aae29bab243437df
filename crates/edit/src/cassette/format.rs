//! A cassette's bytes: its records, a table of frames, and a footer.
//!
//! The table is in postcard's wire format. The footer is the table's length and checksum (64 bits
//! each), the format version (32 bits) and an eight-byte magic string; numbers are little-endian.
//! In version 2 a [second table](super::whole_format) follows the first.

use super::whole_format::WholeTable;
use super::{Cassette, Effect, Fingerprint, Frame, Frames};
use crate::{Error, Result};
use chunkwright_chunk::{Layer, checksum};
use chunkwright_geom::ChunkPos;
use chunkwright_world::{self as world, DimensionId, Extent, Key, Spool};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

const MAGIC: [u8; 8] = *b"CWCASSET";
const VERSION: u32 = 2;
const FOOTER: usize = 28;

#[derive(Serialize, Deserialize)]
struct Table {
    insisted: bool,
    dimensions: Vec<String>,
    frames: Vec<(Place, [Option<Span>; 2], Effect)>,
    neighbour_checksums: Vec<(Place, Fingerprint)>,
}

/// A [`Key`], with its dimension as an index.
type Place = (usize, Layer, ChunkPos);

#[derive(Serialize, Deserialize)]
pub(super) struct Span {
    /// An undo or redo refers to the records that it shares with the edit, and does not copy them.
    in_original: bool,
    offset: u64,
    size: u32,
    checksum: u64,
}

impl Span {
    /// Where `extent` lies, for the cassette in `own`.
    pub(super) fn of(extent: &Extent, own: &Arc<Spool>) -> Self {
        let Extent { ref spool, offset, size, checksum, .. } = *extent;
        Self { in_original: !Arc::ptr_eq(spool, own), offset, size, checksum }
    }

    pub(super) fn of_sides(frame: &Frame, own: &Arc<Spool>) -> [Option<Self>; 2] {
        [&frame.before, &frame.after].map(|side| side.as_ref().map(|it| Self::of(it, own)))
    }
}

/// The spools that the spans of one cassette can refer to.
#[derive(Clone, Copy)]
pub(super) struct Spools<'a> {
    own: &'a Arc<Spool>,
    original: Option<&'a Arc<Spool>>,
}

impl Spools<'_> {
    pub(super) fn extent(self, span: Span) -> Result<Extent> {
        let Span { in_original, offset, size, checksum } = span;
        let spool =
            if in_original { self.original.ok_or_else(|| self.corrupt_table())? } else { self.own };
        Ok(Extent { spool: spool.clone(), offset, size, checksum, timestamp: Extent::now() })
    }

    pub(super) fn frame(self, sides: [Option<Span>; 2]) -> Result<Frame> {
        let [before, after] = sides.map(|side| side.map(|span| self.extent(span)).transpose());
        Ok(Frame::whole(before?, after?))
    }

    pub(super) fn corrupt_table(self) -> Error {
        Error::DamagedCassette(self.own.damaged("its table makes no sense"))
    }
}

impl Cassette {
    /// Ends the recording in `spool`. Records that lie elsewhere lie in the original's spool.
    pub(crate) fn seal(spool: Arc<Spool>, frames: Frames, insisted: bool) -> Result<Self> {
        let keys = frames.changes.keys().chain(frames.neighbour_checksums.keys());
        let dimensions = Vec::from_iter(keys.map(|key| &key.dimension).collect::<BTreeSet<_>>());
        let place = |key: &Key| {
            (dimensions.partition_point(|&known| *known < key.dimension), key.layer, key.chunk)
        };
        let table = Table {
            insisted,
            dimensions: dimensions.iter().map(ToString::to_string).collect(),
            frames: (frames.changes.iter())
                .map(|(key, it)| (place(key), Span::of_sides(it, &spool), it.effect))
                .collect(),
            neighbour_checksums: frames
                .neighbour_checksums
                .iter()
                .map(|(key, &print)| (place(key), print))
                .collect(),
        };
        let tables = (table, WholeTable::write(&frames.whole, &spool)?);
        let mut bytes = postcard::to_stdvec(&tables).expect("plain data serialises");
        let (size, sum) = (bytes.len() as u64, checksum(&bytes));
        bytes.extend(
            [&size.to_le_bytes()[..], &sum.to_le_bytes(), &VERSION.to_le_bytes(), &MAGIC].concat(),
        );
        spool.append(&bytes)?;
        Ok(Self { spool, frames, insisted })
    }

    /// Reads a cassette, and checks every record that it holds itself.
    pub(crate) fn open(spool: Arc<Spool>, original: Option<&Arc<Spool>>) -> Result<Self> {
        let cassette = Self::open_unchecked(spool, original)?;
        let Frames { changes, whole, .. } = &cassette.frames;
        let check = |extent: &Extent| match Arc::ptr_eq(&extent.spool, &cassette.spool) {
            true => extent.load_bytes().map(drop).map_err(Error::DamagedCassette),
            false => Ok(()),
        };
        let frames =
            changes.values().chain(whole.region_files.values()).chain(whole.files.values());
        let sides = Vec::from_iter(frames.flat_map(|it| [&it.before, &it.after]).flatten());
        sides.into_par_iter().try_for_each(check)?;
        for records in whole.records.values().flat_map(|it| [&it.before, &it.after]) {
            records.extents().par_iter().try_for_each(check)?;
        }
        Ok(cassette)
    }

    /// Reads only the tables of a cassette.
    pub(crate) fn open_unchecked(spool: Arc<Spool>, original: Option<&Arc<Spool>>) -> Result<Self> {
        let ((table, whole), spools) = (read_tables(&spool)?, Spools { own: &spool, original });
        let dimensions =
            table.dimensions.iter().map(|it| it.parse().map_err(|_| spools.corrupt_table()));
        let dimensions: Vec<DimensionId> = dimensions.collect::<Result<_>>()?;
        let key = |(index, layer, chunk): Place| -> Result<Key> {
            let dimension = dimensions.get(index).ok_or_else(|| spools.corrupt_table())?.clone();
            Ok(Key { dimension, layer, chunk })
        };
        let mut frames = Frames { whole: whole.read(spools)?, ..Frames::default() };
        for (place, sides, effect) in table.frames {
            frames.changes.insert(key(place)?, Frame { effect, ..spools.frame(sides)? });
        }
        for (place, fingerprint) in table.neighbour_checksums {
            frames.neighbour_checksums.insert(key(place)?, fingerprint);
        }
        Ok(Self { spool, frames, insisted: table.insisted })
    }
}

fn read_tables(spool: &Spool) -> Result<(Table, WholeTable)> {
    let damaged = |cause| Error::DamagedCassette(spool.damaged(cause));
    let read_up_to = |end: u64, size: u64| -> world::Result<Vec<u8>> {
        let start = end.checked_sub(size).ok_or_else(|| spool.damaged("it is too short"))?;
        spool.read(start, size as usize)
    };
    let footer = read_up_to(spool.size(), FOOTER as u64).map_err(Error::DamagedCassette)?;
    let (size, sum, version, magic): ([u8; 8], [u8; 8], [u8; 4], [u8; 8]) =
        postcard::from_bytes(&footer).map_err(|_| damaged("it has no footer"))?;
    let version = u32::from_le_bytes(version);
    match version {
        _ if magic != MAGIC => return Err(damaged("it does not end as a cassette does")),
        1..=VERSION => {}
        newer if newer > VERSION => return Err(Error::NewerFormat(newer)),
        _ => return Err(damaged("it has no version")),
    }
    let table = read_up_to(spool.size() - FOOTER as u64, u64::from_le_bytes(size));
    let table = table.map_err(Error::DamagedCassette)?;
    if checksum(&table) != u64::from_le_bytes(sum) {
        return Err(damaged("its table does not match its checksum"));
    }
    let tables = match version {
        1 => postcard::from_bytes(&table).map(|first| (first, WholeTable::default())),
        _ => postcard::from_bytes(&table),
    };
    tables.map_err(|_| damaged("its table makes no sense"))
}
