//! The blocks that a dimension has apart from structures.

use chunkwright_blocks::{BlockKind, BlockState, DataVersion, bare};
use chunkwright_geom::{BlockPos, Bounds, Height, SectionMask, SectionPos, Shape};
use chunkwright_nbt::Compound;
use chunkwright_terrain::{Landscape, Terrain};
use chunkwright_world::{DimensionId, World};

use super::materials::{self, Materials};

/// What a dimension's generator makes.
#[derive(Debug)]
pub(super) struct Land {
    /// The blocks that may be anywhere.
    anywhere: Materials,
    /// For a flat world, each layer's block from the bottom up.
    layers: Option<Vec<BlockKind>>,
}

impl Land {
    /// A generator that cannot be read is taken to be the game's usual one.
    pub(super) fn of(world: &World, dimension: &DimensionId) -> Self {
        let generator = world.folder().generator(dimension).ok().flatten();
        let is_flat = |it: &&Compound| it.str("type").is_some_and(|name| bare(&name) == "flat");
        let flat = generator.as_ref().filter(is_flat).and_then(|it| it.compound("settings"));
        // The game sees a world of our own hills as flat.
        let own = Landscape::of(world).ok().flatten().map(|it| it.terrain());
        let flat = flat.filter(|_| own != Some(Terrain::Hills));
        let usual: &[&str] = match dimension.as_str() {
            "minecraft:overworld" => &[materials::OVERWORLD],
            "minecraft:the_nether" => &[materials::NETHER],
            "minecraft:the_end" => &[materials::END],
            _ => &[materials::OVERWORLD, materials::NETHER, materials::END],
        };
        let anywhere = Materials::new(if flat.is_none_or(is_decorated) { usual } else { &[] });
        Self { anywhere, layers: flat.map(|settings| layers(settings, world.version())) }
    }

    /// Whether the generator may place this block anywhere.
    pub(super) fn has_anywhere(&self, state: BlockState) -> bool {
        // Leaves that a player places are persistent, and those of a tree are not.
        state.is_air()
            || self.anywhere.contains(state.kind()) && state.get("persistent") != Some("true")
    }

    /// Whether it is made of layers, and so has blocks that are generated only at some heights.
    pub(super) fn is_flat(&self) -> bool {
        self.layers.is_some()
    }

    /// The cells of a section in which a flat world has this block. Its layers start at the bottom
    /// of the world, or at y = 0 in chunks from before 1.18.
    pub(super) fn layers_of(
        &self,
        kind: BlockKind,
        section: SectionPos,
        height: Height,
    ) -> SectionMask {
        let (Some(layers), mut cells) = (&self.layers, SectionMask::EMPTY) else {
            return SectionMask::EMPTY;
        };
        let Bounds { min, max } = section.bounds();
        for y in min.y..=max.y {
            let layer = |bottom: i32| layers.get(usize::try_from(y - bottom).ok()?);
            if [height.min_y, 0].into_iter().filter_map(layer).any(|&it| is_alike(it, kind)) {
                cells |= &Bounds::new(BlockPos { y, ..min }, BlockPos { y, ..max }).mask(section);
            }
        }
        let is_void = layers.iter().all(|layer| layer.default_state().is_air());
        if is_void && matches!(bare(kind.name()), "stone" | "cobblestone") {
            cells |= &void_platform(height).mask(section);
        }
        cells
    }
}

/// Whether a flat world also has its biome's plants, ores or lakes. Until 1.16 those are listed
/// among its structures.
fn is_decorated(settings: &Compound) -> bool {
    let is_void = settings.str("biome").is_some_and(|biome| bare(&biome) == "the_void");
    let is_on = |key| settings.int(key).is_some_and(|flag| flag != 0);
    let is_listed = |key| settings.compound("structures").is_some_and(|it| it.contains(key));
    let (flags, listed) = (["features", "lakes"], ["decoration", "lake", "lava_lake"]);
    !is_void && (flags.into_iter().any(is_on) || listed.into_iter().any(is_listed))
}

fn layers(settings: &Compound, version: DataVersion) -> Vec<BlockKind> {
    /// No dimension is taller.
    const MOST: usize = 4096;
    let listed = settings.list("layers").into_iter().flat_map(|list| list.compounds());
    let blocks = listed.flat_map(|layer| {
        let block = layer.str("block").and_then(|name| version.release().parse(&name).ok());
        let kind = block.map_or(BlockState::AIR, |block| block.state()).kind();
        std::iter::repeat_n(kind, layer.int("height").unwrap_or(1).try_into().unwrap_or(0))
    });
    blocks.take(MOST).collect()
}

/// Grass turns to dirt and back without anybody's help.
fn is_alike(a: BlockKind, b: BlockKind) -> bool {
    let is_soil = |kind: BlockKind| matches!(bare(kind.name()), "dirt" | "grass_block");
    a == b || is_soil(a) && is_soil(b)
}

/// The platform that the game puts at the spawn of a void world.
fn void_platform(height: Height) -> Bounds {
    let y = height.min_y + 3;
    Bounds::new(BlockPos::new(-8, y, -8), BlockPos::new(24, y, 24))
}
