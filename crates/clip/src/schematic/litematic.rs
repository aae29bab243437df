//! Litematica's `.litematic`.

use super::export::Export;
use super::loader::{Loaded, Loader, mismatch};
use super::outline::Outline;
use super::output::SpooledArray;
use super::relative::{IN_LITEMATICA, IN_UNSTAMPED_FILES, Shift};
use super::{FormatResult, needed, palette, refuse, stamp};
use crate::{Extra, Role, entity};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::position_of;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Kind, compound};
use std::io::Read;
use std::time::UNIX_EPOCH;

/// Each list of scheduled ticks, with the key that names the ticking block or fluid.
const TICKS: [(Role, &str, &str); 2] = [
    (Role::BlockTick, "PendingBlockTicks", "Block"),
    (Role::FluidTick, "PendingFluidTicks", "Fluid"),
];
/// The game versions that brought versions 6 and 7 of the format.
const FORMATS: [DataVersion; 2] = [DataVersion(2860), DataVersion(3837)];

pub(super) fn read(root: &Outline, mut loader: Loader<'_>) -> Loaded {
    let format = needed(root.values.int("Version"), "Version")?;
    if !(1..=7).contains(&format) {
        return refuse(format!("it is a litematic of version {format}; up to 7 are known"));
    }
    let declared = root.values.int("MinecraftDataVersion").or((format < 5).then_some(0));
    for (_, region) in &needed(root.child("Regions"), "Regions")?.children {
        read_region(region, declared, &mut loader)?;
    }
    // Regions are placed about a point, which Litematica calls the origin too.
    loader.finish(BlockPos::default())
}

fn read_region(
    region: &Outline,
    declared: Option<i64>,
    loader: &mut Loader<'_>,
) -> FormatResult<()> {
    let triple = |key| needed(region.child(key).and_then(|it| it.triple(["x", "y", "z"])), key);
    let (position, size) = (triple("Position")?, triple("Size")?.to_array());
    // A negative size runs backward from the position.
    let corner = position + size.map(|length| length.saturating_add(1).min(0)).into();
    let bounds = loader.bounds(corner, size.map(i32::saturating_abs).into())?;

    let (entries, data) =
        (region.run("BlockStatePalette"), region.array("BlockStates", Kind::Long)?);
    let bits = bits(needed(entries, "BlockStatePalette")?.len as usize);
    // Some tools write one long more than is needed.
    let longs = (bounds.volume() * u128::from(bits)).div_ceil(64);
    if !(longs..=longs + 1).contains(&data.len.into()) {
        return mismatch(bounds, "BlockStates", format!("{} longs, not {longs}", data.len));
    }
    let spelled = palette::list(loader.source, entries)?;
    loader.version = palette::version(declared, &spelled)?;
    let states: Vec<_> = spelled.iter().map(|entry| entry.read(loader.version)).collect();
    let (mut input, mut held, mut count) = (loader.source.bytes(data)?, 0_u128, 0);
    loader.blocks(
        bounds,
        |index| states.get(usize::from(index)).copied(),
        |indices| {
            for index in indices {
                if count < bits {
                    let mut long = [0; 8];
                    input.read_exact(&mut long)?;
                    held |= u128::from(u64::from_be_bytes(long)) << count;
                    count += 64;
                }
                *index = (held & ((1 << bits) - 1)) as u16;
                (held, count) = (held >> bits, count - bits);
            }
            Ok(())
        },
    )?;

    let block_entity = |entry: &[u8]| loader.block_entity(entry, |pos| corner + pos);
    loader.block_entities(region.run("TileEntities"), bounds, block_entity)?;
    for (role, list, key) in TICKS {
        loader.extras(region.run(list), |entry, version| {
            let number = |key| entry.int(key).unwrap_or(0) as i32;
            Ok(position_of(&entry).zip(entry.get(key)).map(|(pos, id)| {
                let tick = compound! { "i" => id.clone(), "t" => number("Time"), "p" => number("Priority") };
                Extra::new(role, corner + pos, version, &tick)
            }))
        })?;
    }
    let data_offset = loader.provenance.as_ref().map(|it| it.data_offset);
    loader.entities(region.run("Entities"), bounds, |mut data| {
        let point = entity::add(entity::position(&data)?, position);
        if let Some(offset) = data_offset {
            Shift { by: position - offset, into: None }.apply(&mut data, IN_LITEMATICA);
        } else {
            // Which fields are relative depends on the tool and its version. The others are in
            // the coordinates of a world that the file says nothing about.
            Shift { by: position, into: Some(bounds) }.apply(&mut data, IN_UNSTAMPED_FILES);
            entity::set_bed(&mut data, point);
        }
        Some((data, point))
    })?;
    Ok(())
}

pub(super) fn bits(palette: usize) -> u32 {
    palette.next_power_of_two().ilog2().max(2)
}

pub(super) fn write(export: &mut Export<'_>, name: &str) -> FormatResult<()> {
    let (bounds, bits) = (export.bounds, bits(export.palette.len()));
    let (mut data, mut held, mut count, mut solid) =
        (SpooledArray::array(Kind::LongArray)?, 0_u128, 0, 0_u64);
    let void = export.void;
    export.blocks(|_, indices| {
        let mut bytes = Vec::new();
        for &index in indices {
            solid += u64::from(index != Export::AIR && Some(index) != void);
            held |= u128::from(index) << count;
            count += bits;
            if count >= 64 {
                bytes.extend((held as u64).to_be_bytes());
                (held, count) = (held >> 64, count - 64);
            }
        }
        data.push_bytes(&bytes)
    })?;
    if count > 0 {
        data.push_bytes(&(held as u64).to_be_bytes())?;
    }

    let triple = |[x, y, z]: [i32; 3]| compound! { "x" => x, "y" => y, "z" => z };
    let at =
        |pos: BlockPos, data: Compound| data.into_iter().chain(triple(pos.to_array())).collect();
    let (mut block_entities, mut entities) = (SpooledArray::list()?, SpooledArray::list()?);
    export.block_entities(|pos, _, data| block_entities.push(&at(pos, data)))?;
    export.entities(|mut data, _| {
        entity::make_relative(&mut data, bounds.min);
        Shift { by: BlockPos::default() - bounds.min, into: None }.apply(&mut data, IN_LITEMATICA);
        entities.push(&data)
    })?;
    let mut lists = vec![("TileEntities", block_entities), ("Entities", entities)];
    for (role, list, key) in TICKS {
        let (mut ticks, mut order) = (SpooledArray::list()?, 0_i64..);
        export.extras(role, |_, pos, extra| {
            let tick = extra.data();
            let number = |key| tick.int(key).unwrap_or(0) as i32;
            let entry = compound! {
                key => &*tick.str("i").unwrap_or_default(),
                "Time" => number("t"),
                "Priority" => number("p"),
                "SubTick" => order.next().unwrap_or(0),
            };
            ticks.push(&at(pos - bounds.min, entry))
        })?;
        lists.push((list, ticks));
    }
    export.leave_out_biomes();

    let size = triple(bounds.size().map(|blocks| blocks as i32));
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64;
    let head = compound! {
        "Version" => 5 + FORMATS.iter().filter(|&&since| since <= export.version).count() as i32,
        "SubVersion" => 1,
        "MinecraftDataVersion" => export.version.0,
        "Metadata" => compound! {
            "Name" => name,
            "Author" => "",
            "Description" => "",
            "RegionCount" => 1,
            "TimeCreated" => now,
            "TimeModified" => now,
            "TotalBlocks" => solid as i32,
            "TotalVolume" => bounds.volume() as i32,
            "EnclosingSize" => size.clone(),
            stamp::KEY => export.stamp(export.placement.origin()),
        },
    };
    let region = compound! {
        "Position" => triple((bounds.min - export.placement.origin()).to_array()),
        "Size" => size,
        "BlockStatePalette" => export.stored_palette(),
    };
    let out = &mut export.out;
    out.open("", &head)?;
    out.open("Regions", &Compound::new())?;
    out.open(name, &region)?;
    out.pending("BlockStates", data)?;
    lists.into_iter().try_for_each(|(key, list)| out.pending(key, list))?;
    (0..3).try_for_each(|_| out.close())
}
