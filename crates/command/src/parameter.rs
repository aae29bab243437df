//! The description of an argument or flag, from which usage, help and completion come.

use std::fmt;

/// An argument or a flag of a command.
#[derive(Clone, Debug)]
pub struct Parameter<D> {
    /// `mask` for an argument; `-a` or `--sel` for a flag.
    pub name: &'static str,
    /// How it is written.
    pub form: Form,
    /// What sort of words it takes.
    pub hint: Hint<D>,
    /// What it means, for the help.
    pub about: &'static str,
}

/// How a parameter is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An argument that must be given.
    Required,
    /// An optional argument, with the text of its default if it has one.
    Optional(Option<&'static str>),
    /// A flag without a value.
    Switch,
    /// A flag, with the name of its value.
    Valued(&'static str),
}

/// What sort of words a parameter takes.
#[derive(Clone, Copy, Debug)]
pub enum Hint<D> {
    /// One word that cannot be completed.
    Word,
    /// One of these words.
    OneOf(&'static [&'static str]),
    /// A number.
    Number,
    /// All remaining words, even those that look like flags.
    Rest,
    /// The rest of the line, in which brackets and quotes need not be closed.
    Text,
    /// The rest of the line, which is a command or the name of one.
    Command,
    /// A value of one of the application's [domains](crate::Language::Domain).
    Custom(D),
}

impl<D> Parameter<D> {
    pub(crate) fn is_flag(&self) -> bool {
        matches!(self.form, Form::Switch | Form::Valued(_))
    }
}

impl<D> Hint<D> {
    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Number)
    }

    /// Whether it takes every word that is left, even those that look like flags.
    pub(crate) fn takes_the_rest(&self) -> bool {
        matches!(self, Self::Command | Self::Rest | Self::Text)
    }
}

/// Writes it as in a usage line.
impl<D> fmt::Display for Parameter<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Required => write!(f, "<{}>", self.name),
            Form::Optional(_) | Form::Switch => write!(f, "[{}]", self.name),
            Form::Valued(value) => write!(f, "[{} <{value}>]", self.name),
        }
    }
}
