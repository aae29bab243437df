//! Who gave a command, and how they are answered.

use crate::player::PlayerId;
use chunkwright_builder::Reply;
use tokio::sync::mpsc::UnboundedSender;
use tracing::{error, info, warn};

/// Who gave a command. It may go to another thread with the work, and come back with the result.
#[derive(Clone, Debug)]
pub(crate) enum Sender {
    Player(PlayerId),
    Console,
    /// The client gets its answer when the last clone is dropped, so keep none after the command.
    Rcon(UnboundedSender<String>),
}

/// The severity of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Warning,
    Error,
}

impl Sender {
    /// Answers the console or RCON, which any thread can do.
    pub(crate) fn answer_console(&self, reply: &Reply) {
        if !reply.message.is_empty() {
            self.tell_console(Tone::Plain, &reply.message);
        }
        reply.warnings.iter().for_each(|warning| self.tell_console(Tone::Warning, warning));
    }

    /// Sends text to the console or RCON, which any thread can do.
    pub(crate) fn tell_console(&self, tone: Tone, text: &str) {
        match self {
            Self::Rcon(answer) => drop(answer.send(text.to_owned())),
            _ => text.lines().for_each(|line| match tone {
                Tone::Plain => info!("{line}"),
                Tone::Warning => warn!("{line}"),
                Tone::Error => error!("{line}"),
            }),
        }
    }
}
