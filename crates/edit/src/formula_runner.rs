//! Running a formula at the blocks of a world.

use crate::{Error, Result};
use chunkwright_blocks::{BlockKind, BlockState, legacy};
use chunkwright_geom::formula::{Environment, Evaluator, Formula, Frame, NO_ID};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{Progress, View};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// An id and a data value of 1.12.
type Numbers = [f64; 2];

/// The states of each block that had numbers, the highest numbers first.
static NUMBERED: LazyLock<FxHashMap<BlockKind, Vec<(BlockState, Numbers)>>> = LazyLock::new(|| {
    let mut kinds = FxHashMap::<_, Vec<_>>::default();
    for (id, data) in (0..256).flat_map(|id| (0..16).map(move |data| (id, data))).rev() {
        if let Some(state) = legacy(id, data) {
            kinds.entry(state.kind()).or_default().push((state, [id.into(), data.into()]));
        }
    }
    kinds
});

/// One thread's evaluator of a formula whose first inputs are x, y and z.
pub(crate) struct FormulaRunner<'a> {
    evaluator: Evaluator<'a>,
    world: QueriedWorld<'a>,
}

impl<'a> FormulaRunner<'a> {
    /// The formula's queries read `blocks`, and `progress` cancels its loops.
    pub(crate) fn new(
        formula: &'a Formula,
        frame: Frame,
        seed: Seed,
        blocks: &'a dyn View,
        progress: &'a Progress,
    ) -> Self {
        let (numbers, error) = Default::default();
        let world = QueriedWorld { frame, blocks, progress, numbers, error };
        Self { evaluator: formula.evaluator(seed), world }
    }

    /// The formula's value at a block.
    pub(crate) fn value(&mut self, pos: BlockPos) -> Result<f64> {
        self.run(pos, &self.world.frame.point(pos))
    }

    /// The x, y and z that the formula leaves.
    pub(crate) fn point(&mut self, pos: BlockPos) -> Result<[f64; 3]> {
        self.value(pos)?;
        Ok(self.evaluator.inputs().first_chunk().copied().unwrap_or([f64::NAN; 3]))
    }

    /// The block that the formula chooses in place of `state`, by assigning to its last two inputs.
    /// `None` if it changes neither, or leaves numbers that no block had.
    pub(crate) fn block(&mut self, pos: BlockPos, state: BlockState) -> Result<Option<BlockState>> {
        let ([x, y, z], [id, data]) = (self.world.frame.point(pos), self.world.numbers(state));
        self.run(pos, &[x, y, z, id, data])?;
        let chosen = |&[id, data]: &Numbers| {
            legacy((id as i32).try_into().ok()?, (data as i32).try_into().ok()?)
        };
        Ok(self.evaluator.inputs().last_chunk().filter(|&&new| new != [id, data]).and_then(chosen))
    }

    fn run(&mut self, pos: BlockPos, inputs: &[f64]) -> Result<f64> {
        let value = self.evaluator.run(pos, inputs, &mut self.world);
        if let Some(error) = self.world.error.take() {
            return Err(error.into());
        }
        value.map_err(|error| {
            self.world.progress.check().map_or_else(Error::from, |()| Error::Formula(error))
        })
    }
}

struct QueriedWorld<'a> {
    frame: Frame,
    blocks: &'a dyn View,
    progress: &'a Progress,
    /// A cache of [`numbers_of`].
    numbers: FxHashMap<BlockState, Numbers>,
    /// Why a query of the current run could not read its block.
    error: Option<chunkwright_world::Error>,
}

impl QueriedWorld<'_> {
    fn numbers(&mut self, state: BlockState) -> Numbers {
        *self.numbers.entry(state).or_insert_with(|| numbers_of(state))
    }
}

impl Environment for QueriedWorld<'_> {
    fn frame(&self) -> Frame {
        self.frame
    }

    fn block(&mut self, pos: BlockPos) -> Numbers {
        // A query may open a chunk, so a formula can be slow without any loop.
        match self.progress.check().and_then(|()| self.blocks.block(pos)) {
            Ok(Some(state)) => self.numbers(state),
            Ok(None) if self.blocks.height().contains(pos.y) => NO_ID,
            Ok(None) => self.numbers(BlockState::AIR),
            Err(error) => {
                self.error = Some(error);
                NO_ID
            }
        }
    }

    fn is_cancelled(&self) -> bool {
        self.progress.check().is_err()
    }
}

/// The lowest numbers of the most similar state that had any. 1.12 did not store every property,
/// such as the connections of a fence.
fn numbers_of(state: BlockState) -> Numbers {
    let state = if state.is_air() { BlockState::AIR } else { state };
    let likeness = |(old, _): &&(BlockState, Numbers)| {
        old.properties().zip(state.properties()).filter(|(old, new)| old == new).count()
    };
    let candidates = NUMBERED.get(&state.kind()).into_iter().flatten();
    candidates.max_by_key(likeness).map_or(NO_ID, |&(_, numbers)| numbers)
}
