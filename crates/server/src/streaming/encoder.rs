//! Encoding a chunk's packets, on a worker thread.

use super::Growth;
use super::cache::CacheKey;
use super::chunk_entities::{self, SavedEntities, ShownEntities};
use crate::broadcast::Broadcast;
use crate::panics;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::light::{ChunkLight, SectionLight};
use chunkwright_chunk::{Chunk, ChunkMask, checksum};
use chunkwright_edit::{Editor, Sandbox};
use chunkwright_geom::Height;
use chunkwright_protocol::{self as protocol, ChunkData, Light, Packets, Version};
use chunkwright_world::{Error, Key, Result, World};
use lru::LruCache;
use parking_lot::Mutex;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use tracing::{error, warn};

/// The size of the cache of parsed chunks. Light needs a chunk's neighbours, so each chunk is read
/// nine times in quick succession.
const OPEN_CHUNKS: NonZero<usize> = NonZero::new(1024).expect("not zero");

#[derive(Debug)]
pub(super) struct ChunkEncoder {
    editor: Arc<Editor>,
    pub(super) growth: Growth,
    open: Mutex<LruCache<Opened, Option<Arc<Chunk>>>>,
    /// How many entity ids have been issued to saved entities.
    issued: AtomicU32,
}

/// A chunk with the checksum of its record, so that it is never used once it is out of date.
type Opened = (Key, u64);

/// The packets of a whole chunk, for each protocol version that a viewer has needed.
#[derive(Debug, Default)]
pub(super) struct ChunkPackets {
    pub(super) packets: Broadcast,
    /// The ids of the entities in them.
    pub(super) entities: Arc<ShownEntities>,
    /// The checksum of the light in them.
    light: u64,
}

#[derive(Debug)]
pub(super) struct EncodeRequest {
    pub(super) cache_key: CacheKey,
    versions: Vec<Version>,
    /// The blocks to make updates for.
    pub(super) patch: ChunkMask,
    /// The checksum of the light that viewers hold.
    light: u64,
}

impl ChunkPackets {
    pub(super) fn is_blank(&self) -> bool {
        self.packets.versions().next().is_none()
    }
}

impl EncodeRequest {
    pub(super) fn new(
        cache_key: CacheKey,
        old: &ChunkPackets,
        also: Option<Version>,
        patch: Option<ChunkMask>,
    ) -> Self {
        let versions = old.packets.versions().chain(also).collect();
        Self { cache_key, versions, patch: patch.unwrap_or_default(), light: old.light }
    }
}

impl ChunkEncoder {
    pub(super) fn new(growth: Growth, editor: Arc<Editor>) -> Self {
        Self { editor, growth, open: LruCache::new(OPEN_CHUNKS).into(), issued: 0.into() }
    }

    /// The whole chunk, and the updates for the players who hold its old packets. A chunk that
    /// makes this panic is shown as air, so that it does not stop the server whenever a player
    /// comes near.
    pub(super) fn encode_chunk(&self, request: &EncodeRequest) -> (ChunkPackets, Broadcast) {
        let CacheKey { key, sandboxes } = &request.cache_key;
        let world = &Sandbox::view(self.editor.world(), sandboxes);
        let encoded = panics::catch(|| {
            self.growth.generate_around(key, &self.editor);
            let chunk = self.shown(world, key);
            let around = key.neighbours().map(|key| self.chunk(world, &key).ok().flatten());
            let entities = SavedEntities::read(world, key, &chunk, &self.issued);
            let entities = entities.inspect_err(|cause| warn!("{cause}")).unwrap_or_default();
            #[cfg(test)]
            assert_ne!(key.chunk, super::tests::PANICKING_CHUNK);
            self.encode(request, &chunk, &around, entities)
        });
        encoded.unwrap_or_else(|| {
            error!(
                "chunk {} of {} is shown as air, after an internal error",
                key.chunk, key.dimension
            );
            self.encode(request, &self.blank(key), &[], SavedEntities::default())
        })
    }

    /// Only the updates for a request's blocks.
    pub(super) fn blocks(&self, request: &EncodeRequest) -> Broadcast {
        let CacheKey { key, sandboxes } = &request.cache_key;
        let updates = panics::catch(|| {
            let chunk = self.shown(&Sandbox::view(self.editor.world(), sandboxes), key);
            Broadcast::of(&request.versions, |packets| patch(&chunk, &request.patch, packets))
        });
        updates.unwrap_or_default()
    }

    fn encode(
        &self,
        request: &EncodeRequest,
        chunk: &Arc<Chunk>,
        around: &[Option<Arc<Chunk>>],
        entities: SavedEntities,
    ) -> (ChunkPackets, Broadcast) {
        let key = &request.cache_key.key;
        let (pos, height) = (key.chunk, self.height(key));
        let section = |x: i32, z: i32, y: i32| {
            let pos = key.chunk.offset(x, z);
            around.iter().flatten().chain([chunk]).find(|it| it.pos() == pos)?.section(y).ok()
        };
        let sky = key.dimension.has_sky(DataVersion::NEWEST);
        let light = ChunkLight::of_sections(height, sky, section);
        let sections = Vec::from_iter(height.sections().map_while(|y| section(0, 0, y)));
        let biomes = Vec::from_iter(height.sections().map(|y| biomes(chunk, y)));
        let (sky_light, block_light) = (levels(&light.sky), levels(&light.block));
        let shown =
            protocol::ChunkLight { sky: if sky { &sky_light } else { &[] }, block: &block_light };

        let sums =
            light.sky.iter().chain(&light.block).map(|it| checksum(it.nibbles()).to_le_bytes());
        let light = checksum(sums.collect::<Vec<_>>().as_flattened());
        let updates = Broadcast::of(&request.versions, |packets| {
            patch(chunk, &request.patch, packets);
            if request.light != light && request.light != 0 {
                packets.light(pos, shown);
            }
        });
        let packets = Broadcast::of(&request.versions, |packets| {
            let block_entities = &chunk_entities::block_entities(chunk, packets.version());
            let (sections, biomes) = (&*sections, &*biomes);
            packets.chunk(&ChunkData {
                pos,
                height,
                sections,
                biomes,
                block_entities,
                light: shown,
            });
            entities.spawn(packets);
        });
        (ChunkPackets { packets, entities: entities.shown, light }, updates)
    }

    /// A chunk that is missing or cannot be used is shown as air, so that a player can still move
    /// through it.
    fn shown(&self, world: &World, key: &Key) -> Arc<Chunk> {
        let chunk = self.chunk(world, key).inspect_err(|cause| warn!("{cause}")).ok().flatten();
        chunk.unwrap_or_else(|| self.blank(key))
    }

    fn blank(&self, key: &Key) -> Arc<Chunk> {
        Chunk::blank(key.chunk, DataVersion::NEWEST, self.height(key)).into()
    }

    fn height(&self, key: &Key) -> Height {
        let height = self.editor.world().height(&key.dimension);
        height.expect("the game has asked for it at its start")
    }

    /// The chunk as it is now. Fails if any of its sections is corrupt.
    fn chunk(&self, world: &World, key: &Key) -> Result<Option<Arc<Chunk>>> {
        let Some(record) = world.store().read(key)? else { return Ok(None) };
        let opened = (key.clone(), checksum(record.as_bytes()));
        if let Some(chunk) = self.open.lock().get(&opened) {
            return Ok(chunk.clone());
        }
        let chunk = world.open_chunk(key, Some(&record))?.map(Arc::new);
        chunk
            .iter()
            .try_for_each(|it| it.verify())
            .map_err(|fault| -> Error { key.problem(fault) })?;
        self.open.lock().put(opened, chunk.clone());
        Ok(chunk)
    }
}

fn patch(chunk: &Chunk, changed: &ChunkMask, packets: &mut Packets) {
    for (y, cells) in changed.sections() {
        if let Ok(section) = chunk.section(y) {
            packets.section_blocks(chunk.pos().section(y), section, cells);
        }
    }
    if !chunk.block_entities().keys().any(|&pos| changed.contains(pos)) {
        return;
    }
    let block_entities = chunk_entities::block_entities(chunk, packets.version());
    for (&pos, saved) in block_entities.iter().filter(|(pos, _)| changed.contains(**pos)) {
        packets.block_entity(pos, chunk.block(pos).unwrap_or_default(), saved);
    }
}

fn levels(sections: &[SectionLight]) -> Vec<Light<'_>> {
    let level = |section| match section {
        &SectionLight::Dark => Light::Dark,
        &SectionLight::Full => Light::Full,
        SectionLight::Mixed(nibbles) => Light::Levels(nibbles),
    };
    sections.iter().map(level).collect()
}

/// The biome of each cube of 4x4x4 blocks, in the order y, z, x.
fn biomes(chunk: &Chunk, y: i32) -> [&'static str; 64] {
    let all = chunk.biomes(y).unwrap_or_default();
    let named = Vec::from_iter(
        all.iter().map(|(biome, cells)| (biome.name_in(DataVersion::NEWEST), cells)),
    );
    std::array::from_fn(|cube| {
        let cell = (cube >> 4) * 1024 + (cube >> 2 & 3) * 64 + (cube & 3) * 4;
        named
            .iter()
            .find(|(_, cells)| cells.get(cell))
            .and_then(|it| it.0)
            .unwrap_or("minecraft:plains")
    })
}
