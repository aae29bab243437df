//! Records for some slots of one region file.

use super::SLOTS;
use crate::Extent;

type Bitmap = [u64; SLOTS / 64];

/// For each slot of a region: a record, the absence of one, or no statement. An absence takes no
/// memory and a record 32 bytes, so a million chunks fit in a few dozen megabytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RegionRecords {
    /// The slots that it says anything of.
    listed: Bitmap,
    /// Those of them that have a record.
    filled: Bitmap,
    /// In the order of their slots.
    extents: Vec<Extent>,
}

impl RegionRecords {
    /// `None` if the slot is not listed, and `Some(None)` if it is listed as empty.
    pub fn get(&self, slot: usize) -> Option<Option<&Extent>> {
        let extent = || has(&self.filled, slot).then(|| &self.extents[self.rank(slot)]);
        has(&self.listed, slot).then(extent)
    }

    /// Lists a slot, in place of anything that was said of it. `None` lists it as empty.
    pub fn insert(&mut self, slot: usize, extent: Option<Extent>) {
        let (rank, was_filled) = (self.rank(slot), has(&self.filled, slot));
        set(&mut self.listed, slot, true);
        set(&mut self.filled, slot, extent.is_some());
        match (extent, was_filled) {
            (Some(extent), true) => self.extents[rank] = extent,
            (Some(extent), false) => self.extents.insert(rank, extent),
            (None, true) => drop(self.extents.remove(rank)),
            (None, false) => {}
        }
    }

    /// The listed slots, in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Option<&Extent>)> {
        let slots = self.listed.into_iter().enumerate().flat_map(|(index, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(index * 64 + bit)
            })
        });
        let mut extents = self.extents.iter();
        slots.map(move |slot| (slot, has(&self.filled, slot).then(|| extents.next()).flatten()))
    }

    /// Its records.
    pub fn extents(&self) -> &[Extent] {
        &self.extents
    }

    /// Whether it lists no slot.
    pub fn is_empty(&self) -> bool {
        self.listed == Bitmap::default()
    }

    /// How many records lie in the slots before this one.
    fn rank(&self, slot: usize) -> usize {
        let before = self.filled[..slot / 64].iter().copied();
        let partial = self.filled[slot / 64] & ((1 << (slot % 64)) - 1);
        before.chain([partial]).map(|word| word.count_ones() as usize).sum()
    }
}

impl FromIterator<(usize, Option<Extent>)> for RegionRecords {
    fn from_iter<I: IntoIterator<Item = (usize, Option<Extent>)>>(slots: I) -> Self {
        let mut records = Self::default();
        slots.into_iter().for_each(|(slot, extent)| records.insert(slot, extent));
        records.extents.shrink_to_fit();
        records
    }
}

fn has(bitmap: &Bitmap, slot: usize) -> bool {
    bitmap[slot / 64] >> (slot % 64) & 1 == 1
}

fn set(bitmap: &mut Bitmap, slot: usize, value: bool) {
    let word = &mut bitmap[slot / 64];
    *word = *word & !(1 << (slot % 64)) | u64::from(value) << (slot % 64);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Spill, Spool};
    use chunkwright_chunk::Record;
    use chunkwright_geom::Seed;
    use std::collections::BTreeMap;

    #[test]
    fn it_agrees_with_a_plain_map() {
        let spool = Spool::new(Spill::Temporary);
        let (mut records, mut model) = (RegionRecords::default(), BTreeMap::new());
        for draw in (0..2000).map(|index| Seed(5).derive(index).0 as usize) {
            let extent = (draw >> 20 & 3 > 0).then(|| spool.put(&Record::from_bytes(vec![1])));
            let extent = extent.transpose().unwrap();
            records.insert(draw % SLOTS, extent.clone());
            model.insert(draw % SLOTS, extent);
        }
        assert!(records.iter().eq(model.iter().map(|(&slot, it)| (slot, it.as_ref()))));
        assert!((0..SLOTS).all(|slot| records.get(slot) == model.get(&slot).map(Option::as_ref)));
    }
}
