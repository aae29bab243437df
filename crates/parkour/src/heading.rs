//! The direction in which a course runs.

use std::fmt;
use std::str::FromStr;

use chunkwright_geom::BlockPos;

use crate::Jump;

/// The direction in which a course runs. Jumps are measured relative to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    /// -z.
    North,
    /// +x.
    East,
    /// +z.
    South,
    /// -x.
    West,
}

/// The error for a text that names no [`Heading`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a heading; give NORTH, EAST, SOUTH or WEST")]
pub struct BadHeading(String);

impl Heading {
    /// All four, clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The heading that is nearest to a yaw, in degrees clockwise from south.
    pub fn facing(yaw: f64) -> Self {
        Self::South.turned((yaw / 90.0).round().rem_euclid(4.0) as usize)
    }

    /// The yaw of a player who looks this way.
    pub fn yaw(self) -> f32 {
        [-180.0, -90.0, 0.0, 90.0][self as usize]
    }

    /// The heading after this many quarter turns to the right.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters % 4) % 4]
    }

    /// Where a jump leads, as an offset in the world.
    pub(crate) fn offset(self, Jump { forward, sideways, rise }: Jump) -> BlockPos {
        match self {
            Self::North => BlockPos::new(sideways, rise, -forward),
            Self::East => BlockPos::new(forward, rise, sideways),
            Self::South => BlockPos::new(-sideways, rise, forward),
            Self::West => BlockPos::new(-forward, rise, -sideways),
        }
    }

    fn name(self) -> &'static str {
        ["NORTH", "EAST", "SOUTH", "WEST"][self as usize]
    }
}

impl FromStr for Heading {
    type Err = BadHeading;

    fn from_str(text: &str) -> Result<Self, BadHeading> {
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| BadHeading(text.into()))
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
