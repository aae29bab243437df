//! The description of an argument or flag, from which usage, help and completion come.

use std::fmt;

/// An argument or a flag of a command.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    /// `mask` for an argument; `-a` or `--sel` for a flag.
    pub name: &'static str,
    pub form: Form,
    pub hint: Hint,
    pub about: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Required,
    /// With the text that stands for it when it is left out, if there is one.
    Optional(Option<&'static str>),
    /// A flag without a value.
    Switch,
    /// A flag, with the name of its value.
    Valued(&'static str),
}

/// What sort of words a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hint {
    /// One word that cannot be completed.
    Word,
    /// One of these words.
    OneOf(&'static [&'static str]),
    Number,
    /// One word or three.
    Position,
    Selection,
    Zone,
    /// A shared one.
    Sandbox,
    /// A changer or a mask, which may also start with one of these.
    Blocks(&'static [&'static str]),
    Biome,
    /// The rest of the line, which is an expression.
    Formula,
    Arena,
    OpenArena,
    Difficulty,
    Theme,
    /// A piece of an arena, and then its value.
    Setting,
    /// The name of a player.
    Player,
    /// The rest of the line, as it was typed.
    Text,
    /// The rest of the line, which is a password.
    Secret,
    /// The rest of the line, which is a command or the name of one.
    Command,
}

impl Parameter {
    pub(crate) fn is_flag(&self) -> bool {
        matches!(self.form, Form::Switch | Form::Valued(_))
    }
}

/// The game's own dimensions.
pub(super) const WORLDS: &[&str] = &["overworld", "nether", "end"];

impl Hint {
    pub(crate) const WORLD: Self = Self::OneOf(WORLDS);

    /// Whether it takes every word that is left, even those that look like flags.
    pub(crate) fn takes_the_rest(self) -> bool {
        matches!(self, Self::Command | Self::Formula | Self::Secret | Self::Text)
    }
}

/// As it stands in a usage line.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Required => write!(f, "<{}>", self.name),
            Form::Optional(_) | Form::Switch => write!(f, "[{}]", self.name),
            Form::Valued(value) => write!(f, "[{} <{value}>]", self.name),
        }
    }
}
