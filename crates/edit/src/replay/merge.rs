//! Taking back a play in a chunk that has changed since, position by position.

use super::{ChunkReplay, ConflictPolicy, Replay, UnchangedRecords};
use crate::Result;
use crate::cassette::{Effect, Frame, load};
use crate::outcome::Tally;
use chunkwright_chunk::{Chunk, ChunkMask, ChunkWriter, Fault, Ticks, position_of};
use chunkwright_convert::{Converter, Losses};
use chunkwright_world::Key;

/// The two sides of a frame, opened.
struct Sides {
    before: Chunk,
    after: Chunk,
}

/// Which positions are restored, and from which state. Blocks and biomes each have their own plan.
struct Plan {
    /// The positions that get their state from before the edit.
    edited: ChunkMask,
    /// The positions that get back the later work that the latest play overwrote.
    displaced: ChunkMask,
    /// Overwritten work that cannot be restored, as newer work has replaced it.
    rescued: ChunkMask,
    conflicts: u32,
    /// Whether these are just the positions that the latest play changed.
    mirrors_play: bool,
}

/// Finds the positions at which two chunks differ.
type Compare = fn(&Chunk, &Chunk) -> Result<ChunkMask, Fault>;

impl Replay<'_> {
    pub(super) fn merge(
        &self,
        key: &Key,
        edit: &Frame,
        found: &UnchangedRecords<'_>,
        tally: &mut Tally,
    ) -> Result<ChunkReplay> {
        let (recorder, problem) = (found.recorder, |fault| key.problem(fault));
        let open = |frame: &Frame| -> Result<Option<Sides>> {
            let side = |side| recorder.world.open_chunk(key, load(side)?.as_ref());
            let sides = side(&frame.before)?.zip(side(&frame.after)?);
            Ok(sides.map(|(before, after)| Sides { before, after }))
        };
        let record = recorder.read(key)?;
        let (Some(now), Some(sides)) =
            (recorder.world.open_chunk(key, record.as_ref())?, open(edit)?)
        else {
            tally.skipped.conflict += u128::from(edit.effect.blocks);
            tally.note("chunks that are gone, which only --whole-chunks restores".into(), 1);
            return Ok(ChunkReplay::default());
        };
        let played = self.played().changes.get(key);
        let latest = played.filter(|it| !it.is_same_as(edit)).map(open).transpose()?.flatten();
        let forced = self.policy != ConflictPolicy::Spare;
        let plan_by = |compare| Plan::new(&now, &sides, latest.as_ref(), forced, compare);
        let mut plan = plan_by(Chunk::differences as Compare).map_err(problem)?;

        let mut writer = ChunkWriter::new(&now);
        let mut losses = Losses::default();
        copy(&sides.before, &plan.edited, &mut writer, &mut losses).map_err(problem)?;
        if let Some(latest) = &latest {
            copy(&latest.before, &plan.displaced, &mut writer, &mut losses).map_err(problem)?;
            self.rescued.keep(key, &latest.before, &plan.rescued)?;
        }
        if played.into_iter().chain([edit]).any(|frame| frame.effect.biomes > 0) {
            let biomes = plan_by(Chunk::biome_differences).map_err(problem)?;
            plan.mirrors_play &= biomes.mirrors_play;
            plan.conflicts += biomes.conflicts;
            let displaced = latest.as_ref().map(|latest| (&latest.before, &biomes.displaced));
            for (source, positions) in
                [(&sides.before, &biomes.edited)].into_iter().chain(displaced)
            {
                plan.conflicts += copy_biomes(source, positions, &mut writer).map_err(problem)?;
            }
        }
        let new = writer.finish().map_err(|cause| key.refusal(cause))?;
        tally.skipped.conflict += u128::from(plan.conflicts);

        let restored = played.filter(|_| plan.mirrors_play && found.untouched.contains(key));
        let mut chunk_replay =
            ChunkReplay { restored: restored.map(|played| played.effect), frames: Vec::new() };
        if restored.is_none() {
            tally.losses.merge(losses);
            chunk_replay.frames.push(match &new {
                Some(new) => {
                    let effect = Effect::of_rewritten(new, key.chunk);
                    recorder.frame(key, record.as_ref(), Some(&new.record), effect)?
                }
                // The next play needs to know which positions this one skipped.
                None => {
                    let same = recorder.put(record.as_ref())?;
                    (
                        key.clone(),
                        Frame { before: same.clone(), after: same, effect: Effect::default() },
                    )
                }
            });
        }
        if let Some(new) = &new {
            let (exactly, is_replaced) = (restored.is_some(), |pos| writer.is_replaced(pos));
            chunk_replay.frames.extend(self.settle_points(
                key,
                exactly,
                &new.changed,
                is_replaced,
                found,
            )?);
        }
        Ok(chunk_replay)
    }
}

impl Plan {
    /// `latest` is given where the latest play was not simply the edit.
    fn new(
        now: &Chunk,
        edit: &Sides,
        latest: Option<&Sides>,
        forced: bool,
        compare: Compare,
    ) -> Result<Self, Fault> {
        let still_held = |positions: &ChunkMask, left: &Chunk| -> Result<ChunkMask, Fault> {
            Ok(if forced { positions.clone() } else { positions - &compare(now, left)? })
        };
        let all = compare(&edit.before, &edit.after)?;
        // A position that stays is no conflict if it holds what it would have been given.
        let still_wrong = |staying: ChunkMask| -> Result<u32, Fault> {
            Ok(if staying.is_empty() {
                0
            } else {
                (&staying & &compare(now, &edit.before)?).count()
            })
        };
        let Some(latest) = latest else {
            let edited = still_held(&all, &edit.after)?;
            let (conflicts, mirrors_play) = (still_wrong(&all - &edited)?, edited == all);
            let (displaced, rescued) = Default::default();
            return Ok(Self { edited, displaced, rescued, conflicts, mirrors_play });
        };

        let played = compare(&latest.before, &latest.after)?;
        let later_work = compare(&latest.before, &edit.before)?;
        let overwritten = &later_work & &played;
        let mut candidates = &all - &overwritten;
        if !forced {
            // A position that was skipped earlier stays later work, even if it now equals the
            // edit's result.
            candidates = &candidates - &(&later_work - &compare(&latest.before, &edit.after)?);
        }
        let edited = still_held(&candidates, &edit.after)?;
        let displaced = still_held(&overwritten, &latest.after)?;
        let rescued = &(&overwritten - &displaced) & &compare(now, &latest.before)?;
        let going_back = &edited | &displaced;
        let conflicts = still_wrong(&(&all - &overwritten) - &edited)? + rescued.count();
        Ok(Self { edited, displaced, rescued, conflicts, mirrors_play: going_back == played })
    }
}

/// Writes what `source` holds at `positions`, converted if the game has since upgraded the chunk.
pub(crate) fn copy(
    source: &Chunk,
    positions: &ChunkMask,
    writer: &mut ChunkWriter<'_>,
    losses: &mut Losses,
) -> Result<(), Fault> {
    for (y, cells) in positions.sections() {
        writer.write(y, source.section(y)?, cells)?;
    }
    for which in Ticks::ALL {
        let ticks = source.ticks(which).into_iter();
        let wanted =
            ticks.filter(|tick| position_of(tick).is_some_and(|at| positions.contains(at)));
        wanted.for_each(|tick| writer.add_tick(which, tick));
    }
    // A block that had no block entity must not keep one that it has gained.
    writer.empty_block_entities(|pos| positions.contains(pos));
    let converter = Converter::new(source.version(), writer.chunk().version());
    for (&pos, data) in source.block_entities().iter().filter(|(pos, _)| positions.contains(**pos))
    {
        if let Some(data) = converter.block_entity(source.block(pos)?, data.clone(), losses) {
            writer.set_block_entity(pos, data);
        }
    }
    Ok(())
}

/// Writes the biomes that `source` has at `positions`. Gives the count of positions left out, which
/// are those in a mod's numbered biome after the game has upgraded the chunk.
pub(crate) fn copy_biomes(
    source: &Chunk,
    positions: &ChunkMask,
    writer: &mut ChunkWriter<'_>,
) -> Result<u32, Fault> {
    let mut left_out = 0;
    for (y, cells) in positions.sections() {
        for (biome, area) in source.biomes(y)? {
            match writer.chunk().nearest_biome(biome) {
                Some(biome) => writer.set_biome(y, biome, &(area & cells))?,
                None => left_out += (area & cells).count(),
            }
        }
    }
    Ok(left_out)
}
