//! The record that is a command.

use std::fmt;

use chunkwright_blocks::DataVersion;

use super::args::{Args, Input, Signature, ready};
use super::parameter::Parameter;
use crate::Reply;
use crate::access::Needs;
use crate::context::Context;
use crate::error::Result;

/// All that there is to know about one command.
#[derive(Debug)]
pub struct Command {
    pub(super) about: About,
    pub(super) args: Args<Action>,
}

/// A command with its arguments read, waiting for a session to run in.
type Action = Box<dyn FnOnce(&mut Context<'_>) -> Result<Reply> + Send>;

/// A command without its arguments and handler, which [`About::runs`] adds.
#[derive(Debug)]
pub(crate) struct About {
    /// For each word of the name, its spellings. The first is the one that is shown.
    pub(super) words: Vec<Vec<&'static str>>,
    pub(super) summary: &'static str,
    pub(super) permission: &'static str,
    pub(super) example: &'static [&'static str],
    pub(super) edits: bool,
    runs_in_sandbox: bool,
    needs: Needs,
    is_urgent: bool,
}

/// Commands that stand together in the help, and in one file.
#[derive(Debug)]
pub(crate) struct Group {
    pub title: &'static str,
    pub commands: Vec<Command>,
}

impl Command {
    /// Begins a record. Spaces part the words of `name`, and `|` each word's aliases, as in
    /// `/schematic|/schem list|ls`. `permission` is the node under `chunkwright.`, or empty
    /// if everybody may run it.
    pub(crate) fn named(name: &'static str, permission: &'static str) -> About {
        let words = name.split(' ').map(|word| word.split('|').collect()).collect();
        let needs = Needs::Session;
        About {
            words,
            summary: "",
            permission,
            example: &[],
            edits: false,
            runs_in_sandbox: false,
            needs,
            is_urgent: false,
        }
    }

    /// Its name, such as `//set` or `//sel list`.
    pub fn name(&self) -> String {
        self.about.words.iter().map(|spellings| spellings[0]).collect::<Vec<_>>().join(" ")
    }

    /// The spellings of its name's first word.
    pub fn spellings(&self) -> &[&'static str] {
        &self.about.words[0]
    }

    /// The permission that it needs, unless everybody may run it.
    pub fn permission(&self) -> Option<String> {
        Some(self.about.permission)
            .filter(|it| !it.is_empty())
            .map(|it| format!("chunkwright.{it}"))
    }

    /// Whether it works only on a server.
    pub fn needs_server(&self) -> bool {
        !matches!(self.about.needs, Needs::Nothing | Needs::Session)
    }

    /// Whether it works only in an open session.
    pub fn needs_session(&self) -> bool {
        matches!(self.about.needs, Needs::Session | Needs::Hand)
    }

    /// Whether a server runs it at once, ahead of the builder's waiting commands. Such a command
    /// takes no time, and uses nothing of its session but the standing.
    pub fn is_urgent(&self) -> bool {
        self.about.is_urgent
    }

    pub(crate) fn needs(&self) -> Needs {
        self.about.needs
    }

    /// Whether it changes the world, as an edit that can be undone.
    pub fn edits(&self) -> bool {
        self.about.edits
    }

    /// Whether `//sandbox` runs it.
    pub fn runs_in_sandbox(&self) -> bool {
        self.about.runs_in_sandbox
    }

    /// Lines that show its use. They work on a flat world in which [`Command::EXAMPLE_SETUP`] ran.
    pub fn example(&self) -> &'static [&'static str] {
        self.about.example
    }

    /// What every example takes for granted: a selection, with stone in it and the builder on top.
    pub const EXAMPLE_SETUP: &'static [&'static str] =
        &["//pos1 -8,-60,-8", "//pos2 8,-57,8", "//set stone", "//pos2 8,-50,8", "//tp 0,-56,0"];

    pub(super) fn parameters(&self) -> &[Parameter] {
        &self.args.parameters
    }
}

impl About {
    /// What the command does, in whole sentences.
    pub(crate) fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    /// Lines that show the command's use. Tests run them.
    pub(crate) fn example(self, example: &'static [&'static str]) -> Self {
        Self { example, ..self }
    }

    /// Marks a command that changes the world. Tests prove that its example is undone exactly.
    pub(crate) fn edits(self) -> Self {
        Self { edits: true, ..self }.in_sandbox()
    }

    /// Lets `//sandbox` run a command that makes no edit. It must leave nothing on the disk.
    pub(crate) fn in_sandbox(self) -> Self {
        Self { runs_in_sandbox: true, ..self }
    }

    /// Keeps a command that [edits](Self::edits) out of sandboxes.
    pub(crate) fn never_in_sandbox(self) -> Self {
        Self { runs_in_sandbox: false, ..self }
    }

    /// Says who can run it.
    pub(crate) fn only(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    /// Marks a command that [does not wait](Command::is_urgent).
    pub(crate) fn urgent(self) -> Self {
        Self { is_urgent: true, ..self }
    }

    /// Ends the record with its arguments, one or a tuple of them, and the handler that gets their
    /// values in the same shape.
    pub(crate) fn runs<S: Signature>(
        self,
        signature: S,
        handler: fn(&mut Context<'_>, S::Value) -> Result<Reply>,
    ) -> Command {
        let args = signature
            .into_args()
            .then(move |_, value| -> Result<Action> { Ok(Box::new(move |cx| handler(cx, value))) });
        Command { about: self, args }
    }
}

/// A command whose syntax is right, ready to run once.
pub struct Invocation {
    pub(crate) command: &'static Command,
    /// The line as it was typed, for the history.
    pub(crate) line: String,
    pub(crate) action: super::args::Late<Action>,
}

impl Invocation {
    /// The command that it runs.
    pub fn command(&self) -> &'static Command {
        self.command
    }

    /// One that nobody has typed, such as a click with a tool.
    pub(crate) fn of(
        command: &'static Command,
        handler: impl FnOnce(&mut Context<'_>) -> Result<Reply> + Send + 'static,
    ) -> Self {
        Self { command, line: command.name(), action: ready::<Action>(Box::new(handler)) }
    }

    pub(super) fn read(command: &'static Command, mut input: Input<'_>) -> Result<Self> {
        let action = command.args.read(&mut input)?;
        Ok(Self { command, line: input.finish()?.trim().to_owned(), action })
    }
}

impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Invocation").field(&self.line).finish()
    }
}

/// What reading a line needs to know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source<'a> {
    pub line: &'a str,
    /// Decides which blocks exist.
    pub version: DataVersion,
    /// How many commands this one stands in.
    pub depth: usize,
}
