//! Finding a balanced height for a building.

use chunkwright_geom::{Axis, BlockPos};
use chunkwright_world::{Result, View};

use crate::{Mode, ground};

/// Finds a balanced surface height for a footprint of `size` (x, z) around `centre`, from the
/// [`ground`] at its centre and its four corners. The result has the centre's x and z.
pub fn level(
    view: &dyn View,
    centre: BlockPos,
    size: [u16; 2],
    tolerance: Tolerance,
    mode: Mode,
) -> Result<Result<BlockPos, NoLevel>> {
    if !view.has_chunk(centre.chunk())? {
        return Ok(Err(NoLevel::UngeneratedCentre));
    }
    let Some(middle) = ground(view, centre, mode)? else { return Ok(Err(NoLevel::Centre)) };
    let [xs, zs] = size.map(|side| i32::from(side) - 1).map(|last| [-(last / 2), last - last / 2]);
    let (mut samples, mut ungenerated) = (vec![middle.y], 0);
    for corner in xs.into_iter().flat_map(|dx| zs.map(|dz| middle.offset(dx, 1, dz))) {
        ungenerated += usize::from(!view.has_chunk(corner.chunk())?);
        samples.extend(ground(view, corner, mode)?.map(|pos| pos.y));
    }
    samples.sort_unstable();
    Ok(match tolerance.choose(&samples) {
        Err(NoLevel::Corners(_)) if ungenerated > 1 => {
            Err(NoLevel::UngeneratedCorners(ungenerated))
        }
        chosen => chosen.map(|y| centre.with(Axis::Y, y)),
    })
}

/// How [`level`] chooses among its five samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tolerance {
    /// Their median, provided that four of them lie within this many blocks of each other.
    Within(u32),
    /// The lowest.
    Min,
    /// The highest.
    Max,
}

/// Why a footprint has no level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoLevel {
    /// The search fails in the centre column.
    #[error("no surface was found at the centre")]
    Centre,
    /// The search fails at two corners or more.
    #[error("no surface was found at {0} of the corners")]
    Corners(usize),
    /// The world has no usable chunk at the centre.
    #[error("the centre lies in a chunk that is not generated or cannot be read")]
    UngeneratedCentre,
    /// The world has no usable chunk at two corners or more.
    #[error("{0} of the corners lie in chunks that are not generated or cannot be read")]
    UngeneratedCorners(usize),
    /// The ground is too uneven. This is the least tolerance that would accept it.
    #[error("the ground is too uneven: it needs a tolerance of {0}")]
    Uneven(u32),
}

impl Tolerance {
    /// Accepts any slope.
    pub const UNLIMITED: Self = Self::Within(u32::MAX);

    fn choose(self, sorted: &[i32]) -> Result<i32, NoLevel> {
        let count = sorted.len();
        let spread = sorted.windows(4).map(|four| four[3].abs_diff(four[0])).min();
        match (self, spread) {
            (Self::Min, _) => Ok(sorted[0]),
            (Self::Max, _) => Ok(sorted[count - 1]),
            (Self::Within(_), None) => Err(NoLevel::Corners(5 - count)),
            (Self::Within(most), Some(spread)) if spread > most => Err(NoLevel::Uneven(spread)),
            _ => Ok((sorted[(count - 1) / 2] + sorted[count / 2] + 1).div_euclid(2)),
        }
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::Within(8)
    }
}
