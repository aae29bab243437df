//! What `C` puts in a container.

use chunkwright_blocks::{BlockState, DataVersion, legacy_item, stack_size};
use chunkwright_convert::item_stack;
use chunkwright_nbt::{Compound, List};

use super::tokens::{is_numeric, number, pair};
use crate::sites::source::{WordError, word_error};

/// The slots of each container, by the id of its block entity.
const SLOTS: [(usize, &str); 4] = [
    (27, "barrel chest shulker_box trapped_chest"),
    (9, "crafter dispenser dropper"),
    (5, "brewing_stand hopper"),
    (3, "blast_furnace furnace smoker"),
];
const MAX_SLOTS: usize = SLOTS[0].0;

/// The stacks that will go into the next container.
#[derive(Default)]
pub(crate) struct Contents {
    /// No more than the largest container holds.
    stacks: Vec<Compound>,
    count: usize,
}

impl Contents {
    /// Adds the arguments of one `C`, and gives their errors.
    pub(crate) fn add<'a>(
        &mut self,
        arguments: &'a str,
        version: DataVersion,
    ) -> Vec<WordError<'a>> {
        let add = |entry: &'a str| {
            let entry = entry.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            let inner = entry.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
            match inner.map(pair).filter(|(_, amount)| !amount.is_empty()) {
                Some((item, amount)) => self.add_item(item, amount, version).err(),
                None => (!entry.is_empty()).then(|| word_error(entry, "is not {item,amount}")),
            }
        };
        arguments.split_inclusive('}').filter_map(add).take(MAX_SLOTS).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The `Items` of a container with this many slots, or else how many it would need.
    pub(crate) fn into_items(self, slots: usize) -> Result<List, usize> {
        let place = |(mut stack, slot): (Compound, i8)| {
            stack.insert("Slot", slot);
            stack
        };
        let items = self.stacks.into_iter().zip(0..).map(place);
        if self.count <= slots { Ok(items.collect()) } else { Err(self.count) }
    }

    fn add_item<'a>(
        &mut self,
        item: &'a str,
        amount: &'a str,
        version: DataVersion,
    ) -> Result<(), WordError<'a>> {
        let unknown = || word_error(item, format!("is not an item of {version}"));
        let name = if is_numeric(item) {
            let (id, damage) = item.split_once(':').unwrap_or((item, "0"));
            let id = id.parse().ok().zip(damage.parse().ok());
            id.and_then(|(id, damage)| legacy_item(id, damage)).ok_or_else(unknown)?.to_owned()
        } else {
            item.to_ascii_lowercase()
        };
        let stack = |count| item_stack(&name, count, version).ok_or_else(unknown);
        stack(1)?;
        let amount: usize = number(amount, "an amount", 1..=1_000_000)?;
        let size = stack_size(&name).map_or(64, usize::from);
        self.count += amount.div_ceil(size);
        for done in (0..amount).step_by(size).take(MAX_SLOTS - self.stacks.len()) {
            self.stacks.push(stack(size.min(amount - done) as u8)?);
        }
        Ok(())
    }
}

/// How many stacks a block holds, if it is a container.
pub(crate) fn slots(state: BlockState, version: DataVersion) -> Option<usize> {
    let id = version.release().block_entity(state)?.trim_start_matches("minecraft:");
    SLOTS.iter().find(|(_, ids)| ids.split(' ').any(|it| it == id)).map(|(slots, _)| *slots)
}
