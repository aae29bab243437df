//! Selections that are kept between runs, in a folder for each builder.

use std::fs;
use std::path::PathBuf;

use bytesize::ByteSize;
use chunkwright_edit::FileChange;
use chunkwright_fs::Error as FileError;

use super::shared::selection_name;
use crate::clipboard::{escaped, unescaped};
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::Command;
use crate::language::args::{Args, located, required};
use crate::language::kind;
use crate::name::Name;
use crate::reply::{Reply, Row};
use crate::selections::Draft;

const EXTENSION: &str = "selection";

pub(super) fn commands() -> [Command; 4] {
    [save(), load(), list(), delete()]
}

fn save() -> Command {
    let name = required("name", kind::name(), "The name to keep it under");
    Command::named("//sel save", "selection.save")
        .summary("Keeps the selection for later runs, in place of any that has that name.")
        .writes_files()
        .example(&["//sel save plot"])
        .runs((name, selection_name()), |cx, (name, source)| {
            cx.session.selections.finished(&source)?;
            let draft = cx.session.selections.get(&source)?.clone();
            let bytes = draft.encode().expect("it is finished");
            check_budget(cx, &name, bytes.len() as u64)?;
            let path = path_of(cx, &name);
            let replaces = cx.session.files.existing(&path).is_some();
            cx.change_files(&[FileChange::write_bytes(path, bytes)])?;
            let saved = cx.unless_dry_run("Saved", "Would save");
            let note = if replaces { ", in place of the old one" } else { "" };
            let message = format!("{saved} the selection as {name}{note}: {draft}.");
            Ok(draft.reply(&source, message).with("name", name).with("overwrote", replaces))
        })
}

fn load() -> Command {
    Command::named("//sel load", "selection.save")
        .summary("Selects what `//sel save` has kept.")
        .example(&["//sel save plot", "//desel", "//sel load plot"])
        .runs((saved(), selection_name()), |cx, ((name, file), target)| {
            Ok(cx.session.selections.put(target, Draft::read(&file)?).with("name", name))
        })
}

fn list() -> Command {
    Command::named("//sel saved", "selection.save")
        .summary("Lists your saved selections.")
        .example(&["//sel save plot", "//sel saved"])
        .runs((), |cx, ()| {
            let row = |(name, file): (Name, PathBuf)| {
                let row = match Draft::read(&file) {
                    Ok(draft) => draft.reply(&name, format!("{name}: {draft}")).into_row(),
                    Err(error) => {
                        Row::new(format!("{name}: {error}")).with("problem", error.to_string())
                    }
                };
                row.with("name", name)
            };
            Ok(Reply::listing_or(all_saved(cx)?.into_iter().map(row), "No selection is saved."))
        })
}

fn delete() -> Command {
    Command::named("//sel delete", "selection.save")
        .summary("Deletes a saved selection.")
        .writes_files()
        .example(&["//sel save plot", "//sel delete plot"])
        .runs(saved(), |cx, (name, _)| {
            cx.change_files(&[FileChange::remove(path_of(cx, &name))])?;
            let deleted = cx.unless_dry_run("Deleted", "Would delete");
            Ok(Reply::new(format!("{deleted} the saved selection {name}.")).with("name", name))
        })
}

/// The name of a saved selection that exists, and the file to read it from.
fn saved() -> Args<(Name, PathBuf)> {
    located(required("name", kind::name(), "A saved selection")).then(|cx, (name, words)| {
        if let Some(file) = cx.session.files.existing(&path_of(cx, &name)) {
            return Ok((name, file));
        }
        let all = all_saved(cx)?;
        Err(CommandError::new(format!("there is no saved selection `{name}`"))
            .at(words)
            .suggest(name.as_str(), all.iter().map(|(name, _)| name.as_str()))
            .help("`//sel saved` lists them"))
    })
}

/// The builder's saved selections, each with the file to read it from.
fn all_saved(cx: &Context<'_>) -> Result<Vec<(Name, PathBuf)>> {
    let mut paths = cx.session.files.list(&folder(cx))?;
    paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let named = |path: &PathBuf| Some((unescaped(path)?, cx.session.files.existing(path)?));
    Ok(paths.iter().filter_map(named).collect())
}

/// Saved selections may take as much room again as the budget gives to clips.
fn check_budget(cx: &Context<'_>, name: &Name, mut size: u64) -> Result<()> {
    let Some(budget) = cx.session.privileges.budget.clips_size else { return Ok(()) };
    for (_, file) in all_saved(cx)?.iter().filter(|(other, _)| other != name) {
        size += fs::metadata(file).map_err(FileError::io("read", file))?.len();
    }
    if size <= budget {
        return Ok(());
    }
    let (size, budget) = (ByteSize(size), ByteSize(budget));
    let message = format!("your saved selections would take {size}, and your budget is {budget}");
    Err(CommandError::new(message).of_kind(ErrorKind::Limit).help("remove one with `//sel delete`"))
}

fn path_of(cx: &Context<'_>, name: &Name) -> PathBuf {
    folder(cx).join(format!("{}.{EXTENSION}", escaped(name)))
}

fn folder(cx: &Context<'_>) -> PathBuf {
    cx.editor.world().folder().own_folder().join("selections").join(escaped(cx.session.key()))
}
