//! Draws the sprites that `data/sprites.txt` defines.

use super::canvas::{Canvas, Ink};
use super::table::{Definitions, hex, mistake, number, numbers};
use crate::Atlas;
use crate::bitmap::{Bitmap, rgb};
use glam::Vec2;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

/// Gives the packs' texture of a name such as `entity/chest/normal`, if they have it.
pub(crate) type TextureSource<'a> = &'a mut dyn FnMut(&str) -> Option<Bitmap>;

/// A definition with the colours to draw it in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub(super) name: String,
    pub(super) colour: u32,
    pub(super) accent: u32,
    /// The texture that its `copy` instructions read.
    pub(super) texture: Option<String>,
}

/// Draws each recipe once, into an atlas.
pub(super) struct Painter<'a> {
    definitions: Definitions,
    atlas: &'a mut Atlas,
    textures: TextureSource<'a>,
    drawn: FxHashMap<Recipe, u16>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(atlas: &'a mut Atlas, textures: TextureSource<'a>) -> Self {
        let definitions = Definitions::parse(include_str!("../../data/sprites.txt"));
        Self { definitions, atlas, textures, drawn: FxHashMap::default() }
    }

    /// The number of the sprite in the atlas.
    pub(super) fn sprite(&mut self, recipe: Recipe) -> u16 {
        *self.drawn.entry(recipe).or_insert_with_key(|recipe| {
            let texture = recipe.texture.as_deref().and_then(&mut self.textures);
            let canvas = Canvas::new();
            let mut drawing = Drawing { definitions: &self.definitions, recipe, texture, canvas };
            drawing.draw(&recipe.name);
            self.atlas.add(drawing.canvas.image)
        })
    }

    /// The packs' block texture of this name as it is, or else the sprite of this name.
    pub(super) fn texture_or_sprite(&mut self, name: &str) -> u16 {
        match (self.textures)(&format!("block/{name}")) {
            Some(image) => self.atlas.add(image),
            None => self.uncoloured(name),
        }
    }

    /// A sprite that takes no colours from a block.
    pub(super) fn uncoloured(&mut self, name: &str) -> u16 {
        self.sprite(Recipe { name: name.into(), colour: 0, accent: 0, texture: None })
    }
}

struct Drawing<'a> {
    definitions: &'a Definitions,
    recipe: &'a Recipe,
    texture: Option<Bitmap>,
    canvas: Canvas,
}

impl Drawing<'_> {
    fn draw(&mut self, name: &str) {
        for (place, words) in (0..).zip(self.definitions.get(name)) {
            // With a seed of its own, a definition looks the same in every sprite that uses it.
            self.canvas.rng.seed(XxHash3_64::oneshot_with_seed(place, name.as_bytes()));
            self.run(words[0], &words[1..]);
        }
    }

    fn run(&mut self, operation: &str, words: &[&str]) {
        let pair = |at: usize| Vec2::from(numbers(&words[at..]));
        let count = |at: usize| number(words[at]) as usize;
        let ink = || ink(words[words.len() - 1], self.recipe);
        let canvas = &mut self.canvas;
        match operation {
            "use" => words.iter().for_each(|name| self.draw(name)),
            "fill" => canvas.rect(Vec2::ZERO, Vec2::splat(16.0), ink()),
            "rect" => canvas.rect(pair(0), pair(2), ink()),
            "frame" => canvas.frame(pair(0), pair(2), ink()),
            "oval" => canvas.oval(pair(0), pair(2), ink()),
            "dots" => (0..words.len() / 2).for_each(|dot| canvas.dot(pair(dot * 2), ink())),
            "line" => (1..words.len() / 2)
                .for_each(|end| canvas.line(pair(end * 2 - 2), pair(end * 2), ink())),
            "mirror" => canvas.mirror(),
            "noise" => canvas.noise(number(words[0]), pair(1)),
            "speckle" => canvas.speckle(count(0), pair(1), ink()),
            "lumps" => canvas.lumps(count(0), ink()),
            "bricks" => canvas.bricks(pair(0), number(words[2]), ink()),
            "stones" => canvas.stones(count(0), ink()),
            "blades" => canvas.blades(count(0) as i32, count(1) as i32, count(2) as i32, ink()),
            "copy" => {
                let Some(texture) = &self.texture else { return };
                let aspect = texture.height as f32 / texture.width as f32;
                let whole = Vec2::new(1.0, aspect) * number(words[0]);
                let part = [1, 3].map(|at| pair(at) / whole);
                canvas.copy(texture, part, pair(5), pair(7));
            }
            _ => mistake(operation),
        }
    }
}

/// Reads `$`, `%`, `rrggbb` or `clear`, with an optional `*factor` and `/alpha`, or only `*factor`.
fn ink(word: &str, recipe: &Recipe) -> Ink {
    let (word, alpha) = word.split_once('/').map_or((word, 1.0), |it| (it.0, number(it.1)));
    let (word, factor) = word.split_once('*').map_or((word, 1.0), |it| (it.0, number(it.1)));
    let [red, green, blue] = rgb(match word {
        "" => return Ink::Shade(factor),
        "clear" => return Ink::Colour([0; 4]),
        "$" => recipe.colour,
        "%" => recipe.accent,
        _ => hex(word),
    });
    Ink::Colour([red, green, blue, (alpha * 255.0) as u8]).shaded(factor)
}
