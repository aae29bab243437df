//! Chunk selections in CSV files.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use chunkwright_fs::Error as FileError;
use chunkwright_upkeep::query::{ChunkList, ChunkListError};

use super::report::store;
use super::{SELECT, chunks_of};
use crate::Reply;
use crate::commands::selected_chunks::all_chunks;
use crate::commands::shared::selection_name;
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::Command;
use crate::language::args::{required, switch};
use crate::language::kind::{Hint, Kind};
use crate::reply::counted;

const ABOUT_FILE: &str = "A name in `chunkwright/chunk-lists`, or in the shell any path";

pub(in crate::commands) fn file_name() -> Kind<String> {
    Kind::word(Hint::Word, |word| Ok(word.text.to_owned()))
}

pub(super) fn save() -> Command {
    let (file, force) =
        (required("file", file_name(), ABOUT_FILE), switch("-f", "Replace a file of that name"));
    Command::named("//chunks save", "server.chunks.save")
        .summary(
            "Writes the chunks that the selection touches to a CSV file, as MCA Selector does.",
        )
        .writes_files()
        .example(&["//chunks save plot"])
        .runs((file, force, selection_name()), |cx, (typed, force, name)| {
            let (chunks, path) = (chunks_of(cx, &name)?, destination(cx, &typed)?);
            if !force && cx.session.files.existing(&path).is_some() {
                let error = CommandError::new(format!("{} exists", path.display()));
                return Err(error.help("`-f` replaces it"));
            }
            let world = cx.editor.world();
            let target = cx.session.files.target(world, &path)?;
            world.store().disk().replace(&target, ChunkList::text_of(&chunks).as_bytes())?;
            let (saved, count) = (cx.unless_dry_run("Saved", "Would save"), chunks.len());
            let message = format!("{saved} {} to {}.", counted(count, "chunk"), path.display());
            Ok(Reply { chunks: Some(count), ..Reply::new(message) }.with("path", path))
        })
}

pub(super) fn load() -> Command {
    Command::named("//chunks load", SELECT)
        .summary("Selects the chunks that a CSV file of MCA Selector's lists.")
        .example(&["//chunks save plot", "//chunks load plot"])
        .runs((required("file", file_name(), ABOUT_FILE), selection_name()), |cx, (typed, name)| {
            let chunks = read_list(cx, &typed)?.resolve(&all_chunks(cx)?);
            store(cx, name, chunks)
        })
}

/// Reads a file argument, which may lack its extension.
pub(in crate::commands) fn read_list(cx: &Context<'_>, typed: &str) -> Result<ChunkList> {
    let path = cx.session.files.find(&folder(cx), typed, &["csv"])?.ok_or_else(|| {
        CommandError::new(format!("there is no file `{typed}`"))
            .help("`//chunks save` writes to the world's `chunkwright/chunk-lists`")
    })?;
    let file = File::open(&path).map_err(FileError::io("open", &path))?;
    let list = ChunkList::read(BufReader::new(file)).map_err(|cause| {
        let kind = match cause {
            ChunkListError::Io(_) => ErrorKind::Io,
            ChunkListError::TooLarge(_) => ErrorKind::Limit,
            ChunkListError::Row { .. } | ChunkListError::NotText => ErrorKind::Data,
        };
        CommandError::new(format!("cannot read the chunks in `{typed}`: {cause}")).of_kind(kind)
    })?;
    // A failed export leaves such a file, and as a list of chunks to keep it would protect none.
    if list == ChunkList::default() {
        return Err(
            CommandError::new(format!("`{typed}` lists no chunks")).of_kind(ErrorKind::Data)
        );
    }
    Ok(list)
}

/// Where a file argument is written.
fn destination(cx: &Context<'_>, typed: &str) -> Result<PathBuf> {
    let path = cx.session.files.place(&folder(cx), typed)?;
    match path.extension() {
        Some(_) => Ok(path),
        None => cx.session.files.place(&folder(cx), &format!("{typed}.csv")),
    }
}

fn folder(cx: &Context<'_>) -> PathBuf {
    cx.editor.world().folder().own_folder().join("chunk-lists")
}
