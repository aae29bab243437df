//! Writing a copy of the world, or of some of its chunks.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use chunkwright_edit::Editor;
use chunkwright_fs::{Error as FileError, expand_home};
use chunkwright_nbt::Text;
use chunkwright_upkeep::backup::{self, ExportOptions, Exported, exports_folder, is_zip};
use chunkwright_world::{Access, Progress};

use super::source::{backups_folder, name_or_path};
use crate::commands::selected_chunks::existing_chunks;
use crate::commands::shared::selection;
use crate::error::{CommandError, Result};
use crate::language::Command;
use crate::language::args::{Args, flag, required, switch};
use crate::language::kind::{Hint, Kind};
use crate::{Reply, counted};

/// A warning names at most this many damaged chunks.
const NAMED_CHUNKS: usize = 8;

fn target() -> Args<PathBuf> {
    let about =
        "A new folder or `.zip` outside the world; on a server, a name in `chunkwright/exports`";
    required("folder", name_or_path(), about).then(|cx, typed| {
        match cx.session.files.reaches_anywhere {
            true => Ok(expand_home(typed)),
            false => cx.session.files.within(&exports_folder(cx.editor.world()), &typed),
        }
    })
}

pub(super) fn export() -> Command {
    let prune = switch("--prune", "Drop the chunks that a void or flat generator would make again");
    let keep_players = switch("--keep-players", "Keep the players' data");
    let name = Kind::word(Hint::Word, |word| Ok(Text::try_new(word.text)?));
    let name = flag("--name", "name", name, "The copy's name in the game's list of worlds");
    Command::named("/export", "server.export")
        .summary(
            "Writes a copy of the world that is fit to publish: compacted, and without players.",
        )
        .never_atomic()
        .runs((target(), prune, keep_players, name), |cx, (path, prune, keep_players, name)| {
            if keep_players {
                cx.session.privileges.require("chunkwright.others.players", "`--keep-players`")?;
            }
            let options = ExportOptions { only: None, prune, keep_players, name };
            export_world(cx.editor, &path, &options, cx.progress)
        })
}

pub(super) fn export_chunks() -> Command {
    Command::named("//chunks export", "server.chunks.export")
        .summary("Writes a world that has only the selected chunks.")
        .never_atomic()
        .runs((target(), selection()), |cx, (path, selection)| {
            let chunks = existing_chunks(cx, &selection)?.all;
            if chunks.is_empty() {
                return Err(CommandError::new("the selection touches no chunk that exists"));
            }
            let only = Some((cx.session.place.dimension.clone(), chunks));
            let options = ExportOptions { only, ..ExportOptions::default() };
            export_world(cx.editor, &path, &options, cx.progress)
        })
}

/// Saves the world, and writes a copy of it to a new folder or zip.
pub fn export_world(
    editor: &Editor,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Reply> {
    editor.save()?;
    let Exported { chunks_before, chunks, bytes_before, bytes, damaged } =
        backup::export(editor, path, &backups_folder(editor.world())?, options, progress)?;
    let path = std::path::absolute(path).map_err(FileError::io("find", path))?;
    let (verb, unzipped) = match editor.world().access() {
        Access::Write => ("Wrote", ""),
        Access::Read => ("Would write", if is_zip(&path) { " before zipping" } else { "" }),
    };
    let sizes = |chunks, bytes| format!("{}, {}", counted(chunks, "chunk"), ByteSize(bytes));
    let message = format!("{verb} {}: {}{unzipped}.", path.display(), sizes(chunks, bytes));
    let mut reply = Reply { chunks: Some(chunks), ..Reply::new(message) };
    if options.only.is_none() {
        reply = (reply.line(format!("The world has {}.", sizes(chunks_before, bytes_before))))
            .with("chunks_before", chunks_before)
            .with("bytes_before", bytes_before);
    }
    if options.prune && chunks == chunks_before {
        reply = reply.line(
            "`--prune` dropped nothing: it takes only the untouched chunks of a void or flat \
             world. `chunkwright prune` shrinks other worlds.",
        );
    }
    let named = damaged.iter().take(NAMED_CHUNKS);
    reply.warnings.extend(named.map(|key| format!("{key} is damaged, and is left out")));
    if damaged.len() > NAMED_CHUNKS {
        let more = damaged.len() - NAMED_CHUNKS;
        reply.warnings.push(format!("and {more} more such chunks; `chunkwright check` lists them"));
    }
    Ok(reply
        .with("path", path)
        .with("chunks_after", chunks)
        .with("bytes_after", bytes)
        .with("damaged", damaged.len()))
}
