//! The record that is a command.

use std::ops::Deref;

use chunkwright_blocks::DataVersion;
use chunkwright_command::args::Signature;
use chunkwright_command::words::Word;
use chunkwright_command::{Definition, Description};

use super::domain::Domain;
use super::missing;
use crate::access::{Needs, Privileges};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::reply::Reply;

/// Words in the names of commands that are no edits, yet change the world or destroy something.
const DESTRUCTIVE: &[&str] = &[
    "ban",
    "clear",
    "clearclipboard",
    "clearhistory",
    "close",
    "delete",
    "deop",
    "drop",
    "kick",
    "op",
    "purge",
    "redo",
    "remove",
    "reset",
    "revoke",
    "stop",
    "undo",
    "untrust",
];

/// The language of the editor's commands.
#[derive(Clone, Copy, Debug)]
pub struct EditorLanguage;

impl chunkwright_command::Language for EditorLanguage {
    type Command = Command;
    type Context<'a> = Context<'a>;
    type Reply = Reply;
    type Version = DataVersion;
    type Domain = Domain;

    const UNKNOWN_COMMAND_HELP: &'static str = "`//help` lists the commands";

    fn refuse_foreign(head: Word<'_>, rest: &[Word<'_>], matched: usize) -> Result<()> {
        missing::refuse(head, rest, matched)
    }
}

/// A command's [`Definition`], and the rules for where and how it runs.
#[derive(Debug)]
pub struct Command {
    definition: Definition<EditorLanguage>,
    about: About,
    /// The Cargo feature that it needs, if this build lacks it.
    missing_feature: Option<&'static str>,
}

/// A command without its arguments and handler, which [`About::runs`] adds.
#[derive(Debug)]
pub struct About {
    name: &'static str,
    summary: &'static str,
    permission: &'static str,
    example: &'static [&'static str],
    edits: bool,
    runs_in_sandbox: bool,
    runs_atomically: bool,
    writes_files: bool,
    runs_another: bool,
    needs: Needs,
    is_urgent: bool,
}

impl Deref for Command {
    type Target = Definition<EditorLanguage>;

    fn deref(&self) -> &Self::Target {
        &self.definition
    }
}

impl Command {
    /// Begins a record. Spaces separate the words of `name`, and `|` each word's aliases, as in
    /// `/schematic|/schem list|ls`. `permission` is the node under `chunkwright.`, or empty
    /// if everybody may run it.
    pub fn named(name: &'static str, permission: &'static str) -> About {
        About {
            name,
            summary: "",
            permission,
            example: &[],
            edits: false,
            runs_in_sandbox: false,
            runs_atomically: true,
            writes_files: false,
            runs_another: false,
            needs: Needs::Session,
            is_urgent: false,
        }
    }

    /// Whether it works only on a server.
    pub fn needs_server(&self) -> bool {
        self.about.needs_server()
    }

    /// Has it refuse to run, since this build lacks that Cargo feature.
    pub fn disable(&mut self, feature: &'static str) {
        self.missing_feature = Some(feature);
    }

    /// Whether it works only in an open session.
    pub fn needs_session(&self) -> bool {
        matches!(self.about.needs, Needs::Session | Needs::Hand)
    }

    /// Whether a server runs it at once, ahead of the builder's waiting commands. Such a command
    /// takes no time, and uses nothing of its session but the privileges.
    pub fn is_urgent(&self) -> bool {
        self.about.is_urgent
    }

    /// Whether a session with these privileges may run it.
    pub fn is_allowed_for(&self, privileges: &Privileges) -> bool {
        self.check_access(privileges).is_ok()
    }

    /// Says why a session with these privileges may not run it, if so.
    pub(crate) fn check_access(&self, privileges: &Privileges) -> Result<()> {
        if let Some(feature) = self.missing_feature {
            return Err(missing_feature(&self.name(), feature));
        }
        privileges.check(&self.name(), self.permission(), self.about.needs)
    }

    /// Whether it changes the world, as an edit that can be undone.
    pub fn edits(&self) -> bool {
        self.about.edits
    }

    /// Whether `//sandbox` runs it.
    pub fn runs_in_sandbox(&self) -> bool {
        self.about.runs_in_sandbox
    }

    /// Whether it, or a command that it runs, can make an edit.
    pub fn may_edit(&self) -> bool {
        self.about.edits || self.about.runs_another
    }

    /// Whether it can change any file. If not, it does all its work on a world that is only read.
    pub fn may_write(&self) -> bool {
        self.may_edit() || self.about.writes_files
    }

    /// Whether it can be part of an atomic run.
    pub fn runs_atomically(&self) -> bool {
        self.about.runs_atomically
    }

    /// Lines that show its use. They work on a flat world in which [`Command::EXAMPLE_SETUP`] ran.
    pub fn example(&self) -> &'static [&'static str] {
        self.about.example
    }

    /// What every example takes for granted: a selection, with stone in it and the builder on top.
    pub const EXAMPLE_SETUP: &'static [&'static str] =
        &["//pos1 -8,-60,-8", "//pos2 8,-57,8", "//set stone", "//pos2 8,-50,8", "//tp 0,-56,0"];
}

impl About {
    /// What the command does, in whole sentences.
    pub fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    /// Lines that show the command's use. Tests run them.
    pub fn example(self, example: &'static [&'static str]) -> Self {
        Self { example, ..self }
    }

    /// Marks a command that changes the world. Tests prove that its example is undone exactly.
    pub fn edits(self) -> Self {
        Self { edits: true, ..self }.in_sandbox()
    }

    /// Lets `//sandbox` run a command that makes no edit. It must leave nothing on the disk.
    pub fn in_sandbox(self) -> Self {
        Self { runs_in_sandbox: true, ..self }
    }

    /// Keeps a command that [edits](Self::edits) out of sandboxes.
    pub fn never_in_sandbox(self) -> Self {
        Self { runs_in_sandbox: false, ..self }
    }

    /// Keeps a command out of atomic runs, because a failure could not take back what it does.
    pub fn never_atomic(self) -> Self {
        Self { runs_atomically: false, ..self }.writes_files()
    }

    /// Marks a command that writes files without making an edit. A test proves that no example of
    /// any other command does.
    pub fn writes_files(self) -> Self {
        Self { writes_files: true, ..self }
    }

    /// Marks a command that runs any other on the real world.
    pub fn runs_another(self) -> Self {
        Self { runs_another: true, ..self }
    }

    /// Says who can run it.
    pub fn only(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    /// Marks a command that [does not wait](Command::is_urgent).
    pub fn urgent(self) -> Self {
        Self { is_urgent: true, ..self }
    }

    /// Ends the record with its arguments, one or a tuple of them, and the handler that gets their
    /// values in the same shape.
    pub fn runs<S: Signature<EditorLanguage>>(
        self,
        signature: S,
        handler: fn(&mut Context<'_>, S::Value) -> Result<Reply>,
    ) -> Command {
        let description = Description {
            name: self.name,
            summary: self.summary,
            restriction: self.needs_server().then_some("Only on a server."),
            permission: (!self.permission.is_empty())
                .then(|| format!("chunkwright.{}", self.permission)),
            example: self.example,
            is_destructive: self.is_destructive(),
        };
        Command {
            definition: Definition::<EditorLanguage>::new(description, signature, handler),
            about: self,
            missing_feature: None,
        }
    }

    fn needs_server(&self) -> bool {
        !matches!(self.needs, Needs::Nothing | Needs::Session)
    }

    fn is_destructive(&self) -> bool {
        let last_word = self.name.rsplit(' ').next().and_then(|word| word.split('|').next());
        self.edits || last_word.is_some_and(|it| DESTRUCTIVE.contains(&it.trim_start_matches('/')))
    }
}

/// The error of a command or subcommand that needs a Cargo feature which this build lacks.
pub fn missing_feature(name: &str, feature: &str) -> CommandError {
    CommandError::new(format!(
        "`{name}` needs the Cargo feature `{feature}`, which this build lacks"
    ))
    .help(format!("build Chunkwright with `--features {feature}`, or with its default features"))
}
