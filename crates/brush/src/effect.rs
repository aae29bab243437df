//! Every brush that changes blocks or biomes, and the work that each stands for.

use chunkwright_blocks::{Biome, BlockState, Tag};
use chunkwright_clip::Placement;
use chunkwright_edit::{Changer, Mask, Paste, Selection, Transaction, operations};
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{BlockPos, Bounds, Shell, figure};
use chunkwright_terrain::{Morph, erode, fall};

use crate::{Action, Blend, Form, Population, Relief, Result, Scatter, Stroke};
use crate::{layers, scatter};

/// The largest radius of all brushes but the sphere, the cylinder and the smoothing brush.
pub const RADIUS_LIMIT: u32 = 128;

/// How many layers above its cube a smoothing brush includes, so that it does not cut off a slope.
const HEADROOM: i32 = 10;

/// What a brush does where it lands.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Effect {
    /// Builds a sphere or, with a height, a cylinder that rises from the position. A hollow stroke
    /// is the shell of the whole, and so a tube.
    Round { changer: Changer, height: Option<i32>, hollow: bool },
    /// Builds a sphere that thins out towards its surface, the more so with a higher `decay`.
    Splatter { changer: Changer, decay: f64 },
    /// Acts on every block of a shape. For [`Action::Set`] a cylinder is one block high.
    Apply(Form, Action),
    /// Acts on the top of the ground in `density` percent of a shape's columns.
    Paint { form: Form, density: f64, action: Action },
    /// Paints the ground in a sphere by its depth, from the surface inward.
    Layers(Vec<Changer>),
    /// Paints single blocks of the surface in a sphere.
    Scatter(Scatter),
    /// Pastes a clip, which is placed for the position 0,0,0.
    Clip(Placement, Paste),
    /// Scatters clips over the ground in a cylinder.
    Populate(Population),
    /// Is `//smooth` on a cube and some layers above it.
    Smooth { iterations: u32, ground: Mask },
    /// Is `//snowsmooth` on the same.
    SnowSmooth { iterations: u32, snow_blocks: u32, ground: Mask },
    /// Is `//erode` on the blocks within the radius.
    Morph(Morph),
    /// Gives each block of a sphere the kind that most of its neighbours have.
    Blend(Blend),
    /// Moves the ground up or down.
    Relief(Relief),
    /// Is `//fall` on a box that reaches `height`, or else the radius, up and down.
    Gravity { height: Option<i32> },
    /// Is `//deform` on a shape. Without a frame, each position's shape runs from -1 to 1, and they
    /// are deformed one after the other.
    Deform { form: Form, formula: Formula, frame: Option<Frame> },
    /// Is `/snow` on a shape.
    Snow { form: Form, stack: bool },
    /// Sets the biome of a shape, or of the whole columns that it covers.
    Biome { form: Form, biome: Biome, whole_columns: bool },
    /// Puts out the fires in a sphere.
    Extinguish,
}

impl Effect {
    /// Applies the brush, as passes of one edit.
    pub fn apply(&self, edit: &mut Transaction<'_>, stroke: Stroke<'_>) -> Result<()> {
        let (radius, sphere) = (stroke.radius, || stroke.volume(Form::Sphere));
        let flat_disc =
            |height| stroke.union(|at| figure::cylinder(at, [radius; 2], height, false));
        match *self {
            Self::Round { ref changer, height, hollow } => {
                let solid = height.map_or_else(sphere, flat_disc)?;
                let shell = if height.is_some() { Shell::walls } else { Shell::faces };
                let blocks = if hollow { Selection::new(shell(solid.shape())) } else { solid };
                edit.change(&blocks, &Mask::Any, changer)?;
            }
            Self::Splatter { ref changer, decay } => {
                scatter::splatter(edit, stroke, changer, decay)?;
            }
            Self::Apply(Form::Cylinder, ref set @ Action::Set(_)) => {
                set.apply(edit, &flat_disc(1)?)?;
            }
            Self::Apply(form, ref action) => action.apply(edit, &stroke.volume(form)?)?,
            Self::Paint { form, density, ref action } => {
                action.paint(edit, &stroke.volume(form)?, density)?;
            }
            Self::Layers(ref changers) => layers::paint(edit, &sphere()?, changers)?,
            Self::Scatter(ref scatter) => scatter.apply(edit, stroke)?,
            Self::Clip(ref clip, options) => match *stroke.positions {
                [at] => edit.paste(clip.shifted(at), options)?,
                ref all => edit
                    .paste_all(&Vec::from_iter(all.iter().map(|&at| clip.shifted(at))), options)?,
            },
            Self::Populate(ref population) => population.apply(edit, stroke)?,
            Self::Smooth { iterations, ref ground } => {
                operations::smooth(edit, &smoothed_area(stroke)?, iterations, ground)?;
            }
            Self::SnowSmooth { iterations, snow_blocks, ref ground } => {
                operations::snow_smooth(
                    edit,
                    &smoothed_area(stroke)?,
                    iterations,
                    snow_blocks,
                    ground,
                )?;
            }
            Self::Morph(morph) => {
                // As in WorldEdit, this sphere has no half block added to its radius.
                let area =
                    stroke.union(|at| figure::sphere(at, [(radius - 0.5).max(0.0); 3], false))?;
                erode(edit, &area, morph, 1)?;
            }
            Self::Blend(blend) => blend.apply(edit, &sphere()?)?,
            Self::Relief(ref relief) => relief.apply(edit, stroke)?,
            Self::Gravity { height } => {
                let height = height.unwrap_or(radius as i32);
                let boxed = |at: BlockPos| {
                    stroke.square_between(at.offset(0, -height, 0), at.offset(0, height, 0))
                };
                fall(edit, &stroke.union(|at| Ok(boxed(at)))?, &Mask::Any)?;
            }
            Self::Deform { form, ref formula, frame: Some(frame) } => {
                edit.deform(&stroke.volume(form)?, formula, frame)?;
            }
            Self::Deform { form, ref formula, frame: None } => {
                edit.hold(stroke.chunks())?;
                for &at in stroke.positions {
                    let frame = Frame::unit(Bounds::new(at, at).grown(radius as i32));
                    edit.deform(&stroke.shape(form, at)?.into(), formula, frame)?;
                }
            }
            Self::Snow { form, stack } => operations::snow(edit, &stroke.volume(form)?, stack)?,
            Self::Biome { form, biome, whole_columns } => {
                let area = if whole_columns {
                    stroke.whole_columns(form, edit.height()?)?
                } else {
                    stroke.volume(form)?
                };
                edit.set_biome(&area, &Mask::Any, biome)?;
            }
            Self::Extinguish => {
                let fire = Mask::AnyOf(Vec::from_iter(Tag::named("fire").map(Mask::Tag)));
                edit.change(&sphere()?, &fire, &BlockState::AIR.into())?;
            }
        }
        Ok(())
    }

    /// The changer of a brush that has exactly one.
    pub fn material(&mut self) -> Option<&mut Changer> {
        match self {
            Self::Round { changer, .. }
            | Self::Splatter { changer, .. }
            | Self::Scatter(Scatter { changer, .. })
            | Self::Apply(_, Action::Set(changer))
            | Self::Paint { action: Action::Set(changer), .. } => Some(changer),
            Self::Layers(changers) if changers.len() == 1 => changers.first_mut(),
            _ => None,
        }
    }

    /// The largest radius that it may have, or `None` if it has none.
    pub fn radius_limit(&self) -> Option<u32> {
        match self {
            Self::Clip(..) => None,
            Self::Round { .. } | Self::Smooth { .. } => Some(chunkwright_geom::RADIUS_LIMIT),
            _ => Some(RADIUS_LIMIT),
        }
    }

    /// What it reaches around a position: a `sphere`, `cylinder` or `cuboid` of blocks, a `disc` or
    /// `square` of columns, or a `clip`.
    pub fn outline(&self) -> &'static str {
        match self {
            Self::Clip(..) => "clip",
            Self::Relief(Relief::Hill { picture: None, .. } | Relief::Flatten { .. })
            | Self::Populate(_) => "disc",
            Self::Relief(_)
            | Self::Smooth { .. }
            | Self::SnowSmooth { .. }
            | Self::Gravity { .. } => "square",
            Self::Round { height: Some(_), .. } => "cylinder",
            Self::Apply(form, _)
            | Self::Paint { form, .. }
            | Self::Deform { form, .. }
            | Self::Snow { form, .. }
            | Self::Biome { form, .. } => match form {
                Form::Sphere => "sphere",
                Form::Cylinder => "cylinder",
                Form::Cuboid => "cuboid",
            },
            Self::Round { height: None, .. }
            | Self::Splatter { .. }
            | Self::Layers(_)
            | Self::Scatter(_)
            | Self::Morph(_)
            | Self::Blend(_)
            | Self::Extinguish => "sphere",
        }
    }
}

fn smoothed_area(stroke: Stroke<'_>) -> Result<Selection> {
    let half = stroke.radius as i32;
    stroke.union(|at| {
        Ok(stroke.square_between(at.offset(0, -half, 0), at.offset(0, half + HEADROOM, 0)))
    })
}
