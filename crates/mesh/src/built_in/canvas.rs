//! The drawing operations from which sprites are made.

use crate::bitmap::{Bitmap, Pixel};
use fastrand::Rng;
use glam::Vec2;

/// The pixels along a sprite's side.
const SIDE: f32 = 16.0;

/// What an operation does to a pixel.
#[derive(Clone, Copy)]
pub(super) enum Ink {
    Colour(Pixel),
    /// Multiplies the brightness.
    Shade(f32),
}

impl Ink {
    pub(super) fn shaded(self, factor: f32) -> Self {
        match self {
            Self::Colour(pixel) => Self::Colour(shade(pixel, factor)),
            Self::Shade(own) => Self::Shade(own * factor),
        }
    }
}

/// A sprite that is being drawn. Positions are whole numbers. They wrap around, so that patterns tile.
pub(super) struct Canvas {
    pub(super) image: Bitmap,
    /// The source of all variation. It is seeded, so a sprite is the same in every run.
    pub(super) rng: Rng,
}

impl Canvas {
    pub(super) fn new() -> Self {
        let image = Bitmap::from_fn(SIDE as usize, SIDE as usize, |_, _| [0; 4]);
        Self { image, rng: Rng::with_seed(0) }
    }

    pub(super) fn dot(&mut self, at: Vec2, ink: Ink) {
        let pixel = &mut self.image.pixels[index(at)];
        *pixel = match ink {
            Ink::Colour(colour) => colour,
            Ink::Shade(factor) => shade(*pixel, factor),
        };
    }

    pub(super) fn rect(&mut self, corner: Vec2, size: Vec2, ink: Ink) {
        positions(size).for_each(|at| self.dot(corner + at, ink));
    }

    /// The outline of a rectangle.
    pub(super) fn frame(&mut self, corner: Vec2, size: Vec2, ink: Ink) {
        let is_edge = |at: &Vec2| at.min_element() == 0.0 || (size - *at).min_element() == 1.0;
        positions(size).filter(is_edge).for_each(|at| self.dot(corner + at, ink));
    }

    /// The ellipse that fills a rectangle.
    pub(super) fn oval(&mut self, corner: Vec2, size: Vec2, ink: Ink) {
        let radius = size / 2.0;
        let is_inside = |at: &Vec2| ((at + 0.5 - radius) / radius).length() < 0.94;
        positions(size).filter(is_inside).for_each(|at| self.dot(corner + at, ink));
    }

    pub(super) fn line(&mut self, from: Vec2, to: Vec2, ink: Ink) {
        let steps = (to - from).abs().max_element();
        for step in 0..=steps as usize {
            let at = from.lerp(to, step as f32 / steps.max(1.0));
            self.dot(at.round(), ink);
        }
    }

    /// Replaces the right half with the mirror image of the left.
    pub(super) fn mirror(&mut self) {
        for at in positions(Vec2::new(SIDE / 2.0, SIDE)) {
            self.image.pixels[index(at.with_x(SIDE - 1.0 - at.x))] = self.image.pixels[index(at)];
        }
    }

    /// Varies the brightness by up to `amount`, in patches of this size whose rows are staggered.
    pub(super) fn noise(&mut self, amount: f32, size: Vec2) {
        let is_upright = size.y > size.x;
        let (along, across) = if is_upright { (Vec2::Y, Vec2::X) } else { (Vec2::X, Vec2::Y) };
        for row in steps(size.min_element()) {
            let offset = self.coordinate();
            for start in steps(size.max_element()) {
                let tone = self.tone(amount);
                let size = size.min(along * (SIDE - start) + across * (SIDE - row));
                self.rect(along * (start + offset) + across * row, size, Ink::Shade(tone));
            }
        }
    }

    /// Scatters rectangles evenly but irregularly.
    pub(super) fn speckle(&mut self, count: usize, size: Vec2, ink: Ink) {
        for at in self.spread(count) {
            let tone = self.tone(0.06);
            self.rect(at, size, ink.shaded(tone));
        }
    }

    /// Scatters small lumps, which are lit from the top left.
    pub(super) fn lumps(&mut self, count: usize, ink: Ink) {
        for at in self.spread(count) {
            let width = f32::from(self.rng.u8(2..=3));
            self.rect(at + Vec2::new(1.0, 2.0), Vec2::new(width, 1.0), Ink::Shade(0.78));
            self.rect(at + 1.0, Vec2::new(width, 1.0), ink.shaded(0.82));
            self.rect(at, Vec2::new(width, 1.0), ink);
            self.dot(at + Vec2::Y, ink);
            self.dot(at, ink.shaded(1.25));
        }
    }

    /// Divides the sprite into bricks with mortar below and to the right. Every other row is moved
    /// by `offset`.
    pub(super) fn bricks(&mut self, size: Vec2, offset: f32, mortar: Ink) {
        for brick in positions(SIDE / size) {
            let corner = brick * size + Vec2::X * (brick.y % 2.0 * offset);
            let tone = self.tone(0.05);
            self.rect(corner, size - 1.0, Ink::Shade(tone));
            self.rect(corner, Vec2::new(size.x - 1.0, 1.0), Ink::Shade(1.08));
            self.rect(corner + Vec2::Y * (size.y - 1.0), size.with_y(1.0), mortar);
            self.rect(corner + Vec2::X * (size.x - 1.0), Vec2::new(1.0, size.y - 1.0), mortar);
        }
    }

    /// Divides the sprite into rounded stones with gaps between them.
    pub(super) fn stones(&mut self, count: usize, gap: Ink) {
        let centres = self.spread(count);
        let tones = Vec::from_iter(centres.iter().map(|_| self.tone(0.1)));
        let stone =
            |at| (0..count).min_by_key(|&it| wrapped_distance(at, centres[it])).unwrap_or(0);
        let stones = Vec::from_iter(positions(Vec2::splat(SIDE)).map(stone));
        for at in positions(Vec2::splat(SIDE)) {
            let own = stones[index(at)];
            let ends = |step| stones[index(at + step)] != own;
            let ink = match ends(Vec2::X) || ends(Vec2::Y) {
                true => gap,
                false => Ink::Shade(tones[own] * if ends(Vec2::NEG_Y) { 1.12 } else { 1.0 }),
            };
            self.dot(at, ink);
        }
    }

    /// Draws blades of grass that lean outwards, and are lighter at the tip.
    pub(super) fn blades(&mut self, count: i32, shortest: i32, tallest: i32, ink: Ink) {
        for blade in 0..count {
            let foot = 2.0 + 11.0 * blade as f32 / (count - 1).max(1) as f32;
            let height = self.rng.i32(shortest..=tallest);
            let lean = (foot - 7.5) * 0.3 + self.rng.f32() * 3.0 - 1.5;
            let tone = self.tone(0.12);
            for step in 0..height {
                let share = step as f32 / height as f32;
                let x = (foot + lean * share * share).round();
                let at = Vec2::new(x.clamp(0.0, SIDE - 1.0), SIDE - 1.0 - step as f32);
                self.dot(at, ink.shaded(tone * (0.86 + 0.28 * share)));
            }
        }
    }

    /// Draws a part of `texture`, given from 0 to 1, over a rectangle. A negative size flips it.
    pub(super) fn copy(&mut self, texture: &Bitmap, part: [Vec2; 2], corner: Vec2, size: Vec2) {
        for at in positions(size) {
            let source = part[0] + part[1] * (at + 0.5) / size;
            let [red, green, blue, alpha] = texture.sample(source.x, source.y);
            if alpha >= 128 {
                self.dot(corner + at, Ink::Colour([red, green, blue, 255]));
            }
        }
    }

    fn coordinate(&mut self) -> f32 {
        self.rng.u8(0..SIDE as u8).into()
    }

    /// One of five brightness factors within `amount` of 1. Few tones look drawn, and many noisy.
    fn tone(&mut self, amount: f32) -> f32 {
        1.0 + amount * (self.rng.i32(-1..=1) + self.rng.i32(-1..=1)) as f32 / 2.0
    }

    /// Random positions that keep apart: each is the best of a few candidates.
    fn spread(&mut self, count: usize) -> Vec<Vec2> {
        let mut chosen: Vec<Vec2> = Vec::new();
        for _ in 0..count {
            let candidates = [(); 4].map(|()| [(); 2].map(|()| self.coordinate()).into());
            let room = |&at: &Vec2| chosen.iter().map(|&other| wrapped_distance(at, other)).min();
            chosen.extend(candidates.into_iter().max_by_key(room));
        }
        chosen
    }
}

fn positions(size: Vec2) -> impl Iterator<Item = Vec2> {
    let row = move |y: u8| (0..size.x as u8).map(move |x| Vec2::new(x.into(), y.into()));
    (0..size.y as u8).flat_map(row)
}

/// The coordinates across a sprite that lie this far apart.
fn steps(step: f32) -> impl Iterator<Item = f32> {
    (0..SIDE as u8).step_by(step as usize).map(f32::from)
}

fn index(at: Vec2) -> usize {
    (at.y.rem_euclid(SIDE) * SIDE + at.x.rem_euclid(SIDE)) as usize
}

/// The squared distance between two positions on a sprite that repeats.
fn wrapped_distance(a: Vec2, b: Vec2) -> i32 {
    let apart = (a - b).abs();
    apart.min(SIDE - apart).length_squared() as i32
}

/// Adds a little as well as multiplying, so that patterns show on nearly black blocks too.
fn shade([red, green, blue, alpha]: Pixel, factor: f32) -> Pixel {
    let channel = |value| ((f32::from(value) + 20.0) * factor - 20.0).round() as u8;
    [channel(red), channel(green), channel(blue), alpha]
}
