//! Why a formula cannot be parsed or run.

use std::ops::Range;

use thiserror::Error;

/// How deep brackets may nest, and likewise conditions and loops.
pub const NESTING_LIMIT: usize = 64;

/// How often one loop may repeat, as in WorldEdit.
pub const LOOP_LIMIT: u32 = 256;

/// How many iterations one run may take in all its loops. Each point that `closest` compares is one.
pub const ITERATION_LIMIT: u32 = 1 << 20;

/// How many numbers each buffer holds.
pub const BUFFER_SIZE: u32 = 1 << 16;

/// Why a run of a formula gave no value.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum RunError {
    /// A loop is past [`LOOP_LIMIT`].
    #[error("a loop in the expression is past the limit of {LOOP_LIMIT} iterations")]
    LongLoop,
    /// The run is past [`ITERATION_LIMIT`].
    #[error("the expression's loops together are past the limit of {ITERATION_LIMIT} iterations")]
    TooManyIterations,
    /// A write at this index is outside [`BUFFER_SIZE`].
    #[error("the expression writes at index {0}, and a buffer's limit is 0 to {last}", last = BUFFER_SIZE - 1)]
    OutsideBuffer(f64),
    /// The environment asked it to stop.
    #[error("cancelled")]
    Cancelled,
}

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
    /// A keyword outside the statement that it belongs in.
    #[error("`{keyword}` must be inside {place}")]
    Misplaced {
        /// The word.
        keyword: String,
        /// Where it belongs.
        place: &'static str,
    },
    /// A switch with two `default` labels.
    #[error("this switch already has a `default`")]
    SecondDefault,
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
