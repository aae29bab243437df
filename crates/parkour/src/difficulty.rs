//! Which jumps a course may have.

use std::ops::RangeInclusive;

/// The greatest horizontal distance of any jump.
const MAX_DISTANCE: i32 = 6;
/// The lowest `min-rise`. It bounds the number of jumps.
const MIN_RISE: i32 = -64;

/// One jump, in blocks, as seen along the heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jump {
    /// The distance along the heading.
    pub forward: i32,
    /// The distance to the right.
    pub sideways: i32,
    /// The distance upwards.
    pub rise: i32,
}

impl Jump {
    fn is_possible(self) -> bool {
        let reach = match self.rise {
            2.. => return false,
            1 => 3,
            0 => 4,
            -1 => 5,
            _ => MAX_DISTANCE,
        };
        (2 * 2..=reach * reach).contains(&(self.forward.pow(2) + self.sideways.pow(2)))
    }
}

/// The jumps that a course draws from. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difficulty(Vec<Jump>);

/// Why a set of ranges is not a valid [`Difficulty`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DifficultyError {
    /// The ranges contain no jump that a player can make.
    #[error(
        "its ranges leave no jump; one is at least 2 blocks long, and at most 3 at rise 1, 4 on \
         the level, 5 at rise -1 and 6 below that"
    )]
    NoJump,
    /// The rise starts below the limit.
    #[error("its `min-rise` is past the limit, which is {MIN_RISE}")]
    TooDeep,
}

impl Difficulty {
    /// The jumps within these ranges that a player can make.
    pub fn new(
        forward: RangeInclusive<i32>,
        max_sideways: u32,
        rise: RangeInclusive<i32>,
    ) -> Result<Self, DifficultyError> {
        if *rise.start() < MIN_RISE {
            return Err(DifficultyError::TooDeep);
        }
        // Random draws index this list, so changing its order would change every seeded course.
        let mut jumps = Vec::new();
        for forward in (-MAX_DISTANCE..=MAX_DISTANCE).filter(|it| forward.contains(it)) {
            for sideways in
                (-MAX_DISTANCE..=MAX_DISTANCE).filter(|it| it.unsigned_abs() <= max_sideways)
            {
                let rises = (MIN_RISE..=1).filter(|it| rise.contains(it));
                jumps.extend(rises.map(|rise| Jump { forward, sideways, rise }));
            }
        }
        jumps.retain(|jump| jump.is_possible());
        if jumps.is_empty() { Err(DifficultyError::NoJump) } else { Ok(Self(jumps)) }
    }

    /// Its jumps, sorted by forward, sideways and rise.
    pub fn jumps(&self) -> &[Jump] {
        &self.0
    }
}
