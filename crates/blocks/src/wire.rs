//! The sides of redstone wire, which 1.12 did not store.

use crate::BlockState;
use crate::name::bare;
use chunkwright_geom::{BlockPos, Direction};

impl BlockState {
    /// Redstone wire with the sides that the game would give it; any other block as it is.
    ///
    /// `block_at` takes an offset from the wire, of at most one block on each axis. A wire that
    /// meets nothing becomes a cross, as in 1.12 it powered all four sides. Its power stays.
    #[must_use]
    pub fn wired(self, block_at: impl Fn(BlockPos) -> Self) -> Self {
        if !is_wire(self) {
            return self;
        }
        let links = Direction::HORIZONTAL.map(|side| link(side, &block_at));
        (0..4).fold(self, |state, at| {
            // A wire extends straight ahead unless it has a connection to the side.
            let runs_on = links[(at + 1) % 4].is_none() && links[(at + 3) % 4].is_none();
            let value = links[at].unwrap_or(if runs_on { "side" } else { "none" });
            state.or_with(Direction::HORIZONTAL[at].name(), value)
        })
    }
}

fn link(side: Direction, block_at: impl Fn(BlockPos) -> BlockState) -> Option<&'static str> {
    let step = side.offset();
    let beside = block_at(step);
    let (name, shape) = (bare(beside.kind().name()), beside.shape());

    let has_headroom = !block_at(Direction::Up.offset()).shape().conducts_redstone();
    let bears_wire =
        shape.is_sturdy(Direction::Up) || name == "hopper" || name.ends_with("_trapdoor");
    if has_headroom && bears_wire && is_wire(block_at(BlockPos { y: 1, ..step })) {
        return Some(if shape.is_sturdy(side.opposite()) { "up" } else { "side" });
    }
    let meets = match name {
        "redstone_wire" => true,
        "repeater" => beside.facing().is_some_and(|facing| facing.axis() == side.axis()),
        "observer" => beside.facing() == Some(side),
        _ => shape.gives_redstone_signal(),
    };
    let descends = || !shape.conducts_redstone() && is_wire(block_at(BlockPos { y: -1, ..step }));
    (meets || descends()).then_some("side")
}

fn is_wire(state: BlockState) -> bool {
    state.kind().name() == "minecraft:redstone_wire"
}
