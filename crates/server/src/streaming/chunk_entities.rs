//! A chunk's block entities and entities, converted for a client's version.

use crate::building::menu_of;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::{block_of, with_passengers};
use chunkwright_chunk::{Chunk, Entities, Layer};
use chunkwright_convert::{Converter, Losses, read_state};
use chunkwright_edit::identity;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_protocol::{Packets, Version};
use chunkwright_world::{Key, Result, World};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// How many entities of a chunk are shown, and about how many bytes they may add to it.
const MAX_ENTITIES: usize = 1024;
const MAX_BYTES: usize = 1 << 20;

/// Their ids lie from here to twice this, above those of players.
const FIRST_ID: u32 = 1 << 29;
/// A client gives the parts of a dragon the ids after its own.
const DRAGON_PARTS: usize = 8;

/// The entities of a chunk, with their passengers.
#[derive(Debug, Default)]
pub(super) struct SavedEntities {
    /// One for each id. `None` stands for a part of a dragon.
    saved: Vec<Option<(DataVersion, Compound)>>,
    pub(super) shown: Arc<ShownEntities>,
}

/// What the ids that were sent with a chunk stand for.
#[derive(Debug, Default)]
pub(super) struct ShownEntities {
    /// New each time that the chunk is read.
    pub(super) ids: Range<i32>,
    targets: Vec<Option<EntityTarget>>,
}

/// An entity that a player can click on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntityTarget {
    pub(crate) identity: u128,
    /// The block that it is in.
    pub(crate) block: BlockPos,
}

impl ShownEntities {
    pub(super) fn target(&self, id: i32) -> Option<EntityTarget> {
        *self.targets.get(usize::try_from(id.checked_sub(self.ids.start)?).ok()?)?
    }
}

impl SavedEntities {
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
        let mut saved = Vec::new();
        let all = entities
            .iter()
            .flat_map(|(version, it)| with_passengers(it).into_iter().map(move |it| (version, it)));
        for (version, data) in all.take(MAX_ENTITIES) {
            saved.push(Some((version, data.clone())));
            if data.str("id").is_some_and(|id| id.ends_with("ender_dragon")) {
                saved.extend([const { None }; DRAGON_PARTS]);
            }
        }
        let target = |(_, data): &(_, Compound)| {
            Some(EntityTarget { identity: identity(data), block: block_of(data)? })
        };
        let targets = saved.iter().map(|it| it.as_ref().and_then(target)).collect();
        let first = (FIRST_ID + issued.fetch_add(saved.len() as u32, Relaxed) % FIRST_ID) as i32;
        Ok(Self {
            shown: ShownEntities { ids: first..first + saved.len() as i32, targets }.into(),
            saved,
        })
    }

    pub(super) fn spawn(&self, packets: &mut Packets) {
        let (client, limit) = (packets.version().data_version(), packets.bytes().len() + MAX_BYTES);
        for (id, saved) in self.shown.ids.clone().zip(&self.saved) {
            let Some((version, saved)) = saved.as_ref().filter(|_| packets.bytes().len() < limit)
            else {
                continue;
            };
            let block = ["block_state", "BlockState"]
                .iter()
                .find_map(|key| read_state(saved.get(key)?, *version));
            if let Some(saved) =
                Converter::new(*version, client).entity(saved.clone(), &mut Losses::default())
            {
                packets.spawn_saved(id, &saved, block.unwrap_or_default());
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
