//! What each sort of match says in its row. Its place is added later.

use chunkwright_blocks::bare;
use chunkwright_geom::Bounds;
use chunkwright_upkeep::find::{Build, FoundBlock, FoundEntity, FoundItem, FoundText, Holder};
use serde_json::json;
use uuid::Uuid;

use crate::Row;
use crate::reply::{counted, grouped};

/// A row's line shows this many characters of a text. Its values have all of it.
const EXCERPT: usize = 100;
/// How many kinds of block a build's line names, and how many its values have.
const MATERIALS: [usize; 2] = [3, 8];

pub(super) fn block(FoundBlock { state, details }: FoundBlock) -> Row {
    let row = Row::new(printable_id(&state.to_string())).with("block", state);
    details.into_iter().fold(row, |mut row, (key, value)| {
        let shown = if key == "mob" { printable_id(&value) } else { quoted(&value) };
        row.text += &format!(", {key} {shown}");
        row.with(key, value)
    })
}

pub(super) fn item(FoundItem { id, count, name, holder, inside, path }: FoundItem) -> Row {
    let row = Row::new(format!("{} {}", grouped(count), printable_id(&id)));
    held(named(row.with("item", id).with("count", count), name), holder, &inside, &path)
}

pub(super) fn entity(FoundEntity { id, uuid, name, vehicle, .. }: FoundEntity) -> Row {
    let row = Row::new(printable_id(&id)).with("type", id).with("uuid", uuid.map(hyphenated));
    let mut row = named(row, name);
    row.text.extend(uuid.map(|uuid| format!(" ({})", hyphenated(uuid))));
    let Some(vehicle) = vehicle else { return row };
    row.text += &format!(", riding {}", printable_id(&vehicle));
    row.with("vehicle", vehicle)
}

pub(super) fn text(FoundText { kind, text, holder, inside, path }: FoundText) -> Row {
    let row = Row::new(format!("{kind} {}", quoted(&text))).with("kind", kind).with("text", text);
    held(row, holder, &inside, &path)
}

pub(super) fn build(Build { blocks, bounds, materials }: Build) -> Row {
    let Bounds { min, max } = bounds;
    let names = materials.iter().take(MATERIALS[0]).map(|(kind, _)| printable_id(kind.name()));
    let (size, names) = (counted(blocks, "block"), Vec::from_iter(names).join(", "));
    let materials = materials.iter().take(MATERIALS[1]);
    let materials = materials.map(|(kind, count)| json!({"block": kind.name(), "count": count}));
    Row::new(format!("{size} from {min} to {max}, mostly {names}"))
        .with("count", blocks)
        .with("bounds", bounds)
        .with("materials", Vec::from_iter(materials))
}

fn named(mut row: Row, name: Option<String>) -> Row {
    let Some(name) = name else { return row };
    row.text += &format!(" named {}", quoted(&name));
    row.with("name", name)
}

/// Adds what holds the thing, and the way from there to it.
fn held(row: Row, holder: Holder, inside: &[String], path: &str) -> Row {
    let (label, mut row) = match holder {
        Holder::Block(id) => (printable_id(&id), row.with("block", id)),
        Holder::Entity(id, uuid) => {
            (printable_id(&id), row.with("entity", id).with("uuid", uuid.map(hyphenated)))
        }
        Holder::Player(name, uuid) => {
            let label = format!("player {}", printable_id(&name));
            (label, row.with("player", name).with("uuid", hyphenated(uuid)))
        }
    };
    let chain = [label].into_iter().chain(inside.iter().map(|id| printable_id(id)));
    row.text += &format!(" in {}, at {path}", Vec::from_iter(chain).join(" > "));
    row.with("inside", inside).with("path", path)
}

/// An id from the world's files, without `minecraft:` and with control characters escaped.
pub(in crate::commands) fn printable_id(id: &str) -> String {
    bare(id).escape_debug().to_string()
}

/// The start of a text from the world's files, on one line and with control characters escaped.
fn quoted(text: &str) -> String {
    let start = String::from_iter(text.chars().take(EXCERPT));
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

fn hyphenated(uuid: u128) -> String {
    Uuid::from_u128(uuid).to_string()
}
