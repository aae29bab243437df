//! The blocks of a subject, and tracing a ray through them.

use crate::grid::{ColumnGrid, SubjectChunks};
use crate::look::{LOOKS, Look, LookId, Looks, Material};
use crate::{Angle, MAX_SIDE, Result, Subject};
use chunkwright_geom::{Axis, Bounds};
use chunkwright_world::Progress;
use glam::Vec3;
use std::ops::ControlFlow;

/// The most cells that are held, at two bytes each.
const MAX_CELLS: usize = 1 << 28;

/// A whole dimension is cut off this many blocks beneath its low ground. The lowest fiftieth does
/// not count, or one ravine would set the depth.
const BASE_DEPTH: usize = 6;

/// Rays skip the air above squares of this many columns a side.
const TILE: usize = 8;

/// Columns of cells, each from the subject's lowest layer up to its highest block. They are turned
/// so that the viewer is always towards +x and +z.
pub(super) struct Volume {
    pub(super) grid: ColumnGrid<Box<[LookId]>>,
    pub(super) angle: Angle,
    /// The blocks along a cell's edge.
    pub(super) step: usize,
    pub(super) water: &'static Look,
    looks: &'static Looks,
    /// The layers that are shown.
    floor: usize,
    ceiling: usize,
    /// The highest column of each tile.
    tiles: Vec<u16>,
}

/// The part of a ray that lies in one cell.
pub(super) struct RayStep {
    pub(super) cell: [i32; 3],
    pub(super) look: &'static Look,
    /// The multiples of the ray's direction at which it enters and leaves.
    pub(super) span: [f32; 2],
}

impl Volume {
    pub(super) fn read(subject: &Subject<'_>, angle: Angle, progress: &Progress) -> Result<Self> {
        let (source, looks) = (SubjectChunks::new(subject)?, &*LOOKS);
        let shift = source.shift(|[width, height, depth], shift| {
            let columns = (width * depth).min(source.chunks.len() * (256 >> (2 * shift).min(8)));
            width.max(depth).max(height) <= MAX_SIDE / 2 && columns * height <= MAX_CELLS
        });
        let lowest = source.bounds.min.y;
        let grid = source.read(shift, progress, |reader, place| {
            let mut cells = Vec::new();
            let biome_colours = reader.descend(place, |y, id| {
                show_in_cell(&mut cells, ((y - lowest) >> shift) as usize, id);
                true
            })?;
            Ok((cells.into_boxed_slice(), biome_colours))
        })?;
        let ground = |column: &[LookId]| {
            column.iter().rposition(|&id| looks[id].material == Material::Solid)
        };
        let floor = match subject.area {
            Some(_) => 0,
            None => {
                let mut grounds: Vec<_> = grid.cells.iter().filter_map(|it| ground(it)).collect();
                grounds.sort_unstable();
                grounds.get(grounds.len() / 50).copied().unwrap_or(0)
            }
        };
        Ok(Self::of(grid, angle, shift, floor.saturating_sub(BASE_DEPTH)))
    }

    /// Turns a grid whose cells are `1 << shift` blocks wide. Layers below `floor` are not shown.
    pub(super) fn of(
        mut grid: ColumnGrid<Box<[LookId]>>,
        angle: Angle,
        shift: u32,
        floor: usize,
    ) -> Self {
        grid.turn(angle);
        let mut tiles = vec![0; grid.width.div_ceil(TILE) * grid.depth.div_ceil(TILE)];
        for (place, column) in grid.cells.iter().enumerate() {
            let tile = &mut tiles[tile_of(&grid, place % grid.width, place / grid.width)];
            *tile = (column.len() as u16).max(*tile);
        }
        let looks = &*LOOKS;
        Self {
            angle,
            step: 1 << shift,
            water: &looks[looks.water()],
            floor,
            ceiling: tiles.iter().copied().fold(1, u16::max).into(),
            grid,
            looks,
            tiles,
        }
    }

    /// Its width and depth, in cells.
    pub(super) fn footprint(&self) -> [f32; 2] {
        [self.grid.width, self.grid.depth].map(|it| it as f32)
    }

    /// The box of the blocks that can be shown.
    pub(super) fn bounds(&self) -> Bounds {
        let Bounds { min, max } = self.grid.bounds;
        let y = |layer: usize| min.y + (layer * self.step) as i32;
        let top = max.y.min(y(self.ceiling) - 1);
        Bounds::new(min.with(Axis::Y, y(self.floor)), max.with(Axis::Y, top))
    }

    /// The lowest layer in which a block is shown.
    pub(super) fn lowest_layer(&self) -> usize {
        self.grid.cells.iter().filter_map(|it| self.lowest_in(it)).min().unwrap_or(self.floor)
    }

    /// The world's coordinates of a point among the cells.
    pub(super) fn to_world(&self, point: Vec3) -> [f64; 3] {
        let [x, z] = self.angle.inverse().turn([point.x, point.z], self.footprint());
        let (cells, origin) = ([x, point.y, z], self.origin());
        [0, 1, 2].map(|axis| origin[axis] + f64::from(cells[axis]) * self.step as f64)
    }

    /// The inverse of [`to_world`](Self::to_world).
    pub(super) fn to_cells(&self, point: [f64; 3]) -> Vec3 {
        let (origin, mut size) = (self.origin(), self.footprint());
        let [x, y, z] =
            [0, 1, 2].map(|axis| ((point[axis] - origin[axis]) / self.step as f64) as f32);
        if self.angle.swaps_axes() {
            size.reverse();
        }
        let [x, z] = self.angle.turn([x, z], size);
        Vec3::new(x, y, z)
    }

    /// The lowest north-west corner of the cells, in the world.
    fn origin(&self) -> [f64; 3] {
        let [x, z] = self.grid.corner();
        [x, self.grid.bounds.min.y, z].map(f64::from)
    }

    fn lowest_in(&self, column: &[LookId]) -> Option<usize> {
        (self.floor..column.len()).find(|&y| column[y] != LookId::default())
    }

    /// How far down the picture the blocks start and end, at a scale of 1.
    pub(super) fn extent_down(&self) -> [f32; 2] {
        let extent = |(place, column): (usize, &[LookId])| {
            let lowest = self.lowest_in(column)?;
            let down = (place % self.grid.width + place / self.grid.width) as f32 / 2.0;
            Some([down - column.len() as f32, down + 1.0 - lowest as f32])
        };
        let extents = self.grid.cells.iter().map(|it| &**it).enumerate().filter_map(extent);
        extents.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
    }

    #[inline]
    pub(super) fn look(&self, [x, y, z]: [i32; 3]) -> &'static Look {
        let id = self.grid.get(x, z).and_then(|column| column.get(y as usize));
        &self.looks[id.copied().unwrap_or_default()]
    }

    /// Follows `origin + t * direction` from `start` on, through each cell that is not air, until
    /// `visit` breaks. No part of `direction` is 0.
    #[inline]
    pub(super) fn trace(
        &self,
        (origin, direction): (Vec3, Vec3),
        start: f32,
        mut visit: impl FnMut(RayStep) -> ControlFlow<()>,
    ) {
        /// Carries a point on a border into the next cell.
        const NUDGE: f32 = 1e-3;
        let inverse = direction.recip();
        // A ray leaves a box through one of the three faces that it points at.
        let ahead = direction.signum().max(Vec3::ZERO);
        let exit = |low: Vec3, size: Vec3| ((low + size * ahead - origin) * inverse).min_element();
        let high = Vec3::from([self.grid.width, self.ceiling, self.grid.depth].map(|it| it as f32));
        let [a, b] = [Vec3::Y * self.floor as f32, high].map(|corner| (corner - origin) * inverse);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        let mut t = enters.max(start);
        while t + 2.0 * NUDGE < leaves {
            let point = origin + direction * (t + NUDGE);
            let cell = [point.x as i32, point.y as i32, point.z as i32];
            let (x, y, z) = (cell[0] as usize, cell[1] as usize, cell[2] as usize);
            let roof = self.tiles.get(tile_of(&self.grid, x, z)).map_or(0, |&it| usize::from(it));
            let next = if y >= roof {
                let low = Vec3::new(
                    (cell[0] & -(TILE as i32)) as f32,
                    roof as f32,
                    (cell[2] & -(TILE as i32)) as f32,
                );
                exit(low, Vec3::new(TILE as f32, high.y, TILE as f32))
            } else {
                let low = Vec3::new(cell[0] as f32, cell[1] as f32, cell[2] as f32);
                let (look, next) = (self.look(cell), exit(low, Vec3::ONE));
                if look.is_visible() && visit(RayStep { cell, look, span: [t, next] }).is_break() {
                    return;
                }
                next
            };
            t = next.max(t + NUDGE);
        }
    }
}

/// Adds a block to a cell of a column. Of the blocks in a cell the first is seen, unless it is as
/// small as grass.
#[inline]
pub(super) fn show_in_cell(column: &mut Vec<LookId>, layer: usize, id: LookId) {
    if id == LookId::default() {
        return;
    }
    if column.len() <= layer {
        column.resize(layer + 1, LookId::default());
    }
    let held = &LOOKS[column[layer]];
    if !held.is_visible() || held.material == Material::Small {
        column[layer] = id;
    }
}

fn tile_of<T>(grid: &ColumnGrid<T>, x: usize, z: usize) -> usize {
    z / TILE * grid.width.div_ceil(TILE) + x / TILE
}
