//! Small pictures of single blocks, as in the game's inventory.

use crate::bitmap::Pixel;
use crate::element::{Element, Face, ModelBuilder, Orientation, rotation};
use crate::{BiomeTints, Bitmap, Look, Quad, Tint};
use chunkwright_blocks::{Biome, BlockState, bare};
use glam::{Affine3A, Mat2, Mat3, Vec2, Vec3};

/// The pixels along a picture's side.
const SIDE: usize = 64;

/// Pictures are drawn this much larger and then shrunk, which smooths their edges.
const OVERSAMPLING: usize = 3;

/// The height of a whole block in the picture, in blocks, with a margin.
const BLOCK_HEIGHT: f32 = 1.62;

/// How much larger than their true size small things are drawn at most.
const MAX_ZOOM: f32 = 1.5;

impl Look {
    /// A picture of 64 by 64 pixels with a clear background, in the tints of the plains. Fluids
    /// are cubes, and invisible blocks are outlines of one.
    pub fn picture(&self, state: BlockState) -> Bitmap {
        let quads = self.pictured_quads(state);
        let tints = self.biome_tints(Biome::named("plains"));
        let side = SIDE * OVERSAMPLING;
        let mut canvas = Canvas {
            look: self,
            tints,
            bitmap: Bitmap::from_fn(side, side, |_, _| [0; 4]),
            depths: vec![f32::INFINITY; side * side],
        };
        if is_flat(&quads) {
            canvas.draw_flat(&quads[0]);
        } else {
            // The high side of stairs is the one that they face, and would hide the step.
            let is_stairs = state.kind().name().ends_with("_stairs");
            let faces_away = matches!(state.get("facing"), Some("south" | "west"));
            canvas.draw_model(&quads, if is_stairs != faces_away { 135.0 } else { -45.0 });
        }
        canvas.bitmap.resized(SIDE)
    }

    fn pictured_quads(&self, state: BlockState) -> Vec<Quad> {
        let (model, sprites) = (self.model(typical(state)), self.sprites());
        let (sprite, tint) = match bare(state.kind().name()) {
            _ if !model.quads.is_empty() => return model.quads.clone(),
            "water" | "bubble_column" => (sprites.water_still, Tint::Water),
            "lava" => (sprites.lava_still, Tint::None),
            _ => (sprites.outline, Tint::None),
        };
        let cube = Element {
            from: Vec3::ZERO,
            to: Vec3::splat(16.0),
            transform: Affine3A::IDENTITY,
            faces: [Some(Face { sprite, is_tinted: true, ..Face::default() }); 6],
            shade_as: None,
            emission: 0.0,
        };
        let mut builder = ModelBuilder::new(self.atlas(), tint);
        builder.add(&cube, Orientation::default());
        builder.quads
    }
}

/// A block's default state often shows little: a fence is only a post, a crop a seedling, and a
/// tall flower its stalk. This gives a state that is easier to recognise.
fn typical(state: BlockState) -> BlockState {
    const VALUES: [(&str, &[&str]); 5] = [
        ("east", &["true", "low", "side"]),
        ("west", &["true", "low", "side"]),
        ("age", &["7", "4", "3", "2"]),
        ("half", &["upper"]),
        ("part", &["head"]),
    ];
    let with = |state: BlockState, (key, values): (&str, &[&str])| {
        values.iter().find_map(|value| state.with(key, value)).unwrap_or(state)
    };
    if state == state.kind().default_state() { VALUES.into_iter().fold(state, with) } else { state }
}

/// Whether the model is sheets of one whole sprite, such as a flower, a ladder or a rail.
fn is_flat(quads: &[Quad]) -> bool {
    let is_sheet = |quad: &Quad| {
        let is_back = |other: &&Quad| other.corners.iter().all(|it| quad.corners.contains(it));
        let span = (Vec2::from(quad.uv[0]) - Vec2::from(quad.uv[2])).abs();
        span.min_element() > 0.9 && quads.iter().filter(is_back).count() == 2
    };
    quads.len() <= 8 && quads.iter().all(|quad| quad.sprite == quads[0].sprite && is_sheet(quad))
}

struct Canvas<'a> {
    look: &'a Look,
    tints: BiomeTints,
    bitmap: Bitmap,
    depths: Vec<f32>,
}

impl Canvas<'_> {
    fn draw_flat(&mut self, quad: &Quad) {
        let side = self.bitmap.width as f32;
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
        let quad = Quad { uv: corners, shade: 1.0, ..*quad };
        self.draw_quad(&quad, corners.map(|it| (Vec2::from(it) * side).extend(0.0)));
    }

    /// Draws the model from above, after turning it by `degrees`. Unturned, its north side is seen.
    fn draw_model(&mut self, quads: &[Quad], degrees: f32) {
        // On the canvas x runs to the right, y down, and z away from the viewer.
        let view = Mat3::from_diagonal(Vec3::new(-1.0, -1.0, 1.0))
            * rotation(Vec3::X * 30.0)
            * rotation(Vec3::Y * degrees);
        let seen = |quad: &Quad| quad.corners.map(|corner| view * Vec3::from(corner));
        let (min, max) = bounds(quads.iter().flat_map(seen));
        let extent = ((max - min).max_element() * 1.03).max(BLOCK_HEIGHT / MAX_ZOOM);
        // Slabs and carpets keep the scale of whole blocks.
        let extent = if (max - min).x > 1.3 { extent.max(BLOCK_HEIGHT) } else { extent };
        let (side, middle) = (self.bitmap.width as f32, min.midpoint(max).extend(0.0));
        let placed = |quad| seen(quad).map(|corner| ((corner - middle) / extent + 0.5) * side);

        let mut placed = Vec::from_iter(quads.iter().map(|quad| (quad, placed(quad))));
        // Blended quads come last, and the farthest first.
        let order = |(quad, corners): &(&Quad, [Vec3; 4])| match quad.is_translucent {
            true => -(corners[0].z + corners[2].z),
            false => f32::NEG_INFINITY,
        };
        placed.sort_by(|a, b| order(a).total_cmp(&order(b)));
        placed.into_iter().for_each(|(quad, corners)| self.draw_quad(quad, corners));
    }

    /// A quad is a parallelogram on the canvas, since the view has no perspective.
    fn draw_quad(&mut self, quad: &Quad, corners: [Vec3; 4]) {
        let (down, across) = (corners[1] - corners[0], corners[3] - corners[0]);
        let edges = Mat2::from_cols(across.truncate(), down.truncate());
        if edges.determinant() <= 1e-3 {
            return;
        }
        let (inverse, uv) = (edges.inverse(), quad.uv.map(Vec2::from));
        let colour = self.tints.colour(quad.tint).map(|it| f32::from(it) / 255.0 * quad.shade);
        let (sprite, side) = (self.look.atlas().sprite(quad.sprite), self.bitmap.width);
        let (min, max) = bounds(corners.into_iter());
        let range = |min: f32, max: f32| min as usize..(max.ceil() as usize).min(side);
        for (x, y) in range(min.y, max.y).flat_map(|y| range(min.x, max.x).map(move |x| (x, y))) {
            let share = inverse * (Vec2::new(x as f32, y as f32) + 0.5 - corners[0].truncate());
            let depth = corners[0].z + across.z * share.x + down.z * share.y;
            let (index, is_inside) =
                (y * side + x, share.min_element() >= 0.0 && share.max_element() <= 1.0);
            if !is_inside || depth > self.depths[index] + 0.01 {
                continue;
            }
            let at = uv[0] + (uv[3] - uv[0]) * share.x + (uv[1] - uv[0]) * share.y;
            let mut pixel = sprite.sample(at.x, at.y);
            pixel.iter_mut().zip(colour).for_each(|(it, by)| *it = (f32::from(*it) * by) as u8);
            if quad.is_translucent {
                self.bitmap.pixels[index] = blend(pixel, self.bitmap.pixels[index]);
            } else if pixel[3] >= 128 {
                self.bitmap.pixels[index] = [pixel[0], pixel[1], pixel[2], 255];
                self.depths[index] = depth;
            }
        }
    }
}

fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec2, Vec2) {
    let widen =
        |(min, max): (Vec2, Vec2), it: Vec3| (min.min(it.truncate()), max.max(it.truncate()));
    points.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), widen)
}

fn blend(over: Pixel, under: Pixel) -> Pixel {
    let [top, bottom] = [over[3], under[3]].map(|alpha| f32::from(alpha) / 255.0);
    let bottom = bottom * (1.0 - top);
    let channel =
        |it: usize| (f32::from(over[it]) * top + f32::from(under[it]) * bottom) / (top + bottom);
    [channel(0), channel(1), channel(2), (top + bottom) * 255.0].map(|value| value.round() as u8)
}
