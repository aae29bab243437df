//! Edits to a HOCON text that preserve the rest of it exactly.

use super::syntax::{Field, Object, Value};
use super::tokens::is_blank;

const INDENT: &str = "  ";

/// Sets a key to a string, a number or a boolean, by replacing the value that is in effect.
pub(super) fn set(text: &mut String, path: &[&str], value: &str) {
    let root = Object::parse(text);
    match root.all().into_iter().rfind(|field| field.path == path) {
        Some(&Field { value: Value::Text(_, start), ref span, .. }) => {
            text.replace_range(start..span.end, value);
        }
        _ => add(text, path, &format!("= {value}")),
    }
}

/// Adds a field after all others of its object. `value` may have several lines.
pub(super) fn add(text: &mut String, path: &[&str], value: &str) {
    let root = Object::parse(text);
    let parent = &path[..path.len() - 1];
    // Several objects may share the parent's path. Adding to the last one keeps the fields in
    // order.
    let is_related = |Field { path, value, .. }: &&Field| {
        !matches!(value, Value::Fault(_)) && path.iter().zip(parent).all(|(a, b)| a == b)
    };
    let (mut object, mut depth, mut indent) = (&root, 0, String::new());
    while depth < parent.len()
        && let Some(field) = object.fields.iter().rfind(is_related)
        && let Value::Object(inner) = &field.value
        && field.path.len() <= parent.len()
    {
        (object, depth) = (inner, field.path.len());
        indent = indentation(text, field.span.start).into();
    }

    let last = object.fields.last().map(|field| field.span.clone());
    let inner = match &last {
        Some(last) if starts_line(text, last.start) => indentation(text, last.start).into(),
        _ if object.is_bare => String::new(),
        _ => indent.clone() + INDENT,
    };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let field = format!("{} {value}", path[depth..].join("."));
    let field = field.replace('\n', &format!("{newline}{inner}"));
    let is_closed = text[object.end..].starts_with('}');
    let (at, addition) = match last {
        _ if starts_line(text, object.end) => {
            (line_start(text, object.end), format!("{inner}{field}{newline}"))
        }
        _ if !is_closed => (line_end(text, object.end), format!("{newline}{inner}{field}")),
        Some(last) => (last.end, format!(", {field}")),
        None => (object.end, format!("{newline}{inner}{field}{newline}{indent}")),
    };
    text.insert_str(at, &addition);
}

/// Removes a key's value. If the key is the first mention of its object, removing it would change
/// the order of the objects, so it is overridden with `null` instead.
pub(super) fn unset(text: &mut String, path: &[&str]) {
    let root = Object::parse(text);
    let first = root.all().into_iter().find(|field| field.is_under(&path[..path.len() - 1]));
    if first.is_some_and(|field| field.is_under(path)) {
        add(text, path, "= null");
    } else {
        remove(text, path);
    }
}

/// Removes every field at or under a path, with its comma, and its line if that is left blank.
pub(super) fn remove(text: &mut String, path: &[&str]) {
    let root = Object::parse(text);
    let is_under = |field: &&Field| field.is_under(path);
    let mut spans = Vec::from_iter(root.all().into_iter().filter(is_under).map(|it| &it.span));
    spans.dedup_by(|inner, outer| inner.start < outer.end);
    for span in spans.into_iter().rev() {
        let after = text[span.end..].trim_start_matches(is_blank);
        let after = after.strip_prefix(',').unwrap_or(after).trim_start_matches(is_blank);
        let next_line = after.strip_prefix("\r\n").or(after.strip_prefix('\n'));
        let cut = match next_line.filter(|_| starts_line(text, span.start)) {
            Some(next_line) => line_start(text, span.start)..text.len() - next_line.len(),
            None => span.start..text.len() - after.len(),
        };
        text.replace_range(cut, "");
    }
}

/// A byte order mark stays before the first line.
fn line_start(text: &str, at: usize) -> usize {
    text[..at].trim_end_matches(|c| !matches!(c, '\n' | '\r' | '\u{feff}')).len()
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length)
}

fn indentation(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..at];
    &line[..line.len() - line.trim_start_matches(is_blank).len()]
}

fn starts_line(text: &str, at: usize) -> bool {
    text[line_start(text, at)..at].chars().all(is_blank)
}
