//! The points that noise is made from.

use chunkwright_geom::{BlockPos, Bounds, SectionMask, SectionPos, Seed};
use glam::{DMat3, DQuat, DVec3, Vec3};

/// A value for each of 16 cells along x.
pub(super) type Row = [f32; 16];

/// A body-centred cubic lattice, as simplex noise has.
///
/// It is turned so that no floor or wall is parallel to its planes. A flat surface then shows no
/// grid, and has the same distribution of values as a volume.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    /// The side of its cubes, in blocks.
    pub spacing: f64,
    /// How far a point's influence reaches, in spacings.
    pub reach: f32,
    /// The most that a point is moved along each axis, in spacings.
    pub jitter: f32,
    pub seed: Seed,
}

/// A point of a lattice, and the cells of one section that it reaches.
#[derive(Debug)]
pub(super) struct Point<'a> {
    /// In blocks from the section's origin.
    position: Vec3,
    hash: u32,
    /// The lattice's spacing and reach, both in blocks.
    spacing: f32,
    reach: f32,
    wanted: &'a SectionMask,
}

impl Lattice {
    /// Visits each point that may reach a `wanted` cell. The order of any two is always the same,
    /// so a sum over them does not depend on which other cells are wanted.
    pub(super) fn visit(
        self,
        section: SectionPos,
        wanted: &SectionMask,
        mut visit: impl FnMut(&Point<'_>),
    ) {
        let Some(Bounds { min, max }) = wanted.bounds(section) else { return };
        let vector = |pos: BlockPos| DVec3::from_array(pos.to_array().map(f64::from));
        let turn = DMat3::from_quat(DQuat::from_xyzw(0.31, 0.53, 0.17, 0.77).normalize());
        let (to_world, to_lattice) = (turn * self.spacing, turn.transpose() / self.spacing);
        let (centre, half) = ((vector(min) + vector(max)) / 2.0, (vector(max) - vector(min)) / 2.0);
        let (spacing, origin) = (self.spacing as f32, vector(section.origin()));
        // The box around the wanted cells in which such points lie, and the lattice's box around it.
        let extent = half + f64::from(self.reach + self.jitter) * self.spacing;
        let lattice_extent = to_lattice.abs() * half + f64::from(self.reach + 2.0 * self.jitter);
        let shift = random_vector(self.seed.derive(2).0 as u32).as_dvec3();
        for (offset, seed) in [(shift, self.seed.derive(0)), (shift + 0.5, self.seed.derive(1))] {
            let middle = to_lattice * centre - offset;
            let [first, last] =
                [(middle - lattice_extent).ceil(), (middle + lattice_extent).floor()]
                    .map(|corner| corner.to_array().map(|it| it as i32));
            for [i, j] in
                (first[0]..=last[0]).flat_map(|i| (first[1]..=last[1]).map(move |j| [i, j]))
            {
                for index in (first[2]..last[2] + 1).map(|k| BlockPos::new(i, j, k)) {
                    let position = to_world * (vector(index) + offset);
                    if (position - centre).abs().cmple(extent).all() {
                        let (hash, reach) = (seed.at(index), self.reach * spacing);
                        let moved = random_vector(hash) * (self.jitter * spacing);
                        let position = (position - origin).as_vec3() + moved;
                        visit(&Point { position, hash, spacing, reach, wanted });
                    }
                }
            }
        }
    }
}

impl Point<'_> {
    /// Its own random vector, each part of which lies between -1 and 1 and is not 0.
    pub(super) fn random_vector(&self) -> Vec3 {
        random_vector(self.hash)
    }

    /// Its own random number, which is unrelated to that vector.
    pub(super) fn random_number(&self) -> u32 {
        Seed(self.hash.into()).derive(0).0 as u32
    }

    /// How far each cell of a row lies from it along x, in spacings.
    #[inline]
    pub(super) fn x_offsets(&self) -> Row {
        std::array::from_fn(|x| (x as f32 - self.position.x) / self.spacing)
    }

    /// Visits each row within its reach that has a wanted cell. `visit` gets the row's number, and
    /// how far it lies from the point along y and z, in spacings.
    #[inline]
    pub(super) fn visit_rows(&self, mut visit: impl FnMut(usize, f32, f32)) {
        // The casts clamp negative numbers to 0.
        let within = |centre: f32, reach: f32| {
            (centre - reach + 1.0) as usize..((centre + reach + 1.0) as usize).min(16)
        };
        let per_block = self.spacing.recip();
        for y in within(self.position.y, self.reach) {
            let dy = y as f32 - self.position.y;
            let half_chord = (self.reach * self.reach - dy * dy).max(0.0).sqrt();
            for z in within(self.position.z, half_chord) {
                let row = y * 16 + z;
                if (self.wanted.words()[row / 4] >> (row % 4 * 16)) as u16 != 0 {
                    visit(row, dy * per_block, (z as f32 - self.position.z) * per_block);
                }
            }
        }
    }
}

#[inline]
fn random_vector(hash: u32) -> Vec3 {
    Vec3::from_array([0, 10, 20].map(|shift| ((hash >> shift & 1023) as f32 - 511.5) / 512.0))
}
