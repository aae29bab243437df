//! The blocks of one section, and what can be done to all of them at once.

use crate::cells::{self, Cells};
use chunkwright_blocks::BlockState;
use chunkwright_geom::{SECTION_VOLUME, SectionMask};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use std::hash::BuildHasher;

/// 16x16x16 blocks: a palette of distinct states, some perhaps unused, and an index for each cell.
#[derive(Clone, Debug)]
pub struct Section {
    palette: Vec<BlockState>,
    /// `None` where the palette has one entry.
    cells: Option<Box<Cells>>,
}

/// Up to this many palette entries, a vectorised pass for each is faster than one pass of look-ups.
const FEW_ENTRIES: usize = 4;

impl Section {
    /// A section of one block.
    pub fn uniform(state: BlockState) -> Self {
        Self { palette: vec![state], cells: None }
    }

    /// A section from a palette, in which states may repeat, and an index into it for each cell.
    ///
    /// # Panics
    /// If an index lies outside the palette, now or when the section is used.
    pub fn new(states: &[BlockState], mut cells: Box<Cells>) -> Self {
        let mut palette = Vec::with_capacity(states.len());
        let indices = merge(&mut palette, states);
        if palette.len() < states.len() {
            renumber(&mut cells, &indices);
        }
        let cells = (palette.len() > 1).then_some(cells);
        Self { palette, cells }
    }

    /// A section from the state of each cell.
    pub fn from_fn(mut state_at: impl FnMut(usize) -> BlockState) -> Self {
        let (mut palette, mut indices) = (Vec::new(), FxHashMap::default());
        // A direct-mapped cache in front of `indices`, which nearly always has the state.
        let (mut recent, mut cells) = ([None; 128], Box::new([0; SECTION_VOLUME]));
        for (cell, index) in cells.iter_mut().enumerate() {
            let state = state_at(cell);
            *index = match &mut recent[FxBuildHasher.hash_one(state) as usize % 128] {
                Some((same, index)) if *same == state => *index,
                slot => {
                    let index = *indices.entry(state).or_insert_with(|| push(&mut palette, state));
                    slot.insert((state, index)).1
                }
            };
        }
        let cells = (palette.len() > 1).then_some(cells);
        Self { palette, cells }
    }

    /// The states that its cells may hold.
    pub fn palette(&self) -> &[BlockState] {
        &self.palette
    }

    /// The palette index of each cell, or `None` where the palette has one entry.
    pub fn cells(&self) -> Option<&Cells> {
        self.cells.as_deref()
    }

    /// The state in a cell.
    #[inline]
    pub fn get(&self, cell: usize) -> BlockState {
        self.palette[self.cells.as_ref().map_or(0, |cells| usize::from(cells[cell]))]
    }

    /// The cells whose state passes a test. The test runs once for each palette entry.
    pub fn matching(&self, test: impl FnMut(BlockState) -> bool) -> SectionMask {
        let passes: Vec<bool> = self.palette.iter().copied().map(test).collect();
        let passing = passes.iter().filter(|&&passes| passes).count();
        let Some(cells) = self.cells().filter(|_| passing != 0 && passing != passes.len()) else {
            return if passing == 0 { SectionMask::EMPTY } else { SectionMask::FULL };
        };
        let those_that = |verdict: bool| {
            let indices = (0..).zip(&passes).filter(|&(_, &passes)| passes == verdict);
            indices.fold(SectionMask::EMPTY, |mask, (index, _)| {
                &mask | &cells::mask_where(|cell| cells[cell] == index)
            })
        };
        if passing <= FEW_ENTRIES {
            those_that(true)
        } else if passes.len() - passing <= FEW_ENTRIES {
            !&those_that(false)
        } else {
            cells::mask_where(|cell| passes[usize::from(cells[cell])])
        }
    }

    /// How many of the cells in `mask` hold each state. States that none holds are left out.
    pub fn count(&self, mask: &SectionMask) -> Vec<(BlockState, u32)> {
        let mut counts = vec![0; self.palette.len()];
        match self.cells() {
            None => counts[0] = mask.count(),
            Some(cells) => mask.cells().for_each(|cell| counts[usize::from(cells[cell])] += 1),
        }
        self.palette.iter().copied().zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    /// The section with each state put through `change`, which sees each palette entry once.
    pub fn map(&self, change: impl FnMut(BlockState) -> BlockState) -> Self {
        let states: Vec<_> = self.palette.iter().copied().map(change).collect();
        match &self.cells {
            None => Self::uniform(states[0]),
            Some(cells) => Self::new(&states, cells.clone()),
        }
    }

    /// The cells in which `other` holds another state.
    pub fn differences(&self, other: &Self) -> SectionMask {
        match (self.cells(), other.cells()) {
            (_, None) => self.matching(|state| state != other.palette[0]),
            (None, _) => other.differences(self),
            (Some(ours), Some(theirs)) => {
                let indices = merge(&mut self.palette.clone(), &other.palette);
                let theirs = renumbered(theirs, &indices);
                cells::mask_where(|cell| ours[cell] != theirs[cell])
            }
        }
    }

    /// Takes the cells in `mask` from `source`.
    pub fn overlay(&mut self, source: &Self, mask: &SectionMask) {
        if mask.is_full() {
            return self.clone_from(source);
        }
        if self.palette.len() > SECTION_VOLUME {
            self.compact();
        }
        let indices = merge(&mut self.palette, &source.palette);
        if self.palette.len() == 1 {
            return;
        }
        let cells = self.cells.get_or_insert_with(|| Box::new([0; SECTION_VOLUME]));
        match source.cells() {
            None => cells::blend(cells, mask, &[indices[0]; SECTION_VOLUME]),
            Some(theirs) => cells::blend(cells, mask, &renumbered(theirs, &indices)),
        }
    }

    /// Drops the palette entries that no cell uses.
    pub fn compact(&mut self) {
        let Some(cells) = &mut self.cells else { return };
        let used = cells::used(cells, self.palette.len());
        for unused in (0..used.len()).rev().filter(|&index| !used[index]) {
            self.palette.swap_remove(unused);
            if unused < self.palette.len() {
                cells::replace(cells, self.palette.len() as u16, unused as u16);
            }
        }
        self.cells.take_if(|_| self.palette.len() == 1);
    }
}

fn push(palette: &mut Vec<BlockState>, state: BlockState) -> u16 {
    palette.push(state);
    (palette.len() - 1) as u16
}

/// Adds the states that `palette` lacks, and gives the index of each state in it.
fn merge(palette: &mut Vec<BlockState>, states: &[BlockState]) -> Vec<u16> {
    if states.len() <= 64 {
        let index = |&state| match palette.iter().position(|&known| known == state) {
            Some(index) => index as u16,
            None => push(palette, state),
        };
        return states.iter().map(index).collect();
    }
    let mut known: FxHashMap<_, _> = palette.iter().copied().zip(0..).collect();
    states
        .iter()
        .map(|&state| *known.entry(state).or_insert_with(|| push(palette, state)))
        .collect()
}

fn renumber(cells: &mut Cells, indices: &[u16]) {
    cells.iter_mut().for_each(|index| *index = indices[usize::from(*index)]);
}

fn renumbered<'a>(cells: &'a Cells, indices: &[u16]) -> Cow<'a, Cells> {
    let mut cells = Cow::Borrowed(cells);
    if !indices.iter().copied().eq(0..indices.len() as u16) {
        renumber(cells.to_mut(), indices);
    }
    cells
}
