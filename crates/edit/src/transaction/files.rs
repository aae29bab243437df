//! Changing the world's files, such as `level.dat`, as part of an edit.

use super::Transaction;
use crate::cassette::{Frame, RegionFrame};
use crate::{Error, Result};
use chunkwright_geom::ChunkSet;
use chunkwright_nbt::Compound;
use chunkwright_world::folder::{dat_bytes, parse_dat};
use chunkwright_world::{self as world, RegionKey, RegionRecords, SLOTS};
use std::path::Path;
use std::sync::Arc;

impl Transaction<'_> {
    /// The bytes of a file in the world's folders after the passes so far, if there is one. No other
    /// edit can change a file from now until this one ends.
    pub fn read_file(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.setup.locks.take_files()?;
        Ok(self.recorder.read_file(path)?)
    }

    /// As [`read_file`](Self::read_file), for a file of gzipped NBT.
    pub fn read_dat(&self, path: &Path) -> Result<Option<Compound>> {
        let root = self.read_file(path)?.map(|bytes| parse_dat(path, &bytes));
        Ok(root.transpose().map_err(world::Error::from)?)
    }

    /// Replaces a file in the world's folders, or with `None` removes it. Undo brings the old one
    /// back byte for byte.
    ///
    /// A region file gets the chunks and timestamps that `contents` lists, though perhaps in other
    /// sectors. It must have no unsaved change, not even one of this edit.
    pub fn write_file(&mut self, path: &Path, contents: Option<&[u8]>) -> Result<()> {
        self.check_not_sandboxed()?;
        let store = self.world().store();
        if let Some(file) = store.region_at(path) {
            return self.write_region(path, &file, contents);
        }
        let old = self.read_file(path)?;
        if old.as_deref() != contents {
            let sides = [old.as_deref(), contents].map(|side| self.recorder.put_bytes(side));
            let [before, after] = sides;
            self.recorder.frames.push_file(store.name_of(path)?, Frame::whole(before?, after?));
        }
        Ok(())
    }

    /// Gives a file of gzipped NBT this content, unless it has that already.
    pub fn write_dat(&mut self, path: &Path, root: &Compound) -> Result<()> {
        let old = self.read_file(path)?.and_then(|bytes| parse_dat(path, &bytes).ok());
        if old.as_ref() == Some(root) {
            return Ok(());
        }
        self.write_file(path, Some(&dat_bytes(root)))
    }

    fn write_region(&mut self, path: &Path, file: &RegionKey, new: Option<&[u8]>) -> Result<()> {
        let chunks = ChunkSet::from_iter(file.keys().map(|key| key.chunk));
        self.in_dimension(&file.dimension, |edit| match edit.claim_whole(&chunks)? {
            (_, 0) => Ok(()),
            _ => Err(Error::OutsideZones),
        })?;
        let old = self.read_file(path)?;
        if old.as_deref() == new {
            return Ok(());
        }
        let (store, spool) = (self.world().store(), &self.recorder.spool);
        let after = Arc::new(store.unpack_region(file, new.unwrap_or_default(), spool)?);
        let before = Arc::new(RegionRecords::from_iter((0..SLOTS).map(|slot| (slot, None))));
        let removal = Frame::whole(self.recorder.put_bytes(old.as_deref())?, None);
        self.recorder.frames.push_region_file(file.clone(), removal);
        self.recorder.frames.push_region(file.clone(), &RegionFrame { before, after });
        self.tally.usable += 1;
        Ok(())
    }
}
