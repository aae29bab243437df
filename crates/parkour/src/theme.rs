//! What a course is made of.

use chunkwright_blocks::{BlockError, BlockState, DataVersion};

/// The blocks that a course draws from, and the item that represents them in a menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme {
    blocks: Vec<BlockState>,
    icon: &'static str,
}

/// Why a list of blocks and an icon are not a valid [`Theme`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ThemeError {
    /// The list is empty.
    #[error("it has no blocks")]
    Empty,
    /// A block is misspelled.
    #[error(transparent)]
    Block(#[from] BlockError),
    /// A player could not stand on a block.
    #[error("`{0}` is not a solid block of the game's")]
    NotSolid(String),
    /// The icon is misspelled.
    #[error("its icon `{0}` is not an item")]
    Icon(String),
}

impl Theme {
    /// Parses the blocks and the icon as users type them. The default icon is the first block.
    pub fn new(blocks: &[impl AsRef<str>], icon: Option<&str>) -> Result<Self, ThemeError> {
        let version = DataVersion::NEWEST;
        let read = |text: &str| {
            let block = version.release().parse(text)?.state();
            let is_supporting = block.is_vanilla() && block.is_solid();
            is_supporting.then_some(block).ok_or_else(|| ThemeError::NotSolid(text.into()))
        };
        let blocks = blocks.iter().map(|it| read(it.as_ref())).collect::<Result<Vec<_>, _>>()?;
        let first = blocks.first().ok_or(ThemeError::Empty)?;
        let item = |name: &str| version.spell_item(&name.to_ascii_lowercase());
        let icon = match icon {
            Some(icon) => item(icon).ok_or_else(|| ThemeError::Icon(icon.into()))?,
            None => item(first.kind().name()).unwrap_or("minecraft:stone"),
        };
        Ok(Self { blocks, icon })
    }

    /// Its blocks. There is at least one.
    pub fn blocks(&self) -> &[BlockState] {
        &self.blocks
    }

    /// The id of its item.
    pub fn icon(&self) -> &'static str {
        self.icon
    }
}
