//! Copying whole chunks from another world.

use chunkwright_geom::{Bounds, COORDINATE_LIMIT, ChunkPos, ChunkSet, Height};
use chunkwright_upkeep::backup::{self, ImportOptions, ImportPlan, Imported, SourceWorld};
use chunkwright_world::DimensionId;

use super::open_source;
use super::source::name_or_path;
use crate::commands::shared::selection;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::Command;
use crate::language::args::{Args, flag, required, switch};
use crate::language::kind::{self, Hint, Kind};
use crate::reply::entities;
use crate::{Reply, Row, counted};

/// From one edge of the world to the other, in chunks.
const LONGEST_OFFSET: i32 = COORDINATE_LIMIT / 8;

fn world() -> Args<String> {
    required("world", name_or_path(), "A backup's name, or in the shell any world's folder or zip")
}

fn from_dimension() -> Args<DimensionId> {
    flag(
        "--from-dimension",
        "dimension",
        kind::dimension(),
        "The other world's dimension, if not the same",
    )
    .then(|cx, given| Ok(given.unwrap_or_else(|| cx.session.place.dimension.clone())))
}

fn offset() -> Args<ChunkPos> {
    let kind = Kind::word(Hint::Word, |word| {
        let is_in_range = |number: &i32| (-LONGEST_OFFSET..=LONGEST_OFFSET).contains(number);
        let number = |text: &str| text.trim().parse().ok().filter(is_in_range);
        let read = |(x, z)| Some(ChunkPos::new(number(x)?, number(z)?));
        word.text.split_once(',').and_then(read).ok_or_else(|| {
            word.error(format!("`{}` is not an offset in chunks", word.text))
                .help(format!("write two whole numbers within {LONGEST_OFFSET}, such as `32,-5`"))
        })
    });
    flag("--offset", "cx,cz", kind, "How many chunks further on each chunk lands")
        .then(|_, given| Ok(given.unwrap_or(ChunkPos::new(0, 0))))
}

pub(super) fn import() -> Command {
    let overwrite = switch("--overwrite", "Replace the chunks that exist too");
    let blend = switch("--blend", "Have the game blend new land into these chunks");
    Command::named("//chunks import", "server.chunks.import")
        .summary("Fills the selection's missing chunks from another world.")
        .edits()
        .never_in_sandbox()
        .example(&["/backup", "//chunks import latest --offset 1,0 --overwrite"])
        .runs(
            (world(), from_dimension(), offset(), overwrite, blend, selection()),
            |cx, (typed, dimension, offset, overwrite, blend, selection)| {
                let mut source = open_source(cx, &typed)?;
                let options = ImportOptions { dimension, offset, overwrite, blend };
                let here = (cx.editor.world(), &cx.session.place.dimension);
                let plan = ImportPlan::new(here, &source, &selection, &options, cx.progress)?;
                if plan.landing.is_empty() {
                    return Err(nothing_lands(&source, &options)?);
                }
                let (chunks, mut imported) = (plan.chunks(&options), Imported::default());
                let reply = cx.edit(|edit| {
                    imported = backup::import(edit, &mut source, &chunks, &options)?;
                    Ok(())
                })?;
                let reply = import_reply(cx, reply, (&plan, &chunks), &imported)?;
                Ok(reply.with("path", source.path()))
            },
        )
}

fn nothing_lands(source: &SourceWorld, options: &ImportOptions) -> Result<CommandError> {
    let ImportOptions { dimension, offset, .. } = options;
    let path = source.path().display();
    Ok(match source.chunks(dimension)?.shifted(offset.x, offset.z).corners() {
        Some([min, max]) => CommandError::new(format!("no chunk of {path} lands in the selection"))
            .help(format!("they land from chunk {min} to {max}, and `//sel world` selects all")),
        None => CommandError::new(format!("{path} has no chunk in {dimension}")),
    })
}

fn import_reply(
    cx: &Context<'_>,
    reply: Reply,
    (plan, chunks): (&ImportPlan, &ChunkSet),
    Imported { replaced, renewed_uuids, unusable }: &Imported,
) -> Result<Reply> {
    let kept = plan.landing.len() - chunks.len();
    let mut message = format!("Imported {}.", counted(replaced.chunks, "chunk"));
    let unchanged =
        chunks.len().saturating_sub(replaced.chunks + replaced.outside_zones + unusable.count());
    let skipped = [
        (kept, "Kept", "that the world has; `--overwrite` replaces those"),
        (unchanged, "Left", "unchanged"),
        (replaced.outside_zones, "Skipped", "not wholly in your zones"),
        (unusable.count(), "Skipped", "that cannot be read"),
    ];
    for (count, verb, why) in skipped.into_iter().filter(|&(count, ..)| count > 0) {
        message += &format!(" {verb} {} {why}.", counted(count, "chunk"));
    }
    let bounds = bounds_of(chunks, cx.height()?).filter(|_| replaced.chunks > 0);
    let mut reply = Reply { message, chunks: Some(replaced.chunks), bounds, ..reply };
    reply.warnings.extend(unusable.warnings());
    let mut partly = plan.partly.clone();
    partly.intersect(chunks);
    partly.intersect(&plan.occupied);
    if !partly.is_empty() {
        let partly = counted(partly.len(), "chunk");
        reply.warnings.push(format!("{partly} only partly selected, and replaced whole"));
    }
    Ok(with_renewed_uuids(reply, *renewed_uuids)
        .with("kept", kept)
        .with("unchanged", unchanged)
        .with("outside_zones", replaced.outside_zones)
        .with("unusable", unusable.count()))
}

pub(super) fn with_renewed_uuids(mut reply: Reply, count: u64) -> Reply {
    if count > 0 {
        reply.message += &format!(" Gave {} a new UUID.", entities(count));
    }
    reply.with("renewed_uuids", count)
}

pub(super) fn source_chunks() -> Command {
    Command::named("//chunks source", "server.chunks.import")
        .in_sandbox()
        .summary("Says which chunks another world has, from the headers of its region files.")
        .example(&["/backup", "//chunks source latest"])
        .runs((world(), from_dimension()), |cx, (typed, dimension)| {
            cx.progress.check()?;
            let source = open_source(cx, &typed)?;
            source.dimension(&dimension)?;
            let (chunks, path) = (source.chunks(&dimension)?, source.path());
            let count = counted(chunks.len(), "chunk");
            let span = chunks.corners().map(|[min, max]| format!(", from chunk {min} to {max}"));
            let message = format!(
                "{} has {count} in {dimension}{}.",
                path.display(),
                span.unwrap_or_default()
            );
            let bounds = bounds_of(&chunks, cx.height()?);
            let rows = Some(chunks.iter().map(|it| Row::new("").with("chunk", it)).collect());
            let reply = Reply { chunks: Some(chunks.len()), bounds, rows, ..Reply::new(message) };
            let version = source.world().folder().level().map(|level| level.version);
            Ok(reply
                .with("path", path)
                .with("dimension", dimension)
                .with("corners", chunks.corners())
                .with("version", version))
        })
}

fn bounds_of(chunks: &ChunkSet, height: Height) -> Option<Bounds> {
    chunks.corners().map(|[min, max]| min.bounds(height).union(max.bounds(height)))
}
