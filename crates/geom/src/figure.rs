//! The shapes that WorldEdit's generation commands build, block for block.
//!
//! Each stands on the builder's block. For `//walls` and `//faces` see [`Shell`].

use std::sync::Arc;

use glam::DVec2;

use crate::error::{check_path, check_radii};
use crate::solid::{Overlap, Solid, overlap_around, span_around};
use crate::{
    Axis, BlockPos, Bounds, Direction, Ellipsoid, End, Frustum, FrustumDraft, Mould, Shape,
    ShapeError, Shell, Spline,
};

/// A shape, or the error that prevented it.
pub type Figure = Result<Arc<dyn Shape>, ShapeError>;

/// `//sphere` and `//hsphere`, with radii along x, y and z.
pub fn sphere(centre: BlockPos, radii: [f64; 3], hollow: bool) -> Figure {
    Ok(hollowed(Ellipsoid::new(centre, radii)?, hollow.then_some(Shell::faces)))
}

/// `//cyl` and `//hcyl`, with radii along x and z. It rises from `feet`, or with a negative height
/// hangs below them. A hollow one has no caps.
pub fn cylinder(feet: BlockPos, radii: [f64; 2], height: i32, hollow: bool) -> Figure {
    Ok(hollowed(column(feet, radii, height)?.finish()?, hollow.then_some(Shell::walls)))
}

/// `//cone`, placed like [`cylinder`] with its base at the feet. Its radii get no half block, and
/// reach zero one layer past its tip. With a `thickness` it is hollow, and open at the base.
pub fn cone(feet: BlockPos, radii: [f64; 2], height: i32, thickness: Option<u32>) -> Figure {
    let column = column(feet, radii, height)?;
    // Any radius below 1 gives a single block.
    let radii = DVec2::from(radii).max(DVec2::splat(0.5));
    let tip = radii / f64::from(height.unsigned_abs());
    let axes = Axis::Y.others().map(Axis::unit);
    let cone = Arc::new(Frustum::new(
        column.centre(End::Base)?,
        column.centre(End::Top)?,
        axes,
        [radii, tip],
    ));
    let base = if height < 0 { Direction::Up } else { Direction::Down };
    Ok(match thickness {
        Some(thickness) => Arc::new(Shell::open(cone, thickness.max(1), base)?),
        None => cone,
    })
}

/// `//pyramid` and `//hpyramid`: `size` high and `2 * size - 1` wide. A hollow one has no floor.
pub fn pyramid(feet: BlockPos, size: u32, hollow: bool) -> Figure {
    check_radii(&[size.into()])?;
    let reach = size.checked_sub(1).ok_or(ShapeError::ZeroHeight)? as i32;
    Ok(hollowed(Pyramid { feet, reach }, hollow.then_some(Shell::walls)))
}

/// `//line`: from each point to the next, one block for each step along the longest axis, and all
/// within `thickness` of those. A thick line is slow to calculate, so `check` is called for each
/// section and can cancel it.
pub fn line<E: From<ShapeError>>(
    points: impl AsRef<[BlockPos]>,
    thickness: f64,
    hollow: bool,
    check: impl Fn() -> Result<(), E>,
) -> Result<Arc<dyn Shape>, E> {
    let points = points.as_ref();
    check_path(points)?;
    let legs = points.windows(2).flat_map(|leg| {
        let (from, way) = (leg[0], leg[1] - leg[0]);
        let steps = way.x.abs().max(way.y.abs()).max(way.z.abs());
        let rounded =
            move |length: i32, step: i32| (2 * length * step + steps).div_euclid(2 * steps);
        (1..=steps).map(move |step: i32| from + way.map(|length| rounded(length, step)))
    });
    thickened(legs.chain([points[0]]).collect(), thickness, hollow, check)
}

/// `//curve`: the blocks that a [`Spline`] through the points passes, thickened as a [`line`] is.
pub fn curve<E: From<ShapeError>>(
    points: &[BlockPos],
    thickness: f64,
    hollow: bool,
    check: impl Fn() -> Result<(), E>,
) -> Result<Arc<dyn Shape>, E> {
    thickened(Spline::through(points)?.blocks().into_iter().collect(), thickness, hollow, check)
}

fn thickened<E: From<ShapeError>>(
    mut line: Mould,
    thickness: f64,
    hollow: bool,
    check: impl Fn() -> Result<(), E>,
) -> Result<Arc<dyn Shape>, E> {
    let margin = Shell::margin(Arc::new(line.clone()), thickness)?;
    if let Some(bounds) = line.bounds() {
        line.try_unite(&margin, bounds.grown(thickness as i32), check)?;
    }
    Ok(hollowed(line, hollow.then_some(Shell::faces)))
}

fn column(feet: BlockPos, radii: [f64; 2], height: i32) -> Result<FrustumDraft, ShapeError> {
    FrustumDraft::cylinder(
        if height < 0 { feet.step(Direction::Down) } else { feet },
        Axis::Y,
        height,
        radii,
    )
}

fn hollowed(
    shape: impl Shape + 'static,
    shell: Option<impl Fn(Arc<dyn Shape>) -> Shell>,
) -> Arc<dyn Shape> {
    match shell {
        Some(shell) => Arc::new(shell(Arc::new(shape))),
        None => Arc::new(shape),
    }
}

#[derive(Debug)]
struct Pyramid {
    feet: BlockPos,
    /// How far it reaches from `feet`, upward and to each side.
    reach: i32,
}

impl Solid for Pyramid {
    fn extent(&self) -> Bounds {
        let Self { feet, reach } = *self;
        Bounds::new(feet.offset(-reach, 0, -reach), feet.offset(reach, reach, reach))
    }

    fn holds(&self, pos: BlockPos) -> bool {
        let offset = pos.seen_from(self.feet);
        offset.y >= 0.0 && offset.x.abs().max(offset.z.abs()) + offset.y <= f64::from(self.reach)
    }

    fn overlap(&self, area: Bounds) -> Overlap {
        overlap_around(self, self.feet, area)
    }

    fn spans(&self, start: BlockPos, last_x: i32, span: &mut impl FnMut(i32, i32)) {
        let offset = start - self.feet;
        let reach = self.reach - offset.y;
        if offset.z.abs() <= reach {
            span_around(self.feet.x, reach, [start.x, last_x], span);
        }
    }
}
