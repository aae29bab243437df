use super::word::{is_word_character, number};
use super::{MAX_BRACKETS, SnbtError};
use crate::{Compound, Kind, Text, Value};

type Result<T> = std::result::Result<T, SnbtError>;

/// Recursive descent over a text.
pub(super) struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Parses a value that may open `levels` brackets inside each other.
    pub(super) fn value(&mut self, levels: usize) -> Result<Value> {
        match self.peek() {
            Some('{' | '[') if levels == 0 => Err(SnbtError::new(
                self.offset(),
                format!("brackets are nested deeper than the limit of {MAX_BRACKETS} levels"),
            )),
            Some('{') => self.compound(levels - 1).map(Value::Compound),
            Some('[') => self.list_or_array(levels - 1),
            _ => self.scalar(Kind::Int),
        }
    }

    /// Checks that only white space is left.
    pub(super) fn finish(&mut self) -> Result<()> {
        if self.peek().is_some() { Err(self.expected("the end")) } else { Ok(()) }
    }

    fn compound(&mut self, levels: usize) -> Result<Compound> {
        self.eat('{');
        let entries = self.separated('}', |parser| {
            let key = parser.string("a key")?;
            if !parser.eat(':') {
                return Err(parser.expected("`:`"));
            }
            Ok((key, parser.value(levels)?))
        })?;
        Ok(entries.into_iter().collect())
    }

    fn list_or_array(&mut self, levels: usize) -> Result<Value> {
        self.eat('[');
        if self.eat_array_mark('B') {
            Ok(self
                .array(Kind::Byte)?
                .into_iter()
                .map(i8::cast_unsigned)
                .collect::<Vec<_>>()
                .into())
        } else if self.eat_array_mark('I') {
            self.array(Kind::Int).map(Value::IntArray)
        } else if self.eat_array_mark('L') {
            self.array(Kind::Long).map(Value::LongArray)
        } else {
            self.separated(']', |parser| parser.value(levels)).map(Value::from)
        }
    }

    fn eat_array_mark(&mut self, letter: char) -> bool {
        let start = self.rest;
        let found = (self.eat(letter) || self.eat(letter.to_ascii_lowercase())) && self.eat(';');
        if !found {
            self.rest = start;
        }
        found
    }

    fn array<T: TryFrom<i64>>(&mut self, kind: Kind) -> Result<Vec<T>> {
        self.separated(']', |parser| {
            let start = parser.offset();
            let value = parser.scalar(kind)?;
            let number = value.as_int().and_then(|number| number.try_into().ok());
            number.ok_or_else(|| SnbtError::new(start, format!("expected {kind}, found `{value}`")))
        })
    }

    /// Parses items up to the closing bracket. A comma may follow the last.
    fn separated<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') && self.peek() != Some(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Parses a number, boolean or string. An integer with no suffix is of the kind `plain`.
    fn scalar(&mut self, plain: Kind) -> Result<Value> {
        let word = self.peek_word();
        let Some(value) = number(word, plain) else {
            return self.string("a value").map(Value::String);
        };
        let value = value.map_err(|kind| {
            SnbtError::new(self.offset(), format!("`{word}` does not fit into {kind}"))
        })?;
        self.rest = &self.rest[word.len()..];
        Ok(value)
    }

    fn string(&mut self, role: &str) -> Result<Text> {
        let (start, word) = (self.offset(), self.peek_word());
        let text = match self.rest.chars().next() {
            Some(quote @ ('"' | '\'')) => Text::try_new(&self.quoted(quote)?),
            _ if word.is_empty() => return Err(self.expected(role)),
            _ => {
                self.rest = &self.rest[word.len()..];
                Text::try_new(word)
            }
        };
        text.map_err(|error| SnbtError::new(start, error))
    }

    fn quoted(&mut self, quote: char) -> Result<String> {
        let start = self.offset();
        self.eat(quote);
        // UTF-16, because `\u` escapes spell an emoji as two surrogates.
        let mut units = Vec::new();
        loop {
            let offset = self.offset();
            match self.next_character() {
                None => return Err(SnbtError::new(start, "this quote is never closed")),
                Some(character) if character == quote => break,
                Some('\\') => self.escape(&mut units).ok_or_else(|| {
                    SnbtError::new(offset, r"this is no escape; write `\\` for a backslash")
                })?,
                Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            }
        }
        String::from_utf16(&units)
            .map_err(|_| SnbtError::new(start, "this text has half of a surrogate pair"))
    }

    fn escape(&mut self, units: &mut Vec<u16>) -> Option<()> {
        let code = match self.next_character()? {
            character @ ('\\' | '"' | '\'') => character.into(),
            'b' => 8,
            't' => 9,
            'n' => 10,
            'f' => 12,
            'r' => 13,
            's' => 32,
            'x' => self.hex(2)?,
            'u' => self.hex(4)?,
            'U' => self.hex(8)?,
            _ => return None,
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend_from_slice(char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        Some(())
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |code, _| Some(code << 4 | self.next_character()?.to_digit(16)?))
    }

    fn next_character(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    /// Skips white space, and returns the next character without consuming it.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn peek_word(&self) -> &'a str {
        self.rest.split(|character| !is_word_character(character)).next().unwrap_or_default()
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next_character().is_some()
    }

    fn expected(&mut self, what: &str) -> SnbtError {
        let found = self.peek().map_or("the end".to_owned(), |next| format!("`{next}`"));
        SnbtError::new(self.offset(), format!("expected {what}, found {found}"))
    }
}
