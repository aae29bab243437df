//! Undo, redo and the list of edits.

use std::time::{SystemTime, UNIX_EPOCH};

use bytesize::ByteSize;
use chunkwright_edit::{
    ConflictPolicy, Entry, EntryFilter, Error as EditError, ReplayOptions, Replayed, Requester,
    Stacks, Way,
};
use chunkwright_upkeep::query::parse_duration;
use jiff::Timestamp;

use super::shared::page;
use crate::access::{Roster, Stored};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, flag, located, optional, switch};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};
use crate::local_time::local_time;
use crate::name::Name;
use crate::reply::{self, Reply, Row, counted};
use crate::rescued_clips::RescuedClips;

/// The permission to take back the work of others.
pub(super) const OTHERS_HISTORY: &str = "chunkwright.others.history";

pub(super) fn group() -> Group {
    Group {
        title: "History",
        commands: vec![undo(), redo(), history(), clear_history(), builders()],
    }
}

fn undo() -> Command {
    let since = Kind::word(Hint::Word, |word| Ok(parse_duration(word.text)?));
    let about = "All edits made within this time, such as `30s`, `10m` or `1d12h`";
    let since = flag("--since", "time", since, about);
    let which = located((how_many(), entry(), since).into_args()).then(|_, (asked, words)| {
        let (count, entry, since) = asked;
        let start = since.map(|ago| SystemTime::now().checked_sub(ago).unwrap_or(UNIX_EPOCH));
        only_one([count, entry, start.map(EntryFilter::Since)]).map_err(|error| error.at(words))
    });
    let hand =
        switch("--hand", "Your last clicks, and not your commands. That is an edit of its own");
    Command::named("//undo|/undo", "history.undo")
        .summary("Takes back your last edits. Later work is spared, unless you insist.")
        .never_atomic()
        .in_sandbox()
        .example(&["//set glass", "//undo"])
        .runs((which, builder(), policy(), hand), |cx, (entries, owner, policy, hand)| match hand {
            true => take_back_clicks(cx, plain_count(cx, (entries, &owner, policy), "`--hand`")?),
            false => replay(cx, Way::Undo, (entries, owner, policy)),
        })
}

/// The count, for an undo or redo that takes nothing else. `subject` is for the error.
fn plain_count(
    cx: &Context<'_>,
    (entries, owner, policy): (EntryFilter, &HistoryOwner, ConflictPolicy),
    subject: &str,
) -> Result<usize> {
    match entries {
        EntryFilter::Latest(count)
            if owner.key == *cx.session.key() && policy == ConflictPolicy::Spare =>
        {
            Ok(count)
        }
        _ => Err(CommandError::new(format!("{subject} takes a count, and nothing else"))),
    }
}

fn take_back_clicks(cx: &mut Context<'_>, count: usize) -> Result<Reply> {
    if cx.sandbox.is_some() {
        return replay_in_sandbox(cx, Way::Undo, count);
    }
    let (editor, names) = (cx.editor, cx.session.keys());
    let (time, clicks) = editor.last_clicks(&names, count, cx.progress)?;
    if clicks == 0 {
        return Ok(Reply {
            changed: Some(0),
            ..Reply::new("You have no click to undo.").with("clicks", clicks)
        });
    }
    // Unlike any other undo, it is an edit of its own.
    cx.command.edits = true;
    let reply = cx.edit(|edit| Ok(edit.take_back_clicks(editor, &names, time.clone())?))?;
    Ok(reply
        .after(format_args!("Undid {}.", counted(clicks as u64, "click")))
        .with("clicks", clicks))
}

fn replay_in_sandbox(cx: &mut Context<'_>, way: Way, count: usize) -> Result<Reply> {
    let sandbox =
        cx.sandbox.map(|which| cx.session.sandboxes.get(which)).transpose()?.unwrap_or_default();
    let guest =
        cx.sandbox.and_then(|which| cx.session.sandboxes.hosted(which)).map(|_| cx.session.keys());
    let edits = cx.editor.replay_in_sandbox(&sandbox, way, count, guest.as_deref(), cx.progress)?;
    let [verb, did, _] = words(way);
    let message = match edits {
        0 if guest.is_some() => format!("A guest can {verb} only their own latest changes."),
        0 => format!("There is nothing to {verb}."),
        _ => format!("{did} {}.", counted(edits as u64, "change")),
    };
    Ok(Reply::new(message).with("edits", edits))
}

/// Undoes edits of the builder's own.
pub(super) fn undo_own(
    cx: &mut Context<'_>,
    entries: EntryFilter,
    policy: ConflictPolicy,
) -> Result<Reply> {
    let owner = HistoryOwner { builder: cx.session.name().clone(), key: cx.session.key().clone() };
    replay(cx, Way::Undo, (entries, owner, policy))
}

/// The verb, its past, and its opposite.
fn words(way: Way) -> [&'static str; 3] {
    match way {
        Way::Undo => ["undo", "Undid", "redo"],
        Way::Redo => ["redo", "Redid", "undo"],
    }
}

fn redo() -> Command {
    let which = located((how_many(), entry()).into_args())
        .then(|_, (asked, words)| only_one(asked.into()).map_err(|error| error.at(words)));
    Command::named("//redo|/redo", "history.redo")
        .summary("Makes undone edits again, with the very same blocks.")
        .never_atomic()
        .in_sandbox()
        .example(&["//set glass,stone", "//undo", "//redo"])
        .runs((which, builder(), policy()), |cx, asked| replay(cx, Way::Redo, asked))
}

fn how_many() -> Args<Option<EntryFilter>> {
    optional("n", kind::number(1..=1_000_000), "How many edits; if left out, one")
        .then(|_, count| Ok(count.map(EntryFilter::Latest)))
}

fn entry() -> Args<Option<EntryFilter>> {
    let about = "Only the edit that has this number in `//history`";
    flag("--entry", "number", kind::number(1..=u64::MAX), about)
        .then(|_, number| Ok(number.map(EntryFilter::Number)))
}

/// The one way to choose edits that was given, or else the latest edit.
fn only_one<const N: usize>(filters: [Option<EntryFilter>; N]) -> Result<EntryFilter> {
    match Vec::from_iter(filters.into_iter().flatten())[..] {
        [] => Ok(EntryFilter::Latest(1)),
        [filter] => Ok(filter),
        _ => Err(CommandError::new("choose the edits in one way only: by count, entry or time")),
    }
}

/// The zones that count are those of whoever asks, also for another builder's edits.
fn replay(
    cx: &mut Context<'_>,
    way: Way,
    (entries, owner, policy): (EntryFilter, HistoryOwner, ConflictPolicy),
) -> Result<Reply> {
    if cx.sandbox.is_some() {
        let count = plain_count(cx, (entries, &owner, policy), "a sandbox's history")?;
        return replay_in_sandbox(cx, way, count);
    }
    let permit = cx.session.permit(cx.editor);
    let requester = Requester {
        builder: &cx.session.key().to_string(),
        command: cx.line,
        only_own_work: !cx.session.privileges.permissions.allows(OTHERS_HISTORY),
    };
    let play = ReplayOptions { way, entries, policy, zones: permit.as_ref(), requester };
    let mut kept = RescuedClips::default();
    let (editor, progress) = (cx.editor, cx.progress);
    let replayed = editor.replay(owner.key.as_str(), play, progress, |rescued| {
        kept = RescuedClips::of(cx, rescued)?;
        Ok::<_, CommandError>(kept.files.clone())
    });
    let mut replayed = replayed.map_err(|error| match error.downcast_ref() {
        Some(&EditError::NoEntry(number)) => no_entry(cx, &owner, number),
        _ => error,
    })?;
    cx.session.files.follow(cx.editor.world(), &kept.files)?;
    replayed.outcome.warnings.extend(kept.warnings);
    Ok(report(cx, replayed, &owner, play))
}

/// Says why an entry is not on the stack that it was to be taken from.
fn no_entry(
    cx: &Context<'_>,
    HistoryOwner { builder, key }: &HistoryOwner,
    number: u64,
) -> CommandError {
    let Stacks { undo, redo } = cx.editor.history(key.as_str());
    let holds = |stack: &[Entry]| stack.iter().any(|entry| entry.number == number);
    if holds(&redo) {
        CommandError::new(format!("entry {number} is undone already"))
    } else if holds(&undo) {
        CommandError::new(format!("entry {number} has not been undone"))
    } else {
        CommandError::new(format!("the history of {builder} has no entry {number}"))
            .help("`//history` lists the entries. For another builder's, add that builder's name")
    }
}

fn history() -> Command {
    Command::named("//history", "history.list")
        .summary("Lists the edits that can be undone and redone, each with its entry number.")
        .example(&["//history"])
        .runs(builder(), |cx, HistoryOwner { builder, key }| {
            let Stacks { undo, redo } = cx.editor.history(key.as_str());
            let done = undo.iter().map(|entry| (entry, false));
            let mut entries = Vec::from_iter(done.chain(redo.iter().map(|entry| (entry, true))));
            entries.sort_by_key(|(entry, _)| entry.number);
            let (to_undo, to_redo) = (counted(undo.len() as u64, "edit"), redo.len());
            let title = format!("{builder} has {to_undo} to undo and {to_redo} to redo.");
            Ok(Reply::new(title)
                .with("builder", builder)
                .with("to_undo", undo.len())
                .with("to_redo", to_redo)
                .listing(entries.into_iter().map(|(entry, is_undone)| row(entry, is_undone))))
        })
}

fn row(entry: &Entry, is_undone: bool) -> Row {
    let Entry { number, command, dimension, changed, biomes, entities, chunks, bounds, .. } = entry;
    let all_entities =
        entities.added.saturating_add(entities.removed).saturating_add(entities.changed);
    let counts = [
        (*changed > 0).then(|| counted(*changed, "block")),
        (*biomes > 0).then(|| format!("the biome of {}", counted(*biomes, "block"))),
        (*changed == 0 && *biomes == 0 && *chunks > 0).then(|| counted(*chunks, "chunk")),
        (all_entities > 0).then(|| reply::entities(all_entities)),
    ];
    let counts = Vec::from_iter(counts.into_iter().flatten().map(|it| format!(" {it}"))).join(",");
    let extent = bounds.map(|bounds| format!(" from {} to {}", bounds.min, bounds.max));
    let text = format!(
        "{number}  {}  {command}{}:{counts}{} in {dimension}, {}",
        local_time(entry.time()),
        if is_undone { " (undone)" } else { "" },
        extent.unwrap_or_default(),
        ByteSize(entry.size()),
    );
    Row::new(text)
        .with("entry", number)
        .with("command", command)
        .with("time", Timestamp::try_from(entry.time()).ok())
        .with("dimension", dimension)
        .with("changed", changed)
        .with("biomes", biomes)
        .with("entities", entities)
        .with("chunks", chunks)
        .with("bounds", bounds)
        .with("bytes", entry.size())
        .with("undone", is_undone)
}

fn clear_history() -> Command {
    Command::named("//clearhistory|/clearhistory", "history.clear")
        .summary("Forgets your edits, which can then never be undone.")
        .never_atomic()
        .example(&["//clearhistory"])
        .runs((), |cx, ()| {
            let count = cx.editor.clear_history(cx.session.key().as_str())?;
            let forgot = cx.unless_dry_run("Forgot", "Would forget");
            let message = format!("{forgot} {}.", counted(count as u64, "edit"));
            Ok(Reply { needs_save: true, ..Reply::new(message).with("edits", count) })
        })
}

fn builders() -> Command {
    Command::named("//builders", "history.list")
        .summary("Lists the builders who have a history.")
        .example(&["//builders"])
        .runs(page(), |cx, page| {
            let (roster, keys) = (Roster::read(cx.editor.world())?, cx.editor.builders());
            let rows = keys.iter().filter_map(|key| {
                let Stacks { undo, redo } = cx.editor.history(key);
                let time = undo.iter().chain(&redo).map(Entry::time).max()?;
                let (builder, to_undo) = (roster.name_of(key), counted(undo.len() as u64, "edit"));
                let text = format!(
                    "{builder}: {to_undo} to undo and {} to redo, the latest at {}",
                    redo.len(),
                    local_time(time)
                );
                let row = Row::new(text)
                    .with("builder", builder)
                    .with("time", Timestamp::try_from(time).ok());
                Some(row.with("to_undo", undo.len()).with("to_redo", redo.len()))
            });
            let rows = Vec::from_iter(rows);
            page.list(
                Reply::new(format!(
                    "The world has the histories of {}.",
                    counted(rows.len() as u64, "builder")
                )),
                rows,
            )
        })
}

/// A builder as named, and the key of their history.
struct HistoryOwner {
    builder: Name,
    key: Name,
}

fn builder() -> Args<HistoryOwner> {
    let about = "Whose edits; if left out, yours. Another's need `chunkwright.others.history`";
    optional("builder", kind::name(), about).then(|cx, name| {
        let (own, own_key) = (cx.session.name(), cx.session.key());
        let Some(builder) = name else {
            return Ok(HistoryOwner { builder: own.clone(), key: own_key.clone() });
        };
        let key = Roster::key(cx.editor.world(), &builder)?;
        if key != *own_key {
            cx.session.privileges.require(OTHERS_HISTORY, "naming another builder")?;
        }
        cx.unknown_builder(&builder)?.map_or(Ok(HistoryOwner { builder, key }), Err)
    })
}

fn policy() -> Args<ConflictPolicy> {
    let force = switch("--force", "Overwrite later work at every position that the edit changed");
    let whole = switch("--whole-chunks", "Restore the edit's chunks entire");
    (force, whole).into_args().then(|_, flags| {
        Ok(match flags {
            (_, true) => ConflictPolicy::WholeChunks,
            (true, false) => ConflictPolicy::Force,
            (false, false) => ConflictPolicy::Spare,
        })
    })
}

fn report(
    cx: &Context<'_>,
    Replayed { entries, outcome, .. }: Replayed,
    HistoryOwner { builder, key }: &HistoryOwner,
    play: ReplayOptions<'_>,
) -> Reply {
    let [verb, did, opposite] = words(play.way);
    let (has_conflicts, edits) = (outcome.skipped.conflict > 0, entries.len());
    let mut reply = Reply {
        entry: entries.last().map(|entry| entry.number),
        rows: Some(entries.iter().map(|entry| row(entry, play.way == Way::Undo)).collect()),
        ..Reply::from(outcome).with("builder", builder).with("edits", edits)
    };
    let (done, which) = match (play.entries, &entries[..]) {
        (EntryFilter::Since(_), []) => {
            let message = format!("There is nothing to {verb} for {builder} in that time.");
            return Reply { message, ..reply };
        }
        (_, []) => {
            return Reply {
                message: format!("There is nothing to {verb} for {builder}."),
                ..reply
            };
        }
        (EntryFilter::Number(number), [entry]) => {
            (format!("entry {number} ({})", entry.command), format!("--entry {number}"))
        }
        // A redone entry goes back to its place, which need not be the top of the stack.
        (_, [entry]) if play.way == Way::Redo => {
            (counted(1_u8, "edit"), format!("--entry {}", entry.number))
        }
        _ => (counted(edits as u64, "edit"), edits.to_string()),
    };
    if has_conflicts {
        let whose =
            if builder == cx.session.name() { String::new() } else { format!(" {builder}") };
        let is_below_top = play.way == Way::Redo
            && edits > 1
            && !are_on_top(&entries, &cx.editor.history(key.as_str()).undo);
        let take_back = if is_below_top {
            let mut numbers = Vec::from_iter(entries.iter().map(|entry| entry.number));
            numbers.sort_unstable();
            let numbers = Vec::from_iter(numbers.iter().rev().map(u64::to_string)).join(", ");
            format!("`//undo --entry N{whose}` for each of the entries {numbers}")
        } else {
            format!("`//{opposite} {which}{whose}`")
        };
        reply.message += &format!(
            " To overwrite that work: {take_back}, then `//{verb} {which}{whose} --force`."
        );
    }
    reply.after(format_args!("{did} {done}."))
}

/// Whether undoing as many edits as there are `entries` takes back exactly those.
fn are_on_top(entries: &[Entry], undo_stack: &[Entry]) -> bool {
    let oldest = entries.iter().map(|entry| entry.number).min();
    // The stack is sorted by number, and holds all of `entries`.
    undo_stack.iter().rev().take(entries.len()).map(|entry| entry.number).min() == oldest
}
