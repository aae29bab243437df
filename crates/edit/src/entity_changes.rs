//! Counting the entities that an edit, an undo or a redo adds, removes and changes.

use crate::replay::identity;
use chunkwright_chunk::checksum;
use chunkwright_nbt::Compound;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// How the world's entities differ afterwards, by UUID. One with its passengers counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntityChanges {
    /// Those that are new.
    pub added: u64,
    /// Those that are gone.
    pub removed: u64,
    /// Those that are still there, in another place or state.
    pub changed: u64,
}

/// For each entity, by identity and checksum: the times that it was added minus the times that it
/// was removed. Steps that cancel out leave no count, in whatever order they are noted.
#[derive(Debug, Default)]
pub(crate) struct EntityCounter(FxHashMap<(u128, u64), i64>);

impl EntityCounter {
    pub(crate) fn added(&mut self, entity: &Compound) {
        *self.balance(entity) += 1;
    }

    pub(crate) fn removed(&mut self, entity: &Compound) {
        *self.balance(entity) -= 1;
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for (key, balance) in other.0 {
            *self.0.entry(key).or_default() += balance;
        }
    }

    pub(crate) fn changes(&self) -> EntityChanges {
        let mut by_identity = FxHashMap::<u128, (u64, u64)>::default();
        for (&(identity, _), &balance) in &self.0 {
            let (added, removed) = by_identity.entry(identity).or_default();
            *(if balance > 0 { added } else { removed }) += balance.unsigned_abs();
        }
        let mut total = EntityChanges::default();
        for (added, removed) in by_identity.into_values() {
            let changed = added.min(removed);
            total.added += added - changed;
            total.removed += removed - changed;
            total.changed += changed;
        }
        total
    }

    fn balance(&mut self, entity: &Compound) -> &mut i64 {
        self.0.entry((identity(entity), checksum(&entity.to_bytes()))).or_default()
    }
}
