//! Typed arguments and flags.
//!
//! An [`Args`] both describes some parameters and reads a value from them, so help and parsing
//! cannot disagree, and a handler never looks a value up by name. A tuple of them is one too.
//!
//! A value is made in two steps. Reading checks the syntax and gives a [`Late`] value. That is
//! resolved just before the handler runs, when `~` and "the current selection" have a meaning.

use std::fmt;
use std::ops::Range;

use crate::error::{CommandError, Result};
use crate::kind::{Kind, Source, Words};
use crate::language::Language;
pub use crate::late::{Late, Value, ready};
use crate::parameter::{Form, Hint, Parameter};
use crate::words::Word;

/// Some arguments and flags, which give a `T`.
pub struct Args<L: Language, T> {
    pub(crate) parameters: Vec<Parameter<L::Domain>>,
    read: Box<Read<L, T>>,
}

type Read<L, T> = dyn Fn(&mut Input<'_, L>) -> Result<Late<L, T>> + Send + Sync;

/// An argument that must be given.
pub fn required<L: Language, T: Value>(
    name: &'static str,
    kind: Kind<L, T>,
    about: &'static str,
) -> Args<L, T> {
    Args::one(Parameter { name, form: Form::Required, hint: kind.hint, about }, move |input| {
        input.next_argument();
        if input.words.is_empty() {
            return Err(input.words.end().error(format!("<{name}> is missing")));
        }
        kind.read(&mut input.words)
    })
}

/// An argument that may be left out. It is skipped if the required arguments after it need all
/// remaining words, or if the word is not of its kind and may belong to a later optional argument.
pub fn optional<L: Language, T: Value>(
    name: &'static str,
    kind: Kind<L, T>,
    about: &'static str,
) -> Args<L, Option<T>> {
    let parameter = Parameter { name, form: Form::Optional(None), hint: kind.hint, about };
    Args::one(parameter, move |input| input.optional(&kind).map(transpose::<L, T>))
}

/// An [`optional`] argument that is read from the text `default` if it is left out.
pub fn defaulted<L: Language, T: Value>(
    name: &'static str,
    kind: Kind<L, T>,
    default: &'static str,
    about: &'static str,
) -> Args<L, T> {
    let parameter = Parameter { name, form: Form::Optional(Some(default)), hint: kind.hint, about };
    Args::one(parameter, move |input| match input.optional(&kind)? {
        Some(value) => Ok(value),
        None => kind.read(&mut Words::new(&[Word::new(default)], input.words.source)),
    })
}

/// A flag without a value: `-a`, which combines with others as in `-ae`, or `--force`.
pub fn switch<L: Language>(name: &'static str, about: &'static str) -> Args<L, bool> {
    Args::one(Parameter { name, form: Form::Switch, hint: Hint::Word, about }, move |input| {
        Ok(ready::<L, _>(input.flag(name).is_some()))
    })
}

/// A flag with one word as its value: `-m <mask>`, `--sel <name>` or `--sel=<name>`.
pub fn flag<L: Language, T: Value>(
    name: &'static str,
    value: &'static str,
    kind: Kind<L, T>,
    about: &'static str,
) -> Args<L, Option<T>> {
    Args::one(Parameter { name, form: Form::Valued(value), hint: kind.hint, about }, move |input| {
        let read = |word| kind.read(&mut Words::new(&[word], input.words.source));
        input.flag(name).map(read).transpose().map(transpose::<L, T>)
    })
}

/// Arguments with their span in the line, for errors that only the handler can find. If none of
/// them was given, the span is the whole line.
pub fn located<L: Language, T: Value>(args: Args<L, T>) -> Args<L, (T, Range<usize>)> {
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

impl<L: Language, T: Value> Args<L, T> {
    /// Maps the value when the command runs. This is how arguments that many commands
    /// share are made.
    pub fn then<U: Value>(
        self,
        resolve: impl Fn(&L::Context<'_>, T) -> Result<U> + Copy + Send + Sync + 'static,
    ) -> Args<L, U> {
        let Self { parameters, read } = self;
        Args::new(parameters, move |input| {
            let late = read(input)?;
            Ok(Box::new(move |cx| resolve(cx, late(cx)?)))
        })
    }

    pub(crate) fn read(&self, input: &mut Input<'_, L>) -> Result<Late<L, T>> {
        (self.read)(input)
    }

    pub(crate) fn new(
        parameters: Vec<Parameter<L::Domain>>,
        read: impl Fn(&mut Input<'_, L>) -> Result<Late<L, T>> + Send + Sync + 'static,
    ) -> Self {
        Self { parameters, read: Box::new(read) }
    }

    fn one(
        parameter: Parameter<L::Domain>,
        read: impl Fn(&mut Input<'_, L>) -> Result<Late<L, T>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(vec![parameter], read)
    }
}

impl<L: Language, T> fmt::Debug for Args<L, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parameters.fmt(f)
    }
}

fn transpose<L: Language, T: Value>(late: Option<Late<L, T>>) -> Late<L, Option<T>> {
    Box::new(|cx| late.map(|late| late(cx)).transpose())
}

/// What a command takes: `()`, one [`Args`], or a tuple of them in the order in which they are typed.
pub trait Signature<L: Language> {
    /// What the handler gets.
    type Value: Value;

    /// Combines the arguments into one.
    fn into_args(self) -> Args<L, Self::Value>;
}

impl<L: Language> Signature<L> for () {
    type Value = ();

    fn into_args(self) -> Args<L, ()> {
        Args::new(Vec::new(), |_| Ok(ready::<L, _>(())))
    }
}

impl<L: Language, T: Value> Signature<L> for Args<L, T> {
    type Value = T;

    fn into_args(self) -> Self {
        self
    }
}

macro_rules! tuple_signature {
    ($($args:ident: $T:ident),+) => {
        impl<L: Language, $($T: Value),+> Signature<L> for ($(Args<L, $T>,)+) {
            type Value = ($($T,)+);

            fn into_args(self) -> Args<L, Self::Value> {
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
pub(crate) struct Input<'a, L: Language> {
    pub(crate) words: Words<'a, L>,
    flags: &'a [(&'static str, Word<'a>)],
    /// The parameters that have not been read yet.
    unread: &'a [Parameter<L::Domain>],
}

impl<'a, L: Language> Input<'a, L> {
    pub(crate) fn new(
        words: &'a [Word<'a>],
        flags: &'a [(&'static str, Word<'a>)],
        parameters: &'a [Parameter<L::Domain>],
        source: Source<'a, L>,
    ) -> Self {
        Self { words: Words::new(words, source), flags, unread: parameters }
    }

    /// Checks that no word is left over, and gives the line.
    pub(crate) fn finish(self) -> Result<&'a str> {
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

    fn optional<T: Value>(&mut self, kind: &Kind<L, T>) -> Result<Option<Late<L, T>>> {
        self.next_argument();
        let required = self.unread.iter().filter(|later| later.form == Form::Required).count();
        let Some(word) = self.words.peek().filter(|_| self.words.len() > required) else {
            return Ok(None);
        };
        // A later number takes neither a misspelt word nor what this number refuses.
        let is_no_number = kind.hint.is_number() || word.text.starts_with(char::is_alphabetic);
        let has_rival = self.unread.iter().any(|later| {
            matches!(later.form, Form::Optional(_)) && !(later.hint.is_number() && is_no_number)
        });
        // A number out of range is a mistake in this argument, not a value for the next.
        let is_claimed = kind.hint.is_number() && word.text.parse::<f64>().is_ok();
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
