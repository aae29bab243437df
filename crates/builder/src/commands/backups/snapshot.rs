//! Writing a backup, and choosing among them.

use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;
use chunkwright_upkeep::backup::{Backup, is_zip, write_backup};
use chunkwright_upkeep::query::{date_in_name, parse_date};
use chunkwright_world::{Access, World};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::source::{
    ChosenBackup, LATEST, PlannedBackups, backup_named, backups, backups_folder, chosen_backup,
    name_or_path, planned,
};
use crate::commands::shared::page;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::Command;
use crate::language::args::{Args, optional, required};
use crate::language::kind::{self, Hint, Kind};
use crate::{Reply, Row, counted};

pub(super) fn backup() -> Command {
    let name = optional("name", name_or_path(), "The zip's name; if left out, the date and time");
    Command::named("/backup", "server.backups.create")
        .summary("Writes the world to a zip in the folder of backups. Edits can go on meanwhile.")
        .never_atomic()
        .example(&["/backup", "/backup before-the-flood"])
        .runs(name, |cx, name| {
            let world = cx.editor.world();
            let (folder, path) = (backups_folder(world)?, new_path(cx, name)?);
            cx.editor.save()?;
            let packed = write_backup(cx.editor, &path, &folder, cx.progress)?;
            let name = path.strip_prefix(&folder).unwrap_or(&path).display().to_string();
            let (files, size) = (counted(packed.files, "file"), ByteSize(packed.bytes));
            let message = if world.access() == Access::Write {
                format!("Wrote {}: {files}, {size}.", path.display())
            } else {
                plan(
                    cx,
                    Backup {
                        name: name.clone(),
                        path: path.clone(),
                        date: date_in_name(&name).unwrap_or_else(Timestamp::now),
                        bytes: None,
                    },
                );
                format!("Would write {}: {files}, {size} before zipping.", path.display())
            };
            let reply = Reply::new(message).with("name", name).with("path", path);
            Ok(reply.with("files", packed.files).with("bytes", packed.bytes))
        })
}

/// Where a backup of that name goes. Without a name it gets one that is free.
fn new_path(cx: &Context<'_>, name: Option<String>) -> Result<PathBuf> {
    let folder = backups_folder(cx.editor.world())?;
    let is_planned = |path: &PathBuf| planned(cx).iter().any(|(backup, _)| backup.path == *path);
    let Some(name) = name else {
        let now = ZonedDateTime::now().strftime("%F-%H-%M-%S").to_string();
        let mut path = folder.join(format!("{now}.zip"));
        for number in 2.. {
            if !path.exists() && !is_planned(&path) {
                break;
            }
            path = folder.join(format!("{now}_{number}.zip"));
        }
        return Ok(path);
    };
    let mut path = cx.session.files.place(&folder, &name)?;
    if !is_zip(&path) {
        path = cx.session.files.place(&folder, &format!("{name}.zip"))?;
    }
    if is_planned(&path) {
        return Err(chunkwright_upkeep::backup::Error::Exists(path).into());
    }
    Ok(path)
}

/// Lets the later commands of a dry run read a backup that was not written. The world's files do
/// not change in a dry run, so they and the changes so far are that backup.
fn plan(cx: &mut Context<'_>, backup: Backup) {
    let world = cx.editor.world();
    let copy = World::of_any_version(world.folder().clone());
    copy.apply(world.store().changes());
    let mut all = planned(cx).to_vec();
    all.push((backup, Arc::new(copy)));
    cx.session.extensions.insert(PlannedBackups(all));
}

pub(super) fn list() -> Command {
    Command::named("/snapshot|/snap list", "server.backups.list")
        .summary("Lists the backups, the newest first.")
        .example(&["/backup", "/snapshot list"])
        .runs(page(), |cx, page| {
            let (all, folder) = (backups(cx)?, backups_folder(cx.editor.world())?);
            let row = |(backup, number): (&Backup, u64)| {
                let is_chosen = chosen_backup(cx) == Some(&backup.name);
                let size = backup.bytes.map(|it| format!(", {}", ByteSize(it))).unwrap_or_default();
                let mark = if is_chosen { " (chosen)" } else { "" };
                Row::new(format!("  {number}. {}{size}{mark}", describe(backup)))
                    .with("number", number)
                    .with("name", &backup.name)
                    .with("time", backup.date)
                    .with("bytes", backup.bytes)
                    .with("chosen", is_chosen)
            };
            let message = match all.len() as u64 {
                0 => format!("There is no backup in {}. `/backup` makes one.", folder.display()),
                count => format!("{} in {}:", counted(count, "backup"), folder.display()),
            };
            let reply = Reply { count: Some(all.len() as u128), ..Reply::new(message) };
            page.list(reply.with("path", folder), all.iter().zip(1..).map(row))
        })
}

pub(super) fn choose() -> Command {
    let name =
        required("name", name_or_path(), "A backup's name, or `latest` for always the newest");
    Command::named("/snapshot|/snap use", "server.backups.list")
        .summary("Chooses the backup that `//restore` and `//diff` read when they are given none.")
        .example(&["/backup monday", "/snapshot use monday", "/snapshot use latest"])
        .runs(name, |cx, typed| {
            let backup = backup_named(cx, &typed)?;
            let reply = use_backup(cx, &backup);
            if !typed.eq_ignore_ascii_case(LATEST) || backup.name.to_lowercase().starts_with(LATEST)
            {
                return Ok(reply);
            }
            cx.session.extensions.insert(ChosenBackup(None));
            let message = format!("Using the newest backup, which is now {}.", describe(&backup));
            Ok(Reply { message, ..reply })
        })
}

pub(super) fn select() -> Command {
    let number = required("number", kind::number(1..=1_000_000), "Its number in `/snapshot list`");
    Command::named("/snapshot|/snap sel", "server.backups.list")
        .summary("Chooses a backup by its number.")
        .example(&["/backup", "/snapshot sel 1"])
        .runs(number, |cx, number: usize| {
            let all = backups(cx)?;
            let backup = all.get(number - 1).ok_or_else(|| {
                CommandError::new(format!(
                    "there is no backup {number}; the list has {}",
                    all.len()
                ))
            })?;
            Ok(use_backup(cx, backup))
        })
}

pub(super) fn before() -> Command {
    Command::named("/snapshot|/snap before", "server.backups.list")
        .summary("Chooses the last backup that was made up to a date.")
        .example(&["/backup 2026-05-01", "/snapshot before 2026-05-02 18:30"])
        .runs(date(), |cx, date| {
            let all = backups(cx)?;
            let found = all.iter().find(|backup| backup.date <= date);
            Ok(use_backup(cx, found.ok_or_else(|| none_from("before", date, all.last()))?))
        })
}

pub(super) fn after() -> Command {
    Command::named("/snapshot|/snap after", "server.backups.list")
        .summary("Chooses the first backup that was made from a date on.")
        .example(&["/backup", "/snapshot after 2 hours ago"])
        .runs(date(), |cx, date| {
            let all = backups(cx)?;
            let found = all.iter().rfind(|backup| backup.date >= date);
            Ok(use_backup(cx, found.ok_or_else(|| none_from("after", date, all.first()))?))
        })
}

fn date() -> Args<Timestamp> {
    let kind = Kind::late(Hint::Text, |words| {
        let text = Vec::from_iter(words.rest().iter().map(|word| word.text)).join(" ");
        let read = move || {
            parse_date(&text, &ZonedDateTime::now()).ok_or_else(|| {
                CommandError::new(format!("`{text}` is not a date"))
                    .help("write one such as `2026-05-01 18:30`, `yesterday 9:00` or `2 hours ago`")
            })
        };
        // A script is parsed long before its last line runs, and `now` means the later moment.
        read()?;
        Ok(Box::new(move |_| read()))
    });
    required(
        "date",
        kind,
        "Such as `2026-05-01 18:30`, `yesterday` or `2 hours ago`, in local time",
    )
}

fn none_from(side: &str, date: Timestamp, nearest: Option<&Backup>) -> CommandError {
    let error = CommandError::new(format!("there is no backup from {side} {}", local(date)));
    match nearest {
        Some(backup) => error.help(format!("the nearest is {}", describe(backup))),
        None => error.help("`/backup` makes one"),
    }
}

fn use_backup(cx: &mut Context<'_>, backup: &Backup) -> Reply {
    cx.session.extensions.insert(ChosenBackup(Some(backup.name.clone())));
    let reply = Reply::new(format!("Using the backup {}.", describe(backup)));
    reply.with("name", &backup.name).with("time", backup.date)
}

fn describe(backup: &Backup) -> String {
    format!("{}, of {}", backup.name.replace(char::is_control, "?"), local(backup.date))
}

fn local(date: Timestamp) -> String {
    date.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}
