//! What an unquoted word means.

use crate::{Kind, Value};

/// Whether a character may stand in a key or string without quotes.
pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.' | '+')
}

/// The number or boolean that a word spells, or `None` if it is only text. An integer with no
/// suffix is of the kind `plain`. The error is the kind that the number does not fit into.
pub(super) fn number(word: &str, plain: Kind) -> Option<Result<Value, Kind>> {
    let word = word.to_ascii_lowercase();
    if let Ok(truth) = word.parse::<bool>() {
        return Some(Ok(truth.into()));
    }
    let (digits, kind) = match word.split_at_checked(word.len().checked_sub(1)?)? {
        (digits, "b") => (digits, Kind::Byte),
        (digits, "s") => (digits, Kind::Short),
        (digits, "l") => (digits, Kind::Long),
        (digits, "f") => (digits, Kind::Float),
        (digits, "d") => (digits, Kind::Double),
        _ if word.contains(['.', 'e']) => (&*word, Kind::Double),
        _ => (&*word, plain),
    };
    let is_float = matches!(kind, Kind::Float | Kind::Double);
    if !(if is_float { is_decimal(digits) } else { is_integer(digits) }) {
        return None;
    }
    let value = match kind {
        Kind::Byte => digits.parse().ok().map(Value::Byte),
        Kind::Short => digits.parse().ok().map(Value::Short),
        Kind::Long => digits.parse().ok().map(Value::Long),
        Kind::Float => digits.parse().ok().map(Value::Float),
        Kind::Double => digits.parse().ok().map(Value::Double),
        _ => digits.parse().ok().map(Value::Int),
    };
    Some(value.filter(|value| value.as_float().is_some_and(f64::is_finite)).ok_or(kind))
}

/// The game reads a number with leading zeros, such as `007`, as a string.
fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    matches!(digits.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A digit is required, because Rust's parser also accepts `inf` and `nan`.
fn is_decimal(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit()) && word.parse::<f64>().is_ok()
}
