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

    /// The command that takes a builder to its `position`, or on top of it if the row is about a
    /// `block`. A row without a `dimension` is taken to lie in `dimension`.
    pub fn teleport_command(&self, dimension: &DimensionId) -> Option<String> {
        let position = self.values.get("position")?.as_array()?;
        // An entity's position has decimals.
        let coordinate = |axis: usize| Some(position.get(axis)?.as_f64()?.floor() as i32);
        let above = i32::from(self.values.get("block").is_some_and(Value::is_string));
        let feet =
            BlockPos::new(coordinate(0)?, coordinate(1)?.saturating_add(above), coordinate(2)?);
        let own = self.values.get("dimension").and_then(|it| it.as_str()?.parse().ok());
        Some(format!("//tp {feet} --dim {}", own.as_ref().unwrap_or(dimension)))
    }
}

impl ToJson for Row {
    fn to_json(&self) -> Value {
        self.values.clone().into()
    }
}
