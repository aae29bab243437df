//! Further editors of a world that is already open.

use super::Editor;
use crate::sandbox::{Sandbox, SandboxSize, Sandboxed};
use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

impl Editor {
    /// Another handle to this editor, with the same world, history, locks and listeners. A listener
    /// that is added to it hears only of the changes that are made through it.
    #[must_use]
    pub fn share(&self) -> Self {
        Self {
            config: self.config.clone(),
            journal: self.journal.clone(),
            synchronizer: self.synchronizer.clone(),
            light_locks: self.light_locks.clone(),
            listeners: self.listeners.clone(),
            sync_threshold: self.sync_threshold,
            sandboxed: None,
            saves_before_large_edits: self.saves_before_large_edits,
            refused_deletion: None,
            zones: self.zones.clone(),
            world: self.world.share(),
        }
    }

    /// An editor that sees the world through a sandbox, and whose edits go there. They wait for
    /// their chunks as any others do. `beside` is the size of the other sandboxes that share its
    /// budget.
    #[must_use]
    pub fn in_sandbox(&self, sandbox: &Sandbox, beside: SandboxSize) -> Self {
        Self {
            sandboxed: Some(Sandboxed { sandbox: sandbox.clone(), beside }),
            saves_before_large_edits: false,
            world: Sandbox::view(&self.world, std::slice::from_ref(sandbox)),
            ..self.share()
        }
    }

    /// A dry run on a [fork](chunkwright_world::World::fork) of this editor's world, with the history
    /// as it was last saved. It waits for a running save, and takes none of this editor's locks.
    pub fn dry_run(&self) -> Result<Self> {
        let fork = self.between_saves(|| Self::open(self.world.fork(), &self.config))?;
        fork.zones.configure(self.zones.config());
        Ok(fork)
    }

    /// Makes this handle refuse each edit that would remove entities, or delete or replace whole
    /// chunks. Such an edit changes nothing, so a front can ask its user and then run it again.
    pub fn refuse_deletions(&mut self) {
        self.refused_deletion = Some(AtomicBool::new(false));
    }

    /// Whether an edit has failed because of [`refuse_deletions`](Self::refuse_deletions).
    pub fn has_refused_deletion(&self) -> bool {
        self.refused_deletion.as_ref().is_some_and(|refused| refused.load(SeqCst))
    }

    pub(super) fn check_may_delete(&self) -> Result<()> {
        let Some(refused) = &self.refused_deletion else { return Ok(()) };
        refused.store(true, SeqCst);
        Err(Error::UnconfirmedDeletion)
    }
}
