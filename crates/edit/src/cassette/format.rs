//! A cassette's bytes: its records, a table of frames, and a footer.
//!
//! The table is in postcard's wire format. The footer is the table's length and checksum (64 bits
//! each), the format version (32 bits) and eight letters; numbers are little-endian.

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
const VERSION: u32 = 1;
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
struct Span {
    /// An undo or redo refers to the records that it shares with the edit, and does not copy them.
    in_original: bool,
    offset: u64,
    size: u32,
    checksum: u64,
}

impl Cassette {
    /// Ends the recording in `spool`. Records that lie elsewhere lie in the original's spool.
    pub(crate) fn seal(spool: Arc<Spool>, frames: Frames, insisted: bool) -> Result<Self> {
        let keys = frames.changes.keys().chain(frames.neighbour_checksums.keys());
        let dimensions = Vec::from_iter(keys.map(|key| &key.dimension).collect::<BTreeSet<_>>());
        let place = |key: &Key| {
            (dimensions.partition_point(|&known| *known < key.dimension), key.layer, key.chunk)
        };
        let span = |side: &Option<Extent>| {
            side.as_ref().map(|&Extent { spool: ref holder, offset, size, checksum }| Span {
                in_original: !Arc::ptr_eq(holder, &spool),
                offset,
                size,
                checksum,
            })
        };
        let table = Table {
            insisted,
            dimensions: dimensions.iter().map(ToString::to_string).collect(),
            frames: (frames.changes.iter())
                .map(|(key, it)| (place(key), [span(&it.before), span(&it.after)], it.effect))
                .collect(),
            neighbour_checksums: frames
                .neighbour_checksums
                .iter()
                .map(|(key, &print)| (place(key), print))
                .collect(),
        };
        let mut bytes = postcard::to_stdvec(&table).expect("plain data serialises");
        let (size, sum) = (bytes.len() as u64, checksum(&bytes));
        bytes.extend(
            [&size.to_le_bytes()[..], &sum.to_le_bytes(), &VERSION.to_le_bytes(), &MAGIC].concat(),
        );
        spool.append(&bytes)?;
        Ok(Self { spool, frames, insisted })
    }

    /// Reads a cassette, and checks every record that it holds itself.
    pub(crate) fn open(spool: Arc<Spool>, original: Option<&Arc<Spool>>) -> Result<Self> {
        let table = read_table(&spool)?;
        let damaged = || Error::DamagedCassette(spool.damaged("its table makes no sense"));
        let dimensions = table.dimensions.iter().map(|name| name.parse().map_err(|_| damaged()));
        let dimensions: Vec<DimensionId> = dimensions.collect::<Result<_>>()?;
        let key = |(index, layer, chunk): Place| -> Result<Key> {
            Ok(Key { dimension: dimensions.get(index).ok_or_else(damaged)?.clone(), layer, chunk })
        };
        let extent = |Span { in_original, offset, size, checksum }| -> Result<Extent> {
            let spool = if in_original { original.ok_or_else(damaged)? } else { &spool };
            Ok(Extent { spool: spool.clone(), offset, size, checksum })
        };
        let mut frames = Frames::default();
        for (place, [before, after], effect) in table.frames {
            let (before, after) = (before.map(extent).transpose()?, after.map(extent).transpose()?);
            frames.changes.insert(key(place)?, Frame { before, after, effect });
        }
        for (place, fingerprint) in table.neighbour_checksums {
            frames.neighbour_checksums.insert(key(place)?, fingerprint);
        }

        let sides = frames.changes.values().flat_map(|frame| [&frame.before, &frame.after]);
        let own: Vec<_> = sides.flatten().filter(|it| Arc::ptr_eq(&it.spool, &spool)).collect();
        own.par_iter().try_for_each(|it| it.load().map(drop)).map_err(Error::DamagedCassette)?;
        Ok(Self { spool, frames, insisted: table.insisted })
    }
}

fn read_table(spool: &Spool) -> Result<Table> {
    let damaged = |cause| Error::DamagedCassette(spool.damaged(cause));
    let read_up_to = |end: u64, size: u64| -> world::Result<Vec<u8>> {
        let start = end.checked_sub(size).ok_or_else(|| spool.damaged("it is too short"))?;
        spool.read(start, size as usize)
    };
    let footer = read_up_to(spool.size(), FOOTER as u64).map_err(Error::DamagedCassette)?;
    let (size, sum, version, magic): ([u8; 8], [u8; 8], [u8; 4], [u8; 8]) =
        postcard::from_bytes(&footer).map_err(|_| damaged("it has no footer"))?;
    match u32::from_le_bytes(version) {
        _ if magic != MAGIC => return Err(damaged("it does not end as a cassette does")),
        VERSION => {}
        newer if newer > VERSION => return Err(Error::NewerFormat(newer)),
        _ => return Err(damaged("it has no version")),
    }
    let table = read_up_to(spool.size() - FOOTER as u64, u64::from_le_bytes(size));
    let table = table.map_err(Error::DamagedCassette)?;
    if checksum(&table) != u64::from_le_bytes(sum) {
        return Err(damaged("its table does not match its checksum"));
    }
    postcard::from_bytes(&table).map_err(|_| damaged("its table makes no sense"))
}
