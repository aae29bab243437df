//! The looks of one chunk's blocks, column by column.

use crate::look::{LOOKS, LookId};
use crate::tint::BiomeColours;
use chunkwright_chunk::{Cells, Chunk, Fault};
use chunkwright_geom::{Bounds, SectionMask, Shape};
use std::cell::OnceCell;
use std::ops::RangeInclusive;

/// The nether is opened at this layer. Above it there is little but the roof.
pub(crate) const NETHER_CUT: i32 = 80;

/// Unpacks a section only when a column gets down to it.
pub(crate) struct ColumnReader<'a> {
    chunk: &'a Chunk,
    area: Option<&'a dyn Shape>,
    /// The layers to show.
    layers: RangeInclusive<i32>,
    /// Whether rock that hangs from the highest of them is left out.
    is_roofed: bool,
    visible_sections: Vec<OnceCell<Result<Option<VisibleSection<'a>>, Fault>>>,
}

/// A section in which there is something to see.
struct VisibleSection<'a> {
    looks: Vec<LookId>,
    cells: Option<&'a Cells>,
    /// Its layers above this one have nothing to see.
    top: i32,
    shown: Option<SectionMask>,
    biome_areas: OnceCell<Vec<(BiomeColours, SectionMask)>>,
}

impl<'a> ColumnReader<'a> {
    pub(crate) fn new(
        chunk: &'a Chunk,
        area: Option<&'a dyn Shape>,
        bounds: Bounds,
        is_roofed: bool,
    ) -> Result<Self, Fault> {
        let layers =
            bounds.min.y.max(chunk.height().min_y)..=bounds.max.y.min(chunk.height().max_y);
        let visible_sections =
            (layers.start() >> 4..=layers.end() >> 4).map(|_| OnceCell::new()).collect();
        let mut reader = Self { chunk, area, layers, is_roofed, visible_sections };
        // Empty sections at the top are skipped once here, and not by each column.
        while !is_roofed && !reader.layers.is_empty() {
            let (&lowest, &highest) = (reader.layers.start(), reader.layers.end());
            if reader.visible_section(highest >> 4)?.is_some() {
                break;
            }
            reader.layers = lowest..=(highest & !15) - 1;
        }
        Ok(reader)
    }

    /// Gives `see` the y and the look of each visible block from the top down, while it asks for
    /// more. Returns the biome colours at the first that is tinted. `column` is `z * 16 + x`.
    pub(crate) fn descend(
        &self,
        column: usize,
        mut see: impl FnMut(i32, LookId) -> bool,
    ) -> Result<BiomeColours, Fault> {
        let (looks, mut biome_colours) = (&*LOOKS, None);
        let top = if self.is_roofed { self.under_roof(column)? } else { *self.layers.end() };
        let bottom = *self.layers.start();
        'column: for index in (bottom >> 4..=top >> 4).rev().filter(|_| bottom <= top) {
            let Some(section) = self.visible_section(index)? else { continue };
            let end = top.min(index * 16 + section.top) + 1;
            for y in (bottom.max(index * 16)..end).rev() {
                let cell = (y & 15) as usize * 256 + column;
                let id = section.get(cell);
                if id == LookId::default() {
                    continue;
                }
                if biome_colours.is_none() && (looks[id].tint.is_some() || looks[id].is_wet) {
                    biome_colours = Some(self.biome_colours(section, index, cell));
                }
                if !see(y, id) {
                    break 'column;
                }
            }
        }
        Ok(biome_colours.unwrap_or_default())
    }

    /// The highest gap. A column without any is a wall, and stays whole.
    fn under_roof(&self, column: usize) -> Result<i32, Fault> {
        for y in self.layers.clone().rev() {
            let cell = (y & 15) as usize * 256 + column;
            if self
                .visible_section(y >> 4)?
                .is_none_or(|visible_section| visible_section.get(cell) == LookId::default())
            {
                return Ok(y);
            }
        }
        Ok(*self.layers.end())
    }

    fn visible_section(&self, y: i32) -> Result<Option<&VisibleSection<'a>>, Fault> {
        let open = || {
            let shown = self.area.map(|area| area.mask(self.chunk.pos().section(y)));
            if shown.as_ref().is_some_and(SectionMask::is_empty) {
                return Ok(None);
            }
            let section = self.chunk.section(y)?;
            let looks: Vec<_> = section.palette().iter().map(|&state| LOOKS.id(state)).collect();
            let is_visible = looks.iter().any(|&id| id != LookId::default());
            let (cells, biome_areas) = (section.cells(), OnceCell::new());
            let top = cells.map_or(15, |cells| highest_layer(cells, &looks));
            Ok(is_visible.then_some(VisibleSection { looks, cells, top, shown, biome_areas }))
        };
        let visible_section =
            self.visible_sections[(y - (self.layers.start() >> 4)) as usize].get_or_init(open);
        visible_section.as_ref().map(Option::as_ref).map_err(Fault::clone)
    }

    /// Unreadable biomes get the default colours.
    fn biome_colours(
        &self,
        visible_section: &VisibleSection<'_>,
        y: i32,
        cell: usize,
    ) -> BiomeColours {
        let areas = visible_section.biome_areas.get_or_init(|| {
            let biomes = self.chunk.biomes(y).into_iter().flatten();
            biomes.map(|(biome, area)| (BiomeColours::of(biome), area)).collect()
        });
        areas.iter().find(|(_, area)| area.get(cell)).map(|it| it.0).unwrap_or_default()
    }
}

/// The layer above which a section holds only one invisible state. Comparing whole layers is far
/// quicker than letting each column pass through them.
fn highest_layer(cells: &Cells, looks: &[LookId]) -> i32 {
    let last = cells[cells.len() - 1];
    let is_blank = |layer: &&[_]| layer.iter().fold(true, |same, &cell| same & (cell == last));
    let blank = cells.rchunks(256).take_while(is_blank).count();
    if looks[usize::from(last)] == LookId::default() { 15 - blank as i32 } else { 15 }
}

impl VisibleSection<'_> {
    #[inline]
    fn get(&self, cell: usize) -> LookId {
        match &self.shown {
            Some(shown) if !shown.get(cell) => LookId::default(),
            _ => self.looks[self.cells.map_or(0, |cells| usize::from(cells[cell]))],
        }
    }
}
