//! Makes elements from the shapes that `data/shapes.txt` defines.

use super::rules::Material;
use super::sprites::Painter;
use super::table::{self, Definitions, mistake, number, numbers};
use crate::condition::Condition;
use crate::element::{Element, Face, about, rotation};
use chunkwright_geom::Direction;
use glam::{Affine3A, Mat3, Vec3};

/// The slot that each side shows by default, in the order of [`Direction`].
const SLOTS: [&str; 6] = ["#bottom", "#top", "#front", "#back", "#side", "#side"];

/// An element that is drawn in the states for which all the conditions hold.
#[derive(Debug)]
pub(super) struct Piece {
    pub(super) conditions: Vec<Condition>,
    pub(super) element: Element,
    /// Whether the element only gives its faces to each box of the state's collision shape.
    pub(super) is_outline: bool,
}

pub(super) struct Shapes(Definitions);

impl Shapes {
    pub(super) fn parse() -> Self {
        Self(Definitions::parse(include_str!("../../data/shapes.txt")))
    }

    /// The pieces of a shape. Their sprites are drawn now.
    pub(super) fn pieces(
        &self,
        name: &str,
        material: &Material,
        painter: &mut Painter,
    ) -> Vec<Piece> {
        let mut all = Vec::new();
        for words in self.0.get(name) {
            let (condition, words) = table::condition(words);
            let options = Options(words);
            let mut piece = |corners: [f32; 6], is_outline| {
                let element = options.element(corners, material, painter);
                vec![Piece { conditions: Vec::new(), element, is_outline }]
            };
            let mut pieces = match words[0] {
                "box" => piece(numbers(&words[1..]), false),
                "outline" => piece([0.0; 6], true),
                "use" => self.pieces(words[1], &options.rebound(material), painter),
                operation => mistake(operation),
            };
            for piece in &mut pieces {
                piece.conditions.extend(condition.clone());
                piece.element.transform = options.transform() * piece.element.transform;
            }
            all.append(&mut pieces);
        }
        all
    }
}

/// The words of an instruction, among which are its `key=value` options and its flags.
struct Options<'a>(&'a [&'static str]);

impl Options<'_> {
    fn get(&self, key: &str) -> Option<&'static str> {
        self.0.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    fn vector(&self, key: &str) -> Option<Vec3> {
        Some(numbers(&Vec::from_iter(self.get(key)?.split(','))).into())
    }

    fn transform(&self) -> Affine3A {
        let degrees = ["x", "y", "z"].map(|axis| self.get(axis).map_or(0.0, number));
        let scale = Mat3::from_diagonal(Vec3::splat(self.get("scale").map_or(1.0, number)));
        let origin = self.vector("about").unwrap_or(Vec3::splat(8.0));
        Affine3A::from_translation(self.vector("move").unwrap_or_default())
            * about(origin, rotation(degrees.into()) * scale)
    }

    /// The material with the slots that a `use` instruction fills anew.
    fn rebound(&self, material: &Material) -> Material {
        let mut rebound = material.clone();
        for slot in ["all", "top", "side", "bottom"] {
            if let Some(sprite) = self.get(slot).and_then(|it| material.resolve(it)) {
                rebound.set(slot, sprite);
            }
        }
        rebound
    }

    fn element(&self, corners: [f32; 6], material: &Material, painter: &mut Painter) -> Element {
        let given = Direction::ALL.map(|side| {
            let is_upright = Direction::HORIZONTAL.contains(&side);
            (self.get(side.name()).or(self.get("side").filter(|_| is_upright))).or(self.get("all"))
        });
        let references = if given == [None; 6] { SLOTS.map(Some) } else { given };
        let uv = self.0.contains(&"fit").then_some([0.0, 0.0, 16.0, 16.0]);
        let faces = references.map(|reference| {
            let (recipe, is_tinted) = material.recipe(material.resolve(reference?)?);
            Some(Face { sprite: painter.sprite(recipe), uv, is_tinted, ..Face::default() })
        });
        Element {
            from: Vec3::from_slice(&corners[..3]),
            to: Vec3::from_slice(&corners[3..]),
            transform: Affine3A::IDENTITY,
            faces,
            shade_as: self.0.contains(&"flat").then_some(Direction::Up),
            emission: 0.0,
        }
    }
}
