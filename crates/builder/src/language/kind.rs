//! The kinds of value that an argument or flag can have.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_geom::COORDINATE_LIMIT;

use super::args::{Late, Value, ready, ready_and_checked};
pub(crate) use super::blocks::changer;
use super::command::{Invocation, Source};
pub(crate) use super::direction::{direction, directions, offset};
pub(crate) use super::masks::{mask, mask_or_biomes};
pub(crate) use super::parameter::Hint;
pub(crate) use super::position::position;
pub use super::position::within_limit;
use super::words::Word;
use crate::Name;
use crate::context::Context;
use crate::error::{CommandError, Result};

/// From one edge of the world to the other.
pub(crate) const SPAN: i32 = 2 * COORDINATE_LIMIT;

/// How to read a `T` from one or more words.
pub(crate) struct Kind<T> {
    pub(super) hint: Hint,
    read: Box<Read<T>>,
}

type Read<T> = dyn Fn(&mut Words<'_>) -> Result<Late<T>> + Send + Sync;

impl<T: Value> Kind<T> {
    /// A kind that is one word, and means the same in any session.
    pub(crate) fn word(
        hint: Hint,
        read: impl Fn(Word<'_>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self::words(hint, move |words| read(words.next()))
    }

    /// A kind that takes as many words as it needs, and means the same in any session.
    pub(crate) fn words(
        hint: Hint,
        read: impl Fn(&mut Words<'_>) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self::late(hint, move |words| read(words).map(ready))
    }

    /// A kind whose value depends on the session at the time when the command runs.
    pub(crate) fn late(
        hint: Hint,
        read: impl Fn(&mut Words<'_>) -> Result<Late<T>> + Send + Sync + 'static,
    ) -> Self {
        Self { hint, read: Box::new(read) }
    }

    /// Has Tab offer these words.
    pub(crate) fn completed_with(self, words: &'static [&'static str]) -> Self {
        Self { hint: Hint::OneOf(words), ..self }
    }

    /// Reads a value from a text that is one word, whatever spaces it has.
    pub(crate) fn read_all(&self, text: &str, cx: &Context<'_>) -> Result<T> {
        super::words::split(text)?;
        let source = Source { line: text, version: cx.editor.world().version(), depth: 0 };
        self.read(&mut Words::new(&[Word::new(text).trim()], source))?(cx)
    }

    /// Reads a value. Errors of either step that point nowhere are pointed at its words.
    pub(super) fn read(&self, words: &mut Words<'_>) -> Result<Late<T>> {
        let before = *words;
        let result = (self.read)(words);
        let taken = &before.rest[..before.len() - words.len()];
        let (first, last) = (taken.first(), taken.last());
        let span = first.zip(last).map_or(before.end().span(), |(a, b)| a.start..b.span().end);
        let late = result.map_err(|error| error.at(span.clone()))?;
        Ok(Box::new(move |cx| late(cx).map_err(|error| error.at(span))))
    }
}

/// The words that a kind may take from.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    rest: &'a [Word<'a>],
    pub(super) source: Source<'a>,
}

impl<'a> Words<'a> {
    pub(super) fn new(rest: &'a [Word<'a>], source: Source<'a>) -> Self {
        Self { rest, source }
    }

    /// Takes a word. Past the last one it is the empty word at the end of the line.
    pub(crate) fn next(&mut self) -> Word<'a> {
        self.rest.split_off_first().copied().unwrap_or(self.end())
    }

    /// Takes all that are left.
    pub(crate) fn rest(&mut self) -> &'a [Word<'a>] {
        std::mem::take(&mut self.rest)
    }

    pub(crate) fn version(&self) -> DataVersion {
        self.source.version
    }

    pub(super) fn peek(&self) -> Option<Word<'a>> {
        self.rest.first().copied()
    }

    pub(super) fn len(&self) -> usize {
        self.rest.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn end(&self) -> Word<'a> {
        Word { start: self.source.line.trim_end().len(), ..Word::new("") }
    }
}

/// A number in a range: whole, unless `T` is a float.
pub(crate) fn number<T>(range: RangeInclusive<T>) -> Kind<T>
where
    T: FromStr + PartialOrd + Display + Sync + Value,
{
    Kind::word(Hint::Number, move |word| read_number(word, &range))
}

pub(crate) fn read_number<T>(word: Word<'_>, range: &RangeInclusive<T>) -> Result<T>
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
pub(crate) fn repeated<T: Value>(kind: Kind<T>) -> Kind<Vec<T>> {
    Kind::late(kind.hint, move |words| {
        let mut values = Vec::new();
        while !words.is_empty() {
            values.push(kind.read(words)?);
        }
        Ok(Box::new(move |cx| values.into_iter().map(|value| value(cx)).collect()))
    })
}

/// One of a few words, in any case.
pub(crate) fn keyword<T: Value + Copy + Sync>(choices: &'static [(&'static str, T)]) -> Kind<T> {
    Kind::word(Hint::Word, move |word| {
        choices.iter().find(|(name, _)| word.is(name)).map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            word.error(format!("`{}` is not one of: {}", word.text, names.join(", ")))
                .suggest(word.text, names)
        })
    })
}

/// One block with its properties, and nothing else.
pub(crate) fn block() -> Kind<BlockState> {
    Kind::late(Hint::Blocks(&[]), |words| {
        let state = super::blocks::read_state(words.next(), words.version())?.state();
        Ok(ready_and_checked(state, vec![state.kind().name().to_owned()]))
    })
}

/// The name of a builder.
pub(crate) fn name() -> Kind<Name> {
    Kind::word(Hint::Word, |word| word.text.parse())
}

/// The name of a player, who need not have been seen, or a UUID.
pub(crate) fn player() -> Kind<String> {
    Kind::word(Hint::Player, |word| {
        let text = word.text;
        let is_name = (1..=16).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_graphic());
        let is_uuid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        if is_name || is_uuid {
            return Ok(text.to_owned());
        }
        Err(word.error(format!("`{text}` is not a player's name or UUID")))
    })
}

/// The rest of the line as it was typed, up to the length of a line of chat.
pub(crate) fn text() -> Kind<String> {
    const LIMIT: usize = 256;
    Kind::words(Hint::Text, |words| {
        let (first, _) = (words.next(), words.rest());
        let text = words.source.line[first.start - usize::from(first.quoted)..].trim_end();
        if text.chars().count() > LIMIT {
            return Err(CommandError::new(format!("the limit for a text is {LIMIT} characters")));
        }
        Ok(text.to_owned())
    })
}

/// The name of a selection, which need not exist yet.
pub(crate) fn selection_name() -> Kind<Name> {
    name_of(Hint::Selection)
}

/// A name that is completed as `hint` says.
pub(crate) fn name_of(hint: Hint) -> Kind<Name> {
    Kind { hint, ..name() }
}

/// `on` or `off`.
pub(crate) fn on_or_off() -> Kind<bool> {
    keyword(&[("on", true), ("off", false)]).completed_with(&["on", "off"])
}

/// The rest of the line, as a command of its own.
pub(crate) fn command() -> Kind<Invocation> {
    Kind::words(Hint::Command, read_command)
}

pub(crate) fn read_command(words: &mut Words<'_>) -> Result<Invocation> {
    let source = Source { depth: words.source.depth + 1, ..words.source };
    super::parse::parse_words(words.rest(), source)
}
