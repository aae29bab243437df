//! How each block state is drawn.

use crate::picture::linear;
use crate::tint::Tint;
use chunkwright_blocks::{BlockKind, BlockState, Cuboid, Tag};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub(crate) static LOOKS: LazyLock<Looks> = LazyLock::new(Looks::new);

pub(crate) const CUBE: &[Cuboid] = &[[0, 0, 0, 16, 16, 16]];

/// Shapes for the blocks that have no collision box.
const TUFT: &[Cuboid] = &[[3, 0, 4, 5, 6, 6], [10, 0, 3, 12, 8, 5], [7, 0, 10, 9, 7, 12]];
const STALKS: &[Cuboid] = &[[2, 0, 4, 5, 16, 7], [10, 0, 2, 13, 16, 5], [7, 0, 10, 10, 16, 13]];
const ROWS: &[Cuboid] = &[[1, 0, 2, 15, 9, 6], [1, 0, 10, 15, 9, 14]];
const BLOOM: &[Cuboid] = &[[7, 0, 7, 9, 5, 9], [5, 5, 5, 11, 9, 11]];
const SHRUB: &[Cuboid] = &[[3, 0, 3, 13, 11, 13]];
const PETALS: &[Cuboid] = &[[1, 0, 2, 6, 1, 7], [9, 0, 4, 14, 1, 9], [4, 0, 10, 9, 1, 15]];
const MAT: &[Cuboid] = &[[0, 0, 0, 16, 1, 16]];
const POST: &[Cuboid] = &[[7, 0, 7, 9, 11, 9]];

/// Colours for the blocks whose average texture colour is too dull, as with a flower's stem.
const COLOURS: [(&str, u32); 30] = [
    ("grass_block", 0x62853a),
    ("short_grass", 0x6b8f3e),
    ("tall_grass", 0x6b8f3e),
    ("water", WATER),
    ("bubble_column", WATER),
    ("leaf_litter", 0x84643c),
    ("snow", SNOW),
    ("snow_block", SNOW),
    ("powder_snow", SNOW),
    ("dandelion", 0xf5d533),
    ("sunflower", 0xf5d533),
    ("wildflowers", 0xe8d878),
    ("poppy", 0xd03028),
    ("rose_bush", 0xb83028),
    ("red_tulip", 0xd03028),
    ("orange_tulip", 0xea8a28),
    ("pink_tulip", 0xe8b4dc),
    ("pink_petals", 0xf0b0d4),
    ("white_tulip", 0xe8ece4),
    ("oxeye_daisy", 0xece8d0),
    ("azure_bluet", 0xdce4e8),
    ("lily_of_the_valley", 0xecf0e8),
    ("cornflower", 0x506cdc),
    ("blue_orchid", 0x30b0ec),
    ("allium", 0xb878e4),
    ("lilac", 0xbc8cc4),
    ("peony", 0xdcacdc),
    ("torch", 0xffd070),
    ("wall_torch", 0xffd070),
    ("lantern", 0xf4b858),
];

const WATER: u32 = 0x2a6ca8;

/// Darker than real snow, so that slopes still show in sunlight.
const SNOW: u32 = 0xd0d9e2;

/// The share of each colour that passes through water.
pub(crate) const THROUGH_WATER: Vec3 = Vec3::new(0.4, 0.85, 0.9);

/// The colour of heads and of a mod's blocks.
const UNKNOWN: u32 = 0x8c8484;

/// The look of every state.
pub(crate) struct Looks {
    all: Vec<Look>,
    ids: FxHashMap<BlockState, LookId>,
}

/// Two bytes that stand for a [`Look`]. The default is that of air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LookId(u16);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub(crate) material: Material,
    pub(crate) boxes: &'static [Cuboid],
    pub(crate) colour: Vec3,
    pub(crate) tint: Option<Tint>,
    /// The colour of its sides beneath the turf, if it has turf.
    pub(crate) soil: Option<Vec3>,
    pub(crate) is_wet: bool,
    pub(crate) glows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Material {
    /// Air, or nothing but water.
    Nothing,
    /// Plants and other small things, which cast no shadow and are no part of the relief.
    Small,
    /// Hides this share of what lies behind it.
    Glass(f32),
    Leaves,
    Solid,
}

impl Looks {
    fn new() -> Self {
        let air = Look::of(BlockState::AIR.kind());
        let unknown = Look { material: Material::Solid, boxes: CUBE, ..air };
        let mut looks = Self { all: vec![air, unknown], ids: FxHashMap::default() };
        for kind in BlockKind::all() {
            let plain = Look::of(kind);
            for state in kind.states() {
                let boxes = Some(state.boxes()).filter(|boxes| !boxes.is_empty());
                let look = Look {
                    boxes: boxes.unwrap_or(plain.boxes),
                    is_wet: state.holds_water(),
                    glows: state.optics().emission() >= 10,
                    ..plain
                };
                if look.is_visible() {
                    looks.ids.insert(state, LookId(looks.all.len() as u16));
                    looks.all.push(look);
                } else {
                    looks.ids.insert(state, LookId::default());
                }
            }
        }
        looks
    }

    pub(crate) fn id(&self, state: BlockState) -> LookId {
        let id = self.ids.get(&state).or_else(|| self.ids.get(&state.kind().default_state()));
        id.copied().unwrap_or(LookId(1))
    }

    pub(crate) fn water(&self) -> LookId {
        self.id(BlockKind::named("water").map(BlockKind::default_state).unwrap_or_default())
    }
}

impl std::ops::Index<LookId> for Looks {
    type Output = Look;

    fn index(&self, id: LookId) -> &Look {
        &self.all[usize::from(id.0)]
    }
}

impl Look {
    fn of(kind: BlockKind) -> Self {
        let name = kind.name().trim_start_matches("minecraft:");
        let (material, boxes) = form(kind, name);
        let chosen = COLOURS.iter().find(|row| row.0 == name).map(|row| row.1);
        let tint = match name {
            "grass_block" | "short_grass" | "tall_grass" | "fern" | "large_fern" | "bush"
            | "sugar_cane" => Some(Tint::Grass),
            "oak_leaves" | "jungle_leaves" | "acacia_leaves" | "dark_oak_leaves"
            | "mangrove_leaves" | "vine" => Some(Tint::Foliage),
            "water" | "bubble_column" => Some(Tint::Water),
            _ => None,
        };
        let soil = match name {
            "grass_block" | "podzol" | "mycelium" | "dirt_path" => BlockKind::named("dirt"),
            "crimson_nylium" | "warped_nylium" => BlockKind::named("netherrack"),
            _ => None,
        };
        let colour = linear(chosen.or(kind.colour()).unwrap_or(UNKNOWN));
        // The texture of dark leaves includes shade, and the picture adds its own.
        let is_dull = material == Material::Leaves && colour.max_element() < 0.25;
        Self {
            material,
            boxes,
            colour: if is_dull { colour * 1.45 } else { colour },
            tint,
            soil: soil.and_then(BlockKind::colour).map(linear),
            is_wet: false,
            glows: false,
        }
    }

    pub(crate) fn is_visible(&self) -> bool {
        self.material != Material::Nothing || self.is_wet
    }

    /// Whether it casts a shadow, and counts for the relief.
    pub(crate) fn casts_shadow(&self) -> bool {
        matches!(self.material, Material::Solid | Material::Leaves)
    }
}

/// What a block is made of, and its shape in those states that have none of their own.
fn form(kind: BlockKind, name: &str) -> (Material, &'static [Cuboid]) {
    let tagged = |tag| Tag::named(tag).is_some_and(|tag| tag.contains(kind));
    let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    let has_shape = kind.states().any(|state| !state.boxes().is_empty());
    match name {
        "air" | "cave_air" | "void_air" | "water" | "bubble_column" | "barrier" | "light"
        | "structure_void" | "moving_piston" | "tripwire" | "glow_lichen" | "sculk_vein" => {
            (Material::Nothing, &[])
        }
        "glass" | "glass_pane" => (Material::Glass(0.25), CUBE),
        "ice" | "frosted_ice" | "nether_portal" => (Material::Glass(0.7), CUBE),
        "lava" | "powder_snow" | "end_portal" | "end_gateway" => (Material::Solid, CUBE),
        "snow" | "redstone_wire" => (Material::Solid, MAT),
        "scaffolding" | "bamboo" | "sugar_cane" | "vine" => (Material::Small, STALKS),
        "leaf_litter" | "pink_petals" | "wildflowers" => (Material::Small, PETALS),
        _ if ends(&["_glass", "_glass_pane"]) => (Material::Glass(0.6), CUBE),
        _ if ends(&["_leaves"]) => (Material::Leaves, CUBE),
        _ if ends(&["shulker_box"]) => (Material::Solid, CUBE),
        _ if ends(&["rail", "_pressure_plate"]) => (Material::Solid, MAT),
        _ if has_shape => (Material::Solid, POST),
        _ if ends(&["torch", "_sign", "_banner", "_button", "lever"]) => (Material::Small, POST),
        _ if ends(&["kelp", "_plant", "_vines", "tall_seagrass"]) => (Material::Small, STALKS),
        _ if ends(&["_mushroom", "_fungus"]) || tagged("small_flowers") => (Material::Small, BLOOM),
        _ if tagged("crops") => (Material::Small, ROWS),
        _ if ends(&["_sapling", "fire", "berry_bush"]) || tagged("flowers") => {
            (Material::Small, SHRUB)
        }
        _ => (Material::Small, TUFT),
    }
}
