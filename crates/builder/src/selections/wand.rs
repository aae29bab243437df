//! What a click on a block does to a selection.

use chunkwright_geom::{
    Axis, BlockPos, Bounds, EllipsoidDraft, EllipsoidWand, FrustumDraft, FrustumWand, ShapeError,
};

use super::resize::Rounded;
use super::vertices::{add_to_convex, add_to_polygon};
use super::{Cuboid, Draft};

/// Sets one parameter of a selection from a block. Each wand is also a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wand(Effect);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Effect {
    Pos1,
    Pos2,
    Frustum(FrustumWand),
    Ellipsoid(EllipsoidWand),
}

/// What `//sel` chose for `pos1` and `pos2` to set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    Cuboid,
    Extend,
    Sphere,
    Ellipsoid,
    Cylinder,
    Polygon,
    Convex,
}

impl Wand {
    /// The first click of WorldEdit's wand.
    pub const POS1: Self = Self(Effect::Pos1);
    /// Its second click.
    pub const POS2: Self = Self(Effect::Pos2);

    /// Every wand. Frustums and ellipsoids share `radius`.
    pub fn all() -> impl Iterator<Item = Self> {
        let frustum = FrustumWand::ALL.map(Effect::Frustum);
        let ellipsoid = EllipsoidWand::ALL.into_iter().filter(|&it| it != EllipsoidWand::Radius);
        let round = frustum.into_iter().chain(ellipsoid.map(Effect::Ellipsoid));
        [Self::POS1, Self::POS2].into_iter().chain(round.map(Self))
    }

    /// The wand of that name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|wand| wand.name().eq_ignore_ascii_case(name))
    }

    /// Its name, which with `//` before it is its command.
    pub fn name(self) -> &'static str {
        match self.0 {
            Effect::Pos1 => "pos1",
            Effect::Pos2 => "pos2",
            Effect::Frustum(wand) => wand.name(),
            Effect::Ellipsoid(wand) => wand.name(),
        }
    }

    /// The draft after a click. A draft of another shape is replaced.
    pub(super) fn click(
        self,
        old: Option<&Draft>,
        selector: Selector,
        pos: BlockPos,
    ) -> Result<Draft, ShapeError> {
        match (self.0, old) {
            (Effect::Pos1, _) => selector.first(old, pos),
            (Effect::Pos2, _) => selector.second(old, pos),
            (Effect::Frustum(FrustumWand::Radius), Some(Draft::Ellipsoid(_))) => {
                on_ellipsoid(old, EllipsoidWand::Radius, pos)
            }
            (Effect::Ellipsoid(wand), _) => on_ellipsoid(old, wand, pos),
            (Effect::Frustum(wand), _) => {
                let mut frustum = match old {
                    Some(Draft::Frustum(frustum)) => frustum.clone(),
                    _ => FrustumDraft::default(),
                };
                frustum.click(wand, pos)?;
                Ok(Draft::Frustum(frustum))
            }
        }
    }
}

fn on_ellipsoid(
    old: Option<&Draft>,
    wand: EllipsoidWand,
    pos: BlockPos,
) -> Result<Draft, ShapeError> {
    let mut ellipsoid = match old {
        Some(Draft::Ellipsoid(ellipsoid)) => ellipsoid.clone(),
        _ => EllipsoidDraft::default(),
    };
    ellipsoid.click(wand, pos)?;
    Ok(Draft::Ellipsoid(ellipsoid))
}

impl Selector {
    /// Moves a corner of a cuboid. Any other shape starts again from that block.
    fn first(self, old: Option<&Draft>, pos: BlockPos) -> Result<Draft, ShapeError> {
        Ok(match self {
            Self::Cuboid => Draft::Cuboid(Cuboid { pos1: Some(pos), ..cuboid(old) }),
            Self::Extend => Draft::of_bounds(Bounds::new(pos, pos)),
            Self::Sphere | Self::Ellipsoid => {
                Draft::Ellipsoid(EllipsoidDraft::around(pos, [0.0; 3])?)
            }
            Self::Cylinder => Draft::Frustum(FrustumDraft::cylinder(pos, Axis::Y, 1, [0.0; 2])?),
            Self::Polygon => add_to_polygon(None, pos)?,
            Self::Convex => add_to_convex(None, pos)?,
        })
    }

    /// Moves the other corner, sets a sphere's radius, adds a vertex, or stretches the shape out to
    /// the block.
    fn second(self, old: Option<&Draft>, pos: BlockPos) -> Result<Draft, ShapeError> {
        match (self, old) {
            (Self::Cuboid, _) => Ok(Draft::Cuboid(Cuboid { pos2: Some(pos), ..cuboid(old) })),
            (Self::Polygon, _) => add_to_polygon(old, pos),
            (Self::Convex, _) => add_to_convex(old, pos),
            (Self::Sphere, Some(Draft::Ellipsoid(_))) => {
                on_ellipsoid(old, EllipsoidWand::Radius, pos)
            }
            (Self::Extend, Some(old @ Draft::Cuboid(_)))
            | (Self::Ellipsoid, Some(old @ Draft::Ellipsoid(_)))
            | (Self::Cylinder, Some(old @ Draft::Frustum(_))) => {
                Rounded::of(old).ok_or(ShapeError::Unfinished("pos1"))?.reaching(pos).draft()
            }
            _ => Err(ShapeError::Unfinished("pos1")),
        }
    }
}

fn cuboid(draft: Option<&Draft>) -> Cuboid {
    match draft {
        Some(Draft::Cuboid(cuboid)) => *cuboid,
        _ => Cuboid::default(),
    }
}
