//! Commands for leftovers: the parts of edits that lay outside their builder's zones.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use bytesize::ByteSize;
use chunkwright_edit::{Label, Leftover, Transaction};
use chunkwright_geom::Shape;
use jiff::Timestamp;

use super::shared::selection_name;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, located, optional};
use crate::language::{Command, Group, kind};
use crate::leftovers::has_skips_besides_zones;
use crate::local_time::local_time;
use crate::reply::counted;
use crate::selections::Draft;
use crate::{Reply, Row};

pub(super) fn group() -> Group {
    Group { title: "Leftovers", commands: vec![list(), apply(), select(), forget()] }
}

fn id() -> Args<u64> {
    let id = optional("id", kind::number(1..=u64::MAX), "Which one; if left out, the newest");
    located(id).then(|cx, (id, words)| {
        let ids = cx.leftover_ids()?;
        match id {
            None => ids.last().copied().ok_or_else(|| CommandError::new("you have no leftovers")),
            Some(id) if ids.contains(&id) => Ok(id),
            Some(id) => Err(CommandError::new(format!("you have no leftover {id}"))
                .at(words)
                .help("`//leftovers list` lists them")),
        }
    })
}

fn list() -> Command {
    Command::named("//leftovers list", "leftovers.list")
        .summary("Lists what your zones have kept your edits from doing.")
        .example(&["//zone add plot", "//zone bypass off", "//set glass", "//leftovers list"])
        .runs((), |cx, ()| {
            let ids = cx.leftover_ids()?;
            let title = format!("You have {}.", counted(ids.len() as u64, "leftover"));
            let row = |&id: &u64| match cx.leftover(id) {
                Ok(leftover) => describe(id, &leftover),
                Err(error) => Row::new(format!("{id}  {error}"))
                    .with("leftover", id)
                    .with("problem", error.to_string()),
            };
            Ok(Reply::new(title).listing(ids.iter().map(row)))
        })
}

fn describe(id: u64, leftover: &Leftover) -> Row {
    let (Label { made, command, dimension, blocks }, size) = (&leftover.label, leftover.size());
    let made = UNIX_EPOCH + Duration::from_secs(*made);
    let (time, count) = (local_time(made), counted(*blocks, "block"));
    Row::new(format!("{id}  {time}  {command}: {count} in {dimension}, {}", ByteSize(size)))
        .with("leftover", id)
        .with("time", Timestamp::try_from(made).ok())
        .with("command", command)
        .with("count", blocks)
        .with("dimension", dimension)
        .with("bytes", size)
}

fn apply() -> Command {
    Command::named("//leftovers apply", "leftovers.apply")
        .summary("Makes a leftover as a new edit. What is still outside your zones stays in it.")
        .edits()
        .example(&[
            "//zone add plot",
            "//zone bypass off",
            "//set glass",
            "//zone grant plot console",
            "//leftovers apply",
        ])
        .runs(id(), apply_and_remove)
}

fn apply_and_remove(cx: &mut Context<'_>, id: u64) -> Result<Reply> {
    let leftover = cx.leftover(id)?;
    if cx.sandbox.is_some() {
        return cx.edit(|edit| Ok(edit.apply_leftover(&leftover)?));
    }
    let conclude = |cx: &Context<'_>, edit: &mut Transaction<'_>, remains| match remains {
        _ if has_skips_besides_zones(edit.skipped()) => {
            edit.warn(format!("leftover {id} stays as it is"));
        }
        _ if cx.session.restrictions.mask.is_some() => {
            edit.warn(format!(
                "leftover {id} stays as it is, since `/gmask` may have kept a part out"
            ));
        }
        Err(error) => edit.warn(format!("leftover {id} stays as it is: {error}")),
        Ok(None) => edit.attach([cx.leftover_removal(id)]),
        Ok(Some::<Leftover>(mut rest)) => {
            rest.label = Label { blocks: rest.label.blocks, ..leftover.label.clone() };
            cx.attach_leftover(edit, Ok(Some(rest)), Some(id));
        }
    };
    let (editor, apply) = (cx.editor, |_: &Context<'_>, edit: &mut Transaction<'_>| {
        Ok(edit.apply_leftover(&leftover)?)
    });
    let outcome = editor.durably(|| cx.transact(apply, conclude), |_| true)?;
    Ok(Reply::from(outcome).after(format_args!("Applied leftover {id}.")).with("leftover", id))
}

fn select() -> Command {
    Command::named("//leftovers select", "leftovers.select")
        .summary("Selects the positions of a leftover, as a mould.")
        .example(&["//zone add plot", "//zone bypass off", "//set glass", "//leftovers select"])
        .runs((id(), selection_name()), |cx, (id, name)| {
            let (leftover, here) = (cx.leftover(id)?, &cx.session.place.dimension);
            let mould = leftover.cells(cx.editor.world(), here, cx.progress)?;
            if mould.bounds().is_none() {
                return Err(CommandError::new(format!("leftover {id} has nothing in {here}")));
            }
            Ok(cx.session.selections.put(name, Draft::Mould(Arc::new(mould))))
        })
}

fn forget() -> Command {
    Command::named("//leftovers drop", "leftovers.drop")
        .writes_files()
        .summary("Forgets a leftover.")
        .example(&["//zone add plot", "//zone bypass off", "//set glass", "//leftovers drop"])
        .runs(id(), |cx, id| {
            cx.change_files(&[cx.leftover_removal(id)])?;
            let dropped = cx.unless_dry_run("Dropped", "Would drop");
            Ok(Reply::new(format!("{dropped} leftover {id}.")).with("leftover", id))
        })
}
