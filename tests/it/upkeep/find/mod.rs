//! Searching for blocks, items, entities, text and builds.

mod blocks;
mod builds;
mod contents;
mod corpus;

use chunkwright_builder::Command;
use serde_json::Value;

use crate::support::World;

/// One key of each of a reply's rows.
pub(super) fn column(reply: &Value, key: &str) -> Value {
    reply["rows"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_examples_in_the_docs_find_what_they_made() {
    for block in crate::docs::blocks("docs/reference/finding.md", "text") {
        let lines = Vec::from_iter(block.iter().map(String::as_str));
        for reply in World::flat().edit(&[Command::EXAMPLE_SETUP, &lines].concat()) {
            assert!(reply.get("warnings").is_none() && reply["count"] != 0, "{reply}");
        }
    }
}
