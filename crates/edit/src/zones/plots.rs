//! The grid of plots in the overworld.

use chunkwright_geom::{BlockPos, Bounds, Height};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::RangeInclusive;

/// Square plots with roads between them. Two roads cross at x = 0, z = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlotGrid {
    /// The side of a plot.
    pub size: u16,
    /// The blocks between two plots. The outermost of them are the plots' borders.
    pub road: u16,
}

/// A plot's place in the grid. Plot 0;0 lies south-east of the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plot {
    /// Counted eastward.
    pub x: i32,
    /// Counted southward.
    pub z: i32,
}

impl PlotGrid {
    /// Plots and roads that repeat every three chunks, so that no two plots share a chunk.
    pub const DEFAULT: Self = Self { size: 41, road: 7 };
    /// The sizes that a plot may have.
    pub const SIZES: RangeInclusive<u16> = 4..=1024;
    /// The widths that a road may have.
    pub const ROADS: RangeInclusive<u16> = 3..=64;

    /// The plot that holds a column, unless that is part of a road.
    pub fn plot_at(self, x: i32, z: i32) -> Option<Plot> {
        let [(x, across), (z, along)] = [x, z].map(|it| self.split(it));
        (across.max(along) < self.size.into()).then_some(Plot { x, z })
    }

    /// Whether a column is part of a road, and touches a plot by a side or a corner.
    pub fn is_border(self, x: i32, z: i32) -> bool {
        let is_near = |it: i32| self.split(it + 1).1 < i32::from(self.size) + 2;
        is_near(x) && is_near(z) && self.plot_at(x, z).is_none()
    }

    /// The blocks of a plot.
    pub fn bounds(self, Plot { x, z }: Plot, height: Height) -> Bounds {
        let ([x, z], last) =
            ([x, z].map(|it| it * self.pitch() + self.start()), i32::from(self.size) - 1);
        Bounds::new(
            BlockPos::new(x, height.min_y, z),
            BlockPos::new(x + last, height.max_y, z + last),
        )
    }

    pub(super) fn is_valid(self) -> bool {
        Self::SIZES.contains(&self.size) && Self::ROADS.contains(&self.road)
    }

    /// The number of the plot that starts at or before a coordinate, and the distance from its start.
    fn split(self, coordinate: i32) -> (i32, i32) {
        let shifted = coordinate - self.start();
        (shifted.div_euclid(self.pitch()), shifted.rem_euclid(self.pitch()))
    }

    fn pitch(self) -> i32 {
        i32::from(self.size) + i32::from(self.road)
    }

    fn start(self) -> i32 {
        (i32::from(self.road) + 1) / 2
    }
}

impl Plot {
    /// The name of its zone, once it is claimed.
    pub fn zone_name(self) -> String {
        format!("plot_{}_{}", self.x, self.z)
    }

    /// All plots, in rings around the origin.
    pub fn outward() -> impl Iterator<Item = Self> {
        (0..).flat_map(|ring: i32| {
            let (low, high) = (-1 - ring, ring);
            let row = move |z| (low..=high).rev().map(move |x| Self { x, z });
            let square = (low..=high).rev().flat_map(row);
            square.filter(move |it| [it.x, it.z].iter().any(|&along| along == low || along == high))
        })
    }
}

/// As PlotSquared writes it, such as `-1;2`.
impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{};{}", self.x, self.z)
    }
}
