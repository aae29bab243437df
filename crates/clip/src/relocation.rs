//! The table of world positions that entities, block entities and items store.
//!
//! It covers every game version, and knows nothing of clips: whatever moves blocks describes the
//! move as a [`Relocation`] and calls [`relocate`]. A [`ChunkMove`] adds the fields of whole chunks.

mod chunk;

pub use chunk::ChunkMove;

use chunkwright_blocks::bare;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, List, Value};

/// What a stored position refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// The block there, such as a hive or a lodestone. It follows only if that block moves.
    Block,
    /// A location, whatever block is there, such as a gateway's exit. It follows the moved area.
    Location,
}

/// A move of part of a world.
pub trait Relocation {
    /// Where a position goes, or `None` if it lies outside what is moved.
    fn block(&self, pos: BlockPos, referent: Referent) -> Option<BlockPos>;

    /// The same for a point with fractions.
    fn point(&self, point: [f64; 3]) -> Option<[f64; 3]>;

    /// The dimension that is moved from, if it is known. Positions that name another one stay.
    fn source_dimension(&self) -> Option<&str> {
        None
    }

    /// The dimension that is moved to, if it is known.
    fn target_dimension(&self) -> Option<&str> {
        None
    }
}

/// Moves the positions in an entity, a block entity or an item, and in all that it holds.
///
/// A block entity's own `x`, `y` and `z` are left to the caller.
pub fn relocate(data: &mut Compound, relocation: &dyn Relocation) {
    Walker { relocation, only: None }.compound(b"", data);
}

/// As [`relocate`], but enters and moves only the fields with these keys. A position that is stored
/// as three ints is identified by its first key.
pub(crate) fn relocate_fields(data: &mut Compound, keys: &[&str], relocation: &dyn Relocation) {
    Walker { relocation, only: Some(keys) }.compound(b"", data);
}

/// The fields that hold a position or a list of them, by their own key and their parent's.
/// `in_entity` says whether that parent is an entity.
#[rustfmt::skip]
fn position_field(parent: &[u8], key: &[u8], in_entity: bool) -> Option<Referent> {
    match (parent, key) {
        (_, b"leash" | b"Leash"
            | b"hive_pos" | b"HivePos"
            | b"flower_pos" | b"FlowerPos")
        | (b"minecraft:lodestone_tracker" | b"lodestone_tracker", b"target")
        | (b"memories", _) => Some(Referent::Block),

        // The last two are a shulker bullet's. Mods use all four elsewhere too, often for offsets.
        (_, b"Pos" | b"block_pos" | b"Target" | b"Owner") if in_entity => Some(Referent::Location),

        (_, b"sleeping_pos" | b"home_pos" | b"bound_pos" | b"anchor_pos"
            | b"patrol_target" | b"PatrolTarget"
            | b"wander_target" | b"WanderTarget"
            | b"beam_target" | b"BeamTarget"
            | b"exit_portal" | b"ExitPortal"
            | b"current_explosion_impact_pos")
        // These belong to a sculk catalyst, a test instance block, and a vibration listener.
        | (b"cursors" | b"errors" | b"event" | b"source", b"pos") => Some(Referent::Location),

        _ => None,
    }
}

/// The locations that versions before 1.21.5 store as three ints.
const INT_TRIPLES: [[&str; 3]; 9] = [
    ["TileX", "TileY", "TileZ"],
    ["xTile", "yTile", "zTile"],
    ["SleepingX", "SleepingY", "SleepingZ"],
    ["HomePosX", "HomePosY", "HomePosZ"],
    ["TravelPosX", "TravelPosY", "TravelPosZ"],
    ["TreasurePosX", "TreasurePosY", "TreasurePosZ"],
    ["BoundX", "BoundY", "BoundZ"],
    ["AX", "AY", "AZ"],
    ["APX", "APY", "APZ"],
];

/// The position that is stored as three ints under these keys.
pub(crate) fn int_triple(data: &Compound, keys: [&str; 3]) -> Option<BlockPos> {
    let int = |key| data.int(key)?.try_into().ok();
    Some(BlockPos::new(int(keys[0])?, int(keys[1])?, int(keys[2])?))
}

/// Replaces the values of those keys that are present.
pub(crate) fn set_int_triple(data: &mut Compound, keys: [&str; 3], pos: BlockPos) {
    for (key, value) in keys.into_iter().zip(pos.to_array()) {
        data.get_mut(key).into_iter().for_each(|old| *old = value.into());
    }
}

struct Walker<'a> {
    relocation: &'a dyn Relocation,
    only: Option<&'a [&'a str]>,
}

impl Walker<'_> {
    fn includes(&self, key: &[u8]) -> bool {
        self.only.is_none_or(|keys| keys.iter().any(|it| it.as_bytes() == key))
    }

    fn compound(&self, parent: &[u8], data: &mut Compound) {
        let (has_id, mut has_old_form) = (data.contains("id"), false);
        let has_point = |pos: &List| matches!(pos[..], [Value::Double(_), _, _]);
        let is_entity = has_id && data.list("Pos").is_some_and(has_point);
        for (key, value) in data.iter_mut().filter(|(key, _)| self.includes(key.as_bytes())) {
            let key = key.as_bytes();
            has_old_form |= key.ends_with(b"X") || matches!(key, b"xTile" | b"LodestonePos");
            match (position_field(parent, key, is_entity), key) {
                (Some(referent), _) => drop(self.position(value, referent)),
                // These belong to data packs, and may mean anything.
                (None, b"minecraft:custom_data" | b"custom_data") => {}
                (None, b"data") if has_id => {}
                (None, _) => self.descend(key, value),
            }
        }
        if has_old_form {
            for keys in INT_TRIPLES.into_iter().filter(|keys| self.includes(keys[0].as_bytes())) {
                self.triple(data, keys, Referent::Location);
            }
            self.global_position(data, ["LodestonePos", "LodestoneDimension"], Referent::Block);
        }
    }

    fn descend(&self, key: &[u8], value: &mut Value) {
        match value {
            Value::Compound(data) => self.compound(key, data),
            Value::List(list) => list.iter_mut().for_each(|element| self.descend(key, element)),
            _ => {}
        }
    }

    /// Moves a position in any of its forms. Gives `Some` if it lay inside what is moved.
    fn position(&self, value: &mut Value, referent: Referent) -> Option<()> {
        match value {
            Value::IntArray(ints) => {
                let old = <[i32; 3]>::try_from(&ints[..]).ok()?;
                *ints = self.relocation.block(old.into(), referent)?.to_array().to_vec();
            }
            Value::List(list) => match list[..] {
                [Value::Int(x), Value::Int(y), Value::Int(z)] => {
                    let new = self.relocation.block(BlockPos::new(x, y, z), referent)?;
                    *list = List::from_iter(new.to_array());
                }
                [Value::Double(x), Value::Double(y), Value::Double(z)] => {
                    *list = List::from_iter(self.relocation.point([x, y, z])?);
                }
                [Value::Float(x), Value::Float(y), Value::Float(z)] => {
                    let new = self.relocation.point([x, y, z].map(f64::from))?;
                    *list = List::from_iter(new.map(|part| part as f32));
                }
                _ => {
                    list.iter_mut().map(|it| self.position(it, referent)).fold(None, Option::or)?;
                }
            },
            Value::Compound(data) => match data.get_mut("value") {
                // From 1.16, a memory wraps its value.
                Some(value) => self.position(value, referent)?,
                None => (self.triple(data, ["X", "Y", "Z"], referent))
                    .or_else(|| self.global_position(data, ["pos", "dimension"], referent))?,
            },
            _ => return None,
        }
        Some(())
    }

    fn triple(&self, data: &mut Compound, keys: [&str; 3], referent: Referent) -> Option<()> {
        let new = self.relocation.block(int_triple(data, keys)?, referent)?;
        set_int_triple(data, keys, new);
        Some(())
    }

    /// Moves a position that is stored with its dimension.
    fn global_position(
        &self,
        data: &mut Compound,
        [pos, dimension]: [&str; 2],
        referent: Referent,
    ) -> Option<()> {
        let stored = data.str(dimension).map(|name| bare(&name).to_owned());
        let source = self.relocation.source_dimension().map(bare);
        if stored.as_deref().zip(source).is_some_and(|(stored, source)| stored != source) {
            return None;
        }
        self.position(data.get_mut(pos)?, referent)?;
        if let Some(target) = self.relocation.target_dimension().filter(|_| stored.is_some()) {
            data.insert(dimension, target);
        }
        Some(())
    }
}
