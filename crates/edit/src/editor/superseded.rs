//! Which old copies of a record the history knows to be outdated.

use super::Editor;
use crate::cassette::Cassette;
use chunkwright_world::Key;
use std::collections::BTreeSet;

impl Editor {
    /// The checksums of the `wanted` records that an edit has replaced, and of those that an undone
    /// edit had written. A region file may still hold them in sectors that are no longer in use.
    /// Damaged cassettes are skipped.
    pub fn superseded_records(&self, wanted: impl Fn(&Key) -> bool) -> BTreeSet<u64> {
        let _pin = self.journal.memory().pin_cassettes();
        let mut checksums = BTreeSet::new();
        for stacks in self.builders().iter().map(|builder| self.history(builder)) {
            let done = stacks.undo.iter().map(|entry| (entry, true));
            for (entry, is_done) in done.chain(stacks.redo.iter().map(|entry| (entry, false))) {
                let spool =
                    self.journal.memory().spool(&self.journal.cassette_store, entry.original);
                let Ok(cassette) = Cassette::open_unchecked(spool, None) else { continue };
                for (_, frame) in cassette.frames.changes.iter().filter(|(key, _)| wanted(key)) {
                    let outdated = if is_done { &frame.before } else { &frame.after };
                    checksums.extend(outdated.iter().map(|extent| extent.checksum));
                }
            }
        }
        checksums
    }
}
