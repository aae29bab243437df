//! The numeric ids of 1.12 and before.

use crate::table::{first_word, number};
use crate::{BlockState, DataVersion};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// 1.13.2, whose names and properties the table uses.
const SPELLING: DataVersion = DataVersion(1631);

static IDS: LazyLock<BTreeMap<(u16, u8), Legacy>> = LazyLock::new(|| {
    let row = |line| {
        let (id, rest) = first_word(line);
        let (data, rest) = first_word(rest);
        let (name, stored) = first_word(rest);
        let properties: Vec<_> = pairs(stored).collect();
        let state = SPELLING.release().read(name, &properties);
        ((number(id), number(data)), Legacy { state, stored })
    };
    include_str!("../data/legacy.txt").lines().map(row).collect()
});

/// The block that a 1.12 id and data value stand for, or `None` if the game had no such id.
///
/// What 1.12 worked out from the neighbours or kept in a block entity has its default. A data value
/// that meant nothing, such as a chest's 0, gives the block's usual state, as it did in the game.
pub fn legacy(id: u16, data: u8) -> Option<BlockState> {
    // The upper halves of doors and plants may carry a stray 4.
    let upper_half = || exact(id, data.checked_sub(4).filter(|&data| data >= 8)?);
    exact(id, data).or_else(upper_half).or_else(|| usual(id)).map(|legacy| legacy.state)
}

#[derive(Clone, Copy)]
pub(crate) struct Legacy {
    pub(crate) state: BlockState,
    stored: &'static str,
}

impl Legacy {
    /// Whether the data value decides this property.
    pub(crate) fn decides(self, key: &str) -> bool {
        // Leaves are listed as next to a log only so that they do not decay.
        key != "distance" && pairs(self.stored).any(|pair| pair.0 == key)
    }
}

pub(crate) fn exact(id: u16, data: u8) -> Option<Legacy> {
    IDS.get(&(id, data)).copied()
}

/// The block for an id that is given without a data value.
pub(crate) fn usual(id: u16) -> Option<Legacy> {
    const TORCHES: [u16; 3] = [50, 75, 76];
    const STANDING: u8 = 5;
    let lowest = if TORCHES.contains(&id) { STANDING } else { 0 };
    IDS.range((id, lowest)..=(id, u8::MAX)).next().map(|(_, legacy)| *legacy)
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(' ').filter_map(|word| word.split_once('='))
}
