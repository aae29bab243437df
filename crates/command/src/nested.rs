//! Arguments that refer to other commands of the same registry.

use crate::args::Args;
use crate::definition::{Defined, Invocation};
use crate::error::Result;
use crate::kind::{Kind, Source, Words};
use crate::late::ready;
use crate::parameter::Hint;
use crate::registry::Registry;

/// The rest of the line, as a command of its own.
pub fn command<L: Defined>() -> Kind<L, Invocation<L>> {
    Kind::words(Hint::Command, read_command)
}

/// Reads all remaining words as [`command`] does.
pub fn read_command<L: Defined>(words: &mut Words<'_, L>) -> Result<Invocation<L>> {
    let source = Source { depth: words.source.depth + 1, ..words.source };
    Registry::new(source.groups).parse_words(words.rest(), source)
}

/// The registry in which the command was found. It reads no words.
pub fn registry<L: Defined>() -> Args<L, Registry<L>> {
    Args::new(Vec::new(), |input| Ok(ready::<L, _>(Registry::new(input.words.source.groups))))
}
