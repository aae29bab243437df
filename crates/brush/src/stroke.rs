//! Where a brush is applied.

use std::collections::BTreeSet;
use std::sync::Arc;

use chunkwright_edit::Selection;
use chunkwright_geom::figure::{self, Figure};
use chunkwright_geom::{Axis, BlockPos, Bounds, ChunkPos, Height, Mould, Shape};
use chunkwright_world::Progress;

use crate::{Error, Result};

/// How many chunks a stroke of several positions may reach. The union of its shapes is held in
/// memory.
pub const CHUNK_LIMIT: usize = 4096;

/// The shape of a brush that can have any of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The sphere of `//sphere`.
    Sphere,
    /// An upright cylinder that is as high as it is wide.
    Cylinder,
    /// A cube.
    Cuboid,
}

/// A brush's radius, and the positions that it was drawn through.
#[derive(Clone, Copy, Debug)]
pub struct Stroke<'a> {
    pub(crate) positions: &'a [BlockPos],
    pub(crate) radius: f64,
    pub(crate) progress: &'a Progress,
}

impl<'a> Stroke<'a> {
    /// Fails if there are several positions, and they reach more than [`CHUNK_LIMIT`] chunks.
    pub fn new(positions: &'a [BlockPos], radius: f64, progress: &'a Progress) -> Result<Self> {
        let (stroke, mut chunks) = (Self { positions, radius, progress }, BTreeSet::new());
        if positions.len() > 1 {
            for chunk in stroke.chunks() {
                if chunks.insert(chunk) && chunks.len() > CHUNK_LIMIT {
                    return Err(Error::StrokeTooWide(CHUNK_LIMIT));
                }
            }
        }
        Ok(stroke)
    }

    /// The round columns around the positions, through a dimension's whole height.
    pub fn columns(&self, height: Height) -> Result<Selection> {
        self.whole_columns(Form::Cylinder, height)
    }

    /// The columns that a shape covers at the positions, through a dimension's whole height.
    pub(crate) fn whole_columns(&self, form: Form, height: Height) -> Result<Selection> {
        self.union(|at| {
            let [bottom, top] = [height.min_y, height.max_y].map(|y| at.with(Axis::Y, y));
            match form {
                Form::Cuboid => Ok(self.square_between(bottom, top)),
                _ => figure::cylinder(bottom, [self.radius; 2], height.blocks() as i32, false),
            }
        })
    }

    /// The blocks that a shape covers at any of the positions.
    pub(crate) fn volume(&self, form: Form) -> Result<Selection> {
        self.union(|at| self.shape(form, at))
    }

    /// The union of the shapes that `shape_at` gives for the positions.
    pub(crate) fn union(&self, shape_at: impl Fn(BlockPos) -> Figure) -> Result<Selection> {
        if let [only] = self.positions {
            return Ok(shape_at(*only)?.into());
        }
        let mut union = Mould::new();
        for &at in self.positions {
            let shape = shape_at(at)?;
            let Some(bounds) = shape.bounds() else { continue };
            union.try_unite(&*shape, bounds, || Ok::<_, Error>(self.progress.check()?))?;
        }
        Ok(Selection::new(union))
    }

    /// A shape with the stroke's radius, centred on a block.
    pub(crate) fn shape(&self, form: Form, at: BlockPos) -> Figure {
        let half = self.radius as i32;
        let [bottom, top] = [-half, half].map(|dy| at.offset(0, dy, 0));
        match form {
            Form::Sphere => figure::sphere(at, [self.radius; 3], false),
            Form::Cylinder => figure::cylinder(bottom, [self.radius; 2], 2 * half + 1, false),
            Form::Cuboid => Ok(self.square_between(bottom, top)),
        }
    }

    /// The box with the stroke's radius around a column, from one of its blocks to another.
    pub(crate) fn square_between(&self, bottom: BlockPos, top: BlockPos) -> Arc<dyn Shape> {
        let half = self.radius as i32;
        Arc::new(Bounds::new(bottom.offset(-half, 0, -half), top.offset(half, 0, half)))
    }

    /// How many blocks a round shape reaches from its centre. Its radius has half a block added.
    pub(crate) fn reach(&self) -> i32 {
        (self.radius + 0.5) as i32
    }

    /// The chunks around each position in turn, so some come more than once.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = ChunkPos> + use<'a> {
        let reach = self.reach();
        self.positions.iter().flat_map(move |&at| Bounds::new(at, at).grown(reach).chunks())
    }
}

pub(crate) fn distance_squared(a: BlockPos, b: BlockPos) -> f64 {
    (a - b).to_array().map(f64::from).iter().map(|length| length * length).sum()
}

/// A draw of a [`Seed`](chunkwright_geom::Seed) as a number from 0 up to 1.
pub(crate) fn fraction(draw: u32) -> f64 {
    f64::from(draw) / (f64::from(u32::MAX) + 1.0)
}
