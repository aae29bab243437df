//! Telling each thread of a failed save that may have lost its edits.

use std::collections::HashMap;
use std::thread::{self, ThreadId};

use chunkwright_edit::{Checkpoint, Editor, Result};
use parking_lot::Mutex;

/// For each thread, the checkpoint from which its next save must confirm all edits.
#[derive(Debug)]
pub(crate) struct Checkpoints {
    by_thread: Mutex<HashMap<ThreadId, Checkpoint>>,
    /// The thread that opened the world. It often saves its workers' edits, so it always has a
    /// checkpoint.
    opener: ThreadId,
}

impl Checkpoints {
    pub(crate) fn new(editor: &Editor) -> Self {
        let checkpoints = Self { by_thread: Mutex::default(), opener: thread::current().id() };
        checkpoints.before_work(editor);
        checkpoints
    }

    /// Notes that this thread may be about to edit.
    pub(crate) fn before_work(&self, editor: &Editor) {
        self.by_thread.lock().entry(thread::current().id()).or_insert_with(|| editor.checkpoint());
    }

    pub(crate) fn save(&self, editor: &Editor) -> Result<()> {
        let thread = thread::current().id();
        let since = self.by_thread.lock().remove(&thread).unwrap_or_else(|| editor.checkpoint());
        let saved = editor.save_since(since);
        if thread == self.opener {
            // Only a failure that has just been reported is forgotten.
            let next = if saved.is_ok() { since } else { editor.checkpoint() };
            self.by_thread.lock().insert(thread, next);
        }
        saved
    }
}
