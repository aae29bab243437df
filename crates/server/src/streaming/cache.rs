//! The cache of chunk packets. A chunk has one entry for each set of sandboxes that it is seen
//! through.

use super::encoder::ChunkPackets;
use crate::player::PlayerId;
use chunkwright_chunk::ChunkMask;
use chunkwright_edit::{Sandbox, Strategy};
use chunkwright_world::Key;
use rustc_hash::{FxHashMap, FxHashSet};

/// A chunk, as it looks through some sandboxes. Nearly always there are none.
#[derive(Clone, Debug)]
pub(super) struct CacheKey {
    pub(super) key: Key,
    /// Only the sandboxes that reach the chunk, so that all players who see the same share an
    /// entry.
    pub(super) sandboxes: Vec<Sandbox>,
}

#[derive(Debug, Default)]
pub(super) struct PacketCache(FxHashMap<Key, Vec<CacheEntry>>);

/// The packets and the viewers of one [`CacheKey`].
#[derive(Debug, Default)]
pub(super) struct CacheEntry {
    pub(super) sandboxes: Vec<Sandbox>,
    pub(super) viewers: FxHashSet<PlayerId>,
    pub(super) encoded: ChunkPackets,
    /// The generation in which the packets were stored, or a viewer last switched to this entry.
    pub(super) generation: u64,
    pub(super) is_pending: bool,
    pub(super) stale: Option<Stale>,
}

/// What has changed since an entry's packets were requested.
#[derive(Clone, Debug)]
pub(super) enum Stale {
    /// The light, and these blocks. The strategy is that of the edit.
    Patch(ChunkMask, Strategy),
    /// Nothing, but viewers were shown other blocks in these places.
    Resend(ChunkMask),
    Whole,
}

impl CacheKey {
    /// A chunk, for a player who sees these sandboxes.
    pub(super) fn new(key: Key, sandboxes: &[Sandbox]) -> Self {
        Self { sandboxes: sandboxes.iter().filter(|it| it.reaches(&key)).cloned().collect(), key }
    }
}

impl PacketCache {
    /// How many chunks have an entry.
    pub(super) fn chunks(&self) -> usize {
        self.0.len()
    }

    /// All entries of one chunk.
    pub(super) fn at(&mut self, key: &Key) -> impl Iterator<Item = &mut CacheEntry> {
        self.0.get_mut(key).into_iter().flatten()
    }

    pub(super) fn get(&mut self, cache_key: &CacheKey) -> Option<&mut CacheEntry> {
        self.at(&cache_key.key).find(|entry| entry.sandboxes == cache_key.sandboxes)
    }

    /// The entry of a chunk that a player sees.
    pub(super) fn seen_by(&self, key: &Key, viewer: PlayerId) -> Option<&CacheEntry> {
        self.0.get(key)?.iter().find(|entry| entry.viewers.contains(&viewer))
    }

    pub(super) fn watch(
        &mut self,
        CacheKey { key, sandboxes }: CacheKey,
        viewer: PlayerId,
    ) -> &mut CacheEntry {
        let entries = self.0.entry(key).or_insert_with(|| Vec::with_capacity(1));
        let index =
            entries.iter().position(|entry| entry.sandboxes == sandboxes).unwrap_or_else(|| {
                entries.push(CacheEntry { sandboxes, ..CacheEntry::default() });
                entries.len() - 1
            });
        entries[index].viewers.insert(viewer);
        &mut entries[index]
    }

    pub(super) fn unwatch(&mut self, key: &Key, viewer: PlayerId) {
        self.at(key).any(|entry| entry.viewers.remove(&viewer));
        self.unload_idle(key);
    }

    /// Drops the entries without viewers. One with a pending request stays until that is done, so
    /// that its result cannot be stored in a later entry.
    pub(super) fn unload_idle(&mut self, key: &Key) {
        let Some(entries) = self.0.get_mut(key) else { return };
        entries.retain(|entry| !entry.viewers.is_empty() || entry.is_pending);
        if entries.is_empty() {
            self.0.remove(key);
        }
    }
}

impl CacheEntry {
    pub(super) fn cache_key(&self, key: &Key) -> CacheKey {
        CacheKey { key: key.clone(), sandboxes: self.sandboxes.clone() }
    }

    /// Records a change, and says whether it is the first since the packets were requested.
    pub(super) fn invalidate(&mut self, new: Stale) -> bool {
        let is_first = self.stale.is_none();
        self.stale = Some(match (self.stale.take(), new) {
            (Some(Stale::Patch(a, first)), Stale::Patch(b, second)) => {
                Stale::Patch(&a | &b, first.min(second))
            }
            (Some(Stale::Patch(a, strategy)), Stale::Resend(b))
            | (Some(Stale::Resend(a)), Stale::Patch(b, strategy)) => {
                Stale::Patch(&a | &b, strategy)
            }
            (Some(Stale::Resend(a)), Stale::Resend(b)) => Stale::Resend(&a | &b),
            (Some(_), _) => Stale::Whole,
            (None, new) => new,
        });
        is_first
    }
}
