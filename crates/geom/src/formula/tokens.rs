//! Splitting a formula into tokens.

use super::{FormulaError, Problem};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Number(f64),
    Name,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn error(self, problem: Problem) -> FormulaError {
        FormulaError { span: self.start..self.start + self.text.len(), problem }
    }
}

/// `++` and `--` are not here: only the parser can tell `x--` from `x--1`.
const PAIRS: [&str; 16] = [
    "<=", ">=", "==", "!=", "~=", "&&", "||", "<<", ">>", "**", "+=", "-=", "*=", "/=", "%=", "^=",
];

pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, FormulaError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (kind, length) = match first {
            '0'..='9' | '.' => (Kind::Number(0.0), number_length(rest)),
            _ if is_name_character(first) => {
                (Kind::Name, rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()))
            }
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Kind::Symbol, 2),
            _ => (Kind::Symbol, first.len_utf8()),
        };
        let mut token = Token { kind, text: &rest[..length], start: text.len() - rest.len() };
        if let Kind::Number(_) = kind {
            let number = token
                .text
                .parse()
                .map_err(|_| token.error(Problem::BadNumber(token.text.to_owned())))?;
            token.kind = Kind::Number(number);
        }
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Includes any letters that follow, so that an error shows all of `2x`.
fn number_length(text: &str) -> usize {
    let ends = |&(index, c): &(usize, char)| {
        let signs_exponent = matches!(c, '+' | '-') && text[..index].ends_with(['e', 'E']);
        !(is_name_character(c) || c == '.' || signs_exponent)
    };
    text.char_indices().find(ends).map_or(text.len(), |(index, _)| index)
}
