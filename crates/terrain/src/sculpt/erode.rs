//! `//erode`.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Chunk;
use chunkwright_edit::{BlockIterator, Canvas, Margin, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Direction, SectionPos};
use chunkwright_world::{View, WorldView};

use super::morph::{Matter, Morph, MorphStep};
use super::strata::{DIRT, is_small_plant, is_turf};
use crate::Plan;

/// Applies `morph` to the selected blocks, `passes` times.
///
/// Grass stays on top of the dirt as the surface moves, and plants go with the block that they
/// stood on.
pub fn erode(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    morph: Morph,
    passes: u32,
) -> Result<()> {
    let blocks = BlockIterator::new(edit.world(), edit.job().dimension, selection)?;
    edit.hold_within(blocks.chunks().iter().copied(), Margin::Neighbours)?;
    for (number, step) in (0..passes).flat_map(|_| morph.steps()).enumerate() {
        let chunks = edit.so_far()?;
        let paint = |canvas: &mut Canvas<'_>| erode_chunk(canvas, &chunks.view(), step);
        match number {
            0 => edit.paint_within(selection, Margin::Neighbours, paint)?,
            _ => edit.repaint_within(selection, Margin::Neighbours, paint)?,
        }
    }
    Ok(())
}

fn erode_chunk(canvas: &mut Canvas<'_>, view: &WorldView<'_>, step: MorphStep) -> Result<()> {
    let mut changes = BTreeMap::new();
    for (y, cells) in canvas.writable().sections() {
        let (section, blocks) = (canvas.chunk().pos().section(y), canvas.section(y)?);
        if !may_change(view, section)? {
            continue;
        }
        for cell in cells.cells() {
            let (pos, old) = (section.block(cell), blocks.get(cell));
            let mut faces = [old; 6];
            for (face, next) in faces.iter_mut().zip(Direction::ALL.map(|side| pos.step(side))) {
                *face = match next.section() == section {
                    true => blocks.get(next.cell()),
                    // Where the world ends, it is taken to go on as it is here.
                    false => view.block(next)?.unwrap_or(old),
                };
            }
            let new = step.apply(old, faces);
            if new != old {
                changes.insert(pos, new);
            }
        }
    }

    let mut plan = Plan::default();
    changes.iter().for_each(|(&pos, &new)| plan.set(pos, new));
    let block = |pos| view.block(pos).map(Option::unwrap_or_default);
    for (&pos, &new) in &changes {
        let (old, below) = (block(pos)?, pos.step(Direction::Down));
        match (step, block(below)?) {
            _ if changes.contains_key(&below) => {}
            (MorphStep::Erode(_), soil) if is_turf(old) && soil == *DIRT && new.is_air() => {
                plan.set(below, old);
            }
            (MorphStep::Fill(_), turf) if is_turf(turf) => {
                plan.set(below, *DIRT);
                plan.set(pos, if new == *DIRT { turf } else { new });
            }
            _ => {}
        }
        let mut above: BlockPos = pos.step(Direction::Up);
        while !changes.contains_key(&above) && is_small_plant(block(above)?) {
            plan.set(above, BlockState::AIR);
            above.y += 1;
        }
    }
    plan.paint(canvas)
}

/// Whether a section and the six beside it hold both solid and open blocks, by their palettes.
fn may_change(view: &WorldView<'_>, section: SectionPos) -> Result<bool> {
    let mut found = Vec::new();
    for BlockPos { x, y, z } in
        Direction::ALL.map(Direction::offset).into_iter().chain([[0; 3].into()])
    {
        let palette = |chunk: &Chunk| chunk.palette(section.y + y).unwrap_or_default();
        let states = view.with_chunk(section.chunk().offset(x, z), palette)?.unwrap_or_default();
        found.extend(states.into_iter().map(Matter::of));
    }
    Ok(found.contains(&Matter::Solid) && found.contains(&Matter::Open))
}
