//! A block without its properties.

use crate::name::bare;
use crate::table::{Block, TABLE};
use crate::{BlockState, foreign};
use std::fmt;

/// A block without its properties, the game's own or a mod's.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockKind(pub(crate) u32);

impl BlockKind {
    /// The game's block that has this name in the newest release. The namespace is optional.
    pub fn named(name: &str) -> Option<Self> {
        TABLE.by_name.get(bare(name)).copied().map(Self)
    }

    /// All the game's blocks, in its own order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..TABLE.blocks.len() as u32).map(Self)
    }

    /// The name, with its namespace.
    pub fn name(self) -> &'static str {
        self.block().map_or_else(|| foreign::kind_name(self), |block| block.name)
    }

    /// The default state. For a mod's block that is the name with no properties.
    pub fn default_state(self) -> BlockState {
        match self.block() {
            Some(block) => BlockState(block.first_state + block.properties.default_index()),
            None => foreign::intern(self.name(), &[]),
        }
    }

    /// Every state. For a mod's block, only the default is known.
    pub fn states(self) -> impl ExactSizeIterator<Item = BlockState> + Clone {
        let (first, count) = match self.block() {
            Some(block) => (block.first_state, block.properties.state_count()),
            None => (self.default_state().0, 1),
        };
        (first..first + count).map(BlockState)
    }

    /// Whether the newest release has this block.
    pub fn is_vanilla(self) -> bool {
        self.block().is_some()
    }

    pub(crate) fn block(self) -> Option<&'static Block> {
        TABLE.blocks.get(self.0 as usize)
    }
}

impl fmt::Display for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
