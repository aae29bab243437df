//! The grid lines of an isometric view.
//!
//! Lines of x and z run over the surface and down the two near sides, where their labels are.
//! Where there are no blocks they lie on the floor. Lines of y run along those two sides.

use super::shade::{Hit, Seen};
use super::volume::Volume;
use crate::labels::{Labels, multiples};
use crate::picture::Picture;
use chunkwright_geom::Bounds;
use glam::Vec3;

/// A line's colour and opacity on most blocks, on bright ones such as snow, and on the empty floor.
const ON_BLOCKS: (Vec3, f32) = (Vec3::ONE, 0.6);
const ON_BRIGHT_BLOCKS: (Vec3, f32) = (Vec3::ZERO, 0.8);
const ON_FLOOR: (Vec3, f32) = (Vec3::splat(0.25), 0.8);

pub(super) struct GridLines<'a> {
    volume: &'a Volume,
    labels: Labels,
    /// The pixels along a cell's edge.
    scale: f32,
    /// The blocks between lines of x or z, and between those of y.
    spacing: u32,
    y_spacing: u32,
    /// Half of a line's width, in blocks.
    reach: f64,
    /// The lowest layer of cells that holds a block.
    floor: f32,
}

impl<'a> GridLines<'a> {
    /// `side` is the length of the picture's longer side in pixels.
    pub(super) fn new(volume: &'a Volume, scale: usize, side: usize) -> Self {
        let (Bounds { min, max }, labels) = (volume.bounds(), Labels::new(side));
        let pixels_per_block = scale as f64 / volume.step as f64;
        let label_height = f64::from(labels.size("y")[1]);
        Self {
            volume,
            scale: scale as f32,
            spacing: labels.spacing([min.x, max.x, min.z, max.z], pixels_per_block),
            y_spacing: ((2.0 * label_height / pixels_per_block).ceil() as u32).next_power_of_two(),
            reach: (0.5 + label_height / 64.0) / pixels_per_block,
            floor: volume.lowest_layer() as f32,
            labels,
        }
    }

    /// The rows of pixels that the labels need below the blocks.
    pub(super) fn margin(&self) -> usize {
        self.labels.size("x")[1] as usize + 2
    }

    /// Adds any line that the ray through `origin` meets to what it has seen.
    pub(super) fn shade(&self, origin: Vec3, seen: &mut Seen) {
        let [width, depth] = self.volume.footprint();
        let (hit, (colour, opacity)) = match seen.surface {
            Some(hit) if seen.light.y > 0.6 => (hit, ON_BRIGHT_BLOCKS),
            Some(hit) => (hit, ON_BLOCKS),
            None => (Hit { point: origin + (self.floor - origin.y), axis: 1 }, ON_FLOOR),
        };
        let Hit { point, axis } = hit;
        let is_inside =
            (-0.01..width + 0.01).contains(&point.x) && (-0.01..depth + 0.01).contains(&point.z);
        let is_near_side = axis != 1 && (point.x > width - 0.01 || point.z > depth - 0.01);
        let at = self.volume.to_world(point);
        let is_on = |axis: usize, spacing: u32| {
            (at[axis] + self.reach).rem_euclid(spacing.into()) < 2.0 * self.reach
        };
        // A face has one coordinate all over, so it shows no line of that one.
        let facing = self.world_axis(axis);
        let is_line = [0, 2].into_iter().any(|axis| axis != facing && is_on(axis, self.spacing))
            || is_near_side && is_on(1, self.y_spacing);
        if is_inside && is_line {
            seen.light = seen.light.lerp(colour, opacity);
            seen.coverage += (1.0 - seen.coverage) * opacity;
        }
    }

    /// Writes the coordinates. `top` is how far down the projection the picture starts.
    pub(super) fn label(mut self, picture: &mut Picture, top: f32) {
        let (volume, scale) = (self.volume, self.scale);
        let ([width, depth], Bounds { min, max }) = (volume.footprint(), volume.bounds());
        let pixel = |Vec3 { x, y, z }| {
            [x - z + depth, (x + z) / 2.0 - y - top].map(|it| (it * scale) as i32)
        };
        let corners = [min, max].map(|it| it.to_array());
        // The cell coordinates of the point at which one world coordinate has this value.
        let cells_at = |axis: usize, value: i32| {
            let mut point = corners[0].map(f64::from);
            point[axis] = value.into();
            volume.to_cells(point)
        };
        for side in [0, 2] {
            let axis = self.world_axis(side);
            for value in multiples(self.spacing, corners[0][axis], corners[1][axis]) {
                let text = format!("{} {value}", if axis == 0 { 'x' } else { 'z' });
                let mut foot = Vec3::new(width, self.floor, depth);
                foot[side] = cells_at(axis, value)[side];
                let ([x, y], [length, _]) = (pixel(foot), self.labels.size(&text));
                // Labels hang below the floor's edge, on the side away from the blocks.
                let left = if side == 0 { x - length - 1 } else { x + 1 };
                let left = left.min(picture.width as i32 - length).max(0);
                self.labels.write(picture, &text, [left, y + 1]);
            }
        }
        for value in multiples(self.y_spacing, min.y, max.y) {
            let (text, level) = (format!("y {value}"), cells_at(1, value).y);
            let Some(start) = self.start_of_level(level) else { continue };
            let ([x, y], [length, height]) = (pixel(start), self.labels.size(&text));
            self.labels.write(picture, &text, [(x - length - 1).max(0), y - height - 1]);
        }
        picture.grid_spacing = Some(self.spacing);
    }

    /// The leftmost point at which the line of a height shows on the near sides, if it does.
    fn start_of_level(&self, y: f32) -> Option<Vec3> {
        let [width, depth] = self.volume.footprint().map(|it| it as i32);
        // Each cell along those sides, with its left corner.
        let left = (0..width).map(|x| ([x, depth - 1], [x, depth]));
        let right = (0..depth).rev().map(|z| ([width - 1, z], [width, z + 1]));
        let is_block = |[x, z]: [i32; 2]| self.volume.look([x, y as i32, z]).is_visible();
        let (_, [x, z]) = left.chain(right).find(|&(cell, _)| is_block(cell))?;
        Some(Vec3::new(x as f32, y, z as f32))
    }

    /// The axis of the world that lies along this one of the turned volume.
    fn world_axis(&self, axis: usize) -> usize {
        if self.volume.angle.swaps_axes() { 2 - axis } else { axis }
    }
}
