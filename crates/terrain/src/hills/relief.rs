//! The height and the habitat of each column.
//!
//! The noise and all that is derived from it use only arithmetic that IEEE 754 defines exactly, so
//! every platform gives the same land.

use chunkwright_geom::Seed;
use fastnoise_lite::{FastNoiseLite, FractalType};

use super::habitat::{self, Habitat};

/// The top layer of the sea, as in the game.
pub(super) const SEA: i32 = 62;
const TREE_LINE: f32 = 104.0;
const SNOW_LINE: f32 = 116.0;

/// Smooth fields over the whole world, each from -1 to 1.
pub(super) struct Relief {
    continent: FastNoiseLite,
    hills: FastNoiseLite,
    highland: FastNoiseLite,
    ridges: FastNoiseLite,
    /// A river runs wherever this is about 0.
    rivers: FastNoiseLite,
    warmth: FastNoiseLite,
    rain: FastNoiseLite,
    patches: FastNoiseLite,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// The y of the top block of ground.
    pub height: i32,
    pub habitat: &'static Habitat,
    /// Noise from -1 to 1 that changes within a few dozen blocks. It places clearings and flower
    /// beds.
    pub patch: f32,
}

impl Relief {
    pub(super) fn new(seed: Seed) -> Self {
        let field = |number, wavelength: f32, octaves| {
            let mut noise = FastNoiseLite::with_seed(seed.derive(number).0 as i32);
            noise.set_frequency(Some(1.0 / wavelength));
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(octaves));
            noise.set_fractal_gain(Some(0.42));
            noise
        };
        Self {
            continent: field(1, 620.0, 3),
            hills: field(2, 130.0, 3),
            highland: field(3, 380.0, 1),
            ridges: field(4, 170.0, 3),
            rivers: field(5, 520.0, 3),
            warmth: field(6, 420.0, 2),
            rain: field(7, 230.0, 2),
            patches: field(8, 30.0, 2),
        }
    }

    pub(super) fn column(&self, x: i32, z: i32) -> Column {
        // Simplex noise is 0 at its origin, which would put a river through every world's middle.
        let at = |field: &FastNoiseLite| field.get_noise_2d(f64::from(x) + 7e3, f64::from(z) - 9e3);
        let (continent, patch) = (at(&self.continent), at(&self.patches));
        let inland = ramp(continent, -0.55, -0.05);
        let bank = at(&self.rivers).abs();
        let highland = ramp(at(&self.highland), 0.0, 0.8) * inland * ramp(bank, 0.03, 0.4);
        let ridge = 1.0 - at(&self.ridges).abs();
        let hills = (at(&self.hills) + 0.45) * (4.0 + 8.0 * inland);
        let land = 47.0 + 22.0 * inland + hills + highland * (14.0 + 42.0 * ridge * ridge);
        let valley = 0.3 * ramp(bank, 0.01, 0.075) + 0.7 * ramp(bank, 0.04, 0.3);
        let bed = land.min(58.0);
        let height = bed + (land - bed) * valley + 0.6 * patch;

        let (warmth, rain) = (at(&self.warmth) + 0.04 * patch, at(&self.rain) + 0.04 * patch);
        let altitude = height + 4.0 * patch;
        let habitat = match height as i32 {
            ..SEA if inland < 0.6 => &habitat::OCEAN,
            ..SEA => &habitat::RIVER,
            _ if height + patch < 63.2 + 3.0 * (1.0 - inland) => &habitat::BEACH,
            _ if altitude > SNOW_LINE => &habitat::PEAKS,
            _ if altitude > TREE_LINE => &habitat::MEADOW,
            _ if warmth - (altitude - 70.0) / 50.0 < -0.45 => &habitat::TAIGA,
            _ if warmth > 0.45 && rain < 0.0 && highland < 0.2 => &habitat::DESERT,
            _ if rain < 0.0 => &habitat::PLAINS,
            _ if rain > 0.4 && warmth > 0.15 => &habitat::CHERRY_GROVE,
            _ if rain > 0.4 => &habitat::BIRCH_FOREST,
            _ => &habitat::FOREST,
        };
        Column { height: height as i32, habitat, patch }
    }
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
