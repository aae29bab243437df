//! Where an entity is, under the keys of every game version.

use crate::Placement;
use crate::orientation::display;
use crate::orientation::entity::{facing, is_painting, turn_free, turn_hanging};
use crate::relocation::{int_triple, relocate, set_int_triple};
use chunkwright_blocks::DataVersion;
use chunkwright_geom::{BlockPos, Direction, Transform};
use chunkwright_nbt::{Compound, List, Value};

/// The block that an entity hangs in.
const ANCHOR: BlockField = BlockField(["TileX", "TileY", "TileZ"], "block_pos");
/// The bed that an entity lies in.
const BED: BlockField = BlockField(["SleepingX", "SleepingY", "SleepingZ"], "sleeping_pos");

/// The block that an entity belongs to: the one that it hangs in, or else that its feet are in.
pub fn home_block(entity: &Compound) -> Option<BlockPos> {
    let feet = BlockPos::containing(position(entity)?);
    Some(anchor(entity).unwrap_or(feet))
}

/// Removes the UUIDs of an entity and its passengers, since the game refuses a duplicate. Also
/// removes the tags that tie them to a Bukkit server's world.
pub fn strip_identity(entity: &mut Compound) {
    entity.retain(|key, _| {
        let prefixes = ["UUID", "WorldUUID", "Paper.Origin"];
        !prefixes.iter().any(|prefix| key.as_bytes().starts_with(prefix.as_bytes()))
    });
    passengers(entity).for_each(strip_identity);
}

/// Moves an entity of a clip to where `placement` puts it.
pub(crate) fn place(entity: &mut Compound, version: DataVersion, placement: &Placement) {
    let is_alone = passengers(entity).next().is_none();
    place_with_passengers(entity, version, placement, is_alone);
}

/// An entity `is_alone` if it neither rides nor is ridden.
fn place_with_passengers(
    entity: &mut Compound,
    version: DataVersion,
    placement: &Placement,
    is_alone: bool,
) {
    let (point, anchor) = (position(entity), anchor(entity));
    let riders = entity.list_mut("Passengers").map(std::mem::take);
    relocate(entity, placement);
    if let Some(mut riders) = riders {
        riders.compounds_mut().for_each(|it| place_with_passengers(it, version, placement, false));
        entity.insert("Passengers", riders);
    }
    let Some(point) = point else { return };
    let point = match anchor {
        Some(anchor) => place_anchored(entity, version, placement, point, anchor),
        None => place_free(entity, version, placement, point, is_alone),
    };
    set_vector(entity, "Pos", point);
}

/// Gives the new position. The entity keeps its place relative to its block, which turns only by
/// right angles.
fn place_anchored(
    entity: &mut Compound,
    version: DataVersion,
    placement: &Placement,
    point: [f64; 3],
    anchor: BlockPos,
) -> [f64; 3] {
    let (turn, mut new) = (placement.turn(), placement.target(anchor));
    let point = add(Transform::from(turn).point(subtract(point, anchor)), new);
    if placement.is_turned() {
        if facing(entity, version).is_none() {
            turn_free(entity, version, turn.into(), turn);
        } else if let Some(facing) = turn_hanging(entity, version, turn)
            && is_painting(entity)
        {
            new = painting_anchor(point, facing);
        }
    }
    ANCHOR.set(entity, new);
    point
}

/// Gives the new position.
fn place_free(
    entity: &mut Compound,
    version: DataVersion,
    placement: &Placement,
    point: [f64; 3],
    is_alone: bool,
) -> [f64; 3] {
    let (new, transform) = (placement.target_point(point), placement.transform());
    if !placement.is_turned() {
        return new;
    }
    if !display::is_fixed(entity) {
        turn_free(entity, version, transform, placement.turn());
        return new;
    }
    // A block display stands on the lowest corner of its block, and takes its light from there. A
    // turn makes that another corner, so it is moved back, unless it rides or is ridden.
    let may_move = is_alone && display::is_block_display(entity);
    let block = placement.target(BlockPos::containing(point)).to_array();
    let is_on_far_side = |axis: usize| may_move && new[axis] == f64::from(block[axis]) + 1.0;
    let displacement = [0, 1, 2].map(|axis| if is_on_far_side(axis) { -1.0 } else { 0.0 });
    display::turn(entity, version, (transform, placement.turn()), displacement);
    [0, 1, 2].map(|axis| new[axis] + displacement[axis])
}

/// Makes an entity's own position and anchor relative to `corner`.
pub(crate) fn make_relative(entity: &mut Compound, corner: BlockPos) {
    anchor(entity).into_iter().for_each(|anchor| ANCHOR.set(entity, anchor - corner));
    position(entity).into_iter().for_each(|it| set_vector(entity, "Pos", subtract(it, corner)));
}

/// Makes a sleeping entity's bed the block at `point`. Otherwise the game would move it to its old
/// bed.
pub(crate) fn set_bed(entity: &mut Compound, point: [f64; 3]) {
    BED.set(entity, BlockPos::containing(point));
}

/// Puts an entity from a schematic or a command at `point`. Tools leave every other position in it
/// as it was in some world, so the block that it hangs in is worked out anew.
pub fn put(entity: &mut Compound, version: DataVersion, mut point: [f64; 3]) {
    // Up to 1.7 the direction had other names, and `Dir` has north and south the other way round.
    let old = [entity.remove("Direction"), entity.remove("Dir")].map(|it| it?.as_int());
    if ANCHOR.get(entity).is_some() {
        let old = old[0].or(old[1].map(|dir| if dir % 2 == 0 { 2 - dir } else { dir }));
        if let Some(number) = old.filter(|_| !entity.contains("Facing")) {
            entity.insert("Facing", number as i8);
        }
        // Some tools give the corner of that block as its position.
        if point.iter().all(|part| part.fract() == 0.0) {
            point = point.map(|part| part + 0.5);
        }
        let block = match facing(entity, version).filter(|_| is_painting(entity)) {
            Some((_, facing)) => painting_anchor(point, facing),
            None => BlockPos::containing(point),
        };
        ANCHOR.set(entity, block);
    }
    set_vector(entity, "Pos", point);
    passengers(entity).for_each(|passenger| put(passenger, version, point));
}

/// Its `Pos`, if that is valid.
pub fn position(entity: &Compound) -> Option<[f64; 3]> {
    vector(entity, "Pos")
}

/// A list of finite numbers.
pub(crate) fn vector<const N: usize>(data: &Compound, key: &str) -> Option<[f64; N]> {
    let numbers = data.list(key)?.iter().map(|it| it.as_float().filter(|it| it.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub(crate) fn set_vector(data: &mut Compound, key: &str, vector: [f64; 3]) {
    data.insert(key, List::from_iter(vector));
}

pub(crate) fn add(point: [f64; 3], by: BlockPos) -> [f64; 3] {
    [0, 1, 2].map(|axis| point[axis] + f64::from(by.to_array()[axis]))
}

pub(crate) fn subtract(point: [f64; 3], by: BlockPos) -> [f64; 3] {
    add(point, BlockPos::default() - by)
}

/// Only an anchor near the entity counts: old arrows and falling blocks use the same keys.
fn anchor(entity: &Compound) -> Option<BlockPos> {
    let point = position(entity)?;
    ANCHOR.get(entity).filter(|&at| subtract(point, at).iter().all(|part| (part - 0.5).abs() < 2.0))
}

fn passengers(entity: &mut Compound) -> impl Iterator<Item = &mut Compound> {
    entity.list_mut("Passengers").into_iter().flat_map(List::compounds_mut)
}

/// A painting of even size has its middle half a block above its anchor, and half a block to its
/// own left. So a mirrored one needs another anchor to cover the same wall.
fn painting_anchor(middle: [f64; 3], facing: Direction) -> BlockPos {
    let back = facing.clockwise().offset().offset(0, -1, 0).to_array();
    BlockPos::containing([0, 1, 2].map(|axis| middle[axis] + f64::from(back[axis]) / 4.0))
}

/// The keys of a block position that is stored as three ints up to 1.21.4, and then as an array.
#[derive(Clone, Copy)]
struct BlockField([&'static str; 3], &'static str);

impl BlockField {
    fn get(self, data: &Compound) -> Option<BlockPos> {
        match data.get(self.1).and_then(Value::as_int_array) {
            Some(&[x, y, z]) => Some(BlockPos::new(x, y, z)),
            _ => int_triple(data, self.0),
        }
    }

    fn set(self, data: &mut Compound, pos: BlockPos) {
        if let Some(Value::IntArray(array)) = data.get_mut(self.1) {
            *array = pos.to_array().to_vec();
        }
        set_int_triple(data, self.0, pos);
    }
}
