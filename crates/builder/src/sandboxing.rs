//! Running commands in a builder's sandboxes.

use chunkwright_edit::Sandbox;

use crate::access::permit_of_builder;
use crate::context::Context;
use crate::drafts::{discard_sandbox, remove_draft};
use crate::error::{CommandError, Result};
use crate::language::Invocation;
use crate::leftovers::has_skips_besides_zones;
use crate::reply::Reply;
use crate::sandboxes::SandboxId;

impl Context<'_> {
    /// Runs a command that sees the world through a sandbox, and whose edits go there.
    pub(crate) fn run_in_sandbox(
        &mut self,
        which: &SandboxId,
        invocation: Invocation,
    ) -> Result<Reply> {
        let reply = self.in_sandbox(which, |cx| cx.run(invocation))?;
        // A click with a brush has nothing to say.
        let reply =
            if reply.message.is_empty() { reply } else { reply.after(format!("In {which}:")) };
        Ok(reply.with("sandbox", which.name()))
    }

    /// Does `work` with a context whose editor is that of a sandbox.
    pub(crate) fn in_sandbox(
        &mut self,
        which: &SandboxId,
        work: impl FnOnce(&mut Context<'_>) -> Result<Reply>,
    ) -> Result<Reply> {
        let all = &self.session.sandboxes;
        let sandbox =
            all.get(which).map_err(|error| match self.session.entered.as_ref() == Some(which) {
                true => CommandError::new(format!("you can no longer edit {which}"))
                    .help("`//sandbox exit` leaves it"),
                false => error,
            })?;
        let permit = all.hosted(which).map(|it| {
            it.host.as_ref().map(|host| permit_of_builder(self.editor, host)).transpose()
        });
        let permit = permit.transpose()?;
        let others = all.kept().map(|it| it.1).filter(|it| **it != sandbox);
        let editor = &self.editor.in_sandbox(&sandbox, others.map(Sandbox::size).sum());
        let (progress, command, line) = (self.progress, self.command.clone(), self.line);
        let (session, sandbox) = (&mut *self.session, Some(which));
        let reply =
            work(&mut Context { session, editor, progress, command, line, sandbox, permit })?;
        Ok(Reply { needs_save: false, ..reply })
    }

    pub(crate) fn clear_sandbox(&mut self, which: &SandboxId) -> Result<Reply> {
        let sandbox = self.session.sandboxes.own(which)?;
        self.editor.clear_sandbox(&sandbox, false, self.progress)?;
        remove_draft(self.editor, &sandbox)?;
        Ok(Reply::new(format!("Cleared {which}.")).with("sandbox", which.name()))
    }

    /// Applies a sandbox to the world, and empties it once all its blocks are on disk.
    pub(crate) fn commit_sandbox(&mut self, which: &SandboxId) -> Result<Reply> {
        let sandbox = self.session.sandboxes.own(which)?;
        // The global mask was already applied to the edits that filled the sandbox.
        let mask = self.session.restrictions.mask.take();
        let (editor, mut is_rest_kept) = (self.editor, true);
        let commit = || {
            self.transact(
                |_, edit| Ok(edit.apply_sandbox(&sandbox)?),
                |cx, edit, remains| is_rest_kept = cx.attach_leftover(edit, remains, None),
            )
        };
        let made = editor.durably(commit, |_| true);
        self.session.restrictions.mask = mask;
        let mut outcome = made?;
        let news = match sandbox.is_empty() {
            true => format!("There is nothing in {which}."),
            false => format!("Committed {which}."),
        };
        if has_skips_besides_zones(outcome.skipped) || !is_rest_kept {
            outcome.warnings.push(format!("{which} stays as it is, since a part was left out"));
        } else {
            // The edit is already committed, so this step must not be cancelled.
            outcome
                .warnings
                .extend(discard_sandbox(self.editor, &sandbox).err().map(|it| it.to_string()));
        }
        Ok(Reply::from(outcome).after(news).with("sandbox", which.name()))
    }
}
