//! What a lookup has found, as rows.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use chunkwright_blocks::bare;
use chunkwright_convert::sign_lines;
use chunkwright_edit::{Action, Logged};
use chunkwright_nbt::Compound;
use jiff::Timestamp;
use serde_json::json;

use crate::Row;
use crate::access::Roster;
use crate::local_time::local_time;

pub(super) fn row(logged: &Logged, roster: &Roster) -> Row {
    let Logged { dimension, position, action, sides: [before, after], text, entry, .. } = logged;
    let (builder, time) =
        (roster.name_of(&logged.builder), UNIX_EPOCH + Duration::from_millis(logged.time));
    let (items, lines) = (moved_items(logged), sign_text(logged));
    let [old, new] = [before, after].map(|side| side.as_deref().map_or("", short));
    let deed = match action {
        Action::Placed if old.ends_with("air") => format!("placed {new}"),
        Action::Placed => format!("replaced {old} with {new}"),
        Action::Broke => format!("broke {old}"),
        Action::Entity if old.is_empty() => format!("placed {new}"),
        Action::Entity if new.is_empty() => format!("removed {old}"),
        Action::Sign => format!(
            "wrote \"{}\" on {new}",
            lines.iter().flatten().cloned().collect::<Vec<_>>().join(" ").trim()
        ),
        Action::Changed | Action::Container | Action::Entity => format!("changed {new}"),
        Action::Command => format!("ran `{}`", text.as_deref().unwrap_or_default()),
        Action::Rights => format!("changed rights: {}", text.as_deref().unwrap_or_default()),
    };
    let owner = logged.builder.parse().ok().and_then(|key| roster.owner_of(&key));
    let whose = owner.map(|owner| format!(", a minion of {owner},")).unwrap_or_default();
    let mut line = format!("{}  {builder}{whose} {deed}", local_time(time));
    if !items.is_empty() {
        let items =
            Vec::from_iter(items.iter().map(|(id, count)| format!("{count:+} {}", bare(id))));
        line += &format!(" ({})", items.join(", "));
    }
    line += &match action {
        Action::Rights => String::new(),
        _ => format!(" at {position}"),
    };
    let is_undone = entry.is_some_and(|it| it.1);
    if let Some(command) =
        text.as_ref().filter(|_| !matches!(action, Action::Command | Action::Rights))
    {
        line += &format!(" by `{command}`{}", if is_undone { " (undone)" } else { "" });
    }
    let items = items.iter().map(|(id, count)| json!({"item": id, "count": count}));
    Row::new(line)
        .with("builder", builder)
        .with("time", Timestamp::try_from(time).ok())
        .with("dimension", dimension)
        .with("position", position)
        .with("action", action_name(*action))
        .with("before", before)
        .with("after", after)
        .with("items", Vec::from_iter(items))
        .with("lines", lines)
        .with("command", text)
        .with("entry", entry.map(|it| it.0))
        .with("undone", is_undone)
}

/// As `a:` takes it.
fn action_name(action: Action) -> &'static str {
    match action {
        Action::Placed => "+block",
        Action::Broke => "-block",
        Action::Changed => "click",
        Action::Container => "container",
        Action::Sign => "sign",
        Action::Entity => "entity",
        Action::Command => "command",
        Action::Rights => "rights",
    }
}

/// A block's name without its namespace and properties.
fn short(state: &str) -> &str {
    bare(state.split('[').next().unwrap_or(state))
}

/// How many of each item were put in, or below 0 taken out.
fn moved_items(Logged { data, .. }: &Logged) -> BTreeMap<String, i64> {
    let mut moved = BTreeMap::new();
    for (data, sign) in data.iter().zip([-1, 1]) {
        for stack in stacks(data) {
            let Some(id) = stack.str("id") else { continue };
            let count = stack.int("count").or(stack.int("Count")).unwrap_or(1);
            let sum: &mut i64 = moved.entry(id.into_owned()).or_default();
            *sum = sum.saturating_add(count.saturating_mul(sign));
        }
    }
    moved.retain(|_, count| *count != 0);
    moved
}

/// What a container, a lectern, a frame or an armour stand holds.
fn stacks(data: &Compound) -> impl Iterator<Item = &Compound> {
    let lists = ["Items", "ArmorItems", "HandItems"].map(|key| data.list(key));
    let worn = data.compound("equipment").into_iter().flat_map(Compound::iter);
    (lists.into_iter().flatten().flat_map(|list| list.compounds()))
        .chain(["Item", "Book"].into_iter().filter_map(|key| data.compound(key)))
        .chain(worn.filter_map(|(_, stack)| stack.as_compound()))
}

/// The lines that were written on a sign, on whichever side.
fn sign_text(Logged { action, data: [_, after], version, .. }: &Logged) -> Option<[String; 4]> {
    (*action == Action::Sign).then(|| {
        let mut data = after.clone();
        if let Some(back) = data.remove("back_text").filter(|_| !data.contains("front_text")) {
            data.insert("front_text", back);
        }
        sign_lines(&data, *version)
    })
}
