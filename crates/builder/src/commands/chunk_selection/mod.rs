//! Commands that select and list whole chunks.

mod files;
mod listing;
mod report;
mod target;

use chunkwright_geom::ChunkSet;

pub(super) use self::files::{file_name, read_list};
use self::report::report;
pub(super) use self::report::store;
pub(super) use self::target::inside;
use self::target::{Found, target};
use super::selected_chunks::{all_chunks, existing_chunks, touched_chunks};
use super::shared::selection_name;
use crate::context::Context;
use crate::error::Result;
use crate::language::args::required;
use crate::language::{Command, Group, kind};
use crate::{Name, Reply};

const SELECT: &str = "server.chunks.select";

pub(super) fn group() -> Group {
    let commands = vec![
        select(),
        add(),
        remove(),
        count(),
        show(),
        grow(),
        invert(),
        files::save(),
        files::load(),
        listing::list(),
        listing::list_chunks(),
        listing::chunk_info(),
    ];
    Group { title: "Selecting chunks", commands }
}

fn select() -> Command {
    Command::named("//chunks select", SELECT)
        .summary("Selects whole chunks, by a query or by their coordinates.")
        .example(&["//chunks select InhabitedTime < 1min AND !(Palette contains stone)"])
        .runs((target(), inside(), selection_name()), |cx, (target, inside, name)| {
            let Found { chunks, warnings } = target.find(cx, inside)?;
            Ok(Reply { warnings, ..store(cx, name, chunks)? })
        })
}

fn add() -> Command {
    Command::named("//chunks add", SELECT)
        .summary("Adds chunks to the selection, which becomes one of whole chunks.")
        .example(&["//chunks select 0,0", "//chunks add -2,-2..-1,-1 1,1"])
        .runs((target(), inside(), selection_name()), |cx, (target, inside, name)| {
            let is_new = cx.session.selections.get(&name).is_err();
            let mut selected = if is_new { ChunkSet::new() } else { chunks_of(cx, &name)? };
            let Found { chunks, warnings } = target.find(cx, inside)?;
            selected.unite(&chunks);
            Ok(Reply { warnings, ..store(cx, name, selected)? })
        })
}

fn remove() -> Command {
    Command::named("//chunks remove", SELECT)
        .summary("Takes chunks out of the selection. The world stays as it is.")
        .example(&["//chunks select -2,-2..1,1", "//chunks remove Edited"])
        .runs((target(), inside(), selection_name()), |cx, (target, inside, name)| {
            let mut selected = chunks_of(cx, &name)?;
            let Found { chunks, warnings } = target.find_among(cx, selected.clone(), inside)?;
            selected.subtract(&chunks);
            Ok(Reply { warnings, ..store(cx, name, selected)? })
        })
}

fn count() -> Command {
    Command::named("//chunks count", SELECT)
        .summary("Counts and measures the chunks that match, and leaves the selection as it is.")
        .example(&["//chunks count Status != full"])
        .runs((target(), inside()), |cx, (target, inside)| {
            let Found { chunks, warnings } = target.find(cx, inside)?;
            let reply = report(cx, "Counted", &chunks)?;
            Ok(Reply { warnings, count: Some(chunks.len().into()), ..reply })
        })
}

fn show() -> Command {
    Command::named("//chunks show", SELECT)
        .summary("Counts and measures the chunks that the selection touches.")
        .example(&["//chunks show"])
        .runs(selection_name(), |cx, name| {
            report(cx, &format!("Selection {name}:"), &chunks_of(cx, &name)?)
        })
}

fn grow() -> Command {
    let radius = required("n", kind::number(1..=1024), "How many chunks to add on each side");
    Command::named("//chunks grow", SELECT)
        .summary("Adds the chunks around the selection, whether they exist or not.")
        .example(&["//chunks select 0,0", "//chunks grow 1"])
        .runs((radius, selection_name()), |cx, (radius, name)| {
            let grown = chunks_of(cx, &name)?.grown(radius)?;
            store(cx, name, grown)
        })
}

fn invert() -> Command {
    Command::named("//chunks invert", SELECT)
        .summary("Selects the dimension's chunks that the selection does not touch.")
        .example(&["//chunks select Edited", "//chunks invert"])
        .runs(selection_name(), |cx, name| {
            let mut others = all_chunks(cx)?;
            others.subtract(&existing_chunks(cx, &cx.session.selections.finished(&name)?)?.all);
            store(cx, name, others)
        })
}

/// The chunks that a selection touches. For one as wide as the world, those that exist.
fn chunks_of(cx: &Context<'_>, name: &Name) -> Result<ChunkSet> {
    let selection = cx.session.selections.finished(name)?;
    let chunks = if selection.spans_the_world() { existing_chunks } else { touched_chunks };
    Ok(chunks(cx, &selection)?.all)
}
