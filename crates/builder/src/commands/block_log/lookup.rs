//! The `/co` commands that read the block log, and `/co purge`.

use std::collections::BTreeMap;

use chunkwright_edit::LogFilter;
use chunkwright_geom::{BlockPos, Bounds};

use super::parameters::{Parameters, Radius, Tally, parameters};
use super::rows::row;
use crate::access::{Roster, Stored};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, flag, optional};
use crate::language::{Command, kind};
use crate::{Reply, Row, counted};

const PAGE_ROWS: u64 = 10;
const MAX_ROWS: u64 = 10_000;

/// A session's latest lookup, whose other pages a bare number asks for.
struct LastLookup(LogFilter);

pub(super) fn commands() -> [Command; 4] {
    [lookup(), near(), inspect(), purge()]
}

fn lookup() -> Command {
    let about = "Any of `u:Ann,Bob`, `t:2h` or `t:1h-2h`, `r:10`, `r:#we` or `r:#global`, `a:-block`, \
                 `i:stone`, `e:air`, `#count` or `#chunks`, and a page's number. A number alone \
                 is a page of your last lookup";
    Command::named("/co|/coreprotect lookup|l", "log.lookup")
        .summary("Lists who changed what, by hand or by command, the newest first.")
        .example(&["/co lookup r:3 t:1h a:+block", "/co lookup 2", "/co lookup u:console #count"])
        .runs((parameters(about), limit()), |cx, (parameters, limit)| {
            look_up(cx, &parameters, limit)
        })
}

fn near() -> Command {
    Command::named("/co|/coreprotect near", "log.lookup")
        .summary("Is a lookup within 5 blocks of you.")
        .example(&["/co near"])
        .runs((parameters("As for `/co lookup`"), limit()), |cx, (mut parameters, limit)| {
            parameters.radius.get_or_insert(Radius::Around(5, None));
            parameters.has_filter = true;
            look_up(cx, &parameters, limit)
        })
}

fn inspect() -> Command {
    let position = optional("position", kind::position(), "A block, to look up at once");
    Command::named("/co|/coreprotect inspect|i", "log.lookup")
        .summary(
            "Switches the inspector on or off. While it is on, a left click looks up a block, and \
             a right click the space in front of it.",
        )
        .example(&["/co inspect 0,-57,0"])
        .runs((position, limit()), |cx, (position, limit)| match position {
            Some(position) => inspect_block(cx, position, limit),
            None if cx.session.body.is_none() => inspect_block(cx, cx.session.place.position, limit),
            None => {
                let is_on = &mut cx.session.bindings.is_inspecting;
                *is_on = !*is_on;
                let message = match is_on {
                    true => "The inspector is on: click a block to see who changed it. `/co i` switches it off.",
                    false => "The inspector is off.",
                };
                Ok(Reply::new(message).with("on", *is_on))
            }
        })
}

fn purge() -> Command {
    Command::named("/co|/coreprotect purge", "server.log")
        .summary(
            "Deletes the records of clicks and commands that are older than a time. That cannot \
             be undone. The builders' histories stay.",
        )
        .never_atomic()
        .example(&["/co purge t:30d"])
        .runs(parameters("`t:` and an age"), |cx, parameters| {
            let LogFilter { builders, time, area, actions, included, excluded } =
                parameters.filter(cx)?;
            let lists = [builders.len(), actions.len(), included.len(), excluded.len()];
            if parameters.ago.is_none()
                || time.end < u64::MAX
                || area.is_some()
                || lists != [0; 4]
                || parameters.is_preview
            {
                return Err(CommandError::new("a purge takes one age, and nothing else")
                    .help("try `/co purge t:30d`"));
            }
            let count = cx.editor.purge_log(time.start, cx.progress)?;
            let deleted = cx.unless_dry_run("Deleted", "Would delete");
            Ok(Reply {
                count: Some(count.into()),
                ..Reply::new(format!("{deleted} {}.", counted(count, "record")))
            })
        })
}

fn limit() -> Args<u64> {
    flag("--limit", "n", kind::number(1..=MAX_ROWS), "So many rows to a page, not 10")
        .then(|_, limit| Ok(limit.unwrap_or(PAGE_ROWS)))
}

fn inspect_block(cx: &mut Context<'_>, position: BlockPos, limit: u64) -> Result<Reply> {
    let area = Some((cx.session.place.dimension.clone(), Bounds::new(position, position).into()));
    let reply = list(cx, LogFilter { area, ..LogFilter::default() }, 1, limit)?;
    Ok(Reply { position: Some(Some(position)), ..reply }.after(format_args!("At {position}:")))
}

fn look_up(cx: &mut Context<'_>, parameters: &Parameters, limit: u64) -> Result<Reply> {
    let last = cx.session.extensions.get::<LastLookup>();
    let filter = match last.filter(|_| parameters.page.is_some() && !parameters.has_filter) {
        Some(LastLookup(filter)) => filter.clone(),
        None => parameters.filter(cx)?,
    };
    match parameters.tally {
        Some(tally) => count(cx, &filter, tally),
        None => list(cx, filter, parameters.page.unwrap_or(1), limit),
    }
}

fn list(cx: &mut Context<'_>, filter: LogFilter, page: u64, limit: u64) -> Result<Reply> {
    let (first, roster) = ((page - 1) * limit, Roster::read(cx.editor.world())?);
    let mut found = cx.editor.look_up(&filter, first..first + limit + 1, cx.progress)?;
    cx.session.extensions.insert(LastLookup(filter));
    let next = (found.len() as u64 > limit).then_some(page + 1);
    found.truncate(limit as usize);
    let title = match (found.is_empty(), page) {
        (true, 1) => "The log has nothing.".into(),
        (true, _) => format!("The lookup has no page {page}."),
        (false, _) => format!("Page {page}, the newest first."),
    };
    let reply = Reply::new(title).with("page", page).with("next_page", next);
    let reply = reply.listing(found.iter().map(|logged| row(logged, &roster)));
    Ok(next
        .into_iter()
        .fold(reply, |reply, next| reply.line(format!("`/co l {next}` shows more."))))
}

fn count(cx: &Context<'_>, filter: &LogFilter, tally: Tally) -> Result<Reply> {
    let (counts, roster) =
        (cx.editor.count_logged(filter, cx.progress)?, Roster::read(cx.editor.world())?);
    let (mut builders, mut chunks) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
    for ((builder, dimension, chunk), count) in &counts {
        *builders.entry(roster.name_of(builder)).or_default() += count;
        *chunks.entry((dimension, chunk)).or_default() += count;
    }
    let mut rows = match tally {
        Tally::Builders => Vec::from_iter(builders.into_iter().map(|(builder, count)| {
            (
                count,
                Row::new(format!("{builder}: {}", counted(count, "change")))
                    .with("builder", builder),
            )
        })),
        Tally::Chunks => Vec::from_iter(chunks.into_iter().map(|((dimension, chunk), count)| {
            let text = format!("Chunk {chunk} of {dimension}: {}", counted(count, "change"));
            (count, Row::new(text).with("dimension", dimension).with("chunk", [chunk.x, chunk.z]))
        })),
    };
    rows.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let total: u64 = counts.values().sum();
    let reply = Reply {
        count: Some(total.into()),
        ..Reply::new(format!("The log has {}.", counted(total, "change")))
    };
    Ok(reply.listing_part(rows.into_iter().map(|(count, row)| row.with("count", count)), 0..20))
}
