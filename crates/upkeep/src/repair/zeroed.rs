//! Telling a header that was zeroed by damage from slots that were cleared on purpose.
//!
//! Both leave empty entries whose records are still in the file. These facts tell them apart:
//!
//! - The game never clears a slot of terrain, and gives every slot that it clears a timestamp.
//! - It clears a slot of entities or points of interest only when the chunk has none left.
//! - Damage hits one stretch of bytes, while a tool that deletes an area hits a part of each row.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use chunkwright_chunk::{Chunk, Layer, entity};
use chunkwright_nbt::Compound;
use chunkwright_world::{EmptyRun, SLOTS};

use super::candidate::{Candidate, Source};
use super::scan::Scan;
use super::verdict::{entities_of, parse, points_of};

/// A chunk's records are all saved within this many seconds.
const ONE_SAVE: u32 = 60;
/// Tags of entities that never despawn: animals and villagers, named mobs, frames and paintings,
/// armor stands, displays, and vehicles with a container.
const LASTING: [&str; 8] = [
    "ForcedAge",
    "CustomName",
    "TileX",
    "block_pos",
    "ShowArms",
    "transformation",
    "Items",
    "LootTable",
];

/// The empty slots of a file that may not be meant to be empty.
#[derive(Debug, Default)]
pub(super) struct EmptySlots {
    /// All slots of the stretches that were zeroed by damage.
    pub(super) zeroed: Vec<usize>,
    /// All slots of the stretches for which the evidence is too weak.
    pub(super) doubtful: Vec<usize>,
    /// Slots that were cleared on purpose, even if they lie in one of those stretches.
    pub(super) cleared: BTreeSet<usize>,
}

/// How strongly the copy of an empty slot suggests damage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evidence {
    /// It was certainly cleared on purpose.
    Cleared,
    None,
    /// The game would have cleared the slot only if lasting entities had been killed.
    Weak,
    /// The game would not have cleared the slot.
    Strong,
}

/// A run of neighbouring empty slots.
struct Stretch {
    /// Its copies are those with strong evidence.
    run: EmptyRun,
    weak: usize,
}

impl EmptySlots {
    /// `terrain` is the scan of the same region's terrain, which may be `scan` itself.
    pub(super) fn of(scan: &Scan, terrain: &Scan) -> Self {
        let evidence = weigh(scan, terrain);
        let cleared = (0..SLOTS).filter(|&slot| evidence[slot] == Evidence::Cleared);
        let mut this = Self { cleared: cleared.collect(), ..Self::default() };
        let is_listed = |slot| scan.listed.contains_key(&slot);
        for run in EmptyRun::all(is_listed, |slot| evidence[slot] == Evidence::Strong) {
            let weak = run.slots.clone().filter(|&slot| evidence[slot] == Evidence::Weak).count();
            let stretch = Stretch { run, weak };
            if stretch.is_zeroed(scan) {
                this.zeroed.extend(stretch.run.slots);
            } else if stretch.is_doubtful(scan) {
                this.doubtful.extend(stretch.run.slots);
            }
        }
        this
    }
}

impl Stretch {
    fn is_zeroed(&self, scan: &Scan) -> bool {
        if !scan.listed.is_empty() {
            return self.run.is_zeroed() || self.weak >= 8;
        }
        let has_timestamps = self.run.slots.clone().any(|slot| scan.image.timestamp(slot) != 0);
        match scan.file.layer {
            _ if !has_timestamps => !scan.image.body().is_empty(),
            Layer::Terrain | Layer::Notes => scan.unlisted_records > 1,
            Layer::Entities | Layer::Poi => self.run.copies > 0 || self.weak >= 3,
        }
    }

    fn is_doubtful(&self, scan: &Scan) -> bool {
        self.run.copies + self.weak >= 3 || scan.listed.is_empty() && scan.unlisted_records > 1
    }
}

/// The evidence of each slot.
fn weigh(scan: &Scan, terrain: &Scan) -> Vec<Evidence> {
    let mut evidence = vec![Evidence::None; SLOTS];
    let unlisted = scan.copies.iter().filter(|(slot, _)| !scan.listed.contains_key(slot));
    let mut newest = Vec::from_iter(
        unlisted.filter_map(|(&slot, copies)| Some((slot, Candidate::newest(copies, false)?))),
    );
    // An entity that is in several records belongs to the one that was saved last.
    newest.sort_by_key(|&(slot, _)| Reverse(scan.image.timestamp(slot)));
    let mut known = BTreeSet::new();
    if scan.file.layer == Layer::Entities && !newest.is_empty() {
        for root in scan.listed.keys().filter_map(|&slot| parse(scan.kept(slot)?).ok()) {
            known.extend(entities_of(&root).filter_map(entity::uuid_of));
        }
    }
    for (slot, copy) in newest {
        let root = || parse(&copy.record).unwrap_or_default();
        let is_stamped = scan.image.timestamp(slot) != 0;
        evidence[slot] = match scan.file.layer {
            _ if !is_stamped && is_from_unfinished_save(scan, copy) => Evidence::None,
            Layer::Entities if is_stamped => {
                let saved = scan.image.timestamp(slot).saturating_add(ONE_SAVE);
                of_entities(&root(), &mut known, terrain.image.timestamp(slot) > saved)
            }
            Layer::Poi if is_stamped => of_points(&root(), terrain, slot),
            _ => Evidence::Strong,
        };
    }
    evidence
}

/// A save writes new chunks at the end of the file first, and then the header.
fn is_from_unfinished_save(scan: &Scan, copy: &Candidate) -> bool {
    let has_timestamps = scan.listed.keys().all(|&slot| scan.image.timestamp(slot) != 0);
    let is_last = matches!(copy.source, Source::Unlisted(sector) if sector >= scan.listed_end());
    !scan.listed.is_empty() && has_timestamps && is_last
}

/// `known` has the UUIDs of the entities in later records, and gains these. `is_outdated` says that
/// the chunk's terrain was saved later, and the game would have saved any entities with it.
fn of_entities(root: &Compound, known: &mut BTreeSet<u128>, is_outdated: bool) -> Evidence {
    let is_new = |it: &&Compound| entity::uuid_of(it).is_none_or(|uuid| known.insert(uuid));
    let only_here = Vec::from_iter(entities_of(root).filter(is_new));
    let is_lasting = |it: &&Compound| {
        it.int("PersistenceRequired") == Some(1) || LASTING.iter().any(|key| it.contains(key))
    };
    match (only_here.iter().any(is_lasting), is_outdated) {
        (true, false) => Evidence::Weak,
        // An editor may have saved the terrain alone.
        (true, true) => Evidence::None,
        (false, false) if !only_here.is_empty() => Evidence::None,
        (false, _) => Evidence::Cleared,
    }
}

fn of_points(root: &Compound, terrain: &Scan, slot: usize) -> Evidence {
    let chunk =
        terrain.kept(slot).and_then(|it| Chunk::open(it, terrain.chunk(slot), None).ok()?);
    let Some(chunk) = chunk else { return Evidence::None };
    if points_of(root).any(|point| chunk.block(point).is_ok_and(|block| !block.is_air())) {
        Evidence::Strong
    } else {
        Evidence::Cleared
    }
}
