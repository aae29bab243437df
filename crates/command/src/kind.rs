//! The kinds of value that an argument or flag can have.

use std::fmt::{self, Debug, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{CommandError, ErrorKind, Result};
use crate::language::{Group, Language};
use crate::late::{Late, Value, ready};
use crate::parameter::Hint;
use crate::words::{Word, split};

/// How to read a `T` from one or more words.
pub struct Kind<L: Language, T> {
    pub(crate) hint: Hint<L::Domain>,
    read: Box<Read<L, T>>,
}

type Read<L, T> = dyn Fn(&mut Words<'_, L>) -> Result<Late<L, T>> + Send + Sync;

impl<L: Language, T: Value> Kind<L, T> {
    /// A kind that is one word, and means the same in any context.
    pub fn word(
        hint: Hint<L::Domain>,
        read: impl Fn(Word<'_>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self::words(hint, move |words| read(words.next_word()))
    }

    /// A kind that takes as many words as it needs, and means the same in any context.
    pub fn words(
        hint: Hint<L::Domain>,
        read: impl Fn(&mut Words<'_, L>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self::late(hint, move |words| read(words).map(ready::<L, T>))
    }

    /// A kind whose value depends on the context in which the command runs.
    pub fn late(
        hint: Hint<L::Domain>,
        read: impl Fn(&mut Words<'_, L>) -> Result<Late<L, T>> + Send + Sync + 'static,
    ) -> Self {
        Self { hint, read: Box::new(read) }
    }

    /// Makes Tab completion offer these words.
    pub fn completed_with(self, words: &'static [&'static str]) -> Self {
        Self { hint: Hint::OneOf(words), ..self }
    }

    /// Reads a value from a whole text, which is treated as one word even if it has spaces.
    pub fn read_all(&self, text: &str, version: L::Version) -> Result<Late<L, T>> {
        split(text)?;
        let source = Source { line: text, version, groups: &[], depth: 0 };
        self.read(&mut Words::new(&[Word::new(text).trim()], source))
    }

    /// Reads a value. An error without a span, from parsing or from resolving, gets the span of its
    /// words.
    pub fn read(&self, words: &mut Words<'_, L>) -> Result<Late<L, T>> {
        let before = *words;
        let result = (self.read)(words);
        let taken = &before.rest[..before.len() - words.len()];
        let (first, last) = (taken.first(), taken.last());
        let span = first.zip(last).map_or(before.end().span(), |(a, b)| a.start..b.span().end);
        let late = result.map_err(|error| error.at(span.clone()))?;
        Ok(Box::new(move |cx| late(cx).map_err(|error| error.at(span))))
    }
}

impl<L: Language, T> Debug for Kind<L, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kind").field(&self.hint).finish()
    }
}

/// What parsing a line needs to know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source<'a, L: Language> {
    pub line: &'a str,
    pub version: L::Version,
    /// The commands that a nested command may be.
    pub groups: &'static [Group<L>],
    /// How many commands this one is nested in.
    pub depth: usize,
}

/// The unread words of a command, from which a [`Kind`] takes its own.
#[derive(Clone, Copy, Debug)]
pub struct Words<'a, L: Language> {
    rest: &'a [Word<'a>],
    pub(crate) source: Source<'a, L>,
}

impl<'a, L: Language> Words<'a, L> {
    pub(crate) fn new(rest: &'a [Word<'a>], source: Source<'a, L>) -> Self {
        Self { rest, source }
    }

    /// Takes the next word. After the last one, it returns an empty word at the end of the line.
    pub fn next_word(&mut self) -> Word<'a> {
        self.rest.split_off_first().copied().unwrap_or(self.end())
    }

    /// Takes all that are left.
    pub fn rest(&mut self) -> &'a [Word<'a>] {
        std::mem::take(&mut self.rest)
    }

    /// The whole line, into which the words' offsets point.
    pub fn line(&self) -> &'a str {
        self.source.line
    }

    /// Takes all that are left, as one word with their quotes and spaces as they were typed.
    pub fn rest_as_typed(&mut self) -> Word<'a> {
        let (first, _) = (self.next_word(), self.rest());
        let start = first.start - usize::from(first.quoted);
        Word { start, ..Word::new(self.source.line[start..].trim_end()) }
    }

    /// The version that the line is parsed for.
    pub fn version(&self) -> L::Version {
        self.source.version
    }

    /// The next word, without taking it.
    pub fn peek(&self) -> Option<Word<'a>> {
        self.rest.first().copied()
    }

    /// How many words are left.
    pub fn len(&self) -> usize {
        self.rest.len()
    }

    /// Whether no word is left.
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The empty word at the end of the line.
    pub fn end(&self) -> Word<'a> {
        Word { start: self.source.line.trim_end().len(), ..Word::new("") }
    }
}

/// A number in a range: whole, unless `T` is a float.
pub fn number<L: Language, T>(range: RangeInclusive<T>) -> Kind<L, T>
where
    T: FromStr + PartialOrd + Display + Sync + Value,
{
    Kind::word(Hint::Number, move |word| read_number(word, &range))
}

/// Reads one word as [`number`] does.
pub fn read_number<T>(word: Word<'_>, range: &RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + Display,
{
    word.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let sort = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        word.error(format!(
            "`{}` is not a {sort} from {} to {}",
            word.text,
            range.start(),
            range.end()
        ))
    })
}

/// All the words that are left, as values of one kind.
pub fn repeated<L: Language, T: Value>(kind: Kind<L, T>) -> Kind<L, Vec<T>> {
    Kind::late(kind.hint, move |words| {
        let mut values = Vec::new();
        while !words.is_empty() {
            values.push(kind.read(words)?);
        }
        Ok(Box::new(move |cx| values.into_iter().map(|value| value(cx)).collect()))
    })
}

/// One of a few words, in any case.
pub fn keyword<L: Language, T: Value + Copy + Sync>(
    choices: &'static [(&'static str, T)],
) -> Kind<L, T> {
    Kind::word(Hint::Word, move |word| {
        choices.iter().find(|(name, _)| word.is(name)).map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            word.error(format!("`{}` is not one of: {}", word.text, names.join(", ")))
                .suggest(word.text, names)
        })
    })
}

/// The rest of the line as it was typed, up to `limit` characters.
pub fn text<L: Language>(limit: usize) -> Kind<L, String> {
    Kind::words(Hint::Text, move |words| {
        let text = words.rest_as_typed().text;
        if text.chars().count() > limit {
            return Err(CommandError::new(format!("the limit for a text is {limit} characters"))
                .of_kind(ErrorKind::Limit));
        }
        Ok(text.to_owned())
    })
}
