//! The layers around a shape's border.

mod cuboid;
mod reach;

use std::sync::Arc;

use self::cuboid::HollowCuboid;
use self::reach::Reach;
use crate::shape::count_cells;
use crate::{BlockPos, Bounds, Direction, SectionMask, SectionPos, Shape, ShapeError, sections};

/// The blocks near the border of another shape, inside it or outside.
#[derive(Clone, Debug)]
pub struct Shell(Arc<dyn Shape>);

impl Shell {
    /// The blocks of `shape` within `padding` of one outside it, and the blocks outside it within
    /// `margin` of one inside. Distance is Euclidean, but a cuboid's margin keeps square corners.
    pub fn new(shape: Arc<dyn Shape>, padding: u32, margin: u32) -> Result<Self, ShapeError> {
        Ok(Self::reaching(shape, Reach::ball(padding.into())?, Reach::ball(margin.into())?))
    }

    /// A margin alone, which may be fractional.
    pub(crate) fn margin(shape: Arc<dyn Shape>, margin: f64) -> Result<Self, ShapeError> {
        Ok(Self::reaching(shape, Reach::new(0, 0..=0), Reach::ball(margin)?))
    }

    /// The blocks with a face neighbour outside: a hollow sphere, or the six faces of a cuboid.
    pub fn faces(shape: Arc<dyn Shape>) -> Self {
        Self::reaching(shape, Reach::new(1, -1..=1), Reach::new(0, 0..=0))
    }

    /// The blocks with a neighbour outside in their own layer, so no floor and no ceiling.
    pub fn walls(shape: Arc<dyn Shape>) -> Self {
        Self::reaching(shape, Reach::new(1, 0..=0), Reach::new(0, 0..=0))
    }

    /// A padding that leaves the floor open, or the ceiling if `open` is up.
    pub(crate) fn open(
        shape: Arc<dyn Shape>,
        padding: u32,
        open: Direction,
    ) -> Result<Self, ShapeError> {
        let radius = Reach::ball(padding.into())?.radius();
        let layers = if open == Direction::Up { -radius..=0 } else { 0..=radius };
        Ok(Self::reaching(shape, Reach::new(radius, layers), Reach::new(0, 0..=0)))
    }

    fn reaching(shape: Arc<dyn Shape>, padding: Reach, margin: Reach) -> Self {
        Self(match shape.as_cuboid() {
            Some(cuboid) => Arc::new(HollowCuboid {
                outer: margin.around(cuboid),
                hole: padding.inside(cuboid),
            }),
            None => Arc::new(Border { shape, padding, margin }),
        })
    }
}

impl Shape for Shell {
    fn bounds(&self) -> Option<Bounds> {
        self.0.bounds()
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.0.contains(pos)
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        self.0.mask(section)
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.0.may_touch(area)
    }

    fn count_within(&self, area: Bounds) -> u128 {
        self.0.count_within(area)
    }

    fn is_slow_to_count(&self) -> bool {
        self.0.is_slow_to_count()
    }

    fn mask_cost(&self) -> usize {
        self.0.mask_cost()
    }
}

/// The shell of any shape but a cuboid.
#[derive(Debug)]
struct Border {
    shape: Arc<dyn Shape>,
    padding: Reach,
    margin: Reach,
}

/// Shells are clipped to this box, far outside any world, so that offsets from their blocks cannot
/// overflow.
const SPACE: Bounds = Bounds::new(
    BlockPos::new(-1 << 30, -1 << 30, -1 << 30),
    BlockPos::new((1 << 30) - 1, (1 << 30) - 1, (1 << 30) - 1),
);

impl Shape for Border {
    fn bounds(&self) -> Option<Bounds> {
        self.margin.around(self.shape.bounds()?).intersection(SPACE)
    }

    fn contains(&self, pos: BlockPos) -> bool {
        let inside = self.shape.contains(pos);
        let reach = if inside { &self.padding } else { &self.margin };
        SPACE.contains(pos)
            && reach.offsets().any(|offset| self.shape.contains(pos + offset) != inside)
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        if !self.may_touch(section.bounds()) {
            return SectionMask::EMPTY;
        }
        let inside = self.shape.mask(section);
        let padding = self.padding.near_other_side(&*self.shape, section, &inside, true);
        padding | &self.margin.near_other_side(&*self.shape, section, &!inside, false)
    }

    fn may_touch(&self, area: Bounds) -> bool {
        area.intersection(SPACE).is_some_and(|area| {
            self.shape.may_touch(self.margin.around(area))
                && !self.shape.covers(self.padding.around(area))
        })
    }

    fn count_within(&self, area: Bounds) -> u128 {
        sections(self, area).map(|section| count_cells(self.mask(section), section, area)).sum()
    }

    fn is_slow_to_count(&self) -> bool {
        true
    }

    /// It reads the rows within its reach of the section.
    fn mask_cost(&self) -> usize {
        (1 + self.padding.radius().max(self.margin.radius()) as usize / 8).pow(2)
    }
}
