//! Cutting a line into tokens, and a token into its arguments.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::sites::source::{WordError, is_comment, word_error};

/// One token of a line.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Its first character, in upper case.
    pub letter: char,
    pub tail: Tail<'a>,
}

/// What follows a token's letter.
#[derive(Clone, Copy)]
pub(super) enum Tail<'a> {
    Nothing,
    /// What stands between `(` and `)`.
    Brackets(&'a str),
    /// The word after `:`.
    Colon(&'a str),
    Other,
}

/// The tokens of a line, up to a comment. A bracket that is never closed takes the rest of the line.
pub(super) fn tokens(mut rest: &str) -> impl Iterator<Item = Result<Token<'_>, WordError<'_>>> {
    std::iter::from_fn(move || {
        let start = rest.trim_start();
        let letter = start.chars().next().filter(|_| !is_comment(start))?;
        let after = &start[letter.len_utf8()..];
        let tail;
        (tail, rest) = if let Some(inner) = after.strip_prefix('(') {
            let Some(end) = closing(inner) else {
                rest = "";
                return Some(Err(word_error(start.trim_end(), "lacks a closing bracket")));
            };
            (Tail::Brackets(inner[..end].trim()), &inner[end + 1..])
        } else if let Some(value) = after.strip_prefix(':') {
            let (value, rest) = first_word(value.trim_start());
            (Tail::Colon(value), rest)
        } else {
            let (more, rest) = first_word(after);
            (if more.is_empty() { Tail::Nothing } else { Tail::Other }, rest)
        };
        let text = &start[..start.len() - rest.len()];
        Some(Ok(Token { text, letter: letter.to_ascii_uppercase(), tail }))
    })
}

/// The parts before and after the first comma. The second is empty if there is none.
pub(super) fn pair(arguments: &str) -> (&str, &str) {
    let (first, second) = arguments.split_once(',').unwrap_or((arguments, ""));
    (first.trim(), second.trim())
}

/// Reads a decimal number, which may have leading zeros.
pub(super) fn number<'a, T: FromStr + PartialOrd + Display>(
    word: &'a str,
    what: &str,
    range: RangeInclusive<T>,
) -> Result<T, WordError<'a>> {
    word.parse().ok().filter(|it| range.contains(it)).ok_or_else(|| {
        word_error(
            word,
            format!("is not {what}, which is a number from {} to {}", range.start(), range.end()),
        )
    })
}

/// Whether an id is a number, and not a name.
pub(super) fn is_numeric(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// Where the open bracket closes. A quote counts only where a string can begin, in the SNBT after
/// a `{`: a placeholder may hold an apostrophe.
fn closing(inner: &str) -> Option<usize> {
    let (mut depth, mut in_snbt, mut quote) = (0_usize, false, None);
    let starts_value = |before: &str| before.trim_end().ends_with(['{', '[', '(', ',', ':', ';']);
    let mut bytes = inner.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => drop(bytes.next()),
            (Some(open), _) => quote = (byte != open).then_some(open),
            (None, b'"' | b'\'') if in_snbt && starts_value(&inner[..at]) => quote = Some(byte),
            (None, b'{') => in_snbt = true,
            (None, b'(') => depth += 1,
            (None, b')') if depth == 0 => return Some(at),
            (None, b')') => depth -= 1,
            _ => {}
        }
    }
    None
}
