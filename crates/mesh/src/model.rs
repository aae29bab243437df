//! What a block state looks like: textured quads.

use chunkwright_geom::Direction;

/// The quads of one block state. Fluids and invisible blocks have none, and the model of a
/// waterlogged block has no water.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// In drawing order. An overlay, such as the grass on a block's side, follows the quad beneath
    /// it and has the same corners.
    pub quads: Vec<Quad>,
    /// For each [`Direction`], whether opaque pixels cover that whole side of the block.
    pub hides: [bool; 6],
    /// Whether neighbours darken its corners.
    pub has_ambient_occlusion: bool,
}

/// A textured quad, which is seen only from its front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// In blocks from the block's lowest corner, counter-clockwise seen from the front. They may
    /// lie outside the block.
    pub corners: [[f32; 3]; 4],
    /// For each corner, from 0 to 1 across the sprite, with v downwards.
    pub uv: [[f32; 2]; 4],
    /// Its cell in the [`Atlas`](crate::Atlas).
    pub sprite: u16,
    /// The direction that is nearest to its normal.
    pub facing: Direction,
    /// The side on which a neighbour that covers it makes it invisible.
    pub cull: Option<Direction>,
    /// The colour that multiplies the sprite.
    pub tint: Tint,
    /// The brightness for its direction, from 0.5 to 1.
    pub shade: f32,
    /// Whether it is blended. Other quads are alpha-tested.
    pub is_translucent: bool,
}

/// Where a quad's colour comes from. [`BiomeTints::colour`](crate::BiomeTints::colour) resolves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tint {
    /// The sprite is drawn as it is.
    #[default]
    None,
    /// The biome's grass colour.
    Grass,
    /// The biome's foliage colour.
    Foliage,
    /// The biome's colour of dry foliage.
    DryFoliage,
    /// The biome's water colour.
    Water,
    /// The same red, green and blue in every biome.
    Fixed([u8; 3]),
}

/// The brightness of a face that looks this way, as the game shades it.
pub fn face_shade(facing: Direction) -> f32 {
    [0.5, 1.0, 0.8, 0.8, 0.6, 0.6][facing as usize]
}
