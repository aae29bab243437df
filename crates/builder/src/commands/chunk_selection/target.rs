//! The argument that says which chunks are meant: a query, or rectangles.

use std::ops::Range;

use chunkwright_blocks::DataVersion;
use chunkwright_command::words::Word;
use chunkwright_edit::Selection;
use chunkwright_fs::expand_home;
use chunkwright_geom::{ChunkPos, ChunkSet};
use chunkwright_upkeep::query::{
    FIELDS, Field, Matches, PlayerChunks, Query, QueryError, SetSource, forced_chunks,
};

use super::files::read_list;
use super::report::CHUNK_LIMIT;
use crate::commands::selected_chunks::all_chunks;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::Names;
use crate::language::args::{Args, flag, required};
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::reply::counted;

/// Some chunks, as they were typed.
pub(super) enum Target {
    /// These chunks, whether they exist or not.
    Rectangles(ChunkSet),
    /// The existing chunks that match. Its offsets are those of the command's line.
    Query(Query),
}

/// The chunks that a [`Target`] means.
pub(super) struct Found {
    pub chunks: ChunkSet,
    pub warnings: Vec<String>,
}

pub(super) fn target() -> Args<Target> {
    let about = "A query such as `InhabitedTime < 1min`, or chunks such as `3,4` and `0,0..9,9`";
    let kind = Kind::words(Hint::Custom(Domain::Extension(next_words)), |words| {
        read(words.line(), words.version(), words.rest())
    });
    required("chunks", kind, about)
}

/// `--inside`.
pub(in crate::commands) fn inside() -> Args<Option<Selection>> {
    flag("--inside", "selection", kind::selection_name(), "Only chunks that this selection touches")
        .then(|cx, name| name.map(|name| cx.session.selections.finished(&name)).transpose())
}

impl Target {
    /// The chunks that it means in the builder's dimension, or only those that `inside` touches.
    pub(super) fn find(self, cx: &Context<'_>, inside: Option<Selection>) -> Result<Found> {
        let among = match &self {
            Self::Rectangles(chunks) => chunks.clone(),
            Self::Query(_) => all_chunks(cx)?,
        };
        self.find_among(cx, among, inside)
    }

    /// As [`find`](Self::find), but only among these chunks.
    pub(super) fn find_among(
        self,
        cx: &Context<'_>,
        mut among: ChunkSet,
        inside: Option<Selection>,
    ) -> Result<Found> {
        if let Some(inside) = inside {
            among = inside.chunks_among(&among, cx.height()?, cx.progress)?.all;
        }
        let query = match self {
            Self::Query(query) => query,
            Self::Rectangles(mut chunks) => {
                chunks.intersect(&among);
                return Ok(Found { chunks, warnings: Vec::new() });
            }
        };
        let (existing, mut warnings) = (all_chunks(cx)?, Vec::new());
        let resolve = |source: &SetSource, words: Range<usize>| {
            resolve(cx, source, &existing, &mut warnings).map_err(|error| error.at(words))
        };
        let place = (cx.editor.world(), &cx.session.place.dimension);
        let Matches { chunks, undecided } =
            query.select(place, [&among, &existing], resolve, cx.progress)?;
        warnings.extend((undecided > 0).then(|| {
            format!(
                "left out {} for which a field of the query cannot be read; the query `Damaged` \
                 finds damaged chunks",
                counted(undecided, "chunk")
            )
        }));
        Ok(Found { chunks, warnings })
    }
}

fn resolve(
    cx: &Context<'_>,
    source: &SetSource,
    existing: &ChunkSet,
    warnings: &mut Vec<String>,
) -> Result<ChunkSet> {
    let (world, here) = (cx.editor.world(), &cx.session.place.dimension);
    Ok(match source {
        SetSource::Edited => cx.editor.edited_chunks(here)?,
        SetSource::Forced => forced_chunks(world, here)?,
        SetSource::File(name) => read_list(cx, name)?.resolve(existing),
        SetSource::Players { respawn, folder, dimension } => {
            let dimension = dimension.as_ref().unwrap_or(here);
            let players = match folder.as_ref().map(expand_home) {
                None => PlayerChunks::of_world(world, dimension)?,
                Some(_) if !cx.session.files.reaches_anywhere => {
                    return Err(players_error("a folder can be named only in the shell".into()));
                }
                Some(folder) if folder.is_dir() => PlayerChunks::in_folder(&folder, dimension)?,
                Some(folder) => {
                    return Err(players_error(format!("there is no folder {}", folder.display())));
                }
            };
            warnings.extend(players.warnings);
            if *respawn { players.respawns } else { players.positions }
        }
    })
}

fn players_error(message: String) -> CommandError {
    CommandError::new(message).help("the field's name alone means this world's players")
}

fn read(line: &str, version: DataVersion, words: &[Word<'_>]) -> Result<Target> {
    let starts_number = |c: char| c == '-' || c.is_ascii_digit();
    if words.first().is_some_and(|word| word.text.starts_with(starts_number)) {
        let mut chunks = ChunkSet::new();
        for &word in words {
            chunks.unite(&rectangle(word)?);
            chunks.check_size()?;
        }
        return Ok(Target::Rectangles(chunks));
    }
    // The query keeps its place in the line, so that its errors point there. Flags become spaces.
    // Quotes stay, unless they are around the whole query.
    let mut text = String::new();
    for word in words {
        let quotes = usize::from(word.quoted && words.len() > 1);
        let (start, end) = (word.start - quotes, word.span().end + quotes);
        text.extend(std::iter::repeat_n(' ', start - text.len()));
        text.push_str(&line[start..end]);
    }
    Query::parse(&text, version).map(Target::Query).map_err(|error| explain(error, line))
}

fn explain(QueryError { message, span, expected, help }: QueryError, line: &str) -> CommandError {
    let typed = line.get(span.clone()).unwrap_or_default();
    let error = CommandError::new(message).at(span).suggest(typed, expected);
    help.into_iter().fold(error, CommandError::help)
}

fn rectangle(word: Word<'_>) -> Result<ChunkSet> {
    let coordinate =
        |text: &str| text.parse().ok().filter(|it: &i32| it.unsigned_abs() <= CHUNK_LIMIT as u32);
    let corner = |text: &str| {
        let (x, z) = text.split_once(',')?;
        Some(ChunkPos::new(coordinate(x)?, coordinate(z)?))
    };
    let (first, last) = word.text.split_once("..").unwrap_or((word.text, word.text));
    let (first, last) = corner(first).zip(corner(last)).ok_or_else(|| {
        word.error(format!("`{}` is not a chunk or a rectangle of chunks", word.text)).help(
            format!(
                "write x,z or x,z..x,z without spaces, in chunk coordinates up to {CHUNK_LIMIT}"
            ),
        )
    })?;
    ChunkSet::rectangle(first, last).map_err(|error| CommandError::from(error).at(word.span()))
}

/// What Tab offers after these words of a query.
fn next_words(_: &Names, before: &[Word<'_>]) -> Vec<String> {
    let last = before.last().map_or("AND", |word| word.text);
    let is_operator = |field: &Field| field.kind.operators().iter().any(|it| it.symbol() == last);
    let words = match Field::named(last.trim_start_matches('!')) {
        Some(field) if !field.kind.stands_alone() => {
            field.kind.operators().iter().map(|operator| operator.symbol()).collect()
        }
        _ if ["AND", "OR", "NOT"].iter().any(|it| it.eq_ignore_ascii_case(last)) => {
            FIELDS.iter().map(|field| field.name).collect()
        }
        _ if FIELDS.iter().any(is_operator) => Vec::new(),
        _ => vec!["AND", "OR"],
    };
    words.into_iter().map(String::from).collect()
}
