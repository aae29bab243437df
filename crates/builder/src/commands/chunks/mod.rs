//! Commands that change whole chunks.

mod deleting;
mod fields;
mod generating;

use chunkwright_edit::{Replaced, Transaction};

use crate::context::Context;
use crate::error::Result;
use crate::language::Group;
use crate::{Reply, counted};

pub(super) fn group() -> Group {
    let commands = vec![
        deleting::delete(),
        deleting::delchunks(),
        fields::set(),
        fields::blend(),
        generating::generate(),
        generating::regen(),
    ];
    Group { title: "Whole chunks", commands }
}

/// Makes one edit of whole chunks. Its message is the `verb`, their count, and then the `rest`.
fn edit_chunks(
    cx: &mut Context<'_>,
    [verb, rest]: [&str; 2],
    mut work: impl FnMut(&mut Transaction<'_>) -> Result<Replaced>,
) -> Result<Reply> {
    let mut replaced = Replaced::default();
    let reply = cx.edit(|edit| work(edit).map(|result| replaced = result))?;
    let Replaced { chunks, bytes_before, bytes_after, outside_zones } = replaced;
    let mut message = format!("{verb} {}{rest}.", counted(chunks, "chunk"));
    if outside_zones > 0 {
        let skipped = counted(outside_zones, "chunk");
        message += &format!(" Skipped {skipped} not wholly inside your zones.");
    }
    let reply = Reply { message, chunks: Some(chunks), ..reply };
    Ok(reply
        .with("bytes_before", bytes_before)
        .with("bytes_after", bytes_after)
        .with("chunks_outside_zones", outside_zones))
}
