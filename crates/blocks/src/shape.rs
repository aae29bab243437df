//! What is known of each state's shape.

use crate::BlockState;
use crate::table::{TABLE, first_word, runs};
use chunkwright_geom::Direction;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The bits that `data/README.md` lists.
#[derive(Clone, Copy)]
pub(crate) struct Shape(u32);

impl Shape {
    pub(crate) fn is_full_cube(self) -> bool {
        self.has(6)
    }

    /// Whether the whole face can bear a fence or a torch.
    pub(crate) fn is_sturdy(self, face: Direction) -> bool {
        self.has(face as u8)
    }

    pub(crate) fn conducts_redstone(self) -> bool {
        self.has(7)
    }

    pub(crate) fn gives_redstone_signal(self) -> bool {
        self.has(13)
    }

    /// Whether the underside covers the post of a wall beneath.
    pub(crate) fn covers_post(self) -> bool {
        self.has(8)
    }

    /// Whether the underside covers this side of a wall beneath.
    pub(crate) fn covers_side(self, side: Direction) -> bool {
        self.has(9 + side as u8 - Direction::North as u8)
    }

    fn has(self, bit: u8) -> bool {
        self.0 >> bit & 1 == 1
    }
}

impl BlockState {
    /// A state with unknown properties has its block's default shape, and a mod's block has none.
    pub(crate) fn shape(self) -> Shape {
        static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(load);
        self.look_up(&SHAPES).unwrap_or(Shape(0))
    }
}

fn load() -> Vec<Shape> {
    let rows: FxHashMap<&str, Vec<Shape>> = (include_str!("../data/shapes.txt").lines())
        .map(first_word)
        .map(|(name, row)| (name, runs(row).map(Shape).collect()))
        .collect();
    let mut shapes = Vec::with_capacity(TABLE.block_of_state.len());
    for block in &TABLE.blocks {
        shapes
            .extend(rows[block.shape].iter().cycle().take(block.properties.state_count() as usize));
    }
    shapes
}
