//! Joining fences, panes, walls, gates and stairs to their neighbours.

use crate::mask::Patch;
use crate::transaction::Reporting;
use crate::{Canvas, Margin, Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, Direction, Mould, SectionMask, Shape};
use chunkwright_world::{View, WorldView};
use rustc_hash::FxHashMap;

/// How other blocks join stairs depends on the stairs' shape, so all stairs are updated first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Stairs,
    Others,
}

/// One round of joining.
struct Joiner<'a> {
    round: Round,
    /// The blocks that join on every side.
    placed: &'a dyn Shape,
    /// Those, and the neighbours that join back.
    due: &'a dyn Shape,
}

impl Transaction<'_> {
    /// Gives the selected fences, panes, walls, gates and stairs the shape that the game would.
    pub fn join(&mut self, selection: &Selection) -> Result<()> {
        self.join_in(selection, &**selection, &**selection, Reporting::Counted)
    }

    /// Joins the blocks that a pass has placed, and has their neighbours join back.
    pub(crate) fn join_placed(&mut self, patches: &[Patch]) -> Result<()> {
        let floor = *self.height()?.sections().start();
        let (mut placed, mut due, mut reach) = (Mould::new(), Mould::new(), Mould::new());
        for patch in patches {
            patch.sections().for_each(|(section, cells)| placed.insert_mask(section, cells));
            for (section, cells) in patch.sections().chain(patch.moved(Direction::ALL).sections()) {
                due.insert_mask(section, cells);
                // A wall follows the one above it, and so on down.
                for below in (floor..=section.y).rev().map(|y| section.chunk().section(y)) {
                    if reach.covers(below.bounds()) {
                        break;
                    }
                    reach.insert_mask(below, &SectionMask::FULL);
                }
            }
        }
        self.join_in(&Selection::new(reach), &placed, &due, Reporting::Silent)
    }

    fn join_in(
        &mut self,
        reach: &Selection,
        placed: &dyn Shape,
        due: &dyn Shape,
        reporting: Reporting,
    ) -> Result<()> {
        for (round, reporting) in [(Round::Stairs, reporting), (Round::Others, Reporting::Silent)] {
            let (joiner, world) = (Joiner { round, placed, due }, self.so_far()?);
            self.pass_within(reach, Margin::Neighbours, reporting, |canvas| {
                joiner.paint(canvas, &world.view())
            })?;
        }
        Ok(())
    }
}

impl Joiner<'_> {
    /// Works from the top down, since a wall follows the finished block above it.
    fn paint(&self, canvas: &mut Canvas<'_>, world: &WorldView<'_>) -> Result<()> {
        let mut changed = FxHashMap::<BlockPos, BlockState>::default();
        let mut known = FxHashMap::default();
        for (y, writable) in canvas.writable().sections().rev() {
            let section = canvas.chunk().pos().section(y);
            let due = self.due.mask(section);
            changed.retain(|pos, _| pos.y == section.bounds().max.y + 1);
            if due.is_empty() && changed.is_empty() {
                continue;
            }
            let (old, placed) = (canvas.section(y)?, self.placed.mask(section));
            let candidates = old.matching(|state| self.takes(state)) & writable;
            let mut written = SectionMask::EMPTY;
            for cell in Vec::from_iter(candidates.cells()).into_iter().rev() {
                let (pos, state) = (section.block(cell), old.get(cell));
                let above = changed.get(&pos.step(Direction::Up)).copied();
                if !due.get(cell) && above.is_none() {
                    continue;
                }
                let mut around = [BlockState::AIR; 6];
                for side in Direction::HORIZONTAL {
                    let other = world.block(pos.step(side))?;
                    let is_new = placed.get(cell) || self.placed.contains(pos.step(side));
                    around[side as usize] = match other {
                        Some(other) if is_new => other,
                        _ => stand_in(state, side).or(other).unwrap_or_default(),
                    };
                }
                around[Direction::Up as usize] =
                    above.or(world.block(pos.step(Direction::Up))?).unwrap_or_default();
                let join = || state.joined(|side| around[side as usize]);
                let new = *known.entry((state, around)).or_insert_with(join);
                if new != state {
                    changed.insert(pos, new);
                    written.set(cell);
                }
            }
            if !written.is_empty() {
                let state = |cell| changed.get(&section.block(cell)).copied().unwrap_or_default();
                canvas.write(y, &Section::from_fn(state), &written)?;
            }
        }
        Ok(())
    }

    fn takes(&self, state: BlockState) -> bool {
        state.joins() && state.get("shape").is_some() == (self.round == Round::Stairs)
    }
}

/// A neighbour that leaves the arm on this side of a fence, pane or wall as it is. As in the game,
/// a block joins back only on the side where something was placed.
fn stand_in(state: BlockState, side: Direction) -> Option<BlockState> {
    let arm = state.get(side.name())?;
    Some(if matches!(arm, "false" | "none") { BlockState::AIR } else { state })
}
