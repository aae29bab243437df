//! Reading versions 1 to 3.

use super::WE_OFFSET;
use crate::schematic::loader::{Loaded, Loader, mismatch, outside_palette};
use crate::schematic::outline::{ElementSpan, Outline, block_pos};
use crate::schematic::palette::{self, PaletteEntry};
use crate::schematic::relative::{IN_UNSTAMPED_FILES, Shift};
use crate::schematic::{FormatResult, needed, refuse};
use crate::{Extra, Provenance, Role, entity};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::position_of;
use chunkwright_geom::{BlockPos, Bounds, Shape};
use chunkwright_nbt::{Compound, Kind, Reader, Value};
use rustc_hash::FxHashMap;
use std::io::{BufRead, Read};

pub(in crate::schematic) fn read(root: &Outline, mut loader: Loader<'_>) -> Loaded {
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
pub(in crate::schematic) fn in_box(point: [f64; 3], bounds: Bounds, is_absolute: bool) -> [f64; 3] {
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
