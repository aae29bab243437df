//! Telling a block entity that has really changed from one that the game has only saved again.

use crate::text;
use chunkwright_nbt::{Compound, Value};

/// Tags that hold its position, or that the game fills in or increments by itself.
const BOOKKEEPING: [&str; 8] =
    ["x", "y", "z", "keepPacked", "TransferCooldown", "Delay", "Age", "lit_total_time"];

/// Whether two block entities of one version hold the same.
///
/// When the game saves converted data it adds empty tags, drops others, changes the kinds of
/// numbers and respells JSON text. None of that counts, and neither do its running timers.
pub fn are_equivalent(one: &Compound, other: &Compound) -> bool {
    same_tags(one, other, &BOOKKEEPING)
}

fn same_tags(one: &Compound, other: &Compound, ignored: &[&str]) -> bool {
    let added = other.iter().filter(|(key, _)| !one.contains(&key.to_str()));
    let mut keys = one.iter().chain(added).map(|(key, _)| key.to_str());
    keys.all(|key| match (one.get(&key), other.get(&key)) {
        _ if ignored.contains(&&*key) => true,
        (Some(one), Some(other)) => same(one, other),
        (one, other) => one.or(other).is_none_or(is_blank),
    })
}

fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        _ if one == other => true,
        (Value::Compound(one), Value::Compound(other)) => same_tags(one, other, &[]),
        (Value::List(one), Value::List(other)) => {
            one.len() == other.len() && one.iter().zip(other.iter()).all(|(a, b)| same(a, b))
        }
        (Value::String(one), Value::String(other)) => {
            let json = text::parse(&one.to_str());
            json.is_some() && json == text::parse(&other.to_str())
        }
        (Value::Long(_), Value::Long(_)) => false,
        _ => one.as_float().is_some() && one.as_float() == other.as_float(),
    }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Compound(data) => data.is_empty(),
        Value::List(list) => list.iter().all(is_blank),
        Value::String(text) => text.as_bytes().is_empty(),
        Value::IntArray(ints) => ints.iter().all(|&int| int == 0),
        number => number.as_float() == Some(0.0),
    }
}
