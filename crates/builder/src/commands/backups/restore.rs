//! Comparing with a backup, and restoring from one.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use chunkwright_edit::{Including, Selection};
use chunkwright_geom::{Bounds, Shape};
use chunkwright_upkeep::backup::{
    self, BlockDifference, ChunkDifference, ChunkStatus, Differences, RestoreOptions, Restored,
    SourceWorld,
};
use serde_json::json;

use super::import::with_renewed_uuids;
use super::source::{name_or_path, open_backup};
use crate::commands::shared::{Chosen, chosen, selection, whole_dimension};
use crate::context::Context;
use crate::error::Result;
use crate::language::Command;
use crate::language::args::{Args, flag, optional, switch};
use crate::language::kind;
use crate::reply::grouped;
use crate::selections::Draft;
use crate::{Name, Reply, Row, ToJson, counted};

/// How many chunks, and how many kinds of block, the text of `//diff` names.
const SHOWN: usize = 10;

fn backup() -> Args<Option<String>> {
    let about =
        "A backup's name, or in the shell any folder or zip. If left out, that of `/snapshot`";
    optional("backup", name_or_path(), about)
}

pub(super) fn restore() -> Command {
    let entities = switch("-e", "Replace the entities with the backup's");
    let biomes = switch("-b", "Restore the biomes too");
    let mask = flag("-m", "mask", kind::mask(), "Restore only where the backup's block matches");
    Command::named("//restore|/restore", "server.backups.restore")
        .summary("Puts the selected blocks back as a backup has them.")
        .edits()
        .example(&["/backup", "//set glass", "//restore -m stone"])
        .runs(
            (backup(), entities, biomes, mask, selection()),
            |cx, (typed, entities, biomes, mask, selection)| {
                let mut source = open_backup(cx, typed.as_deref())?;
                // A sandbox and the global mask both work block by block.
                let whole_chunks = cx.sandbox.is_none() && cx.session.restrictions.mask.is_none();
                let including = Including { entities, biomes };
                let options = RestoreOptions { including, mask, whole_chunks };
                let mut restored = Restored::default();
                let reply = cx.edit(|edit| {
                    restored = backup::restore(edit, &mut source, &selection, &options)?;
                    Ok(())
                })?;
                Ok(restore_reply(reply, &source, &restored))
            },
        )
}

fn restore_reply(mut reply: Reply, source: &SourceWorld, restored: &Restored) -> Reply {
    let Restored { whole_chunks, lacking, renewed_uuids, ref unusable, .. } = *restored;
    reply = reply.after(format!("Restored from {}.", source.path().display()));
    if reply.skipped.is_some_and(|skipped| skipped.ungenerated > 0) {
        reply.message += " A missing chunk comes back only if all of it is selected.";
    }
    if lacking > 0 {
        reply.message += &format!(" Skipped {} that the backup lacks.", counted(lacking, "chunk"));
    }
    reply.warnings.extend(unusable.warnings());
    with_renewed_uuids(Reply { chunks: Some(whole_chunks), ..reply }, renewed_uuids)
        .with("path", source.path())
        .with("lacking", lacking)
        .with("unusable", unusable.count())
}

pub(super) fn diff() -> Command {
    let mould =
        optional("mould", kind::selection_name(), "Keep what differs as a mould of this name");
    Command::named("//diff", "server.backups.diff")
        .in_sandbox()
        .summary("Counts the selected blocks that differ from a backup, or with no selection all.")
        .example(&["/backup", "//set glass", "//diff", "//diff latest griefed"])
        .runs((backup(), mould, chosen()), |cx, (typed, name, chosen)| {
            let (selection, mut source) =
                (selected(cx, &chosen)?, open_backup(cx, typed.as_deref())?);
            let here = (cx.editor.world(), &cx.session.place.dimension);
            let mut found =
                backup::diff(here, &mut source, &selection, name.is_some(), cx.progress)?;
            let reply = diff_reply(cx, &source, &found);
            let Some((name, mould)) = name.zip(found.mould.take()) else { return Ok(reply) };
            let size = mould.count();
            let kept = cx.session.selections.put(name, Draft::Mould(Arc::new(mould)));
            Ok(reply.line(kept.message).with("selected", size))
        })
}

/// The selection, or the whole dimension if the builder has made none.
fn selected(cx: &Context<'_>, chosen: &Chosen) -> Result<Selection> {
    if chosen.name == Name::default_selection() && cx.session.selections.get(&chosen.name).is_err()
    {
        return Ok(whole_dimension(cx)?.into());
    }
    chosen.selection(cx)
}

fn diff_reply(cx: &Context<'_>, source: &SourceWorld, found: &Differences) -> Reply {
    let mut chunks = found.chunks.clone();
    chunks.sort_by_key(|it| Reverse(it.blocks));
    let blocks: u64 = chunks.iter().map(|it| u64::from(it.blocks)).sum();
    let count = |status| chunks.iter().filter(|it| it.status == status).count() as u64;
    let changed = counted(count(ChunkStatus::Changed), "chunk");
    let summary = match blocks {
        0 => "no block differs in the chunks that both have".to_owned(),
        1 => format!("1 block in {changed} differs"),
        _ => format!("{} in {changed} differ", counted(blocks, "block")),
    };
    let mut message = format!("Compared with {}: {summary}.", source.path().display());
    let others = [ChunkStatus::Added, ChunkStatus::Removed, ChunkStatus::Unreadable];
    for status in others.into_iter().filter(|&status| count(status) > 0) {
        message += &format!(" Chunks {}: {}.", words(status).1, grouped(count(status)));
    }
    let mut reply = Reply {
        count: Some(blocks.into()),
        chunks: Some(chunks.len() as u64),
        bounds: chunks.iter().filter_map(|it| it.bounds).reduce(Bounds::union),
        warnings: found.unusable.warnings().collect(),
        ..Reply::new(message)
    };
    if blocks > 0 {
        reply = reply
            .line(format!("The backup has there: {}.", commonest(&found.blocks, |it| it.in_backup)))
            .line(format!("The world has there: {}.", commonest(&found.blocks, |it| it.in_world)));
    }
    reply = reply.listing_part(chunks.iter().map(|it| row(cx, it)), 0..SHOWN);
    if chunks.len() > SHOWN {
        reply = reply.line(format!("  and {} more", grouped((chunks.len() - SHOWN) as u64)));
    }
    let block = |it: &BlockDifference| json!({"block": it.kind.to_json(), "in_world": it.in_world, "in_backup": it.in_backup});
    let statuses = [ChunkStatus::Changed].into_iter().chain(others);
    let statuses = BTreeMap::from_iter(statuses.map(|status| (words(status).0, count(status))));
    reply
        .with("path", source.path())
        .with("statuses", statuses)
        .with("blocks", Vec::from_iter(found.blocks.iter().map(block)))
}

fn commonest(blocks: &[BlockDifference], count: fn(&BlockDifference) -> u64) -> String {
    let mut blocks = Vec::from_iter(blocks.iter().filter(|it| count(it) > 0));
    blocks.sort_by_key(|it| Reverse(count(it)));
    let named = blocks.iter().take(SHOWN).map(|it| format!("{} {}", grouped(count(it)), it.kind));
    Vec::from_iter(named.chain((blocks.len() > SHOWN).then(|| "and others".into()))).join(", ")
}

fn row(cx: &Context<'_>, difference: &ChunkDifference) -> Row {
    let ChunkDifference { chunk, status, blocks, bounds } = *difference;
    let (key, phrase) = words(status);
    let what = if blocks > 0 { counted(blocks, "block") } else { phrase.into() };
    let middle = chunk.section(0).origin().offset(8, cx.session.place.position.y, 8);
    Row::new(format!("  chunk {chunk}: {what}"))
        .with("chunk", chunk)
        .with("status", key)
        .with("count", blocks)
        .with("bounds", bounds)
        .with("position", bounds.map_or(middle, |it| it.max))
}

/// A status in JSON, and in a sentence.
fn words(status: ChunkStatus) -> (&'static str, &'static str) {
    match status {
        ChunkStatus::Changed => ("changed", "changed"),
        ChunkStatus::Added => ("added", "only in the world"),
        ChunkStatus::Removed => ("removed", "only in the backup"),
        ChunkStatus::Unreadable => ("unreadable", "not comparable"),
    }
}
