//! Where a picture is taken from.

use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// From above, with north at the top.
    #[default]
    Top,
    /// From a corner and above, without perspective.
    Iso(Angle),
}

/// The corner that an isometric view is taken from. Each is a quarter turn clockwise from the one
/// before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Angle {
    #[default]
    SouthEast,
    SouthWest,
    NorthWest,
    NorthEast,
}

impl View {
    /// The view that `--view` and `--angle` ask for together. An angle alone is an isometric view.
    pub fn from_options(view: Option<Self>, angle: Option<Angle>) -> Result<Self> {
        match (view, angle) {
            (view, None) => Ok(view.unwrap_or_default()),
            (Some(Self::Top), Some(_)) => Err(Error::AngleOfMap),
            (_, Some(angle)) => Ok(Self::Iso(angle)),
        }
    }

    /// `top` or `iso`.
    pub fn name(self) -> &'static str {
        if self == Self::Top { "top" } else { "iso" }
    }
}

impl Angle {
    const ALL: [Self; 4] = [Self::SouthEast, Self::SouthWest, Self::NorthWest, Self::NorthEast];

    /// `se`, `sw`, `nw` or `ne`.
    pub fn name(self) -> &'static str {
        ["se", "sw", "nw", "ne"][self as usize]
    }

    /// Turns the x and z of a point in a rectangle of this size, so that this corner of the
    /// rectangle becomes its south-east one. The rectangle starts at 0, 0 before and after.
    #[inline]
    pub(crate) fn turn<T>(self, [x, z]: [T; 2], [width, depth]: [T; 2]) -> [T; 2]
    where
        T: std::ops::Sub<Output = T>,
    {
        match self {
            Self::SouthEast => [x, z],
            Self::SouthWest => [z, width - x],
            Self::NorthWest => [width - x, depth - z],
            Self::NorthEast => [depth - z, x],
        }
    }

    /// Whether [`turn`](Self::turn) swaps the two axes.
    pub(crate) fn swaps_axes(self) -> bool {
        matches!(self, Self::SouthWest | Self::NorthEast)
    }

    /// The angle whose turn undoes this one's.
    pub(crate) fn inverse(self) -> Self {
        Self::ALL[(4 - self as usize) % 4]
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &*text.to_ascii_lowercase() {
            "top" => Ok(Self::Top),
            "iso" => Ok(Self::Iso(Angle::default())),
            _ => Err(Error::NoView(text.to_owned())),
        }
    }
}

/// Reads `sw`, `south-west` or `southwest`, or the degrees clockwise from the default, such as `90`.
impl FromStr for Angle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.to_ascii_lowercase();
        let is_named = |&angle: &Self| {
            let (long, degrees) = (angle.to_string(), (90 * angle as usize).to_string());
            [angle.name(), &long, &long.replace('-', ""), &degrees].contains(&&*word)
        };
        Self::ALL.into_iter().find(is_named).ok_or_else(|| Error::NoAngle(text.to_owned()))
    }
}

impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["south-east", "south-west", "north-west", "north-east"][*self as usize])
    }
}
