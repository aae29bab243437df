//! The block at which commands build, which WorldEdit calls the placement.

use chunkwright_geom::BlockPos;

use crate::error::{CommandError, Result};
use crate::place::within_limit;
use crate::selections::{Draft, Selections};

/// What `/placement` or `/toggleplace` has set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuildOrigin {
    pub base: Base,
    pub offset: BlockPos,
}

/// What the offset counts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Base {
    #[default]
    Player,
    World,
    Pos1,
    Min,
    Max,
}

impl Base {
    /// Its name in `/placement` and in JSON, and where it is in words.
    pub(crate) fn names(self) -> [&'static str; 2] {
        match self {
            Self::Player => ["player", "where you stand"],
            Self::World => ["world", "at the world's origin"],
            Self::Pos1 => ["pos1", "at pos1"],
            Self::Min => ["min", "at the selection's lowest corner"],
            Self::Max => ["max", "at the selection's highest corner"],
        }
    }
}

impl BuildOrigin {
    /// The block that it means for a builder who stands at `feet`.
    pub(crate) fn block(self, feet: BlockPos, selections: &Selections) -> Result<BlockPos> {
        let (Self { base, offset }, name) = (self, &selections.current);
        let bounds = || selections.finished(name).ok().and_then(|it| it.bounds());
        let start = match base {
            Base::Player => Some(feet),
            Base::World => Some(BlockPos::default()),
            Base::Pos1 => selections.get(name).ok().and_then(Draft::anchor),
            Base::Min => bounds().map(|bounds| bounds.min),
            Base::Max => bounds().map(|bounds| bounds.max),
        };
        let start = start.ok_or_else(|| {
            let help = match base {
                Base::Pos1 => "use `//pos1`, or switch back with `/toggleplace`",
                _ => "make a selection, or switch back with `/placement player`",
            };
            CommandError::new(format!("commands build {}, which is not set", base.names()[1]))
                .help(help)
        })?;
        within_limit(start + offset)
    }
}
