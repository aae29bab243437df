//! Arbitrary sets of positions.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt;

use crate::shape::count_cells;
use crate::{BlockPos, Bounds, MOULD_LIMIT, SectionMask, SectionPos, Shape, ShapeError, sections};

/// Any set of blocks, stored as one bit for each block of a partly filled section.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Mould {
    /// Holds no empty section.
    sections: BTreeMap<SectionPos, Cells>,
    bounds: Option<Bounds>,
}

#[derive(Clone, PartialEq, Eq)]
enum Cells {
    All,
    Some(Box<SectionMask>),
}

impl Cells {
    fn new(mask: SectionMask) -> Self {
        if mask.is_full() { Self::All } else { Self::Some(Box::new(mask)) }
    }

    fn mask(&self) -> &SectionMask {
        match self {
            Self::All => &SectionMask::FULL,
            Self::Some(mask) => mask,
        }
    }
}

impl Mould {
    /// The mould of no blocks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one block.
    pub fn insert(&mut self, pos: BlockPos) {
        let mut mask = SectionMask::EMPTY;
        mask.set(pos.cell());
        self.insert_mask(pos.section(), &mask);
    }

    /// Adds blocks of one section.
    pub fn insert_mask(&mut self, section: SectionPos, mask: &SectionMask) {
        if let Some(added) = mask.bounds(section) {
            self.bounds = Some(self.bounds.map_or(added, |bounds| bounds.union(added)));
            self.sections.insert(section, Cells::new(self.mask(section) | mask));
        }
    }

    /// Adds boxes that are one block wide along x and z. This is fastest when the columns of each
    /// chunk follow each other.
    pub fn insert_columns(&mut self, columns: &[Bounds]) {
        for group in columns.chunk_by(|a, b| a.min.chunk() == b.min.chunk()) {
            for section in group.iter().copied().fold(group[0], Bounds::union).sections() {
                self.insert_mask(section, &mask_of_columns(group, section));
            }
        }
    }

    /// Adds the blocks of a shape.
    pub fn unite(&mut self, shape: &dyn Shape) -> Result<(), ShapeError> {
        let Some(bounds) = shape.bounds() else { return Ok(()) };
        self.try_unite(shape, bounds, || Ok(()))
    }

    /// Adds the blocks of a shape in the sections that `area` reaches. `check` is called for each
    /// section, and an error from it stops the work part way.
    pub fn try_unite<E: From<ShapeError>>(
        &mut self,
        shape: &dyn Shape,
        area: Bounds,
        check: impl Fn() -> Result<(), E>,
    ) -> Result<(), E> {
        let touched = sections(shape, area).take(MOULD_LIMIT + 1);
        let touched: Vec<_> = touched.map(|it| check().map(|()| it)).collect::<Result<_, E>>()?;
        if touched.len() > MOULD_LIMIT {
            return Err(ShapeError::MouldTooLarge.into());
        }
        for section in touched {
            check()?;
            self.insert_mask(section, &shape.mask(section));
        }
        Ok(())
    }

    /// Removes the blocks of a shape.
    pub fn subtract(&mut self, shape: &dyn Shape) {
        let Ok(()) = self.try_retain(|section| Ok::<_, Infallible>(!shape.mask(section)));
    }

    /// The same set, moved.
    pub fn shifted(&self, by: BlockPos) -> Self {
        let mut shifted = Self::new();
        for source in self.sections.keys() {
            for section in source.bounds().shifted(by).sections() {
                let from = Bounds { min: section.origin() - by, max: section.bounds().max - by };
                // Blocks that would leave the range of coordinates are dropped.
                if from.size() == [16; 3] && !shifted.sections.contains_key(&section) {
                    shifted.insert_mask(section, &SectionMask::from_rows(&self.rows(from)));
                }
            }
        }
        shifted
    }

    /// Keeps only the cells that `kept` gives for each section. After an error it is incomplete.
    pub fn try_retain<E>(
        &mut self,
        kept: impl Fn(SectionPos) -> Result<SectionMask, E>,
    ) -> Result<(), E> {
        for (section, cells) in std::mem::take(self).sections {
            self.insert_mask(section, &(kept(section)? & cells.mask()));
        }
        Ok(())
    }

    /// Its sections that `area` reaches into. The search skips those that lie beside `area`.
    fn within(&self, area: Bounds) -> impl Iterator<Item = (SectionPos, &Cells)> {
        let (min, max) = (area.min.section(), area.max.section());
        let mut from = min;
        std::iter::from_fn(move || {
            loop {
                let (&at, cells) =
                    self.sections.range(from..).next().filter(|(at, _)| **at <= max)?;
                from = match at {
                    _ if at.y < min.y => SectionPos { x: at.x, ..min },
                    _ if at.y > max.y => SectionPos { x: at.x + 1, ..min },
                    _ if at.z < min.z => SectionPos { z: min.z, ..at },
                    _ if at.z > max.z => SectionPos::new(at.x, at.y + 1, min.z),
                    _ => {
                        from = SectionPos { z: at.z + 1, ..at };
                        return Some((at, cells));
                    }
                };
            }
        })
    }
}

/// The cells of a section that lie in these columns of its chunk.
fn mask_of_columns(columns: &[Bounds], section: SectionPos) -> SectionMask {
    let Bounds { min: bottom, max: top } = section.bounds();
    // One layer's worth of bits, for the columns that run through the whole section.
    let (mut mask, mut layer) = (SectionMask::EMPTY, [0_u64; 4]);
    for &Bounds { min, max } in columns {
        if min.y <= bottom.y && max.y >= top.y {
            let cell = BlockPos { y: 0, ..min }.cell();
            layer[cell / 64] |= 1 << (cell % 64);
        } else {
            for y in min.y.max(bottom.y)..=max.y.min(top.y) {
                mask.set(BlockPos { y, ..min }.cell());
            }
        }
    }
    mask | &SectionMask::from_words(std::array::from_fn(|word| layer[word % 4]))
}

impl Shape for Mould {
    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.sections.get(&pos.section()).is_some_and(|cells| cells.mask().get(pos.cell()))
    }

    fn mask(&self, section: SectionPos) -> SectionMask {
        self.sections.get(&section).map_or(SectionMask::EMPTY, |cells| cells.mask().clone())
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.bounds
            .and_then(|bounds| bounds.intersection(area))
            .is_some_and(|part| self.within(part).next().is_some())
    }

    fn count_within(&self, area: Bounds) -> u128 {
        self.within(area)
            .map(|(section, cells)| count_cells(cells.mask().clone(), section, area))
            .sum()
    }

    fn covers(&self, area: Bounds) -> bool {
        area.sections().all(|section| matches!(self.sections.get(&section), Some(Cells::All)))
    }
}

impl FromIterator<BlockPos> for Mould {
    fn from_iter<I: IntoIterator<Item = BlockPos>>(positions: I) -> Self {
        let mut masks = BTreeMap::<SectionPos, Box<SectionMask>>::new();
        for pos in positions {
            masks.entry(pos.section()).or_default().set(pos.cell());
        }
        let mut mould = Self::new();
        for (section, mask) in masks {
            mould.insert_mask(section, &mask);
        }
        mould
    }
}

impl fmt::Debug for Mould {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mould")
            .field("sections", &self.sections.len())
            .field("bounds", &self.bounds)
            .finish()
    }
}
