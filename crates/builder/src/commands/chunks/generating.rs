//! `//chunks generate` and `//regen`.

use chunkwright_terrain::Landscape;
use chunkwright_upkeep::chunks::{self, Source};
use chunkwright_upkeep::regenerate;
use chunkwright_world::DimensionId;

use super::edit_chunks;
use crate::commands::selected_chunks::touched_chunks;
use crate::commands::shared::selection;
use crate::context::Context;
use crate::counted;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::Command;
use crate::language::args::switch;

/// The most chunks that the selection of `//chunks generate` may touch.
const GENERATE_LIMIT: u64 = 1 << 20;

pub(super) fn generate() -> Command {
    let void = switch("--void", "Make chunks of air, which works in any world and dimension");
    Command::named("//chunks generate", "server.chunks.generate")
        .summary(
            "Makes the missing chunks that the selection touches, with the land of a world that \
             `chunkwright new` made.",
        )
        .edits()
        .never_in_sandbox()
        .example(&["//pos 800,0,800 831,0,815", "//chunks generate --void"])
        .runs((void, selection()), |cx, (void, selection)| {
            let help = "`--void` makes empty chunks, to paste into";
            let landscape = (!void).then(|| landscape(cx, help)).transpose()?;
            let source = landscape.as_ref().map_or(Source::Void, Source::Landscape);
            let chunks = touched_chunks(cx, &selection)?.all;
            if chunks.len() > GENERATE_LIMIT {
                let [count, limit] = [chunks.len(), GENERATE_LIMIT].map(|it| counted(it, "chunk"));
                let message = format!("the selection touches {count}, and the limit is {limit}");
                return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
            }
            edit_chunks(cx, ["Generated", ""], |edit| Ok(chunks::generate(edit, &chunks, source)?))
        })
}

pub(super) fn regen() -> Command {
    let biomes = switch("-b", "Restore the biomes too");
    Command::named("//regen", "server.chunks.regen")
        .summary(
            "Puts the selection back as it was generated, in a world that `chunkwright new` made.",
        )
        .edits()
        .example(&["//regen"])
        .runs((biomes, selection()), |cx, (biomes, selection)| {
            let help = "`//chunks delete` removes the chunks that the selection touches, and the \
                        game then generates them anew; `//undo` brings them back";
            let landscape = landscape(cx, help)?;
            cx.edit(|edit| Ok(regenerate(edit, &selection, &landscape, biomes)?))
        })
}

/// The land of the builder's dimension. If only the game can generate that, an error with `help`.
fn landscape(cx: &Context<'_>, help: &str) -> Result<Landscape> {
    let is_overworld = cx.session.place.dimension == DimensionId::overworld();
    let landscape = if is_overworld { Landscape::of(cx.editor.world())? } else { None };
    landscape.ok_or_else(|| {
        let message = "only the game can generate this land; Chunkwright generates the overworld \
                       of worlds that `chunkwright new` made";
        CommandError::new(message).help(help)
    })
}
