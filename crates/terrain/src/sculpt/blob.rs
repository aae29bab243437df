//! `//blob`.

use chunkwright_geom::{BlockPos, Bounds, Mould, SectionMask, Seed};
use chunkwright_world::{Progress, Result};
use fastnoise_lite::FastNoiseLite;

/// The greatest radius of a blob.
pub const BLOB_LIMIT: f64 = 64.0;

/// The number of flat faces that are cut off the ellipsoid.
const FACETS: u64 = 14;
/// The most that noise takes off the radius, as a share of it.
const ROUGHNESS: f64 = 0.14;

/// The shape of a rock: an ellipsoid with flat faces cut off it at random, and an uneven surface.
/// It lies within the ellipsoid that `//sphere` builds with these radii, and holds its centre.
pub fn blob(centre: BlockPos, radii: [f64; 3], seed: Seed, progress: &Progress) -> Result<Mould> {
    let facets = Vec::from_iter((0..FACETS).map(|number| Facet::random(seed.derive(number))));
    let mut noise = FastNoiseLite::with_seed(seed.derive(FACETS).0 as i32);
    noise.set_frequency(Some(1.3));
    let contains = |pos: BlockPos| {
        let offset = (pos - centre).to_array();
        let point = [0, 1, 2].map(|axis| f64::from(offset[axis]) / (radii[axis] + 0.5));
        let length = dot(point, point).sqrt();
        if length == 0.0 || length > 1.0 {
            return length == 0.0;
        }
        // The noise depends only on the direction, so no piece is cut loose.
        let [x, y, z] = point.map(|it| it / length);
        let dent = ROUGHNESS * (f64::from(noise.get_noise_3d(x, y, z)) + 1.0) / 2.0;
        let cuts = facets.iter().map(|facet| dot(point, facet.normal) / facet.distance);
        cuts.fold(length, f64::max) <= 1.0 - dent
    };
    let reach = BlockPos::from(radii.map(|radius| radius.min(BLOB_LIMIT).ceil() as i32));
    let (bounds, mut mould) = (Bounds::new(centre - reach, centre + reach), Mould::new());
    for section in bounds.sections() {
        progress.check()?;
        mould.insert_mask(section, &SectionMask::from_fn(|cell| contains(section.block(cell))));
    }
    Ok(mould)
}

/// A plane that cuts the unit sphere.
struct Facet {
    normal: [f64; 3],
    distance: f64,
}

impl Facet {
    fn random(seed: Seed) -> Self {
        let fraction = |number| (seed.derive(number).0 >> 11) as f64 / (1u64 << 53) as f64;
        let toward = [0, 1, 2].map(|axis| fraction(axis) - 0.5);
        let length = dot(toward, toward).sqrt().max(f64::MIN_POSITIVE);
        Self { normal: toward.map(|it| it / length), distance: 0.68 + 0.27 * fraction(3) }
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
