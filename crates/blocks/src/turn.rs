//! Rotating and mirroring a state.
//!
//! A turn is *upright* if it keeps the y axis, perhaps upside down. Every state has an image under
//! those. The others *tilt*, and most blocks cannot lie on their side.

use crate::BlockState;
use crate::state::direction_named;
use chunkwright_geom::Direction::{Down, South, Up};
use chunkwright_geom::{Axis, Direction, Turn};

/// The values that change places when a block is turned upside down.
const INVERSIONS: [(&str, &str, &str); 6] = [
    ("half", "top", "bottom"),
    ("half", "upper", "lower"),
    ("type", "top", "bottom"),
    ("attachment", "floor", "ceiling"),
    ("hanging", "true", "false"),
    ("vertical_direction", "up", "down"),
];

/// The properties whose `left` and `right` change places in a mirror.
const HANDED: [&str; 3] = ["hinge", "type", "side_chain"];

impl BlockState {
    /// The state that looks like this one after the turn, as far as the block can express it.
    ///
    /// Four equal quarter turns and two equal flips always give back the start. For that reason a
    /// block that could follow only some of the four steps about x or z, such as a hopper, stays as
    /// it is. A mod's block turns by the game's own property names, but is never laid on its side.
    #[must_use]
    pub fn turned(self, turn: Turn) -> Self {
        if is_upright(turn) {
            return upright(self, turn);
        } else if !self.is_vanilla() {
            return self;
        }
        let half = turn.then(turn);
        let comes_back = || (0..4).fold(self, |state, _| pointed(state, turn)) == self;
        if half.then(half) != Turn::IDENTITY || comes_back() { pointed(self, turn) } else { self }
    }
}

fn is_upright(turn: Turn) -> bool {
    turn.direction(Up).axis() == Axis::Y
}

fn upright(state: BlockState, turn: Turn) -> BlockState {
    let is_inverted = turn.direction(Up) == Down;
    let is_mirrored = turn.is_mirror() != is_inverted;
    let mut turned = pointed(state, turn);
    if let Some(shape) = rail(state, turn) {
        turned = turned.or_with("shape", &shape);
    }
    if let Some(rotation) = rotation(state) {
        // Sixteenths of a circle, clockwise from south.
        let quarters = Direction::HORIZONTAL.iter().take_while(|&&d| d != turn.direction(South));
        let start = 4 * quarters.count() + 8;
        let rotation = if is_mirrored { start + 16 - rotation } else { start + rotation };
        turned = turned.or_with("rotation", &(rotation % 16).to_string());
    }
    let inversions = INVERSIONS.into_iter().filter(|_| is_inverted);
    let mirrorings = HANDED.into_iter().filter(|_| is_mirrored).map(|key| (key, "left", "right"));
    inversions.chain(mirrorings).fold(turned, |turned, (key, one, other)| match state.get(key) {
        Some(value) if value == one => turned.or_with(key, other),
        Some(value) if value == other => turned.or_with(key, one),
        _ => turned,
    })
}

/// Turns the properties that name directions. This may work for any turn.
fn pointed(state: BlockState, turn: Turn) -> BlockState {
    let whole = stairs(state, turn).or_else(|| mounted(state, turn));
    let whole = whole.or_else(|| oriented(state, turn));
    let mut turned = whole
        .or_else(|| state.with("facing", turn.direction(state.facing()?).name()))
        .unwrap_or(state);
    if let Some(axis) = Axis::ALL.into_iter().find(|axis| state.get("axis") == Some(axis.name())) {
        turned = turned.or_with("axis", turn.direction(axis.positive()).axis().name());
    }
    for side in sides(state, turn) {
        let value = state.get(side.name()).unwrap_or_default();
        turned = turned.or_with(turn.direction(*side).name(), value);
    }
    turned
}

/// The sides that have a property each, and can swap values under this turn. A lone `up`, such as a
/// wall's post, is not among them.
fn sides(state: BlockState, turn: Turn) -> &'static [Direction] {
    let has = |sides: &[Direction]| sides.iter().all(|side| state.get(side.name()).is_some());
    if has(&Direction::ALL) {
        &Direction::ALL
    } else if is_upright(turn) && has(&Direction::HORIZONTAL) {
        &Direction::HORIZONTAL
    } else {
        &[]
    }
}

/// Stairs fill two sides, their back and their base, and corner stairs are offset toward a third.
fn stairs(state: BlockState, turn: Turn) -> Option<BlockState> {
    let (shape, back) = (state.get("shape")?, state.facing()?);
    let base = if state.get("half")? == "top" { Up } else { Down };
    let (facing, base) = match [back, base].map(|side| turn.direction(side)) {
        [facing, base @ (Up | Down)] | [base @ (Up | Down), facing] => (facing, base),
        _ => return None,
    };
    let turned = state.with("facing", facing.name())?;
    let turned = turned.with("half", if base == Up { "top" } else { "bottom" })?;
    let (corner, lean) = match shape.split_once('_') {
        Some((corner, "right")) => (corner, back.clockwise()),
        Some((corner, "left")) => (corner, back.clockwise().opposite()),
        _ => return Some(turned),
    };
    let hand = if turn.direction(lean) == facing.clockwise() { "right" } else { "left" };
    turned.with("shape", &format!("{corner}_{hand}"))
}

/// Buttons, levers and grindstones stick out of a floor, a wall or a ceiling.
fn mounted(state: BlockState, turn: Turn) -> Option<BlockState> {
    let (outward, along) = match (state.get("face")?, state.facing()?) {
        ("floor", facing) => (Up, facing),
        ("ceiling", facing) => (Down, facing),
        ("wall", facing) => (facing, Up),
        _ => return None,
    };
    let (face, facing) = match turn.direction(outward) {
        Up => ("floor", turn.direction(along)),
        Down => ("ceiling", turn.direction(along)),
        outward => ("wall", outward),
    };
    state.with("face", face)?.with("facing", facing.name())
}

/// Crafters and jigsaws name their front and their top, which is up whenever it can be.
fn oriented(state: BlockState, turn: Turn) -> Option<BlockState> {
    let (front, top) = state.get("orientation")?.split_once('_')?;
    let front = turn.direction(direction_named(front)?);
    let top = if front.axis() == Axis::Y { turn.direction(direction_named(top)?) } else { Up };
    state.with("orientation", &format!("{}_{}", front.name(), top.name()))
}

/// The shape of a rail after an upright turn.
fn rail(state: BlockState, turn: Turn) -> Option<String> {
    let (first, second) = state.get("shape")?.split_once('_')?;
    let second = turn.direction(direction_named(second)?);
    if first == "ascending" {
        let high_end = if turn.direction(Up) == Up { second } else { second.opposite() };
        return Some(format!("ascending_{}", high_end.name()));
    }
    let mut ends = [turn.direction(direction_named(first)?), second].map(Direction::name);
    ends.sort_by_key(|end| ["north", "south", "east", "west"].iter().position(|name| name == end));
    Some(ends.join("_"))
}

/// A `rotation` in sixteenths. Mods also count in quarters and eighths, so their blocks must be
/// named like the game's.
fn rotation(state: BlockState) -> Option<usize> {
    let rotation = state.get("rotation")?.parse().ok().filter(|&rotation| rotation < 16)?;
    let name = state.kind().name();
    ["sign", "banner", "skull", "head"].iter().any(|end| name.ends_with(end)).then_some(rotation)
}
