//! Changes that are worked out first and written afterwards.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chunkwright_blocks::BlockState;
use chunkwright_chunk::{Cells, Section};
use chunkwright_edit::{Canvas, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Height, Mould, SECTION_VOLUME, SectionMask, SectionPos};
use chunkwright_world::{Progress, Result, View};
use rustc_hash::FxHashMap;

use crate::class::block;

/// The blocks that a terrain tool would change.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    sections: FxHashMap<SectionPos, Box<Part>>,
    /// The positions that it would change if the world had blocks there, as vertical runs.
    out_of_reach: Vec<Bounds>,
}

#[derive(Clone, Debug, Default)]
struct Part {
    planned: SectionMask,
    palette: Vec<BlockState>,
    /// `None` while the palette has one entry.
    indices: Option<Box<Cells>>,
}

impl Part {
    fn get(&self, cell: usize) -> BlockState {
        self.palette[self.indices.as_ref().map_or(0, |indices| indices[cell].into())]
    }

    fn set(&mut self, cell: usize, state: BlockState) {
        self.planned.set(cell);
        let index = self.palette.iter().position(|&known| known == state).unwrap_or_else(|| {
            self.palette.push(state);
            self.palette.len() - 1
        });
        if self.palette.len() > 1 {
            self.indices.get_or_insert_with(|| Box::new([0; SECTION_VOLUME]))[cell] = index as u16;
        }
    }

    fn section(&self) -> Section {
        match &self.indices {
            Some(indices) => Section::new(&self.palette, indices.clone()),
            None => Section::uniform(self.palette[0]),
        }
    }
}

impl Plan {
    /// Writes the blocks, as one pass of an edit. Those where the world has no blocks count as
    /// skipped.
    pub fn write(&self, edit: &mut Transaction<'_>) -> chunkwright_edit::Result<()> {
        let mut mould = Mould::new();
        mould.insert_columns(&self.out_of_reach);
        self.sections.iter().for_each(|(&section, part)| mould.insert_mask(section, &part.planned));
        edit.paint(&Selection::new(mould), |canvas| self.paint(canvas))
    }

    /// Writes those of the blocks that are selected on a canvas.
    pub(crate) fn paint(&self, canvas: &mut Canvas<'_>) -> chunkwright_edit::Result<()> {
        for (y, cells) in canvas.selected().sections() {
            if let Some(part) = self.sections.get(&canvas.chunk().pos().section(y)) {
                canvas.write(y, &part.section(), &(cells & &part.planned))?;
            }
        }
        Ok(())
    }

    /// Each position with its new block, section by section.
    pub fn blocks(&self) -> impl Iterator<Item = (BlockPos, BlockState)> {
        let sorted: BTreeMap<_, _> =
            self.sections.iter().map(|entry| (entry.0.origin(), entry)).collect();
        sorted.into_values().flat_map(|(section, part)| {
            part.planned.cells().map(|cell| (section.block(cell), part.get(cell)))
        })
    }

    /// The new block at `pos`, if there is one.
    pub fn get(&self, pos: BlockPos) -> Option<BlockState> {
        let part = self.sections.get(&pos.section())?;
        part.planned.get(pos.cell()).then(|| part.get(pos.cell()))
    }

    /// The planned cells of each section, in no order.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (SectionPos, &SectionMask)> {
        self.sections.iter().map(|(&section, part)| (section, &part.planned))
    }

    /// The planned cells of a section.
    pub(crate) fn cells(&self, section: SectionPos) -> &SectionMask {
        self.sections.get(&section).map_or(&SectionMask::EMPTY, |part| &part.planned)
    }

    /// The blocks of `view` as this plan would leave them.
    pub(crate) fn over<'a>(&'a self, view: &'a dyn View) -> impl View {
        Planned { plan: self, before: view }
    }

    /// Plans a block, in place of any that was planned there.
    pub fn set(&mut self, pos: BlockPos, state: BlockState) {
        self.sections.entry(pos.section()).or_default().set(pos.cell(), state);
    }
}

struct Planned<'a> {
    plan: &'a Plan,
    before: &'a dyn View,
}

impl View for Planned<'_> {
    fn height(&self) -> Height {
        self.before.height()
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        self.plan.get(pos).map_or_else(|| self.before.block(pos), |state| Ok(Some(state)))
    }
}

/// A plan that is being built. As a view, it shows the blocks as the plan would leave them.
pub(crate) struct PlanBuilder<'a> {
    pub(crate) before: &'a dyn View,
    pub(crate) plan: Plan,
    pub(crate) progress: &'a Progress,
}

impl<'a> PlanBuilder<'a> {
    pub(crate) fn new(before: &'a dyn View, progress: &'a Progress) -> Self {
        Self { before, plan: Plan::default(), progress }
    }

    /// Visits each planned position, chunk by chunk, as one pass of the progress.
    pub(crate) fn for_each_planned(
        &self,
        mut visit: impl FnMut(BlockPos) -> Result<()>,
    ) -> Result<()> {
        let mut sections = Vec::from_iter(&self.plan.sections);
        sections.sort_unstable_by_key(|(section, _)| (section.chunk(), section.y));
        let chunks = Vec::from_iter(sections.chunk_by(|a, b| a.0.chunk() == b.0.chunk()));
        self.progress.expect(chunks.len());
        for chunk in chunks {
            self.progress.step()?;
            for (section, part) in chunk {
                part.planned.cells().try_for_each(|cell| visit(section.block(cell)))?;
            }
        }
        Ok(())
    }

    /// Counts `layers` positions from `lowest` up as skipped, where the world has no blocks.
    pub(crate) fn skip(&mut self, lowest: BlockPos, layers: i32) {
        if layers <= 0 {
            return;
        }
        let run = Bounds::new(lowest, lowest.offset(0, layers - 1, 0));
        match self.plan.out_of_reach.last_mut() {
            Some(last) if last.min == run.max.offset(0, 1, 0) => last.min = run.min,
            Some(last) if last.max == run.min.offset(0, -1, 0) => last.max = run.max,
            _ => self.plan.out_of_reach.push(run),
        }
    }

    /// Plans a block, unless it is there already or would replace bedrock.
    pub(crate) fn put(&mut self, pos: BlockPos, state: BlockState) -> Result<()> {
        static BEDROCK: LazyLock<BlockState> = LazyLock::new(|| block("bedrock"));
        match self.block(pos)? {
            Some(old) if old != state && old != *BEDROCK => self.plan.set(pos, state),
            Some(_) => {}
            None => self.skip(pos, 1),
        }
        Ok(())
    }
}

impl View for PlanBuilder<'_> {
    fn height(&self) -> Height {
        self.before.height()
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        self.plan.over(self.before).block(pos)
    }
}
