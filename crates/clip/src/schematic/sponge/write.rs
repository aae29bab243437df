//! Writing versions 2 and 3.

use super::WE_OFFSET;
use crate::entity;
use crate::orientation::entity::{rotation, set_rotation};
use crate::schematic::export::Export;
use crate::schematic::output::SpooledArray;
use crate::schematic::{Format, FormatResult, stamp};
use crate::writer::Numbering;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};
use chunkwright_nbt::{Compound, Kind, List, Value, compound};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

pub(in crate::schematic) fn write(export: &mut Export<'_>, format: Format) -> FormatResult<()> {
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
