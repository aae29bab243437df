//! Commands that make a selection out of others, or out of what a player does.

use std::sync::Arc;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_edit::operations::{FLOOD_LIMIT, connected};
use chunkwright_edit::{Filtered, Mask, Selection};
use chunkwright_geom::{BlockPos, Bounds, Mould, Shape};
use chunkwright_world::{ChunkCache, Progress, View};

use super::shared::shell;
use crate::access::Needs;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, flag, located, optional, required};
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::language::{Command, Group};
use crate::selections::Draft;
use crate::{Activity, Name, Recording, Reply};

pub(super) fn group() -> Group {
    Group {
        title: "Moulds",
        commands: vec![filter(), union(), flood(), walk(), interact(), stop()],
    }
}

fn filter() -> Command {
    let source = located(required("source", finished(), "The selection to choose from"));
    let only = flag("--only", "mask", kind::mask(), "Keep only the blocks that match");
    let except = flag("--except", "mask", kind::mask(), "Leave out the blocks that match");
    let inside = flag("--inside", "selection", finished(), "Keep only the blocks in it");
    let outside = flag("--outside", "selection", finished(), "Leave out the blocks in it");
    Command::named("//mould|//mold filter", "selection.mould")
        .in_sandbox()
        .summary("Makes a mould of the blocks of a selection that pass every test given.")
        .example(&["//mould filter rock default --only stone", "//set tuff --sel rock"])
        .runs(
            (new_name(), source, only, except, inside, outside, shell()),
            |cx, (name, (source, words), only, except, inside, outside, shell)| {
                let (source, mut mould) = (shell.of(source)?, Mould::new());
                let mut warnings = Vec::new();
                let masks =
                    Vec::from_iter(only.into_iter().chain(except.map(|it| Mask::Not(it.into()))));
                if masks.is_empty() {
                    unite(&mut mould, &*source, cx.progress).map_err(|error| error.at(words))?;
                } else {
                    Filtered { mould, warnings, .. } = cx.filter(&source, &Mask::AllOf(masks))?;
                }
                if let Some(shape) = inside {
                    mould.try_retain(|at| cx.progress.check().map(|()| shape.mask(at)))?;
                }
                if let Some(shape) = outside {
                    mould.try_retain(|at| cx.progress.check().map(|()| !shape.mask(at)))?;
                }
                Ok(Reply { warnings, ..keep(cx, name, mould) })
            },
        )
}

fn union() -> Command {
    let parts = located(required("selections", kind::repeated(finished()), "One or more names"));
    Command::named("//mould|//mold union", "selection.mould")
        .summary("Makes a mould of the blocks of several selections.")
        .example(&["//ellipsoid 6 --sel dome", "//mould union hall default dome"])
        .runs((new_name(), parts, shell()), |cx, (name, (parts, words), shell)| {
            let mut mould = Mould::new();
            for part in parts {
                let united = unite(&mut mould, &*shell.of(part)?, cx.progress);
                united.map_err(|error| error.at(words.clone()))?;
            }
            Ok(keep(cx, name, mould))
        })
}

fn flood() -> Command {
    let position = required("position", kind::position(), "The block to start from");
    let mask = optional("mask", kind::mask(), "Which blocks count; if left out, those of its kind");
    let radius = kind::number(1..=FLOOD_LIMIT);
    let radius = flag("--radius", "n", radius, "How far it may reach along each axis, up to 512");
    Command::named("//mould|//mold flood", "selection.mould")
        .in_sandbox()
        .summary(
            "Makes a mould of a block and all like it that are connected to it by their faces.",
        )
        .example(&["//mould flood rock 0,-58,0", "//set tuff --sel rock"])
        .runs((new_name(), position, mask, radius), |cx, (name, start, mask, radius)| {
            let block = block_at(cx, start)?;
            let alike = || DataVersion::NEWEST.release().parse(block.kind().name());
            let mask = mask.map_or_else(|| alike().map(|kind| Mask::Blocks(vec![kind])), Ok)?;
            let (seed, radius) = (cx.session.draw_seed(), radius.unwrap_or(FLOOD_LIMIT));
            let mould = connected(cx.editor.world(), &cx.job(seed), start, radius, &mask)?;
            let Some(bounds) = mould.bounds() else {
                let message = format!("the block at {start} is {block}, which the mask leaves out");
                return Err(CommandError::new(message));
            };
            let inner = Bounds::new(start, start).grown(radius as i32 - 1);
            let is_cut_off = bounds.union(inner) != inner;
            let mut reply = keep(cx, name, mould).with("cut_off", is_cut_off);
            reply.warnings.extend(is_cut_off.then(|| {
                format!("the flood stopped at its radius of {radius}, and more may be connected")
            }));
            Ok(reply)
        })
}

fn block_at(cx: &Context<'_>, pos: BlockPos) -> Result<BlockState> {
    let chunks = ChunkCache::new(cx.editor.world(), &cx.session.place.dimension)?;
    let block = chunks.view().block(pos)?;
    block.ok_or_else(|| {
        CommandError::new(format!("there is no block at {pos}"))
            .help("it lies above or below the world, or in a chunk that is missing or damaged")
    })
}

fn walk() -> Command {
    Command::named("//mould|//mold walk", "selection.mould")
        .only(Needs::Hand)
        .summary("Starts a mould of every block that your body touches.")
        .example(&["//mould walk tunnel", "//mould stop"])
        .runs(recorded_name(), |cx, name| record(cx, name, Activity::Walking))
}

fn interact() -> Command {
    Command::named("//mould|//mold interact", "selection.mould")
        .only(Needs::Hand)
        .summary("Starts a mould of every block that you break or place by hand.")
        .example(&["//mould interact hut", "//mould stop"])
        .runs(recorded_name(), |cx, name| record(cx, name, Activity::Interacting))
}

fn stop() -> Command {
    Command::named("//mould|//mold stop", "selection.mould")
        .only(Needs::Hand)
        .summary("Ends `//mould walk` or `//mould interact`.")
        .example(&["//mould walk tunnel", "//mould stop"])
        .runs((), |cx, ()| {
            let Recording { name, .. } = cx.session.recording.take().ok_or_else(|| {
                CommandError::new("no mould is being recorded")
                    .help("start one with `//mould walk` or `//mould interact`")
            })?;
            let draft = cx.session.selections.get(&name)?;
            Ok(draft.reply(&name, format!("Stopped. Selection {name}: {draft}.")))
        })
}

fn record(cx: &mut Context<'_>, name: Name, activity: Activity) -> Result<Reply> {
    if let Some(Recording { name, .. }) = &cx.session.recording {
        return Err(CommandError::new(format!("the mould `{name}` is still being recorded"))
            .help("end that with `//mould stop`"));
    }
    let blocks = match activity {
        Activity::Walking => "touch",
        Activity::Interacting => "break or place",
    };
    let message = format!(
        "Selection {name} is now a mould of the blocks that you {blocks}, until `//mould stop`."
    );
    let reply = cx.session.selections.put(name.clone(), Draft::Mould(Arc::default()));
    cx.session.recording = Some(Recording::new(name, activity, cx.session.place.dimension.clone()));
    Ok(Reply { message, ..reply })
}

fn recorded_name() -> Args<Name> {
    optional(
        "name",
        kind::selection_name(),
        "The mould's name; if left out, the current selection's",
    )
    .then(|cx, name| Ok(name.unwrap_or_else(|| cx.session.selections.current.clone())))
}

/// Adds the blocks of a shape to a mould, unless the command is cancelled.
pub(super) fn unite(mould: &mut Mould, shape: &dyn Shape, progress: &Progress) -> Result<()> {
    let Some(bounds) = shape.bounds() else { return Ok(()) };
    mould.try_unite(shape, bounds, || Ok(progress.check()?))
}

fn keep(cx: &mut Context<'_>, name: Name, mould: Mould) -> Reply {
    cx.session.selections.put(name, Draft::Mould(Arc::new(mould)))
}

fn new_name() -> Args<Name> {
    required("new", kind::selection_name(), "The mould's name")
}

/// The name of a finished selection.
fn finished() -> Kind<Selection> {
    Kind::late(Hint::Custom(Domain::Selection), |words| {
        let name: Name = words.next_word().text.parse()?;
        Ok(Box::new(move |cx| cx.session.selections.finished(&name)))
    })
}
