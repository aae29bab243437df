//! The grid lines of a map.

use crate::labels::{Labels, multiples};
use crate::picture::{Picture, Pixel};
use chunkwright_geom::Bounds;

const LINE: Pixel = [255, 255, 255, 170];
/// Runs beside each line, so that it shows on snow and on a white page too.
const SHADOW: Pixel = [0, 0, 0, 90];

/// Draws a line along the west or north side of the blocks at every so many coordinates, with
/// labels at the top and left of the map. `corner` is the x and z at which the map starts.
pub(crate) fn draw(picture: &mut Picture, corner: [i32; 2]) {
    let (Bounds { min, max }, scale) = (picture.bounds, picture.scale());
    let [width, height] = picture.size().map(|it| it as i32);
    let mut labels = Labels::new(width.max(height) as usize);
    let spacing = labels.spacing([min.x, max.x, min.z, max.z], scale);
    let lines = |start: i32, end: i32| {
        let with_pixel = |at: i32| (at, (f64::from(at - start) * scale) as i32);
        Vec::from_iter(multiples(spacing, start, end).map(with_pixel))
    };
    let (columns, rows) = (lines(corner[0], max.x), lines(corner[1], max.z));
    for (offset, colour) in [(-1, SHADOW), (0, LINE)] {
        columns.iter().for_each(|(_, x)| picture.fill([x + offset, 0], [1, height], colour));
        rows.iter().for_each(|(_, y)| picture.fill([0, y + offset], [width, 1], colour));
    }
    for (x, pixel) in columns {
        labels.write(picture, &format!("x {x}"), [pixel + 1, 0]);
    }
    for (z, pixel) in rows {
        let text = format!("z {z}");
        // The top of the map belongs to the labels of x.
        let below_top = labels.size(&text)[1] + 1;
        labels.write(picture, &text, [0, below_top.max(pixel + 1)]);
    }
    picture.grid_spacing = Some(spacing);
}
