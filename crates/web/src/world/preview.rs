//! A dry run of one command, kept so that the page can draw it.

use super::WorldSnapshot;
use crate::Result;
use crate::api::{PreviewState, ReplyJson};
use chunkwright_builder::{Invocation, Session};
use chunkwright_chunk::Layer;
use chunkwright_edit::{Editor, stored_chunks};
use chunkwright_geom::ChunkSet;
use chunkwright_world::{DimensionId, Progress, World};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a command would do to the world of `base`.
#[derive(Debug)]
pub(crate) struct Preview {
    pub base: Arc<WorldSnapshot>,
    /// Only the dimensions in which something differs.
    pub differences: BTreeMap<DimensionId, ChunkDifferences>,
    pub(super) state: PreviewState,
    /// That of the session which it was made from.
    pub(super) session_revision: u64,
    /// Whether the command would change the world at all.
    pub(super) has_effect: bool,
    /// Whether it would delete entities, or delete or replace whole chunks.
    pub(super) is_deletion: bool,
    editor: Editor,
}

/// No chunk is in two of the sets.
#[derive(Debug)]
pub(crate) struct ChunkDifferences {
    pub changed: ChunkSet,
    pub added: ChunkSet,
    pub deleted: ChunkSet,
}

impl Preview {
    /// Runs a command on a fork of the session. `editor` must be a new dry run of `base`'s files.
    pub(super) fn run(
        id: u64,
        invocation: Invocation,
        (mut session, session_revision): (Session, u64),
        (base, mut editor): (Arc<WorldSnapshot>, Editor),
        progress: &Progress,
    ) -> Result<Self> {
        let touched = Arc::new(Mutex::new(BTreeMap::<DimensionId, ChunkSet>::new()));
        let listener = Arc::clone(&touched);
        editor.add_listener(move |change| {
            let mut touched = listener.lock();
            for (key, _) in change.records {
                touched.entry(key.dimension).or_default().insert(key.chunk);
            }
        });
        let command = invocation.line().to_owned();
        let reply = session.run(invocation, &editor, progress)?;

        let mut differences = BTreeMap::new();
        for (dimension, touched) in std::mem::take(&mut *touched.lock()) {
            let found = ChunkDifferences::of(base.world(), editor.world(), &dimension, touched)?;
            differences.insert(dimension, found);
        }
        // Only commands on whole chunks count chunks.
        let is_lost = |it: &ChunkDifferences| {
            !it.deleted.is_empty() || reply.chunks > Some(0) && !it.changed.is_empty()
        };
        let is_deletion = reply.entities.is_some_and(|entities| entities.removed > 0)
            || differences.values().any(is_lost);
        let has_effect = reply.entry.is_some() || !differences.is_empty();
        let state = PreviewState { id, command, reply: reply.json(), is_renewed: false };
        Ok(Self { base, differences, state, session_revision, has_effect, is_deletion, editor })
    }

    /// The world as the command would leave it.
    pub(crate) fn world(&self) -> &World {
        self.editor.world()
    }

    pub(super) fn reply(&self) -> ReplyJson {
        self.state.reply.clone()
    }
}

impl ChunkDifferences {
    fn of(before: &World, after: &World, id: &DimensionId, mut changed: ChunkSet) -> Result<Self> {
        let mut deleted = stored_chunks(before, id, Layer::Terrain)?;
        let stored = stored_chunks(after, id, Layer::Terrain)?;
        let mut added = stored.clone();
        added.subtract(&deleted);
        deleted.subtract(&stored);
        changed.subtract(&added);
        changed.subtract(&deleted);
        Ok(Self { changed, added, deleted })
    }
}
