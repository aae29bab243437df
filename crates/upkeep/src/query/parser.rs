//! Parses a query.
//!
//! ```text
//! any       = all { "OR" all }
//! all       = term { "AND" term }
//! term      = ("!" | "NOT") term | "(" any ")" | condition
//! condition = field [ operator value ]
//! ```
//!
//! A value is in double quotes, or else runs up to the next `AND`, `OR` or `)`.

use std::ops::Range;

use chunkwright_blocks::DataVersion;

use super::condition::{Condition, SetSource, Test};
use super::fields::{FIELDS, Field, Operator, Subject};
use super::values::{self, Piece, Result};

/// How deep groups and negations may nest.
const MAX_DEPTH: usize = 64;
const AND: [&str; 2] = ["AND", "&&"];
const OR: [&str; 2] = ["OR", "||"];
const JOIN: &str = "join conditions with AND or OR";

/// Each spelling comes before those that it starts with.
const OPERATORS: [(&str, Operator); 10] = [
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<=", Operator::LessOrEqual),
    ("<", Operator::Less),
    (">=", Operator::GreaterOrEqual),
    (">", Operator::Greater),
    ("contains", Operator::Contains),
    ("!contains", Operator::NotContains),
    ("intersects", Operator::Intersects),
];

/// The sets that a query names, each with the place where it does so.
pub(super) type Sources = Vec<(SetSource, Range<usize>)>;

pub(super) fn parse(text: &str, version: DataVersion) -> Result<(Condition, Sources)> {
    let mut parser = Parser { rest: Piece { text, start: 0 }.trim(), version, sources: Vec::new() };
    let condition = parser.any(0)?;
    match parser.next_word() {
        Piece { text: "", .. } => Ok((condition, parser.sources)),
        word @ Piece { text: ")", .. } => Err(word.error("this `)` closes nothing")),
        word => Err(unexpected(word)),
    }
}

struct Parser<'a> {
    /// What is still to be read, without white space around it.
    rest: Piece<'a>,
    version: DataVersion,
    sources: Sources,
}

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Result<Condition> {
        self.joined(OR, Condition::Any, |parser| {
            parser.joined(AND, Condition::All, |parser| parser.term(depth))
        })
    }

    /// One part or more, with a keyword between them. They are sorted so that the parts that read
    /// least are tested first.
    fn joined(
        &mut self,
        keywords: [&str; 2],
        join: fn(Vec<Condition>) -> Condition,
        part: impl Fn(&mut Self) -> Result<Condition>,
    ) -> Result<Condition> {
        let mut parts = vec![part(self)?];
        while keywords.iter().any(|keyword| self.take(keyword).is_some()) {
            parts.push(part(self)?);
        }
        parts.sort_by_cached_key(Condition::cost);
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn term(&mut self, depth: usize) -> Result<Condition> {
        if depth > MAX_DEPTH {
            return Err(self
                .next_word()
                .error(format!("the limit is {MAX_DEPTH} levels of groups")));
        }
        if self.take("!").or_else(|| self.take("NOT")).is_some() {
            return Ok(Condition::Not(self.term(depth + 1)?.into()));
        }
        let Some(opening) = self.take("(") else { return self.condition() };
        let group = self.any(depth + 1)?;
        match self.take(")") {
            Some(_) => Ok(group),
            None if self.rest.text.is_empty() => Err(opening.error("this `(` is never closed")),
            None => Err(unexpected(self.next_word())),
        }
    }

    fn condition(&mut self) -> Result<Condition> {
        let (name, field) = self.field()?;
        let example = format!("for example: {}", field.example);
        let operator =
            OPERATORS.iter().find_map(|&(it, operator)| Some((self.take(it)?, operator)));
        let allowed = field.kind.operators();
        let (operator, value) = match operator {
            Some((_, operator)) if allowed.contains(&operator) => {
                (operator, Some(self.value().map_err(|error| error.help(&example))?))
            }
            None if field.kind.stands_alone() => (Operator::Equal, None),
            wrong => {
                let symbols = Vec::from_iter(allowed.iter().map(|it| it.symbol()));
                let message =
                    format!("`{}` goes on with one of: {}", field.name, symbols.join(" "));
                let place = wrong.map_or(self.next_word(), |(typed, _)| typed);
                return Err(place.error(message).help(example));
            }
        };
        let (operator, mut is_negated) = match operator {
            Operator::NotEqual => (Operator::Equal, true),
            Operator::NotContains => (Operator::Contains, true),
            other => (other, false),
        };
        let test = match (field.subject, value) {
            (
                Subject::Empty | Subject::Damaged | Subject::Edited | Subject::Forced,
                Some(value),
            ) => {
                is_negated ^= !values::flag(value)?;
                self.test(field, operator, None, name)
            }
            _ => self.test(field, operator, value, name),
        };
        let test = Condition::Test(test.map_err(|error| match value {
            Some(value) if has_another_condition(value.text) => error.help(JOIN),
            _ => error,
        })?);
        Ok(if is_negated { Condition::Not(test.into()) } else { test })
    }

    fn field(&mut self) -> Result<(Piece<'a>, &'static Field)> {
        let name = self.next_word();
        let Some(field) = Field::named(name.text) else {
            let names = || FIELDS.iter().map(|field| field.name);
            let message = match name.text {
                "" | ")" => "a condition is missing here".to_owned(),
                text => format!("`{text}` is not a field of a chunk"),
            };
            let help = format!("the fields are {}", Vec::from_iter(names()).join(", "));
            return Err(name.error(message).expecting(names()).help(help));
        };
        self.advance(name.text.len());
        Ok((name, field))
    }

    /// `value` is `None` only for a field that stands alone.
    fn test(
        &mut self,
        field: &Field,
        operator: Operator,
        value: Option<Piece<'_>>,
        name: Piece<'_>,
    ) -> Result<Test> {
        let typed = value.unwrap_or(name);
        let mut in_set = |source| {
            let known = self.sources.iter().position(|(known, _)| *known == source);
            Test::InSet(known.unwrap_or_else(|| {
                self.sources.push((source, typed.span()));
                self.sources.len() - 1
            }))
        };
        Ok(match field.subject {
            Subject::Quantity(it) => {
                Test::Quantity(it, operator, values::quantity(typed, field.kind)?)
            }
            Subject::List(list) => {
                Test::List(list, operator, values::list(typed, list, self.version)?)
            }
            Subject::Status => Test::Status(values::status(typed)?),
            Subject::Compression => {
                let (scheme, external) = values::compression(typed)?;
                Test::Compression { scheme, external }
            }
            Subject::Circle => Test::Circles(values::circles(typed)?),
            Subject::Empty => Test::Empty,
            Subject::Damaged => Test::Damaged,
            Subject::Edited => in_set(SetSource::Edited),
            Subject::Forced => in_set(SetSource::Forced),
            Subject::Selection => in_set(SetSource::File(typed.text.to_owned())),
            Subject::PlayerLocation | Subject::PlayerSpawn => {
                let (folder, dimension) = value.map(values::players).unzip();
                let respawn = field.subject == Subject::PlayerSpawn;
                in_set(SetSource::Players { respawn, folder, dimension: dimension.flatten() })
            }
        })
    }

    fn value(&mut self) -> Result<Piece<'a>> {
        let value = if self.rest.text.starts_with('"') {
            let (opening, inside) = self.rest.split_at(1);
            let end = inside.text.find('"');
            let end = end.ok_or_else(|| opening.error("this `\"` is never closed"))?;
            self.advance(end + 2);
            inside.split_at(end).0.trim()
        } else {
            self.advance(unquoted_length(self.rest.text)).trim()
        };
        if value.text.is_empty() { Err(value.error("a value is missing here")) } else { Ok(value) }
    }

    /// Takes a keyword or symbol if it comes next.
    fn take(&mut self, token: &str) -> Option<Piece<'a>> {
        starts_with(self.rest.text, token).then(|| self.advance(token.len()))
    }

    fn advance(&mut self, bytes: usize) -> Piece<'a> {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim();
        taken
    }

    /// The next name, or else the next character, without taking it.
    fn next_word(&self) -> Piece<'a> {
        let text = self.rest.text;
        let name = text.find(|c| !is_in_name(c)).unwrap_or(text.len());
        self.rest.split_at(name.max(text.chars().next().map_or(0, char::len_utf8))).0
    }
}

fn unexpected(word: Piece<'_>) -> values::QueryError {
    word.error(format!("`{}` is not expected here", word.text)).help(JOIN)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '#'
}

/// Whether a text starts with a token, in any case. A keyword must not go on as a longer name.
fn starts_with(text: &str, token: &str) -> bool {
    text.split_at_checked(token.len()).is_some_and(|(start, rest)| {
        let goes_on = token.ends_with(is_in_name) && rest.starts_with(is_in_name);
        start.eq_ignore_ascii_case(token) && !goes_on
    })
}

/// The length of the value without quotes that a text starts with.
fn unquoted_length(text: &str) -> usize {
    let ends_value = |&(index, c): &(usize, char)| {
        let (before, rest) = text.split_at(index);
        let starts_word = before.chars().next_back().is_none_or(char::is_whitespace);
        let is_keyword = || AND.iter().chain(&OR).any(|keyword| starts_with(rest, keyword));
        c == ')' || (starts_word || !is_in_name(c)) && is_keyword()
    };
    text.char_indices().find(ends_value).map_or(text.len(), |(index, _)| index)
}

/// Whether a value has run on into the next condition.
fn has_another_condition(value: &str) -> bool {
    value.split(|c| !is_in_name(c)).skip(1).any(|word| Field::named(word).is_some())
}
