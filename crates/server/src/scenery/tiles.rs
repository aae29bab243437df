//! The chunks that somebody is near, once for each way in which they are seen.

use super::painter::Picture;
use crate::player::PlayerId;
use chunkwright_chunk::ChunkMask;
use chunkwright_edit::{Sandbox, Strategy};
use chunkwright_world::Key;
use rustc_hash::{FxHashMap, FxHashSet};

/// A chunk, as it looks through some sandboxes. Nearly always there are none.
#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub(super) key: Key,
    /// Only those that reach the chunk, so that all who see the same share a tile.
    pub(super) lens: Vec<Sandbox>,
}

#[derive(Debug, Default)]
pub(super) struct Tiles(FxHashMap<Key, Vec<Tile>>);

/// What the players share who look at one [`Spot`].
#[derive(Debug, Default)]
pub(super) struct Tile {
    pub(super) lens: Vec<Sandbox>,
    pub(super) viewers: FxHashSet<PlayerId>,
    pub(super) picture: Picture,
    /// The count of pictures when this one was hung, or last replaced another tile's for a viewer.
    pub(super) hung: u64,
    pub(super) is_ordered: bool,
    pub(super) stale: Option<Stale>,
}

/// What has changed since a tile's picture was ordered.
#[derive(Clone, Debug)]
pub(super) enum Stale {
    /// Its light, and these blocks. The strategy is that of the edit.
    Patch(ChunkMask, Strategy),
    /// Nothing, but viewers were shown other blocks in these places.
    Uncovered(ChunkMask),
    Whole,
}

impl Spot {
    /// A chunk, for a player who sees these sandboxes.
    pub(super) fn new(key: Key, sandboxes: &[Sandbox]) -> Self {
        Self { lens: sandboxes.iter().filter(|it| it.reaches(&key)).cloned().collect(), key }
    }
}

impl Tiles {
    /// How many chunks have any.
    pub(super) fn chunks(&self) -> usize {
        self.0.len()
    }

    /// All of one chunk.
    pub(super) fn at(&mut self, key: &Key) -> impl Iterator<Item = &mut Tile> {
        self.0.get_mut(key).into_iter().flatten()
    }

    pub(super) fn get(&mut self, spot: &Spot) -> Option<&mut Tile> {
        self.at(&spot.key).find(|tile| tile.lens == spot.lens)
    }

    /// The one of a chunk's that a player looks at.
    pub(super) fn seen_by(&self, key: &Key, viewer: PlayerId) -> Option<&Tile> {
        self.0.get(key)?.iter().find(|tile| tile.viewers.contains(&viewer))
    }

    pub(super) fn watch(&mut self, Spot { key, lens }: Spot, viewer: PlayerId) -> &mut Tile {
        let tiles = self.0.entry(key).or_insert_with(|| Vec::with_capacity(1));
        let place = tiles.iter().position(|tile| tile.lens == lens).unwrap_or_else(|| {
            tiles.push(Tile { lens, ..Tile::default() });
            tiles.len() - 1
        });
        tiles[place].viewers.insert(viewer);
        &mut tiles[place]
    }

    pub(super) fn unwatch(&mut self, key: &Key, viewer: PlayerId) {
        self.at(key).any(|tile| tile.viewers.remove(&viewer));
        self.unload_idle(key);
    }

    /// A tile that is ordered stays until its picture is back, so no picture comes to a later tile.
    pub(super) fn unload_idle(&mut self, key: &Key) {
        let Some(tiles) = self.0.get_mut(key) else { return };
        tiles.retain(|tile| !tile.viewers.is_empty() || tile.is_ordered);
        if tiles.is_empty() {
            self.0.remove(key);
        }
    }
}

impl Tile {
    pub(super) fn spot(&self, key: &Key) -> Spot {
        Spot { key: key.clone(), lens: self.lens.clone() }
    }

    /// Notes a change, and says whether it is the first since the picture was ordered.
    pub(super) fn spoil(&mut self, new: Stale) -> bool {
        let is_first = self.stale.is_none();
        self.stale = Some(match (self.stale.take(), new) {
            (Some(Stale::Patch(a, first)), Stale::Patch(b, second)) => {
                Stale::Patch(&a | &b, first.min(second))
            }
            (Some(Stale::Patch(a, how)), Stale::Uncovered(b))
            | (Some(Stale::Uncovered(a)), Stale::Patch(b, how)) => Stale::Patch(&a | &b, how),
            (Some(Stale::Uncovered(a)), Stale::Uncovered(b)) => Stale::Uncovered(&a | &b),
            (Some(_), _) => Stale::Whole,
            (None, new) => new,
        });
        is_first
    }
}
