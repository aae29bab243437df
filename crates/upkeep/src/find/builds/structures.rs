//! The pieces of generated structures that reach into a chunk.
//!
//! A chunk only refers to the chunks in which its structures start. Those hold the pieces' boxes.

use std::num::NonZero;
use std::sync::Arc;

use chunkwright_chunk::Chunk;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};
use chunkwright_nbt::{Compound, Kind, Reader, Value};
use chunkwright_world::{DimensionId, Key, World};
use lru::LruCache;
use parking_lot::Mutex;

/// How many chunks' starts are cached. A region has fewer.
const CACHED: NonZero<usize> = NonZero::new(512).expect("not zero");

/// The structures that start in one chunk: each one's id, and the boxes of its pieces.
type Starts = Arc<[(String, Vec<Bounds>)]>;

/// A structure that a chunk refers to.
pub(super) struct Reference {
    /// Its id in lower case, without `minecraft:` and underscores.
    pub(super) id: String,
    /// `None` if the chunk in which it starts is missing or cannot be read.
    pub(super) pieces: Option<Vec<Bounds>>,
}

/// Reads the structures of one dimension.
#[derive(Debug)]
pub(super) struct Structures<'a> {
    world: &'a World,
    dimension: DimensionId,
    starts: Mutex<LruCache<ChunkPos, Starts>>,
}

impl<'a> Structures<'a> {
    pub(super) fn new(world: &'a World, dimension: &DimensionId) -> Self {
        Self { world, dimension: dimension.clone(), starts: LruCache::new(CACHED).into() }
    }

    pub(super) fn referred_to_by(&self, chunk: &Chunk) -> Vec<Reference> {
        let structures = chunk.tag("structures").or_else(|| chunk.tag("Structures"));
        let references =
            structures.as_ref().and_then(|it| it.as_compound()?.compound("References"));
        let mut found = Vec::new();
        for (id, starts) in references.into_iter().flat_map(Compound::iter) {
            let (id, Value::LongArray(starts)) = (normalised(&id.to_str()), starts) else {
                continue;
            };
            for &packed in starts {
                let starts = self.starts_in(ChunkPos::new(packed as i32, (packed >> 32) as i32));
                let pieces = starts.iter().find(|it| it.0 == id).map(|it| it.1.clone());
                found.push(Reference { id: id.clone(), pieces });
            }
        }
        found
    }

    fn starts_in(&self, chunk: ChunkPos) -> Starts {
        if let Some(starts) = self.starts.lock().get(&chunk) {
            return starts.clone();
        }
        let starts = self.read_starts(chunk).unwrap_or_default();
        self.starts.lock().put(chunk, starts.clone());
        starts
    }

    /// The chunk need not be finished, and may be of any version.
    fn read_starts(&self, chunk: ChunkPos) -> Option<Starts> {
        let record = self.world.store().read(&Key::terrain(&self.dimension, chunk)).ok()??;
        let nbt = record.inflate().ok()?;
        let structures = structures_tag(&nbt).ok()??;
        let starts = structures.compound("starts").or_else(|| structures.compound("Starts"))?;
        let starts = starts.iter().filter_map(|(id, start)| {
            let pieces = start.as_compound()?.list("Children")?.compounds();
            Some((normalised(&id.to_str()), pieces.filter_map(box_of).collect()))
        });
        Some(starts.collect())
    }
}

fn structures_tag(nbt: &[u8]) -> chunkwright_nbt::Result<Option<Compound>> {
    let mut reader = Reader::new(nbt);
    reader.root()?;
    while let Some((kind, key)) = reader.field()? {
        match (kind, key) {
            // Until 1.18 the chunk's tags are inside this one, so its fields are read next.
            (Kind::Compound, b"Level") => {}
            (Kind::Compound, b"structures" | b"Structures") => return reader.compound().map(Some),
            _ => reader.skip(kind)?,
        }
    }
    Ok(None)
}

fn box_of(piece: &Compound) -> Option<Bounds> {
    let &[x1, y1, z1, x2, y2, z2] = piece.get("BB")?.as_int_array()? else { return None };
    Some(Bounds::new(BlockPos::new(x1, y1, z1), BlockPos::new(x2, y2, z2)))
}

/// `Ocean_Ruin`, `ocean_ruin` and `minecraft:ocean_ruin_cold` all start with `oceanruin`.
fn normalised(id: &str) -> String {
    chunkwright_blocks::bare(id).to_ascii_lowercase().replace('_', "")
}
