//! Why a formula cannot be parsed.

use std::ops::Range;

use thiserror::Error;

/// How deep brackets may nest, and likewise conditions.
pub const NESTING_LIMIT: usize = 64;

/// An error in a formula, and the token that caused it.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{problem}")]
pub struct FormulaError {
    /// The word's bytes in the text. Empty at the text's end if something is missing there.
    pub span: Range<usize>,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a word of a formula.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A different token was expected.
    #[error("expected {0}")]
    Expected(String),
    /// A malformed number.
    #[error("`{0}` is not a number")]
    BadNumber(String),
    /// A variable that is read before anything assigns it, or a function that does not exist.
    #[error("unknown {kind} `{name}`{}", nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default())]
    Unknown {
        /// `variable` or `function`.
        kind: &'static str,
        /// The word.
        name: String,
        /// A similar name that exists.
        nearest: Option<String>,
    },
    /// A part of WorldEdit's language that is left out.
    #[error("`{0}` is not supported: formulas have no loops, switches, buffers or block queries")]
    Unsupported(String),
    /// A call with too few or too many arguments.
    #[error("the call must have the form {name}({parameters})")]
    Arguments {
        /// The function.
        name: String,
        /// Its parameters.
        parameters: &'static str,
    },
    /// An assignment to a constant.
    #[error("`{0}` is a constant and cannot be assigned")]
    Constant(String),
    /// Nesting past [`NESTING_LIMIT`].
    #[error("this is past the limit of {NESTING_LIMIT} levels of brackets or conditions")]
    TooDeep,
}

impl Problem {
    pub(super) fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let lower = name.to_lowercase();
        let nearest = known
            .map(|known| (strsim::damerau_levenshtein(&lower, &known.to_lowercase()), known))
            .filter(|&(distance, _)| distance <= (name.len() + 1) / 3)
            .min_by_key(|&(distance, _)| distance);
        Self::Unknown {
            kind,
            name: name.to_owned(),
            nearest: nearest.map(|(_, known)| known.to_owned()),
        }
    }
}
