//! Any text, as a chunk query, which is then run on a small world.

use anyhow::Result;
use chunkwright_chunk::Layer;
use chunkwright_edit::stored_chunks;
use chunkwright_geom::ChunkSet;
use chunkwright_upkeep::query::{FIELDS, Query};
use chunkwright_world::{Access, DimensionId, Progress, World};

use super::flat_world;
use crate::Target;

pub(super) const TARGET: Target = Target::new("query", run, || {
    let more = [
        r#"InhabitedTime < "1h 30min" AND !(Palette contains "sand,'mod:ore'" OR NOT Empty)"#,
        "xPos>=-1&&(Circle !contains 0;0;3, 9;9;1||Timestamp > 3d ago) or Edited != false",
        r#"PlayerSpawn contains "world/playerdata:minecraft:the_end" AND Compression = zlib_ext"#,
    ];
    FIELDS.iter().map(|field| field.example).chain(more).map(Vec::from).collect()
});

fn run(input: &[u8]) -> Result<()> {
    let text = &*String::from_utf8_lossy(input);
    let (world, dimension) =
        (World::open(flat_world("query"), Access::Read)?, DimensionId::overworld());
    let all = stored_chunks(&world, &dimension, Layer::Terrain)?;
    let select = |text: &str| -> Result<ChunkSet> {
        let query = Query::parse(text, world.version())
            .inspect_err(|error| assert!(text.get(error.span.clone()).is_some()))?;
        let no_chunks = |_: &_, _| anyhow::Ok(ChunkSet::new());
        Ok(query.select((&world, &dimension), [&all; 2], no_chunks, &Progress::default())?.chunks)
    };
    let matching = select(text)?;
    // The negation may pass the limit for nesting.
    let mut others = select(&format!("!({text})"))?;
    others.intersect(&matching);
    assert!(others.is_empty());
    Ok(())
}
