//! Text: plain at first, then JSON in a string, and NBT from 1.21.5.

use crate::step::{Step, StepContext};
use chunkwright_blocks::DataVersion;
use chunkwright_nbt::{Compound, Kind, List, Text, Value, compound};
use serde_json::{Map, Value as Json};

/// The snapshot of 1.21.5 from which text is NBT.
pub(crate) const NBT_TEXT: i32 = 4290;

pub(crate) const STEPS: &[Step] = &[Step::text(NBT_TEXT, json_and_nbt)];

/// The key that holds each click action's argument from 1.21.5. Before, it was always `value`.
const CLICK_KEYS: [(&str, &str); 5] = [
    ("open_url", "url"),
    ("run_command", "command"),
    ("suggest_command", "command"),
    ("change_page", "page"),
    ("copy_to_clipboard", "value"),
];

type Object = Map<String, Json>;

fn json_and_nbt(text: &mut Value, context: &mut StepContext<'_>) {
    let mut json = match text.as_str() {
        Some(stored) if context.forward => lenient(&stored),
        _ => to_json(text),
    };
    respell_events(&mut json, context);
    *text = if context.forward {
        to_nbt(json)
    } else if let Ok(stored) = Text::try_new(&json.to_string()) {
        stored.into()
    } else {
        context.lose("text that is too long");
        quoted("")
    };
}

/// Plain text as JSON.
pub(crate) fn quoted(plain: &str) -> Value {
    Json::from(plain).to_string().into()
}

/// Valid JSON for a string that old versions read as JSON if they could, and else as plain text.
pub(crate) fn repaired(stored: &str) -> Value {
    lenient(stored).to_string().into()
}

/// The words of a text without its style.
pub(crate) fn plain(text: &Value, is_json: bool) -> String {
    fn words(json: &Json) -> String {
        match json {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            Json::Array(parts) => parts.iter().map(words).collect(),
            Json::Object(part) => {
                let own = ["text", "fallback", "translate"].iter().find_map(|key| part.get(*key));
                own.into_iter().chain(part.get("extra")).map(words).collect()
            }
            other => other.to_string(),
        }
    }
    words(&read(text, is_json))
}

/// The words of a text that this version stored, without its style.
pub fn plain_text(text: &Value, version: DataVersion) -> String {
    plain(text, version.0 < NBT_TEXT)
}

/// The commands that a click on a text of this version runs or suggests.
pub fn click_commands(text: &Value, version: DataVersion) -> Vec<String> {
    fn collect(json: &Json, commands: &mut Vec<String>) {
        match json {
            Json::Array(parts) => parts.iter().for_each(|part| collect(part, commands)),
            Json::Object(part) => {
                if json["action"].as_str().is_some_and(|action| action.ends_with("_command")) {
                    let command = json["command"].as_str().or(json["value"].as_str());
                    commands.extend(command.map(str::to_owned));
                }
                part.values().for_each(|inner| collect(inner, commands));
            }
            _ => {}
        }
    }
    let mut commands = Vec::new();
    collect(&read(text, version.0 < NBT_TEXT), &mut commands);
    commands
}

fn read(text: &Value, is_json: bool) -> Json {
    text.as_str().filter(|_| is_json).map_or_else(|| to_json(text), |it| lenient(&it))
}

/// A JSON text, in the short form that the game saves.
pub(crate) fn parse(stored: &str) -> Option<Json> {
    let json = serde_json::from_str(stored).ok()?;
    matches!(json, Json::String(_) | Json::Array(_) | Json::Object(_)).then(|| shortened(json))
}

fn lenient(stored: &str) -> Json {
    parse(stored).unwrap_or_else(|| if stored == "null" { "" } else { stored }.into())
}

/// A part without style is a string, and a list of parts is its first with the rest as `extra`.
fn shortened(json: Json) -> Json {
    match json {
        Json::Array(parts) => {
            let mut parts = parts.into_iter();
            let mut first = match parts.next().map(shortened) {
                Some(Json::Object(first)) => first,
                first => Object::from_iter([("text".into(), first.unwrap_or_else(|| "".into()))]),
            };
            if let Json::Array(extra) = first.entry("extra").or_insert(Json::Array(Vec::new())) {
                extra.extend(parts.map(shortened));
            }
            bare_if_plain(first)
        }
        Json::Object(mut part) => {
            if let Some(Json::Array(extra)) = part.get_mut("extra") {
                extra.iter_mut().for_each(|inner| *inner = shortened(inner.take()));
            }
            bare_if_plain(part)
        }
        Json::String(_) => json,
        other => other.to_string().into(),
    }
}

fn bare_if_plain(mut part: Object) -> Json {
    // Empty lists are dropped, because the game refuses an empty list of parts.
    part.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|it| !it.is_empty()));
    match part.get("text") {
        Some(text) if part.len() == 1 && text.is_string() => text.clone(),
        _ => part.into(),
    }
}

fn respell_events(json: &mut Json, context: &mut StepContext<'_>) {
    type Respell = fn(&mut Object, bool) -> Option<()>;
    match json {
        Json::Array(parts) => parts.iter_mut().for_each(|part| respell_events(part, context)),
        Json::Object(part) => {
            part.values_mut().for_each(|inner| respell_events(inner, context));
            let events: [(_, _, Respell); 2] =
                [("clickEvent", "click_event", click), ("hoverEvent", "hover_event", hover)];
            for (old, new, respell) in events {
                let (from, to) = context.order(old, new);
                let Some(Json::Object(mut event)) = part.remove(from) else { continue };
                match respell(&mut event, context.forward) {
                    Some(()) => drop(part.insert(to.to_owned(), event.into())),
                    None => context.lose(from),
                }
            }
        }
        _ => {}
    }
}

fn click(event: &mut Object, forward: bool) -> Option<()> {
    let action = event.get("action")?.as_str()?;
    let &(_, key) = CLICK_KEYS.iter().find(|(known, _)| *known == action)?;
    let argument = match event.remove(if forward { "value" } else { key })? {
        Json::String(text) => text,
        other => other.to_string(),
    };
    let (key, argument) = match key {
        _ if !forward => ("value", argument.into()),
        "page" => (key, argument.parse::<u16>().ok().filter(|&page| page > 0)?.into()),
        // An address of another kind would now make the whole text unreadable.
        "url" if !argument.starts_with("http://") && !argument.starts_with("https://") => {
            return None;
        }
        _ => (key, argument.into()),
    };
    event.insert(key.to_owned(), argument);
    Some(())
}

fn hover(event: &mut Object, forward: bool) -> Option<()> {
    let action = event.remove("action")?;
    let rename = |fields: &mut Object, from: &str, to: &str| {
        fields.remove(from).map(|value| fields.insert(to.to_owned(), value)).is_some()
    };
    match (action.as_str()?, forward) {
        ("show_text", true) => drop(rename(event, "contents", "value")),
        // The form that every older version reads.
        ("show_text", false) => {}
        (kind, true) => {
            *event = event.remove("contents")?.as_object()?.clone();
            if kind == "show_entity" {
                rename(event, "id", "uuid");
                rename(event, "type", "id");
            } else if event.contains_key("tag") || event.contains_key("components") {
                return None;
            }
        }
        (_, false) => return None,
    }
    event.insert("action".to_owned(), action);
    Some(())
}

fn to_nbt(json: Json) -> Value {
    match json {
        Json::Null => "".into(),
        Json::Bool(flag) => flag.into(),
        Json::Number(number) => match number.as_i64().and_then(|int| i32::try_from(int).ok()) {
            Some(int) => int.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Json::String(text) => text.into(),
        Json::Array(parts) => {
            let mut list = List::from_iter(parts.into_iter().map(to_nbt));
            wrap_if_mixed(&mut list);
            list.into()
        }
        Json::Object(part) => {
            Compound::from_iter(part.into_iter().map(|(key, value)| (key, to_nbt(value)))).into()
        }
    }
}

fn to_json(value: &Value) -> Json {
    match value.unwrapped() {
        Value::Byte(flag) => (*flag != 0).into(),
        Value::String(text) => text.to_str().into(),
        Value::List(parts) => parts.iter().map(to_json).collect(),
        Value::Compound(part) => part.iter().map(|(k, v)| (k.to_string(), to_json(v))).collect(),
        Value::IntArray(ints) => ints.as_slice().into(),
        number => number.as_int().map_or_else(|| number.as_float().into(), Json::from),
    }
}

/// A file holds a mixed list as compounds, with each other element under an empty key.
pub(crate) fn wrap_if_mixed(list: &mut List) {
    if list.iter().any(|element| element.kind() != list[0].kind()) {
        for element in list.iter_mut().filter(|element| element.kind() != Kind::Compound) {
            *element = compound! { "" => element.clone() }.into();
        }
    }
}

pub(crate) fn unwrap_all(list: &mut List) {
    for element in list.iter_mut().filter(|element| !std::ptr::eq(element.unwrapped(), *element)) {
        *element = element.unwrapped().clone();
    }
}
