//! One record of a sandbox.

use super::SandboxSize;
use crate::cassette::{Fingerprint, Frame, Frames, load};
use crate::difference::Difference;
use crate::replay::{copy, copy_biomes, identity};
use crate::spooled_cells;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::Record;
use chunkwright_chunk::{Chunk, ChunkMask, ChunkWriter, Entities, Fault, Layer};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::Height;
use chunkwright_nbt::Compound;
use chunkwright_world::{Extent, Key};
use chunkwright_world::{Notes, Result, Spool};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// One record of a sandbox.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// From the world's record at the time of the latest edit to the sandbox's.
    pub(super) frame: Frame,
    /// In terrain, the [packed](pack) blocks that are the sandbox's. Some may be as the world's are.
    pub(super) cells: Option<Extent>,
    /// In terrain, if the world has changed beneath those blocks: its record with each of them as it
    /// was when the sandbox first set it.
    pub(super) base: Option<Extent>,
    /// The height of its dimension.
    pub(super) height: Height,
}

impl Piece {
    pub(super) fn extents(&self) -> [&Option<Extent>; 4] {
        [&self.frame.before, &self.frame.after, &self.cells, &self.base]
    }

    /// What a commit expects to find in the world. Whatever differs from it is later work.
    pub(super) fn base(&self) -> &Option<Extent> {
        if self.base.is_some() { &self.base } else { &self.frame.before }
    }

    /// The [`base`](Self::base) of a piece that replaces this one, and is made from the world's
    /// record `real`. `None` if that is `real` itself.
    pub(super) fn rebased(&self, key: &Key, real: &Option<Extent>) -> Result<Option<Record>> {
        if Fingerprint::of(real) == Fingerprint::of(&self.frame.before) {
            return load(&self.base);
        }
        let problem = |fault| key.problem(fault);
        let open = |side| -> Result<_> {
            let chunk = load(side)?.map(|it| Chunk::open(&it, key.chunk, Some(self.height)));
            Ok(chunk.transpose().map_err(problem)?.flatten())
        };
        let (Some(old), Some(new)) = (open(self.base())?, open(real)?) else { return Ok(None) };
        let mut writer = ChunkWriter::new(&new);
        copy(&old, &self.cells()?, &mut writer, &mut Losses::default()).map_err(problem)?;
        copy_biomes(&old, &self.difference(key)?.biomes, &mut writer).map_err(problem)?;
        Ok(writer.finish().map_err(|cause| key.refusal(cause))?.map(|new| new.record))
    }

    pub(super) fn size(&self) -> SandboxSize {
        let bytes = self.extents().into_iter().flatten().map(|it| u64::from(it.size)).sum();
        SandboxSize { blocks: self.frame.effect.blocks.into(), bytes }
    }

    /// The same piece, with its records in `spool`.
    pub(super) fn copied_to(&self, spool: &Arc<Spool>) -> Result<Self> {
        let copy = |side: &Option<Extent>| load(side)?.map(|it| spool.put(&it)).transpose();
        let [before, after, cells, base] = self.extents().map(copy);
        let frame = Frame { before: before?, after: after?, effect: self.frame.effect };
        Ok(Self { frame, cells: cells?, base: base?, height: self.height })
    }

    pub(super) fn cells(&self) -> Result<ChunkMask> {
        self.cells.as_ref().map_or(Ok(ChunkMask::default()), spooled_cells::load)
    }

    pub(super) fn difference(&self, key: &Key) -> Result<Difference> {
        let changes = [(key.clone(), self.frame.clone())].into();
        Difference::of(&Frames { changes, ..Frames::default() }, key, self.height)
    }

    /// Merges this piece into a world record that has changed since the piece was made.
    pub(super) fn over(&self, key: &Key, beneath: Option<Record>) -> Result<Option<Record>> {
        let (ours, problem) = (self.difference(key)?, |fault| key.problem(fault));
        match key.layer {
            Layer::Terrain => {
                let open = |record| Chunk::open(record, key.chunk, Some(self.height));
                let chunk = beneath.as_ref().map(open).transpose().map_err(problem)?.flatten();
                let Some(chunk) = chunk else { return Ok(beneath) };
                let mut writer = ChunkWriter::new(&chunk);
                write(&ours, &self.cells()?, &mut writer).map_err(problem)?;
                let new = writer.finish().map_err(|cause| key.refusal(cause))?;
                Ok(new.map(|new| new.record).or(beneath))
            }
            Layer::Entities => {
                // If the world has no record, the sandbox's record supplies the tags other than the
                // list of entities.
                let is_absent = beneath.is_none();
                let record = if is_absent { load(&self.frame.after)? } else { beneath };
                let mut entities = Entities::open(None, record.as_ref()).map_err(problem)?;
                if let Some((version, list)) = entities.list_for_new() {
                    list.retain(|_| !is_absent);
                    apply_entity_changes(&ours, list, version);
                }
                Ok(entities.to_record())
            }
            Layer::Notes => {
                let mut notes = Notes::open(beneath.as_ref()).map_err(problem)?;
                notes.add(ours.facts);
                Ok(notes.to_record())
            }
            Layer::Poi => Ok(beneath),
        }
    }
}

fn write(ours: &Difference, cells: &ChunkMask, writer: &mut ChunkWriter<'_>) -> Result<(), Fault> {
    let Some(source) = &ours.after else { return Ok(()) };
    copy(source, cells, writer, &mut Losses::default())?;
    copy_biomes(source, &ours.biomes, writer)?;
    let mut entities = writer.chunk().inline_entities();
    apply_entity_changes(ours, &mut entities, writer.chunk().version());
    writer.set_inline_entities(entities);
    Ok(())
}

/// Applies the removals and additions of entities to a list of this version.
fn apply_entity_changes(ours: &Difference, list: &mut Vec<Compound>, version: DataVersion) {
    let moved: FxHashSet<_> =
        ours.removed.iter().chain(&ours.added).map(|it| identity(&it.1)).collect();
    list.retain(|data| !moved.contains(&identity(data)));
    list.extend(ours.added.iter().filter_map(|(from, data)| {
        Converter::new(*from, version).entity(data.clone(), &mut Losses::default())
    }));
}
