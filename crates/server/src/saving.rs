//! Saving, off the game thread: the world every few seconds, and our own files in order.

use crate::Error;
use crate::mailbox::Mailbox;
use crate::sender::{Sender, Tone};
use chunkwright_builder::CommandError;
use chunkwright_edit::{Editor, Error::Halted};
use chunkwright_protocol::{Color, Text};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use tracing::{error, warn};

const INTERVAL: Duration = Duration::from_secs(2);

type Chore = Box<dyn FnOnce(&Editor) + Send>;

#[derive(Debug)]
pub(crate) struct Saver {
    /// Dropping this asks for the last save.
    chores: mpsc::Sender<Chore>,
    mailbox: Mailbox,
    thread: JoinHandle<chunkwright_edit::Result<()>>,
}

impl Saver {
    pub(crate) fn start(editor: Arc<Editor>, mailbox: Mailbox) -> Self {
        let (chores, waiting) = mpsc::channel();
        Self {
            chores,
            mailbox: mailbox.clone(),
            thread: thread::spawn(move || run(&editor, &mailbox, &waiting)),
        }
    }

    /// Has a file written, after those that wait already.
    pub(crate) fn queue(&self, chore: impl FnOnce(&Editor) + Send + 'static) {
        // The thread runs until `finish`.
        let _ = self.chores.send(Box::new(chore));
    }

    /// A channel that closes once all that waits now is written.
    pub(crate) fn barrier(&self) -> Receiver<()> {
        let (sender, closed) = mpsc::channel();
        self.queue(|_| drop(sender));
        closed
    }

    /// Writes all that waits, and saves once more.
    pub(crate) fn finish(self) -> Result<(), Error> {
        drop(self.chores);
        Ok(self.thread.join().map_err(|_| Error::SavePanicked)??)
    }

    /// Gives `answer` once `save` has worked, or else its error.
    pub(crate) fn save_then(
        &self,
        sender: &Sender,
        answer: String,
        save: impl FnOnce(&Editor) -> Result<(), CommandError> + Send + 'static,
    ) {
        let (sender, mailbox) = (sender.clone(), self.mailbox.clone());
        self.queue(move |editor| {
            let (tone, text) = match save(editor) {
                Ok(()) => (Tone::Plain, answer),
                Err(cause) => (Tone::Error, format!("that could not be saved: {cause}")),
            };
            match sender {
                Sender::Player(_) => {
                    mailbox.post(move |game| game.players.tell(&sender, tone, &text));
                }
                // These hear of it even if the game has stopped meanwhile.
                _ => sender.tell_outsider(tone, &text),
            }
        });
    }
}

fn run(
    editor: &Editor,
    mailbox: &Mailbox,
    chores: &Receiver<Chore>,
) -> chunkwright_edit::Result<()> {
    let (mut saved, mut has_halted) = (Instant::now(), false);
    loop {
        editor.take_notices().iter().for_each(|notice| warn!("{notice}"));
        match chores.recv_timeout(INTERVAL.saturating_sub(saved.elapsed())) {
            Ok(chore) => mailbox.guard(|| chore(editor)),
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
