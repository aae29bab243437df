//! The coordinates that are written beside grid lines, in a small bitmap font.

use crate::picture::{Picture, Pixel};

/// A glyph's width and height, in dots.
const GLYPH: [i32; 2] = [5, 7];
/// The dots between a label's text and the edge of its background.
const PADDING: i32 = 2;
const TEXT: Pixel = [255, 255, 255, 255];
const BACKGROUND: Pixel = [20, 24, 32, 200];

/// Writes labels on one picture, and leaves out those that would cover another or not fit.
pub(crate) struct Labels {
    /// The pixels along a dot's edge.
    dot: i32,
    /// The top left and bottom right corner of each label so far.
    taken: Vec<[[i32; 2]; 2]>,
}

impl Labels {
    /// Labels of a size that suits a picture whose longer side has this many pixels.
    pub(crate) fn new(side: usize) -> Self {
        let dot = match side {
            ..512 => 1,
            512..1792 => 2,
            1792..3072 => 3,
            _ => 4,
        };
        Self { dot, taken: Vec::new() }
    }

    /// The width and height of a label, in pixels.
    pub(crate) fn size(&self, text: &str) -> [i32; 2] {
        let width = text.chars().map(advance).sum::<i32>() - 1;
        [width, GLYPH[1]].map(|dots| (dots + 2 * PADDING) * self.dot)
    }

    /// The blocks between grid lines: the least power of two that leaves room for the label of any
    /// of these coordinates.
    pub(crate) fn spacing(&self, coordinates: [i32; 4], pixels_per_block: f64) -> u32 {
        let widths = coordinates.map(|it| self.size(&format!("x {it}"))[0]);
        let pixels = widths.into_iter().fold(0, i32::max) + 12 * self.dot;
        ((f64::from(pixels) / pixels_per_block).ceil() as u32).next_power_of_two()
    }

    /// Writes a label whose top left corner is at that pixel.
    pub(crate) fn write(&mut self, picture: &mut Picture, text: &str, start: [i32; 2]) {
        let (size, limit) = (self.size(text), picture.size());
        let end = [0, 1].map(|axis| start[axis] + size[axis]);
        let fits = (0..2).all(|axis| start[axis] >= 0 && end[axis] <= limit[axis] as i32);
        let overlaps = |[min, max]: &[[i32; 2]; 2]| {
            (0..2).all(|axis| start[axis] <= max[axis] && min[axis] <= end[axis])
        };
        if !fits || self.taken.iter().any(overlaps) {
            return;
        }
        self.taken.push([start, end]);
        picture.fill(start, size, BACKGROUND);
        let mut left = PADDING;
        for character in text.chars() {
            for (y, row) in (PADDING..).zip(glyph(character)) {
                for x in (0..GLYPH[0]).filter(|x| row >> (GLYPH[0] - 1 - x) & 1 == 1) {
                    let at = [start[0] + (left + x) * self.dot, start[1] + y * self.dot];
                    picture.fill(at, [self.dot; 2], TEXT);
                }
            }
            left += advance(character);
        }
    }
}

/// The multiples of `spacing` from `min` to `max`.
pub(crate) fn multiples(spacing: u32, min: i32, max: i32) -> impl Iterator<Item = i32> {
    let first = min + (-min).rem_euclid(spacing as i32);
    (first..=max).step_by(spacing as usize)
}

/// The dots from the start of a character to that of the next.
fn advance(character: char) -> i32 {
    if character == ' ' { 3 } else { GLYPH[0] + 1 }
}

/// A character's rows from the top, each with its leftmost dot in the highest of five bits.
fn glyph(character: char) -> [u8; 7] {
    match character {
        '0' => [0x0e, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0e],
        '1' => [0x04, 0x0c, 0x04, 0x04, 0x04, 0x04, 0x0e],
        '2' => [0x0e, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1f],
        '3' => [0x0e, 0x11, 0x01, 0x06, 0x01, 0x11, 0x0e],
        '4' => [0x02, 0x06, 0x0a, 0x12, 0x1f, 0x02, 0x02],
        '5' => [0x1f, 0x10, 0x1e, 0x01, 0x01, 0x11, 0x0e],
        '6' => [0x06, 0x08, 0x10, 0x1e, 0x11, 0x11, 0x0e],
        '7' => [0x1f, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08],
        '8' => [0x0e, 0x11, 0x11, 0x0e, 0x11, 0x11, 0x0e],
        '9' => [0x0e, 0x11, 0x11, 0x0f, 0x01, 0x02, 0x0c],
        '-' => [0x00, 0x00, 0x00, 0x0f, 0x00, 0x00, 0x00],
        'x' => [0x00, 0x00, 0x11, 0x0a, 0x04, 0x0a, 0x11],
        'y' => [0x00, 0x00, 0x11, 0x0a, 0x04, 0x04, 0x18],
        'z' => [0x00, 0x00, 0x1f, 0x02, 0x04, 0x08, 0x1f],
        _ => [0; 7],
    }
}
