//! Giving each block the one that a formula points at.

use crate::clipboard::{check_known, fetch_from_clip};
use crate::formula_runner::FormulaRunner;
use crate::{Canvas, Margin, Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_clip::{Clip, Placement};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{BlockPos, SECTION_VOLUME, SectionMask, SectionPos};
use chunkwright_world::WorldView;
use std::sync::Arc;

impl Transaction<'_> {
    /// Runs `formula` on the x, y and z of each selected block, and puts there the block that lay at
    /// the x, y and z that it leaves. A block stays as it is if that one cannot be read.
    pub fn deform(&mut self, selection: &Selection, formula: &Formula, frame: Frame) -> Result<()> {
        let (chunks, seed) = (self.so_far()?, self.draw_seed());
        // A formula can point anywhere. Sources beyond the margin are read without a lock.
        self.paint_within(selection, Margin::Neighbours, |canvas| {
            let world = chunks.view();
            let mut runner = FormulaRunner::new(formula, frame, seed, &world, chunks.progress());
            canvas.writable().sections().try_for_each(|(y, cells)| {
                let section = canvas.chunk().pos().section(y);
                let sources = sources(&mut runner, formula, [frame; 2], section, cells)?;
                fetch(canvas, &world, y, &sources)
            })
        })
    }

    /// As [`deform`](Self::deform), with blocks from a clip where it was copied. The formula starts
    /// in the first of `frames` and ends in the second.
    pub fn deform_from_clip(
        &mut self,
        selection: &Selection,
        formula: &Formula,
        frames: [Frame; 2],
        clip: &Arc<Clip>,
    ) -> Result<()> {
        check_known(clip, self.world().version())?;
        let (placement, seed) = (Placement::in_place(clip.clone()), self.draw_seed());
        let Some(bounds) = clip.bounds() else { return Ok(()) };
        let (chunks, [from, _]) = (self.so_far()?, frames);
        let margin = if formula.reads_blocks() { Margin::Neighbours } else { Margin::None };
        self.paint_within(selection, margin, |canvas| {
            let world = chunks.view();
            let mut runner = FormulaRunner::new(formula, from, seed, &world, chunks.progress());
            canvas.writable().sections().try_for_each(|(y, cells)| {
                let section = canvas.chunk().pos().section(y);
                let sources = sources(&mut runner, formula, frames, section, cells)?;
                let inside = |pos: BlockPos| sources[pos.cell()].filter(|&it| bounds.contains(it));
                fetch_from_clip(canvas, &placement, y, cells, inside)
            })
        })
    }
}

/// For these cells of a section, the block in the second frame that the formula leads to.
fn sources(
    runner: &mut FormulaRunner<'_>,
    formula: &Formula,
    frames: [Frame; 2],
    section: SectionPos,
    cells: &SectionMask,
) -> Result<Vec<Option<BlockPos>>> {
    if let Some(all) = formula.sources(section, frames) {
        return Ok((0..SECTION_VOLUME)
            .map(|cell| all.get(cell).filter(|_| cells.get(cell)))
            .collect());
    }
    let mut sources = vec![None; SECTION_VOLUME];
    for cell in cells.cells() {
        sources[cell] = frames[1].block(runner.point(section.block(cell))?);
    }
    Ok(sources)
}

/// Gives each cell of section `y` that has a source the block there, with its block entity.
fn fetch(
    canvas: &mut Canvas<'_>,
    world: &WorldView<'_>,
    y: i32,
    sources: &[Option<BlockPos>],
) -> Result<()> {
    let (section, version) = (canvas.chunk().pos().section(y), canvas.chunk().version());
    let mut states = [BlockState::AIR; SECTION_VOLUME];
    let (mut found, mut entities) = (SectionMask::EMPTY, Vec::new());
    let mut end = 0;
    while let Some(first) = sources.get(end) {
        // Neighbouring cells mostly have their sources in one section.
        let (start, from) = (end, first.map(BlockPos::section));
        end += sources[start..].iter().take_while(|it| it.map(BlockPos::section) == from).count();
        let Some(from) = from else { continue };
        world.with_chunk(from.chunk(), |chunk| {
            let Ok(blocks) = chunk.section(from.y) else { return };
            let run = (start..end).zip(sources[start..end].iter().flatten());
            for (cell, source) in run.clone() {
                states[cell] = blocks.get(source.cell());
                found.set(cell);
            }
            let data = chunk.block_entities();
            if !data.is_empty() {
                let with_data = run.filter_map(|(cell, source)| Some((cell, data.get(source)?)));
                entities.extend(
                    with_data
                        .map(|(cell, it)| (section.block(cell), (it.clone(), chunk.version()))),
                );
            }
        })?;
    }
    canvas.write(y, &Section::from_fn(|cell| states[cell]), &found)?;
    canvas.empty_block_entities(|pos| pos.y >> 4 == y && found.get(pos.cell()));
    let mut losses = Losses::default();
    for (pos, (data, written_by)) in entities {
        let converter = Converter::new(written_by, version);
        if let Some(data) = converter.block_entity(states[pos.cell()], data, &mut losses) {
            canvas.set_block_entity(pos, data);
        }
    }
    losses.iter().for_each(|(text, count)| canvas.note(text, count));
    Ok(())
}
