//! Restoring a whole chunk, over whatever it holds now.

use super::{ChunkReplay, Replay, UnchangedRecords};
use crate::Result;
use crate::cassette::{Effect, Frame, load};
use crate::outcome::Tally;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Chunk, ChunkWriter, Record};
use chunkwright_convert::Converter;
use chunkwright_world::Key;

impl Replay<'_> {
    pub(super) fn restore_whole(
        &self,
        key: &Key,
        played: &Frame,
        found: &UnchangedRecords<'_>,
        tally: &mut Tally,
    ) -> Result<ChunkReplay> {
        let (recorder, record) = (found.recorder, found.recorder.read(key)?);
        let now = recorder.world.open_chunk(key, record.as_ref())?;
        let old = recorder.world.open_chunk(key, load(&played.before)?.as_ref())?;
        let air =
            Chunk::blank(key.chunk, DataVersion::NEWEST, recorder.world.height(&key.dimension)?);
        let (from, to) = (now.as_ref().unwrap_or(&air), old.as_ref().unwrap_or(&air));
        let changed = from.differences(to).map_err(|fault| key.problem(fault))?;
        let biomes = from.biome_differences(to).unwrap_or_default().count();
        let effect = Effect { biomes, ..Effect::of(&changed, key.chunk, true) };

        let touched = now.as_ref().filter(|_| !found.untouched.contains(key));
        let amended =
            touched.map(|now| with_entities_of(now, to, key, tally)).transpose()?.flatten();
        let mut chunk_replay =
            ChunkReplay { restored: amended.is_none().then_some(effect), frames: Vec::new() };
        if let Some(lit) = amended {
            let dark = recorder.clear_light(key, Some(&lit))?.unwrap_or(lit);
            chunk_replay.frames.push(recorder.frame(key, record.as_ref(), Some(&dark), effect)?);
        }
        let kind = |chunk: &Chunk, pos| chunk.block(pos).map(|state| state.kind());
        let is_replaced = |pos| kind(from, pos) != kind(to, pos);
        chunk_replay.frames.extend(self.settle_points(key, true, &changed, is_replaced, found)?);
        Ok(chunk_replay)
    }
}

/// Up to 1.16 a chunk holds its entities, which may have moved to other chunks. Restoring the old
/// ones would duplicate them, so the chunk keeps those that it has now. `None` if that makes no
/// difference.
fn with_entities_of(
    now: &Chunk,
    old: &Chunk,
    key: &Key,
    tally: &mut Tally,
) -> Result<Option<Record>> {
    let mut writer = ChunkWriter::new(old);
    let converter = Converter::new(now.version(), old.version());
    let entities = now.inline_entities().into_iter();
    writer.set_inline_entities(
        entities.filter_map(|it| converter.entity(it, &mut tally.losses)).collect(),
    );
    Ok(writer.finish().map_err(|cause| key.refusal(cause))?.map(|new| new.record))
}
