//! A dry run of one command, kept so that the page can draw it.

use super::{ChangeFeed, WorldSnapshot};
use crate::Result;
use crate::api::{PreviewState, ReplyJson};
use chunkwright_builder::{Invocation, Session};
use chunkwright_chunk::Layer;
use chunkwright_edit::Editor;
use chunkwright_geom::ChunkSet;
use chunkwright_world::{DimensionId, Progress, World};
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
    /// Runs a command on a fork of the session. `editor` must be a new dry run of `base`'s world.
    pub(super) fn run(
        id: u64,
        invocation: Invocation,
        (mut session, session_revision): (Session, u64),
        (base, mut editor): (Arc<WorldSnapshot>, Editor),
        progress: &Progress,
    ) -> Result<Self> {
        let feed = ChangeFeed::of(&mut editor);
        let command = invocation.line().to_owned();
        let reply = session.run(invocation, &editor, progress)?;

        let mut differences = BTreeMap::new();
        for (dimension, touched) in feed.take().unwrap_or_default() {
            let found = ChunkDifferences::of(base.world(), editor.world(), &dimension, touched)?;
            differences.insert(dimension, found);
        }
        let has_effect = reply.entry.is_some() || !differences.is_empty();
        let state = PreviewState { id, command, reply: reply.json(), is_renewed: false };
        Ok(Self { base, differences, state, session_revision, has_effect, editor })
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
        let (mut deleted, stored) = (stored(before, id, &changed)?, stored(after, id, &changed)?);
        let mut added = stored.clone();
        added.subtract(&deleted);
        deleted.subtract(&stored);
        changed.subtract(&added);
        changed.subtract(&deleted);
        Ok(Self { changed, added, deleted })
    }

    /// Whether any of these chunks is changed, added or deleted.
    pub(super) fn touches(&self, chunks: &ChunkSet) -> bool {
        [&self.changed, &self.added, &self.deleted].iter().any(|it| !it.is_disjoint(chunks))
    }
}

/// Those of `chunks` that have terrain. Only their regions are opened.
fn stored(world: &World, dimension: &DimensionId, chunks: &ChunkSet) -> Result<ChunkSet> {
    let mut stored = ChunkSet::new();
    for region in chunks.regions() {
        let listed = world.store().chunks(dimension, Layer::Terrain, region)?;
        stored.extend(listed.into_iter().map(|(chunk, _)| chunk));
    }
    stored.intersect(chunks);
    Ok(stored)
}
