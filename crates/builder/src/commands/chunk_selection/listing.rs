//! A row of facts for each chunk.

use std::cmp::Reverse;
use std::time::{Duration, UNIX_EPOCH};

use bytesize::ByteSize;
use chunkwright_geom::{BlockPos, ChunkSet, RegionPos};
use chunkwright_upkeep::query::{ChunkFacts, for_each_chunk};
use jiff::Timestamp;

use crate::commands::selected_chunks::{all_chunks, existing_chunks};
use crate::commands::shared::{Page, page, selection, selection_name, this_block};
use crate::context::Context;
use crate::error::Result;
use crate::language::args::flag;
use crate::language::{Command, kind};
use crate::local_time::local_time;
use crate::reply::{ToJson, counted, entities, grouped};
use crate::{Reply, Row};

const LIST: &str = "server.chunks.list";
/// A list stops at this many rows, unless `--top` says otherwise.
const USUAL_ROWS: usize = 10_000;
const MOST_ROWS: usize = 100_000;

/// What a list can be sorted by. `None` comes last.
type SortKey = fn(&ChunkFacts) -> Option<i64>;

/// Each key under its name in a row, and under that of the query's field.
const SORT_KEYS: &[(&str, SortKey)] = {
    const ENTITIES: SortKey = |it| it.entities.try_into().ok();
    const BLOCK_ENTITIES: SortKey = |it| it.block_entities.try_into().ok();
    const SIZE: SortKey = |it| it.size.try_into().ok();
    const INHABITED: SortKey = |it| it.inhabited;
    const SAVED: SortKey = |it| it.saved.map(i64::from);
    const LAST_UPDATE: SortKey = |it| it.last_update;
    const VERSION: SortKey = |it| it.version.map(|version| version.0.into());
    &[
        ("entities", ENTITIES),
        ("block_entities", BLOCK_ENTITIES),
        ("size", SIZE),
        ("inhabited", INHABITED),
        ("saved", SAVED),
        ("last_update", LAST_UPDATE),
        ("version", VERSION),
        ("#Entities", ENTITIES),
        ("#TileEntities", BLOCK_ENTITIES),
        ("InhabitedTime", INHABITED),
        ("Timestamp", SAVED),
        ("LastUpdate", LAST_UPDATE),
        ("DataVersion", VERSION),
    ]
};

pub(super) fn list() -> Command {
    let about = "The highest first: `entities`, `block_entities`, `size`, `inhabited`, `saved`, \
                 `last_update` or `version`";
    let fields =
        &["entities", "block_entities", "size", "inhabited", "saved", "last_update", "version"];
    let sort = flag("--sort", "field", kind::keyword(SORT_KEYS).completed_with(fields), about);
    let top = flag("--top", "n", kind::number(1..=MOST_ROWS), "How many rows; if left out, 10,000");
    Command::named("//chunks list", LIST)
        .summary(
            "Lists the selection's chunks, or with no selection the dimension's. Sorted by \
             entities or block entities, it finds what makes a server lag.",
        )
        .example(&["//chunks list --sort entities --top 3"])
        .runs((sort, top, page(), selection_name()), |cx, (sort, top, page, name)| {
            let selections = &cx.session.selections;
            let chunks = match name == selections.current && selections.get(&name).is_err() {
                true => all_chunks(cx)?,
                false => existing_chunks(cx, &selections.finished(&name)?)?.all,
            };
            listing(cx, &chunks, sort, top.unwrap_or(USUAL_ROWS), page)
        })
}

pub(super) fn list_chunks() -> Command {
    Command::named("/listchunks", LIST)
        .summary("Lists the chunks that the selection touches.")
        .example(&["/listchunks"])
        .runs((page(), selection()), |cx, (page, selection)| {
            listing(cx, &existing_chunks(cx, &selection)?.all, None, USUAL_ROWS, page)
        })
}

pub(super) fn chunk_info() -> Command {
    Command::named("/chunkinfo", LIST)
        .summary("Describes the chunk that you stand in.")
        .example(&["/chunkinfo"])
        .runs(this_block(), |cx, position| {
            let (chunk, height) = (position.chunk(), cx.height()?);
            let RegionPos { x, z } = chunk.region();
            let (file, bounds) = (format!("r.{x}.{z}.mca"), chunk.bounds(height));
            let found = facts_of(cx, &ChunkSet::from_iter([chunk]), None, 1)?;
            let row = found.first().map(|facts| row(cx, facts));
            let message = match &row {
                Some(row) => format!("Chunk {}.\nIt lies in {file}.", row.text),
                None => format!("Chunk {chunk} does not exist. It would lie in {file}."),
            };
            let reply =
                Reply { value: Some(row.to_json()), bounds: Some(bounds), ..Reply::new(message) };
            let reply = Reply { rows: Some(Vec::from_iter(row)), ..reply };
            Ok(reply.with("chunk", chunk).with("file", file))
        })
}

fn listing(
    cx: &Context<'_>,
    chunks: &ChunkSet,
    sort: Option<SortKey>,
    top: usize,
    page: Page,
) -> Result<Reply> {
    let (facts, count) = (facts_of(cx, chunks, sort, top)?, chunks.len());
    let title = match facts.len() as u64 {
        shown if shown < count => {
            format!("The first {} of {}.", grouped(shown), counted(count, "chunk"))
        }
        _ => format!("{}.", counted(count, "chunk")),
    };
    let reply = Reply { chunks: Some(count), count: Some(count.into()), ..Reply::new(title) };
    page.list(reply, facts.iter().map(|facts| row(cx, facts)))
}

/// The facts about the first `top` chunks. At most twice as many are held at a time.
fn facts_of(
    cx: &Context<'_>,
    chunks: &ChunkSet,
    sort: Option<SortKey>,
    top: usize,
) -> Result<Vec<ChunkFacts>> {
    let (world, dimension) = (cx.editor.world(), &cx.session.place.dimension);
    let to_read = if sort.is_some() { chunks.clone() } else { chunks.iter().take(top).collect() };
    let keep_top = |facts: &mut Vec<ChunkFacts>| {
        facts.sort_by_key(|it| Reverse(sort.and_then(|key| key(it))));
        facts.truncate(top);
    };
    let (edited, mut best) = (cx.editor.edited_chunks(dimension)?, Vec::new());
    for_each_chunk(world, dimension, &to_read, &edited, cx.progress, |facts| {
        best.push(facts);
        if best.len() >= 2 * top {
            keep_top(&mut best);
        }
    })?;
    keep_top(&mut best);
    Ok(best)
}

fn row(cx: &Context<'_>, facts: &ChunkFacts) -> Row {
    let ChunkFacts { chunk, size, edited, damage, version, status, inhabited, biome, .. } = facts;
    let saved = facts.saved.and_then(|seconds| Timestamp::from_second(seconds.into()).ok());
    let block_entities = entities(facts.block_entities).replacen(' ', " block ", 1);
    let parts = [
        Some(entities(facts.entities)),
        Some(block_entities),
        Some(ByteSize(*size).to_string()),
        inhabited.map(|ticks| format!("inhabited {}", length_of_time(ticks))),
        facts
            .saved
            .map(|it| format!("saved {}", local_time(UNIX_EPOCH + Duration::from_secs(it.into())))),
        version.map(|version| version.to_string()),
        status.as_ref().filter(|it| *it != "full").map(|status| format!("status {status}")),
        biome.map(|biome| biome.to_string().replace("minecraft:", "")),
        edited.then(|| "edited".to_owned()),
        damage.clone(),
    ];
    let place = &cx.session.place;
    let centre = BlockPos::new(chunk.x * 16 + 8, place.position.y, chunk.z * 16 + 8);
    Row::new(format!("{chunk}: {}", Vec::from_iter(parts.into_iter().flatten()).join(", ")))
        .with("chunk", chunk)
        .with("dimension", &place.dimension)
        .with("position", centre)
        .with("entities", facts.entities)
        .with("block_entities", facts.block_entities)
        .with("bytes", size)
        .with("inhabited", inhabited)
        .with("saved", saved)
        .with("last_update", facts.last_update)
        .with("version", version)
        .with("data_version", version.map(|version| version.0))
        .with("status", status)
        .with("biome", biome)
        .with("edited", edited)
        .with("damage", damage)
}

/// Ticks in their two largest units, as a query takes them.
fn length_of_time(ticks: i64) -> String {
    match ticks / 20 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}min {}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}h {}min", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {}h", seconds / 86_400, seconds / 3600 % 24),
    }
}
