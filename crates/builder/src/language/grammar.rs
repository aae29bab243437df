//! The types with which the editor's commands use `chunkwright_command`.

use chunkwright_blocks::DataVersion;
use chunkwright_command::words::Word;

use super::command::Command;
use super::domain::Domain;
use super::missing;
use crate::context::Context;
use crate::error::Result;
use crate::reply::Reply;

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

/// Commands that are listed together in the help, and declared in one file.
pub type Group = chunkwright_command::Group<EditorLanguage>;

/// A command whose syntax is right, ready to run once.
pub type Invocation = chunkwright_command::Invocation<EditorLanguage>;

/// How to read a `T` from one or more words.
pub type Kind<T> = chunkwright_command::kind::Kind<EditorLanguage, T>;
