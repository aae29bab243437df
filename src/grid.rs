//! A whole box of blocks or biomes at once.

use std::hash::Hash;
use std::ops::Range;

use chunkwright_builder::{CommandError, ErrorKind};
use chunkwright_chunk::{Cells, Section};
use chunkwright_geom::{
    Axis, BlockPos, Bounds, ChunkPos, SECTION_VOLUME, SectionMask, SectionPos, Shape,
};
use chunkwright_world::{self as world, Progress};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{Block, Error, Position, Result, checked};

/// A grid holds at most this many positions, which take 2 GiB.
const MAX_VOLUME: u128 = 1 << 30;

/// A value for each position of a box, as indices into a palette. They lie by x, then y, then z, so
/// z changes fastest, as in a NumPy array that is indexed `[x, y, z]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: [usize; 3],
    indices: Vec<u16>,
    palette: Vec<T>,
}

/// The values of one section: a palette, and an index for each cell unless it has one entry.
pub(crate) type SectionValues<T> = (Vec<T>, Option<Box<Cells>>);

impl<T> Grid<T> {
    /// Fails unless there is an index for each position, and each lies in the palette.
    pub fn new(size: [usize; 3], indices: Vec<u16>, palette: Vec<T>) -> Result<Self> {
        let volume = size.iter().try_fold(1_usize, |volume, &side| volume.checked_mul(side));
        if volume != Some(indices.len()) || indices.is_empty() {
            let ([x, y, z], count) = (size, indices.len());
            return Err(Error::new(format!(
                "{count} indices do not make a box of {x} by {y} by {z}"
            )));
        }
        check_volume(indices.len() as u128)?;
        let highest = indices.iter().fold(0, |highest, &index| index.max(highest));
        if usize::from(highest) >= palette.len() {
            let entries = palette.len();
            return Err(Error::new(format!(
                "the index {highest} is outside the palette of {entries}"
            )));
        }
        Ok(Self { size, indices, palette })
    }

    /// Its size along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// The value at an offset from its lowest corner, unless that is outside.
    pub fn get(&self, [x, y, z]: [usize; 3]) -> Option<&T> {
        let [width, height, length] = self.size;
        let index =
            (x < width && y < height && z < length).then(|| (x * height + y) * length + z)?;
        Some(&self.palette[usize::from(self.indices[index])])
    }

    /// Its indices and its palette.
    pub fn into_parts(self) -> (Vec<u16>, Vec<T>) {
        (self.indices, self.palette)
    }

    pub(crate) fn palette(&self) -> &[T] {
        &self.palette
    }

    /// The box that it fills from this lowest corner.
    pub(crate) fn bounds_at(&self, corner: Position) -> Result<Bounds> {
        let (min, [x, y, z]) = (checked(corner)?, self.size.map(|side| side as i32 - 1));
        Ok(Bounds::new(min, checked(min.offset(x, y, z).to_array())?))
    }

    /// The indices in `part` of a section, if the grid fills `whole`. Other cells repeat one of them.
    pub(crate) fn cut(&self, whole: Bounds, part: Bounds) -> Cells {
        let mut cells = [self.indices[offset_in(whole, part.min)]; SECTION_VOLUME];
        for_each_row(whole, part, |cell, row| {
            let targets = cells[cell..].iter_mut().step_by(16);
            targets.zip(&self.indices[row]).for_each(|(cell, &index)| *cell = index);
        });
        cells
    }
}

impl Grid<Block> {
    /// Its blocks in a section that it reaches if it fills `whole`, and the cells that have one.
    pub(crate) fn section(&self, whole: Bounds, at: SectionPos) -> (Section, SectionMask) {
        let part = at.bounds().intersection(whole).unwrap_or(at.bounds());
        let (indices, Block(void)) = (self.cut(whole, part), Block::void());
        let blocks = Section::from_fn(|cell| self.palette[usize::from(indices[cell])].0);
        let cells = blocks.matching(|state| state != void) & &part.mask(at);
        (blocks, cells)
    }
}

impl<T: Clone + Eq + Hash + Send> Grid<T> {
    /// Reads a box on all threads. `column` gives the values in those sections of a chunk that the
    /// box reaches, from the bottom up. The palette has only values that occur.
    pub(crate) fn read(
        bounds: Bounds,
        progress: &Progress,
        column: impl Fn(ChunkPos) -> world::Result<Vec<SectionValues<T>>> + Sync,
    ) -> Result<Self> {
        check_volume(bounds.volume())?;
        let size = bounds.size().map(|side| side as usize);
        let mut indices = vec![0; bounds.volume() as usize];
        // A slab is the part in one row of chunks along z. Its indices lie together.
        let (mut slabs, mut rest) = (Vec::new(), &mut indices[..]);
        for row in bounds.min.x >> 4..=bounds.max.x >> 4 {
            let min = bounds.min.with(Axis::X, bounds.min.x.max(row << 4));
            let slab = Bounds::new(min, bounds.max.with(Axis::X, bounds.max.x.min(row << 4 | 15)));
            slabs.extend(rest.split_off_mut(..slab.volume() as usize).map(|own| (slab, own)));
        }
        progress.expect(bounds.chunks().count());
        let read = |(slab, indices): &mut (Bounds, &mut [u16])| {
            let mut palette = Palette::default();
            for chunk in slab.chunks() {
                progress.step()?;
                for (y, values) in (slab.min.y >> 4..).zip(column(chunk)?) {
                    let part = chunk.section(y).bounds().intersection(*slab).unwrap_or(*slab);
                    copy_part(&values, [*slab, part], indices, &mut palette);
                }
            }
            Ok(palette.values)
        };
        let palettes: world::Result<Vec<_>> = slabs.par_iter_mut().map(read).collect();

        let mut palette = Palette::default();
        let merge = |own: Vec<T>| Vec::from_iter(own.iter().map(|value| palette.index(value)));
        let merged = Vec::from_iter(palettes.map_err(Error::of)?.into_iter().map(merge));
        if palette.values.len() > usize::from(u16::MAX) {
            return Err(past_the_limit("the box holds more than 65,535 different values".into()));
        }
        slabs.into_par_iter().zip(merged).for_each(|((_, indices), merged)| {
            indices.iter_mut().for_each(|index| *index = merged[usize::from(*index)]);
        });
        Ok(Self { size, indices, palette: palette.values })
    }
}

/// Numbers values in the order in which they come.
struct Palette<T> {
    values: Vec<T>,
    indices: FxHashMap<T, u16>,
}

impl<T> Default for Palette<T> {
    fn default() -> Self {
        Self { values: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Palette<T> {
    fn index(&mut self, value: &T) -> u16 {
        *self.indices.entry(value.clone()).or_insert_with(|| {
            self.values.push(value.clone());
            (self.values.len() - 1) as u16
        })
    }
}

/// Copies the values in `part` of a section into the indices of `slab`.
fn copy_part<T: Clone + Eq + Hash>(
    (values, cells): &SectionValues<T>,
    [slab, part]: [Bounds; 2],
    indices: &mut [u16],
    palette: &mut Palette<T>,
) {
    let Some(cells) = cells else {
        let only = palette.index(&values[0]);
        return for_each_row(slab, part, |_, row| indices[row].fill(only));
    };
    let mut known = vec![None; values.len()];
    for_each_row(slab, part, |cell, row| {
        for (index, &own) in indices[row].iter_mut().zip(cells[cell..].iter().step_by(16)) {
            let own = usize::from(own);
            *index = *known[own].get_or_insert_with(|| palette.index(&values[own]));
        }
    });
}

/// Gives the first cell of each row along z in `part` of a section, and where the row lies in the
/// indices of `whole`.
#[inline]
fn for_each_row(whole: Bounds, part: Bounds, mut row: impl FnMut(usize, Range<usize>)) {
    let length = part.size()[2] as usize;
    for x in part.min.x..=part.max.x {
        for pos in (part.min.y..=part.max.y).map(|y| BlockPos::new(x, y, part.min.z)) {
            let start = offset_in(whole, pos);
            row(pos.cell(), start..start + length);
        }
    }
}

#[inline]
fn offset_in(whole: Bounds, pos: BlockPos) -> usize {
    let ([_, height, length], [x, y, z]) = (whole.size(), (pos - whole.min).to_array());
    (x as usize * height as usize + y as usize) * length as usize + z as usize
}

pub(crate) fn check_volume(volume: u128) -> Result<()> {
    if volume > MAX_VOLUME {
        return Err(past_the_limit(format!(
            "{volume} positions are past the limit of {MAX_VOLUME} at once"
        )));
    }
    Ok(())
}

fn past_the_limit(message: String) -> Error {
    Error(CommandError::new(message).of_kind(ErrorKind::Limit))
}
