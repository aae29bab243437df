//! What can be wrong with a typed block.

use std::ops::Range;

/// Why some text is not a block of a release.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct BlockError {
    /// The bytes of the offending word in the text. It is empty where a word is missing.
    pub range: Range<usize>,
    pub(crate) message: String,
}

/// A "did you mean" clause with the name nearest to a mistyped word. It is empty if none is near.
pub(crate) fn suggestion<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    // A word of three times the length is not near, and comparing a very long one would take
    // seconds.
    let scored = names.into_iter().filter(|name| word.len() < 3 * name.len()).map(|name| {
        // Of two names at the same edit distance, the one with the same prefix is preferred.
        let slips = strsim::normalized_damerau_levenshtein(word, name);
        (slips + strsim::jaro_winkler(word, name) / 4.0, name)
    });
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score >= 0.7 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}
