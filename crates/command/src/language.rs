//! The types that an application supplies.

use std::fmt::Debug;

use crate::error::Result;
use crate::words::Word;

/// The types that an application's commands work with. Implement it for a unit struct.
pub trait Language: Copy + Debug + 'static {
    /// All that the application records about a command. It must dereference to its
    /// [`Definition`](crate::Definition).
    type Command: Debug + Sync;
    /// What a handler works with.
    type Context<'a>;
    /// What a handler returns.
    type Reply;
    /// All that parsing knows besides the line. It decides which names are valid.
    type Version: Copy + Debug;
    /// The application's own types of value, which its [`Completer`](crate::Completer) completes.
    type Domain: Copy + Debug + Send + Sync;

    /// The help for an unknown command that resembles no other.
    const UNKNOWN_COMMAND_HELP: &'static str;

    /// Fails if the words name a command of another program, so that the user is told that instead
    /// of a suggestion. The first `matched` words name a registered command.
    fn refuse_foreign(head: Word<'_>, rest: &[Word<'_>], matched: usize) -> Result<()>;
}

/// Commands that are listed together in the help.
#[derive(Debug)]
pub struct Group<L: Language> {
    /// Their heading.
    pub title: &'static str,
    /// In the order in which they are listed.
    pub commands: Vec<L::Command>,
}
