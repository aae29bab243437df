//! Finding the blocks of a section that are within a distance of a block on the other side of a
//! shape's border.

use std::ops::RangeInclusive;

use crate::error::check_factor;
use crate::{Axis, BlockPos, Bounds, SHELL_LIMIT, SectionMask, SectionPos, Shape, ShapeError};

/// The offsets within a ball, or within some of its layers.
#[derive(Debug)]
pub(super) struct Reach {
    /// The box around the offsets.
    extent: Bounds,
    /// At index `n`, the y and z of each row that reaches exactly `n` blocks to both sides along x.
    rows: Vec<Vec<(i32, i32)>>,
}

impl Reach {
    pub(super) fn ball(radius: f64) -> Result<Self, ShapeError> {
        if check_factor(radius)? > f64::from(SHELL_LIMIT) {
            return Err(ShapeError::TooThick(radius.ceil() as u32));
        }
        let whole = radius as i32;
        Ok(Self::of_square((radius * radius) as i32, -whole..=whole))
    }

    pub(super) fn new(radius: i32, layers: RangeInclusive<i32>) -> Self {
        Self::of_square(radius * radius, layers)
    }

    /// The offsets in these layers whose squared length is at most `square`.
    fn of_square(square: i32, layers: RangeInclusive<i32>) -> Self {
        let radius = square.isqrt();
        let corner = |sign: i32, y: i32| BlockPos::new(sign * radius, y, sign * radius);
        let extent = Bounds::new(corner(-1, *layers.start()), corner(1, *layers.end()));
        let mut rows = vec![Vec::new(); radius as usize + 1];
        for y in layers {
            for z in -radius..=radius {
                if let Some(width) = (square - y * y - z * z).checked_isqrt() {
                    rows[width as usize].push((y, z));
                }
            }
        }
        Self { extent, rows }
    }

    pub(super) fn radius(&self) -> i32 {
        self.extent.max.x
    }

    pub(super) fn offsets(&self) -> impl Iterator<Item = BlockPos> {
        self.rows.iter().zip(0..).flat_map(|(rows, width)| {
            rows.iter()
                .flat_map(move |&(y, z)| (-width..=width).map(move |x| BlockPos::new(x, y, z)))
        })
    }

    /// The box around all that the blocks of `area` reach.
    pub(super) fn around(&self, area: Bounds) -> Bounds {
        Bounds { min: area.min + self.extent.min, max: area.max + self.extent.max }
    }

    /// The blocks of `area` that reach nothing outside it.
    pub(super) fn inside(&self, area: Bounds) -> Option<Bounds> {
        Bounds::between(area.min - self.extent.min, area.max - self.extent.max)
    }

    /// Those of `cells` that reach a block on the other side of the shape's border. They all lie
    /// inside the shape if `inside` is true, and else all outside.
    pub(super) fn near_other_side(
        &self,
        shape: &dyn Shape,
        section: SectionPos,
        cells: &SectionMask,
        inside: bool,
    ) -> SectionMask {
        let Some(asked) = cells.bounds(section).filter(|_| self.radius() > 0) else {
            return SectionMask::EMPTY;
        };
        if self.all_reach_one_block(shape, asked, inside) {
            return cells.clone();
        }

        // Only the layers that hold cells are worked on, but each of them whole.
        let whole = section.bounds();
        let layers = Bounds {
            min: whole.min.with(Axis::Y, asked.min.y),
            max: whole.max.with(Axis::Y, asked.max.y),
        };
        let area = self.around(layers);
        let depth = area.size()[2] as usize;
        let mut others = OtherSide::read(shape, area, self.radius(), inside);
        let mut near = [[0u16; 16]; 16];
        let near_layers = &mut near[(asked.min.y & 15) as usize..=(asked.max.y & 15) as usize];
        for (rows, width) in self.rows.iter().zip(0..) {
            if width > 0 {
                others.widen(width);
            }
            for &(y, z) in rows {
                let start =
                    (y - self.extent.min.y) as usize * depth + (z - self.extent.min.z) as usize;
                for (index, layer) in near_layers.iter_mut().enumerate() {
                    let source = &others.rows[start + index * depth..][..16];
                    for z in 0..16 {
                        layer[z] |= source[z];
                    }
                }
            }
        }
        let mut mask = SectionMask::EMPTY;
        near.as_flattened().iter().enumerate().for_each(|(row, &bits)| mask.add_row(row, bits));
        mask & cells
    }

    /// Tests a few blocks that are in reach of all of `area`. In a thick shell that decides most
    /// sections.
    fn all_reach_one_block(&self, shape: &dyn Shape, area: Bounds, inside: bool) -> bool {
        let half_diagonal = area.max.seen_from(area.min).length() / 2.0;
        // Rounding to a block moves a point by less than 1.
        let spare = f64::from(self.radius()) - half_diagonal - 1.0;
        if spare < 0.0 || self.extent.size()[1] != self.extent.size()[0] {
            return false;
        }
        let origin = BlockPos::default();
        let middle = (area.min.vector() + area.max.vector()) / 2.0;
        Bounds::new(origin, origin).grown(1).positions().any(|way| {
            let point = middle + way.vector().normalize_or_zero() * spare;
            shape.contains(BlockPos::nearest(point)) != inside
        })
    }
}

/// The blocks on the other side of the border, for each row around a section.
struct OtherSide {
    /// The section's 16 columns that lie within the width reached so far of such a block in that row.
    rows: Vec<u16>,
    /// How far the nearest such block lies beyond the section, to the west and to the east.
    beyond: Vec<[u8; 2]>,
}

impl OtherSide {
    /// Reads `area`, which reaches `radius` blocks beyond a section on both sides along x.
    fn read(shape: &dyn Shape, area: Bounds, radius: i32, inside: bool) -> Self {
        let flip = if inside { u64::MAX } else { 0 };
        // Bits past the radius are arbitrary, but a distance past it is never used.
        let beyond = |west: u64, east: u64| {
            [
                ((west ^ flip) << (64 - radius)).leading_zeros() as u8 + 1,
                (east ^ flip).trailing_zeros() as u8 + 1,
            ]
        };
        let own = |row: u64| (row ^ flip) as u16;
        if area.size()[0] <= u64::BITS {
            let rows = shape.rows(area);
            return Self {
                beyond: rows.iter().map(|&row| beyond(row, row >> (radius + 16))).collect(),
                rows: rows.iter().map(|&row| own(row >> radius)).collect(),
            };
        }
        let [west, middle, east] =
            [(0, radius), (radius, 16), (radius + 16, radius)].map(|(skip, width)| {
                let min = area.min.offset(skip, 0, 0);
                shape.rows(Bounds { min, max: area.max.with(Axis::X, min.x + width - 1) })
            });
        Self {
            beyond: west.into_iter().zip(east).map(|(west, east)| beyond(west, east)).collect(),
            rows: middle.into_iter().map(own).collect(),
        }
    }

    /// Extends the reach along x from `width - 1` to `width`.
    fn widen(&mut self, width: u8) {
        for (row, &[west, east]) in self.rows.iter_mut().zip(&self.beyond) {
            *row |=
                *row << 1 | *row >> 1 | u16::from(west == width) | u16::from(east == width) << 15;
        }
    }
}
