//! Blocks and states that the tables lack. They are interned for the life of the process, and
//! numbered from where the tables end.

use crate::table::TABLE;
use crate::{BlockKind, BlockState};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

static INTERNED: LazyLock<RwLock<Interned>> = LazyLock::new(RwLock::default);

/// The name and properties of one such state.
#[derive(Clone, Copy)]
pub(crate) struct Foreign {
    pub(crate) kind: BlockKind,
    pub(crate) name: &'static str,
    /// Sorted by key, as their order means nothing to the game.
    pub(crate) properties: &'static [(&'static str, &'static str)],
}

type Key<'a> = (&'a str, &'a [(&'a str, &'a str)]);

#[derive(Default)]
struct Interned {
    kind_names: Vec<&'static str>,
    kinds: FxHashMap<&'static str, BlockKind>,
    spellings: Vec<Foreign>,
    states: FxHashMap<Key<'static>, BlockState>,
}

pub(crate) fn intern(name: &str, properties: &[(&str, &str)]) -> BlockState {
    // If a key occurs twice the last value is used, as in NBT.
    let mut sorted = Vec::from_iter(properties.iter().rev().copied());
    sorted.sort_by_key(|(key, _)| *key);
    sorted.dedup_by_key(|(key, _)| *key);
    if let Some(state) = INTERNED.read().find((name, &sorted)) {
        return state;
    }
    let mut interned = INTERNED.write();
    interned.find((name, &sorted)).unwrap_or_else(|| interned.add(name, &sorted))
}

pub(crate) fn spelling(state: BlockState) -> Foreign {
    INTERNED.read().spellings[state.0 as usize - TABLE.block_of_state.len()]
}

pub(crate) fn kind_name(kind: BlockKind) -> &'static str {
    INTERNED.read().kind_names[kind.0 as usize - TABLE.blocks.len()]
}

impl Interned {
    fn find<'a>(&'a self, key: Key<'a>) -> Option<BlockState> {
        let states: &FxHashMap<Key<'a>, BlockState> = &self.states;
        states.get(&key).copied()
    }

    fn add(&mut self, name: &str, properties: &[(&str, &str)]) -> BlockState {
        let leak = |text: &str| &*text.to_owned().leak();
        let name = leak(name);
        let properties: Vec<_> = properties.iter().map(|(k, v)| (leak(k), leak(v))).collect();
        let properties = &*properties.leak();
        let kind = BlockKind::named(name).unwrap_or_else(|| {
            *self.kinds.entry(name).or_insert_with(|| {
                self.kind_names.push(name);
                BlockKind((TABLE.blocks.len() + self.kind_names.len() - 1) as u32)
            })
        });
        let state = BlockState((TABLE.block_of_state.len() + self.spellings.len()) as u32);
        self.spellings.push(Foreign { kind, name, properties });
        self.states.insert((name, properties), state);
        state
    }
}
