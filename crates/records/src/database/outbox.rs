//! `parkour-waiting.json`: the results that the database may not have yet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chunkwright_fs::Disk;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Course, Error, Player};

const VERSION: u32 = 1;

/// A run or a choice.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Random rather than sequential, because servers are often set up by copying a folder.
    pub(super) id: Uuid,
    pub(super) at: Timestamp,
    pub(super) player: Player,
    pub(super) change: Change,
    /// That of a run. The first release wrote none.
    #[serde(default)]
    pub(super) course: Course,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Change {
    Jumps(u32),
    Difficulty(String),
    Theme(String),
}

impl Entry {
    pub(super) fn new(player: Player, at: Timestamp, change: Change) -> Self {
        Self { id: Uuid::new_v4(), at, player, change, course: Course::default() }
    }

    pub(super) fn key(&self) -> Key {
        (self.at, self.id)
    }
}

pub(super) type Key = (Timestamp, Uuid);

#[derive(Serialize, Deserialize)]
struct File<T> {
    version: u32,
    entries: Vec<T>,
}

pub(super) struct Outbox {
    path: PathBuf,
    pub(super) entries: BTreeMap<Key, Entry>,
}

impl Outbox {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("parkour-waiting.json");
        let json = Disk::read_text(&path).map_err(|cause| Error(cause.to_string()))?;
        let entries = json.map_or(Ok(Vec::new()), |it| parse(it.trim_start_matches('\u{feff}')));
        let entries = entries.map_err(|fault| Error(format!("{} {fault}", path.display())))?;
        Ok(Self { path, entries: entries.into_iter().map(|entry| (entry.key(), entry)).collect() })
    }

    /// Writes the file, or deletes it if there are no entries.
    pub(super) fn save(&self) -> Result<(), Box<dyn std::error::Error>> {
        if self.entries.is_empty() {
            return Ok(Disk::default().remove(&self.path)?);
        }
        let file = File { version: VERSION, entries: self.entries.values().collect() };
        Ok(Disk::default().replace(&self.path, &serde_json::to_vec(&file)?)?)
    }

    pub(super) fn latest_of(&self, name: &str) -> Option<&Entry> {
        self.entries.values().rfind(|entry| entry.player.matches_name(name))
    }
}

fn parse(json: &str) -> Result<Vec<Entry>, String> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let damaged =
        |cause| format!("is damaged ({cause}); mend it, or remove it and lose its results");
    let Header { version } = serde_json::from_str(json).map_err(damaged)?;
    if version > VERSION {
        return Err(format!("has format version {version}, which needs a newer Chunkwright"));
    }
    Ok(serde_json::from_str::<File<Entry>>(json).map_err(damaged)?.entries)
}
