//! The reply about a set of chunks.

use bytesize::ByteSize;
use chunkwright_geom::{COORDINATE_LIMIT, ChunkSet};
use chunkwright_upkeep::query::{Usage, usage};

use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::reply::{counted, grouped};
use crate::selections::Draft;
use crate::{Name, Reply};

/// No chunk further out than this has a block within the limit for coordinates.
pub(super) const CHUNK_LIMIT: i32 = COORDINATE_LIMIT / 16;

/// Makes chunks the selection of that name.
pub(in crate::commands) fn store(
    cx: &mut Context<'_>,
    name: Name,
    chunks: ChunkSet,
) -> Result<Reply> {
    chunks.check_size()?;
    let corners = chunks.corners().into_iter().flatten();
    if let Some(far) = corners.flat_map(|it| [it.x, it.z]).find(|it| it.abs() > CHUNK_LIMIT + 64) {
        let message = format!("the chunk coordinate {far} lies outside the world");
        return Err(CommandError::new(message));
    }
    let reply = report(cx, &format!("Selection {name}:"), &chunks)?;
    let draft = Draft::of_chunks(chunks, cx.height()?);
    Ok(reply.and(Reply { message: String::new(), ..cx.session.selections.put(name, draft) }))
}

/// Says how many chunks there are and what they take up, after the words of `opening`.
pub(super) fn report(cx: &Context<'_>, opening: &str, chunks: &ChunkSet) -> Result<Reply> {
    let Usage { chunks: existing, bytes } =
        usage(cx.editor.world(), &cx.session.place.dimension, chunks, cx.progress)?;
    let (count, height, corners) = (chunks.len(), cx.height()?, chunks.corners());
    let mut message = format!("{opening} {}", counted(count, "chunk"));
    if let Some([min, max]) = corners {
        message += &if count == 1 { format!(" at {min}") } else { format!(" from {min} to {max}") };
        message += &format!(", {} on the disk", ByteSize(bytes));
    }
    message += &match count - existing {
        0 => ".".to_owned(),
        1 => "; 1 does not exist.".to_owned(),
        missing => format!("; {} do not exist.", grouped(missing)),
    };
    let bounds = corners.map(|[min, max]| min.bounds(height).union(max.bounds(height)));
    Ok(Reply { chunks: Some(count), bounds, ..Reply::new(message) }
        .with("corners", corners)
        .with("existing", existing)
        .with("missing", count - existing)
        .with("bytes", bytes)
        .with("regions", serde_json::to_value(chunks)?))
}
