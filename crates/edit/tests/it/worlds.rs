//! Small worlds that the test kit writes, without any code of ours.

use chunkwright_geom::Seed;
use chunkwright_testkit::fastnbt::{self, ByteArray, LongArray};
use chunkwright_testkit::{Dimension, Layer, TempDir, Tree, Value, nbt};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use std::fs;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

pub(crate) const STONE: &str = "minecraft:stone";
pub(crate) const AIR: &str = "minecraft:air";
pub(crate) const CHEST: &str = "minecraft:chest[facing=north,type=single,waterlogged=false]";
pub(crate) const SECTOR: usize = 4096;

/// The [`chunk`]s with these coordinates on both axes.
pub(crate) fn flat(span: RangeInclusive<i32>) -> TempDir {
    let dir = TempDir::new().unwrap();
    let mut game = Dimension::open(&dir);
    for x in span.clone() {
        span.clone().for_each(|z| game.write(Layer::Terrain, [x, z], &chunk([x, z])));
    }
    dir
}

/// A chunk of 26.2 as Paper saves it: stone from y = -16 to -1, air up to 31, and light.
pub(crate) fn chunk([x, z]: [i32; 2]) -> Value {
    let section = |y: i8| {
        nbt!({
            "Y": y,
            "block_states": { "palette": [{ "Name": if y < 0 { STONE } else { AIR } }] },
            "biomes": { "palette": ["minecraft:plains"] },
            "SkyLight": ByteArray::new(vec![-1; 2048]),
            "BlockLight": ByteArray::new(vec![1; 2048]),
            "starlight.skylight_state": 2,
        })
    };
    nbt!({
        "DataVersion": 4903, "xPos": x, "yPos": -1, "zPos": z, "Status": "minecraft:full",
        "sections": Vec::from_iter((-1..=1).map(section)),
        "Heightmaps": { "WORLD_SURFACE": LongArray::new(vec![16; 26]) },
        "isLightOn": 0_i8,
        "starlight.light_version": 10,
    })
}

/// A chunk of 1.16.5: air, with light.
pub(crate) fn chunk_of_1_16([x, z]: [i32; 2]) -> Value {
    let section = nbt!({
        "Y": 0_i8,
        "Palette": [{ "Name": AIR }],
        "BlockStates": LongArray::new(vec![0; 256]),
        "SkyLight": ByteArray::new(vec![-1; 2048]),
    });
    let level = nbt!({
        "xPos": x, "zPos": z, "Status": "full", "isLightOn": 1_i8, "Sections": [section],
        "Entities": [], "TileEntities": [],
    });
    nbt!({ "DataVersion": 2586, "Level": level })
}

/// Whether a chunk has its light. It must have all of it or none.
#[track_caller]
pub(crate) fn is_lit(dir: impl AsRef<Path>, at: [i32; 2]) -> bool {
    let text = format!("{:?}", Dimension::open(dir).chunk(at).unwrap());
    let tags = ["isLightOn", "light_version", "skylight_state", "SkyLight", "BlockLight"];
    let held = tags.map(|tag| text.contains(tag));
    assert!(held == [true; 5] || held == [false; 5], "{at:?} has a part of its light: {held:?}");
    held[0]
}

/// Adds a tag of bytes that do not compress.
pub(crate) fn weigh_down(chunk: &mut Value, bytes: u64) {
    let noise = (0..bytes).map(|n| Seed(1).derive(n).0 as i8).collect();
    put(chunk, "ballast", Value::ByteArray(ByteArray::new(noise)));
}

/// Adds a tag of bytes that compress to next to nothing.
pub(crate) fn pad(chunk: &mut Value, bytes: usize) {
    put(chunk, "padding", Value::ByteArray(ByteArray::new(vec![0; bytes])));
}

pub(crate) fn put(compound: &mut Value, key: &str, value: impl Into<Value>) {
    compound.fields_mut().insert(key.to_owned(), value.into());
}

/// The points of interest of a chunk that has these, all in section 0.
pub(crate) fn points(kind: &str, positions: &[[i32; 3]]) -> Value {
    let point = |pos: &[i32; 3]| nbt!({ "pos": fastnbt::IntArray::new(pos.to_vec()), "type": kind, "free_tickets": 0 });
    let records = Vec::from_iter(positions.iter().map(point));
    nbt!({ "DataVersion": 4903, "Sections": { "0": { "Valid": 1_i8, "Records": records } } })
}

/// A compression type, and a chunk compressed with it. An unknown type gets plain NBT.
pub(crate) fn record(scheme: u8, chunk: &Value) -> Vec<u8> {
    let (nbt, mut record) = (fastnbt::to_bytes(chunk).unwrap(), vec![scheme]);
    match scheme {
        1 => drop(GzEncoder::new(&nbt[..], Compression::fast()).read_to_end(&mut record)),
        2 => drop(ZlibEncoder::new(&nbt[..], Compression::fast()).read_to_end(&mut record)),
        4 => {
            for block in nbt.chunks(1 << 16).chain([&[][..]]) {
                let sum = twox_hash::XxHash32::oneshot(0x9747_b28c, block) & 0x0fff_ffff;
                let (length, sum) = (block.len() as u32, if block.is_empty() { 0 } else { sum });
                record.extend(b"LZ4Block\x16");
                record.extend([length, length, sum].map(u32::to_le_bytes).as_flattened());
                record.extend(block);
            }
        }
        _ => record.extend(nbt),
    }
    record
}

/// A world whose chunks 0,0, 1,0 and so on are these records. Large ones go to `.mcc` files.
pub(crate) fn row_of(records: impl IntoIterator<Item = Vec<u8>>) -> TempDir {
    let dir = TempDir::new().unwrap();
    let folder = dir.path().join("region");
    fs::create_dir(&folder).unwrap();
    let mut file = vec![0; 2 * SECTOR];
    for (slot, mut record) in records.into_iter().enumerate() {
        if record.len() > 255 * SECTOR {
            fs::write(folder.join(format!("c.{slot}.0.mcc")), record.split_off(1)).unwrap();
            record[0] |= 128;
        }
        let entry = (file.len() / SECTOR) << 8 | (4 + record.len()).div_ceil(SECTOR);
        file[slot * 4..][..4].copy_from_slice(&(entry as u32).to_be_bytes());
        file.extend((record.len() as u32).to_be_bytes().into_iter().chain(record));
        file.resize(file.len().next_multiple_of(SECTOR), 0);
    }
    fs::write(folder.join("r.0.0.mca"), file).unwrap();
    dir
}

/// The bytes of a region file whose first slots hold these records.
pub(crate) fn region_of(records: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    fs::read(row_of(records).path().join("region/r.0.0.mca")).unwrap()
}

/// A world whose first chunk is so large that any cassette with it moves to a file.
pub(crate) fn huge() -> TempDir {
    let mut large = chunk([0, 0]);
    pad(&mut large, 10_000_000);
    row_of([record(3, &large), record(2, &chunk([1, 0]))])
}

/// Changes the bytes of a file.
pub(crate) fn tamper(path: impl AsRef<Path>, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(&path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}
