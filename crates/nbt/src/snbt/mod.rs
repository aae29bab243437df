//! SNBT, the text form of NBT: `{Items:[{Slot:0b,id:"minecraft:diamond",count:3}]}`.
//!
//! [`Value`], [`Compound`](crate::Compound) and [`List`](crate::List) display in this form. Like
//! the game's, it cannot express NaN, infinity or a lone surrogate.

mod display;
mod parser;
mod word;

use std::str::FromStr;

use crate::Value;
use parser::Parser;

/// How many brackets may lie inside each other.
pub const MAX_BRACKETS: usize = 64;

/// Parses a text that holds one value and nothing else.
pub fn parse(text: &str) -> Result<Value, SnbtError> {
    let mut parser = Parser::new(text);
    let value = parser.value(MAX_BRACKETS)?;
    parser.finish()?;
    Ok(value)
}

/// Why a text is not SNBT, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SnbtError {
    /// The byte offset of the fault in the text.
    pub offset: usize,
    /// The cause, in words.
    pub message: String,
}

impl SnbtError {
    fn new(offset: usize, message: impl ToString) -> Self {
        Self { offset, message: message.to_string() }
    }
}

impl FromStr for Value {
    type Err = SnbtError;

    fn from_str(text: &str) -> Result<Self, SnbtError> {
        parse(text)
    }
}
