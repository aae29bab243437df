//! Draws that rise from one end of a box to the other.

use chunkwright_geom::{Axis, Bounds, Direction, SECTION_VOLUME, SectionPos, Seed};

use crate::Draws;

/// The way that a gradient runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientAxis {
    /// From one side of the box to the side in this direction.
    Towards(Direction),
    /// From the box's centre to the ends of its longest axis.
    Radial,
}

/// Bands across a box, which are mixed at random where they meet.
#[derive(Clone, Copy, Debug)]
pub struct Gradient {
    /// The way that it runs.
    pub axis: GradientAxis,
    /// The width of each join in blocks. Without one, it follows the narrowest band.
    pub blur: Option<f64>,
}

impl Gradient {
    /// The default width of a join, as a share of the narrowest band.
    const DEFAULT_BLUR: f64 = 0.75;

    /// The draws of a section. `narrowest` is the narrowest band's share of the whole.
    pub fn draws(self, seed: Seed, section: SectionPos, bounds: Bounds, narrowest: f64) -> Draws {
        let size = bounds.size().map(f64::from);
        let length = match self.axis {
            GradientAxis::Towards(direction) => size[direction.axis() as usize],
            GradientAxis::Radial => size.into_iter().fold(0.0, f64::max) / 2.0,
        };
        let blur = self.blur.map_or(narrowest * Self::DEFAULT_BLUR, |blocks| blocks / length);
        // The centre of each layer of cells, from the centre of the box, as a share of the length.
        let [xs, ys, zs] = Axis::ALL.map(|axis| -> [f64; 16] {
            let ends = f64::from(bounds.min.along(axis)) + f64::from(bounds.max.along(axis));
            let first = f64::from(section.origin().along(axis)) - ends / 2.0;
            std::array::from_fn(|layer| (first + layer as f64) / length)
        });
        let mut draws = [0; SECTION_VOLUME];
        seed.section(section, &mut draws);
        for (row, draws) in draws.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let (y, z) = (ys[row / 16], zs[row % 16]);
            let places = match self.axis {
                GradientAxis::Towards(direction) => {
                    let [east, up, south] = direction.offset().to_array().map(f64::from);
                    xs.map(|x| 0.5 + x * east + y * up + z * south)
                }
                GradientAxis::Radial => xs.map(|x| (x * x + y * y + z * z).sqrt()),
            };
            for (draw, place) in draws.iter_mut().zip(places) {
                const RANGE: f64 = u32::MAX as f64;
                // The cast clamps what lies beyond either end.
                *draw = (place * RANGE + (f64::from(*draw) - RANGE / 2.0) * blur) as u32;
            }
        }
        draws
    }
}
