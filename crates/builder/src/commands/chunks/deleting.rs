//! `//chunks delete`.

use chunkwright_edit::Selection;
use chunkwright_upkeep::chunks::{self, Deleted};

use super::edit_chunks;
use crate::commands::shared::selection;
use crate::context::Context;
use crate::error::Result;
use crate::language::Command;
use crate::{Reply, counted};

pub(super) fn delete() -> Command {
    Command::named("//chunks delete", "server.chunks.delete")
        .summary(
            "Deletes the chunks that the selection touches, so that the game generates them anew. \
             Deleting all the End's chunks also resets the dragon fight.",
        )
        .edits()
        .never_in_sandbox()
        .example(&["//chunks delete"])
        .runs(selection(), |cx, selection| run(cx, &selection))
}

pub(super) fn delchunks() -> Command {
    Command::named("/delchunks", "server.chunks.delete")
        .summary("WorldEdit's name for `//chunks delete`. It acts at once, and can be undone.")
        .edits()
        .never_in_sandbox()
        .example(&["/delchunks"])
        .runs(selection(), |cx, selection| run(cx, &selection))
}

fn run(cx: &mut Context<'_>, selection: &Selection) -> Result<Reply> {
    let mut deleted = Deleted::default();
    let mut reply = edit_chunks(cx, ["Deleted", ""], |edit| {
        deleted = chunks::delete(edit, selection)?;
        Ok(deleted.replaced)
    })?;
    let Deleted { partly_selected, dragon_fight_reset, .. } = deleted;
    if partly_selected > 0 {
        reply.warnings.push(format!(
            "the selection covered only a part of {}; all the rest went too, from top to bottom. \
             `//undo` brings it back",
            counted(partly_selected, "chunk")
        ));
    }
    if dragon_fight_reset {
        reply.message += " The End is empty, so the dragon fight starts again.";
    }
    Ok(reply
        .with("partly_selected", partly_selected)
        .with("dragon_fight_reset", dragon_fight_reset))
}
