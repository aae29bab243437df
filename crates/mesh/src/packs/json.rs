//! The game's blockstate and model files, in the forms of all versions since 1.13.

use crate::condition::Condition;
use crate::element::{Element, Face, Orientation, about, direction_named, rotation};
use chunkwright_geom::Direction;
use glam::{Affine3A, Mat3, Vec3};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// How far the game lets an element reach, in sixteenths. Mods go further, so we allow 4 times that.
const REACH: f32 = 4.0 * 32.0;

#[derive(Deserialize)]
pub(super) struct BlockstateFile {
    #[serde(default)]
    pub(super) variants: BTreeMap<String, Weighted>,
    #[serde(default)]
    pub(super) multipart: Vec<Case>,
}

#[derive(Deserialize)]
pub(super) struct Case {
    #[serde(default)]
    when: Map<String, Value>,
    pub(super) apply: Weighted,
}

/// The game picks from a list by position. We take the first, so that faces can be merged.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a model or a list of models")]
pub(super) enum Weighted {
    List(Vec<Variant>),
    One(Variant),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Variant {
    pub(super) model: String,
    x: i16,
    y: i16,
    z: i16,
    uvlock: bool,
}

#[derive(Deserialize)]
pub(super) struct ModelFile {
    pub(super) parent: Option<String>,
    #[serde(rename = "ambientocclusion")]
    pub(super) has_ambient_occlusion: Option<bool>,
    /// Each is a name, a `#variable`, or from 26.1 `{sprite, force_translucent}`.
    #[serde(default)]
    pub(super) textures: Map<String, Value>,
    pub(super) elements: Option<Vec<ElementJson>>,
}

#[derive(Deserialize)]
pub(super) struct ElementJson {
    from: [f32; 3],
    to: [f32; 3],
    rotation: Option<Rotation>,
    #[serde(default)]
    faces: BTreeMap<String, FaceJson>,
    shade: Option<bool>,
    /// Replaces `shade` from 26.3.
    shade_direction_override: Option<String>,
    #[serde(default)]
    light_emission: u8,
}

#[derive(Deserialize)]
pub(super) struct FaceJson {
    /// A variable, with or without `#`.
    pub(super) texture: String,
    uv: Option<[f32; 4]>,
    cullface: Option<String>,
    #[serde(default)]
    rotation: i32,
    tintindex: Option<i32>,
}

/// Has either `axis` and `angle` or, from 1.21.11, `x`, `y` and `z`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rotation {
    origin: Option<[f32; 3]>,
    axis: String,
    angle: f32,
    x: f32,
    y: f32,
    z: f32,
    rescale: bool,
}

impl Case {
    pub(super) fn condition(&self) -> Condition {
        condition(&self.when)
    }
}

/// The depth of the recursion is bounded by that of the JSON parser.
fn condition(when: &Map<String, Value>) -> Condition {
    let list = |terms: &[Value]| terms.iter().filter_map(Value::as_object).map(condition).collect();
    let term = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("OR", Value::Array(terms)) => Condition::Any(list(terms)),
        ("AND", Value::Array(terms)) => Condition::All(list(terms)),
        (_, Value::String(values)) => Condition::Has { key: key.clone(), values: values.clone() },
        (_, value) => Condition::Has { key: key.clone(), values: value.to_string() },
    };
    Condition::All(when.iter().map(term).collect())
}

impl Weighted {
    pub(super) fn first(&self) -> Option<&Variant> {
        match self {
            Self::List(variants) => variants.first(),
            Self::One(variant) => Some(variant),
        }
    }
}

impl Variant {
    pub(super) fn orientation(&self) -> Orientation {
        let degrees = [self.x, self.y, self.z].map(f32::from);
        Orientation { rotation: rotation(degrees.into()), locks_uv: self.uvlock }
    }
}

impl ElementJson {
    /// Whether it lies near its block, wherever it is turned to.
    pub(super) fn is_within_reach(&self) -> bool {
        let origin = self.rotation.as_ref().and_then(|it| it.origin).unwrap_or_default();
        [self.from, self.to, origin].as_flattened().iter().all(|it| it.abs() <= REACH)
    }

    pub(super) fn face(&self, side: Direction) -> Option<&FaceJson> {
        self.faces.get(side.name())
    }

    pub(super) fn element(&self, faces: [Option<Face>; 6]) -> Element {
        let unshaded = (self.shade == Some(false)).then_some(Direction::Up);
        Element {
            from: self.from.into(),
            to: self.to.into(),
            transform: self.rotation.as_ref().map_or(Affine3A::IDENTITY, Rotation::transform),
            faces,
            shade_as: self
                .shade_direction_override
                .as_deref()
                .and_then(direction_named)
                .or(unshaded),
            emission: f32::from(self.light_emission.min(15)) / 15.0,
        }
    }
}

impl FaceJson {
    pub(super) fn face(&self, sprite: u16, is_translucent: bool) -> Face {
        Face {
            sprite,
            uv: self.uv.map(|uv| uv.map(|it| it.clamp(-REACH, REACH))),
            turns: (self.rotation.rem_euclid(360) / 90) as usize,
            // Some of the game's own models say `bottom`.
            cull: self
                .cullface
                .as_ref()
                .and_then(|it| direction_named(&it.replace("bottom", "down"))),
            is_tinted: self.tintindex.is_some_and(|index| index >= 0),
            is_translucent,
        }
    }
}

impl Rotation {
    fn transform(&self) -> Affine3A {
        let degrees = match self.axis.to_ascii_lowercase().as_str() {
            "x" => Vec3::X * self.angle,
            "y" => Vec3::Y * self.angle,
            "z" => Vec3::Z * self.angle,
            _ => Vec3::new(self.x, self.y, self.z),
        };
        // Elements turn the other way than variants do.
        let mut matrix = rotation(-degrees);
        if self.rescale {
            let reach =
                [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|it| it.abs().max_element());
            matrix *= Mat3::from_diagonal(Vec3::from(reach).recip());
        }
        about(self.origin.map_or(Vec3::splat(8.0), Vec3::from), matrix)
    }
}
