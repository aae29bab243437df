//! Recognising a header that damage has zeroed, wholly or in part.
//!
//! The chunks whose entries were zeroed are still in the file, in sectors that look free. A repair
//! can list them again for as long as nothing has overwritten those sectors.

use super::{EXTERNAL, HEADER_SECTORS, LENGTH_BYTES, MAX_SECTORS, Region, SECTOR, SLOTS};
use crate::Result;
use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::ChunkPos;
use chunkwright_nbt::Compound;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The slots in one row of a region.
const ROW: usize = 32;

/// Neighbouring slots that have no entry in the header.
#[derive(Clone, Debug)]
pub struct EmptyRun {
    /// Their indices.
    pub slots: Range<usize>,
    /// How many of them have a copy in the file that the game would not have unlisted.
    pub copies: usize,
}

impl EmptyRun {
    /// The runs of a header. There are none if the copies look like an area that a tool has
    /// deleted: that clears a part of each row, whereas damage hits one stretch of bytes.
    pub fn all(is_listed: impl Fn(usize) -> bool, has_copy: impl Fn(usize) -> bool) -> Vec<Self> {
        let empty = Vec::from_iter((0..SLOTS).filter(|&slot| !is_listed(slot)));
        let runs = Vec::from_iter(empty.chunk_by(|a, b| a + 1 == *b).map(|slots| Self {
            slots: slots[0]..slots[0] + slots.len(),
            copies: slots.iter().filter(|&&slot| has_copy(slot)).count(),
        }));
        let partial_rows = runs.iter().filter(|run| run.copies > 0 && run.slots.len() <= ROW);
        if partial_rows.count() >= 3 { Vec::new() } else { runs }
    }

    /// Whether it has so many copies that it counts as damage, in a header that lists other chunks.
    pub fn is_zeroed(&self) -> bool {
        self.copies >= if self.slots.len() > ROW { 3 } else { 8 }
    }
}

/// The chunk that a record of terrain says it belongs to.
pub fn terrain_position(root: &Compound) -> Option<ChunkPos> {
    // Up to 1.17 a chunk's own tags lie under `Level`.
    let along = |key| root.compound("Level").unwrap_or(root).int(key)?.try_into().ok();
    Some(ChunkPos::new(along("xPos")?, along("zPos")?))
}

impl Region {
    /// Whether the whole table of locations has been zeroed by damage. To remove a chunk the game
    /// clears its location, sets its timestamp and leaves its record. It may do that to every chunk
    /// of entities or of points of interest, so in those layers only missing timestamps prove damage.
    pub(super) fn is_zeroed(&self) -> Result<bool> {
        let tolerated = match (self.header.has_timestamps(), self.layer) {
            _ if self.header.has_locations() => return Ok(false),
            (true, Layer::Entities | Layer::Poi) => return Ok(false),
            (true, Layer::Terrain | Layer::Notes) => 1,
            (false, _) => 0,
        };
        Ok(self.unlisted_records()?.len() > tolerated)
    }

    /// Whether this is a file of terrain whose header has lost some of its entries. For a healthy
    /// file the header alone usually answers that.
    pub(crate) fn is_partly_zeroed(&self) -> Result<bool> {
        if let Some(&known) = self.is_partly_zeroed.get() {
            return Ok(known);
        }
        // Any one stretch of zeroes leaves a location without its timestamp, or the reverse.
        let is_odd = |slot| self.is_listed(slot) != (self.header.timestamp(slot) != 0);
        let is_suspect =
            self.layer == Layer::Terrain && self.header.has_locations() && (0..SLOTS).any(is_odd);
        let is_damaged = is_suspect && {
            let lost = self.lost_slots()?;
            let runs = EmptyRun::all(|slot| self.is_listed(slot), |slot| lost.contains(&slot));
            runs.iter().any(EmptyRun::is_zeroed)
        };
        Ok(*self.is_partly_zeroed.get_or_init(|| is_damaged))
    }

    fn is_listed(&self, slot: usize) -> bool {
        self.header.sectors(slot).is_some()
    }

    /// The slots whose chunk has an intact copy in the sectors that no entry names.
    fn lost_slots(&self) -> Result<BTreeSet<usize>> {
        let mut copies = BTreeMap::new();
        for sectors in self.unlisted_records()? {
            let home = self.terrain_in(&sectors)?.filter(|home| home.region() == self.pos);
            copies.extend(home.map(|home| (home.slot(), sectors.start)));
        }
        // An interrupted save has written its new chunks at the end of the file, but not the header.
        let is_stamped = |slot| self.header.timestamp(slot) != 0;
        if (0..SLOTS).filter(|&slot| self.is_listed(slot)).all(is_stamped) {
            let end = (0..SLOTS).filter_map(|slot| Some(self.header.sectors(slot)?.end)).max();
            copies.retain(|&slot, start| is_stamped(slot) || Some(*start) < end);
        }
        Ok(copies.into_keys().collect())
    }

    /// The chunk whose intact terrain lies in these sectors, if any.
    fn terrain_in(&self, sectors: &Range<usize>) -> Result<Option<ChunkPos>> {
        let bytes = self.read_sectors(sectors, usize::MAX)?;
        let Ok((length, _)) = self.check(sectors, &bytes) else { return Ok(None) };
        let nbt = Record::from_bytes(bytes[LENGTH_BYTES..][..length].to_vec()).inflate().ok();
        Ok(nbt.and_then(|nbt| terrain_position(&Compound::from_bytes(&nbt).ok()?)))
    }

    /// The sectors of each record that seems to start where no entry of the header points.
    fn unlisted_records(&self) -> Result<Vec<Range<usize>>> {
        let entries = (0..SLOTS).filter_map(|slot| self.header.sectors(slot));
        let taken = BTreeSet::from_iter(entries.flatten());
        let (mut sector, mut found) = (HEADER_SECTORS, Vec::new());
        while ((sector * SECTOR) as u64) < self.size {
            let (room, mut next) = (sector..sector + MAX_SECTORS, sector + 1);
            if !taken.contains(&sector)
                && let Ok((length, scheme)) =
                    self.check(&room, &self.read_sectors(&room, LENGTH_BYTES + 1)?)
                && Record::is_scheme(scheme & !EXTERNAL)
            {
                next = sector + (LENGTH_BYTES + length).div_ceil(SECTOR);
                found.push(sector..next);
            }
            sector = next;
        }
        Ok(found)
    }
}
