//! Sponge's `.schem`, which WorldEdit writes.

use super::export::Export;
use super::loader::{Loaded, Loader, mismatch, outside_palette};
use super::output::SpooledArray;
use super::palette::{self, PaletteEntry};
use super::relative::{IN_UNSTAMPED_FILES, Shift};
use super::source::{ElementSpan, Outline, block_pos};
use super::{Format, FormatResult, needed, refuse, stamp};
use crate::orientation::entity::{rotation, set_rotation};
use crate::writer::Numbering;
use crate::{Extra, Provenance, Role, entity};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::position_of;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Shape};
use chunkwright_nbt::{Compound, Kind, List, Reader, Value, compound};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::io::{BufRead, Read};
use std::ops::RangeInclusive;

const WE_OFFSET: [&str; 3] = ["WEOffsetX", "WEOffsetY", "WEOffsetZ"];

pub(super) fn read(root: &Outline, mut loader: Loader<'_>) -> Loaded {
    let format = root.values.int("Version").unwrap_or(1);
    if !(1..=3).contains(&format) {
        return refuse(format!("it is a Sponge schematic of version {format}; 1 to 3 are known"));
    }
    let is_v3 = format == 3;
    let (offset, metadata) = (block_pos(root.values.get("Offset")), root.child("Metadata"));
    let offset = offset.unwrap_or_default();
    let worldedit = metadata.and_then(|it| it.child("WorldEdit"));
    let own = worldedit.and_then(|it| block_pos(it.values.get("Origin")));
    let (corner, origin) = match (own, metadata.and_then(|it| it.triple(WE_OFFSET))) {
        (Some(origin), _) if is_v3 => (origin + offset, origin),
        (_, Some(from_origin)) => (offset, offset - from_origin),
        _ if is_v3 => (offset, BlockPos::default()),
        _ => (offset, offset),
    };
    let bounds = loader.bounds(corner, root.size()?)?;

    let (holder, key) =
        if is_v3 { (root.child("Blocks"), "Data") } else { (Some(root), "BlockData") };
    let holder = needed(holder, "Blocks")?;
    let data = holder.array(key, Kind::Byte)?;
    // An index below 65,536 takes one to three bytes.
    if !(bounds.volume()..=3 * bounds.volume()).contains(&data.len.into()) {
        return mismatch(bounds, key, format!("{} bytes", data.len));
    }
    let names = numbered(needed(holder.child("Palette"), "Palette")?)?;
    let (numbers, spelled): (Vec<_>, Vec<_>) =
        names.iter().map(|(&number, name)| (number, PaletteEntry::new(name))).unzip();
    loader.version = palette::version(root.values.int("DataVersion"), &spelled)?;
    let states = spelled.iter().map(|entry| entry.read(loader.version));
    let states: FxHashMap<_, _> = numbers.into_iter().zip(states).collect();
    let mut input = loader.source.bytes(data)?.take(data.len);
    let blocks = || {
        let fill = |indices: &mut _| {
            read_varints(&mut input, indices)?
                .map_or_else(|| mismatch(bounds, key, "too few blocks"), Ok)
        };
        loader.blocks(bounds, |index| states.get(&index).copied(), fill)?;
        if input.limit() > 0 { mismatch(bounds, key, "too many blocks") } else { Ok(()) }
    };
    let list = holder.run("BlockEntities").or(holder.run("TileEntities"));
    let read = |entry: &[u8]| block_entity(entry, is_v3, corner, loader.version);
    let (blocks, block_entities) =
        rayon::join(blocks, || loader.block_entities(list, bounds, read));
    blocks.and(block_entities)?;

    // WorldEdit writes its version beside the origin. Our files without a stamp have only the
    // origin.
    let may_be_unstamped =
        loader.provenance.is_none() && worldedit.is_some_and(|it| it.values.len() == 1);
    let data_offset = loader.entities(root.run("Entities"), bounds, |entry| {
        let point = entity::position(&entry)?;
        let mut data = entity_data(entry, is_v3);
        if may_be_unstamped && entity::position(&data) == Some(point) {
            Shift { by: corner, into: None }.apply(&mut data, IN_UNSTAMPED_FILES);
            return Some((data, entity::add(point, corner)));
        }
        Some((data, in_box(point, bounds, !is_v3)))
    })?;
    // Without an origin, only the world coordinates in an entity's `Data` show where the box was.
    if let Some(data_offset) = data_offset.filter(|_| is_v3 && own.is_none()) {
        loader.provenance.get_or_insert(Provenance { data_offset, ..Provenance::default() });
    }
    read_biomes(root, &loader, bounds)?;
    loader.finish(origin)
}

/// Where an entity is in the world, given that some tools count from the box's corner and some do
/// not. `is_absolute` says which is usual.
pub(super) fn in_box(point: [f64; 3], bounds: Bounds, is_absolute: bool) -> [f64; 3] {
    let relative = entity::add(point, bounds.min);
    let [usual, other] = if is_absolute { [point, relative] } else { [relative, point] };
    let fits = |point| Shape::contains(&bounds.grown(1), BlockPos::containing(point));
    if !fits(usual) && fits(other) { other } else { usual }
}

fn read_biomes(root: &Outline, loader: &Loader<'_>, bounds: Bounds) -> FormatResult<()> {
    let (names, data, is_flat): (_, Option<ElementSpan>, _) = match root.child("Biomes") {
        Some(biomes) => (biomes.child("Palette"), biomes.run("Data"), false),
        None => (root.child("BiomePalette"), root.run("BiomeData"), true),
    };
    let (Some(names), Some(data)) = (names, data) else { return Ok(()) };
    let from_start = || FormatResult::Ok(loader.source.bytes(data)?.take(data.len));
    let mut input = from_start()?;
    loader.biomes(bounds, &numbered(names)?, |start, row| {
        // Version 2 has one layer of biomes for all heights.
        if is_flat && start.z == bounds.min.z {
            input = from_start()?;
        }
        read_varints(&mut input, row)?.map_or_else(|| mismatch(bounds, "biome data", "too few"), Ok)
    })
}

fn numbered(palette: &Outline) -> FormatResult<FxHashMap<u16, String>> {
    let entry = |(name, number): (&chunkwright_nbt::Text, &Value)| {
        let number = number.as_int().and_then(|number| number.try_into().ok());
        Ok((needed(number, "index from 0 to 65,535 in its palette")?, name.to_string()))
    };
    palette.values.iter().map(entry).collect()
}

/// Fills `indices`, or gives `None` if the input ends first.
fn read_varints(input: &mut impl BufRead, mut indices: &mut [u16]) -> FormatResult<Option<()>> {
    let (mut value, mut shift) = (0_u32, 0);
    while !indices.is_empty() {
        let buffer = input.fill_buf()?;
        if buffer.is_empty() {
            return Ok(None);
        }
        let (mut used, mut filled) = (0, 0);
        while used < buffer.len() && filled < indices.len() {
            // Most bytes are whole indices, and a run of those is widened at once.
            if let (0, Some(bytes), Some(targets)) =
                (shift, buffer[used..].first_chunk::<16>(), indices[filled..].first_chunk_mut())
                && bytes.is_ascii()
            {
                *targets = bytes.map(u16::from);
                (used, filled) = (used + 16, filled + 16);
                continue;
            }
            let byte = buffer[used];
            used += 1;
            value |= u32::from(byte & 0x7f) << shift;
            shift += 7;
            if value > u16::MAX.into() || shift > 28 {
                return outside_palette(format!("{value} or more"));
            }
            if byte < 0x80 {
                indices[filled] = value as u16;
                (value, shift, filled) = (0, 0, filled + 1);
            }
        }
        input.consume(used);
        indices = &mut indices[filled..];
    }
    Ok(Some(()))
}

/// A block entity in the game's form. Its contents are copied as bytes, since most tags of a large
/// build lie in them.
fn block_entity(
    entry: &[u8],
    is_v3: bool,
    corner: BlockPos,
    version: DataVersion,
) -> FormatResult<Option<Extra>> {
    const LABELS: [&str; 7] = ["id", "x", "y", "z", "Id", "Pos", "ContentVersion"];
    let BlockEntityFields { labels, mut contents, data } = BlockEntityFields::open(entry, &LABELS)?;
    let mut id = labels.get("Id").or(labels.get("id")).cloned();
    if let Some(data) = data.filter(|_| is_v3) {
        let mut inner = BlockEntityFields::open(data, &LABELS[..4])?;
        (id, contents) = (id.or_else(|| inner.labels.remove("id")), inner.contents);
    }
    let pos = block_pos(labels.get("Pos")).or_else(|| position_of(&labels));
    Ok(pos.map(|pos| {
        Extra::written(Role::BlockEntity, corner + pos, version, |out| {
            id.iter().for_each(|id| out.entry("id", id));
            contents.iter().for_each(|field| out.raw(field));
        })
    }))
}

/// The stored fields of a block entity, in groups.
#[derive(Default)]
struct BlockEntityFields<'a> {
    /// Those that hold its id and position.
    labels: Compound,
    /// The others.
    contents: Vec<&'a [u8]>,
    /// The payload of `Data`, in which version 3 has the contents.
    data: Option<&'a [u8]>,
}

impl<'a> BlockEntityFields<'a> {
    fn open(stored: &'a [u8], labels: &[&str]) -> FormatResult<Self> {
        let (mut groups, mut reader) = (Self::default(), Reader::new(stored));
        while let (start, Some((kind, key))) = (reader.position(), reader.field()?) {
            if let Some(&label) = labels.iter().find(|label| label.as_bytes() == key) {
                groups.labels.insert(label, reader.value(kind)?);
                continue;
            }
            if (kind, key) == (Kind::Compound, b"Data") {
                groups.data = Some(&stored[reader.position()..]);
            }
            reader.skip(kind)?;
            groups.contents.push(&stored[start..reader.position()]);
        }
        Ok(groups)
    }
}

/// The game's form of an entity.
fn entity_data(mut entry: Compound, is_v3: bool) -> Compound {
    let id = entry.remove("Id");
    let mut data = match entry.compound_mut("Data").filter(|_| is_v3) {
        Some(data) => std::mem::take(data),
        None => {
            entry.retain(|key, _| *key != "Pos" && *key != "ContentVersion");
            entry
        }
    };
    id.into_iter().for_each(|id| drop(data.insert("id", id)));
    data
}

pub(super) fn write(export: &mut Export<'_>, format: Format) -> FormatResult<()> {
    let is_v3 = format == Format::Sponge3;
    let (bounds, origin) = (export.bounds, export.placement.origin());
    let ints = |pos: BlockPos| pos.to_array().to_vec();
    let [width, height, length] = bounds.size().map(|blocks| blocks as i16);
    let from_origin = bounds.min - origin;
    let mut metadata = match is_v3 {
        true => compound! { "WorldEdit" => compound! { "Origin" => ints(origin) } },
        false => WE_OFFSET.into_iter().zip(from_origin.to_array()).collect(),
    };
    metadata.insert(stamp::KEY, export.stamp(BlockPos::default()));
    let head = compound! {
        "Version" => if is_v3 { 3 } else { 2 },
        "DataVersion" => export.version.0,
        "Metadata" => metadata,
        "Width" => width,
        "Height" => height,
        "Length" => length,
        "Offset" => ints(if is_v3 { from_origin } else { bounds.min }),
    };
    let spellings = export.palette.iter().map(ToString::to_string);
    let palette: Compound = spellings.zip(0_i32..).collect();

    let mut data = SpooledArray::array(Kind::ByteArray)?;
    export.blocks(|_, indices| data.push_bytes(&varints(indices)))?;
    let wrap = |mut data: Compound, pos: Value| {
        let id = data.remove("id").unwrap_or_else(|| "".into());
        let mut entry = if is_v3 {
            compound! { "Data" => data }
        } else {
            data
        };
        entry.insert("Id", id);
        entry.insert("Pos", pos);
        entry
    };
    let (mut block_entities, mut entities) = (SpooledArray::list()?, SpooledArray::list()?);
    export.block_entities(|pos, _, data| block_entities.push(&wrap(data, ints(pos).into())))?;
    // WorldEdit reads all but the outer `Pos` of version 3 as world coordinates.
    let (zero, version) = (if is_v3 { bounds.min } else { BlockPos::default() }, export.version);
    export.entities(|mut data, point| {
        // WorldEdit refuses a file unless each entity has a rotation, as two floats.
        let angles = rotation(&data, version);
        set_rotation(&mut data, angles);
        let pos =
            clamped(entity::subtract(point, zero), bounds.shifted(BlockPos::default() - zero));
        entities.push(&wrap(data, List::from_iter(pos).into()))
    })?;
    let biomes = export.placement.clip().has_biomes().then(|| biomes(export, is_v3)).transpose()?;

    let out = &mut export.out;
    if is_v3 {
        out.open("", &Compound::new())?;
        out.open("Schematic", &head)?;
        out.open("Blocks", &compound! { "Palette" => palette })?;
        out.pending("Data", data)?;
        out.pending("BlockEntities", block_entities)?;
        out.close()?;
    } else {
        out.open("Schematic", &head)?;
        out.fields(&compound! { "PaletteMax" => palette.len() as i32, "Palette" => palette })?;
        out.pending("BlockData", data)?;
        out.pending("BlockEntities", block_entities)?;
    }
    out.pending("Entities", entities)?;
    match biomes {
        Some((names, data)) if is_v3 => {
            out.open("Biomes", &compound! { "Palette" => names })?;
            out.pending("Data", data)?;
            out.close()?;
        }
        Some((names, data)) => {
            out.fields(
                &compound! { "BiomePaletteMax" => names.len() as i32, "BiomePalette" => names },
            )?;
            out.pending("BiomeData", data)?;
        }
        None => {}
    }
    if is_v3 {
        out.close()?;
    }
    out.close()
}

/// The nearest point in a box. The middle of a painting can lie on its edge, but WorldEdit skips
/// an entity outside it, and FastAsyncWorldEdit refuses the file for a negative position.
fn clamped(point: [f64; 3], bounds: Bounds) -> [f64; 3] {
    let [min, max] = [bounds.min, bounds.max].map(|corner| corner.to_array().map(f64::from));
    [0, 1, 2].map(|axis| point[axis].clamp(min[axis], (max[axis] + 1.0).next_down()))
}

/// The palette and data of the biomes. Version 2 has room for one layer, and gets the top one.
fn biomes(export: &Export<'_>, is_v3: bool) -> FormatResult<(Compound, SpooledArray)> {
    /// The biomes of so many sections are held at a time, unless one layer has more.
    const MAX_SECTIONS: usize = 1 << 16;
    // The format has no way to leave a position out.
    const FILLER: &str = "minecraft:plains";
    let Bounds { min, max } = export.bounds;
    let bottom = if is_v3 { min.y } else { max.y };
    let (mut names, mut data) =
        (Numbering::<String>::default(), SpooledArray::array(Kind::ByteArray)?);
    let chunks = Vec::from_iter(export.bounds.chunks());
    let layers = Vec::from_iter(bottom >> 4..=max.y >> 4);
    for layers in layers.chunks((MAX_SECTIONS / chunks.len()).max(1)) {
        let column = |&chunk: &ChunkPos| {
            export.progress.check()?;
            let sections = layers.iter().map(|&y| export.placement.biomes(chunk.section(y)));
            Ok((chunk, sections.collect::<Result<Vec<_>, _>>()?))
        };
        let columns: FxHashMap<_, _> =
            chunks.par_iter().map(column).collect::<FormatResult<_>>()?;
        let (mut rows, mut last) = (Vec::new(), ("", 0));
        let mut row_at = |y: i32, z: i32| {
            let mut row = Vec::new();
            for xs in cells_of(min.x..=max.x) {
                let pos = BlockPos::new(*xs.start(), y, z);
                let name = columns[&pos.chunk()][((y >> 4) - layers[0]) as usize]
                    .get(pos)
                    .unwrap_or(FILLER);
                if name != last.0 {
                    let spelled = export.version.spell_biome(name).unwrap_or(name);
                    last = (name, names.number(&spelled.into()) as u16);
                }
                row.extend(xs.map(|_| last.1));
            }
            varints(&row)
        };
        let top = (layers[layers.len() - 1] << 4 | 15).min(max.y);
        for ys in cells_of((layers[0] << 4).max(bottom)..=top) {
            rows.clear();
            rows.extend(
                cells_of(min.z..=max.z).map(|zs| (row_at(*ys.start(), *zs.start()), zs.count())),
            );
            for (row, count) in ys.flat_map(|_| &rows) {
                export.progress.check()?;
                (0..*count).try_for_each(|_| data.push_bytes(row))?;
            }
        }
    }
    Ok((names.values.into_iter().zip(0_i32..).collect(), data))
}

/// Cuts a range of coordinates into the parts that share a biome's cell.
fn cells_of(range: RangeInclusive<i32>) -> impl Iterator<Item = RangeInclusive<i32>> {
    let (first, last) = range.into_inner();
    (first >> 2..=last >> 2).map(move |cell| (cell << 2).max(first)..=(cell << 2 | 3).min(last))
}

fn varints(indices: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(indices.len() + 64);
    for run in indices.chunks(32) {
        // Most indices take one byte, and a run of those is narrowed at once.
        if run.iter().fold(0, |all, index| all | index) < 0x80 {
            bytes.extend(run.iter().map(|&index| index as u8));
            continue;
        }
        for mut index in run.iter().copied() {
            while index >= 0x80 {
                bytes.push(index as u8 | 0x80);
                index >>= 7;
            }
            bytes.push(index as u8);
        }
    }
    bytes
}
