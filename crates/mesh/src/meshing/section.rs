//! Decides which faces of a section can be seen, and how each is lit.

use super::block::{ALL_SIDES, Block, DARKENS, Seam, VISIBLE};
use super::column::Neighbourhood;
use super::daylight::{Daylight, SUNLIT};
use super::face::{Face, plane_axes};
use super::grid::{Grid, STEPS};
use super::merge::FaceMerger;
use super::outside::Outside;
use super::vertices::Shading;
use super::{Detail, SectionMesh};
use crate::Tint;
use chunkwright_geom::{Direction, SectionPos};
use rayon::prelude::*;

/// The brightness of a corner in percent, by how many of the three blocks around it darken it.
const OCCLUSION: [u32; 4] = [100, 83, 66, 49];

const UNSHADED: [u8; 4] = [SUNLIT; 4];

/// How to mesh a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub detail: Detail,
    /// Whether caves that are closed to the outside are left out.
    pub omits_caves: bool,
    /// The blocks along the edge of a cell of the column.
    pub scale: i32,
    /// The cells along the edge of a cube that is drawn as one. It divides 16.
    pub cube: i32,
}

struct SectionMesher<'a> {
    around: &'a Neighbourhood<'a>,
    grid: Grid<'a>,
    daylight: &'a Daylight,
    y: i32,
    detail: Detail,
    cube: i32,
}

/// Meshes the sections of the centre column in parallel. Those without quads are left out.
pub(super) fn mesh_column(around: &Neighbourhood<'_>, style: Style) -> Vec<SectionMesh> {
    let Some(column) = around.columns[1][1] else { return Vec::new() };
    let outside = style.omits_caves.then(|| Outside::find(around));
    let is_seen = |&y: &i32| outside.as_ref().is_none_or(|outside| outside.touches(y));
    let layers = Vec::from_iter(column.sections.keys().copied().filter(is_seen));
    let daylight = &Daylight::find(around);
    let mesh = |y: i32| {
        let mut grid = Grid::new(around, y);
        outside.iter().for_each(|outside| grid.fill_caves(outside, y));
        let Style { detail, scale, cube, .. } = style;
        if cube > 1 {
            grid = grid.coarsened(cube);
        }
        let mut merger = FaceMerger::new(scale * cube);
        SectionMesher { around, grid, daylight, y, detail, cube }.add_blocks(&mut merger);
        let [x, y, z] = [around.centre.x, y, around.centre.z].map(|along| along * scale);
        merger.finish(SectionPos::new(x, y, z))
    };
    layers.into_par_iter().filter_map(mesh).collect()
}

impl<'a> SectionMesher<'a> {
    fn add_blocks(&self, merger: &mut FaceMerger<'a>) {
        let side = 16 / self.cube;
        for (y, z) in (0..side).flat_map(|y| (0..side).map(move |z| (y, z))) {
            let first = Grid::index([0, y, z]);
            let (traits, hidden) = (self.row(first), self.hidden_sides(first));
            for x in 0..side as usize {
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
                let brightness = self.brightness(block, face, at);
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

    /// Daylight and ambient occlusion, from the layer of blocks in front of the face.
    fn brightness(&self, block: &Block, face: &Face, mut front: [i32; 3]) -> [u8; 4] {
        if block.is_lamp || self.cube > 1 {
            return UNSHADED;
        }
        if face.is_flush {
            front[face.facing.axis() as usize] += if face.facing.is_positive() { 1 } else { -1 };
        }
        let darkens = |at| self.grid.traits[Grid::index(at)] & DARKENS != 0;
        let light = |at @ [x, y, z]: [i32; 3]| match face.facing {
            // Every underside lies in its own shadow, and is dark enough without.
            Direction::Down => SUNLIT,
            _ => self.daylight.at([x, self.y * 16 + y, z], self.grid.block(Grid::index(at))),
        };
        let own = light(front);
        if self.detail == Detail::Far || !block.has_ambient_occlusion {
            return [own; 4];
        }
        // Faces inside leaves are evenly dark, so that they merge.
        if face.is_flush && darkens(front) {
            return [(u32::from(SUNLIT) * OCCLUSION[2] / 100) as u8; 4];
        }
        let [first, second] = plane_axes(face.facing);
        [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(a, b)| {
            let around = [(a, 0), (0, b), (a, b)].map(|(a, b)| {
                let mut at = front;
                (at[first], at[second]) = (at[first] + a, at[second] + b);
                at
            });
            let mut is_dark = around.map(darkens);
            is_dark[2] |= is_dark[0] && is_dark[1];
            let lights = [0, 1, 2].map(|it| if is_dark[it] { own } else { light(around[it]) });
            let sum = lights.into_iter().chain([own]).map(u32::from).sum::<u32>();
            (sum * OCCLUSION[is_dark.into_iter().filter(|&it| it).count()] / 400) as u8
        })
    }

    fn tint(&self, tint: Tint, at: [i32; 3]) -> [u8; 3] {
        let [x, y, z] = at.map(|along| along * self.cube);
        let at = [x, self.y * 16 + y, z];
        match (tint, self.detail) {
            (Tint::None, _) => [u8::MAX; 3],
            (_, Detail::Near) => self.around.blended_tint(tint, at),
            (_, Detail::Far) => self.around.tint(tint, at),
        }
    }
}
