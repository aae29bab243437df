//! The folder of backups: what lies in it, and from when each is.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use chunkwright_fs::{Disk, Error as FileError, expand_home};
use chunkwright_world::folder::FolderError;
use chunkwright_world::{World, WorldFolder};
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use regex::Regex;
use serde::Deserialize;
use walkdir::WalkDir;

use super::error::Result;
use super::output::is_zip;
use crate::query::parse_duration;

/// Backup tools sort by world, year, month and day.
const MAX_DEPTH: usize = 6;

/// A year, month and day, and perhaps a time, with any or no separators.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = "(?:^|[^0-9])((?:19|20)D{2})S?(D{1,2})S?(D{1,2})\
                   (?:S{0,2}(D{1,2})S?(D{1,2})(?:S?(D{1,2}))?)?";
    Regex::new(&pattern.replace('D', "[0-9]").replace('S', "[^0-9]")).expect("the pattern is valid")
});

/// The `[backups]` table of the config.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackupsConfig {
    /// A folder to use in place of `chunkwright/backups`. A relative path starts at the world, and
    /// `~` is the home folder.
    pub dir: Option<PathBuf>,
}

impl BackupsConfig {
    /// The folder of a world's backups, which may not exist yet.
    pub fn folder(&self, world: &World) -> PathBuf {
        match &self.dir {
            Some(dir) => world.folder().root().join(expand_home(dir)),
            None => world.folder().own_folder().join("backups"),
        }
    }
}

/// A zip or a world's folder among the backups.
#[derive(Clone, Debug)]
pub struct Backup {
    /// Its path below the folder of backups, with `/` between the parts.
    pub name: String,
    /// Its whole path.
    pub path: PathBuf,
    /// The date in its name, in local time, or else when it was last changed. In whole seconds.
    pub date: Timestamp,
    /// The size of a zip.
    pub bytes: Option<u64>,
}

/// The backups in a folder and below it, the newest first. `world` itself is none of them.
pub fn list_backups(folder: &Path, world: &World) -> Result<Vec<Backup>> {
    let own = world.folder().root().canonicalize().ok();
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).follow_links(true);
    let (mut walk, mut found) = (walk.sort_by_file_name().into_iter(), Vec::new());
    while let Some(entry) = walk.next() {
        // The folder may not exist yet, and a broken link or a locked folder holds no backup.
        let Ok(entry) = entry else { continue };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let holds = |names: [&str; 3]| names.iter().any(|name| path.join(name).exists());
        let is_backup = if is_folder && holds(["level.dat", "region", "dimensions"]) {
            walk.skip_current_dir();
            // Bukkit's nether and End belong to the world beside them.
            let is_part = matches!(WorldFolder::find(path), Err(FolderError::PartOfWorld { .. }));
            !is_part && !Disk::is_draft(path) && path.canonicalize().ok() != own
        } else {
            !is_folder && is_zip(path)
        };
        if !is_backup {
            continue;
        }
        let metadata = path.metadata().map_err(FileError::io("read", path))?;
        let changed = metadata.modified().ok().and_then(|it| Timestamp::try_from(it).ok());
        let changed = changed.unwrap_or_default();
        let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|it| it.to_string_lossy());
        let name = Vec::from_iter(parts).join("/");
        let date = date_in_name(&name)
            .unwrap_or(Timestamp::from_second(changed.as_second()).unwrap_or(changed));
        let bytes = (!is_folder).then_some(metadata.len());
        found.push((changed, Backup { name, path: path.to_owned(), date, bytes }));
    }
    found.sort_by_key(|(changed, backup)| Reverse((backup.date, *changed)));
    Ok(found.into_iter().map(|(_, backup)| backup).collect())
}

/// The local date in a backup's name. One in the name's last part takes precedence.
pub fn date_in_name(name: &str) -> Option<Timestamp> {
    let (last, zone) = (name.rsplit('/').next()?, TimeZone::system());
    date_in(last, &zone).or_else(|| date_in(name, &zone))
}

/// Reads a moment as people type it: `2026-05-01 18:30`, `yesterday`, `today 9:00`, `18:30`,
/// `2 hours ago`, `3d` or `now`. A day without a time means its start, in the time zone of `now`.
pub fn parse_date(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    if let Ok(exact) = text.trim().parse() {
        return Some(exact);
    }
    let text = text.trim().to_lowercase();
    let at = |day: ZonedDateTime, time: &str| {
        let time = time.trim().trim_start_matches("at ");
        let forms = ["%H:%M:%S", "%H:%M"].into_iter();
        let time = match time {
            "" => Time::midnight(),
            _ => forms.filter_map(|form| Time::strptime(form, time).ok()).next()?,
        };
        Some(day.with().time(time).build().ok()?.timestamp())
    };
    if text == "now" {
        Some(now.timestamp())
    } else if let Some(time) = text.strip_prefix("yesterday") {
        at(now.yesterday().ok()?, time)
    } else if let Ok(age) = parse_duration(text.trim_end_matches("ago")) {
        now.timestamp().checked_sub(age).ok()
    } else if DATE.find(&text).is_some_and(|date| date.len() == text.len()) {
        date_in(&text, now.time_zone())
    } else if text.is_empty() {
        None
    } else {
        at(now.clone(), text.trim_start_matches("today"))
    }
}

fn date_in(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    let found = DATE.captures(text)?;
    let part = |index| found.get(index).and_then(|it| it.as_str().parse().ok()).unwrap_or(0);
    let date =
        DateTime::new(found[1].parse().ok()?, part(2), part(3), part(4), part(5), part(6), 0);
    zone.to_timestamp(date.ok()?).ok()
}
