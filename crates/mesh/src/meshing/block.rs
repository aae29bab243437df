//! What the mesher needs to know of each block state.

use super::face::{Face, faces, side_quad};
use super::fluid::Fluid;
use super::vertices::{CHANGED, REMOVED};
use crate::{Look, Tint};
use chunkwright_blocks::{BlockKind, BlockState, bare};
use chunkwright_geom::{Axis, Direction};
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, LazyLock};

/// The bits of [`Block::traits`] for the six sides that it hides, in the order of [`Direction`].
pub(super) const ALL_SIDES: u8 = 0x3f;
/// The bit for a block that darkens the corners of faces beside it.
pub(super) const DARKENS: u8 = 1 << 6;
/// The bit for a block that has faces or a fluid.
pub(super) const VISIBLE: u8 = 1 << 7;

/// Air, and all that lies outside the chunks.
pub(super) static EMPTY: LazyLock<Block> = LazyLock::new(Block::default);

/// Fills the closed caves of a far chunk: it hides every face beside it, and has none.
pub(super) static FILLER: LazyLock<Block> =
    LazyLock::new(|| Block { traits: ALL_SIDES, is_solid: true, ..Block::default() });

#[derive(Debug, Default)]
pub(super) struct Block {
    pub faces: Vec<Arc<Face>>,
    pub fluid: Option<Fluid>,
    /// All that its neighbours usually need of it, in one byte.
    pub traits: u8,
    /// For each side. Where two equal seams meet, neither face is drawn.
    pub seams: [Option<Seam>; 6],
    pub has_ambient_occlusion: bool,
    /// Whether it gives light, so that nothing darkens it.
    pub is_lamp: bool,
    /// Whether a fluid keeps its height beside it.
    pub is_solid: bool,
    /// Whether a far chunk leaves its faces out.
    pub is_small: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seam {
    /// Glass, ice and the like, which show no faces between blocks of one kind.
    Kind(BlockKind),
    /// Slabs, snow and the like, whose sides cover those of the same state.
    State(BlockState),
    /// Counts only in far chunks.
    Leaves,
    /// The boxes of removed and of selected blocks.
    WhiteBox,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Content {
    Plain(BlockState),
    /// A block that a preview places.
    Changed(BlockState),
    /// Air in place of a block that a preview removes.
    Removed,
    /// A block of a selection.
    Selected,
}

/// Prepares each block when it is first needed. The threads of one job share it.
pub(super) struct BlockTable<'a> {
    pub look: &'a Look,
    blocks: RwLock<FxHashMap<Content, Arc<Block>>>,
    /// States that look alike, such as leaves at any distance, share faces so that those merge.
    faces: Mutex<FxHashSet<Arc<Face>>>,
}

impl Block {
    pub(super) fn hides(&self, side: Direction) -> bool {
        self.traits >> side as u8 & 1 == 1
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.traits & ALL_SIDES == ALL_SIDES
    }

    pub(super) fn is_visible(&self) -> bool {
        self.traits & VISIBLE != 0
    }

    pub(super) fn casts_shadow(&self) -> bool {
        self.traits & DARKENS != 0 || self.hides(Direction::Down) || self.hides(Direction::Up)
    }

    pub(super) fn holds_water(&self) -> bool {
        self.fluid.as_ref().is_some_and(|fluid| fluid.material.is_water)
    }

    /// Whether a far chunk shows anything of it.
    pub(super) fn is_large(&self) -> bool {
        self.fluid.is_some() || self.is_visible() && !self.is_small
    }
}

impl<'a> BlockTable<'a> {
    pub(super) fn new(look: &'a Look) -> Self {
        Self { look, blocks: RwLock::default(), faces: Mutex::default() }
    }

    pub(super) fn get(&self, content: Content) -> Arc<Block> {
        if let Some(block) = self.blocks.read().get(&content) {
            return block.clone();
        }
        let block = match content {
            Content::Plain(state) => self.prepare(state, 0),
            Content::Changed(state) => self.prepare(state, CHANGED),
            Content::Removed => self.white_box(REMOVED),
            Content::Selected => self.white_box(0),
        };
        self.blocks.write().entry(content).or_insert_with(|| block.into()).clone()
    }

    fn intern(&self, face: Face) -> Arc<Face> {
        let mut faces = self.faces.lock();
        faces.get(&face).cloned().unwrap_or_else(|| {
            let face = Arc::new(face);
            faces.insert(face.clone());
            face
        })
    }

    fn prepare(&self, state: BlockState, flags: u8) -> Block {
        let model = self.look.model(state);
        let faces =
            Vec::from_iter(faces(&model.quads, flags).into_iter().map(|it| self.intern(it)));
        let fluid = Fluid::of(state, flags, self.look.sprites(), |face| self.intern(face));
        let seams = Direction::ALL.map(|side| seam(state, side));
        let hides = (0..6).fold(0, |bits, side| bits | u8::from(model.hides[side]) << side);
        let darkens = hides == ALL_SIDES || seams[0] == Some(Seam::Leaves);
        let is_visible = !faces.is_empty() || fluid.is_some();
        let is_broad = |face: &Arc<Face>| {
            let is_cover = face.facing == Direction::Up && face.repeats == [true; 2];
            is_cover || face.layers[0].is_translucent
        };
        Block {
            traits: hides
                | if darkens { DARKENS } else { 0 }
                | if is_visible { VISIBLE } else { 0 },
            has_ambient_occlusion: model.has_ambient_occlusion,
            is_lamp: state.optics().emission() > 0,
            is_solid: state.is_solid(),
            is_small: flags == 0 && hides == 0 && !state.is_solid() && !faces.iter().any(is_broad),
            faces,
            fluid,
            seams,
        }
    }

    fn white_box(&self, flags: u8) -> Block {
        let sprite = self.look.sprites().white;
        let face = |side| self.intern(Face::new(&side_quad(side, sprite, Tint::None, true), flags));
        Block {
            faces: Direction::ALL.map(face).into(),
            traits: VISIBLE,
            seams: [Some(Seam::WhiteBox); 6],
            ..Block::default()
        }
    }
}

fn seam(state: BlockState, side: Direction) -> Option<Seam> {
    let (name, is_upright) = (bare(state.kind().name()), side.axis() != Axis::Y);
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let is_clear_cube = ends_with(&["glass", "copper_grate"])
        || matches!(name, "ice" | "frosted_ice" | "slime_block" | "honey_block" | "powder_snow");
    let is_low = ends_with(&["_slab", "_carpet"]) && name != "pale_moss_carpet"
        || matches!(name, "snow" | "dirt_path" | "farmland");
    if ends_with(&["leaves"]) {
        Some(Seam::Leaves)
    } else if is_clear_cube || is_upright && ends_with(&["_pane", "_bars"]) {
        Some(Seam::Kind(state.kind()))
    } else {
        (is_upright && is_low).then_some(Seam::State(state))
    }
}
