//! A player's body, and the wands and tools that are bound to their items.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use chunkwright_blocks::BlockKind;
use chunkwright_geom::BlockPos;

use crate::Wand;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::tool::Tool;

/// The item that `//wand` gives.
pub(crate) const AXE: &str = "minecraft:wooden_axe";

/// The item that `//wand -n` gives.
pub(crate) const COMPASS: &str = "minecraft:compass";

/// What a tool is bound to: the id of a player's item, or `None` for the one tool of any other
/// builder.
pub(crate) type Hand = Option<String>;

/// A player's position and held items at the time when they gave a command.
#[derive(Clone, Debug)]
pub struct Body {
    /// The block that the feet are in.
    pub block: BlockPos,
    /// Exactly where the feet are.
    pub feet: [f64; 3],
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
    pub(crate) tools: BTreeMap<Hand, Arc<Tool>>,
    /// While it is on, it takes the left click of every pickaxe.
    pub(crate) super_pickaxe: Option<Arc<Tool>>,
    /// Whether the wands work.
    pub(crate) is_on: bool,
    /// While the inspector is on, it takes every click.
    pub(crate) is_inspecting: bool,
}

impl Bindings {
    /// Makes an item set pos1 with the left click, and pos2 with the right.
    pub(crate) fn bind_selection_wand(&mut self, item: &str) {
        self.bind_wand(item.into(), Button::Left, Wand::POS1);
        self.bind_wand(item.into(), Button::Right, Wand::POS2);
    }

    pub(crate) fn bind_wand(&mut self, item: String, button: Button, wand: Wand) {
        self.tools.remove(&Some(item.clone()));
        self.wands.insert((item, button), wand);
        self.is_on = true;
    }

    pub(crate) fn bind_tool(&mut self, hand: Hand, tool: Tool) {
        self.free(&hand);
        self.tools.insert(hand, tool.into());
    }

    /// Whether both have the same wands and tools on their items.
    pub(crate) fn binds_as(&self, other: &Self) -> bool {
        let tools = |it: &Self| {
            Vec::from_iter(it.tools.iter().map(|(hand, tool)| (hand.clone(), Arc::as_ptr(tool))))
        };
        let wands = |it: &Self| {
            Vec::from_iter(it.wands.iter().map(|(click, wand)| (click.clone(), wand.name())))
        };
        tools(self) == tools(other) && wands(self) == wands(other)
    }

    /// Removes all bindings of an item, and returns whether it had any.
    pub(crate) fn free(&mut self, hand: &Hand) -> bool {
        let wands = self.wands.extract_if(.., |(bound, _), _| Some(bound) == hand.as_ref()).count();
        self.tools.remove(hand).is_some() || wands > 0
    }
}

/// As in WorldEdit, any wooden axe selects from the start.
impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self {
            wands: BTreeMap::new(),
            tools: BTreeMap::new(),
            super_pickaxe: None,
            is_on: true,
            is_inspecting: false,
        };
        bindings.bind_selection_wand(AXE);
        bindings
    }
}

impl Context<'_> {
    /// The id of the item in the player's hand.
    pub(crate) fn held(&self) -> Result<String> {
        let empty = || CommandError::new("your hand is empty").help("hold the item that is meant");
        self.session.body.as_ref().and_then(|body| body.held.clone()).ok_or_else(empty)
    }

    /// What the builder's tool is bound to. It fails for a player who holds nothing.
    pub(crate) fn hand(&self) -> Result<Hand> {
        self.session.body.as_ref().map(|_| self.held()).transpose()
    }

    /// The brush or tool in the builder's hand, if there is one.
    pub(crate) fn tool_in_hand(&self) -> Result<Option<Arc<Tool>>> {
        Ok(self.session.bindings.tools.get(&self.hand()?).cloned())
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Left { "left" } else { "right" })
    }
}
