//! Expressions as they are typed.

use chunkwright_command::words::Word;
use chunkwright_geom::formula::Formula;

use super::kind::{Hint, Kind};
use crate::error::{CommandError, Result};

/// The variables of an expression about a block.
pub(crate) const COORDINATES: &[&str] = &["x", "y", "z"];

/// The rest of the line, as an expression in these variables.
pub(crate) fn formula(inputs: &'static [&'static str]) -> Kind<Formula> {
    Kind::words(Hint::Rest, move |words| {
        // Quotes and flags are replaced with spaces, so that errors point at the right column.
        let mut text = String::new();
        for word in words.rest() {
            text += &" ".repeat(word.start - text.len());
            text += word.text;
        }
        read_formula(Word::new(&text), inputs)
    })
}

pub(super) fn read_formula(word: Word<'_>, inputs: &[&str]) -> Result<Formula> {
    Formula::parse(word.text, inputs).map_err(|error| {
        CommandError::new(error.to_string())
            .at(word.start + error.span.start..word.start + error.span.end)
    })
}
