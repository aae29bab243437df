//! Reading and changing NBT by path. A path is keys joined by dots.

use chunkwright_blocks::bare;
use chunkwright_nbt::{Compound, Value};

pub(crate) fn get<'a>(data: &'a Compound, path: &str) -> Option<&'a Value> {
    match path.split_once('.') {
        Some((key, rest)) => get(data.compound(key)?, rest),
        None => data.get(path),
    }
}

/// Removes a value, and the compounds that held nothing else.
pub(crate) fn take(data: &mut Compound, path: &str) -> Option<Value> {
    let Some((key, rest)) = path.split_once('.') else { return data.remove(path) };
    let inner = data.compound_mut(key)?;
    let value = take(inner, rest)?;
    if inner.is_empty() {
        data.remove(key);
    }
    Some(value)
}

/// Sets a value, and makes the compounds that lead to it.
pub(crate) fn put(data: &mut Compound, path: &str, value: impl Into<Value>) {
    let Some((key, rest)) = path.split_once('.') else {
        data.insert(path, value);
        return;
    };
    if data.compound(key).is_none() {
        data.insert(key, Compound::new());
    }
    if let Some(inner) = data.compound_mut(key) {
        put(inner, rest, value);
    }
}

pub(crate) fn take_int(data: &mut Compound, path: &str) -> Option<i64> {
    take(data, path)?.as_int()
}

pub(crate) fn take_str(data: &mut Compound, path: &str) -> Option<String> {
    take(data, path)?.as_str().map(String::from)
}

pub(crate) fn take_compound(data: &mut Compound, path: &str) -> Option<Compound> {
    if let Value::Compound(compound) = take(data, path)? { Some(compound) } else { None }
}

/// The elements of a list, or any other value by itself.
pub(crate) fn elements(value: &mut Value) -> &mut [Value] {
    match value {
        Value::List(list) => list,
        single => std::slice::from_mut(single),
    }
}

/// The compounds of the list at a key, or the one compound there.
pub(crate) fn each<'a>(
    data: &'a mut Compound,
    key: &str,
) -> impl Iterator<Item = &'a mut Compound> + use<'a> {
    data.get_mut(key).into_iter().flat_map(elements).filter_map(Value::as_compound_mut)
}

/// The `id`, without the game's namespace. It is empty if there is none.
pub(crate) fn id(data: &Compound) -> &str {
    let Some(Value::String(id)) = data.get("id") else { return "" };
    bare(str::from_utf8(id.as_bytes()).unwrap_or_default())
}

pub(crate) fn is_modded(name: &str) -> bool {
    bare(name).contains(':')
}

/// `BurningSkull` as `burning_skull`.
pub(crate) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && snake.ends_with(|last: char| last.is_ascii_lowercase()) {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// The entry of a table that a stored number picks.
pub(crate) fn nth<T: Copy>(table: &[T], number: i64) -> Option<T> {
    table.get(usize::try_from(number).ok()?).copied()
}
