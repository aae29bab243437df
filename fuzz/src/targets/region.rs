//! A region file, which is read and then gets a new chunk.
//!
//! Each part of the input is one sector without its padding, and the last is a `.mcc` file.

use anyhow::Result;
use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::{ChunkPos, RegionPos};
use chunkwright_world::{Access, DimensionId, Key, Spill, Spool, World};
use flate2::{Compression, read::GzEncoder};
use std::io::Read;

use super::{SEPARATOR, flat_world, parts, write};
use crate::Target;

pub(super) const TARGET: Target = Target::new("region", run, seeds);

fn run(input: &[u8]) -> Result<()> {
    let (path, [sectors @ .., external]) = (flat_world("region"), parts::<8>(input));
    let mut file = Vec::new();
    for sector in sectors {
        file.resize(file.len().next_multiple_of(4096), 0);
        file.extend(sector);
    }
    write(&path.join("region/r.0.0.mca"), &file);
    write(&path.join("region/c.0.0.mcc"), external);

    let (world, overworld) = (World::open(&path, Access::Write)?, &DimensionId::overworld());
    let (store, target) = (world.store(), Key::terrain(overworld, ChunkPos::new(1, 0)));
    let mut expected = vec![(target.clone(), Record::deflate(b"new"))];
    let mut faults = Vec::new();
    for (chunk, _) in store.chunks(overworld, Layer::Terrain, RegionPos::new(0, 0))?.iter().take(9)
    {
        let key = Key::terrain(overworld, *chunk);
        match store.read(&key) {
            Ok(record) => {
                let record = record.expect("the header lists it");
                faults.extend(record.inflate().err().map(|fault| key.problem(fault)));
                expected.extend((key != target).then_some((key, record)));
            }
            Err(error) => faults.push(error),
        }
    }

    store.put([(target, Some(Spool::new(Spill::Temporary).put(&expected[0].1)?))]);
    store.snapshot().prepare_flush()?.publish()?;
    for (key, record) in expected {
        assert_eq!(store.read(&key).expect("it could be read before"), Some(record));
    }
    faults.pop().map_or(Ok(()), |fault| Err(fault.into()))
}

fn seeds() -> Vec<Vec<u8>> {
    let record = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let (zlib, mut gzip) = (Record::deflate(&[7; 20]), vec![1]);
    GzEncoder::new(&[7; 20][..], Compression::fast()).read_to_end(&mut gzip).expect("it is memory");
    // A compressed block of twenty letters, then the empty block.
    let lz4 = b"\x04LZ4Block\x26\x0a\0\0\0\x14\0\0\0\x5c\x32\x8e\x0e\x1aa\x01\0\x50aaaaa\
                LZ4Block\x16\0\0\0\0\0\0\0\0\0\0\0\0";
    let locations = Vec::from_iter((2..7).flat_map(|sector| [0, 0, sector, 1]));
    let [stub, first, second, third, fourth] =
        [&[130][..], zlib.as_bytes(), &gzip, b"\x03plain", lz4].map(record);
    let parts = [&*locations, &[1], &stub, &first, &second, &third, &fourth, &zlib.as_bytes()[1..]];
    vec![parts.join(SEPARATOR)]
}
