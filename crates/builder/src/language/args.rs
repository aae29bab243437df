//! Typed arguments and flags.
//!
//! An [`Args<T>`] both describes some parameters and reads a `T` from them, so help and parsing
//! cannot disagree, and a handler never looks a value up by name. A tuple of them is one too.
//!
//! A value is made in two steps. Reading checks the syntax and gives a [`Late`] value. That is
//! resolved just before the handler runs, when `~` and "the current selection" have a meaning.

use std::fmt;
use std::ops::Range;

use super::command::Source;
use super::kind::{Kind, Words};
use super::parameter::{Form, Hint, Parameter};
use super::words::Word;
use crate::context::Context;
use crate::error::{CommandError, Result};

/// A value that may depend on the session.
pub(crate) type Late<T> = Box<dyn FnOnce(&Context<'_>) -> Result<T> + Send>;

/// What an argument's type must be, since parsed commands are kept and handed between threads.
pub(crate) trait Value: Send + 'static {}
impl<T: Send + 'static> Value for T {}

/// Some arguments and flags, which give a `T`.
pub(crate) struct Args<T> {
    pub(super) parameters: Vec<Parameter>,
    read: Box<Read<T>>,
}

type Read<T> = dyn Fn(&mut Input<'_>) -> Result<Late<T>> + Send + Sync;

/// An argument that must be given.
pub(crate) fn required<T: Value>(
    name: &'static str,
    kind: Kind<T>,
    about: &'static str,
) -> Args<T> {
    Args::one(Parameter { name, form: Form::Required, hint: kind.hint, about }, move |input| {
        input.next_argument();
        if input.words.is_empty() {
            return Err(input.words.end().error(format!("<{name}> is missing")));
        }
        kind.read(&mut input.words)
    })
}

/// An argument that may be left out. It is passed over when the required arguments after it need
/// all the words that are left, or when the word is not of its kind and may be a later option.
pub(crate) fn optional<T: Value>(
    name: &'static str,
    kind: Kind<T>,
    about: &'static str,
) -> Args<Option<T>> {
    let parameter = Parameter { name, form: Form::Optional(None), hint: kind.hint, about };
    Args::one(parameter, move |input| input.optional(&kind).map(transpose))
}

/// An [`optional`] argument for which the word `default` stands in.
pub(crate) fn defaulted<T: Value>(
    name: &'static str,
    kind: Kind<T>,
    default: &'static str,
    about: &'static str,
) -> Args<T> {
    let parameter = Parameter { name, form: Form::Optional(Some(default)), hint: kind.hint, about };
    Args::one(parameter, move |input| match input.optional(&kind)? {
        Some(value) => Ok(value),
        None => kind.read(&mut Words::new(&[Word::new(default)], input.words.source)),
    })
}

/// A flag without a value: `-a`, which combines with its like as in `-ae`, or `--force`.
pub(crate) fn switch(name: &'static str, about: &'static str) -> Args<bool> {
    Args::one(Parameter { name, form: Form::Switch, hint: Hint::Word, about }, move |input| {
        Ok(ready(input.flag(name).is_some()))
    })
}

/// A flag with one word as its value: `-m <mask>`, `--sel <name>` or `--sel=<name>`.
pub(crate) fn flag<T: Value>(
    name: &'static str,
    value: &'static str,
    kind: Kind<T>,
    about: &'static str,
) -> Args<Option<T>> {
    Args::one(Parameter { name, form: Form::Valued(value), hint: kind.hint, about }, move |input| {
        let read = |word| kind.read(&mut Words::new(&[word], input.words.source));
        input.flag(name).map(read).transpose().map(transpose)
    })
}

/// Arguments with the place where they were typed, for an error that only the handler can find.
/// Where none of them was given, that is the whole line.
pub(crate) fn located<T: Value>(args: Args<T>) -> Args<(T, Range<usize>)> {
    let Args { parameters, read } = args;
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
    Args::new(parameters, move |input| {
        let mut before = input.words;
        let late = read(input)?;
        let taken = before.len() - input.words.len();
        let arguments = before.rest()[..taken].iter().copied();
        let given = arguments.chain(names.iter().filter_map(|name| input.flag(name)));
        let span = given.map(Word::span).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let line = input.words.source.line;
        let span = span.unwrap_or(line.len() - line.trim_start().len()..line.trim_end().len());
        Ok(Box::new(move |cx| Ok((late(cx)?, span))))
    })
}

impl<T: Value> Args<T> {
    /// Works the value further when the command runs. This is how arguments that many commands
    /// share are made.
    pub(crate) fn then<U: Value>(
        self,
        resolve: impl Fn(&Context<'_>, T) -> Result<U> + Copy + Send + Sync + 'static,
    ) -> Args<U> {
        let Self { parameters, read } = self;
        Args::new(parameters, move |input| {
            let late = read(input)?;
            Ok(Box::new(move |cx| resolve(cx, late(cx)?)))
        })
    }

    pub(super) fn read(&self, input: &mut Input<'_>) -> Result<Late<T>> {
        (self.read)(input)
    }

    fn new(
        parameters: Vec<Parameter>,
        read: impl Fn(&mut Input<'_>) -> Result<Late<T>> + Send + Sync + 'static,
    ) -> Self {
        Self { parameters, read: Box::new(read) }
    }

    fn one(
        parameter: Parameter,
        read: impl Fn(&mut Input<'_>) -> Result<Late<T>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(vec![parameter], read)
    }
}

impl<T> fmt::Debug for Args<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parameters.fmt(f)
    }
}

pub(super) fn ready<T: Value>(value: T) -> Late<T> {
    Box::new(|_| Ok(value))
}

/// A value with the names of blocks or biomes in it, whose namespaces are checked when it is used.
pub(super) fn ready_and_checked<T: Value>(value: T, names: Vec<String>) -> Late<T> {
    Box::new(move |cx| names.iter().try_for_each(|name| cx.check_namespace(name)).map(|()| value))
}

fn transpose<T: Value>(late: Option<Late<T>>) -> Late<Option<T>> {
    Box::new(|cx| late.map(|late| late(cx)).transpose())
}

/// What a command takes: `()`, one [`Args`], or a tuple of them in the order in which they are typed.
pub(crate) trait Signature {
    type Value: Value;

    fn into_args(self) -> Args<Self::Value>;
}

impl Signature for () {
    type Value = ();

    fn into_args(self) -> Args<()> {
        Args::new(Vec::new(), |_| Ok(ready(())))
    }
}

impl<T: Value> Signature for Args<T> {
    type Value = T;

    fn into_args(self) -> Self {
        self
    }
}

macro_rules! tuple_signature {
    ($($args:ident: $T:ident),+) => {
        impl<$($T: Value),+> Signature for ($(Args<$T>,)+) {
            type Value = ($($T,)+);

            fn into_args(self) -> Args<Self::Value> {
                let ($($args,)+) = self;
                Args::new([$(&$args.parameters[..]),+].concat(), move |input| {
                    $(let $args = $args.read(input)?;)+
                    Ok(Box::new(move |cx| Ok(($($args(cx)?,)+))))
                })
            }
        }
    };
}

tuple_signature!(a: A, b: B);
tuple_signature!(a: A, b: B, c: C);
tuple_signature!(a: A, b: B, c: C, d: D);
tuple_signature!(a: A, b: B, c: C, d: D, e: E);
tuple_signature!(a: A, b: B, c: C, d: D, e: E, f: F);
tuple_signature!(a: A, b: B, c: C, d: D, e: E, f: F, g: G);
tuple_signature!(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H);

/// A command's words, with the flags already taken out, as its arguments read them.
pub(super) struct Input<'a> {
    words: Words<'a>,
    flags: &'a [(&'static str, Word<'a>)],
    /// The parameters from the next argument on.
    unread: &'a [Parameter],
}

impl<'a> Input<'a> {
    pub(super) fn new(
        words: &'a [Word<'a>],
        flags: &'a [(&'static str, Word<'a>)],
        parameters: &'a [Parameter],
        source: Source<'a>,
    ) -> Self {
        Self { words: Words::new(words, source), flags, unread: parameters }
    }

    /// Checks that no word is left over, and gives the line.
    pub(super) fn finish(self) -> Result<&'a str> {
        match self.words.peek() {
            Some(word) => Err(unexpected(word)),
            None => Ok(self.words.source.line),
        }
    }

    fn flag(&self, name: &str) -> Option<Word<'a>> {
        self.flags.iter().find(|(flag, _)| *flag == name).map(|&(_, word)| word)
    }

    fn next_argument(&mut self) {
        let index = self.unread.iter().position(|parameter| !parameter.is_flag());
        self.unread = index.map_or(&[], |index| &self.unread[index + 1..]);
    }

    fn optional<T: Value>(&mut self, kind: &Kind<T>) -> Result<Option<Late<T>>> {
        self.next_argument();
        let required = self.unread.iter().filter(|later| later.form == Form::Required).count();
        let Some(word) = self.words.peek().filter(|_| self.words.len() > required) else {
            return Ok(None);
        };
        let both_numbers = |later: &Parameter| [kind.hint, later.hint] == [Hint::Number; 2];
        let has_rival = (self.unread.iter())
            .any(|later| matches!(later.form, Form::Optional(_)) && !both_numbers(later));
        // A number out of range is a mistake in this argument, not a value for the next.
        let is_claimed = kind.hint == Hint::Number && word.text.parse::<f64>().is_ok();
        let before = self.words;
        match kind.read(&mut self.words) {
            Err(_) if has_rival && !is_claimed => {
                self.words = before;
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}

fn unexpected(word: Word<'_>) -> CommandError {
    word.error(format!("`{}` is not expected here", word.text))
}
