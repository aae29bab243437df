//! The isometric view. A block's corner at x, y, z lies `x - z` to the right and `(x + z) / 2 - y`
//! down, times the scale, once the blocks are turned to the angle. Each pixel is found by casting rays into the blocks.

mod grid_lines;
mod shade;
mod thumbnail;
mod volume;

pub use thumbnail::thumbnail;

use crate::picture::{Picture, Pixel, fit, pixel};
use crate::{Angle, DrawOptions, MAX_SIDE, Result, Subject};
use chunkwright_world::Progress;
use glam::Vec3;
use grid_lines::GridLines;
use rayon::prelude::*;
use volume::Volume;

/// Where a pixel's rays go through it. None runs along an edge of a block.
const SAMPLES: [[f32; 2]; 4] = [[0.37, 0.13], [0.87, 0.38], [0.13, 0.62], [0.63, 0.87]];

/// The pixels that small subjects are enlarged towards.
const PREFERRED_SIDE: usize = 2048;

pub(crate) fn draw(
    subject: &Subject<'_>,
    angle: Angle,
    options: DrawOptions,
    progress: &Progress,
) -> Result<Picture> {
    draw_volume(&Volume::read(subject, angle, progress)?, options, PREFERRED_SIDE, progress)
}

/// Unless `options` have a scale, the picture's longer side grows towards `preferred_side`.
fn draw_volume(
    volume: &Volume,
    options: DrawOptions,
    preferred_side: usize,
    progress: &Progress,
) -> Result<Picture> {
    let (across, [_, depth]) = (volume.grid.width + volume.grid.depth, volume.footprint());
    let [mut top, mut bottom] = volume.extent_down();
    if options.grid {
        // The whole floor is shown, since the labels lie along its edges.
        let far_corner = -(volume.lowest_layer() as f32);
        (top, bottom) = (top.min(far_corner), far_corner + across as f32 / 2.0);
    }
    let down = (bottom - top).ceil() as usize;
    let scale = fit(across.max(down), options.scale, volume.step, preferred_side);
    let lines = options.grid.then(|| GridLines::new(volume, scale, across.max(down) * scale));
    let margin = lines.as_ref().map_or(0, GridLines::margin);
    let (width, height) = (across * scale, MAX_SIDE.min(down * scale + margin));

    let mut pixels = vec![Pixel::default(); width * height];
    pixels.par_chunks_mut(width).enumerate().try_for_each(|(row, pixels)| {
        for (column, place) in pixels.iter_mut().enumerate() {
            let (mut light, mut coverage) = (Vec3::ZERO, 0.0);
            for [dx, dy] in SAMPLES {
                let right = (column as f32 + dx) / scale as f32 - depth;
                let down = (row as f32 + dy) / scale as f32 + top;
                let origin = Vec3::new(right / 2.0, -down, -right / 2.0);
                let mut seen = shade::see(volume, origin);
                if let Some(lines) = &lines {
                    lines.shade(origin, &mut seen);
                }
                (light, coverage) = (light + seen.light, coverage + seen.coverage);
            }
            *place = pixel(light / SAMPLES.len() as f32, coverage / SAMPLES.len() as f32);
        }
        progress.check()
    })?;
    let mut picture = Picture {
        width,
        pixels,
        scale: [scale, volume.step],
        unusable: volume.grid.unusable,
        view: options.view,
        corner: volume.to_world(Vec3::new(0.0, depth / 2.0 - top, depth)).into(),
        bounds: volume.bounds(),
        grid_spacing: None,
    };
    if let Some(lines) = lines {
        lines.label(&mut picture, top);
    }
    Ok(picture)
}
