//! The look that needs no files: our own shapes and sprites, from the tables in `data/`.

mod canvas;
mod rules;
mod shapes;
mod sprites;
mod stand_in;
mod table;

pub(crate) use stand_in::stand_in;

use crate::condition::Condition;
use crate::element::{
    Element, ModelBuilder, Orientation, direction_named, normal, rotation, side_of_block,
};
use crate::tint::block_tint;
use crate::{Atlas, Model, Quad, Tint};
use chunkwright_blocks::{BlockKind, BlockState, Cuboid};
use chunkwright_geom::Direction;
use glam::{Mat3, Vec3};
use rules::{Material, Rules};
use rustc_hash::FxHashMap;
use shapes::{Piece, Shapes};
use sprites::{Painter, TextureSource};
use twox_hash::XxHash3_64;

/// The pieces of every block.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    /// For each block, the first entry whose condition holds is drawn.
    blocks: FxHashMap<BlockKind, Vec<(Condition, Vec<Piece>)>>,
    /// For a mod's block that resembles none of the game's.
    unknown: Vec<Piece>,
    /// The body of a bell, which the game's model lacks.
    bell: Vec<Piece>,
    pub(crate) sprites: FixedSprites,
}

/// The sprites that belong to no model.
#[derive(Clone, Copy, Debug)]
pub struct FixedSprites {
    /// Plain opaque white.
    pub white: u16,
    /// A dashed square, for the pictures of invisible blocks.
    pub outline: u16,
    /// Grey, to be multiplied by [`Tint::Water`].
    pub water_still: u16,
    /// As still water, and running down the sprite. The game shows half its width on a block.
    pub water_flow: u16,
    /// The top of a lava lake.
    pub lava_still: u16,
    /// Runs down the sprite.
    pub lava_flow: u16,
}

impl BuiltIn {
    /// Draws all sprites into the atlas. Fluids and the blocks that have no model file use the
    /// packs' textures where there are any.
    pub(crate) fn load<'a>(atlas: &'a mut Atlas, textures: TextureSource<'a>) -> Self {
        let (rules, shapes) = (Rules::parse(), Shapes::parse());
        let painter = &mut Painter::new(atlas, textures);
        let sprites = FixedSprites {
            white: painter.uncoloured("white"),
            outline: painter.uncoloured("dashes"),
            water_still: painter.texture_or_sprite("water_still"),
            water_flow: painter.texture_or_sprite("water_flow"),
            lava_still: painter.texture_or_sprite("lava_still"),
            lava_flow: painter.texture_or_sprite("lava_flow"),
        };
        let unknown = shapes.pieces("unknown", &Material::default(), painter);
        let bell = shapes.pieces("bell_body", &Material::default(), painter);
        let blocks = BlockKind::all().map(|kind| {
            let choices = rules.choices(kind).into_iter();
            let choices =
                choices.map(|it| (it.condition, shapes.pieces(it.shape, &it.material, painter)));
            (kind, choices.collect())
        });
        Self { blocks: blocks.collect(), unknown, bell, sprites }
    }

    /// What the game draws in code, in addition to the state's model file.
    pub(crate) fn moving_part(&self, state: BlockState, atlas: &Atlas) -> Vec<Quad> {
        match state.kind().name() {
            "minecraft:bell" => build(&self.bell, state, Tint::None, atlas).quads,
            _ => Vec::new(),
        }
    }

    pub(crate) fn model(&self, state: BlockState, atlas: &Atlas) -> Model {
        let Some(state) = stand_in(state) else {
            return build(&self.unknown, BlockState::AIR, name_tint(state.kind()), atlas);
        };
        let properties = Vec::from_iter(state.properties());
        let choice = self.blocks[&state.kind()].iter().find(|choice| choice.0.holds(&properties));
        build(choice.map_or(&self.unknown, |choice| &choice.1), state, block_tint(state), atlas)
    }
}

fn build(pieces: &[Piece], state: BlockState, tint: Tint, atlas: &Atlas) -> Model {
    let properties = Vec::from_iter(state.properties());
    let orientation = Orientation { rotation: rotation_of(state), locks_uv: false };
    let mut builder = ModelBuilder::new(atlas, tint);
    let mut is_shaded = false;
    for piece in pieces.iter().filter(|it| it.conditions.iter().all(|it| it.holds(&properties))) {
        is_shaded |= piece.element.shade_as.is_none();
        if piece.is_outline {
            outline(&piece.element, state.boxes())
                .for_each(|element| builder.add(&element, Orientation::default()));
        } else {
            builder.add(&piece.element, orientation);
        }
    }
    builder.quads.iter_mut().for_each(|quad| quad.cull = side_of_block(quad));
    builder.finish(is_shaded)
}

/// Shapes are defined facing north, standing on the floor, and along the y axis.
fn rotation_of(state: BlockState) -> Mat3 {
    let turn = |x, y| rotation(Vec3::new(x, y, 0.0));
    if let Some(steps) = state.get("rotation").and_then(|steps| steps.parse::<f32>().ok()) {
        return turn(0.0, 180.0 + steps * 22.5);
    }
    let facing = state.get("facing").or_else(|| state.get("orientation")?.split('_').next());
    let facing = match (facing.and_then(direction_named), state.get("axis")) {
        (Some(Direction::Up), _) => turn(270.0, 0.0),
        (Some(Direction::Down), _) | (None, Some("z")) => turn(90.0, 0.0),
        (Some(Direction::East), _) => turn(0.0, 90.0),
        (Some(Direction::South), _) => turn(0.0, 180.0),
        (Some(Direction::West), _) => turn(0.0, 270.0),
        (None, Some("x")) => turn(90.0, 90.0),
        _ => Mat3::IDENTITY,
    };
    match state.get("face") {
        Some("wall") => facing * turn(90.0, 0.0),
        Some("ceiling") => facing * turn(180.0, 180.0),
        _ => facing,
    }
}

/// An element for each box, without the faces that another box covers.
fn outline(template: &Element, boxes: &[Cuboid]) -> impl Iterator<Item = Element> {
    let corners = |cuboid: &Cuboid| {
        let numbers = cuboid.map(f32::from);
        (Vec3::from_slice(&numbers[..3]), Vec3::from_slice(&numbers[3..]))
    };
    boxes.iter().map(corners).map(move |(from, to)| {
        let mut element = Element { from, to, ..template.clone() };
        for side in Direction::ALL {
            let is_across = normal(side).cmpne(Vec3::ZERO);
            let outside = if side.is_positive() { to + 0.5 } else { from - 0.5 };
            let [low, high] = [from, to].map(|corner| Vec3::select(is_across, outside, corner));
            let covers = |(min, max): (Vec3, Vec3)| min.cmple(low).all() && high.cmple(max).all();
            if boxes.iter().map(corners).any(covers) {
                element.faces[side as usize] = None;
            }
        }
        element
    })
}

/// A muted colour that tells one unknown block from another, and is the same in every run.
fn name_tint(kind: BlockKind) -> Tint {
    let [red, green, blue, ..] = XxHash3_64::oneshot(kind.name().as_bytes()).to_le_bytes();
    Tint::Fixed([red, green, blue].map(|channel| 160 + channel / 3))
}
