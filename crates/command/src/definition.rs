//! A command's definition, and one use of it.

use std::fmt;
use std::ops::Deref;

use crate::args::{Args, Input, Late, Signature, ready};
use crate::error::Result;
use crate::language::Language;
use crate::parameter::Parameter;

/// A [`Language`] whose commands each have a [`Definition`]. It is implemented for all of those.
pub trait Defined: Language<Command: Deref<Target = Definition<Self>>> {}
impl<L: Language<Command: Deref<Target = Definition<L>>>> Defined for L {}

/// What the help and the suggestions know about a command, besides its parameters.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Spaces separate its words, and `|` each word's aliases, as in `/schematic|/schem list|ls`.
    pub name: &'static str,
    /// What it does, in whole sentences. The list of commands shows the first.
    pub summary: &'static str,
    /// A sentence on where it can run.
    pub restriction: Option<&'static str>,
    /// The permission that it needs, unless everybody may run it.
    pub permission: Option<String>,
    /// Lines that show its use.
    pub example: &'static [&'static str],
    /// Whether it can do harm. If so, it is suggested only for an evident typo of its name.
    pub is_destructive: bool,
}

/// A command's description, parameters and handler.
#[derive(Debug)]
pub struct Definition<L: Language> {
    /// For each word of the name, its spellings. The first is the one that is shown.
    pub(crate) words: Vec<Vec<&'static str>>,
    pub(crate) description: Description,
    args: Args<L, Action<L>>,
}

/// A handler with its arguments resolved.
type Action<L> =
    Box<dyn FnOnce(&mut <L as Language>::Context<'_>) -> Result<<L as Language>::Reply> + Send>;

impl<L: Language> Definition<L> {
    /// Takes the arguments, one or a tuple of them, and the handler that gets their values in the
    /// same shape.
    pub fn new<S: Signature<L>>(
        description: Description,
        signature: S,
        handler: fn(&mut L::Context<'_>, S::Value) -> Result<L::Reply>,
    ) -> Self {
        let words = description.name.split(' ').map(|word| word.split('|').collect()).collect();
        let args = signature.into_args().then(move |_, value| -> Result<Action<L>> {
            Ok(Box::new(move |cx| handler(cx, value)))
        });
        Self { words, description, args }
    }

    /// Its name, such as `//set` or `//sel list`.
    pub fn name(&self) -> String {
        self.words.iter().map(|spellings| spellings[0]).collect::<Vec<_>>().join(" ")
    }

    /// The spellings of its name's first word.
    pub fn spellings(&self) -> &[&'static str] {
        &self.words[0]
    }

    /// The permission that it needs, unless everybody may run it.
    pub fn permission(&self) -> Option<&str> {
        self.description.permission.as_deref()
    }

    /// Lines that show its use.
    pub(crate) fn example(&self) -> &'static [&'static str] {
        self.description.example
    }

    /// Its arguments in their order, and its flags.
    pub fn parameters(&self) -> &[Parameter<L::Domain>] {
        &self.args.parameters
    }
}

/// A parsed command, ready to run once. It may be parsed on one thread and run on another.
pub struct Invocation<L: Language> {
    command: &'static L::Command,
    line: String,
    action: Late<L, Action<L>>,
}

impl<L: Defined> Invocation<L> {
    /// Creates an invocation that was not parsed from text, such as a click with a tool.
    pub fn of(
        command: &'static L::Command,
        handler: impl FnOnce(&mut L::Context<'_>) -> Result<L::Reply> + Send + 'static,
    ) -> Self {
        Self { command, line: command.name(), action: ready::<L, Action<L>>(Box::new(handler)) }
    }

    pub(crate) fn read(command: &'static L::Command, mut input: Input<'_, L>) -> Result<Self> {
        let action = command.args.read(&mut input)?;
        Ok(Self { command, line: input.finish()?.trim().to_owned(), action })
    }

    /// The command that it runs.
    pub fn command(&self) -> &'static L::Command {
        self.command
    }

    /// The line as it was typed.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// Resolves the arguments and calls the handler. Checking the permission is up to the caller.
    pub fn run(self, context: &mut L::Context<'_>) -> Result<L::Reply> {
        (self.action)(context)?(context)
    }
}

impl<L: Language> fmt::Debug for Invocation<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Invocation").field(&self.line).finish()
    }
}
