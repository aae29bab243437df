//! Finding the backup or the other world that a builder names.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunkwright_fs::expand_home;
use chunkwright_upkeep::backup::{Backup, BackupsConfig, SourceWorld, list_backups};
use chunkwright_world::World;
use serde::Deserialize;

use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::kind::{Hint, Kind};
use crate::read_config;

/// The name that means the newest backup, unless one is called so.
pub(super) const LATEST: &str = "latest";

/// The name of the backup that `/snapshot` has chosen in this session.
#[derive(Debug, Default)]
pub(super) struct ChosenBackup(pub Option<String>);

/// The backups that a dry run would have written, each with the world as it was then.
#[derive(Clone, Debug, Default)]
pub(super) struct PlannedBackups(pub Vec<(Backup, Arc<World>)>);

/// A name or a path, as it was typed.
pub(super) fn name_or_path() -> Kind<String> {
    Kind::word(Hint::Word, |word| Ok(word.text.to_owned()))
}

/// The folder of backups. The config is read anew each time, so a server needs no reload.
pub(super) fn backups_folder(world: &World) -> Result<PathBuf> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Tables {
        backups: BackupsConfig,
    }
    Ok(read_config::<Tables>(world)?.backups.folder(world))
}

/// All backups, the newest first.
pub(super) fn backups(cx: &Context<'_>) -> Result<Vec<Backup>> {
    let world = cx.editor.world();
    let mut all = Vec::from_iter(planned(cx).iter().rev().map(|(backup, _)| backup.clone()));
    all.extend(list_backups(&backups_folder(world)?, world)?);
    all.sort_by_key(|backup| Reverse(backup.date));
    Ok(all)
}

/// The backup of that name. It is picked from the list, so no name can lead out of their folder.
pub(super) fn backup_named(cx: &Context<'_>, typed: &str) -> Result<Backup> {
    let all = backups(cx)?;
    let lower = typed.trim_end_matches('/').to_lowercase();
    let (zipped, below) = (format!("{lower}.zip"), format!("{lower}/"));
    let named = |name: &str| all.iter().find(|it| it.name.to_lowercase() == name);
    // The backup of a whole server has its world one folder further down.
    let inside = Vec::from_iter(all.iter().filter(|it| it.name.to_lowercase().starts_with(&below)));
    let found = (all.iter().find(|it| it.name == typed))
        .or_else(|| named(&lower))
        .or_else(|| named(&zipped))
        .or_else(|| inside.first().copied().filter(|_| inside.len() == 1))
        .or_else(|| all.first().filter(|_| lower == LATEST));
    if let Some(backup) = found {
        return Ok(backup.clone());
    }
    let folder = backups_folder(cx.editor.world())?;
    if lower == LATEST {
        return Err(CommandError::new(format!("there is no backup in {}", folder.display())).help(
            "`/backup` makes one, and `dir` under `[backups]` in the config names the folder",
        ));
    }
    let what = match cx.session.files.reaches_anywhere {
        true => "folder, zip or backup",
        false => "backup",
    };
    let names = all.iter().flat_map(|it| [it.name.trim_end_matches(".zip"), &it.name]);
    Err(CommandError::new(format!("there is no {what} `{}`", typed.escape_debug()))
        .suggest(typed, names)
        .help(format!("`/snapshot list` lists those in {}", folder.display())))
}

/// Opens a backup by its name or, in the shell, a world's folder or zip by its path.
pub(in crate::commands) fn open_source(cx: &Context<'_>, typed: &str) -> Result<SourceWorld> {
    let path = expand_home(typed);
    if cx.session.files.reaches_anywhere && path.exists() {
        return open_path(cx, &path);
    }
    open_path(cx, &backup_named(cx, typed)?.path)
}

/// As [`open_source`], but without a name it opens the chosen backup, or else the newest.
pub(super) fn open_backup(cx: &Context<'_>, typed: Option<&str>) -> Result<SourceWorld> {
    match typed {
        Some(typed) => open_source(cx, typed),
        None => open_path(cx, &backup_named(cx, chosen_backup(cx).unwrap_or(LATEST))?.path),
    }
}

pub(super) fn chosen_backup<'a>(cx: &'a Context<'_>) -> Option<&'a str> {
    cx.session.extensions.get::<ChosenBackup>()?.0.as_deref()
}

pub(super) fn planned<'a>(cx: &'a Context<'_>) -> &'a [(Backup, Arc<World>)] {
    cx.session.extensions.get::<PlannedBackups>().map_or(&[], |planned| &planned.0)
}

fn open_path(cx: &Context<'_>, path: &Path) -> Result<SourceWorld> {
    if let Some((_, world)) = planned(cx).iter().find(|(backup, _)| backup.path == path) {
        return Ok(SourceWorld::of_open(world, path));
    }
    let (source, world) = (SourceWorld::open(path, cx.progress)?, cx.editor.world());
    let [theirs, ours] = [source.world(), world].map(|it| it.folder().root().canonicalize().ok());
    // The open world's files lack the edits that are not saved yet.
    Ok(if ours.is_some() && theirs == ours { SourceWorld::of_open(world, path) } else { source })
}
