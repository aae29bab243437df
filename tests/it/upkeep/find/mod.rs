//! Searching for blocks, items, entities, text and builds.

mod blocks;
mod builds;
mod contents;
mod corpus;

use serde_json::Value;

/// One key of each of a reply's rows.
pub(super) fn column(reply: &Value, key: &str) -> Value {
    reply["rows"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}
