//! Where a builder is, and the limit for any position.

use std::fmt::Display;

use chunkwright_geom::{BlockPos, COORDINATE_LIMIT, view_vector};
use chunkwright_world::DimensionId;

use crate::error::{CommandError, ErrorKind, Result};
use crate::reply::Reply;

/// The distance from one edge of the world to the other.
pub(crate) const SPAN: i32 = 2 * COORDINATE_LIMIT;

/// Where a builder stands and looks.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The dimension.
    pub dimension: DimensionId,
    /// The block that the feet are in.
    pub position: BlockPos,
    /// Degrees clockwise from south.
    pub yaw: f64,
    /// Degrees below the horizon.
    pub pitch: f64,
}

impl Place {
    /// Adds its position, dimension and angles to a reply's values.
    pub fn describe_in(&self, reply: Reply) -> Reply {
        Reply { position: Some(Some(self.position)), ..reply }
            .with("dimension", &self.dimension)
            .with("yaw", self.yaw)
            .with("pitch", self.pitch)
    }

    /// The block at these distances to the left, up and ahead in the builder's view, measured from
    /// the centre of their block.
    pub(crate) fn in_view(&self, [left, up, ahead]: [f64; 3]) -> BlockPos {
        let leftward = view_vector(self.yaw - 90.0, 0.0);
        let upward = view_vector(self.yaw, self.pitch - 90.0);
        let along = |i: usize| left * leftward[i] + up * upward[i] + ahead * self.view()[i];
        self.position + BlockPos::containing([0, 1, 2].map(|axis| 0.5 + along(axis)))
    }

    /// The unit vector along which the builder looks.
    pub(crate) fn view(&self) -> [f64; 3] {
        view_vector(self.yaw, self.pitch)
    }
}

/// Refuses a position past the edge of the world.
pub fn within_limit(pos: BlockPos) -> Result<BlockPos> {
    let inside = pos.to_array().iter().all(|c| (-COORDINATE_LIMIT..=COORDINATE_LIMIT).contains(c));
    if inside { Ok(pos) } else { Err(past_limit(pos)) }
}

pub(crate) fn past_limit(what: impl Display) -> CommandError {
    CommandError::new(format!(
        "{what} is past the limit for coordinates, which is {COORDINATE_LIMIT}"
    ))
    .of_kind(ErrorKind::Limit)
}
