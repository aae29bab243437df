//! NBT as JSON: plain for scripts, and as typed rows for a tree editor.

use chunkwright_nbt::{Kind, Value};
use chunkwright_upkeep::level::NbtPath;
use serde_json::{Value as Json, json};

use crate::{Row, ToJson};

/// A tag without its types. A number that is not finite is `null`.
pub(super) fn plain(tag: &Value) -> Json {
    match tag {
        Value::Byte(_) | Value::Short(_) | Value::Int(_) | Value::Long(_) => json!(tag.as_int()),
        // Widening 0.1f would give 0.10000000149.
        Value::Float(number) => json!(number.to_string().parse::<f64>().ok()),
        Value::Double(number) => json!(number),
        Value::String(text) => json!(text.to_str()),
        Value::ByteArray(bytes) => bytes.iter().map(|byte| byte.cast_signed()).collect(),
        Value::IntArray(ints) => json!(ints),
        Value::LongArray(longs) => json!(longs),
        Value::List(list) => list.iter().map(plain).collect(),
        Value::Compound(tags) => {
            tags.iter().map(|(key, it)| (key.to_string(), plain(it))).collect()
        }
    }
}

/// A row for the tag at `path` and for each one inside it, parents first.
pub(super) fn rows(tag: &Value, path: &str) -> Vec<Row> {
    let mut rows = Vec::new();
    add_rows(&mut rows, tag, path, path, 0);
    rows
}

fn add_rows(rows: &mut Vec<Row>, tag: &Value, path: &str, name: impl ToJson, depth: usize) {
    let row = Row::new(path).with("path", path).with("name", name).with("depth", depth);
    let row = row.with("type", type_name(tag.kind()));
    match tag {
        Value::Compound(tags) => {
            rows.push(row.with("count", tags.len()));
            for (key, child) in tags.iter() {
                add_rows(rows, child, &NbtPath::to_key(path, key), key.to_string(), depth + 1);
            }
        }
        Value::List(list) => {
            rows.push(row.with("count", list.len()));
            for (index, child) in list.iter().enumerate() {
                add_rows(rows, child, &format!("{path}[{index}]"), index, depth + 1);
            }
        }
        _ => rows.push(row.with("snbt", tag.to_string())),
    }
}

pub(super) fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::End => "end",
        Kind::Byte => "byte",
        Kind::Short => "short",
        Kind::Int => "int",
        Kind::Long => "long",
        Kind::Float => "float",
        Kind::Double => "double",
        Kind::ByteArray => "byte_array",
        Kind::String => "string",
        Kind::List => "list",
        Kind::Compound => "compound",
        Kind::IntArray => "int_array",
        Kind::LongArray => "long_array",
    }
}
