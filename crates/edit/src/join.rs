//! Joining fences, panes, walls, gates and stairs to their neighbours.

use crate::mask::Patch;
use crate::transaction::Reporting;
use crate::{Canvas, Margin, Result, Selection, Transaction, spooled_cells};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::{ChunkMask, Section};
use chunkwright_geom::{Bounds, ChunkColumns, ChunkPos, ChunkSet, Direction, Height};
use chunkwright_geom::{SECTION_VOLUME, SectionMask};
use chunkwright_world::{ChunkCache, Extent, Key, Spool};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// The cells of one layer of a section.
const LAYER: usize = 256;
/// A thread forgets what it has joined once that is this much.
const MAX_KNOWN: usize = 1 << 16;

thread_local! {
    /// What a block becomes in its surroundings. A world repeats a few of those very often.
    static KNOWN: RefCell<FxHashMap<Surroundings, BlockState>> = RefCell::default();
}

/// The blocks that a pass has placed in one chunk with their connections left open.
#[derive(Debug)]
pub(crate) struct OpenJoins {
    chunk: ChunkPos,
    placed: Extent,
    /// A box around them and their neighbours.
    reach: Bounds,
    /// Whether the chunk may hold stairs anywhere.
    has_stairs: bool,
    /// Whether it may have held any block that joins before the pass.
    had_any: bool,
}

/// A block, and all that its shape depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Surroundings {
    state: BlockState,
    /// In the order of [`Direction::HORIZONTAL`]. A block that cannot be read is air.
    beside: [BlockState; 4],
    /// Air unless the block is a wall.
    above: BlockState,
    /// A bit for each of those sides on which a readable block and this one are newly side by side.
    new_sides: u32,
}

/// How other blocks join stairs depends on the stairs' shape, so all stairs are updated first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Stairs,
    Others,
}

/// One round of joining.
struct Joiner<'a> {
    round: Round,
    placed: Placed<'a>,
}

/// The blocks that join on every side.
#[derive(Clone, Copy)]
enum Placed<'a> {
    Selected(&'a Selection),
    /// Their neighbours join back.
    ByPass(&'a FxHashMap<ChunkPos, OpenJoins>),
}

impl Transaction<'_> {
    /// Gives the selected fences, panes, walls, gates and stairs the shape that the game would.
    pub fn join(&mut self, selection: &Selection) -> Result<()> {
        let joiner = |round| Joiner { round, placed: Placed::Selected(selection) };
        self.join_round(selection, &joiner(Round::Stairs), Reporting::Counted)?;
        self.join_round(selection, &joiner(Round::Others), Reporting::Silent)
    }

    /// Joins the blocks that a pass has placed, and has their neighbours join back.
    pub(crate) fn join_placed(&mut self, chunks: Vec<OpenJoins>) -> Result<()> {
        let Some(all) = chunks.iter().map(|it| it.reach).reduce(Bounds::union) else {
            return Ok(());
        };
        // A wall follows the one above it, and so on down.
        let world = self.height()?;
        let height = Height::new(world.min_y, all.max.y.max(world.min_y));
        let reach = ChunkSet::from_iter(chunks.iter().flat_map(|it| it.reach.chunks()));
        let mut near_stairs = reach.clone();
        chunks.iter().filter(|it| !it.has_stairs).for_each(|it| near_stairs.remove(it.chunk));
        // Where all that joins is new, joining changes only positions that are counted already.
        let (dimension, frames) = (self.job().dimension, &self.recorder.frames.changes);
        let keys =
            chunks.iter().filter(|it| !it.had_any).map(|it| Key::terrain(dimension, it.chunk));
        let counted = Vec::from_iter(keys.filter_map(|key| Some((frames.get(&key)?.effect, key))));

        let chunks = chunks.into_iter().map(|it| (it.chunk, it)).collect();
        for (round, reach) in [(Round::Stairs, near_stairs), (Round::Others, reach)] {
            let (reach, placed) =
                (Selection::new(ChunkColumns::new(reach, height)), Placed::ByPass(&chunks));
            self.join_round(&reach, &Joiner { round, placed }, Reporting::Silent)?;
        }
        for (effect, key) in counted {
            self.recorder.frames.changes.entry(key).and_modify(|frame| frame.effect = effect);
        }
        Ok(())
    }

    fn join_round(
        &mut self,
        reach: &Selection,
        joiner: &Joiner<'_>,
        reporting: Reporting,
    ) -> Result<()> {
        let world = self.so_far()?;
        self.pass_within(reach, Margin::Neighbours, reporting, |canvas| {
            KNOWN.with_borrow_mut(|known| joiner.paint(canvas, &world, known))
        })
    }
}

impl OpenJoins {
    /// `None` if nothing on the canvas was left open.
    pub(crate) fn of(canvas: &Canvas<'_>, spool: &Arc<Spool>) -> Result<Option<Self>> {
        let (chunk, mut has_stairs, mut had_any) = (canvas.chunk(), false, false);
        let Some(bounds) = canvas.to_join.bounds(chunk.pos()) else { return Ok(None) };
        for y in chunk.height().sections() {
            had_any |= canvas.section(y)?.palette().iter().any(|it| it.joins());
            has_stairs |= canvas.painted(y)?.palette().iter().any(|&it| Round::Stairs.takes(it));
        }
        let placed = spool.put(&spooled_cells::pack(&canvas.to_join))?;
        Ok(Some(Self { chunk: chunk.pos(), placed, reach: bounds.grown(1), has_stairs, had_any }))
    }
}

impl Placed<'_> {
    /// Those in these chunks, and the blocks that are due to join. Only the first chunk's are
    /// complete, and only in its `writable` sections.
    fn around(self, chunks: [ChunkPos; 5], writable: &ChunkMask) -> Result<[Patch; 2]> {
        let all = match self {
            Self::Selected(selection) => {
                let sections =
                    chunks.iter().flat_map(|it| writable.sections().map(|(y, _)| it.section(y)));
                let placed = Patch::from_iter(sections.map(|at| (at, selection.mask(at))));
                return Ok([placed.clone(), placed]);
            }
            Self::ByPass(all) => all,
        };
        let mut sections = Vec::new();
        for OpenJoins { chunk, placed, .. } in chunks.iter().filter_map(|it| all.get(it)) {
            sections.extend(
                spooled_cells::load(placed)?
                    .sections()
                    .map(|(y, it)| (chunk.section(y), it.clone())),
            );
        }
        let placed = Patch::from_iter(sections);
        let beside = placed.moved(Direction::ALL);
        let due =
            placed.sections().chain(beside.sections()).filter(|(at, _)| at.chunk() == chunks[0]);
        let due = due.map(|(at, cells)| (at, cells.clone())).collect();
        Ok([placed, due])
    }
}

impl Round {
    fn takes(self, state: BlockState) -> bool {
        state.joins() && state.get("shape").is_some() == (self == Self::Stairs)
    }
}

impl Joiner<'_> {
    /// Works from the top down, since a wall follows the finished block above it.
    fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        world: &ChunkCache<'_>,
        known: &mut FxHashMap<Surroundings, BlockState>,
    ) -> Result<()> {
        if known.len() > MAX_KNOWN {
            known.clear();
        }
        let (chunk, mut neighbours) = (canvas.chunk(), None);
        let steps = Direction::HORIZONTAL.map(Direction::offset);
        let positions = steps.map(|step| chunk.pos().offset(step.x, step.z));
        let [north, east, south, west] = positions;
        let [placed, due] =
            self.placed.around([chunk.pos(), north, east, south, west], canvas.writable())?;
        // The section that was last changed, and its changed cells.
        let mut last = (i32::MIN, SectionMask::EMPTY);
        for (y, writable) in canvas.writable().sections().rev() {
            let section = chunk.pos().section(y);
            let mut due = due.section(section).clone();
            if last.0 == y + 1 {
                last.1
                    .cells()
                    .take_while(|&it| it < LAYER)
                    .for_each(|it| due.set(it + SECTION_VOLUME - LAYER));
            }
            if due.is_empty() {
                continue;
            }
            let old = canvas.section(y)?;
            let candidates = old.matching(|state| self.round.takes(state)) & writable;
            if (&candidates & &due).is_empty() {
                continue;
            }
            let neighbours: &Vec<_> = match &mut neighbours {
                Some(neighbours) => neighbours,
                none => none
                    .insert(positions.iter().map(|&it| world.chunk(it)).collect::<Result<_, _>>()?),
            };
            let across: [_; 4] = std::array::from_fn(|side| {
                let chunk = neighbours[side].as_deref().filter(|it| it.height().contains(y * 16));
                (
                    chunk.and_then(|it| it.section(y).ok()),
                    placed.section(positions[side].section(y)),
                )
            });
            let (placed, upper) = (placed.section(section), canvas.painted(y + 1)?);
            let walls = old.matching(|state| state.get("up").is_some());
            let mut unjoined = [BlockState::AIR; SECTION_VOLUME];
            unjoined.iter_mut().enumerate().for_each(|(cell, state)| *state = old.get(cell));
            let (mut states, mut written, mut previous) = (unjoined, SectionMask::EMPTY, None);
            for cell in Vec::from_iter(candidates.cells()).into_iter().rev() {
                if !due.get(cell) {
                    continue;
                }
                let above = match states.get(cell + LAYER) {
                    _ if !walls.get(cell) => BlockState::AIR,
                    Some(&above) => above,
                    None => upper.get(cell % LAYER),
                };
                let mut around = Surroundings {
                    state: unjoined[cell],
                    beside: Default::default(),
                    above,
                    new_sides: 0,
                };
                for (side, step) in steps.iter().enumerate() {
                    let [x, z] = [(cell & 15) as i32 + step.x, (cell >> 4 & 15) as i32 + step.z];
                    let next = cell & !255 | ((z & 15) << 4 | x & 15) as usize;
                    let (other, is_placed) = match &across[side] {
                        _ if (x | z) & !15 == 0 => (unjoined[next], placed.get(next)),
                        (Some(blocks), placed) => (blocks.get(next), placed.get(next)),
                        (None, _) => continue,
                    };
                    around.beside[side] = other;
                    around.new_sides |= u32::from(is_placed | placed.get(cell)) << side;
                }
                let new = match previous {
                    Some((same, new)) if same == around => new,
                    _ => *known.entry(around).or_insert_with(|| around.joined()),
                };
                previous = Some((around, new));
                if new != around.state {
                    states[cell] = new;
                    written.set(cell);
                    cell.checked_sub(LAYER).into_iter().for_each(|below| due.set(below));
                }
            }
            canvas.write(y, &Section::from_fn(|cell| states[cell]), &written)?;
            last = (y, written);
        }
        Ok(())
    }
}

impl Surroundings {
    fn joined(&self) -> BlockState {
        self.state.joined(|side| match Direction::HORIZONTAL.iter().position(|&it| it == side) {
            Some(index) if self.new_sides >> index & 1 == 1 => self.beside[index],
            Some(index) => stand_in(self.state, side).unwrap_or(self.beside[index]),
            None if side == Direction::Up => self.above,
            None => BlockState::AIR,
        })
    }
}

/// A neighbour that leaves the arm on this side of a fence, pane or wall as it is. As in the game,
/// a block joins back only on the side where something was placed.
fn stand_in(state: BlockState, side: Direction) -> Option<BlockState> {
    let arm = state.get(side.name())?;
    Some(if matches!(arm, "false" | "none") { BlockState::AIR } else { state })
}
