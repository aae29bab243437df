//! What a chunk may hold, and what its record may declare.

use chunkwright_blocks::{BlockKind, DataVersion};
use chunkwright_chunk::{Chunk, ChunkWriter, Record, Section, Unusable};
use chunkwright_geom::{ChunkPos, Height, SectionMask};
use chunkwright_nbt::{Compound, compound};

#[test]
fn no_chunk_is_written_that_nests_deeper_than_the_game_reads() {
    let chunk = Chunk::blank(ChunkPos::new(0, 0), DataVersion::NEWEST, Height::new(0, 15));
    let chests = Section::uniform(BlockKind::named("chest").unwrap().default_state());
    let write = |levels| {
        // The root and its list lie around a block entity.
        let data = (3..levels).fold(Compound::new(), |inner, _| compound! { "a" => inner });
        let mut writer = ChunkWriter::new(&chunk);
        writer.write(0, &chests, &SectionMask::from_fn(|cell| cell == 0)).unwrap();
        writer.set_block_entity([0, 0, 0].into(), data);
        writer.finish()
    };
    assert!(write(512).unwrap().is_some());
    assert!(matches!(write(513), Err(Unusable::TooLarge(_))));
}

#[test]
fn an_lz4_block_is_no_longer_than_its_token_allows() {
    let inflate = |token: u8| {
        let data = [7; 2048];
        let sum = twox_hash::XxHash32::oneshot(0x9747_b28c, &data) & 0x0fff_ffff;
        let numbers = [2048, 2048, sum].map(u32::to_le_bytes).concat();
        let parts = [&b"\x04LZ4Block"[..], &[token], &numbers, &data, b"LZ4Block\x10", &[0; 12]];
        Record::from_bytes(parts.concat()).inflate()
    };
    assert!(inflate(0x11).is_ok());
    assert!(inflate(0x10).is_err());
}
