//! Giving each block the one that a formula points at.

use crate::clipboard::{check_known, fetch_from_clip};
use crate::formula_runner::FormulaRunner;
use crate::{Canvas, Margin, Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::{Chunk, Section};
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
                let sources = sources(&mut runner, frame, canvas.chunk().pos().section(y), cells)?;
                fetch(canvas, &world, y, cells, |pos| sources[pos.cell()])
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
        let (chunks, [from, to]) = (self.so_far()?, frames);
        let margin = if formula.reads_blocks() { Margin::Neighbours } else { Margin::None };
        self.paint_within(selection, margin, |canvas| {
            let world = chunks.view();
            let mut runner = FormulaRunner::new(formula, from, seed, &world, chunks.progress());
            canvas.writable().sections().try_for_each(|(y, cells)| {
                let sources = sources(&mut runner, to, canvas.chunk().pos().section(y), cells)?;
                let inside = |pos: BlockPos| sources[pos.cell()].filter(|&it| bounds.contains(it));
                fetch_from_clip(canvas, &placement, y, cells, inside)
            })
        })
    }
}

/// For each cell of a section, the block in `frame` that the formula leads to from it.
fn sources(
    runner: &mut FormulaRunner<'_>,
    frame: Frame,
    section: SectionPos,
    cells: &SectionMask,
) -> Result<Vec<Option<BlockPos>>> {
    let mut sources = vec![None; SECTION_VOLUME];
    for cell in cells.cells() {
        sources[cell] = frame.block(runner.point(section.block(cell))?);
    }
    Ok(sources)
}

/// Gives each of these cells of section `y` the block at its source, with its block entity.
fn fetch(
    canvas: &mut Canvas<'_>,
    world: &WorldView<'_>,
    y: i32,
    cells: &SectionMask,
    mut source_of: impl FnMut(BlockPos) -> Option<BlockPos>,
) -> Result<()> {
    let (section, version) = (canvas.chunk().pos().section(y), canvas.chunk().version());
    let mut states = [BlockState::AIR; SECTION_VOLUME];
    let (mut found, mut entities) = (SectionMask::EMPTY, Vec::new());
    for cell in cells.cells() {
        let Some(source) = source_of(section.block(cell)) else { continue };
        let read = |chunk: &Chunk| {
            let data = chunk.block_entities().get(&source).map(|it| (it.clone(), chunk.version()));
            Some((chunk.block(source).ok()?, data))
        };
        if let Some((state, data)) = world.with_chunk(source.chunk(), read)?.flatten() {
            states[cell] = state;
            found.set(cell);
            entities.extend(data.map(|data| (section.block(cell), data)));
        }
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
