//! The `.nbt` that a structure block saves.

use super::export::Export;
use super::loader::{Loaded, Loader, Renumbering, mismatch, outside_palette};
use super::outline::{ElementSpan, Outline, block_pos};
use super::output::SpooledArray;
use super::{FormatResult, needed, palette, stamp};
use crate::{Extra, Provenance, Role, entity};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Cells;
use chunkwright_geom::{BlockPos, SECTION_VOLUME, SectionMask, SectionPos, Shape};
use chunkwright_nbt::{Kind, List, Reader, compound};
use rustc_hash::FxHashMap;

/// Blocks come in any order. They are buffered, and written once they cover this many sections.
const MAX_BUFFERED: usize = 4096;

type Waiting = FxHashMap<SectionPos, (Box<Cells>, SectionMask)>;

pub(super) fn read(root: &Outline, mut loader: Loader<'_>) -> Loaded {
    let (source, mut size) = (loader.source, List::new());
    source.each(root.run("size").filter(|run| run.len == 3), |length, _| {
        size.push(length);
        Ok(())
    })?;
    let bounds =
        loader.bounds(BlockPos::default(), needed(block_pos(Some(&size.into())), "size")?)?;

    // If there are several palettes, as shipwrecks have, the game picks one at random.
    let mut first = None;
    source.each(root.run("palettes"), |list, _| {
        first.get_or_insert(list);
        Ok(())
    })?;
    let spelled = match first {
        Some(list) => palette::of_value(&list)?,
        None => palette::list(source, root.run("palette"))?,
    };
    loader.version = palette::version(root.values.int("DataVersion"), &spelled)?;
    let states: Vec<_> = spelled.iter().map(|entry| entry.read(loader.version)).collect();

    let (blocks, mut waiting) = (needed(root.run("blocks"), "blocks")?, Waiting::default());
    // The start of the list that holds all the block entities.
    let (mut with_data, mut count) = (ElementSpan { len: 0, ..blocks }, 0);
    source.each_stored(blocks, |entry, _| {
        needed((blocks.kind == Kind::Compound).then_some(()), "blocks")?;
        let ListedBlock { pos, index, has_data } = ListedBlock::read(entry)?;
        let (pos, index) =
            (needed(pos, "position of a block")?, needed(index, "state of a block")?);
        count += 1;
        if has_data {
            with_data.len = count;
        }
        if !Shape::contains(&bounds, pos) {
            return mismatch(bounds, "list of blocks", format!("one at {pos}"));
        }
        let index = u16::try_from(index).or_else(|_| outside_palette(index))?;
        let blank = || (Box::new([index; SECTION_VOLUME]), SectionMask::EMPTY);
        let (cells, mask) = waiting.entry(pos.section()).or_insert_with(blank);
        cells[pos.cell()] = index;
        mask.set(pos.cell());
        if waiting.len() < MAX_BUFFERED { Ok(()) } else { flush(&loader, &mut waiting, &states) }
    })?;
    flush(&loader, &mut waiting, &states)?;

    loader.stored_extras(Some(with_data), |entry| {
        if !ListedBlock::read(entry)?.has_data {
            return Ok(None);
        }
        let (entry, version) = (Reader::new(entry).compound()?, loader.version);
        let Some(data) = entry.compound("nbt") else { return Ok(None) };
        let pos = block_pos(entry.get("pos"));
        let extra = pos.map(|pos| Extra::new(Role::BlockEntity, pos, version, data));
        Ok(loader.matcher.admit(extra, bounds))
    })?;
    let offset = loader.entities(root.run("entities"), bounds, |entry| {
        Some((entry.compound("nbt")?.clone(), entity::vector(&entry, "pos")?))
    })?;
    // The game leaves an entity's own data in world coordinates, which shows where the box was.
    let data_offset = offset.unwrap_or_default();
    loader.provenance.get_or_insert(Provenance { data_offset, ..Provenance::default() });
    loader.finish(bounds.min)
}

/// An entry of the list of blocks, read without building its tree.
#[derive(Default)]
struct ListedBlock {
    pos: Option<BlockPos>,
    index: Option<i64>,
    has_data: bool,
}

impl ListedBlock {
    fn read(stored: &[u8]) -> FormatResult<Self> {
        let (mut block, mut reader) = (Self::default(), Reader::new(stored));
        while let Some((kind, key)) = reader.field()? {
            let start = reader.position();
            match (key, &stored[start..]) {
                (b"pos", [3, 0, 0, 0, 3, ints @ ..]) if kind == Kind::List => {
                    let ints = ints.as_chunks().0.first_chunk();
                    block.pos = ints.map(|ints| ints.map(i32::from_be_bytes).into());
                }
                (b"pos", _) => block.pos = block_pos(Some(&Reader::at(stored, start).value(kind)?)),
                (b"state", _) => block.index = Reader::at(stored, start).integer(kind)?,
                (b"nbt", _) => block.has_data = true,
                _ => {}
            }
            reader.skip(kind)?;
        }
        Ok(block)
    }
}

fn flush(loader: &Loader<'_>, waiting: &mut Waiting, states: &[BlockState]) -> FormatResult<()> {
    let mut renumbering = Renumbering::new();
    waiting.drain().try_for_each(|(at, (cells, mask))| {
        let blocks = renumbering.section(cells, |index| states.get(usize::from(index)).copied())?;
        loader.section(at, blocks, mask)
    })
}

pub(super) fn write(export: &mut Export<'_>) -> FormatResult<()> {
    let (bounds, void) = (export.bounds, export.void);
    let ints = |pos: BlockPos| List::from_iter(pos.to_array());
    let (mut blocks, mut entities) = (SpooledArray::list()?, SpooledArray::list()?);
    // Blocks may come in any order, so those with data are written first and need not be buffered.
    let mut written = FxHashMap::<SectionPos, SectionMask>::default();
    export.block_entities(|pos, index, data| {
        written.entry(pos.section()).or_default().set(pos.cell());
        blocks.push(&compound! { "pos" => ints(pos), "state" => i32::from(index), "nbt" => data })
    })?;
    export.blocks(|row, indices| {
        for (pos, &index) in row.shifted(BlockPos::default() - bounds.min).positions().zip(indices)
        {
            let is_written = written.get(&pos.section()).is_some_and(|mask| mask.get(pos.cell()));
            // The game leaves a position that is not listed alone, as it does with structure void.
            if Some(index) != void && !is_written {
                blocks.push_with(|out| {
                    out.field(Kind::List, "pos");
                    out.list(Kind::Int, 3);
                    pos.to_array().into_iter().for_each(|along| out.int(along));
                    out.field(Kind::Int, "state");
                    out.int(index.into());
                    out.end();
                })?;
            }
        }
        Ok(())
    })?;
    export.entities(|data, point| {
        let pos = List::from_iter(entity::subtract(point, bounds.min));
        let home_block = needed(entity::home_block(&data), "position of an entity")? - bounds.min;
        entities.push(&compound! { "pos" => pos, "blockPos" => ints(home_block), "nbt" => data })
    })?;
    export.leave_out_biomes();

    let head = compound! {
        "DataVersion" => export.version.0,
        "size" => List::from_iter(bounds.size().map(|blocks| blocks as i32)),
        "palette" => export.stored_palette(),
        stamp::KEY => export.stamp(bounds.min),
    };
    export.out.open("", &head)?;
    export.out.pending("blocks", blocks)?;
    export.out.pending("entities", entities)?;
    export.out.close()
}
