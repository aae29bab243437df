//! Moving the sides of the shapes that lie along the axes.

use chunkwright_geom::{
    Axis, BlockPos, Direction, EllipsoidDraft, End, FrustumDraft, Height, ShapeError,
};

use super::vertices::PolygonDraft;
use super::{Cuboid, Draft};
use crate::error::{CommandError, Result};
use crate::place::within_limit;

/// How far each side moves outward.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sides([i32; 6]);

impl Sides {
    /// With that side moved by `amount` more.
    pub(crate) fn and(mut self, side: Direction, amount: i32) -> Self {
        self.0[side as usize] = self.0[side as usize].saturating_add(amount);
        self
    }

    /// How far the lower side and the higher side move.
    fn along(self, axis: Axis) -> [i32; 2] {
        [axis.positive().opposite(), axis.positive()].map(|side| self.0[side as usize])
    }
}

impl Draft {
    /// The same shape with its sides moved.
    pub(crate) fn resized(&self, sides: Sides) -> Result<Self> {
        if let Self::Polygon(polygon) = self {
            return polygon.resized(sides).map(Self::Polygon);
        }
        let mut shape = self.with_sides()?;
        for axis in Axis::ALL {
            shape.move_sides(axis, sides.along(axis))?;
        }
        shape.ends.into_iter().try_for_each(|end| within_limit(end).map(drop))?;
        Ok(shape.draft()?)
    }

    /// All that lies above, in and below the shape, over the whole height.
    pub(crate) fn as_column(&self, height: Height) -> Result<Self> {
        if let Self::Polygon(polygon) = self {
            return Ok(Self::Polygon(PolygonDraft { height, ..polygon.clone() }));
        }
        let mut shape = self.with_sides()?;
        // Seen from above, a cylinder that lies on its side is a rectangle.
        if let ([None, Some(_), _] | [_, Some(_), None], Some(bounds)) =
            (shape.radii, self.finish()?.bounds())
        {
            shape = Rounded { ends: [bounds.min, bounds.max], radii: [None; 3] };
        }
        shape.radii[Axis::Y as usize] = None;
        shape.set_span(Axis::Y, [height.min_y, height.max_y]);
        Ok(shape.draft()?)
    }

    fn with_sides(&self) -> Result<Rounded> {
        Rounded::of(self).ok_or_else(|| {
            CommandError::new(format!("this {} has no sides to move", self.noun())).help(
                "cuboids, ellipsoids, polygons and cylinders along an axis have; or use `--margin`",
            )
        })
    }
}

impl PolygonDraft {
    fn resized(&self, sides: Sides) -> Result<Self> {
        if [Axis::X, Axis::Z].into_iter().any(|axis| sides.along(axis) != [0; 2]) {
            return Err(CommandError::new("only the floor and the ceiling of a polygon can move")
                .help(
                    "go `up` or `down`, give `-v` to `//outset` and `//inset`, or use `--margin`",
                ));
        }
        let ends = [self.height.min_y, self.height.max_y].map(|y| BlockPos::new(0, y, 0));
        let mut column = Rounded { ends, radii: [None; 3] };
        column.move_sides(Axis::Y, sides.along(Axis::Y))?;
        let [floor, ceiling] = column.ends.map(within_limit);
        Ok(Self { height: Height::new(floor?.y, ceiling?.y), ..self.clone() })
    }
}

/// A cuboid, cylinder or ellipsoid: on each axis it has either two flat ends or a radius.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounded {
    /// On an axis with a radius, both are the centre.
    ends: [BlockPos; 2],
    radii: [Option<f64>; 3],
}

impl Rounded {
    pub(super) fn of(draft: &Draft) -> Option<Self> {
        Some(match draft {
            &Draft::Cuboid(Cuboid { pos1, pos2 }) => {
                Self { ends: [pos1?, pos2.or(pos1)?], radii: [None; 3] }
            }
            Draft::Frustum(frustum) => Self {
                ends: [frustum.centre(End::Base).ok()?, frustum.centre(End::Top).ok()?],
                radii: frustum.radii_as_cylinder()?,
            },
            Draft::Ellipsoid(ellipsoid) => {
                Self { ends: [ellipsoid.centre()?; 2], radii: ellipsoid.radii()?.map(Some) }
            }
            Draft::Mould(_) | Draft::Chunks(_) | Draft::Polygon(_) | Draft::Convex(_) => {
                return None;
            }
        })
    }

    pub(super) fn draft(self) -> std::result::Result<Draft, ShapeError> {
        let [first, second] = self.ends;
        let cylinder = |axis, radii| {
            let length = second.along(axis) - first.along(axis);
            let layers = length + if length < 0 { -1 } else { 1 };
            FrustumDraft::cylinder(first, axis, layers, radii).map(Draft::Frustum)
        };
        match self.radii {
            [Some(x), Some(y), Some(z)] => {
                EllipsoidDraft::around(first, [x, y, z]).map(Draft::Ellipsoid)
            }
            [None, Some(y), Some(z)] => cylinder(Axis::X, [y, z]),
            [Some(x), None, Some(z)] => cylinder(Axis::Y, [x, z]),
            [Some(x), Some(y), None] => cylinder(Axis::Z, [x, y]),
            _ => Ok(Draft::Cuboid(Cuboid { pos1: Some(first), pos2: Some(second) })),
        }
    }

    /// Stretched until it reaches as far as `pos` on each axis. A centre stays where it is.
    pub(super) fn reaching(mut self, pos: BlockPos) -> Self {
        for axis in Axis::ALL {
            let (at, [low, high]) = (pos.along(axis), self.span(axis));
            match &mut self.radii[axis as usize] {
                Some(radius) => *radius = radius.max(at.abs_diff(low).into()),
                None => self.set_span(axis, [low.min(at), high.max(at)]),
            }
        }
        self
    }

    fn move_sides(&mut self, axis: Axis, [down, up]: [i32; 2]) -> Result<()> {
        let [low, high] = self.span(axis);
        let growth = i64::from(down) + i64::from(up);
        let room = self.radii[axis as usize].map_or(f64::from(high - low), |radius| 2.0 * radius);
        if room + (growth as f64) < 0.0 {
            let message = format!("that leaves nothing of the selection along {}", axis.name());
            return Err(CommandError::new(message));
        }
        match &mut self.radii[axis as usize] {
            None => self.set_span(axis, [low.saturating_sub(down), high.saturating_add(up)]),
            Some(_) if growth % 2 != 0 => {
                return Err(CommandError::new(format!(
                    "the selection is round along {}, so its width changes by even numbers only",
                    axis.name()
                ))
                .help("give an even amount, or move both sides, as `//expand 1 1 up` does"));
            }
            Some(radius) => {
                *radius += (growth / 2) as f64;
                self.set_span(axis, [low.saturating_add(up.saturating_sub(down) / 2); 2]);
            }
        }
        Ok(())
    }

    fn span(&self, axis: Axis) -> [i32; 2] {
        let [a, b] = self.ends.map(|end| end.along(axis));
        [a.min(b), a.max(b)]
    }

    /// Sets both ends on an axis, and keeps their order.
    fn set_span(&mut self, axis: Axis, [low, high]: [i32; 2]) {
        let [a, b] = self.ends;
        let (first, second) =
            if a.along(axis) <= b.along(axis) { (low, high) } else { (high, low) };
        self.ends = [a.with(axis, first), b.with(axis, second)];
    }
}
