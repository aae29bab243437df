//! A frustum that may be incomplete.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::ends::{Ends, TINY};
use super::{Frustum, FrustumWand};
use crate::error::{check_factor, check_length, check_radii};
use crate::{Axis, BlockPos, ShapeError, check_radius};

/// A frustum as the wands and `//cylinder` shape it.
///
/// Wands may be used in any order: a click that depends on an unset value is applied once that is
/// set. A step that fails leaves the draft as it was.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrustumDraft {
    base: Option<BlockPos>,
    top: Option<BlockPos>,
    ends: Option<Ends>,
    waiting: Vec<(FrustumWand, BlockPos)>,
}

/// All that a finished [`FrustumDraft`] holds, as files store it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FrustumParameters {
    /// The centre of the base.
    pub base: BlockPos,
    /// The centre of the top.
    pub top: BlockPos,
    axes: [[f64; 3]; 2],
    base_radii: [f64; 2],
    /// `None` while the top follows the base.
    top_radii: Option<[f64; 2]>,
}

/// One end of a frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// The end at `baseCenter`.
    Base,
    /// The end at `topCenter`.
    Top,
}

/// One radius of an ellipse. Of two equal ones, the first counts as the major.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SemiAxis {
    /// The longer.
    Major,
    /// The shorter.
    Minor,
}

impl FrustumDraft {
    /// An upright cylinder of `height` layers along `axis`, the first at `base`; a negative height
    /// runs the other way. The radii lie along the other axes, in the order x, y, z.
    pub fn cylinder(
        base: BlockPos,
        axis: Axis,
        height: i32,
        radii: [f64; 2],
    ) -> Result<Self, ShapeError> {
        if height == 0 {
            return Err(ShapeError::ZeroHeight);
        }
        let top = base + BlockPos::default().with(axis, height - height.signum());
        let ends = Ends { axes: axis.others().map(Axis::unit), base: radii, top: None };
        Self { base: Some(base), top: Some(top), ends: Some(ends), waiting: Vec::new() }.checked()
    }

    /// The draft with these parameters, or `None` if no wands could have given them.
    pub fn from_parameters(parameters: FrustumParameters) -> Option<Self> {
        let FrustumParameters { base, top, axes, base_radii, top_radii } = parameters;
        let axes @ [a, b] = axes.map(DVec3::from);
        let are_orthonormal = a.is_normalized() && b.is_normalized() && a.dot(b).abs() < 1e-4;
        let ends = Some(Ends { axes, base: base_radii, top: top_radii });
        let draft = Self { base: Some(base), top: Some(top), ends, waiting: Vec::new() };
        draft.checked().ok().filter(|_| are_orthonormal)
    }

    /// Its parameters, once it is finished.
    pub fn parameters(&self) -> Option<FrustumParameters> {
        let Ends { axes, base: base_radii, top: top_radii } = self.ends?;
        let axes = axes.map(|axis| axis.to_array());
        Some(FrustumParameters { base: self.base?, top: self.top?, axes, base_radii, top_radii })
    }

    /// Uses a wand on a block.
    pub fn click(&mut self, wand: FrustumWand, pos: BlockPos) -> Result<(), ShapeError> {
        let mut next = self.clone();
        let mut clicks = std::mem::take(&mut next.waiting);
        clicks.retain(|(earlier, _)| earlier.stage() != wand.stage());
        clicks.push((wand, pos));
        clicks.sort_by_key(|(wand, _)| wand.stage());
        for (wand, pos) in clicks {
            match next.apply(wand, pos) {
                Err(ShapeError::Unfinished(_)) => next.waiting.push((wand, pos)),
                result => result?,
            }
        }
        *self = next.checked()?;
        Ok(())
    }

    /// `//cylinder frustum`: the top's radii become `ratio` times the base's. 0 makes a cone.
    pub fn taper(&mut self, ratio: f64) -> Result<(), ShapeError> {
        check_factor(ratio)?;
        let ends = self.ends()?;
        self.reshape(Ends { top: Some(ends.base.map(|radius| radius * ratio)), ..ends })
    }

    /// `//cylinder pl`: projects both ellipses onto planes at right angles to the principal axis.
    pub fn project_upright(&mut self) -> Result<(), ShapeError> {
        self.reshape(self.ends()?.projected(self.direction()?))
    }

    /// `//cylinder rot`: turns both ellipses, lengths kept, to right angles with the principal axis.
    pub fn turn_upright(&mut self) -> Result<(), ShapeError> {
        self.reshape(self.ends()?.turned(self.direction()?))
    }

    /// `//cylinder radius`: sets those radii and no others. `None` means both.
    pub fn set_radius(
        &mut self,
        end: Option<End>,
        which: Option<SemiAxis>,
        length: f64,
    ) -> Result<(), ShapeError> {
        check_radius(length)?;
        let ends = self.ends()?;
        let changed = |this: End, mut radii: [f64; 2]| {
            let major = usize::from(radii[1] > radii[0] + TINY);
            match which {
                _ if end.is_some_and(|end| end != this) => {}
                None => radii = [length; 2],
                Some(SemiAxis::Major) => radii[major] = length,
                Some(SemiAxis::Minor) => radii[1 - major] = length,
            }
            radii
        };
        let top = Some(changed(End::Top, ends.top()));
        self.reshape(Ends { base: changed(End::Base, ends.base), top, ..ends })
    }

    /// Moves it, finished or not.
    pub fn shift(&mut self, by: BlockPos) {
        let clicks = self.waiting.iter_mut().map(|(_, pos)| pos);
        for pos in self.base.iter_mut().chain(&mut self.top).chain(clicks) {
            *pos = *pos + by;
        }
    }

    /// The centre of one end. The error names the wand that sets it.
    pub fn centre(&self, end: End) -> Result<BlockPos, ShapeError> {
        match end {
            End::Base => self.base.ok_or(ShapeError::Unfinished(FrustumWand::BaseCenter.name())),
            End::Top => self.top.ok_or(ShapeError::Unfinished(FrustumWand::TopCenter.name())),
        }
    }

    /// The two radii of one end, once they are set.
    pub fn radii(&self, end: End) -> Option<[f64; 2]> {
        self.ends.map(|ends| if end == End::Base { ends.base } else { ends.top() })
    }

    /// If it is an upright cylinder that lies along the axes: its radii along x, y and z, with
    /// `None` for the principal axis.
    pub fn radii_as_cylinder(&self) -> Option<[Option<f64>; 3]> {
        let (ends, principal_axis) = (self.ends?, self.principal_axis().ok()?);
        let ([first, second], [r1, r2]) = (ends.axes, ends.base);
        let runs_along = |way: DVec3, axis: Axis| way.cross(axis.unit()).length() < TINY;
        let axis = Axis::ALL.into_iter().find(|&axis| runs_along(first.cross(second), axis))?;
        let [a, b] = axis.others();
        let mut radii = [None; 3];
        [radii[a as usize], radii[b as usize]] = match () {
            () if !runs_along(principal_axis, axis) || ends.top() != ends.base => return None,
            () if r1 == r2 || runs_along(first, a) => [Some(r1), Some(r2)],
            () if runs_along(first, b) => [Some(r2), Some(r1)],
            () => return None,
        };
        Some(radii)
    }

    /// The finished shape. The error names the wand that has not been used yet.
    pub fn finish(&self) -> Result<Frustum, ShapeError> {
        let (base, top, ends) = (self.centre(End::Base)?, self.centre(End::Top)?, self.ends()?);
        let radii = [ends.base, ends.top()].map(|radii| DVec2::from(radii) + 0.5);
        Ok(Frustum::new(base, top, ends.axes, radii))
    }

    /// Changes nothing if it fails with [`ShapeError::Unfinished`].
    fn apply(&mut self, wand: FrustumWand, pos: BlockPos) -> Result<(), ShapeError> {
        match wand {
            FrustumWand::BaseCenter => self.base = Some(pos),
            FrustumWand::TopCenter => self.top = Some(pos),
            FrustumWand::TopCenterAlong(axis) => {
                self.top = Some(self.centre(End::Base)?.with(axis, pos.along(axis)));
            }
            FrustumWand::Radius => self.round(End::Base, self.direction()?, wand, pos)?,
            FrustumWand::RadiusAround(axis) => self.round(End::Base, axis.unit(), wand, pos)?,
            FrustumWand::TopRadius => self.round(End::Top, self.direction()?, wand, pos)?,
            FrustumWand::TopRadiusAround(axis) => self.round(End::Top, axis.unit(), wand, pos)?,
            FrustumWand::Radius2 => self.set_second_radius(End::Base, wand, pos)?,
            FrustumWand::TopRadius2 => self.set_second_radius(End::Top, wand, pos)?,
            FrustumWand::FreeRadius => self.free_first(pos)?,
            FrustumWand::FreeRadius2 => {
                let Ends { axes: [first, _], base: [kept, _], .. } = self.ends()?;
                let offset = pos.seen_from(self.centre(End::Base)?);
                let (second, length) = radius_vector(offset.reject_from_normalized(first), wand)?;
                self.set_end(End::Base, [first, second], [kept, length])?;
            }
        }
        Ok(())
    }

    /// Makes one end a circle through the click's projection, in the plane with this unit normal.
    fn round(
        &mut self,
        end: End,
        normal: DVec3,
        wand: FrustumWand,
        pos: BlockPos,
    ) -> Result<(), ShapeError> {
        let (first, length) =
            radius_vector(pos.seen_from(self.centre(end)?).reject_from_normalized(normal), wand)?;
        self.set_end(end, [first, normal.cross(first)], [length; 2])
    }

    fn set_second_radius(
        &mut self,
        end: End,
        wand: FrustumWand,
        pos: BlockPos,
    ) -> Result<(), ShapeError> {
        let ends = self.ends()?;
        let (_, length) = radius_vector(
            pos.seen_from(self.centre(end)?).project_onto_normalized(ends.axes[1]),
            wand,
        )?;
        let [kept, _] = self.radii(end).unwrap_or(ends.base);
        self.set_end(end, ends.axes, [kept, length])
    }

    fn free_first(&mut self, pos: BlockPos) -> Result<(), ShapeError> {
        let (first, length) =
            radius_vector(pos.seen_from(self.centre(End::Base)?), FrustumWand::FreeRadius)?;
        let (wishes, kept) = match self.ends {
            // If the new first axis is parallel to the second, the two are swapped and the plane is
            // kept.
            Some(ends) => ([ends.axes[1], ends.axes[0]], ends.base[1]),
            // Without a second axis, the base is made as nearly perpendicular to the principal axis
            // as the first axis allows.
            None => ([self.principal_axis()?.cross(first), DVec3::Y.cross(first)], length),
        };
        let wishes = wishes.map(|wish| wish.reject_from_normalized(first));
        let second =
            wishes.into_iter().find(|wish| wish.length() > 1e-6).map_or(DVec3::X, DVec3::normalize);
        self.set_end(End::Base, [first, second], [length, kept])
    }

    fn set_end(&mut self, end: End, axes: [DVec3; 2], radii: [f64; 2]) -> Result<(), ShapeError> {
        self.ends = Some(match (end, self.ends) {
            (End::Base, None) => Ends { axes, base: radii, top: None },
            (End::Base, Some(ends)) => ends.with_base(axes, radii),
            (End::Top, _) => Ends { axes, top: Some(radii), ..self.ends()? },
        });
        Ok(())
    }

    fn reshape(&mut self, ends: Ends) -> Result<(), ShapeError> {
        *self = Self { ends: Some(ends), ..self.clone() }.checked()?;
        Ok(())
    }

    fn checked(self) -> Result<Self, ShapeError> {
        if let Some(ends) = self.ends {
            check_radii([ends.base, ends.top()].as_flattened())?;
        }
        if let (Some(base), Some(top)) = (self.base, self.top) {
            check_length(base, top)?;
        }
        Ok(self)
    }

    fn ends(&self) -> Result<Ends, ShapeError> {
        self.ends.ok_or_else(|| {
            self.principal_axis()
                .err()
                .unwrap_or(ShapeError::Unfinished(FrustumWand::Radius.name()))
        })
    }

    /// The principal axis, from base to top.
    fn principal_axis(&self) -> Result<DVec3, ShapeError> {
        let base = self.centre(End::Base)?;
        Ok(self.centre(End::Top)?.seen_from(base))
    }

    fn direction(&self) -> Result<DVec3, ShapeError> {
        self.principal_axis()?.try_normalize().ok_or(ShapeError::ZeroAxis)
    }
}

/// The direction and length of a radius that a wand gave.
fn radius_vector(offset: DVec3, wand: FrustumWand) -> Result<(DVec3, f64), ShapeError> {
    let length = offset.length();
    if length < TINY { Err(ShapeError::OnAxis(wand.name())) } else { Ok((offset / length, length)) }
}
