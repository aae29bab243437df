//! `/data`: reading and changing NBT by path.

use chunkwright_nbt::Value;
use chunkwright_upkeep::level::{Change, NbtPath};

use super::data_syntax::{self, Query};
use super::data_target::{Target, target};
use super::data_tree;
use crate::access::Mode;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::Command;
use crate::language::args::{optional, required};
use crate::reply::Reply;

/// On a server the message shows at most this many characters, as chat has a limit.
const LONGEST_IN_CHAT: usize = 4000;

pub(super) fn commands() -> Vec<Command> {
    vec![get(), merge(), modify(), remove()]
}

fn get() -> Command {
    let about = "An NBT path such as `Items[0].id`, and perhaps a factor for a number";
    Command::named("/data get", "data.get")
        .in_sandbox()
        .summary("Shows the NBT of a block, an entity, a saved player or the level.")
        .example(&["/data get level LevelName"])
        .runs((target(), optional("path", data_syntax::query(), about)), |cx, (target, query)| {
            show(cx, &target, query.unwrap_or_default())
        })
}

fn merge() -> Command {
    let tags = required("nbt", data_syntax::merger(), "A compound, whose tags are merged in");
    Command::named("/data merge", "data.change")
        .edits()
        .summary("Adds tags to some NBT, or replaces them.")
        .example(&["//set chest", "/data merge block 0 -58 0 {LootTable:\"chests/igloo_chest\"}"])
        .runs((target(), tags), apply)
}

fn modify() -> Command {
    let about =
        "`<path> set|merge|append|prepend value <nbt>`, or `<path> insert <index> value <nbt>`";
    Command::named("/data modify", "data.change")
        .edits()
        .summary("Changes the tags that a path selects, also inside lists.")
        .example(&[
            "//set chest",
            "/data modify block 0 -58 0 Items append value {Slot:0b,id:\"minecraft:egg\",count:3}",
            "/data modify block 0 -58 0 Items[{Slot:0b}].count set value 16",
        ])
        .runs((target(), required("change", data_syntax::modification(), about)), apply)
}

fn remove() -> Command {
    let path = required("path", data_syntax::removal(), "An NBT path such as `Items[0]`");
    Command::named("/data remove", "data.change")
        .edits()
        .summary("Removes the tags that a path selects.")
        .example(&[
            "//set chest{Items:[{Slot:0b,id:\"minecraft:egg\",count:3}]}",
            "/data remove block 0 -58 0 Items[0]",
        ])
        .runs((target(), path), apply)
}

fn show(cx: &Context<'_>, target: &Target, Query { path, text, scale }: Query) -> Result<Reply> {
    let (data, version) = target.read(cx.editor.world())?;
    let tag = match <[_; 1]>::try_from(path.select(&data)) {
        Ok([tag]) => scale.map_or(Ok(tag.clone()), |scale| scaled(&tag, scale))?,
        Err(none) if none.is_empty() => {
            let keys = Vec::from_iter(data.iter().map(|(key, _)| key.to_str()));
            let error = CommandError::new(format!("{} has no tag `{text}`", target.name));
            return Err(error.suggest(&text, keys.iter().map(|key| &**key)));
        }
        Err(several) => {
            let message =
                format!("`{text}` selects {} tags, and only one can be shown", several.len());
            return Err(CommandError::new(message).help("ask for the list that holds them"));
        }
    };
    let (snbt, is_chat) = (tag.to_string(), cx.session.privileges.mode != Mode::Shell);
    let shown = match snbt.char_indices().nth(LONGEST_IN_CHAT).filter(|_| is_chat) {
        Some((end, _)) => format!("{}... Give a path to see a part.", &snbt[..end]),
        None => snbt.clone(),
    };
    let what = if text.is_empty() { "Data" } else { &text };
    let reply = Reply {
        value: Some(data_tree::plain(&tag)),
        rows: Some(data_tree::rows(&tag, &text)),
        ..Reply::new(format!("{what} of {}: {shown}", target.name))
    };
    let reply = reply.with("type", data_tree::type_name(tag.kind())).with("snbt", snbt);
    Ok(target.describe(reply).with("data_version", version.0))
}

/// As in the game, the product is rounded down.
fn scaled(tag: &Value, scale: f64) -> Result<Value> {
    let number = tag.as_float().map(|number| Value::Long((number * scale).floor() as i64));
    number.ok_or_else(|| {
        CommandError::new(format!("only a number can be scaled, not {}", tag.kind()))
    })
}

fn apply(
    cx: &mut Context<'_>,
    (target, (path, change)): (Target, (NbtPath, Change)),
) -> Result<Reply> {
    target.check_offline(cx)?;
    let mut differs = false;
    let outcome = cx.outcome_of(|edit| {
        differs = target.change(edit, &path, &change)?;
        Ok(())
    })?;
    let is_changed = outcome.changed + outcome.files > 0 || outcome.entities != Default::default();
    let is_skipped = outcome.skipped != Default::default();
    let mut reply = target.describe(outcome.into());
    if is_changed {
        reply.message = format!("Changed the data of {}.", target.name);
    } else if !differs {
        reply.message = format!("Nothing changed: {} already has those values.", target.name);
    } else if !is_skipped {
        reply.message = "Nothing changed: either your mask excludes it, or the only difference is \
                         in a block's tags that are zero or empty, which count as absent."
            .into();
    }
    Ok(reply)
}
