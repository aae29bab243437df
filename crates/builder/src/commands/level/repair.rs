//! `/check` and `/repair`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bytesize::ByteSize;
use chunkwright_chunk::Layer;
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_upkeep::repair::{self, Finding, Repair, Repaired, Report, Severity, Step};
use chunkwright_world::DimensionId;

use crate::commands::backups::open_source;
use crate::context::Context;
use crate::error::Result;
use crate::language::Command;
use crate::language::args::{flag, switch};
use crate::language::kind::{Hint, Kind};
use crate::reply::{Reply, Row, counted, grouped};

/// A row lists at most this many chunks.
const MOST_CHUNKS: usize = 10_000;

pub(super) fn commands() -> Vec<Command> {
    vec![check(), repair()]
}

fn check() -> Command {
    Command::named("/check", "server.check")
        .summary("Reads all of the game's files and lists what is damaged. It saves first.")
        .example(&["/check"])
        .runs((), |cx, ()| {
            let report = saved_and_checked(cx)?;
            let damage = report.of(Severity::Damage).count() as u64;
            let message = match damage {
                0 => format!("Found no damage in {}.", counted(report.totals.chunks, "chunk")),
                _ => format!("Found {}, which `/repair` fixes.", counted(damage, "problem")),
            };
            let reply = Reply::new(message).listing(report.findings.iter().map(finding_row));
            Ok(Reply { count: Some(damage.into()), chunks: Some(report.totals.chunks), ..reply })
        })
}

fn repair() -> Command {
    let name = Kind::word(Hint::Word, |word| Ok(word.text.to_owned()));
    let backup = flag("--from", "backup", name, "Take from this backup what would be deleted");
    let relist = switch("--relist", "Also bring back the unlisted chunks that `/check` warns of");
    Command::named("/repair", "server.repair")
        .edits()
        .never_in_sandbox()
        .never_atomic()
        .summary("Fixes the damage that `/check` finds, as one step of undo. It saves first.")
        .example(&["/repair"])
        .runs((backup, relist), |cx, (backup, relists)| {
            let backup = backup.map(|name| open_source(cx, &name)).transpose()?;
            let report = saved_and_checked(cx)?;
            let (mut repair, mut warnings) = (Repair::of(cx.editor, &report, relists), Vec::new());
            if let Some(backup) = backup {
                let seeds = [backup.world(), cx.editor.world()].map(|it| it.seed());
                if seeds[0] != seeds[1] && !seeds.contains(&0) {
                    warnings
                        .push("the backup has another seed, so it may be of another world".into());
                }
                repair.use_backup(backup, cx.progress)?;
            }
            let mut repaired = Repaired::default();
            let outcome = cx.outcome_of(|edit| {
                repaired = repair.run(edit)?;
                Ok(())
            })?;
            let left = report.findings.iter().filter(|it| match it.kind.severity() {
                Severity::Damage => false,
                Severity::Unusable => true,
                Severity::Warning => !relists,
            });
            warnings.extend(left.map(|finding| format!("left as it is: {finding}")));
            let mut reply = describe(cx, outcome.into(), &report, &repaired);
            reply.warnings.extend(warnings);
            Ok(reply)
        })
}

/// A check reads whole files, so it would not see the edits that are only in memory.
fn saved_and_checked(cx: &Context<'_>) -> Result<Report> {
    cx.editor.save()?;
    Ok(repair::check(cx.editor.world(), cx.progress)?)
}

fn describe(cx: &Context<'_>, mut reply: Reply, report: &Report, repaired: &Repaired) -> Reply {
    let (before, after) = (report.totals, repaired.after);
    reply.message = match (repaired.steps().len(), repaired.left.len()) {
        (0, 0) => "Found nothing to repair.",
        (0, _) => "Nothing could be repaired.",
        _ => cx.unless_dry_run("Repaired, as one step that `//undo` takes back:", "Would repair:"),
    }
    .into();
    reply.chunks = Some(repaired.chunks() as u64);
    if let Some(first) = repaired.guessed.first() {
        reply.warnings.push(format!(
            "{} had several copies that do not show which is the newest, so the last in the file \
             was taken; the first is {first}",
            counted(repaired.guessed.len() as u64, "record")
        ));
    }
    reply.warnings.extend(repaired.left.iter().map(|path| {
        format!(
            "{} is still damaged, as there is no intact copy; give a backup with --from",
            path.display()
        )
    }));
    let sizes = format!(
        "Chunks: {} before, {} after. Region files: {} before, {} after.",
        grouped(before.chunks),
        grouped(after.chunks),
        ByteSize(before.bytes),
        ByteSize(after.bytes)
    );
    let reply = reply.listing(repaired.steps().map(step_row)).line(sizes);
    let reply = reply.with("chunks_before", before.chunks).with("chunks_after", after.chunks);
    let reply = reply.with("bytes_before", before.bytes).with("bytes_after", after.bytes);
    reply.with("unrepaired", &repaired.left)
}

/// The row of a finding, for `/check` and the `check` subcommand.
pub fn finding_row(finding: &Finding) -> Row {
    let severity = match finding.kind.severity() {
        Severity::Damage => "damage",
        Severity::Unusable => "unusable",
        Severity::Warning => "warning",
    };
    let row = row(finding, finding.place.as_ref(), &finding.files, &finding.chunks);
    let row = row.with("kind", finding.kind.name()).with("severity", severity);
    row.with("count", finding.count()).with("repairable", severity == "damage")
}

fn step_row(step: &Step) -> Row {
    let row = row(step, step.place.as_ref(), &step.files, &step.chunks);
    row.with("action", step.action.name()).with("count", step.count())
}

fn row(
    text: impl ToString,
    place: Option<&(DimensionId, Layer)>,
    files: &BTreeSet<PathBuf>,
    chunks: &[ChunkPos],
) -> Row {
    let text = text.to_string();
    let middle = chunks.first().map(|it| BlockPos::new(it.x * 16 + 8, 64, it.z * 16 + 8));
    Row::new(format!("  {text}"))
        .with("message", text)
        .with("dimension", place.map(|(dimension, _)| dimension))
        .with("layer", place.map(|(_, layer)| layer.folder()))
        .with("files", Vec::from_iter(files))
        .with("chunks", &chunks[..chunks.len().min(MOST_CHUNKS)])
        .with("position", middle)
}
