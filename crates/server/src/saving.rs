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
use std::time::{Duration, Instant};
use tracing::{error, warn};

const INTERVAL: Duration = Duration::from_secs(2);

type SaveTask = Box<dyn FnOnce(&Editor) + Send>;

#[derive(Debug)]
pub(crate) struct Saver {
    /// Dropping this triggers the last save.
    tasks: mpsc::Sender<SaveTask>,
    mailbox: Mailbox,
    thread: JoinHandle<chunkwright_edit::Result<()>>,
}

impl Saver {
    pub(crate) fn start(editor: Arc<Editor>, mailbox: Mailbox) -> Self {
        let (tasks, waiting) = mpsc::channel();
        Self {
            tasks,
            mailbox: mailbox.clone(),
            thread: thread::spawn(move || run(&editor, &mailbox, &waiting)),
        }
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
        Ok(self.thread.join().map_err(|_| Error::SavePanicked)??)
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

fn run(
    editor: &Editor,
    mailbox: &Mailbox,
    tasks: &Receiver<SaveTask>,
) -> chunkwright_edit::Result<()> {
    let (mut saved, mut has_halted) = (Instant::now(), false);
    loop {
        editor.take_notices().iter().for_each(|notice| warn!("{notice}"));
        match tasks.recv_timeout(INTERVAL.saturating_sub(saved.elapsed())) {
            Ok(task) => mailbox.guard(|| task(editor)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return editor.save(),
        }
        if saved.elapsed() >= INTERVAL {
            // Once the editor has halted, every save fails alike.
            if !has_halted {
                mailbox.guard(|| has_halted = matches!(save_world(editor, mailbox), Err(Halted)));
            }
            saved = Instant::now();
        }
    }
}

/// Saves, and tells everybody if that fails.
pub(crate) fn save_world(editor: &Editor, mailbox: &Mailbox) -> chunkwright_edit::Result<()> {
    editor.save().inspect_err(|cause| {
        let line = format!("The last seconds could not be saved: {cause}");
        error!("{line}");
        mailbox.post(move |game| game.players.broadcast(&Text::new(&line).color(Color::Red)));
    })
}
