//! Finding the blocks that pass a mask.

use std::collections::BTreeSet;

use chunkwright_blocks::{BlockKind, BlockState, DataVersion, namespaced};
use chunkwright_chunk::ChunkMask;
use chunkwright_edit::{Mask, Result};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::ChunkCache;

use super::bytes::Ids;
use super::collector::Collector;
use super::scan::Visit;
use super::text::sign_sides;
use super::{Matches, Search};
use crate::entities::custom_name;

/// A block, and a summary of its block entity.
#[derive(Clone, Debug)]
pub struct FoundBlock {
    /// The block.
    pub state: BlockState,
    /// Whichever it has of `name`, `command`, `text` and `mob`.
    pub details: Vec<(&'static str, String)>,
}

impl Search<'_> {
    /// Finds the blocks that pass `mask`, which draws from `seed` if it is random.
    pub fn blocks(&self, mask: &Mask, seed: Seed) -> Result<Matches<FoundBlock>> {
        let collector = Collector::new(self);
        let kinds = named_kinds(mask).filter(is_searched_by_name);
        let ids = |version| kinds.as_ref().map(|kinds| ids_of(kinds, version));
        let warnings = self.scan_with(
            |dimension| Ok(ChunkCache::new(self.world, dimension)?.for_job(self.progress)),
            |chunk| ids(chunk.version).is_none_or(|ids| ids.occur_in(chunk.nbt)),
            |around, visit| {
                let (chunk, ids) = (visit.chunk, ids(visit.chunk.version()));
                let mut passed = ChunkMask::default();
                for y in chunk.height().sections() {
                    if ids.as_ref().is_none_or(|ids| ids.occur_in(chunk.palette_bytes(y))) {
                        let cells = chunk.matching(y, |state| mask.verdict(state) != Some(false));
                        let cells = visit.checked(cells)?;
                        if !cells.is_empty() {
                            passed.add(y, &(cells & &visit.selected(y)));
                        }
                    }
                }
                if !depends_only_on_state(mask) {
                    passed = mask.passing(around, (visit.key, chunk), &passed, seed)?;
                }
                collector.in_chunk(visit, |batch| {
                    passed.sections().try_for_each(|(y, cells)| {
                        batch.add_cells(chunk.pos().section(y), cells, |pos| describe(visit, pos))
                    })
                })
            },
        )?;
        Ok(collector.finish(warnings))
    }
}

/// The only kinds of block that can pass a mask, if it names them.
fn named_kinds(mask: &Mask) -> Option<BTreeSet<BlockKind>> {
    match mask {
        Mask::Blocks(blocks) => {
            // One name can match two kinds, if a later release has split the block.
            let may_pass =
                |kind: &BlockKind| kind.states().any(|it| mask.verdict(it) == Some(true));
            let typed = blocks.iter().map(|block| block.state().kind());
            Some(BlockKind::all().filter(may_pass).chain(typed).collect())
        }
        Mask::Tag(tag) => Some(tag.members().collect()),
        Mask::AllOf(masks) => masks.iter().filter_map(named_kinds).min_by_key(BTreeSet::len),
        Mask::AnyOf(masks) => {
            masks.iter().try_fold(BTreeSet::new(), |all, mask| Some(&all | &named_kinds(mask)?))
        }
        _ => None,
    }
}

/// Searching the bytes for many names is slower than reading the palettes, and air need not be
/// stored at all.
fn is_searched_by_name(kinds: &BTreeSet<BlockKind>) -> bool {
    kinds.len() <= 6 && !kinds.contains(&BlockState::AIR.kind())
}

/// The names that a chunk of this version may have for these blocks.
fn ids_of(kinds: &BTreeSet<BlockKind>, version: DataVersion) -> Ids<'static> {
    Ids::new(kinds.iter().flat_map(|kind| {
        let stored = version.release().write(kind.default_state()).map(|it| it.name);
        stored.filter(|&name| name != kind.name()).into_iter().chain([kind.name()])
    }))
}

/// Whether [`Mask::verdict`] decides every block.
fn depends_only_on_state(mask: &Mask) -> bool {
    match mask {
        Mask::Not(mask) => depends_only_on_state(mask),
        Mask::AllOf(masks) | Mask::AnyOf(masks) => masks.iter().all(depends_only_on_state),
        single => single.verdict(BlockState::AIR).is_some(),
    }
}

fn describe(visit: &Visit<'_>, pos: BlockPos) -> Result<FoundBlock> {
    let (chunk, state) = (visit.chunk, visit.checked(visit.chunk.block(pos))?);
    let details = chunk.block_entities().get(&pos).map(|data| details(data, chunk.version()));
    Ok(FoundBlock { state, details: details.unwrap_or_default() })
}

fn details(data: &Compound, version: DataVersion) -> Vec<(&'static str, String)> {
    let text = sign_sides(data, version).join("\n");
    let details = [
        // The game gives every command block this name.
        ("name", custom_name(data, version).filter(|name| name != "@")),
        ("command", data.str("Command").map(String::from)),
        ("text", Some(text)),
        ("mob", spawned_mob(data)),
    ];
    let given = details.into_iter().filter_map(|(key, value)| Some((key, value?)));
    given.filter(|(_, value)| !value.is_empty()).collect()
}

/// The mob that a spawner or a trial spawner makes next. Since 1.18 it lies under `entity`.
fn spawned_mob(spawner: &Compound) -> Option<String> {
    let data = spawner.compound("SpawnData").or_else(|| spawner.compound("spawn_data"))?;
    Some(namespaced(&data.compound("entity").unwrap_or(data).str("id")?))
}
