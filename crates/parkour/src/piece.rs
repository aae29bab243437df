//! The pieces of an arena, as the file, the commands and the editor name them.

use chunkwright_geom::BlockPos;

use crate::{Arena, Id};

/// One setting of an [`Arena`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they are the fields of an arena")]
pub enum Piece {
    World,
    Heading,
    Difficulty,
    Theme,
    Enabled,
    Start,
    CornerOne,
    CornerTwo,
}

impl Piece {
    /// All pieces, in the order in which they are written to the file.
    pub const ALL: [Self; 8] = [
        Self::World,
        Self::Heading,
        Self::Difficulty,
        Self::Theme,
        Self::Enabled,
        Self::Start,
        Self::CornerOne,
        Self::CornerTwo,
    ];

    /// Its key in the file.
    pub fn key(self) -> &'static str {
        ["world", "heading", "difficulty", "theme", "enabled", "start", "corner-one", "corner-two"]
            [self as usize]
    }

    /// The piece that a command's word means, in any case.
    pub fn named(word: &str) -> Option<Self> {
        let aliases = [("corner1", Self::CornerOne), ("corner2", Self::CornerTwo)];
        let mut names = Self::ALL.map(|piece| (piece.key(), piece)).into_iter().chain(aliases);
        names.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, piece)| piece)
    }
}

impl Arena {
    /// A piece's value as text, or `None` if it is not set.
    pub fn value(&self, piece: Piece) -> Option<String> {
        match piece {
            Piece::World => Some(self.world.clone()),
            Piece::Heading => self.heading.map(|heading| heading.to_string()),
            Piece::Difficulty => self.difficulty.as_ref().map(Id::to_string),
            Piece::Theme => self.theme.as_ref().map(Id::to_string),
            Piece::Enabled => Some(self.enabled.to_string()),
            Piece::Start | Piece::CornerOne | Piece::CornerTwo => {
                self.position(piece).map(|position| position.to_string())
            }
        }
    }

    /// Sets a piece that is a position.
    pub fn place(&mut self, piece: Piece, position: BlockPos) {
        match piece {
            Piece::Start => self.start = Some(position),
            Piece::CornerOne => self.corners[0] = Some(position),
            Piece::CornerTwo => self.corners[1] = Some(position),
            _ => {}
        }
    }

    pub(crate) fn position(&self, piece: Piece) -> Option<BlockPos> {
        match piece {
            Piece::Start => self.start,
            Piece::CornerOne => self.corners[0],
            Piece::CornerTwo => self.corners[1],
            _ => None,
        }
    }
}
