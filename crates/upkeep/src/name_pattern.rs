//! The patterns in this crate's tables of block and entity names.

/// Whether `name` is in a list of patterns with spaces between them.
///
/// A `*` at either end of a pattern stands for any text. A pattern after `!` excludes what it
/// matches. The last pattern that matches decides.
pub(crate) fn list_matches(patterns: &str, name: &str) -> bool {
    let verdict = |pattern: &str| match pattern.strip_prefix('!') {
        Some(excluded) => matches(excluded, name).then_some(false),
        None => matches(pattern, name).then_some(true),
    };
    patterns.split_ascii_whitespace().rev().find_map(verdict).unwrap_or(false)
}

fn matches(pattern: &str, name: &str) -> bool {
    let text = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(text),
        (true, false) => name.ends_with(text),
        (false, true) => name.starts_with(text),
        (false, false) => name == text,
    }
}
