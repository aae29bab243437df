//! A chunk's block entities and decorations, converted for a client's version.

use crate::building::menu_of;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, Entities, Layer};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_protocol::{Packets, Version};
use chunkwright_world::{Key, Result, World};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const KINDS: [&str; 4] = ["item_frame", "glow_item_frame", "painting", "armor_stand"];

/// How many decorations of a chunk are shown, and about how many bytes they may add to it.
const MAX_DECORATIONS: usize = 1024;
const MAX_BYTES: usize = 1 << 20;

/// Their entity ids lie from here to twice this, above those of players.
const FIRST_ID: u32 = 1 << 29;

/// The item frames, paintings and armour stands of a chunk.
#[derive(Debug, Default)]
pub(super) struct Decorations {
    saved: Vec<(DataVersion, Compound)>,
    /// New each time that they are read.
    pub(super) ids: Range<i32>,
}

impl Decorations {
    /// `issued` counts the ids that have been given out.
    pub(super) fn read(
        world: &World,
        key: &Key,
        chunk: &Chunk,
        issued: &AtomicU32,
    ) -> Result<Self> {
        let key = key.in_layer(Layer::Entities);
        let entities = Entities::open(Some(chunk), world.store().read(&key)?.as_ref());
        let entities = entities.map_err(|fault| key.problem(fault))?;
        let shown = entities.iter().filter(|(_, saved)| {
            saved.str("id").is_some_and(|id| KINDS.contains(&id.trim_start_matches("minecraft:")))
        });
        let saved =
            Vec::from_iter(shown.take(MAX_DECORATIONS).map(|(version, it)| (version, it.clone())));
        let first = (FIRST_ID + issued.fetch_add(saved.len() as u32, Relaxed) % FIRST_ID) as i32;
        Ok(Self { ids: first..first + saved.len() as i32, saved })
    }

    pub(super) fn spawn(&self, packets: &mut Packets) {
        let (client, limit) = (packets.version().data_version(), packets.bytes().len() + MAX_BYTES);
        for (id, (version, saved)) in self.ids.clone().zip(&self.saved) {
            let saved =
                Converter::new(*version, client).entity(saved.clone(), &mut Losses::default());
            if let Some(saved) = saved.filter(|_| packets.bytes().len() < limit) {
                packets.spawn_decoration(id, &saved);
            }
        }
    }
}

pub(super) fn block_entities(
    chunk: &Chunk,
    client: Version,
) -> Cow<'_, BTreeMap<BlockPos, Compound>> {
    let converter = Converter::new(chunk.version(), client.data_version());
    if converter.is_identity() {
        return Cow::Borrowed(chunk.block_entities());
    }
    let converted = chunk.block_entities().iter().filter_map(|(&pos, saved)| {
        // Nothing of a container is seen from outside, and its items are most of the work.
        let state = chunk.block(pos).ok().filter(|&state| menu_of(state).is_none())?;
        Some((pos, converter.block_entity(state, saved.clone(), &mut Losses::default())?))
    });
    Cow::Owned(converted.collect())
}
