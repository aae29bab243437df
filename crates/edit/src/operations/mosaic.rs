//! Placing a picture in blocks.

use crate::{Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, Bounds, Direction, SECTION_VOLUME, SectionMask};
use chunkwright_pattern::Mosaic;

/// One side of a box, as it is seen from outside. From above or below, north is at the top.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// The box.
    pub bounds: Bounds,
    /// The way that the side faces.
    pub facing: Direction,
}

impl Side {
    /// Its width and height in blocks.
    pub fn size(self) -> [u32; 2] {
        self.directions().map(|it| self.bounds.size()[it.axis() as usize])
    }

    /// The directions in which its columns and its rows are counted.
    fn directions(self) -> [Direction; 2] {
        match self.facing {
            Direction::Up => [Direction::East, Direction::South],
            Direction::Down => [Direction::West, Direction::South],
            side => [side.opposite().clockwise(), Direction::Down],
        }
    }

    /// The column and row in front of a block of the box.
    fn place_of(self, pos: BlockPos) -> [u32; 2] {
        self.directions().map(|direction| {
            let axis = direction.axis();
            let start = if direction.is_positive() { self.bounds.min } else { self.bounds.max };
            pos.along(axis).abs_diff(start.along(axis))
        })
    }
}

/// Gives each selected block the one that a mosaic on `side` has in front of it, if it has any.
pub fn place_mosaic(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    side: Side,
    mosaic: &Mosaic,
) -> Result<()> {
    edit.paint(selection, |canvas| {
        for (y, cells) in canvas.writable().sections() {
            let section = canvas.chunk().pos().section(y);
            let (mut states, mut covered) = ([BlockState::AIR; SECTION_VOLUME], SectionMask::EMPTY);
            for cell in cells.cells() {
                let [column, row] = side.place_of(section.block(cell));
                if let Some(block) = mosaic.block(column, row) {
                    states[cell] = block;
                    covered.set(cell);
                }
            }
            canvas.write(y, &Section::from_fn(|cell| states[cell]), &covered)?;
        }
        Ok(())
    })
}
