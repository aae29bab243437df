//! The map: each column's top, lit from the north-west.

use crate::grid::{ColumnGrid, SubjectChunks};
use crate::look::{LOOKS, LookId, Material, THROUGH_WATER};
use crate::picture::{Picture, Pixel, fit, pixel};
use crate::reader::ColumnReader;
use crate::tint::BiomeColours;
use crate::{DrawOptions, MAX_SIDE, Result, Subject, map_grid};
use chunkwright_chunk::Fault;
use chunkwright_world::Progress;
use glam::Vec3;
use rayon::prelude::*;
use std::iter::repeat_n;

/// Deeper water looks no darker, so nothing beneath it is read.
const MAX_WATER_DEPTH: u8 = 32;

/// How much of the ground a plant hides.
const PLANT_COVER: f32 = 0.3;

/// How much light is left where a ceiling cuts through solid blocks, so that hollows stand out.
const CUT_BRIGHTNESS: f32 = 0.22;

/// What is seen of a column from above.
#[derive(Clone, Copy, Default)]
pub(crate) struct Column {
    /// The first block that hides all beneath it, and its y.
    ground: LookId,
    pub(crate) y: i16,
    /// The blocks of water over that.
    depth: u8,
    /// The highest plant or glass over the water.
    cover: LookId,
    /// Whether solid blocks that are not shown lie directly on the ground.
    pub(crate) is_cut: bool,
}

pub(crate) fn draw(
    subject: &Subject<'_>,
    options: DrawOptions,
    progress: &Progress,
) -> Result<Picture> {
    let source = SubjectChunks::new(subject)?;
    let shift = source.shift(|[width, _, depth], _| width.max(depth) <= MAX_SIDE);
    let grid = source.read(shift, progress, Column::read)?;
    let step = 1 << shift;
    let scale = fit(grid.width.max(grid.depth), options.scale, step, 1024);
    let (width, water) = (grid.width * scale, LOOKS.water());
    let mut pixels = vec![Pixel::default(); width * grid.depth * scale];
    pixels.par_chunks_mut(width * scale).enumerate().for_each(|(z, rows)| {
        let cells = (0..grid.width).map(|x| paint(&grid, [x as i32, z as i32], step as f32, water));
        let first = rows.iter_mut().zip(cells.flat_map(|pixel| repeat_n(pixel, scale)));
        first.for_each(|(place, pixel)| *place = pixel);
        (1..scale).for_each(|row| rows.copy_within(..width, row * width));
    });
    let corner = grid.corner();
    let mut picture = Picture {
        width,
        pixels,
        scale: [scale, step],
        unusable: grid.unusable,
        view: options.view,
        corner: corner.map(f64::from).into(),
        bounds: grid.bounds,
        grid_spacing: None,
    };
    if options.grid {
        map_grid::draw(&mut picture, corner);
    }
    Ok(picture)
}

impl Column {
    pub(crate) fn read(
        reader: &ColumnReader<'_>,
        place: usize,
    ) -> Result<(Self, BiomeColours), Fault> {
        let (looks, mut column) = (&*LOOKS, Self::default());
        let biome_colours = reader.descend(place, |y, id| {
            let look = &looks[id];
            column.y = y as i16;
            if look.casts_shadow() {
                column.ground = id;
                return false;
            }
            if look.is_wet {
                column.depth += 1;
            } else if column.depth == 0 && column.cover == LookId::default() {
                column.cover = id;
            }
            column.depth < MAX_WATER_DEPTH
        })?;
        Ok((column, biome_colours))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.depth == 0 && [self.ground, self.cover] == [LookId::default(); 2]
    }

    fn surface(&self) -> f32 {
        f32::from(self.y) + f32::from(self.depth)
    }
}

pub(crate) fn paint(
    grid: &ColumnGrid<Column>,
    [x, z]: [i32; 2],
    step: f32,
    water: LookId,
) -> Pixel {
    let looks = &*LOOKS;
    let at = |dx, dz| grid.get(x + dx, z + dz).filter(|column| !column.is_empty());
    let Some(column) = at(0, 0) else { return Pixel::default() };

    let (mut light, mut coverage) = (Vec3::ZERO, 0.0);
    let mut lay = |colour: Vec3, share: f32| {
        light = light.lerp(colour, share);
        coverage += (1.0 - coverage) * share;
    };
    let ground = &looks[column.ground];
    if ground.casts_shadow() {
        let y = |dx, dz| f32::from(at(dx, dz).unwrap_or(column).y);
        let near = 2.0 * y(0, 0) - y(-1, 0) - y(0, -1);
        let far = y(3, 0) + y(0, 3) - y(-3, 0) - y(0, -3);
        let slope = (0.3 * near + 0.07 * far) / step;
        let relief = 1.0 + 0.75 * slope / (1.0 + slope.abs());
        let grain = 1.0 + 0.04 * grid.grain(x, 0, z);
        let filter = if column.depth > 0 { THROUGH_WATER } else { Vec3::ONE };
        lay(
            grid.colour(ground, x, z) * filter * if ground.glows { grain } else { relief * grain },
            1.0,
        );
    }
    if column.depth > 0 {
        let depth = f32::from(column.depth);
        let opacity = if column.depth == MAX_WATER_DEPTH {
            1.0
        } else {
            1.0 - 0.45 / (1.0 + 0.15 * depth * depth)
        };
        lay(grid.colour(&looks[water], x, z) * 1.3 / (1.0 + 0.07 * depth), opacity);
    }
    let cover = &looks[column.cover];
    match cover.material {
        Material::Glass(share) => lay(cover.colour, share),
        Material::Small => lay(grid.colour(cover, x, z), PLANT_COVER),
        _ => {}
    }

    // How far the land towards the sun rises above a ray that climbs 1.2 blocks with each block.
    let above = |n: i32| Some(at(-n, -n)?.surface() - column.surface() - 1.2 * n as f32 * step);
    let blocked = [1, 2, 3, 5, 8].into_iter().filter_map(above).fold(0.0, f32::max);
    let sun = if ground.glows { 1.0 } else { 1.0 - 0.14 * blocked.min(2.5) };
    pixel(light * if column.is_cut { CUT_BRIGHTNESS } else { sun }, coverage)
}
