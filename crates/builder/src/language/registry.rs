//! Parsing, completion and the reference page, over the commands that a program has registered.

use chunkwright_blocks::DataVersion;
use chunkwright_command::{Completions, help};

use super::command::{Command, EditorLanguage};
use super::complete::EditorCompleter;
use super::domain::Names;
use super::grammar::{Group, Invocation};
use super::spaces::explain_spaces;
use crate::access::Privileges;
use crate::error::Result;

/// All the commands that a program knows. It is cheap to copy.
#[derive(Clone, Copy, Debug)]
pub struct Registry(chunkwright_command::Registry<EditorLanguage>);

impl Registry {
    /// The order is that of the help. Where commands share a name, the first that fits a line wins.
    pub fn new(groups: &'static [Group]) -> Self {
        Self(chunkwright_command::Registry::new(groups))
    }

    /// The commands, in the groups of the help.
    pub fn groups(self) -> &'static [Group] {
        self.0.groups()
    }

    /// Every command.
    pub fn commands(self) -> impl Iterator<Item = &'static Command> {
        self.0.commands()
    }

    /// Reads one command and checks all of its syntax, with the blocks that `version` has.
    pub fn parse(self, line: &str, version: DataVersion) -> Result<Invocation> {
        self.0.parse(line, version).map_err(|mut error| {
            let parses = |line: &str| self.0.parse(line, version).is_ok();
            error.help = explain_spaces(line, version, &error, parses).or(error.help);
            error
        })
    }

    /// Completes the last word of `line`, with the commands that `privileges` allows, the blocks of
    /// `version` and these names.
    pub fn complete(
        self,
        privileges: &Privileges,
        line: &str,
        version: DataVersion,
        names: &Names,
    ) -> Completions {
        self.0.complete(line, &EditorCompleter { privileges, version, names })
    }

    /// The reference page of all commands, in Markdown.
    pub fn reference(self) -> String {
        let introduction = format!(
            "# Commands\n\n\
             <!-- Written from the command table. To refresh it: SNAPSHOTS=overwrite cargo test docs -->\n\n\
             `<x>` must be given and `[x]` may be. [language.md](language.md) explains positions and blocks, [patterns.md](patterns.md) changers and masks, and [expressions.md](expressions.md) formulas.\n\
             The examples work in a world made by `chunkwright new WORLD --terrain flat`, after these lines:\n\n{}",
            help::fenced(Command::EXAMPLE_SETUP)
        );
        introduction + &help::reference(self.0)
    }
}
