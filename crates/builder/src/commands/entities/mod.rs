//! Commands that count, remove and summon entities.

mod butcher;
mod removal;

use chunkwright_upkeep::entities::{Summon, Verdict};

pub(crate) use self::butcher::{butcher, butcher_in};
use self::removal::{reach, remove_where, rows_by_type};
use super::find::{area, printable_id};
use crate::Reply;
use crate::error::CommandError;
use crate::language::args::{optional, required};
use crate::language::entities::{entity_data, entity_type};
use crate::language::{Command, Group, kind};
use crate::reply::entities;

pub(super) fn group() -> Group {
    Group { title: "Entities", commands: vec![count(), remove(), butcher::command(), summon()] }
}

fn count() -> Command {
    let filter = optional("filter", kind::entity_filter(), "Which entities; if left out, all");
    Command::named("//entities", "analysis.entities")
        .in_sandbox()
        .summary("Counts the entities by type, in the selection or with none in the dimension.")
        .example(&["/summon cow", "//entities"])
        .runs((filter, area()), |cx, (filter, area)| {
            let (counts, warnings) = area.search(cx).count_entities(&filter.unwrap_or_default())?;
            let total: u64 = counts.values().sum();
            let reply = area.reply(format_args!("Counted {}", entities(total)));
            Ok(Reply { count: Some(total.into()), warnings, ..reply }.listing(rows_by_type(counts)))
        })
}

fn remove() -> Command {
    let about = "Such as `item`, `zombie,#boats`, `!armor_stand` or `@e[tag=old]`";
    Command::named("/remove|/rem|/rement", "remove")
        .summary("Removes the entities that match. Their passengers stay, unless they match too.")
        .edits()
        .example(&["/summon cow", "/summon arrow", "/remove #projectiles 20"])
        .runs((required("filter", kind::entity_filter(), about), reach()), |cx, (filter, scope)| {
            let (reply, _) = remove_where(cx, scope, |entity, version| {
                if filter.matches(entity, version) { Verdict::Remove } else { Verdict::Keep }
            })?;
            Ok(reply)
        })
}

fn summon() -> Command {
    let id = required("type", entity_type(), "Such as `armor_stand`");
    let point = optional("position", kind::point(), "If left out, where you stand");
    let data = optional("data", entity_data(), "Its tags, such as `{NoAI:1b}`");
    Command::named("/summon", "summon")
        .summary("Makes an entity.")
        .edits()
        .example(&["/summon armor_stand 2.5,-56,0.5 {ShowArms:1b}"])
        .runs((id, point, data), |cx, (id, point, data)| {
            let point = point.unwrap_or(kind::feet_in(cx.session.place.position));
            let version = cx.editor.world().version();
            let summon = Summon::new(&id, data.unwrap_or_default(), point, version)?;
            let outcome = cx.outcome_of(|edit| Ok(summon.apply(edit)?))?;
            let block = summon.block();
            if outcome.skipped.ungenerated > 0 {
                let message = format!("the chunk at {block} is not generated");
                return Err(CommandError::new(message).help("`//chunks generate` makes chunks"));
            }
            if outcome.entities.added == 0 {
                return Ok(outcome.into());
            }
            let message = format!("Summoned {} at {block}.", printable_id(&id));
            let reply = Reply { message, position: Some(Some(block)), ..outcome.into() };
            Ok(reply.with("type", summon.id()))
        })
}
