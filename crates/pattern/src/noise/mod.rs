//! Noise whose values are evenly distributed, so that a weight is a share of the blocks.
//!
//! Libraries compute noise a point at a time, which takes several times as long as a whole edit.
//! Here each lattice point near a section is visited once, and adds to rows of 16 cells in loops
//! that compile to vector instructions.

mod lattice;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use chunkwright_geom::{SECTION_VOLUME, SectionMask, SectionPos, Seed};
use glam::Vec3;

use crate::Draws;
use lattice::{Lattice, Row};

/// A value for each cell of a section, in rows along x.
type Field = [Row; SECTION_VOLUME / 16];

/// The shape of the patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoiseKind {
    /// Round patches: one octave of gradient noise.
    Simplex,
    /// Ragged patches: two octaves.
    Perlin,
    /// Cells with straight edges, each of one value.
    Voronoi,
}

/// Noise in three dimensions. A value depends only on the seed and the position.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    kind: NoiseKind,
    scale: f64,
    seed: Seed,
}

impl Noise {
    /// The scales that noise can have.
    pub const SCALES: RangeInclusive<f64> = 1.0..=10_000.0;

    /// Noise whose patches are about `scale` blocks across, which is clamped to [`Self::SCALES`].
    /// Noise of another kind or scale is independent of it, even with the same seed.
    pub fn new(kind: NoiseKind, scale: f64, seed: Seed) -> Self {
        let scale = scale.max(*Self::SCALES.start()).min(*Self::SCALES.end());
        Self { kind, scale, seed: seed.derive(kind as u64).derive(scale.to_bits()) }
    }

    /// The `n`th noise of this kind and scale that is independent of this one.
    #[must_use]
    pub fn derive(self, n: u64) -> Self {
        Self { seed: self.seed.derive(n), ..self }
    }

    /// The draws of the `wanted` cells of a section. Those of the other cells mean nothing.
    pub fn draws(self, section: SectionPos, wanted: &SectionMask) -> Draws {
        static SIMPLEX: OnceLock<Ranks> = OnceLock::new();
        static PERLIN: OnceLock<Ranks> = OnceLock::new();
        let ranks = match self.kind {
            NoiseKind::Simplex => &SIMPLEX,
            NoiseKind::Perlin => &PERLIN,
            NoiseKind::Voronoi => return self.nearest_points(section, wanted),
        };
        let ranks = ranks.get_or_init(|| Ranks::measure(self.kind));
        let field = self.gradient_noise(section, wanted);
        let mut draws = [0; SECTION_VOLUME];
        for (draw, &value) in draws.iter_mut().zip(field.as_flattened()) {
            *draw = ranks.of(value);
        }
        draws
    }

    fn gradient_noise(self, section: SectionPos, wanted: &SectionMask) -> Field {
        /// How far a point's influence reaches, in spacings of the lattice.
        const REACH: f32 = 0.775;
        // Each octave's spacing as a multiple of the scale, and its amplitude.
        let octaves: &[(f64, f32)] = match self.kind {
            NoiseKind::Perlin => &[(2.8, 1.0), (1.05, 0.55)],
            _ => &[(2.2, 1.0)],
        };
        let mut field = [[0.0; 16]; _];
        for (&(spacing, amplitude), n) in octaves.iter().zip(0..) {
            let (spacing, seed) = (spacing * self.scale, self.seed.derive(n));
            Lattice { spacing, reach: REACH, jitter: 0.0, seed }.visit(section, wanted, |point| {
                let slope: Vec3 = point.random_vector().normalize() * amplitude;
                let x = point.x_offsets();
                point.visit_rows(|row, y, z| {
                    let (room, base) = (REACH * REACH - y * y - z * z, slope.y * y + slope.z * z);
                    for (value, x) in field[row].iter_mut().zip(&x) {
                        let falloff = room - x * x;
                        let falloff = if falloff > 0.0 { falloff * falloff } else { 0.0 };
                        *value += falloff * falloff * (slope.x * x + base);
                    }
                });
            });
        }
        field
    }

    /// The random number of the lattice point that is nearest to each cell.
    fn nearest_points(self, section: SectionPos, wanted: &SectionMask) -> Draws {
        // No position is further than 0.56 from the lattice, and jitter moves a point up to 0.44.
        let lattice =
            Lattice { spacing: 1.5 * self.scale, reach: 1.0, jitter: 0.25, seed: self.seed };
        let (mut nearest, mut draws): (Field, _) = ([[f32::MAX; 16]; _], [0; SECTION_VOLUME]);
        let rows = draws.as_chunks_mut::<16>().0;
        lattice.visit(section, wanted, |point| {
            let (x, own) = (point.x_offsets(), point.random_number());
            point.visit_rows(|row, y, z| {
                for ((nearest, draw), x) in nearest[row].iter_mut().zip(&mut rows[row]).zip(&x) {
                    let distance = x * x + (y * y + z * z);
                    *draw = if distance < *nearest { own } else { *draw };
                    *nearest = if distance < *nearest { distance } else { *nearest };
                }
            });
        });
        draws
    }
}

/// The cumulative distribution of a kind of gradient noise, which is the same at every scale.
#[derive(Debug)]
struct Ranks {
    bins_per_unit: f32,
    /// For each bin, the share of the values below its middle, in the range of `u32`.
    shares: Vec<u32>,
}

impl Ranks {
    const BINS: usize = 1 << 12;

    fn measure(kind: NoiseKind) -> Self {
        let noise = Noise { kind, scale: 1.0, seed: Seed(0) };
        let field = |y| noise.gradient_noise(SectionPos::new(0, y, 0), &SectionMask::FULL);
        let values = Vec::from_iter((0..12).flat_map(field).flatten());
        let greatest = values.iter().map(|it| it.abs()).fold(0.0, f32::max);
        let bins_per_unit = (Self::BINS / 2) as f32 / greatest;
        let mut counts = vec![0u64; Self::BINS];
        // The distribution is symmetric, so each value counts on both sides.
        for value in values.iter().flat_map(|&it| [it, -it]) {
            counts[Self::bin(value, bins_per_unit)] += 1;
        }
        let total = 2 * values.len() as u64;
        let shares = counts.iter().scan(0, |below, count| {
            *below += count;
            Some(((*below - count / 2) * u64::from(u32::MAX) / total) as u32)
        });
        Self { bins_per_unit, shares: shares.collect() }
    }

    #[inline]
    fn bin(value: f32, bins_per_unit: f32) -> usize {
        ((value * bins_per_unit + (Self::BINS / 2) as f32) as u32 as usize).min(Self::BINS - 1)
    }

    #[inline]
    fn of(&self, value: f32) -> u32 {
        self.shares[Self::bin(value, self.bins_per_unit)]
    }
}
