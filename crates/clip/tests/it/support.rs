//! Clips to test with, and their contents block by block.

use chunkwright_blocks::{BlockKind, BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_clip::{BiomeCells, Clip, ClipWriter, Extra, Piece, Placement, Role, schematic};
use chunkwright_geom::{self as geom, BlockPos, Bounds, SectionMask, Seed, Shape};
use chunkwright_nbt::{Compound, compound};
use chunkwright_world::Progress;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub(crate) type Blocks = BTreeMap<BlockPos, BlockState>;

/// 1.21.1
pub(crate) const VERSION: DataVersion = DataVersion(3955);

pub(crate) fn state(text: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(text).unwrap().state()
}

/// Random blocks of `kinds` states in a box, of which about `percent` are selected, and some chests.
pub(crate) fn random_blocks(seed: Seed, bounds: Bounds, kinds: usize, percent: u32) -> Blocks {
    let stairs = BlockKind::all().filter(|kind| kind.name().ends_with("oak_stairs"));
    let stairs = stairs.filter(|kind| VERSION.release().nearest(kind.default_state()).is_some());
    let more = ["stone_stairs", "brick_stairs"].map(|name| state(name).kind());
    let states: Vec<_> = stairs.chain(more).flat_map(BlockKind::states).take(kinds).collect();
    let (chest, selected) =
        (state("chest"), |pos: &BlockPos| seed.derive(1).at(*pos) % 100 < percent);
    let block = |pos| match seed.derive(2).at(pos) % 3000 {
        0 => (pos, chest),
        _ => (pos, states[seed.at(pos) as usize % states.len()]),
    };
    bounds.positions().filter(selected).map(block).collect()
}

/// A clip in which each chest has its position as its lock, with deserts west of x = 0.
pub(crate) fn clip_of(blocks: &Blocks, origin: BlockPos, entities: &[Compound]) -> Arc<Clip> {
    let writer = ClipWriter::new().unwrap();
    let sections: std::collections::BTreeSet<_> = blocks.keys().map(|pos| pos.section()).collect();
    for at in sections {
        let get = |cell| blocks.get(&at.block(cell)).copied();
        let section = Section::from_fn(|cell| get(cell).unwrap_or_default());
        let chests = section.matching(|it| it == state("chest")).cells().map(|cell| at.block(cell));
        let lock =
            |pos: BlockPos| compound! { "id" => "minecraft:chest", "Lock" => pos.to_string() };
        let biome = if at.x < 0 { "minecraft:desert" } else { "minecraft:forest" };
        let piece = Piece {
            extras: chests
                .map(|pos| Extra::new(Role::BlockEntity, pos, VERSION, &lock(pos)))
                .collect(),
            sections: vec![(at.y, section, SectionMask::from_fn(|cell| get(cell).is_some()))],
            biomes: vec![(at.y, BiomeCells::from_fn(|_| Some(biome)))],
        };
        writer.add(at.chunk(), piece).unwrap();
    }
    for extra in entities.iter().map(|entity| Extra::entity(VERSION, entity).unwrap()) {
        writer.add(extra.pos.chunk(), Piece { extras: vec![extra], ..Piece::default() }).unwrap();
    }
    Arc::new(writer.finish(origin, VERSION).unwrap())
}

pub(crate) fn blocks(placement: &Placement) -> Blocks {
    let sections = geom::sections(placement, placement.bounds().unwrap());
    let of_section = |at| {
        let section = placement.section(at).unwrap();
        placement.mask(at).cells().map(move |cell| (at.block(cell), section.get(cell)))
    };
    sections.flat_map(of_section).collect()
}

pub(crate) fn block_entities(placement: &Placement) -> BTreeMap<BlockPos, Compound> {
    let extras = placement.extras(placement.bounds().unwrap()).unwrap().into_iter();
    extras
        .filter(|(_, it)| it.role == Role::BlockEntity)
        .map(|(pos, it)| (pos, it.data()))
        .collect()
}

pub(crate) fn entities(placement: &Placement) -> Vec<Compound> {
    let chunks = placement.entity_chunks().unwrap().into_iter();
    chunks.flat_map(|chunk| placement.entities(chunk).unwrap()).map(|(_, data)| data).collect()
}

pub(crate) fn load(path: &Path) -> Arc<Clip> {
    Arc::new(schematic::load(path, &Progress::default()).unwrap().0)
}

/// The clip with its lowest corner at 0,0,0.
pub(crate) fn at_corner(clip: Arc<Clip>) -> Placement {
    let corner = clip.bounds().unwrap().min;
    Placement::in_place(clip).shifted(BlockPos::default() - corner)
}
