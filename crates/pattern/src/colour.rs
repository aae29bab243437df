//! Colours in Oklab, a space in which distance follows how different two colours look.

use chunkwright_blocks::BlockKind;
use glam::Vec3;

/// Lightness from 0 to 1, then green to red, then blue to yellow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Colour(pub(crate) Vec3);

/// The two matrices of Oklab's definition, by rows: from linear sRGB to the eye's three kinds of
/// cone, and from the cube roots of those to the colour.
const TO_CONES: [[f64; 3]; 3] = [
    [0.412_221_470_8, 0.536_332_536_3, 0.051_445_992_9],
    [0.211_903_498_2, 0.680_699_545_1, 0.107_396_956_6],
    [0.088_302_461_9, 0.281_718_837_6, 0.629_978_700_5],
];
const FROM_CONES: [[f64; 3]; 3] = [
    [0.210_454_255_3, 0.793_617_785_0, -0.004_072_046_8],
    [1.977_998_495_1, -2.428_592_205_0, 0.450_593_709_9],
    [0.025_904_037_1, 0.782_771_766_2, -0.808_675_766_0],
];

impl Colour {
    /// The colour with this red, green and blue in sRGB, each from 0 to 1.
    pub fn from_srgb(channels: [f32; 3]) -> Self {
        let linear = channels.map(f64::from).map(|it| match it {
            ..=0.04045 => it / 12.92,
            _ => libm::pow((it + 0.055) / 1.055, 2.4),
        });
        let times = |matrix: [[f64; 3]; 3], [a, b, c]: [f64; 3]| {
            matrix.map(|row| row[0] * a + row[1] * b + row[2] * c)
        };
        let lab = times(FROM_CONES, times(TO_CONES, linear).map(libm::cbrt));
        Self(Vec3::from_array(lab.map(|it| it as f32)))
    }

    /// The colour `0xRRGGBB`.
    pub fn from_hex(rgb: u32) -> Self {
        let [_, channels @ ..] = rgb.to_be_bytes().map(|it| f32::from(it) / 255.0);
        Self::from_srgb(channels)
    }

    /// The average of a block's texture. Air, heads and a mod's blocks have none.
    pub fn of(block: BlockKind) -> Option<Self> {
        block.colour().map(Self::from_hex)
    }

    /// From 0 for black to 1 for white.
    pub fn lightness(self) -> f32 {
        self.0.x
    }

    /// The square of how different another colour looks. A change of hue counts for more than one
    /// of lightness, since a block of the wrong hue stands out and a darker one looks like shadow.
    #[inline]
    pub fn difference(self, other: Self) -> f32 {
        ((self.0 - other.0) * Vec3::new(1.0, 1.5, 1.5)).length_squared()
    }

    /// As [`difference`](Self::difference), for blocks that will lie side by side. There a faint
    /// tint among greys stands out, and a change between two vivid colours much less.
    pub(crate) fn mismatch(self, other: Self) -> f32 {
        let compressed = |it: Self| (it.0 * 3.0 / (1.0 + 10.0 * it.chroma())).with_x(it.0.x);
        compressed(self).distance_squared(compressed(other))
    }

    /// The colour that lies this share of the way to another. The lightness changes evenly, but the
    /// hue stays longer with the more vivid of the two. Few blocks are pastel, so an even change
    /// from blue to white would be built from greys.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let lead = 20.0 * (self.chroma() - other.chroma());
        let eased = match lead > 0.0 {
            true => libm::powf(share, 1.0 + lead),
            false => 1.0 - libm::powf(1.0 - share, 1.0 - lead),
        };
        Self(self.0 + (other.0 - self.0) * Vec3::new(share, eased, eased))
    }

    /// How far it is from grey.
    fn chroma(self) -> f32 {
        self.0.with_x(0.0).length()
    }
}
