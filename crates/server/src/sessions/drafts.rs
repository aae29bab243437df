//! Keeping sandboxes on disk, so that they outlast their sessions.

use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Draft, Name, Sandboxes, counted, discard_sandbox};
use chunkwright_edit::{Editor, Sandbox};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use tracing::error;

type Task = Box<dyn FnOnce() + Send>;

/// Writes and removes drafts in order. It has a thread of its own, since a draft may be large.
#[derive(Clone, Debug)]
pub(super) struct DraftWriter {
    tasks: mpsc::Sender<Task>,
    editor: Arc<Editor>,
    mailbox: Mailbox,
}

impl DraftWriter {
    /// The thread ends with the last clone.
    pub(super) fn start(editor: Arc<Editor>, mailbox: Mailbox) -> Self {
        let (tasks, waiting) = mpsc::channel::<Task>();
        let guard = mailbox.clone();
        thread::spawn(move || waiting.iter().for_each(|task| guard.guard(task)));
        Self { tasks, editor, mailbox }
    }

    pub(super) fn save(&self, sandboxes: Sandboxes, builder: Name) {
        if sandboxes.are_unsaved() {
            self.queue(move |editor| sandboxes.save(editor, &builder));
        }
    }

    /// Moves the draft of one of `sandboxes` to the name that it has now.
    pub(super) fn rename(&self, sandbox: Sandbox, sandboxes: Sandboxes, builder: Name) {
        self.queue(move |editor| {
            let old = sandbox.detach_draft();
            sandboxes.save(editor, &builder)?;
            Ok(old.iter().try_for_each(|path| editor.world().store().disk().remove(path))?)
        });
    }

    pub(super) fn discard(&self, sandbox: Sandbox) {
        self.queue(move |editor| discard_sandbox(editor, &sandbox));
    }

    pub(super) fn remove(&self, draft: Draft) {
        self.queue(move |editor| draft.remove(editor.world()));
    }

    /// Tells a player who has joined of the drafts that they have.
    pub(super) fn remind(&self, id: PlayerId, builder: Name) {
        let mailbox = self.mailbox.clone();
        self.queue(move |editor| {
            let drafts = Draft::list(editor.world(), Some(&builder))?;
            let Some(newest) = drafts.last() else { return Ok(()) };
            let text = format!(
                "You have {} from before. `//sandbox resume` brings back the newest, {}.",
                counted(drafts.len() as u64, "sandbox draft"),
                newest.name
            );
            mailbox.post(move |game| game.players.tell(&Sender::Player(id), Tone::Warning, &text));
            Ok(())
        });
    }

    /// A channel that closes once everything queued so far is done.
    pub(super) fn barrier(&self) -> Receiver<()> {
        let (sender, closed) = mpsc::channel();
        let _ = self.tasks.send(Box::new(|| drop(sender)));
        closed
    }

    fn queue(&self, task: impl FnOnce(&Editor) -> Result<(), CommandError> + Send + 'static) {
        let editor = self.editor.clone();
        let task =
            move || task(&editor).unwrap_or_else(|cause| error!("a draft was not kept: {cause}"));
        // The thread runs for as long as there is a sender.
        let _ = self.tasks.send(Box::new(task));
    }
}
