//! `//chunks prune`.

use std::collections::BTreeMap;
use std::time::Duration;

use bytesize::ByteSize;
use chunkwright_chunk::Layer;
use chunkwright_edit::{Error as EditError, Job, Selection, stored_chunks};
use chunkwright_geom::{Bounds, ChunkSet, Seed};
use chunkwright_terrain::Landscape;
use chunkwright_upkeep::level::read_player;
use chunkwright_upkeep::prune::{Protection, PruneOptions, PrunePlan, Reason, plan};
use chunkwright_upkeep::query::{ChunkList, Usage, parse_duration, usage};
use chunkwright_world::{DimensionId, World};

use super::chunk_selection::{file_name, inside, read_list, store};
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::args::{Args, Signature, flag, switch};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};
use crate::reply::{counted, grouped};
use crate::{Reply, Row};

const OTHER_EDITORS: &str = "another editor's work may go unseen where it used only natural \
    blocks; protect such chunks with --keep";

/// Boxes, each in its dimension.
pub type Areas = Vec<(DimensionId, Bounds)>;

/// The command that prunes. `arenas` tells where the arenas lie, which this crate does not know.
pub fn pruning_group(arenas: fn(&Context<'_>) -> Result<Areas>) -> Group {
    let no_words: Args<()> = ().into_args();
    let arenas = no_words.then(move |cx, ()| arenas(cx));
    let prune = Command::named("//chunks prune", "server.chunks.prune")
        .summary(
            "Deletes the dimension's chunks where players have spent hardly any time, and that \
             nothing protects. The game generates them anew.",
        )
        .edits()
        .never_in_sandbox()
        .example(&["//chunks prune --margin 0"])
        .runs((rules(), mode(), arenas), |cx, (rules, mode, arenas)| {
            prune(cx, &rules, mode, &arenas)
        });
    Group { title: "Pruning", commands: vec![prune] }
}

/// Where to prune, and what to keep.
struct Rules {
    inhabited: Option<Duration>,
    margin: u32,
    keep: ChunkList,
    inside: Option<Selection>,
    everywhere: bool,
}

/// What to do with the chunks that can go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Delete,
    DeleteWithoutUndo,
    Select,
}

/// One dimension's share of the work.
struct Part {
    dimension: DimensionId,
    plan: PrunePlan,
    after: Usage,
}

fn rules() -> Args<Rules> {
    let time = Kind::word(Hint::Word, |word| Ok(parse_duration(word.text)?));
    let about = "Keep chunks where players have spent longer; if left out, `30s`";
    let inhabited = flag("--inhabited", "time", time, about);
    let about = "Keep this many chunks around what is kept; if left out, 2";
    let margin = flag("--margin", "n", kind::number(0..=1024), about);
    let keep = flag("--keep", "file", file_name(), "Keep the chunks that this CSV file lists");
    let everywhere = switch("--everywhere", "Prune every dimension");
    let args = (inhabited, margin, keep, inside(), everywhere).into_args();
    args.then(|cx, (inhabited, margin, keep, inside, everywhere)| {
        if everywhere && inside.is_some() {
            return Err(CommandError::new("give `--inside` or `--everywhere`, not both"));
        }
        let keep = keep.map(|name| read_list(cx, &name)).transpose()?.unwrap_or_default();
        let margin = margin.unwrap_or(PruneOptions::MARGIN);
        Ok(Rules { inhabited, margin, keep, inside, everywhere })
    })
}

fn mode() -> Args<Mode> {
    let select = switch("--select", "Delete nothing, and select the chunks that would go");
    let forget = switch("--forget", "Store no undo, which frees the disk at once");
    let yes = switch("--yes", "Confirms `--forget`");
    (select, forget, yes).into_args().then(|_, flags| match flags {
        (true, true, _) => Err(CommandError::new("give `--select` or `--forget`, not both")),
        (true, false, _) => Ok(Mode::Select),
        (false, false, _) => Ok(Mode::Delete),
        (false, true, true) => Ok(Mode::DeleteWithoutUndo),
        (false, true, false) => Err(CommandError::new("`--forget` deletes chunks for good")
            .help("see what would go with `--select`, and then confirm with `--forget --yes`")),
    })
}

fn prune(cx: &mut Context<'_>, rules: &Rules, mode: Mode, arenas: &Areas) -> Result<Reply> {
    let (world, here) = (cx.editor.world(), cx.session.place.dimension.clone());
    check_players(world)?;
    let (mut parts, mut warnings) = (Vec::new(), Vec::new());
    for dimension in world.dimensions().iter().map(|it| &it.id) {
        if rules.everywhere || *dimension == here {
            let plan = plan_for(cx, dimension, rules, arenas, &mut warnings)?;
            parts.push(Part { dimension: dimension.clone(), after: plan.before, plan });
        }
    }
    let mut reply = match mode {
        Mode::Delete => delete(cx, &parts)?,
        Mode::DeleteWithoutUndo => delete_without_undo(cx, &parts)?,
        Mode::Select => {
            let part = parts.iter().find(|part| part.dimension == here);
            let chunks = part.map(|part| part.plan.delete.clone()).unwrap_or_default();
            store(cx, cx.session.selections.current.clone(), chunks)?
        }
    };
    for Part { dimension, plan, after } in &mut parts {
        let mut remaining = stored_chunks(world, dimension, Layer::Terrain)?;
        if mode == Mode::Select {
            remaining.subtract(&plan.delete);
        }
        // The work is done, so this must not be cancelled.
        *after = usage(world, dimension, &remaining, &Default::default())?;
    }
    warnings.sort();
    warnings.dedup();
    warnings.extend(parts.iter().any(|it| it.deleted() > 0).then(|| OTHER_EDITORS.to_owned()));
    reply.warnings.extend(warnings);
    Ok(describe(cx, reply, &parts, mode))
}

/// Refuses a world with a player whose file cannot be read, since their chunks could be any.
fn check_players(world: &World) -> Result<()> {
    for file in world.folder().players()? {
        if let Err(error) = read_player(world, &file) {
            let message = format!("it is not known which chunks to keep for a player: {error}");
            return Err(CommandError::new(message).help(
                "replace that file with its `.dat_old` or a backup, or move it out of the world",
            ));
        }
    }
    Ok(())
}

fn plan_for(
    cx: &Context<'_>,
    dimension: &DimensionId,
    rules: &Rules,
    arenas: &Areas,
    warnings: &mut Vec<String>,
) -> Result<PrunePlan> {
    let world = cx.editor.world();
    let touched = |area: &Selection| -> Result<ChunkSet> {
        Ok(area.stored_chunks(world, dimension, cx.progress)?.all)
    };
    let terrain = Landscape::of(world)?.map(|landscape| landscape.terrain());
    let mut protection = Protection::of(cx.editor, dimension, terrain, cx.progress)?;
    let existing = stored_chunks(world, dimension, Layer::Terrain)?;
    protection.add(Reason::Listed, &rules.keep.clone().resolve(&existing));
    for (_, Bounds { min, max }) in arenas.iter().filter(|(within, _)| within == dimension) {
        protection.add(Reason::Arena, &ChunkSet::rectangle(min.chunk(), max.chunk())?);
    }
    warnings.append(&mut protection.warnings);
    let within = rules.inside.as_ref().map(touched).transpose()?;
    let options =
        PruneOptions { inhabited: rules.inhabited, margin: rules.margin, within: within.as_ref() };
    Ok(plan((world, dimension), &protection, options, cx.progress)?)
}

/// Deletes in all dimensions as one edit.
fn delete(cx: &mut Context<'_>, parts: &[Part]) -> Result<Reply> {
    let outcome = cx.edit_with_files(|cx, edit| {
        for part in parts.iter().filter(|part| !part.plan.delete.is_empty()) {
            edit.in_dimension(&part.dimension, |edit| {
                edit.delete_chunks(&part.plan.delete).map(drop)
            })?;
            // The chunks are locked by now, so no later edit can slip in.
            part.check_unedited(cx)?;
        }
        Ok(())
    })?;
    Ok(Reply {
        entry: outcome.entry,
        warnings: outcome.warnings,
        needs_save: true,
        ..Reply::default()
    })
}

fn delete_without_undo(cx: &Context<'_>, parts: &[Part]) -> Result<Reply> {
    for part in parts.iter().filter(|part| !part.plan.delete.is_empty()) {
        if cx.restrictions().zones.is_some() && !cx.editor.zones().is_open(&part.dimension) {
            return Err(EditError::OutsideZones.into());
        }
    }
    for part in parts.iter().filter(|part| !part.plan.delete.is_empty()) {
        part.check_unedited(cx)?;
        let job = Job { dimension: &part.dimension, ..cx.job(Seed::default()) };
        cx.editor.delete_without_undo(&job, &part.plan.delete)?;
    }
    Ok(Reply::default())
}

impl Part {
    /// Fails if another builder has edited a chunk since the plan chose to delete it.
    fn check_unedited(&self, cx: &Context<'_>) -> Result<()> {
        let mut edited = cx.editor.edited_chunks(&self.dimension)?;
        edited.intersect(&self.plan.delete);
        let Some(chunk) = edited.iter().next() else { return Ok(()) };
        let message = format!("chunk {chunk} of {} was edited while pruning", self.dimension);
        Err(CommandError::new(message).help("prune again").of_kind(ErrorKind::Busy))
    }

    fn deleted(&self) -> u64 {
        self.plan.before.chunks.saturating_sub(self.after.chunks)
    }

    fn row(&self) -> Row {
        let (Self { dimension, plan: PrunePlan { before, kept, .. }, after }, deleted) =
            (self, self.deleted());
        let text = format!("  {dimension}: {}", before_and_after(*before, *after));
        Row::new(text)
            .with("dimension", dimension)
            .with("chunks", deleted)
            .with("chunks_before", before.chunks)
            .with("chunks_after", after.chunks)
            .with("bytes_before", before.bytes)
            .with("bytes_after", after.bytes)
            .with("kept", by_key(kept))
    }
}

fn describe(cx: &Context<'_>, reply: Reply, parts: &[Part], mode: Mode) -> Reply {
    let total = |of: fn(&Part) -> Usage| Usage {
        chunks: parts.iter().map(|part| of(part).chunks).sum(),
        bytes: parts.iter().map(|part| of(part).bytes).sum(),
    };
    let (before, after) = (total(|part| part.plan.before), total(|part| part.after));
    let deleted = parts.iter().map(Part::deleted).sum::<u64>();
    let mut kept = BTreeMap::<Reason, u64>::new();
    for (&reason, count) in parts.iter().flat_map(|part| &part.plan.kept) {
        *kept.entry(reason).or_default() += count;
    }
    let verb = match mode {
        Mode::Select => "Would delete",
        _ => cx.unless_dry_run("Deleted", "Would delete"),
    };
    let title =
        format!("{verb} {}: {}.", counted(deleted, "chunk"), before_and_after(before, after));
    let mut reply = Reply { message: title, chunks: Some(deleted), ..reply }
        .listing(parts.iter().filter(|part| part.plan.before.chunks > 0).map(Part::row));
    if !kept.is_empty() {
        reply = reply.line("Kept:");
    }
    for (reason, &count) in &kept {
        reply = reply.line(format!("  {} {}", grouped(count), reason.phrase()));
    }
    let planned = parts.iter().map(|part| part.plan.delete.len()).sum::<u64>();
    if let skipped @ 1.. = planned.saturating_sub(deleted) {
        reply = reply.line(format!("Skipped {} outside your zones.", counted(skipped, "chunk")));
    }
    if mode == Mode::Delete && deleted > 0 {
        reply = reply.line(format!(
            "The history {} the deleted chunks for `//undo`, so the disk is not freed until \
             `//clearhistory`. `--forget` stores no undo.",
            cx.unless_dry_run("holds", "would hold")
        ));
    }
    reply
        .with("chunks_before", before.chunks)
        .with("chunks_after", after.chunks)
        .with("bytes_before", before.bytes)
        .with("bytes_after", after.bytes)
        .with("kept", by_key(&kept))
}

fn before_and_after(before: Usage, after: Usage) -> String {
    let side = |it: Usage| format!("{} ({})", counted(it.chunks, "chunk"), ByteSize(it.bytes));
    format!("{} before, {} after", side(before), side(after))
}

fn by_key(kept: &BTreeMap<Reason, u64>) -> BTreeMap<&'static str, u64> {
    kept.iter().map(|(reason, &count)| (reason.key(), count)).collect()
}
