//! Deleting chunks without keeping them for an undo.

use super::{Editor, Job};
use crate::live::{Change, Strategy};
use crate::synchronizer::Margin;
use crate::world_chunks::WorldChunks;
use crate::{Replaced, Result, isolated};
use chunkwright_chunk::Layer;
use chunkwright_geom::{ChunkSet, RegionPos};
use chunkwright_world::{Access, Changes, Key, RegionKey};

/// This many regions are rewritten at once. The disk needs room for what stays of them.
const BATCH: usize = 8;

impl Editor {
    /// Deletes every layer of these chunks for good. That is durable when it returns, needs no room
    /// for a cassette, and leaves the history as it is. It ignores zones.
    ///
    /// This is not all or nothing. After an error or a kill each region file is whole, and holds
    /// either all its old chunks or none of these. A region is skipped if any of its files is
    /// unreadable as a whole, or has a partly zeroed header. The bytes that it reports are those of
    /// the records' sectors.
    pub fn delete_without_undo(&self, job: &Job<'_>, chunks: &ChunkSet) -> Result<Replaced> {
        self.check_real()?;
        self.check_may_delete()?;
        self.journal.memory().check_not_atomic()?;
        self.synchronizer.run(Some(job.builder), job.progress, |locks| {
            locks.take_chunks(WorldChunks::of(job.dimension, chunks.clone()), Margin::Light)?;
            // After this the cache holds no record of these chunks that a later save would write.
            self.save()?;
            job.progress.expect(chunks.len() as usize);
            let mut deleted = Replaced::default();
            for regions in Vec::from_iter(chunks.regions()).chunks(BATCH) {
                deleted += self.delete_in_regions(job, chunks, regions)?;
            }
            Ok(deleted)
        })
    }

    fn delete_in_regions(
        &self,
        job: &Job<'_>,
        chunks: &ChunkSet,
        regions: &[RegionPos],
    ) -> Result<Replaced> {
        let (store, mut keys, mut bytes_before) = (self.world.store(), Vec::new(), 0);
        for &region in regions {
            chunks.in_region(region).try_for_each(|_| job.progress.step())?;
            let files = Layer::ALL.map(|layer| RegionKey {
                dimension: job.dimension.clone(),
                layer,
                region,
            });
            let terrain = Key::terrain(job.dimension, region.chunk(0));
            if self.world.check_region_files(files.into_iter()).is_err()
                || store.check_changeable(&terrain).is_err()
            {
                continue;
            }
            for layer in Layer::ALL {
                let stored = store.chunks(job.dimension, layer, region)?;
                for (chunk, size) in stored.into_iter().filter(|(chunk, _)| chunks.contains(*chunk))
                {
                    keys.push(Key { dimension: job.dimension.clone(), layer, chunk });
                    bytes_before += size;
                }
            }
        }
        let removals = Changes::from_iter(keys.iter().map(|key| (key.clone(), None)));
        let written = match self.world.access() {
            Access::Write => isolated(|| Ok(self.between_saves(|| store.write_through(removals))?)),
            Access::Read => {
                self.world.apply(removals);
                Ok(())
            }
        };
        let count = ChunkSet::from_iter(keys.iter().map(|key| key.chunk)).len();
        // Some of the files may have changed even after an error.
        let shown = keys.into_iter().filter(|key| key.layer != Layer::Notes);
        self.notify_listeners(Change {
            builder: Some(job.builder.to_owned()),
            records: shown.map(|key| (key, None)).collect(),
            strategy: Strategy::Asynchronous,
            sandbox: None,
        });
        written.map(|()| Replaced { chunks: count, bytes_before, ..Replaced::default() })
    }
}
