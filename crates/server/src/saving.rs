//! Saving, off the game thread: the world every few seconds, and our own files in order.

use crate::Error;
use crate::mailbox::Mailbox;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Reply};
use chunkwright_edit::{Editor, Error::Halted};
use chunkwright_protocol::{Color, Text};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use tracing::{error, warn};

const INTERVAL: Duration = Duration::from_secs(2);

type SaveTask = Box<dyn FnOnce(&Editor) + Send>;

/// The two jobs have a thread each, so that a player's file does not wait for a large save.
#[derive(Debug)]
pub(crate) struct Saver {
    tasks: mpsc::Sender<SaveTask>,
    file_thread: JoinHandle<()>,
    /// Dropping this triggers the last save of the world.
    is_running: mpsc::Sender<()>,
    world_thread: JoinHandle<chunkwright_edit::Result<()>>,
    mailbox: Mailbox,
}

impl Saver {
    pub(crate) fn start(editor: Arc<Editor>, mailbox: Mailbox) -> Self {
        let (tasks, waiting) = mpsc::channel::<SaveTask>();
        let file_thread = thread::spawn({
            let (editor, mailbox) = (editor.clone(), mailbox.clone());
            move || waiting.iter().for_each(|task| mailbox.guard(|| task(&editor)))
        });
        let (is_running, stopped) = mpsc::channel();
        let world_thread = thread::spawn({
            let mailbox = mailbox.clone();
            move || save_regularly(&editor, &mailbox, &stopped)
        });
        Self { tasks, file_thread, is_running, world_thread, mailbox }
    }

    /// Queues a write behind the earlier ones.
    pub(crate) fn queue(&self, task: impl FnOnce(&Editor) + Send + 'static) {
        // The thread runs until `finish`.
        let _ = self.tasks.send(Box::new(task));
    }

    /// A channel that closes once everything queued so far is written.
    pub(crate) fn barrier(&self) -> Receiver<()> {
        let (sender, closed) = mpsc::channel();
        self.queue(|_| drop(sender));
        closed
    }

    /// Writes everything that is queued, and saves the world once more.
    pub(crate) fn finish(self) -> Result<(), Error> {
        drop(self.tasks);
        let written = self.file_thread.join();
        drop(self.is_running);
        Ok(written.and(self.world_thread.join()).map_err(|_| Error::SavePanicked)??)
    }

    /// Queues `save`. Afterwards the sender gets `answer`, or else the error.
    pub(crate) fn save_then(
        &self,
        sender: &Sender,
        answer: Reply,
        save: impl FnOnce(&Editor) -> Result<(), CommandError> + Send + 'static,
    ) {
        let (sender, mailbox) = (sender.clone(), self.mailbox.clone());
        self.queue(move |editor| {
            let result = save(editor).map(|()| answer).map_err(|mut error| {
                error.message.insert_str(0, "that could not be saved: ");
                error
            });
            match (&sender, result) {
                (Sender::Player(_), result) => {
                    mailbox.post(move |game| game.players.answer_result(&sender, result));
                }
                // The console and RCON are answered even if the game has stopped meanwhile.
                (_, Ok(reply)) => sender.answer_console(&reply),
                (_, Err(error)) => sender.tell_console(Tone::Error, &error.to_string()),
            }
        });
    }
}

/// Saves the world every [`INTERVAL`], and once more when `stopped` closes.
fn save_regularly(
    editor: &Editor,
    mailbox: &Mailbox,
    stopped: &Receiver<()>,
) -> chunkwright_edit::Result<()> {
    let mut has_halted = false;
    loop {
        editor.take_notices().iter().for_each(|notice| warn!("{notice}"));
        if stopped.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return editor.save();
        }
        // Once the editor has halted, every save fails alike.
        if !has_halted {
            mailbox.guard(|| {
                let saved = editor.save().inspect_err(|cause| report_failure(cause, mailbox));
                has_halted = matches!(saved, Err(Halted));
            });
        }
    }
}

/// Tells everybody that a save has failed.
pub(crate) fn report_failure(cause: &chunkwright_edit::Error, mailbox: &Mailbox) {
    let line = format!("The last seconds could not be saved: {cause}");
    error!("{line}");
    mailbox.post(move |game| game.players.broadcast(&Text::new(&line).color(Color::Red)));
}
