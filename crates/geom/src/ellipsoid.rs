//! The ellipsoid and its wands.

use glam::DVec3;

use crate::error::check_radii;
use crate::solid::{Overlap, SURFACE, Solid, overlap_around, span_around};
use crate::{Axis, BlockPos, Bounds, ShapeError};

/// The blocks for which the sum of `(offset / (radius + 0.5))^2` over the axes is at most 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    centre: BlockPos,
    /// `(radius + 0.5)^2` for x.
    width_squared: f64,
    /// `1 / (radius + 0.5)^2` for each axis.
    weights: DVec3,
    /// How many blocks it reaches from the centre along each axis.
    reach: BlockPos,
}

impl Ellipsoid {
    /// The ellipsoid with these radii along x, y and z. Radius 0 is one block.
    pub fn new(centre: BlockPos, radii: [f64; 3]) -> Result<Self, ShapeError> {
        check_radii(&radii)?;
        let squares = radii.map(|radius| (radius + 0.5) * (radius + 0.5));
        let reach = squares.map(|square| last_step(square, square.recip(), 0.0)).into();
        Ok(Self {
            centre,
            width_squared: squares[0],
            weights: DVec3::from_array(squares).recip(),
            reach,
        })
    }

    /// The same shape, moved.
    pub fn shifted(self, by: BlockPos) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    /// The three terms of the sum.
    #[inline]
    fn terms(&self, pos: BlockPos) -> DVec3 {
        let offset = pos.seen_from(self.centre);
        offset * offset * self.weights
    }
}

/// The largest whole `step` with `step^2 * weight + rest <= SURFACE`, which must hold for 0.
#[inline]
fn last_step(square: f64, weight: f64, rest: f64) -> i32 {
    // The square root's error is far less than a block, so it needs correcting by at most one.
    let step = (((SURFACE - rest) * square).sqrt() + 0.5) as i32;
    step - i32::from(f64::from(step * step) * weight + rest > SURFACE)
}

impl Solid for Ellipsoid {
    fn extent(&self) -> Bounds {
        Bounds { min: self.centre - self.reach, max: self.centre + self.reach }
    }

    #[inline]
    fn holds(&self, pos: BlockPos) -> bool {
        let terms = self.terms(pos);
        terms.x + (terms.y + terms.z) <= SURFACE
    }

    fn overlap(&self, area: Bounds) -> Overlap {
        overlap_around(self, self.centre, area)
    }

    #[inline]
    fn spans(&self, start: BlockPos, last_x: i32, span: &mut impl FnMut(i32, i32)) {
        let terms = self.terms(start);
        let rest = terms.y + terms.z;
        if rest <= SURFACE {
            let reach = last_step(self.width_squared, self.weights.x, rest);
            span_around(self.centre.x, reach, [start.x, last_x], span);
        }
    }
}

/// A wand that shapes an ellipsoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EllipsoidWand {
    /// Sets the centre.
    Center,
    /// That radius is the click's distance from the centre along the axis. Radii that are not set
    /// take the same value.
    RadiusAlong(Axis),
    /// All three radii are the click's distance from the centre.
    Radius,
}

impl EllipsoidWand {
    /// Every wand.
    pub const ALL: [Self; 5] = [
        Self::Center,
        Self::RadiusAlong(Axis::X),
        Self::RadiusAlong(Axis::Y),
        Self::RadiusAlong(Axis::Z),
        Self::Radius,
    ];

    /// Its name, which is also its command.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Center => "center",
            Self::RadiusAlong(axis) => ["rx", "ry", "rz"][axis as usize],
            Self::Radius => "radius",
        }
    }
}

/// An ellipsoid that may be incomplete. Wands may be used in any order: a click for a radius is
/// applied once the centre is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EllipsoidDraft {
    centre: Option<BlockPos>,
    radii: Option<[f64; 3]>,
    waiting: Vec<(EllipsoidWand, BlockPos)>,
}

impl EllipsoidDraft {
    /// A finished draft.
    pub fn around(centre: BlockPos, radii: [f64; 3]) -> Result<Self, ShapeError> {
        check_radii(&radii)?;
        Ok(Self { centre: Some(centre), radii: Some(radii), waiting: Vec::new() })
    }

    /// Uses a wand on a block.
    pub fn click(&mut self, wand: EllipsoidWand, pos: BlockPos) -> Result<(), ShapeError> {
        let mut next = self.clone();
        match (wand, self.centre) {
            (EllipsoidWand::Center, _) => {
                next.centre = Some(pos);
                for (wand, pos) in std::mem::take(&mut next.waiting) {
                    next.click(wand, pos)?;
                }
            }
            (_, None) => {
                next.waiting.retain(|&(earlier, _)| earlier != wand);
                next.waiting.push((wand, pos));
            }
            (EllipsoidWand::RadiusAlong(axis), Some(centre)) => {
                let radius = pos.seen_from(centre)[axis as usize].abs();
                next.radii.get_or_insert([radius; 3])[axis as usize] = radius;
            }
            (EllipsoidWand::Radius, Some(centre)) => {
                next.radii = Some([pos.seen_from(centre).length(); 3]);
            }
        }
        check_radii(&next.radii.unwrap_or_default())?;
        *self = next;
        Ok(())
    }

    /// Moves it, finished or not.
    pub fn shift(&mut self, by: BlockPos) {
        for pos in self.centre.iter_mut().chain(self.waiting.iter_mut().map(|(_, pos)| pos)) {
            *pos = *pos + by;
        }
    }

    /// Its centre, once that is set.
    pub fn centre(&self) -> Option<BlockPos> {
        self.centre
    }

    /// Its radii along x, y and z, once they are set.
    pub fn radii(&self) -> Option<[f64; 3]> {
        self.radii
    }

    /// The finished shape. The error names the wand that has not been used yet.
    pub fn finish(&self) -> Result<Ellipsoid, ShapeError> {
        let missing = |wand: EllipsoidWand| ShapeError::Unfinished(wand.name());
        let centre = self.centre.ok_or(missing(EllipsoidWand::Center))?;
        Ellipsoid::new(centre, self.radii.ok_or(missing(EllipsoidWand::Radius))?)
    }
}
