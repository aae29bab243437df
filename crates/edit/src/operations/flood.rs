//! Finding connected blocks, a section at a time.

use crate::Result;
use chunkwright_geom::{Direction, Mould, SectionMask, SectionPos, Shape, sections};
use chunkwright_world::Progress;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

/// How far a flood may reach from its middle. It keeps two bits for each block in reach.
pub const FLOOD_LIMIT: u32 = 512;

/// The cells of one section that a flood fill may enter.
pub(super) struct FloodCells {
    pub(super) open: SectionMask,
    /// Whether the fill continues from these cells. Unreadable blocks are reached, so that they
    /// count as skipped, but the fill stops there.
    pub(super) spreads: bool,
}

/// The open blocks that can be reached from those among `seeds`, by steps in these `ways`.
/// `cells_of` is asked once for each section, and must be empty in all but a bounded number.
pub(super) fn flood(
    seeds: &dyn Shape,
    ways: &[Direction],
    progress: &Progress,
    cells_of: impl Fn(SectionPos) -> Result<FloodCells>,
) -> Result<Mould> {
    let mut reached = Mould::new();
    let mut unreached = FxHashMap::<SectionPos, Box<FloodCells>>::default();
    // Sections are visited in chunk order, so that each chunk is rarely opened twice.
    let mut entrances = BTreeMap::<_, Box<SectionMask>>::new();
    for section in seeds.bounds().into_iter().flat_map(|bounds| sections(seeds, bounds)) {
        progress.check()?;
        entrances.insert((section.chunk(), section.y), seeds.mask(section).into());
    }
    while let Some(((chunk, y), entrance)) = entrances.pop_first() {
        progress.check()?;
        let section = chunk.section(y);
        let FloodCells { open: free, spreads } = &mut **match unreached.entry(section) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(cells_of(section)?.into()),
        };
        let ways = if *spreads { ways } else { &[] };
        let mut found = SectionMask::EMPTY;
        let mut pending = Vec::from_iter((*entrance & &*free).cells());
        pending.iter().for_each(|&cell| found.set(cell));
        let mut exits = [SectionMask::EMPTY; 6];
        while let Some(cell) = pending.pop() {
            free.clear(cell);
            for &way in ways {
                let next = section.block(cell).step(way);
                if next.section() != section {
                    exits[way as usize].set(next.cell());
                } else if free.get(next.cell()) && !found.get(next.cell()) {
                    found.set(next.cell());
                    pending.push(next.cell());
                }
            }
        }
        reached.insert_mask(section, &found);
        for (way, exit) in Direction::ALL.into_iter().zip(exits).filter(|it| !it.1.is_empty()) {
            let step = way.offset();
            let entrance = entrances.entry((chunk.offset(step.x, step.z), y + step.y)).or_default();
            **entrance = exit | &**entrance;
        }
    }
    Ok(reached)
}
