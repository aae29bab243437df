//! The `[history]` table of the config.

use crate::{Error, Result};
use bytesize::ByteSize;
use chunkwright_fs::{Disk, expand_home};
use chunkwright_geom::Seed;
use chunkwright_world::{Access, World};
use serde::Deserialize;
use std::path::PathBuf;

/// Where the history lies, and how much of it is kept.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct HistoryConfig {
    /// Past this size a builder's oldest cassettes are deleted. Bytes, or a text such as `"500
    /// MiB"`.
    pub max_size: ByteSize,
    /// Cassettes younger than this stay, whatever their size.
    pub keep_days: u32,
    /// A folder to use in place of `chunkwright/history`. A relative path starts at the world, and
    /// `~` is the home folder.
    pub dir: Option<PathBuf>,
    /// Past this size the oldest records of the block log are deleted.
    pub log_max_size: ByteSize,
    /// Records of the block log that are older than this are deleted.
    pub log_keep_days: u32,
}

impl Default for HistoryConfig {
    fn default() -> Self {
        Self {
            max_size: ByteSize::gib(2),
            keep_days: 30,
            dir: None,
            log_max_size: ByteSize::gib(2),
            log_keep_days: 365,
        }
    }
}

/// Names the file that pairs a world with a history folder outside it. Both hold the same text.
const PAIRING: &str = "history-id";

impl HistoryConfig {
    pub(crate) fn folder(&self, world: &World) -> PathBuf {
        let Some(dir) = &self.dir else { return world.folder().own_folder().join("history") };
        let root = world.folder().root();
        // The first release made a folder named `~` in the world. A history there stays in use.
        let literal = root.join(dir);
        if literal.join(PAIRING).exists() { literal } else { root.join(expand_home(dir)) }
    }

    /// Refuses a folder that another world uses, as playing its cassettes would corrupt this one.
    pub(crate) fn check_owner(&self, world: &World) -> Result<()> {
        if self.dir.is_none() {
            return Ok(());
        }
        let (folder, disk) = (self.folder(world), world.store().disk());
        let [ours, theirs] = [&world.folder().own_folder(), &folder].map(|it| it.join(PAIRING));
        match (Disk::read(&ours)?, Disk::read(&theirs)?) {
            (ours, Some(theirs)) if ours.as_ref() != Some(&theirs) => {
                Err(Error::ForeignHistory(folder))
            }
            (id, None) if world.access() == Access::Write => {
                let random = || format!("{:016x}\n", Seed::random().0).into();
                let id: Vec<u8> = id.unwrap_or_else(random);
                [ours, theirs].iter().try_for_each(|path| Ok(disk.replace(path, &id)?))
            }
            _ => Ok(()),
        }
    }
}
