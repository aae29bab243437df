//! The result of a command that has succeeded.

mod json;
mod row;

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use chunkwright_edit::{Census, EntityChanges, Outcome, Skipped};
use chunkwright_geom::{BlockPos, Bounds};
use serde_json::{Map, Value};

pub use self::json::ToJson;
pub use self::row::Row;
use crate::request::Request;

/// The result of a command that has succeeded. Every fact in its message is also one of its values.
#[derive(Debug, Default)]
pub struct Reply {
    /// Text for a person, of one line or more.
    pub message: String,
    /// What the builder should know, though the command worked.
    pub warnings: Vec<String>,
    /// For an edit, undo or redo: how many positions now hold a different block or block entity.
    pub changed: Option<u64>,
    /// For an edit, undo or redo of biomes: how many positions now lie in another.
    pub biomes: Option<u64>,
    /// For an edit, undo or redo that added, removed or changed any entities: how many.
    pub entities: Option<EntityChanges>,
    /// The selected positions that were left alone, or could not be read.
    pub skipped: Option<Skipped>,
    /// For a command that counts: the result.
    pub count: Option<u128>,
    /// For a command that looks for a place: the place, if there is one.
    pub position: Option<Option<BlockPos>>,
    /// For `/arena course`: its blocks, the start block first.
    pub course: Option<Vec<BlockPos>>,
    /// For `/arena course`: whether no further jump fitted.
    pub exhausted: Option<bool>,
    /// For a listing: all of its items, also if the message shows only some.
    pub rows: Option<Vec<Row>>,
    /// The box around what was selected, measured or changed.
    pub bounds: Option<Bounds>,
    /// For a command that calculates or looks up one thing: the result.
    pub value: Option<Value>,
    /// For a command on whole chunks: how many were selected or changed.
    pub chunks: Option<u64>,
    /// For an edit: the number of its entry in the history.
    pub entry: Option<u64>,
    /// The values that only this command has, by their JSON keys. See [`with`](Self::with).
    pub extra: Map<String, Value>,
    /// Whether what it reports is lost unless the editor is saved.
    pub needs_save: bool,
    /// What the server must still do for it.
    pub request: Option<Request>,
}

impl Reply {
    /// A reply that is only a message.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// Adds a value for which there is no field, under a JSON key in `snake_case`.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl ToJson) -> Self {
        self.extra.insert(key.into(), value.to_json());
        self
    }

    /// A listing without a title, whose message is `nothing` if it has no rows.
    pub fn listing_or(rows: impl IntoIterator<Item = Row>, nothing: &str) -> Self {
        let reply = Self::default().listing(rows);
        if reply.message.is_empty() { reply.line(nothing) } else { reply }
    }

    /// Makes it a listing. The text of each row becomes a line below the message, which may be
    /// empty.
    #[must_use]
    pub fn listing(self, rows: impl IntoIterator<Item = Row>) -> Self {
        self.listing_part(rows, 0..usize::MAX)
    }

    /// As [`listing`](Self::listing), but the message gets only the rows with these indices.
    #[must_use]
    pub fn listing_part(self, rows: impl IntoIterator<Item = Row>, shown: Range<usize>) -> Self {
        let rows = Vec::from_iter(rows);
        let shown = rows.iter().take(shown.end).skip(shown.start);
        let reply = shown.fold(self, |reply, row| reply.line(&row.text));
        Self { rows: Some(rows), ..reply }
    }

    /// Adds a line to the message.
    #[must_use]
    pub fn line(mut self, line: impl AsRef<str>) -> Self {
        if !self.message.is_empty() {
            self.message.push('\n');
        }
        self.message.push_str(line.as_ref());
        self
    }

    /// Adds a reply that tells of a further result, such as a new selection after an edit. Where
    /// both have a value, this one's stays.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        let own = self.data();
        self.extra.extend(other.data().into_iter().filter(|(key, _)| !own.contains_key(key)));
        self.warnings.extend(other.warnings);
        self.needs_save |= other.needs_save;
        self.request = self.request.or(other.request);
        if !self.message.is_empty() && !other.message.is_empty() {
            self.message.push(if self.rows.is_some() { '\n' } else { ' ' });
        }
        self.message += &other.message;
        self
    }

    /// Each line of the message, with the row that it shows, if any.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Option<&Row>)> {
        let mut shown = HashMap::<_, _>::from_iter(self.message.lines().map(|line| (line, None)));
        for row in self.rows.iter().flatten() {
            if let Some(slot) = row.text.lines().next().and_then(|line| shown.get_mut(line)) {
                slot.get_or_insert(row);
            }
        }
        self.message.lines().map(move |line| (line, shown[line]))
    }

    /// Its message and values, as one item of a listing.
    pub fn into_row(self) -> Row {
        Row { values: self.data(), text: self.message }
    }

    /// All of its values, by their JSON keys.
    pub fn data(&self) -> Map<String, Value> {
        fn json(value: Option<impl ToJson>) -> Option<Value> {
            value.map(|value| value.to_json())
        }
        let fields = [
            ("changed", json(self.changed)),
            ("biomes", json(self.biomes)),
            ("entities", json(self.entities)),
            ("skipped", json(self.skipped)),
            ("count", json(self.count)),
            ("position", json(self.position)),
            ("course", json(self.course.as_ref())),
            ("exhausted", json(self.exhausted)),
            ("rows", json(self.rows.as_ref())),
            ("bounds", json(self.bounds)),
            ("value", json(self.value.as_ref())),
            ("chunks", json(self.chunks)),
            ("entry", json(self.entry)),
        ];
        let mut data = self.extra.clone();
        data.extend(fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
        data
    }

    /// The whole reply as a JSON object: its [`data`](Self::data), `ok`, `message` and `warnings`.
    pub fn json(&self) -> Map<String, Value> {
        let mut object = self.data();
        object.insert("ok".into(), true.into());
        object.insert("message".into(), self.message.to_json());
        if !self.warnings.is_empty() {
            object.insert("warnings".into(), self.warnings.to_json());
        }
        object
    }

    /// The reply to an edit of biomes, which gives their count even if it is 0.
    pub(crate) fn of_biomes(outcome: Outcome) -> Self {
        Self::of_edit(Some(outcome.biomes), outcome)
    }

    fn of_edit(biomes: Option<u64>, outcome: Outcome) -> Self {
        let Outcome { changed, chunks, files, entities, skipped, bounds, entry, warnings, .. } =
            outcome;
        let others = [
            biomes.map(|count| format!("the biome of {}", counted(count, "block"))),
            (chunks > 0).then(|| counted(chunks, "whole chunk")),
            (files > 0).then(|| counted(files, "file")),
        ];
        let blocks = changed > 0 || others.iter().all(Option::is_none);
        let parts = blocks.then(|| counted(changed, "block")).into_iter();
        let what = Vec::from_iter(parts.chain(others.into_iter().flatten())).join(", and ");
        let extra = Map::from_iter((files > 0).then(|| ("files".to_owned(), files.into())));
        Self {
            message: format!("Changed {what}.{}{}", describe_entities(entities), describe(skipped)),
            warnings,
            changed: Some(changed),
            biomes,
            entities: (entities != EntityChanges::default()).then_some(entities),
            skipped: Some(skipped),
            bounds,
            chunks: (chunks > 0).then_some(chunks),
            entry,
            extra,
            needs_save: true,
            ..Self::default()
        }
    }

    /// Puts a sentence before the message.
    pub(crate) fn after(self, sentence: impl fmt::Display) -> Self {
        Self { message: format!("{sentence} {}", self.message), ..self }
    }
}

/// Leaves the rest of the command, and its answer, to the server.
impl From<Request> for Reply {
    fn from(request: Request) -> Self {
        Self { request: Some(request), ..Self::default() }
    }
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        Self::of_edit((outcome.biomes > 0).then_some(outcome.biomes), outcome)
    }
}

impl From<Census> for Reply {
    fn from(census: Census) -> Self {
        let total = census.total();
        let message = format!("Counted {}.{}", counted(total, "block"), describe(census.skipped));
        let (count, skipped) = (Some(total.into()), Some(census.skipped));
        Self { message, warnings: census.warnings, count, skipped, ..Self::default() }
    }
}

/// A sentence for each count that is not zero, each with a space before it.
fn describe_entities(EntityChanges { added, removed, changed }: EntityChanges) -> String {
    let counts = [("Added", added), ("Removed", removed), ("Moved or changed", changed)];
    let counts = counts.into_iter().filter(|&(_, count)| count > 0);
    counts.map(|(verb, count)| format!(" {verb} {}.", entities(count))).collect()
}

/// `1 entity`, `158 entities`.
pub(crate) fn entities(count: u64) -> String {
    format!("{} {}", grouped(count), if count == 1 { "entity" } else { "entities" })
}

/// A sentence on the positions that were left alone, with a space before it, or nothing.
pub(crate) fn describe(skipped: Skipped) -> String {
    let part = |(reason, count)| {
        let why = match reason {
            "zone" => "outside your zones",
            "ungenerated" => "in chunks that are not generated",
            "height" => "outside the world's height",
            "unsupported" => "in chunks that are damaged or not supported",
            "outdated" => "in chunks too old for the block or biome",
            "conflict" => "changed by later work",
            other => other,
        };
        format!("{} {why}", grouped(count))
    };
    let parts: Vec<_> = skipped.reasons().map(part).collect();
    if parts.is_empty() { String::new() } else { format!(" Skipped {}.", parts.join("; ")) }
}

/// `1 block`, `4,096 blocks`.
pub fn counted(count: impl Into<u128>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A number with its digits grouped, such as `4,096`.
pub(crate) fn grouped(count: impl Into<u128>) -> String {
    match count.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}
