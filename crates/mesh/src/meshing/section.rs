//! Decides which faces of a section can be seen, and how each is lit.

use super::block::{ALL_SIDES, Block, DARKENS, Seam, VISIBLE};
use super::column::Neighbourhood;
use super::face::{Face, plane_axes};
use super::grid::{AXIS_STEPS, Grid, STEPS};
use super::merge::FaceMerger;
use super::outside::Outside;
use super::vertices::Shading;
use super::{Detail, SectionMesh};
use crate::Tint;
use rayon::prelude::*;

/// The brightness of a corner, by how many of the three blocks around it darken it.
const BRIGHTNESS: [u8; 4] = [255, 204, 153, 102];

const UNSHADED: [u8; 4] = [BRIGHTNESS[0]; 4];

/// How to mesh a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub detail: Detail,
    /// Whether caves that are closed to the outside are left out.
    pub omits_caves: bool,
    /// The blocks along the edge of a cell.
    pub scale: i32,
}

struct SectionMesher<'a> {
    around: &'a Neighbourhood<'a>,
    grid: Grid<'a>,
    y: i32,
    detail: Detail,
}

/// Meshes the sections of the centre column in parallel. Those without quads are left out.
pub(super) fn mesh_column(around: &Neighbourhood<'_>, style: Style) -> Vec<SectionMesh> {
    let Some(column) = around.columns[1][1] else { return Vec::new() };
    let outside = style.omits_caves.then(|| Outside::find(around));
    let is_seen = |&y: &i32| outside.as_ref().is_none_or(|outside| outside.touches(y));
    let layers = Vec::from_iter(column.sections.keys().copied().filter(is_seen));
    let mesh = |y: i32| {
        let mut grid = Grid::new(around, y);
        outside.iter().for_each(|outside| grid.fill_caves(outside, y));
        let mut merger = FaceMerger::new(style.scale);
        SectionMesher { around, grid, y, detail: style.detail }.add_blocks(&mut merger);
        merger.finish(around.centre.section(y))
    };
    layers.into_par_iter().filter_map(mesh).collect()
}

impl<'a> SectionMesher<'a> {
    fn add_blocks(&self, merger: &mut FaceMerger<'a>) {
        for (y, z) in (0..16).flat_map(|y| (0..16).map(move |z| (y, z))) {
            let first = Grid::index([0, y, z]);
            let (traits, hidden) = (self.row(first), self.hidden_sides(first));
            for x in 0..16 {
                let is_buried = traits[x] & hidden[x] == ALL_SIDES;
                if traits[x] & VISIBLE != 0 && !is_buried {
                    self.add_block([x as i32, y, z], hidden[x], merger);
                }
            }
        }
    }

    fn row(&self, first: usize) -> &[u8] {
        &self.grid.traits[first..first + 16]
    }

    /// For each block of a row, a bit for each side that a neighbour covers.
    fn hidden_sides(&self, first: usize) -> [u8; 16] {
        let mut hidden = [0; 16];
        for (side, step) in STEPS.into_iter().enumerate() {
            for (bits, traits) in hidden.iter_mut().zip(self.row(first.wrapping_add_signed(step))) {
                *bits |= (traits >> (side ^ 1) & 1) << side;
            }
        }
        hidden
    }

    fn add_block(&self, at: [i32; 3], mut hidden: u8, merger: &mut FaceMerger<'a>) {
        let (index, is_near) = (Grid::index(at), self.detail == Detail::Near);
        let block = self.grid.block(index);
        if is_near || !block.is_small {
            hidden |= self.joined_sides(block, index);
            let is_seen = |face: &Face| face.cull.is_none_or(|side| hidden >> side as u8 & 1 == 0);
            for face in block.faces.iter().filter(|face| is_seen(face)) {
                let is_shaded = is_near && block.has_ambient_occlusion;
                let brightness = if is_shaded { self.brightness(face, index) } else { UNSHADED };
                merger.add(face, Shading { tint: self.tint(face.biome_tint, at), brightness }, at);
            }
        }
        if let Some(fluid) = &block.fluid {
            let sides = fluid.open_sides(&self.grid, index);
            if sides != 0 {
                let shading = Shading { tint: self.tint(fluid.tint(), at), brightness: UNSHADED };
                fluid.add_faces(&self.grid, at, (sides, shading, self.detail), merger);
            }
        }
    }

    /// A bit for each side on which the block has the same seam as its neighbour.
    fn joined_sides(&self, block: &Block, index: usize) -> u8 {
        let is_joined = |&side: &usize| match block.seams[side] {
            None => false,
            Some(Seam::Leaves) if self.detail == Detail::Near => false,
            seam => seam == self.grid.block(index.wrapping_add_signed(STEPS[side])).seams[side ^ 1],
        };
        (0..6).filter(is_joined).fold(0, |bits, side| bits | 1 << side)
    }

    /// Ambient occlusion, from the layer of blocks in front of the face.
    fn brightness(&self, face: &Face, index: usize) -> [u8; 4] {
        let front = if face.is_flush { STEPS[face.facing as usize] } else { 0 };
        let darkens =
            |step: isize| self.grid.traits[index.wrapping_add_signed(front + step)] & DARKENS != 0;
        // Faces inside leaves are evenly dark, so that they merge.
        if face.is_flush && darkens(0) {
            return [BRIGHTNESS[2]; 4];
        }
        let [first, second] = plane_axes(face.facing).map(|axis| AXIS_STEPS[axis]);
        [(-first, -second), (first, -second), (-first, second), (first, second)].map(|(a, b)| {
            let sides = usize::from(darkens(a)) + usize::from(darkens(b));
            BRIGHTNESS[sides + usize::from(sides == 2 || darkens(a + b))]
        })
    }

    fn tint(&self, tint: Tint, [x, y, z]: [i32; 3]) -> [u8; 3] {
        let at = [x, self.y * 16 + y, z];
        match (tint, self.detail) {
            (Tint::None, _) => [u8::MAX; 3],
            (_, Detail::Near) => self.around.blended_tint(tint, at),
            (_, Detail::Far) => self.around.tint(tint, at),
        }
    }
}
