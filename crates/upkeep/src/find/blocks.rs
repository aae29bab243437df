//! Finding the blocks that pass a mask.

use chunkwright_blocks::{BlockState, DataVersion, namespaced};
use chunkwright_chunk::ChunkMask;
use chunkwright_edit::{Mask, Result};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::ChunkCache;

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
        let warnings = self.scan_with(
            |dimension| Ok(ChunkCache::new(self.world, dimension)?),
            |around, visit| {
                let (chunk, candidates) = (visit.chunk, candidates(visit, mask)?);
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

/// The selected cells of the sections whose palette has a state that may pass.
fn candidates(visit: &Visit<'_>, mask: &Mask) -> Result<ChunkMask> {
    let mut candidates = ChunkMask::default();
    for y in visit.chunk.height().sections() {
        let palette = visit.checked(visit.chunk.palette(y))?;
        if palette.into_iter().any(|state| mask.verdict(state) != Some(false)) {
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
