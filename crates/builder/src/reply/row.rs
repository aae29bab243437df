//! One item of a listing.

use chunkwright_geom::BlockPos;
use chunkwright_world::DimensionId;
use serde_json::{Map, Value};

use super::json::ToJson;

/// One item of a listing: its line of text, and the same facts as named values.
///
/// A place is `position`, a block is `block`, a tally is `count`, and a name is `name`.
#[derive(Clone, Debug)]
pub struct Row {
    /// The line that a person reads, with its indentation.
    pub text: String,
    /// The row's JSON object.
    pub values: Map<String, Value>,
}

impl Row {
    /// A row without values yet.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), values: Map::new() }
    }

    /// Adds a value. A `position` makes the row a link in the game's chat, which teleports there,
    /// into the row's `dimension` if it has one.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl ToJson) -> Self {
        self.values.insert(key.into(), value.to_json());
        self
    }

    /// Its `position`, if it has one.
    pub fn position(&self) -> Option<BlockPos> {
        let position = self.values.get("position")?.clone();
        serde_json::from_value::<[i32; 3]>(position).ok().map(BlockPos::from)
    }

    /// Its `dimension`, if it has one.
    pub fn dimension(&self) -> Option<DimensionId> {
        self.values.get("dimension")?.as_str()?.parse().ok()
    }
}

impl ToJson for Row {
    fn to_json(&self) -> Value {
        self.values.clone().into()
    }
}
