//! Splits a line into words that know their position in it.

use std::ops::Range;

use crate::error::{CommandError, ErrorKind, Result};

const MAX_CHARACTERS: usize = 32_767;

/// How deep brackets, and commands within commands, may nest.
pub const MAX_DEPTH: usize = 64;

/// A word of a command, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// Without the quotes, if it had any.
    pub text: &'a str,
    /// The offset of `text` in the line.
    pub start: usize,
    /// A quoted word is never a flag.
    pub quoted: bool,
}

/// The words of a line. White space separates them, except in brackets and in a quoted word.
///
/// A quoted word ends at the first matching quote that white space follows. It has no escapes, so a
/// Windows path is written as it is.
pub fn split(line: &str) -> Result<Vec<Word<'_>>> {
    let length = line.chars().count();
    if length > MAX_CHARACTERS {
        return Err(CommandError::new(format!(
            "the command has {length} characters, and the limit for one command is {MAX_CHARACTERS}"
        ))
        .of_kind(ErrorKind::Limit));
    }
    let (words, unfinished) = split_leniently(line);
    unfinished.map_or(Ok(words), |(_, error)| Err(error))
}

/// The well-formed words at the start of a line, and what is left from the first that is not.
pub(crate) fn split_leniently(line: &str) -> (Vec<Word<'_>>, Option<(Word<'_>, CommandError)>) {
    let mut words = Vec::new();
    let mut rest = Word::new(line).trim_start();
    while !rest.text.is_empty() {
        match rest.first_word() {
            Ok((word, after)) => {
                words.push(word);
                rest = after.trim_start();
            }
            Err(error) => return (words, Some((rest, error))),
        }
    }
    (words, None)
}

impl<'a> Word<'a> {
    /// A word at the start of a line.
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0, quoted: false }
    }

    /// Its bytes in the line.
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// An error that points at this word.
    pub fn error(self, message: impl Into<String>) -> CommandError {
        CommandError::new(message).at(self.span())
    }

    /// Whether it is that keyword, in any case.
    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// The parts before and from a byte offset in its text.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(index);
        (Self { text: before, ..self }, Self { text: after, start: self.start + index, ..self })
    }

    /// What follows `prefix`, in any case.
    pub fn strip_prefix(self, prefix: &str) -> Option<Self> {
        let found = self.text.get(..prefix.len())?.eq_ignore_ascii_case(prefix);
        found.then(|| self.split_at(prefix.len()).1)
    }

    /// What lies in the square brackets of `name[...]`.
    pub fn bracketed(self, name: &str) -> Option<Self> {
        let inside = self.strip_prefix(name)?.strip_prefix("[")?;
        Some(Self { text: inside.text.strip_suffix(']')?, ..inside })
    }

    /// The two sides of the first `separator` outside brackets.
    pub fn split_once(self, separator: char) -> Result<Option<(Self, Self)>> {
        Ok(self.find(|c| c == separator)?.map(|index| {
            let (before, after) = self.split_at(index);
            (before.trim(), after.split_at(separator.len_utf8()).1.trim())
        }))
    }

    /// The parts between each `separator` outside brackets.
    pub fn split(mut self, separator: char) -> Result<Vec<Self>> {
        let mut parts = Vec::new();
        while let Some((part, rest)) = self.split_once(separator)? {
            parts.push(part);
            self = rest;
        }
        parts.push(self.trim());
        Ok(parts)
    }

    fn trim_start(self) -> Self {
        self.split_at(self.text.len() - self.text.trim_start().len()).1
    }

    /// Without white space at either end.
    pub fn trim(self) -> Self {
        Self { text: self.text.trim(), ..self.trim_start() }
    }

    fn first_word(self) -> Result<(Self, Self)> {
        let Some(quote) = self.text.chars().next().filter(|&c| is_quote(c)) else {
            return Ok(self.split_at(self.find(char::is_whitespace)?.unwrap_or(self.text.len())));
        };
        let (opening, inside) = self.split_at(1);
        let ends_word =
            |&i: &usize| inside.text[i + 1..].chars().next().is_none_or(char::is_whitespace);
        let end = inside.text.match_indices(quote).map(|(i, _)| i).find(ends_word);
        let (word, after) = inside.split_at(end.ok_or_else(|| opening.never_closed())?);
        Ok((Self { quoted: true, ..word }, after.split_at(1).1))
    }

    /// The first wanted character outside brackets. In brackets, strings are quoted as in SNBT.
    pub fn find(self, wanted: impl Fn(char) -> bool) -> Result<Option<usize>> {
        let at = |index: usize| self.split_at(index).1.split_at(1).0;
        let mut open: Vec<(usize, char)> = Vec::new();
        let mut characters = self.text.char_indices();
        while let Some((index, c)) = characters.next() {
            match (open.last().map(|&(_, closer)| closer), c) {
                (Some(closer), _) if c == closer => drop(open.pop()),
                (Some('"' | '\''), '\\') => drop(characters.next()),
                (Some('"' | '\''), _) => {}
                (None, _) if wanted(c) => return Ok(Some(index)),
                (Some(_), '"' | '\'') => open.push((index, c)),
                (_, '[' | '{' | '(') if open.len() == MAX_DEPTH => {
                    return Err(at(index)
                        .error(format!("the limit is {MAX_DEPTH} levels of brackets"))
                        .of_kind(ErrorKind::Limit));
                }
                (_, '[') => open.push((index, ']')),
                (_, '{') => open.push((index, '}')),
                (_, '(') => open.push((index, ')')),
                (_, ']' | '}' | ')') => {
                    return Err(at(index).error(format!("this `{c}` closes nothing")));
                }
                _ => {}
            }
        }
        open.pop().map_or(Ok(None), |(index, _)| Err(at(index).never_closed()))
    }

    fn never_closed(self) -> CommandError {
        self.error(format!("this `{}` is never closed", self.text))
    }
}

fn is_quote(c: char) -> bool {
    c == '"' || c == '\''
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_quotes_keep_a_word_together() {
        for (line, expected) in [
            (" set\t a[b=c, d=e]  f ", &["set", "a[b=c, d=e]", "f"][..]),
            (r#"a{b:"} \" ]"} c"#, &[r#"a{b:"} \" ]"}"#, "c"]),
            (r#""C:\my files\" 'a "b"' it's"#, &[r"C:\my files\", r#"a "b""#, "it's"]),
            ("é\u{a0}\"\"", &["é", ""]),
        ] {
            let words = split(line).unwrap();
            assert_eq!(words.iter().map(|word| word.text).collect::<Vec<_>>(), expected);
            assert!(words.iter().all(|word| &line[word.span()] == word.text));
        }
    }

    #[test]
    fn the_unmatched_bracket_or_quote_is_pointed_at() {
        for (line, index) in [("a b[c", 3), ("a b]", 3), ("a [b}", 4), ("a \"b", 2), ("a {'b}", 3)]
        {
            assert_eq!(split(line).unwrap_err().span, Some(index..index + 1), "{line}");
        }
    }

    #[test]
    fn limits_hold_exactly() {
        let nested = |n| "[".repeat(n) + &"]".repeat(n);
        assert!(split(&nested(64)).is_ok() && split(&"é".repeat(32_767)).is_ok());
        assert!(split(&nested(65)).unwrap_err().message.contains("64 levels"));
        assert!(split(&"é".repeat(32_768)).unwrap_err().message.contains("32767"));
    }
}
