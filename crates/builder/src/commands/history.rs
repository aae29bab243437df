//! Undo, redo and the list of edits.

use std::time::SystemTime;

use bytesize::ByteSize;
use chunkwright_edit::{
    ConflictPolicy, Entry, FileChange, ReplayOptions, Replayed, Rescue, Stacks, Way,
};
use jiff::ZonedDateTime;

use crate::access::Roster;
use crate::clipboard::Pose;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, defaulted, optional, switch};
use crate::language::{Command, Group, kind};
use crate::reply::counted;
use crate::{Name, Reply};

pub(super) fn group() -> Group {
    Group { title: "History", commands: vec![undo(), redo(), history(), clear_history()] }
}

fn undo() -> Command {
    Command::named("//undo|/undo", "history.undo")
        .summary("Takes back your last edits. Later work is spared, unless you insist.")
        .example(&["//set glass", "//undo"])
        .runs((how_many(), builder(), policy()), |cx, asked| replay(cx, Way::Undo, asked))
}

fn redo() -> Command {
    Command::named("//redo|/redo", "history.redo")
        .summary("Makes undone edits again, with the very same blocks.")
        .example(&["//set glass,stone", "//undo", "//redo"])
        .runs((how_many(), builder(), policy()), |cx, asked| replay(cx, Way::Redo, asked))
}

/// The zones that count are those of whoever asks, also for another builder's edits.
fn replay(
    cx: &mut Context<'_>,
    way: Way,
    (count, HistoryOwner { builder, key }, policy): (usize, HistoryOwner, ConflictPolicy),
) -> Result<Reply> {
    let permit = cx.session.permit(cx.editor);
    let play = ReplayOptions { way, count, policy, zones: permit.as_ref() };
    let mut kept = RescuedClips::default();
    let (editor, progress) = (cx.editor, cx.progress);
    let mut replayed = editor.replay(key.as_str(), play, progress, |rescued| {
        kept = RescuedClips::of(cx, rescued)?;
        Ok::<_, CommandError>(kept.files.clone())
    })?;
    cx.session.files.follow(cx.editor.world(), &kept.files)?;
    replayed.outcome.warnings.extend(kept.warnings);
    let words = match way {
        Way::Undo => ["undo", "Undid", "redo"],
        Way::Redo => ["redo", "Redid", "undo"],
    };
    Ok(report(cx, replayed, &builder, words))
}

fn history() -> Command {
    Command::named("//history", "history.list")
        .summary("Lists the edits that can be undone and redone.")
        .example(&["//history"])
        .runs(builder(), |cx, HistoryOwner { builder, key }| {
            let Stacks { undo, redo } = cx.editor.history(key.as_str());
            let done = undo.iter().map(|entry| describe(entry, ""));
            let undone = redo.iter().rev().map(|entry| describe(entry, " (undone)"));
            let (to_undo, to_redo) = (counted(undo.len() as u64, "edit"), redo.len());
            let title = format!("{builder} has {to_undo} to undo and {to_redo} to redo.");
            Ok(Reply::new(done.chain(undone).fold(title, |text, line| text + "\n" + &line)))
        })
}

pub(super) fn local_time(time: SystemTime) -> String {
    ZonedDateTime::try_from(time).map(|time| time.strftime("%F %T").to_string()).unwrap_or_default()
}

fn describe(entry: &Entry, state: &str) -> String {
    let Entry { command, dimension, changed, bounds, .. } = entry;
    // Only blocks are counted in an entry, and an edit may change nothing but biomes or entities.
    let blocks = (*changed > 0).then(|| format!(" {}", counted(*changed, "block")));
    let bounds = bounds.map(|bounds| format!(" from {} to {}", bounds.min, bounds.max));
    format!(
        "{}  {command}{state}:{}{} in {dimension}, {}",
        local_time(entry.time()),
        blocks.unwrap_or_default(),
        bounds.unwrap_or_default(),
        ByteSize(entry.size()),
    )
}

fn clear_history() -> Command {
    Command::named("//clearhistory|/clearhistory", "history.clear")
        .summary("Forgets your edits, which can then never be undone.")
        .example(&["//clearhistory"])
        .runs((), |cx, ()| {
            let count = cx.editor.clear_history(cx.session.key().as_str())?;
            let forgot = cx.unless_dry_run("Forgot", "Would forget");
            let message = format!("{forgot} {}.", counted(count as u64, "edit"));
            Ok(Reply { needs_save: true, ..Reply::new(message) })
        })
}

fn how_many() -> Args<usize> {
    defaulted("n", kind::number(1..=1_000_000), "1", "How many edits")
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
            cx.session
                .privileges
                .require("chunkwright.others.history", "naming another builder")?;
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
    Replayed { edits, outcome, .. }: Replayed,
    builder: &Name,
    [verb, did, opposite]: [&str; 3],
) -> Reply {
    let has_conflicts = outcome.skipped.conflict > 0;
    let mut reply = Reply::from(outcome);
    if edits == 0 {
        return Reply { message: format!("There is nothing to {verb} for {builder}."), ..reply };
    }
    if has_conflicts {
        let own = cx.session.name();
        let again = if builder == own { format!("{edits}") } else { format!("{edits} {builder}") };
        reply.message += &format!(
            " To overwrite that work: `//{opposite} {again}`, then `//{verb} {again} --force`."
        );
    }
    reply.after(format_args!("{did} {}.", counted(edits as u64, "edit")))
}

/// New clips that hold overwritten work which cannot come back, and what to tell the builder.
#[derive(Default)]
struct RescuedClips {
    files: Vec<FileChange>,
    warnings: Vec<String>,
}

impl RescuedClips {
    fn of(cx: &mut Context<'_>, rescued: &[Rescue]) -> Result<Self> {
        if rescued.is_empty() {
            return Ok(Self::default());
        }
        const CAUSE: &str = "newer work stands where overwritten work";
        let refused = |mut error: CommandError| {
            error.message = format!(
                "{CAUSE} would come back, and that cannot be kept as a clip, so nothing was changed: {}",
                error.message
            );
            error
        };
        let names = cx.free_clip_names("overwritten", rescued.len()).map_err(refused)?;
        let clips = Vec::from_iter(names.iter().zip(rescued.iter().map(|(_, clip)| clip)));
        let warning = |(name, (dimension, clip)): (&Name, &Rescue)| {
            let blocks = counted(clip.blocks(), "block");
            format!(
                "{CAUSE} ({blocks}) would have come back; `//paste -o --clip {name}` puts it back in {dimension}"
            )
        };
        let files = cx.clip_files(&clips, &Pose::default()).map_err(refused)?;
        Ok(Self { files, warnings: names.iter().zip(rescued).map(warning).collect() })
    }
}
