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
            |dimension| Ok(ChunkCache::new(self.world, dimension)?),
            |chunk| ids(chunk.version).is_none_or(|ids| ids.occur_in(chunk.nbt)),
            |around, visit| {
                let chunk = visit.chunk;
                let candidates = candidates(visit, mask, ids(chunk.version()))?;
                if candidates.is_empty() {
                    return Ok(());
                }
                let passed = mask.passing(around, (visit.key, chunk), &candidates, seed)?;
                collector.in_chunk(visit, |batch| {
                    for (y, cells) in passed.sections() {
                        let blocks = visit.checked(chunk.section(y))?;
                        batch.add_cells(chunk.pos().section(y), cells, |pos: BlockPos| {
                            let data = chunk.block_entities().get(&pos);
                            let details = data.map(|data| details(data, chunk.version()));
                            let state = blocks.get(pos.cell());
                            FoundBlock { state, details: details.unwrap_or_default() }
                        });
                    }
                    Ok(())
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

/// The selected cells of the sections whose palette has a state that may pass.
fn candidates(visit: &Visit<'_>, mask: &Mask, ids: Option<Ids<'_>>) -> Result<ChunkMask> {
    let (chunk, mut candidates) = (visit.chunk, ChunkMask::default());
    for y in chunk.height().sections() {
        let may_pass = match &ids {
            Some(ids) => ids.occur_in(chunk.palette_bytes(y)),
            None => visit
                .checked(chunk.palette(y))?
                .into_iter()
                .any(|it| mask.verdict(it) != Some(false)),
        };
        if may_pass {
            candidates.add(y, &visit.selected(y));
        }
    }
    Ok(candidates)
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
