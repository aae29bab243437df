//! Turning and mirroring the data inside entities and block entities.

pub(crate) mod block_entity;
pub(crate) mod display;
pub(crate) mod entity;

use chunkwright_blocks::DataVersion;
use chunkwright_convert::{read_state, write_state};
use chunkwright_geom::{Axis, Direction, Turn};
use chunkwright_nbt::{Compound, Value};

/// Whether a turn keeps the vertical axis, perhaps upside down.
fn is_upright(turn: Turn) -> bool {
    turn.direction(Direction::Up).axis() == Axis::Y
}

/// Whether left and right change places, seen from above. A vertical flip leaves them alone.
fn swaps_sides(turn: Turn) -> bool {
    is_upright(turn) && turn.is_mirror() == (turn.direction(Direction::Up) == Direction::Up)
}

/// Turns a direction that is stored as its number.
fn turn_direction(data: &mut Compound, key: &str, turn: Turn) {
    let old = data.int(key).and_then(|it| Direction::ALL.get(usize::try_from(it).ok()?));
    let Some(new) = old.map(|&old| turn.direction(old)) else { return };
    match data.get_mut(key) {
        Some(Value::Byte(number)) => *number = new as i8,
        _ => drop(data.insert(key, new as i32)),
    }
}

/// Turns a stored block state. One that does not change keeps its spelling.
fn turn_state(data: &mut Compound, key: &str, version: DataVersion, turn: Turn) {
    let Some(old) = data.get(key).and_then(|it| read_state(it, version)) else { return };
    let new = Some(old.turned(turn)).filter(|&new| new != old);
    if let Some(new) = new.and_then(|new| write_state(new, version)) {
        data.insert(key, new);
    }
}

/// Exchanges two fields, of which either may be missing.
fn swap_fields(data: &mut Compound, [one, other]: [&str; 2]) {
    for (key, value) in [(other, data.remove(one)), (one, data.remove(other))] {
        value.into_iter().for_each(|value| drop(data.insert(key, value)));
    }
}
