//! Undo and redo in a sandbox. It has one history, whoever edits it. A guest can play only their own
//! changes.

use super::piece::Piece;
use super::{Sandbox, State};
use crate::synchronizer::Margin;
use crate::{Editor, Result, Way};
use bytesize::ByteSize;
use chunkwright_chunk::Layer;
use chunkwright_world::{Key, Progress};
use std::collections::BTreeSet;

/// How many changes of a sandbox can be undone.
const MAX_REVISIONS: usize = 256;

/// The next to be played is the last of its stack.
#[derive(Clone, Debug, Default)]
pub(super) struct Stacks {
    undo: Vec<Revision>,
    redo: Vec<Revision>,
}

/// What some records of a sandbox were before a change.
#[derive(Clone, Debug)]
pub(super) struct Revision {
    /// The key or UUID of whoever made the change. A clearing has none.
    builder: Option<String>,
    pieces: Vec<(Key, Option<Piece>)>,
    relit: BTreeSet<Key>,
}

impl Revision {
    pub(super) fn of(builder: Option<String>, state: &State, keys: Vec<Key>) -> Self {
        let pieces = keys.into_iter().map(|key| (state.pieces.get(&key).cloned(), key));
        Self {
            builder,
            pieces: pieces.map(|(piece, key)| (key, piece)).collect(),
            relit: state.relit.clone(),
        }
    }

    fn keys(&self) -> Vec<Key> {
        self.pieces.iter().map(|(key, _)| key.clone()).collect()
    }

    fn bytes(&self) -> u64 {
        self.pieces.iter().flat_map(|(_, piece)| piece).map(|piece| piece.size().bytes).sum()
    }

    /// Puts it back, and gives what it has displaced.
    fn restore(self, state: &mut State) -> Self {
        let displaced = Self::of(self.builder.clone(), state, self.keys());
        for (key, piece) in self.pieces {
            match piece {
                Some(piece) => state.pieces.insert(key, piece),
                None => state.pieces.remove(&key),
            };
        }
        state.size = state.pieces.values().map(Piece::size).sum();
        (state.relit, state.is_unsaved) = (self.relit, true);
        displaced
    }
}

impl Stacks {
    /// Adds a new change, and forgets the oldest ones past the limits. The newest always stays.
    pub(super) fn push(&mut self, revision: Revision, max_size: ByteSize) {
        self.redo.clear();
        self.undo.push(revision);
        let mut bytes = 0;
        let kept = self.undo.iter().rev().take(MAX_REVISIONS).take_while(|revision| {
            bytes += revision.bytes();
            bytes <= max_size.as_u64()
        });
        let forgotten = self.undo.len() - kept.count().max(1);
        self.undo.drain(..forgotten);
    }

    /// The stack that is played in this direction, and the other.
    fn of(&mut self, way: Way) -> [&mut Vec<Revision>; 2] {
        let Self { undo, redo } = self;
        if way == Way::Undo { [undo, redo] } else { [redo, undo] }
    }
}

impl Editor {
    /// Undoes or redoes the last `count` changes of a sandbox, and says how many there were. For
    /// a `guest`, given by key and UUID, it stops at the first change that is not theirs.
    pub fn replay_in_sandbox(
        &self,
        sandbox: &Sandbox,
        way: Way,
        count: usize,
        guest: Option<&[String]>,
        progress: &Progress,
    ) -> Result<usize> {
        let contents = &sandbox.0;
        let may_play = |it: &&Revision| {
            guest.is_none_or(|names| it.builder.as_ref().is_some_and(|it| names.contains(it)))
        };
        let playable =
            |stack: &[Revision]| stack.iter().rev().take(count).take_while(may_play).count();
        let next = |stack: &[Revision]| {
            Vec::from_iter(stack.iter().rev().take(playable(stack)).flat_map(Revision::keys))
        };
        self.synchronizer.run(None, progress, |locks| {
            let keys = next(contents.stacks.lock().of(way)[0]);
            locks.take(keys.iter().map(|key| key.in_layer(Layer::Terrain)), Margin::None)?;
            let _spool = contents.spool.lock();
            let (mut state, mut stacks) = (contents.state.write(), contents.stacks.lock());
            let [from, to] = stacks.of(way);
            let (keys, played) = (next(from), playable(from));
            to.extend(from.drain(from.len() - played..).rev().map(|it| it.restore(&mut state)));
            drop((state, stacks));
            self.show_sandbox(sandbox, keys);
            Ok(played)
        })
    }
}
