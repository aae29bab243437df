//! A chunk's NBT, which is read in every way, changed, and read again.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use chunkwright_blocks::{Biome, BlockKind};
use chunkwright_chunk::light::relit;
use chunkwright_chunk::{Chunk, ChunkWriter, Entities, Record, Section};
use chunkwright_geom::{BlockPos, ChunkPos, Height, SectionMask};
use chunkwright_nbt::Compound;
use chunkwright_testkit::{Dimension, SUPPORTED_WORLDS, fastnbt};

use crate::{Target, seeds};

pub(super) const TARGET: Target =
    Target { takes_nbt: true, real_seeds, ..Target::new("chunk", run, seeds) };

fn run(input: &[u8]) -> Result<()> {
    let tree = Compound::from_bytes(input).unwrap_or_default();
    let along = |key| tree.compound("Level").unwrap_or(&tree).int(key).unwrap_or(0) as i16;
    let pos = ChunkPos::new(along("xPos").into(), along("zPos").into());
    let dimension = input.len().is_multiple_of(2).then_some(Height::new(0, 63));
    let open = |record: &Record| Chunk::open(record, pos, dimension)?.context("it is unfinished");
    let (record, refused) = (Record::deflate(input), |cause| anyhow!("{cause:?}"));
    let chunk = open(&record)?;
    let _ = Entities::open(Some(&chunk), Some(&record)).map(|entities| entities.to_record());
    // Light costs more than all the rest.
    if input.len().is_multiple_of(7)
        && let Some(lit) = relit(&chunk, [None; 8], true).map_err(refused)?
    {
        assert!(open(&lit).expect("we wrote it").differences(&chunk)?.is_empty());
    }

    let chest = BlockKind::named("chest").expect("it is a block").default_state();
    let (y, cells) = (chunk.height().min_y >> 4, SectionMask::from_fn(|cell| cell < 3));
    let mut writer = ChunkWriter::new(&chunk);
    writer.write(y, &Section::uniform(chest), &cells)?;
    let _ = chunk.biomes(y).and(writer.set_biome(y, Biome::named("minecraft:desert"), &cells));
    let Some(new) = writer.finish().map_err(refused)? else { return Ok(()) };

    let again = open(&new.record).expect("we wrote it");
    for y in chunk.height().sections() {
        let (found, written) = (again.section(y).expect("we wrote it"), writer.section(y)?);
        assert!(found.differences(written).is_empty());
    }
    // A chunk without blocks has only a guess of a height, which its first blocks replace.
    let stays = |pos: BlockPos| !new.changed.contains(pos) && again.height().contains(pos.y);
    for (pos, data) in chunk.block_entities().iter().filter(|it| stays(*it.0)) {
        assert_eq!(again.block_entities().get(pos), Some(data));
    }
    assert_eq!(again.inline_entities(), chunk.inline_entities());
    Ok(())
}

fn seeds() -> Vec<Vec<u8>> {
    let text = include_str!("../../seeds/chunks.snbt")
        .replace("LONGS", &format!("[L;1L{}]", ",0L".repeat(255)))
        .replace("COLUMNS", &format!("[I;2{}]", ",1".repeat(255)))
        .replace("CUBES", &format!("[I;2{}]", ",1".repeat(1023)))
        .replace("LIGHT", &format!("[B;15b{}]", ",0b".repeat(2047)));
    seeds::trees(&text)
}

fn real_seeds(corpus: &Path) -> Vec<Vec<u8>> {
    let first_chunk = |name: &&str| {
        let world = Dimension::overworld(corpus.join("worlds").join(name));
        fastnbt::to_bytes(&world.chunk(world.finished_chunks().next()?)?).ok()
    };
    SUPPORTED_WORLDS.iter().filter_map(first_chunk).collect()
}
