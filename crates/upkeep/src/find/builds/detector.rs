//! Telling a chunk's built blocks from its generated ones.

use std::sync::OnceLock;

use chunkwright_blocks::{BlockKind, BlockState, bare};
use chunkwright_chunk::{Chunk, ChunkMask, Fault};
use chunkwright_geom::{BlockPos, Bounds, SectionMask, SectionPos, Shape};
use chunkwright_world::{DimensionId, World};

use super::land::Land;
use super::materials::{self, Materials, STRUCTURES};
use super::structures::{Reference, Structures};

/// What a block counts as if it cannot be told whether it was built or generated: a mod's
/// block, or one in a structure that is unknown or whose pieces cannot be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    Built,
    Generated,
}

/// Judges the chunks of one dimension. Threads share it.
#[derive(Debug)]
pub(super) struct BuildDetector<'a> {
    land: Land,
    structures: Structures<'a>,
    /// For each row of [`STRUCTURES`].
    materials: Vec<OnceLock<Materials>>,
}

impl<'a> BuildDetector<'a> {
    /// Reads the dimension's generator.
    pub(super) fn new(world: &'a World, dimension: &DimensionId) -> Self {
        Self {
            land: Land::of(world, dimension),
            structures: Structures::new(world, dimension),
            materials: STRUCTURES.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Whether a chunk has a block that may be built, or a container that a player has used.
    pub(super) fn may_hold_build(&self, chunk: &Chunk) -> Result<bool, Fault> {
        Ok(!self.built_blocks(chunk, Doubt::Built)?.is_empty() || has_stored_items(chunk))
    }

    pub(super) fn built_blocks(&self, chunk: &Chunk, doubt: Doubt) -> Result<ChunkMask, Fault> {
        let (mut built, mut references, mut dungeons) = (ChunkMask::default(), None, None);
        for y in chunk.height().sections() {
            let (section, mut suspects) = (chunk.pos().section(y), chunk.palette(y)?);
            // Where water runs into lava, it leaves cobblestone.
            let has = |name| suspects.iter().any(|state| state.kind().name() == name);
            if doubt == Doubt::Generated && has("minecraft:lava") && has("minecraft:water") {
                suspects.retain(|state| state.kind().name() != "minecraft:cobblestone");
            }
            suspects.retain(|&state| self.is_suspect(state, doubt));
            let mut kinds = Vec::from_iter(suspects.iter().map(|state| state.kind()));
            kinds.sort_unstable();
            kinds.dedup();
            for kind in kinds {
                let is_it = |state: BlockState| state.kind() == kind && suspects.contains(&state);
                let mut cells = chunk.section(y)?.matching(is_it);
                if self.land.is_flat() {
                    cells -= &self.land.layers_of(kind, section, chunk.height());
                }
                if cells.is_empty() {
                    continue;
                }
                for it in &*references.get_or_insert_with(|| self.structures.referred_to_by(chunk))
                {
                    cells -= &self.cells_of_structure(it, kind, section, doubt);
                }
                if matches!(bare(kind.name()), "cobblestone" | "spawner" | "chest") {
                    let dungeons = match &mut dungeons {
                        Some(known) => known,
                        unknown => unknown.insert(dungeon_cells(chunk, doubt)?),
                    };
                    cells -= dungeons.section(y);
                }
                built.add(y, &cells);
            }
        }
        Ok(built)
    }

    fn is_suspect(&self, state: BlockState, doubt: Doubt) -> bool {
        let is_doubtful = |kind: BlockKind| match kind.is_vanilla() {
            // A ruined portal spreads netherrack into chunks that do not refer to it.
            true => kind.name() == "minecraft:netherrack" && !self.land.is_flat(),
            false => !materials::names(materials::CRAFTED, kind),
        };
        !(self.land.has_anywhere(state) || doubt == Doubt::Generated && is_doubtful(state.kind()))
    }

    /// The cells of a section in which a structure may have placed a block of this kind.
    fn cells_of_structure(
        &self,
        reference: &Reference,
        kind: BlockKind,
        section: SectionPos,
        doubt: Doubt,
    ) -> SectionMask {
        let near_pieces = |sideways: i32, vertically: i32| match &reference.pieces {
            Some(pieces) => {
                let grown = pieces.iter().map(|&Bounds { min, max }| Bounds {
                    min: min.offset(-sideways, -vertically, -sideways),
                    max: max.offset(sideways, vertically, sideways),
                });
                let near = grown.filter(|piece| piece.intersection(section.bounds()).is_some());
                near.fold(SectionMask::EMPTY, |all, piece| all | &piece.mask(section))
            }
            None if doubt == Doubt::Generated => SectionMask::FULL,
            None => SectionMask::EMPTY,
        };
        let rows = STRUCTURES.iter().zip(&self.materials);
        let mut rows = rows.filter(|(row, _)| reference.id.starts_with(row.id)).peekable();
        if rows.peek().is_none() && doubt == Doubt::Generated {
            return near_pieces(1, 1);
        }
        let mut cells = SectionMask::EMPTY;
        for (row, materials) in rows {
            // In a flat world the land does not account for a village's trees and flowers.
            let materials =
                materials.get_or_init(|| Materials::new(&[row.blocks, materials::OVERWORLD]));
            if materials.contains(kind) {
                cells |= &near_pieces(row.sideways, row.vertically);
            }
        }
        cells
    }
}

/// The cells near a dungeon's floor. The game keeps no record of dungeons, but their floor is
/// mostly mossy cobblestone, their walls are four blocks high, and their air is cave air.
fn dungeon_cells(chunk: &Chunk, doubt: Doubt) -> Result<ChunkMask, Fault> {
    let is_moss = |state: BlockState| state.kind().name() == "minecraft:mossy_cobblestone";
    let is_cave_air = |state: BlockState| state.kind().name() == "minecraft:cave_air";
    let mut near = ChunkMask::default();
    for y in chunk.height().sections() {
        let palette = chunk.palette(y)?;
        if !palette.iter().copied().any(is_moss) {
            continue;
        }
        let has_cave_air = palette.into_iter().chain(chunk.palette(y + 1)?).any(is_cave_air);
        if doubt == Doubt::Built && !has_cave_air {
            continue;
        }
        for cell in chunk.section(y)?.matching(is_moss).cells() {
            let floor: BlockPos = chunk.pos().section(y).block(cell);
            let room = Bounds::new(floor.offset(-4, 0, -4), floor.offset(4, 4, 4));
            for y in [y, y + 1] {
                near.add(y, &room.mask(chunk.pos().section(y)));
            }
        }
    }
    Ok(near)
}

/// Whether a chest or a barrel holds items. A generated one has only a loot table until a player
/// opens it.
fn has_stored_items(chunk: &Chunk) -> bool {
    chunk.block_entities().values().any(|data| {
        data.str("id").is_some_and(|id| id.ends_with("chest") || id.ends_with("barrel"))
            && data.list("Items").is_some_and(|items| !items.is_empty())
    })
}
