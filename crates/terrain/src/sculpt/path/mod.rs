//! `//path`: roads and rivers along a curve.

mod profile;
mod river;
mod road;
mod route;
mod works;

use chunkwright_edit::{Changer, Margin, Mask, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, Mould, ShapeError, Spline};
use chunkwright_world::{self as world, Progress};

use super::earthworks::{Earthworks, Slope};
use super::strata::fluid_of;
use super::surveyor::Surveyor;
use crate::plan::PlanBuilder;
use crate::seat::{felling, plants};
use profile::survey;
use route::Route;
use works::{BANK_WIDTH, CrossSection, Works};

/// The greatest length of a path.
pub const PATH_LIMIT: u32 = 8192;
/// The greatest depth of a path's channel.
pub const DEPTH_LIMIT: u16 = 32;

/// A strip of blocks along a curve.
#[derive(Clone, Debug)]
pub struct Path {
    route: Route,
    width: u16,
    /// Whether it takes its height from the land, and not from its points.
    pub follows_ground: bool,
    /// The depth in its middle, if it is a rounded channel and not a single layer.
    pub depth: Option<u16>,
}

/// Why there is no such path.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum PathError {
    #[error("a path needs at least two different positions")]
    TooShort,
    #[error("a length of {0} blocks is past the limit for a path, which is {PATH_LIMIT}")]
    TooLong(u32),
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

impl Path {
    /// The path of one layer through these blocks.
    pub fn through(points: &[BlockPos], width: u16) -> Result<Self, PathError> {
        if points.windows(2).all(|pair| pair[0] == pair[1]) {
            return Err(PathError::TooShort);
        }
        // The middle of an even width lies between two blocks.
        let shift = if width.is_multiple_of(2) { 0.5 } else { 0.0 };
        let curve = Spline::through(points)?.points(0.5).into_iter();
        let route = Route::new(curve.map(|[x, y, z]| [x + shift, y, z + shift]).collect());
        let path = Self { route, width, follows_ground: false, depth: None };
        match path.length() {
            length if length > PATH_LIMIT => Err(PathError::TooLong(length)),
            _ => Ok(path),
        }
    }

    /// The length of its curve, in blocks.
    pub fn length(&self) -> u32 {
        self.route.length().round() as u32
    }

    /// Builds it of what `changer` gives.
    pub fn build(
        &self,
        edit: &mut Transaction<'_>,
        changer: &Changer,
    ) -> chunkwright_edit::Result<()> {
        let columns = match self.follows_ground {
            true => self.prepare_ground(edit, changer)?,
            false => self.columns_in_the_air(edit.job().progress)?,
        };
        let mut mould = Mould::new();
        mould.insert_columns(&columns);
        edit.change(&Selection::new(mould), &Mask::Any, changer)
    }

    fn cross_section(&self) -> CrossSection {
        CrossSection { half_width: f64::from(self.width) / 2.0, depth: self.depth.unwrap_or(1) }
    }

    fn columns_in_the_air(&self, progress: &Progress) -> world::Result<Vec<Bounds>> {
        let (section, mut columns) = (self.cross_section(), Vec::new());
        self.route.for_each_near(section.half_width, progress, |column, passes| {
            columns.extend(passes.iter().map(|pass| {
                let layers = section.layers_at(pass.distance);
                let [low, high] = [pass.lowest - layers + 1, pass.highest];
                Bounds::new(column.with(Axis::Y, low), column.with(Axis::Y, high))
            }));
            Ok(())
        })?;
        // A narrow path may climb several blocks between two of its columns.
        columns.extend(self.route.steep_blocks().map(|pos| Bounds::new(pos, pos)));
        Ok(columns)
    }

    /// Shapes the land for the path, and returns the columns of blocks that the changer is to fill.
    fn prepare_ground(
        &self,
        edit: &mut Transaction<'_>,
        changer: &Changer,
    ) -> chunkwright_edit::Result<Vec<Bounds>> {
        let (job, seed, route) = (edit.job(), edit.draw_seed(), self.route.in_even_steps());
        let section = self.cross_section();
        let reach = river::widest(section) + f64::from(BANK_WIDTH);
        edit.hold_within(route.chunks_near(reach).into_keys(), Margin::Neighbours)?;
        let chunks = edit.so_far()?;
        let land = Surveyor::new(&chunks, job.dimension, job.progress);
        let fluid = match changer {
            Changer::Simple(block) => fluid_of(block.state).filter(|&it| it == block.state),
            _ => None,
        };
        let fluid = fluid.filter(|_| self.depth.is_some());
        // A river takes its level from its banks, and a road from its own edges.
        let sampled = section.half_width + if fluid.is_some() { 1.0 } else { -0.5 };
        let Some(crossings) = survey(&land, &route, sampled, job.progress)? else {
            edit.warn("there is no open ground along the path".into());
            return Ok(Vec::new());
        };
        let mut works = Works {
            section,
            land: &land,
            crossings: &crossings,
            draft: PlanBuilder::new(&land.view, job.progress),
            slope: Slope::new(seed, 4),
            earthworks: Earthworks::default(),
            columns: Vec::new(),
            obstructed: Vec::new(),
        };
        match fluid {
            Some(fluid) => river::dig(&mut works, &route, fluid, seed.derive(1))?,
            None => road::grade(&mut works, &route)?,
        }
        let Works { mut draft, earthworks, columns, obstructed, .. } = works;
        if let Some(first) = obstructed.first() {
            let count = obstructed.len();
            edit.warn(format!(
                "the path leaves out {count} of its columns, where something stands on the ground, \
                 as at {first}"
            ));
        }
        let trunks = earthworks.finish(&mut draft)?;
        felling::fell(&mut draft, trunks)?;
        plants::drop_loose(&mut draft)?;
        draft.plan.write(edit)?;
        Ok(columns)
    }
}
