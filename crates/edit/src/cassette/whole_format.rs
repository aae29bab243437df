//! The second table of a cassette of version 2, which has its [`WholeFrames`].
//!
//! The frames of each region file are a block of their own among the records. So neither writing nor
//! reading a million of them needs a second copy in memory.

use super::format::{Span, Spools};
use super::{Frame, RegionFrame, WholeFrames};
use crate::{Error, Result};
use chunkwright_chunk::Layer;
use chunkwright_geom::RegionPos;
use chunkwright_world::{Extent, FileName, RegionKey, SLOTS, Spool};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct WholeTable {
    /// Each span is a [`Block`].
    records: Vec<(Region, Span)>,
    region_files: Vec<(Region, [Option<Span>; 2])>,
    files: Vec<(String, [Option<Span>; 2])>,
}

/// A [`RegionKey`]: the dimension, the layer, x and z.
type Region = (String, Layer, i32, i32);

/// For each slot, its record and timestamp before and after.
type Block = Vec<(usize, [Option<(Span, u32)>; 2])>;

impl WholeTable {
    /// Appends the blocks to `spool`, and gives the table that names them.
    pub(super) fn write(frames: &WholeFrames, spool: &Arc<Spool>) -> Result<Self> {
        let region = |RegionKey { dimension, layer, region }: &RegionKey| {
            (dimension.to_string(), *layer, region.x, region.z)
        };
        let mut table = Self::default();
        for (file, frame) in &frames.records {
            let side = |side: Option<Extent>| side.map(|it| (Span::of(&it, spool), it.timestamp));
            let block: Block =
                frame.iter().map(|(slot, it)| (slot, [it.before, it.after].map(side))).collect();
            let bytes = postcard::to_stdvec(&block).expect("plain data serialises");
            table.records.push((region(file), Span::of(&spool.put_bytes(&bytes)?, spool)));
        }
        let spans = |frame| Span::of_sides(frame, spool);
        table.region_files.extend(frames.region_files.iter().map(|it| (region(it.0), spans(it.1))));
        table.files.extend(frames.files.iter().map(|(name, it)| (name.to_string(), spans(it))));
        Ok(table)
    }

    pub(super) fn read(self, spools: Spools<'_>) -> Result<WholeFrames> {
        let region = |(dimension, layer, x, z): Region| -> Result<RegionKey> {
            let is_in_reach = x.unsigned_abs().max(z.unsigned_abs()) < 1 << 20;
            let dimension = dimension.parse().ok().filter(|_| is_in_reach);
            let dimension = dimension.ok_or_else(|| spools.corrupt_table())?;
            Ok(RegionKey { dimension, layer, region: RegionPos::new(x, z) })
        };
        let mut frames = WholeFrames::default();
        for (file, span) in self.records {
            frames.records.insert(region(file)?, read_block(span, spools)?);
        }
        for (file, sides) in self.region_files {
            frames.region_files.insert(region(file)?, spools.frame(sides)?);
        }
        for (name, sides) in self.files {
            let name = FileName::parse(&name).ok_or_else(|| spools.corrupt_table())?;
            frames.files.insert(name, spools.frame(sides)?);
        }
        Ok(frames)
    }
}

fn read_block(span: Span, spools: Spools<'_>) -> Result<RegionFrame> {
    let bytes = spools.extent(span)?.load_bytes().map_err(Error::DamagedCassette)?;
    let block: Block = postcard::from_bytes(&bytes).map_err(|_| spools.corrupt_table())?;
    let side = |side: Option<(Span, u32)>| -> Result<_> {
        side.map(|(span, timestamp)| Ok(Extent { timestamp, ..spools.extent(span)? })).transpose()
    };
    let frame = |(slot, [before, after]): (usize, [_; 2])| match slot {
        ..SLOTS => Ok((slot, Frame::whole(side(before)?, side(after)?))),
        _ => Err(spools.corrupt_table()),
    };
    block.into_iter().map(frame).collect()
}
