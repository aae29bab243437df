//! A player's body, and the wands and tools that are bound to their items.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use chunkwright_blocks::BlockKind;
use chunkwright_geom::BlockPos;

use crate::Wand;
use crate::tool::Tool;

/// The item that `//wand` gives.
pub(crate) const AXE: &str = "minecraft:wooden_axe";

/// A player's position and held items at the time when they gave a command.
#[derive(Clone, Debug)]
pub struct Body {
    /// The block that the feet are in.
    pub block: BlockPos,
    /// Exactly where the eyes are.
    pub eyes: [f64; 3],
    /// The id of the item in the main hand.
    pub held: Option<String>,
    /// The blocks that the items in the main hand and in the off hand place.
    pub held_blocks: [Option<BlockKind>; 2],
    /// Whether the game mode lets the player fly.
    pub may_fly: bool,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Button {
    /// The one that breaks blocks.
    Left,
    /// The one that places them.
    Right,
}

/// The wands and tools that a player has bound to items, by the item's id. An item has either wands
/// or a tool.
#[derive(Clone, Debug)]
pub struct Bindings {
    pub(crate) wands: BTreeMap<(String, Button), Wand>,
    pub(crate) tools: BTreeMap<String, Arc<Tool>>,
    /// Whether the wands work.
    pub(crate) is_on: bool,
}

impl Bindings {
    pub(crate) fn bind_axe(&mut self) {
        self.bind_wand(AXE.into(), Button::Left, Wand::POS1);
        self.bind_wand(AXE.into(), Button::Right, Wand::POS2);
    }

    pub(crate) fn bind_wand(&mut self, item: String, button: Button, wand: Wand) {
        self.tools.remove(&item);
        self.wands.insert((item, button), wand);
        self.is_on = true;
    }

    pub(crate) fn bind_tool(&mut self, item: String, tool: Tool) {
        self.free(&item);
        self.tools.insert(item, tool.into());
    }

    /// Removes all bindings of an item, and returns whether it had any.
    pub(crate) fn free(&mut self, item: &str) -> bool {
        let wands = self.wands.extract_if(.., |(bound, _), _| bound == item).count();
        self.tools.remove(item).is_some() || wands > 0
    }
}

/// As in WorldEdit, any wooden axe selects from the start.
impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self { wands: BTreeMap::new(), tools: BTreeMap::new(), is_on: true };
        bindings.bind_axe();
        bindings
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Left { "left" } else { "right" })
    }
}
