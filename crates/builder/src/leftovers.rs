//! A builder's folder of leftovers.

use std::path::PathBuf;

use chunkwright_edit::{Error, FileChange, Leftover, LeftoverResult, Skipped, Transaction};

use crate::Name;
use crate::clipboard::escaped;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::reply::counted;

const EXTENSION: &str = "leftover";
/// How many leftovers a builder keeps.
const MAX_LEFTOVERS: usize = 32;
/// Their greatest total size, unless the budget for the history is less.
const MAX_BYTES: u64 = 256 << 20;

/// Whether an edit skipped blocks for a reason other than zones. No leftover holds those.
pub(crate) fn has_skips_besides_zones(skipped: Skipped) -> bool {
    skipped.reasons().any(|(reason, _)| reason != "zone")
}

impl Context<'_> {
    /// Attaches an edit's leftover under a new id, or under `id`, and warns the builder of it.
    /// Returns `false`, and warns of the cause, if there is a leftover that cannot be stored.
    pub(crate) fn attach_leftover(
        &self,
        edit: &mut Transaction<'_>,
        remains: LeftoverResult<CommandError>,
        id: Option<u64>,
    ) -> bool {
        let Some(leftover) = remains.transpose() else { return true };
        let kept = leftover.and_then(|leftover| self.store_leftover(edit, &leftover, id));
        if let Err(error) = &kept {
            edit.warn(format!("what lies outside your zones was not kept as a leftover: {error}"));
        }
        kept.is_ok()
    }

    /// The ids of the builder's leftovers, the newest last.
    pub(crate) fn leftover_ids(&self) -> Result<Vec<u64>> {
        let paths = self.session.files.list(&self.leftovers_of(self.session.key()))?;
        let ours = paths.iter().filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
        let ids = ours.filter_map(|path| path.file_stem()?.to_str()?.parse::<u32>().ok());
        let mut ids = Vec::from_iter(ids.map(u64::from));
        ids.sort_unstable();
        Ok(ids)
    }

    pub(crate) fn leftover(&self, id: u64) -> Result<Leftover> {
        let path = self.leftover_path(id);
        Ok(Leftover::open(&self.session.files.existing(&path).unwrap_or(path))?)
    }

    /// The file change that removes a leftover.
    pub(crate) fn leftover_removal(&self, id: u64) -> FileChange {
        FileChange::remove(self.leftover_path(id))
    }

    /// The folder of the builder with this key.
    pub(crate) fn leftovers_of(&self, key: &Name) -> PathBuf {
        self.editor.world().folder().own_folder().join("leftovers").join(escaped(key))
    }

    fn store_leftover(
        &self,
        edit: &mut Transaction<'_>,
        leftover: &Leftover,
        id: Option<u64>,
    ) -> Result<()> {
        let room = self.room_for_leftovers();
        if leftover.size() > room {
            return Err(Error::LeftoverTooLarge(room).into());
        }
        let mut others = self.leftover_ids()?;
        let id = id.unwrap_or(others.last().map_or(1, |newest| newest + 1));
        others.retain(|&other| other != id);
        edit.attach([leftover.stored_at(self.leftover_path(id))]);

        let is_kept = self.unless_dry_run("is kept", "would be kept");
        let mut notice =
            format!("what lies outside your zones {is_kept} for `//leftovers apply {id}`");
        if self.is_stroke() {
            // Earlier strokes are evicted first, so that brushing along an edge does not evict all
            // other leftovers.
            let is_alike = |it: Leftover| it.label.command == leftover.label.command;
            others.sort_by_cached_key(|&other| !self.leftover(other).is_ok_and(is_alike));
        }
        let mut size = leftover.size();
        let staying = others.iter().rev().take(MAX_LEFTOVERS - 1).take_while(|&&other| {
            size += self.leftover(other).map_or(0, |it| it.size());
            size <= room
        });
        let evicted = &others[..others.len() - staying.count()];
        if !evicted.is_empty() {
            edit.attach(evicted.iter().map(|&old| self.leftover_removal(old)));
            let dropped = counted(evicted.len() as u64, "old leftover");
            let had = self.unless_dry_run("had", "would have");
            notice += &format!(", and {dropped} {had} to make room");
        }
        edit.warn(notice);
        Ok(())
    }

    pub(crate) fn room_for_leftovers(&self) -> u64 {
        self.session
            .privileges
            .budget
            .history_size
            .map_or(MAX_BYTES, |budget| budget.min(MAX_BYTES))
    }

    fn leftover_path(&self, id: u64) -> PathBuf {
        self.leftovers_of(self.session.key()).join(format!("{id}.{EXTENSION}"))
    }
}
