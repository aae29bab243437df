//! Pasting a clip into a world, and clearing the place that it was copied from.

use super::{Including, Row};
use crate::changer::Context;
use crate::{Canvas, Changer, Error, Margin, Result, Selection, Transaction};
use chunkwright_blocks::{Biome, BlockState, DataVersion};
use chunkwright_chunk::{ChunkMask, Section, Ticks};
use chunkwright_clip::{Clip, Extra, Placement, Role};
use chunkwright_convert::{Converter, Losses, are_equivalent, reset_foreign_times};
use chunkwright_geom::{BlockPos, Bounds, Mould, SectionMask, Shape};
use chunkwright_nbt::{Compound, Text, compound};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A message names at most this many blocks.
const NAMED_BLOCKS: usize = 12;

/// How to paste.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paste {
    /// What else is pasted, if the clip has it.
    pub including: Including,
    /// Leave the world as it is where the clip has air.
    pub skip_air: bool,
    /// Do the same where it has a block that the world's version lacks, and do not refuse it.
    pub skip_unknown: bool,
}

impl Transaction<'_> {
    /// Places a clip's blocks, with their data converted to the version of each chunk.
    pub fn paste(&mut self, row: impl Into<Row>, options: Paste) -> Result<()> {
        let row = self.row_here(row.into());
        self.paste_rows(&Selection::new(row.clone()), &[row], options)
    }

    /// As [`paste`](Self::paste), for any number of placements in one pass. Later ones lie on top.
    pub fn paste_all(&mut self, placements: &[Placement], options: Paste) -> Result<()> {
        let rows = Vec::from_iter(placements.iter().map(|it| self.row_here(it.clone().into())));
        let mut covered = Mould::new();
        for row in &rows {
            let Some(bounds) = row.bounds() else { continue };
            covered.try_unite(row, bounds, || Ok::<_, Error>(self.progress().check()?))?;
        }
        self.paste_rows(&Selection::new(covered), &rows, options)
    }

    fn row_here(&self, mut row: Row) -> Row {
        row.first = row.first.in_dimension(self.job().dimension);
        row
    }

    /// Pastes a clip that this edit has just [copied](Self::copy) an offset away, and puts `leave`
    /// in the rest of its old place. Its entities move too.
    pub fn move_copied(
        &mut self,
        clip: Arc<Clip>,
        by: BlockPos,
        leave: &Changer,
        options: Paste,
    ) -> Result<()> {
        let Some(bounds) = clip.bounds().or(clip.extent()) else { return Ok(()) };
        let (source, context) = (Placement::in_place(clip), Context::new(self.draw_seed(), bounds));
        let both = Selection::new(Row::new(source.clone(), by, 2));
        let rows = [self.row_here(source.shifted(by).into())];
        let margin = leave.margin().unwrap_or(Margin::None);
        self.paste_blocks((&both, margin), &rows, options, |canvas, pasted| {
            canvas.writable().sections().try_for_each(|(y, writable)| {
                let cells = source.mask(canvas.chunk().pos().section(y)) & writable;
                vacate(canvas, y, &(cells - pasted.section(y)), leave, context)
            })
        })?;
        if source.clip().entities() > 0 {
            self.remove_entities(&source)?;
        }
        self.paste_entities_of(&rows, options)
    }

    /// `covered` holds the blocks of all the rows.
    fn paste_rows(&mut self, covered: &Selection, rows: &[Row], options: Paste) -> Result<()> {
        self.paste_blocks((covered, Margin::None), rows, options, |_, _| Ok(()))?;
        self.paste_entities_of(rows, options)
    }

    /// `finish` is given each canvas with the positions that were pasted.
    fn paste_blocks(
        &mut self,
        (covered, margin): (&Selection, Margin),
        rows: &[Row],
        options: Paste,
        finish: impl Fn(&mut Canvas<'_>, &ChunkMask) -> Result<()> + Sync,
    ) -> Result<()> {
        let (version, mut lacking) = (self.world().version(), FxHashSet::default());
        for Row { first, .. } in rows {
            let clip = first.clip();
            lacking.extend(first.states().filter(|&state| lacks(version, clip, state)));
            if !lacking.is_empty() && !options.skip_unknown {
                let blocks = names(lacking.iter().copied(), version);
                return Err(Error::UnknownBlocks { clip: clip.version(), world: version, blocks });
            }
            let of_mods = || clip.states().iter().copied().filter(|state| is_of_a_mod(*state));
            if clip.version() != version && of_mods().next().is_some() {
                self.warn(format!("these blocks need their mod: {}", names(of_mods(), version)));
            }
        }

        let left_out = format!(
            "blocks left out, as {version} lacks them ({})",
            names(lacking.iter().copied(), version)
        );
        self.paint_within(covered, margin, |canvas| {
            let (column, mut pasted) = (column(canvas), ChunkMask::default());
            for copy in rows.iter().flat_map(|row| row.copies_in(column)) {
                let (mut written, mut sections) = (ChunkMask::default(), BTreeMap::new());
                for (y, writable) in canvas.writable().sections() {
                    let at = canvas.chunk().pos().section(y);
                    let mut cells = copy.mask(at) & writable;
                    if cells.is_empty() {
                        continue;
                    }
                    if options.including.biomes && copy.clip().has_biomes() {
                        paste_biomes(canvas, &copy, y, &cells)?;
                    }
                    let blocks = copy.section(at)?;
                    if !lacking.is_empty() {
                        let unknown = blocks.matching(|state| lacking.contains(&state)) & &cells;
                        canvas.note(left_out.clone(), unknown.count().into());
                        cells -= &unknown;
                    }
                    if options.skip_air {
                        cells -= &blocks.matching(BlockState::is_air);
                    }
                    canvas.write(y, &blocks, &cells)?;
                    written.add(y, &cells);
                    sections.insert(y, blocks);
                }
                paste_extras(canvas, &copy, &written, &sections)?;
                pasted = if pasted.is_empty() { written } else { &pasted | &written };
            }
            finish(canvas, &pasted)
        })
    }

    fn paste_entities_of(&mut self, rows: &[Row], options: Paste) -> Result<()> {
        let mut with_entities =
            rows.iter().filter(|row| options.including.entities && row.first.clip().entities() > 0);
        with_entities.try_for_each(|row| self.paste_entities(row))
    }

    /// Puts `leave` where a clip was copied from. A block that is no longer as the clip has it
    /// stays, with a warning. With `entities`, the clip's entities are removed too.
    pub fn remove_source(
        &mut self,
        clip: &Arc<Clip>,
        leave: &Changer,
        entities: bool,
    ) -> Result<()> {
        let source = Placement::in_place(clip.clone());
        let Some(bounds) = clip.bounds().or(clip.extent()) else { return Ok(()) };
        let context = Context::new(self.draw_seed(), bounds);
        let margin = leave.margin().unwrap_or(Margin::None);
        self.paint_within(&Selection::new(source.clone()), margin, |canvas| {
            let (chunk, mut differs) = (canvas.chunk(), ChunkMask::default());
            let mut copied = FxHashMap::from_iter(
                source
                    .extras(column(canvas))?
                    .into_iter()
                    .filter(|(_, it)| it.role == Role::BlockEntity),
            );
            for (&pos, now) in chunk.block_entities() {
                let state = canvas.section(pos.y >> 4)?.get(pos.cell());
                let (version, then) = match copied.remove(&pos) {
                    Some(extra) => (extra.version(), extra.data()),
                    None => (chunk.version(), Compound::new()),
                };
                let converter = Converter::new(version, chunk.version());
                let then = converter.block_entity(state, then, &mut Losses::default());
                if then.is_some_and(|then| !are_equivalent(&then, now)) {
                    differs.insert(pos);
                }
            }
            for (y, cells) in canvas.writable().sections() {
                let blocks = source.section(chunk.pos().section(y))?;
                let stay = (canvas.section(y)?.differences(&blocks) | differs.section(y)) & cells;
                canvas.note(
                    "blocks that stay, as they changed after the copy".into(),
                    stay.count().into(),
                );
                vacate(canvas, y, &(cells - &stay), leave, context)?;
            }
            Ok(())
        })?;
        if entities && clip.entities() > 0 { self.remove_entities(&source) } else { Ok(()) }
    }
}

/// Puts `leave` in cells of section `y` whose blocks have gone elsewhere. Their data has gone with
/// them, so a block that would keep it is emptied.
fn vacate(
    canvas: &mut Canvas<'_>,
    y: i32,
    cells: &SectionMask,
    leave: &Changer,
    context: Context<'_>,
) -> Result<()> {
    let losses = canvas.tally.losses.clone();
    leave.paint(canvas, y, cells, context)?;
    let all = canvas.chunk().block_entities().iter();
    for (&pos, old) in all.filter(|(pos, _)| pos.y >> 4 == y && cells.get(pos.cell())) {
        canvas.tally.losses.clone_from(&losses);
        let is_old =
            |(key, value): (&Text, _)| *key == "id" || old.get(&key.to_str()) == Some(value);
        if canvas.painted_block_entity(pos).is_some_and(|new| new.iter().all(is_old)) {
            canvas.set_block_entity(pos, Compound::new());
        }
    }
    Ok(())
}

/// The bounds of a canvas's chunk.
fn column(canvas: &Canvas<'_>) -> Bounds {
    canvas.chunk().pos().bounds(canvas.chunk().height())
}

fn paste_extras(
    canvas: &mut Canvas<'_>,
    placement: &Placement,
    written: &ChunkMask,
    sections: &BTreeMap<i32, Section>,
) -> Result<()> {
    let version = canvas.chunk().version();
    canvas.empty_block_entities(|pos| written.contains(pos));
    let extras = placement.extras(column(canvas))?;
    // Most of a build's block entities are the same as others, and those are converted once.
    let mut converted = FxHashMap::default();
    for &(pos, ref extra) in extras.iter().filter(|(pos, _)| written.contains(*pos)) {
        let state = sections[&(pos.y >> 4)].get(pos.cell());
        match extra.role {
            Role::BlockEntity => {
                let known = converted.entry((state, extra.version(), extra.stored()));
                let (data, losses) = &*known.or_insert_with(|| {
                    let (converter, mut losses) =
                        (Converter::new(extra.version(), version), Losses::default());
                    let mut data = placement.block_entity(extra, state);
                    if placement.clip().provenance().may_be_foreign() {
                        reset_foreign_times(&mut data, canvas.game_time(), &mut losses);
                    }
                    (converter.block_entity(state, data, &mut losses).map(Arc::new), losses)
                });
                canvas.tally.losses.merge(losses.clone());
                data.iter().for_each(|data| canvas.set_block_entity(pos, data.clone()));
            }
            Role::BlockTick => {
                // A tick names its block, which may have another name in this chunk's version.
                let name = version.release().write(state).map(|spelling| spelling.name);
                let mut tick = tick_at(pos, extra);
                name.into_iter().for_each(|name| drop(tick.insert("i", name)));
                canvas.add_tick(Ticks::Block, tick);
            }
            Role::FluidTick => canvas.add_tick(Ticks::Fluid, tick_at(pos, extra)),
            Role::Entity => {}
        }
    }
    Ok(())
}

fn tick_at(pos: BlockPos, tick: &Extra) -> Compound {
    tick.data().into_iter().chain(compound! { "x" => pos.x, "y" => pos.y, "z" => pos.z }).collect()
}

fn paste_biomes(
    canvas: &mut Canvas<'_>,
    placement: &Placement,
    y: i32,
    cells: &SectionMask,
) -> Result<()> {
    let at = canvas.chunk().pos().section(y);
    for (name, area) in placement.biomes(at)?.areas() {
        let (area, version) = (area & cells, canvas.chunk().version());
        // Before 1.18 a mod's biome has only a number.
        let biome =
            name.parse().map_or_else(|_| Biome::named(name), |id| Biome::numbered(id, version));
        match canvas.chunk().nearest_biome(biome) {
            Some(_) => canvas.set_biome(y, biome, &area)?,
            None => canvas.note(
                format!("blocks that keep their biome, as {version} has no {name}"),
                area.count().into(),
            ),
        }
    }
    Ok(())
}

/// Refuses a clip with blocks that a world of this version lacks.
pub(crate) fn check_known(clip: &Clip, world: DataVersion) -> Result<()> {
    let lacking = || clip.states().iter().copied().filter(|&state| lacks(world, clip, state));
    if lacking().next().is_none() {
        return Ok(());
    }
    Err(Error::UnknownBlocks { clip: clip.version(), world, blocks: names(lacking(), world) })
}

/// Whether a world of this version cannot hold a state of the clip. A clip of that same version
/// always fits, even if it has experimental blocks or names that our tables lack.
fn lacks(version: DataVersion, clip: &Clip, state: BlockState) -> bool {
    let (release, kind) = (version.release(), state.kind());
    let is_doubtful = release.is_experimental(kind) || !(kind.is_vanilla() || is_of_a_mod(state));
    release.nearest(state).is_none() || is_doubtful && clip.version() != version
}

fn is_of_a_mod(state: BlockState) -> bool {
    !state.kind().name().starts_with("minecraft:")
}

/// Names each block once or, if only some of its states are missing, those states.
fn names(states: impl Iterator<Item = BlockState>, version: DataVersion) -> String {
    let release = version.release();
    let name = |state: BlockState| match release.nearest(state.kind().default_state()) {
        Some(_) if release.nearest(state).is_none() => state.to_string(),
        _ => state.kind().name().escape_debug().to_string(),
    };
    let names: BTreeSet<_> = states.map(name).collect();
    let shown = Vec::from_iter(names.iter().take(NAMED_BLOCKS).map(String::as_str)).join(", ");
    match names.len().saturating_sub(NAMED_BLOCKS) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
