//! The wands of the frustum.

use crate::Axis::{self, X, Y, Z};

/// A wand that shapes a frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrustumWand {
    /// Sets the base's centre.
    BaseCenter,
    /// Sets the top's centre.
    TopCenter,
    /// The top's centre is the base's, with only that coordinate taken from the click.
    TopCenterAlong(Axis),
    /// Upright and round: the first radius runs to the click's projection on the base's plane.
    Radius,
    /// Round, with the base at right angles to that axis, so the shape may be oblique.
    RadiusAround(Axis),
    /// The second radius is the click's offset along it.
    Radius2,
    /// The first radius runs exactly to the click. The second turns as little as it must.
    FreeRadius,
    /// The second radius is the part of the click's offset at right angles to the first.
    FreeRadius2,
    /// [`Self::Radius`] for the top.
    TopRadius,
    /// [`Self::RadiusAround`] for the top.
    TopRadiusAround(Axis),
    /// [`Self::Radius2`] for the top.
    TopRadius2,
}

impl FrustumWand {
    /// Every wand.
    pub const ALL: [Self; 17] = [
        Self::BaseCenter,
        Self::TopCenter,
        Self::TopCenterAlong(X),
        Self::TopCenterAlong(Y),
        Self::TopCenterAlong(Z),
        Self::Radius,
        Self::RadiusAround(X),
        Self::RadiusAround(Y),
        Self::RadiusAround(Z),
        Self::Radius2,
        Self::FreeRadius,
        Self::FreeRadius2,
        Self::TopRadius,
        Self::TopRadiusAround(X),
        Self::TopRadiusAround(Y),
        Self::TopRadiusAround(Z),
        Self::TopRadius2,
    ];

    /// Its name, which is also its command.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BaseCenter => "baseCenter",
            Self::TopCenter => "topCenter",
            Self::TopCenterAlong(axis) => ["topCenterX", "topCenterY", "topCenterZ"][axis as usize],
            Self::Radius => "radius",
            Self::RadiusAround(axis) => ["radiusX", "radiusY", "radiusZ"][axis as usize],
            Self::Radius2 => "radius2",
            Self::FreeRadius => "freeRadius",
            Self::FreeRadius2 => "freeRadius2",
            Self::TopRadius => "topRadius",
            Self::TopRadiusAround(axis) => {
                ["topRadiusX", "topRadiusY", "topRadiusZ"][axis as usize]
            }
            Self::TopRadius2 => "topRadius2",
        }
    }

    /// Its stage. A wand depends only on wands of earlier stages, and wands that set the same value
    /// share a stage.
    pub(super) const fn stage(self) -> u8 {
        match self {
            Self::BaseCenter => 0,
            Self::TopCenter | Self::TopCenterAlong(_) => 1,
            Self::Radius | Self::RadiusAround(_) | Self::FreeRadius => 2,
            Self::Radius2 | Self::FreeRadius2 => 3,
            Self::TopRadius | Self::TopRadiusAround(_) => 4,
            Self::TopRadius2 => 5,
        }
    }
}
