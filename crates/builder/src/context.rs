//! What a command's handler works with.

use chunkwright_edit::{
    BiomeCensus, Census, Changer, Editor, FileChange, Filtered, Job, LeftoverResult, Mask, Outcome,
    Permit, Restrictions, Selection, Transaction,
};
use chunkwright_geom::{Height, Seed};
use chunkwright_world::{Access, Progress};

use crate::access::{Roster, Stored};
use crate::error::{CommandError, Result};
use crate::sandboxes::SandboxId;
use crate::{Name, Reply, Session};

/// The session and the world, for the length of one command.
///
/// A handler runs in a thread pool of its own, and may block and use rayon. Handlers of other
/// sessions run at the same time, so the world may change between two reads outside an edit.
#[derive(Debug)]
pub struct Context<'a> {
    /// The session of the builder who runs the command.
    pub session: &'a mut Session,
    /// The editor of the world, or of the sandbox that the command runs in.
    pub editor: &'a Editor,
    /// Reports how far the command has come, and cancels it.
    pub progress: &'a Progress,
    pub(crate) command: CommandInfo,
    /// The whole line as it was typed, which the history shows.
    pub(crate) line: &'a str,
    /// The sandbox that `editor` reads and writes, if any.
    pub(crate) sandbox: Option<&'a SandboxId>,
    /// Where the command may write, if not where the session may: in another builder's sandbox, that
    /// builder's zones hold.
    pub(crate) permit: Option<Option<Permit>>,
}

/// What a handler can know of the command that it runs for.
#[derive(Clone, Debug)]
pub(crate) struct CommandInfo {
    pub name: String,
    /// Whether the command is marked as one that edits.
    pub edits: bool,
}

impl Context<'_> {
    /// Returns `done`, or `planned` in a dry run. For example "Saved" and "Would save".
    pub fn unless_dry_run<'t>(&self, done: &'t str, planned: &'t str) -> &'t str {
        if self.editor.world().access() == Access::Write { done } else { planned }
    }

    /// Notes in the block log that a reply's message tells of a change of rights.
    pub(crate) fn log_rights(&self, reply: Reply) -> Result<Reply> {
        let (builder, place) = (self.session.key().as_str(), &self.session.place);
        self.editor.log_rights(builder, (&place.dimension, place.position), &reply.message)?;
        Ok(Reply { needs_save: true, ..reply })
    }

    /// An error to report if the world knows no builder with this name or UUID.
    pub(crate) fn unknown_builder(&self, name: &Name) -> Result<Option<CommandError>> {
        let (world, console) = (self.editor.world(), Name::console());
        if [&console, self.session.name()].contains(&name) {
            return Ok(None);
        }
        let (roster, (key, uuid)) = (Roster::read(world)?, Roster::identify(world, name)?);
        let with_history = self.editor.builders();
        let names = with_history.iter().map(|key| roster.name_of(key)).chain(roster.names());
        let names = Vec::from_iter(names.chain([console.as_str()]));
        if uuid.is_some() || names.contains(&name.as_str()) || self.has_stored_work(&key) {
            return Ok(None);
        }
        let error = CommandError::new(format!("no builder `{name}` is known in this world"));
        Ok(Some(error.suggest(name.as_str(), names)))
    }

    /// Whether a history, clips, leftovers or zone grants are stored under a builder's key.
    pub(crate) fn has_stored_work(&self, key: &Name) -> bool {
        let zones = self.editor.zones().all();
        self.editor.has_history(key.as_str())
            || self.has_clips(key)
            || self.leftovers_of(key).exists()
            || zones.values().any(|zone| zone.builders.contains(key.as_str()))
    }

    /// Makes one edit in the builder's dimension. This is the only way for a command to write.
    ///
    /// `work` may run more than once: after a lock conflict with another builder, and to record a
    /// leftover when it crosses the edge of a zone. It holds chunk locks, so it must not wait for
    /// another session.
    pub(crate) fn edit(
        &mut self,
        work: impl FnMut(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Reply> {
        self.outcome_of(work).map(Reply::from)
    }

    /// As [`edit`](Self::edit), for a command that builds its own reply.
    pub(crate) fn outcome_of(
        &mut self,
        mut work: impl FnMut(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        self.edit_with_files(|_, edit| work(edit))
    }

    /// As [`outcome_of`](Self::outcome_of), for work that attaches files of the builder's.
    pub(crate) fn edit_with_files(
        &mut self,
        work: impl FnMut(&Self, &mut Transaction<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        debug_assert!(self.command.edits, "`{}` lacks `.edits()`", self.command.name);
        self.transact(work, |cx, edit, remains| {
            cx.attach_leftover(edit, remains, None);
        })
    }

    /// Makes one edit. Its last step is `conclude`, which gets the leftover: the part of the edit
    /// that lay outside the builder's zones. In a sandbox there are no leftovers, and it is not
    /// called.
    pub(crate) fn transact(
        &mut self,
        mut work: impl FnMut(&Self, &mut Transaction<'_>) -> Result<()>,
        mut conclude: impl FnMut(&Self, &mut Transaction<'_>, LeftoverResult<CommandError>),
    ) -> Result<Outcome> {
        let (seed, mut files) = (self.session.draw_seed(), Vec::new());
        let (job, restrictions) = (self.job(seed), self.restrictions());
        let mut work = |edit: &mut Transaction<'_>| work(self, edit);
        let outcome = if self.sandbox.is_some() {
            self.editor.edit(&job, |edit| {
                edit.restrict(restrictions.clone());
                work(edit).map(|()| files = edit.attached().to_vec())
            })?
        } else {
            let mut conclude = |edit: &mut Transaction<'_>, leftover| {
                conclude(self, edit, leftover);
                files = edit.attached().to_vec();
            };
            let inside_zones = self.editor.edit_restricted(&job, &restrictions, |edit| {
                work(edit).map(|()| conclude(edit, Ok(None)))
            });
            match inside_zones? {
                Some(outcome) => outcome,
                None => {
                    let room = self.room_for_leftovers();
                    self.editor.edit_with_leftover(&job, &restrictions, room, work, conclude)?
                }
            }
        };
        self.session.files.follow(self.editor.world(), &files)?;
        Ok(outcome)
    }

    /// Changes files of the builder's outside any edit.
    pub(crate) fn change_files(&mut self, changes: &[FileChange]) -> Result<()> {
        self.editor.change_files(changes)?;
        self.session.files.follow(self.editor.world(), changes)
    }

    /// The mask, limits and zones that apply to the builder's next edit.
    pub(crate) fn restrictions(&self) -> Restrictions {
        let budget = self.session.privileges.budget;
        let mut own = self.session.restrictions.clone();
        own.mask.iter_mut().for_each(|mask| mask.follow(self.session.selection().ok().as_ref()));
        Restrictions {
            budget: budget.max_blocks,
            history_size: budget.history_size,
            zones: self.permit.clone().unwrap_or_else(|| self.session.permit(self.editor)),
            ..own
        }
    }

    /// Applies `changer` to the selected blocks that match `mask`, as one edit.
    pub(crate) fn change(
        &mut self,
        selection: &Selection,
        mask: &Mask,
        changer: &Changer,
    ) -> Result<Reply> {
        self.edit(|edit| Ok(edit.change(selection, mask, changer)?))
    }

    /// Counts the selected blocks that match. It uses up no seed, so the random choices of later
    /// edits stay the same.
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

    /// The height range of the builder's dimension.
    pub(crate) fn height(&self) -> Result<Height> {
        Ok(self.editor.world().height(&self.session.place.dimension)?)
    }

    pub(crate) fn job(&self, seed: Seed) -> Job<'_> {
        let (builder, dimension) = (self.session.key().as_str(), &self.session.place.dimension);
        Job { builder, command: self.line, dimension, seed, progress: self.progress }
    }
}
