//! What goes into a queue, and what comes out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_world::Progress;

use crate::error::Result;
use crate::{Bindings, Body, Invocation, Name, Outline, Place, Recording, Reply};
use crate::{Privileges, SandboxId, Session};

/// A command, with the builder's place and body at the time when it was given.
#[derive(Debug)]
pub struct CommandJob<T> {
    /// Where the reply goes. The queue only passes it on.
    pub reply_to: T,
    /// If it is `None`, the job only opens the session.
    pub invocation: Option<Invocation>,
    /// Where the builder was.
    pub place: Place,
    /// `None` for a builder who is not a player.
    pub body: Option<Body>,
}

/// Unique in the process, so that a new queue never mistakes the job of a dropped queue for its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct JobId(u64);

/// A job on its way back to [`SessionQueue::finish`](super::SessionQueue::finish), with the session.
#[derive(Debug)]
pub struct FinishedJob<T> {
    pub(super) id: JobId,
    /// `None` if it could not be opened, or was lost in a panic.
    pub(super) session: Option<Session>,
    pub(super) snapshot: SessionSnapshot,
    pub(super) outcome: CommandOutcome<T>,
}

/// The result of a command, for the front to act on. After an error, the other fields do not apply.
#[derive(Debug)]
pub struct CommandOutcome<T> {
    /// The job's `reply_to`.
    pub reply_to: T,
    /// What the command says, and what it leaves for the front to do.
    pub reply: Result<Reply>,
    /// From where and to where the command moved the builder.
    pub moved: Option<[Place; 2]>,
}

/// A copy of the session state that a front needs even while a command has the session.
#[derive(Debug, Default)]
pub struct SessionSnapshot {
    /// What a player's clicks do.
    pub bindings: Bindings,
    /// The mould that is being recorded.
    pub recording: Option<Recording>,
    /// How to draw the current selection.
    pub outline: Outline,
    /// The names of the selections.
    pub selections: Vec<Name>,
    /// Whether `//zone bypass` is on.
    pub bypasses_zones: bool,
    /// The sandbox that the builder has entered.
    pub entered: Option<SandboxId>,
}

impl<T> CommandJob<T> {
    /// Runs an [urgent](crate::Command::is_urgent) command without a queue, and waits for it. Such
    /// a command is quick, reads no file and needs no session state, so it gets a new session.
    pub fn run_urgent(self, privileges: Privileges, editor: &Editor) -> CommandOutcome<T> {
        let Self { reply_to, invocation, place, body } = self;
        let session =
            Session::new(Name::console(), editor.world(), place.dimension.clone(), Seed::random());
        let mut session = match session {
            Ok(session) => session,
            Err(error) => return CommandOutcome::of(reply_to, Err(error)),
        };
        session.prepare_for_command(privileges, place, body);
        let run = |invocation| session.run(invocation, editor, &Progress::default());
        let reply = invocation.map_or(Ok(Reply::default()), run);
        CommandOutcome { reply_to, reply, moved: None }
    }
}

impl JobId {
    pub(super) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

impl<T> FinishedJob<T> {
    /// The outcome of a job whose queue has been dropped. It counts as cancelled.
    pub fn without_queue(self) -> CommandOutcome<T> {
        self.outcome.cancelled()
    }
}

impl<T> CommandOutcome<T> {
    pub(super) fn of(reply_to: T, reply: Result<Reply>) -> Self {
        Self { reply_to, reply, moved: None }
    }

    /// Discards the pending request and move. An edit that finished before it was cancelled is
    /// still reported.
    pub(super) fn cancelled(mut self) -> Self {
        if self.reply.as_ref().is_ok_and(|reply| reply.changed.is_some()) {
            self.moved = None;
        }
        let has_request = self.reply.as_ref().is_ok_and(|reply| reply.request.is_some());
        if !has_request && self.moved.is_none() {
            return self;
        }
        Self::of(self.reply_to, Err(chunkwright_world::Error::Cancelled.into()))
    }
}

impl SessionSnapshot {
    pub(super) fn of(session: &Session) -> Self {
        Self {
            bindings: session.bindings().clone(),
            recording: session.recording().cloned(),
            outline: session.outline(),
            selections: session.selection_names().cloned().collect(),
            bypasses_zones: session.bypasses_zones(),
            entered: session.entered.clone(),
        }
    }
}
