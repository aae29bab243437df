//! A picture in blocks.

use chunkwright_blocks::BlockState;
use chunkwright_image::Image;
use glam::Vec3;

use crate::{Colour, Palette};

/// The share of a block's error that goes to each of the blocks after it, with their offsets in
/// columns and rows. These are the weights of Floyd and Steinberg.
const DIFFUSION: [(isize, usize, f32); 4] =
    [(1, 0, 7.0 / 16.0), (-1, 1, 3.0 / 16.0), (0, 1, 5.0 / 16.0), (1, 1, 1.0 / 16.0)];

/// The greatest error that is passed on. The error of a colour that no mix of blocks can reach
/// would otherwise grow, and spill into the shapes beside it.
const MAX_ERROR: f32 = 0.07;

/// A grid of blocks that looks like a picture.
#[derive(Clone, Debug)]
pub struct Mosaic {
    width: u32,
    /// Row by row from the top. `None` where the picture is more than half transparent.
    blocks: Vec<Option<BlockState>>,
}

impl Mosaic {
    /// The most blocks along a side.
    pub const MAX_SIDE: u32 = 2048;

    /// Scales a picture to `size`, and picks the nearest block for each pixel. With `dither`,
    /// neighbouring blocks make up for each other's error. An error from `check`, which is called
    /// for each row, stops the work.
    pub fn new<E>(
        image: &Image,
        size: [u32; 2],
        palette: &Palette,
        dither: bool,
        check: impl Fn() -> Result<(), E>,
    ) -> Result<Self, E> {
        let width = size[0] as usize;
        let mut blocks = vec![None; width * size[1] as usize];
        // The errors that this row and the next have been passed.
        let mut errors = [vec![Vec3::ZERO; width], vec![Vec3::ZERO; width]];
        for y in 0..size[1] {
            check()?;
            // Rows run in alternate directions, which avoids diagonal streaks.
            let is_backward = y % 2 == 1;
            for x in (0..width).map(|x| if is_backward { width - 1 - x } else { x }) {
                let [channels @ .., alpha] = image.scaled_pixel([x as u32, y], size);
                if alpha < 0.5 {
                    continue;
                }
                let wanted = Colour::from_srgb(channels).0 + errors[0][x];
                let (block, colour) = palette.nearest(Colour(wanted));
                blocks[y as usize * width + x] = Some(block);
                let error = (wanted - colour.0).clamp_length_max(MAX_ERROR);
                for (columns, rows, share) in DIFFUSION.into_iter().filter(|_| dither) {
                    let column = x.checked_add_signed(if is_backward { -columns } else { columns });
                    if let Some(passed) = column.and_then(|column| errors[rows].get_mut(column)) {
                        *passed += error * share;
                    }
                }
            }
            errors.swap(0, 1);
            errors[1].fill(Vec3::ZERO);
        }
        Ok(Self { width: size[0], blocks })
    }

    /// The block in a column and row, counted from the top left corner, if there is one.
    pub fn block(&self, x: u32, y: u32) -> Option<BlockState> {
        let index = (x < self.width).then(|| y as usize * self.width as usize + x as usize)?;
        *self.blocks.get(index)?
    }
}
