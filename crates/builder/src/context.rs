//! What a command's handler works with.

use chunkwright_edit::{
    BiomeCensus, Census, Changer, Editor, Filtered, Job, Mask, Outcome, Restrictions, Selection,
    Stacks, Transaction,
};
use chunkwright_geom::{Height, Seed};
use chunkwright_world::Progress;

use crate::error::{CommandError, Result};
use crate::sandboxes::Which;
use crate::{Command, Invocation, Name, Reply, Request, Session};

/// The session and the world, for the length of one command.
pub(crate) struct Context<'a> {
    pub session: &'a mut Session,
    pub editor: &'a Editor,
    pub progress: &'a Progress,
    pub command: &'static Command,
    /// The whole line as it was typed, which the history shows.
    pub line: &'a str,
    /// The sandbox that `editor` looks through and writes to, if any.
    pub sandbox: Option<&'a Which>,
}

impl Context<'_> {
    /// Runs a command, which may be one that stands in another. Every command passes here, so
    /// this is where permissions are enforced.
    pub(crate) fn run(&mut self, invocation: Invocation) -> Result<Reply> {
        self.session.standing.check(invocation.command)?;
        if self.sandbox.is_some() && !invocation.command.runs_in_sandbox() {
            let name = invocation.command.name();
            return Err(CommandError::new(format!("`{name}` does not run in a sandbox")).help(
                "a sandbox takes the commands that change or read blocks. It has no history, but \
                 `//sandbox clear` empties it",
            ));
        }
        self.command = invocation.command;
        let handler = (invocation.action)(self)?;
        handler(self)
    }

    /// Leaves the rest of the command, and its reply, to the server.
    pub(crate) fn ask(&mut self, request: Request) -> Reply {
        self.session.request = Some(request);
        Reply::default()
    }

    /// Whether anything is kept under a builder's key.
    pub(crate) fn has_work(&self, key: &Name) -> bool {
        let Stacks { undo, redo } = self.editor.history(key.as_str());
        let zones = self.editor.zones().all();
        !(undo.is_empty() && redo.is_empty())
            || self.has_clips(key)
            || self.leftovers_of(key).exists()
            || zones.values().any(|zone| zone.builders.contains(key.as_str()))
    }

    /// Makes one edit in the builder's dimension. This is the only way for a command to write.
    /// `work` runs again if it had to give way to another builder, or met the edge of a zone.
    pub(crate) fn edit(
        &mut self,
        work: impl FnMut(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Reply> {
        self.outcome_of(work).map(Reply::from)
    }

    /// As [`edit`](Self::edit), for a command that words its own reply.
    pub(crate) fn outcome_of(
        &mut self,
        mut work: impl FnMut(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        debug_assert!(self.command.edits(), "`{}` lacks `.edits()`", self.command.name());
        if self.sandbox.is_some() {
            let seed = self.session.draw_seed();
            return self.editor.edit(&self.job(seed), |edit| {
                edit.restrict(self.restrictions());
                work(edit)
            });
        }
        let (mut outcome, remains) = self.edit_with_leftover(work)?;
        outcome.warnings.extend(self.keep_leftover(remains, None).map(|(Ok(it) | Err(it))| it));
        Ok(outcome)
    }

    /// What holds for any edit that the builder makes now.
    pub(crate) fn restrictions(&self) -> Restrictions {
        let budget = self.session.standing.budget;
        Restrictions {
            budget: budget.max_blocks,
            history_size: budget.history_size,
            zones: self.session.permit(self.editor),
            ..self.session.restrictions.clone()
        }
    }

    /// The commonest edit: the selected blocks that pass `mask` go through `changer`.
    pub(crate) fn change(
        &mut self,
        selection: &Selection,
        mask: &Mask,
        changer: &Changer,
    ) -> Result<Reply> {
        self.edit(|edit| Ok(edit.change(selection, mask, changer)?))
    }

    /// Counts the selected blocks that match. It draws no seed, so it changes no later edit.
    pub(crate) fn census(&self, selection: &Selection, mask: &Mask) -> Result<Census> {
        Ok(self.editor.census(&self.job(Seed::default()), selection, mask)?)
    }

    /// The biomes that the selected blocks lie in.
    pub(crate) fn biomes(&self, selection: &Selection) -> Result<BiomeCensus> {
        Ok(self.editor.biomes(&self.job(Seed::default()), selection)?)
    }

    /// Finds the selected blocks that match.
    pub(crate) fn filter(&mut self, selection: &Selection, mask: &Mask) -> Result<Filtered> {
        let seed = self.session.draw_seed();
        Ok(self.editor.filter(&self.job(seed), selection, mask)?)
    }

    /// The layers of the builder's dimension.
    pub(crate) fn height(&self) -> Result<Height> {
        Ok(self.editor.world().height(&self.session.place.dimension)?)
    }

    pub(crate) fn job(&self, seed: Seed) -> Job<'_> {
        let (builder, dimension) = (self.session.key().as_str(), &self.session.place.dimension);
        Job { builder, command: self.line, dimension, seed, progress: self.progress }
    }
}
