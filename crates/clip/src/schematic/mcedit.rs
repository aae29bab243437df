//! MCEdit's `.schematic`.

use super::loader::{Loaded, Loader, mismatch};
use super::outline::{ElementSpan, Outline};
use super::palette::{LAST_NUMBERED, void};
use super::{FormatResult, flattening, refuse};
use crate::entity;
use chunkwright_blocks::{BlockState, legacy};
use chunkwright_chunk::position_of;
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_nbt::Kind;
use std::collections::BTreeMap;
use std::io::{self, Read};

/// The data values of today's wool for Classic's sixteen ids of cloth, from 21 on.
const CLOTH: [u8; 16] = [14, 1, 4, 5, 13, 5, 9, 3, 11, 10, 10, 2, 6, 7, 8, 0];
const WOOL: u16 = 35;

pub(super) fn read(root: &Outline, mut loader: Loader<'_>) -> Loaded {
    loader.version = LAST_NUMBERED;
    let is_classic = match root.values.str("Materials").as_deref() {
        None | Some("Alpha") => false,
        Some("Classic") => true,
        Some(other) => return refuse(format!("it holds the blocks of another edition: {other}")),
    };
    let corner = root.triple(["WEOriginX", "WEOriginY", "WEOriginZ"]).unwrap_or_default();
    let offset = root.triple(["WEOffsetX", "WEOffsetY", "WEOffsetZ"]).unwrap_or_default();
    let bounds = loader.bounds(corner, root.size()?)?;
    let (ids, data) = (root.array("Blocks", Kind::Byte)?, root.array("Data", Kind::Byte)?);
    for (key, run) in [("Blocks", ids), ("Data", data)] {
        if u128::from(run.len) != bounds.volume() {
            return mismatch(bounds, key, format!("{} bytes", run.len));
        }
    }

    // Mods number their blocks anew in each world, and Schematica says how.
    let mapping = root.child("SchematicaMapping");
    let names = mapping.into_iter().flat_map(|mapping| mapping.values.iter());
    let names: BTreeMap<_, _> =
        names.filter_map(|(name, id)| Some((id.as_int()?, name.to_str()))).collect();
    let state = |index: u16| -> Option<BlockState> {
        let (id, data) = (index >> 4, index as u8 & 15);
        match names.get(&id.into()) {
            Some(name) => match flattening::id(name) {
                Some(id) => legacy(id, data),
                None => Some(LAST_NUMBERED.release().read(name, &[])),
            },
            None if is_classic && (21..37).contains(&id) => {
                legacy(WOOL, CLOTH[usize::from(id - 21)])
            }
            None => legacy(id, data),
        }
    };
    let palette: Vec<_> = (0..=u16::MAX).map(state).collect();

    let source = loader.source;
    let (mut ids, mut data) = (source.bytes(ids)?, source.bytes(data)?);
    let added: Box<dyn Read> = match root.run("AddBlocks") {
        Some(run) => Box::new(source.bytes(run)?.take(run.len)),
        None => Box::new(io::empty()),
    };
    // Tools disagree on the order of the halves, and Schematica is known by its mapping.
    let shifts = if mapping.is_some() { [4, 0] } else { [0, 4] };
    let mut added = io::BufReader::new(added.chain(io::repeat(0)));
    let (mut pair, mut count, mut unknown) = ([0], 0, BTreeMap::<u16, u64>::new());
    let state = |index: u16| Some(palette[usize::from(index)].unwrap_or(void()));
    loader.blocks(bounds, state, |indices| {
        let (mut id, mut value) = ([0], [0]);
        for index in indices {
            ids.read_exact(&mut id).and_then(|()| data.read_exact(&mut value))?;
            if count % 2 == 0 {
                added.read_exact(&mut pair)?;
            }
            let id = u16::from_le_bytes([id[0], pair[0] >> shifts[count % 2] & 15]);
            *index = id << 4 | u16::from(value[0] & 15);
            if palette[usize::from(*index)].is_none() {
                *unknown.entry(id).or_default() += 1;
            }
            count += 1;
        }
        Ok(())
    })?;
    if !unknown.is_empty() {
        let ids: Vec<_> = unknown.iter().take(20).map(|(id, n)| format!("{id} ({n})")).collect();
        let (total, ids) = (unknown.values().sum::<u64>(), ids.join(", "));
        loader.warnings.push(format!("left out {total} blocks with unknown ids of mods: {ids}"));
    }

    read_block_entities(root.run("TileEntities"), bounds, &loader)?;
    // WorldEdit leaves entities where they were in the world, and other tools have no corner.
    loader.entities(root.run("Entities"), bounds, |data| {
        let point = entity::position(&data)?;
        Some((data, super::sponge::in_box(point, bounds, true)))
    })?;
    loader.finish(corner - offset)
}

/// Most tools count a block entity's position from the lowest corner, but some give its position in
/// the world. Each is read in the way that finds it a block. If both ways do, the one that fits
/// most of the file is used.
fn read_block_entities(
    list: Option<ElementSpan>,
    bounds: Bounds,
    loader: &Loader<'_>,
) -> FormatResult<()> {
    let fits = |pos| loader.matcher.has_block(pos);
    let mut offsets = [bounds.min, BlockPos::default()];
    if offsets[0] != offsets[1] {
        let mut matches = [0_u64; 2];
        loader.source.each(list.filter(|list| list.kind == Kind::Compound), |entry, _| {
            let pos = entry.as_compound().and_then(position_of);
            for (count, offset) in matches.iter_mut().zip(offsets) {
                *count += u64::from(pos.is_some_and(|pos| fits(pos + offset)));
            }
            Ok(())
        })?;
        if matches[1] > matches[0] {
            offsets.reverse();
        }
    }
    let locate = |pos: BlockPos| {
        let [usual, other] = offsets.map(|offset| pos + offset);
        if !fits(usual) && fits(other) { other } else { usual }
    };
    loader.block_entities(list, bounds, |entry| loader.block_entity(entry, locate))
}
