//! Making several edits one entry of the history, which is saved whole or not at all.

use super::Editor;
use crate::cassette::{Cassette, Fingerprint, Frames, load};
use crate::history::check_room;
use crate::live::Strategy;
use crate::{Entry, Error, Result, isolated};
use chunkwright_world::Progress;
use rayon::prelude::*;

/// Collects all edits and changes to our own files until it is committed. Dropping it before then
/// takes them back.
///
/// Each edit sees those before it. Meanwhile [`Editor::save`] only frees memory. Undo, redo,
/// clearing a history and unlisted edits are refused. It covers the whole editor, so only one
/// builder may use that editor while it lasts.
#[derive(Debug)]
#[must_use = "dropping it takes its edits back"]
pub struct AtomicRun<'a> {
    editor: &'a Editor,
}

impl Editor {
    /// Saves, and starts an atomic run.
    pub fn begin_atomic(&self) -> Result<AtomicRun<'_>> {
        self.journal.memory().check_not_atomic()?;
        self.save()?;
        self.journal.begin()?;
        self.journal.memory().begin_atomic();
        Ok(AtomicRun { editor: self })
    }

    /// Whether an atomic run is in progress.
    pub fn is_atomic(&self) -> bool {
        self.journal.memory().is_atomic()
    }
}

impl AtomicRun<'_> {
    /// Enters the edits as one entry, and saves. After an error they are all taken back. Gives the
    /// entry, unless no chunk has changed.
    pub fn commit(self, progress: &Progress) -> Result<Option<Entry>> {
        let entry = isolated(|| self.enter(progress))?;
        self.editor.save()?;
        Ok(entry)
    }

    /// Replaces the cassettes of the edits with one that leads from the first state to the last.
    fn enter(&self, progress: &Progress) -> Result<Option<Entry>> {
        let Editor { journal, world, .. } = self.editor;
        let (group, mut net) = journal.memory().atomic_changes();
        drop_idle_frames(&mut net);
        let Some(group) = group.filter(|_| !net.is_empty()) else {
            progress.check()?;
            journal.memory().end_atomic();
            world.store().forget_unchanged();
            return Ok(None);
        };
        net.recount(world, progress)?;
        let (file, spool) = journal.cassette_store.blank();
        progress.expect(net.changes.len());
        net.changes.par_iter_mut().try_for_each(|(_, frame)| {
            progress.step()?;
            for side in [&mut frame.before, &mut frame.after] {
                *side = load(side)?.map(|record| spool.put(&record)).transpose()?;
            }
            Ok::<_, Error>(())
        })?;
        net.whole.copy_to(&spool, progress)?;
        let cassette = Cassette::seal(spool, net, false)?;
        check_room(world, &journal.cassette_store, [&cassette.spool], &cassette.frames)?;
        progress.check()?;

        let mut memory = journal.memory();
        memory.end_atomic();
        let original = memory.enter_cassette(world, &journal.cassette_store, file, &cassette);
        let net = &cassette.frames;
        let (changed, biomes, chunks) = (net.blocks(), net.biomes(), net.chunks());
        let entry = Entry { original, changed, biomes, chunks, ..group.entry() };
        memory.enter_entry(&group.builder, entry.clone(), group.retention);
        Ok(Some(entry))
    }
}

/// Turns the records that the run has changed back into unchanged neighbours, and drops the
/// neighbours that a later edit has changed.
fn drop_idle_frames(Frames { changes, whole, neighbour_checksums }: &mut Frames) {
    whole.drop_idle();
    let idle = changes.extract_if(.., |_, frame| frame.is_idle());
    neighbour_checksums.extend(idle.map(|(key, frame)| (key, Fingerprint::of(&frame.after))));
    neighbour_checksums.retain(|key, _| !changes.contains_key(key));
}

impl Drop for AtomicRun<'_> {
    fn drop(&mut self) {
        let taken_back = self.editor.journal.entered.abort_atomic(&self.editor.world);
        if let Some(frames) = taken_back {
            self.editor.announce(None, &frames, Strategy::Asynchronous);
        }
    }
}
