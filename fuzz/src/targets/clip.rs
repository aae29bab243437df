//! A clip file. The parts of the input are its index and its one part, before they are sealed.

use std::sync::Arc;

use anyhow::Result;
use chunkwright_chunk::checksum;
use chunkwright_clip::{BiomeCells, Clip, Extra, Role};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};

use super::{SEPARATOR, encoded, parts, place, scratch, write};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("clip", run, seeds);

const HEADER: &[u8] = b"CWRTCLIP\x01\0\0\0";
/// Each blob is padded to this size, so that the index still fits a part that has changed.
const PLAIN: usize = 15 + 255 * 16;

fn run(input: &[u8]) -> Result<()> {
    let (path, [index, part]) = (&scratch("clip"), parts(input).map(sealed));
    let size = (index.len() as u32).to_le_bytes();
    let file = [HEADER, &part, &index, &size].concat();
    write(path, if input.starts_with(&HEADER[..8]) { input } else { &file });
    let clip = Arc::new(Clip::open(path)?);
    place(&clip)?;
    clip.rewritten(|_, _| anyhow::Ok(())).map(drop)
}

/// A blob whose LZ4 is a single run of literals.
fn sealed(plain: &[u8]) -> Vec<u8> {
    let mut packed = [&(PLAIN as u32).to_le_bytes()[..], &[0xf0], &[255; 16], &[0]].concat();
    packed.extend(plain.iter().copied().chain([0; PLAIN]).take(PLAIN));
    [&checksum(&packed).to_le_bytes()[..], &packed].concat()
}

fn seeds() -> Vec<Vec<u8>> {
    let (origin, version) = (BlockPos::default(), chunkwright_blocks::DataVersion(3955));
    let bounds = Bounds::new(origin, origin.offset(15, 0, 3));
    let states = [("minecraft:chest", vec![("facing", "east")]), ("mod:box", vec![])];
    let mask = Vec::from_iter((0..64).map(|word| if word == 0 { u64::MAX } else { 0 }));
    let entry = (vec![(HEADER.len(), sealed(&[]).len())], vec![(0, 0_u32)], 1_u32);
    let tiles = vec![(ChunkPos::new(0, 0), entry)];
    let index = (origin, Some(bounds), [version.0; 2], &states[..], vec![mask], true, tiles);

    let pig = seeds::compound("{id:'minecraft:pig',Pos:[1d,0d,1d],Rotation:[0f,0f]}");
    let extras = [Role::BlockEntity, Role::Entity].map(|it| Extra::new(it, origin, version, &pig));
    let biomes = [(0, BiomeCells::from_fn(|_| Some("minecraft:desert")))];
    let seed = |palette: Vec<u32>, cells: Vec<u8>| {
        let part = (vec![(0, 0_u32, palette, cells)], &extras[..], &biomes[..]);
        [encoded(&index), encoded(&part)].join(SEPARATOR)
    };
    let sample = seeds::read("crates/clip/tests/samples/version-1.clip");
    vec![seed(vec![0], vec![]), seed(vec![0, 1], vec![1; 2048]), sample]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_box_far_wider_than_any_world_is_refused_and_not_walked() {
        let error = super::run(b"\0\0\0\x01\0\x74\xff\xff\xff\xff\x0f\0\0\x31").unwrap_err();
        assert!(error.to_string().contains("does not add up"), "{error}");
    }
}
