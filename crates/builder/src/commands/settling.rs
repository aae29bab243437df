//! What `--settle` adds to `//paste`.

use chunkwright_blocks::BlockState;
use chunkwright_clip::Placement;
use chunkwright_edit::{Mask, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, Mould, Shape};
use chunkwright_terrain::{self as terrain, Footprint, Mode, NoLevel, Tolerance};
use chunkwright_world::View;

use super::terrain::{LAYERS, corners, lock_around, mode, skirt, tolerance};
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, flag, switch};
use crate::language::kind;

/// How a clip is seated on the terrain.
#[derive(Clone, Copy)]
pub(super) struct Settling {
    corners: u32,
    tolerance: Tolerance,
    mode: Mode,
    sink: u16,
    skirt: u16,
}

pub(super) fn settling() -> Args<Option<Settling>> {
    let settle =
        switch("--settle", "Paste at the terrain's height, in a clearance on a foundation");
    let sink = flag("--sink", "blocks", kind::number(0..=LAYERS), "Settle this much lower");
    let args = (settle, corners(), tolerance(), mode(), sink, skirt()).into_args();
    args.then(|_, (settle, corners, tolerance, mode, sink, skirt)| {
        if !settle && (corners, tolerance, mode, sink, skirt) != (None, None, None, None, None) {
            return Err(CommandError::new(
                "--corners, --tolerance, --mode, --sink and --skirt need --settle",
            ));
        }
        let usual = Settling::default();
        Ok(settle.then_some(Settling {
            corners: corners.unwrap_or(usual.corners),
            tolerance: tolerance.unwrap_or(usual.tolerance),
            mode: mode.unwrap_or(usual.mode),
            sink: sink.unwrap_or(usual.sink),
            skirt: skirt.unwrap_or(usual.skirt),
        }))
    })
}

/// The y at which `//paste --settle` from `at` would put the clip's origin, or `None` if it would
/// find no level. `built` is the box of the clip's [columns](terrain::built_columns) at 0,0,0.
pub fn settled_origin(land: &dyn View, built: Bounds, at: BlockPos) -> Result<Option<i32>> {
    let settling = Settling::default();
    let Ok(footprint) = Footprint::under(built.shifted(at), settling.corners) else {
        return Ok(None);
    };
    Ok(settling.floor(land, &footprint.at_height(at.y))?.ok().map(|floor| floor - built.min.y))
}

impl Default for Settling {
    fn default() -> Self {
        Self {
            corners: 0,
            tolerance: Tolerance::UNLIMITED,
            mode: Mode::default(),
            sink: 0,
            skirt: 0,
        }
    }
}

impl Settling {
    /// Prepares the ground for a clip, and returns the clip at its final height. Its rooms are
    /// cleared here, so the paste can skip air, which would otherwise cut a box out of the land.
    pub(super) fn seat(self, edit: &mut Transaction<'_>, clip: &Placement) -> Result<Placement> {
        let progress = edit.job().progress;
        let columns = terrain::built_columns(clip, progress)?;
        let bounds = columns.iter().copied().reduce(Bounds::union);
        let bounds = bounds.ok_or_else(|| CommandError::new("the clip holds only air"))?;
        let footprint = Footprint::under(bounds, self.corners)?.at_height(clip.origin().y);
        let footprint = footprint.with_skirt(self.skirt);

        lock_around(edit, &footprint)?;
        let chunks = edit.so_far()?;
        let land = chunks.view();
        let floor = match self.floor(&land, &footprint)? {
            Ok(floor) => floor,
            Err(cause) => return Err(self.refusal(cause, &land, footprint.centre())?),
        };
        let height = bounds.size()[1].saturating_sub(self.sink.into()).max(1);
        let seed = edit.draw_seed();
        let plan =
            terrain::settle(&land, &footprint.at_height(floor), height, self.sink, seed, progress)?;
        drop(land);
        drop(chunks);
        plan.write(edit)?;
        drop(plan);

        let lift = BlockPos::new(0, floor - i32::from(self.sink) - bounds.min.y, 0);
        let reaching_floor = |Bounds { min, max }| {
            Bounds::new(
                min.with(Axis::Y, min.y.min(floor)),
                max.with(Axis::Y, max.y.max(floor - 1)),
            )
        };
        let (mut rooms, clip) = (Mould::new(), clip.shifted(lift));
        let columns = columns.into_iter().map(|column| reaching_floor(column.shifted(lift)));
        rooms.insert_columns(&Vec::from_iter(columns));
        rooms.try_retain(|section| progress.check().map(|()| clip.mask(section)))?;
        edit.change(&Selection::new(rooms), &Mask::Any, &BlockState::AIR.into())?;
        Ok(clip)
    }

    /// The y just above the level of the ground.
    fn floor(
        self,
        land: &dyn View,
        footprint: &Footprint,
    ) -> Result<std::result::Result<i32, NoLevel>> {
        let (centre, size) = (footprint.centre(), footprint.size());
        Ok(terrain::level(land, centre, size, self.tolerance, self.mode)?.map(|level| level.y + 1))
    }

    /// The error for a place where no level was found. It has help only if that would work.
    fn refusal(self, cause: NoLevel, land: &dyn View, centre: BlockPos) -> Result<CommandError> {
        let error = CommandError::new(format!("the clip cannot settle here: {cause}"));
        Ok(error.help(match cause {
            NoLevel::Uneven(needed) => format!("`--tolerance {needed}` would pass"),
            NoLevel::Corners(_) | NoLevel::UngeneratedCorners(_) => {
                "`--tolerance max` would pass".into()
            }
            NoLevel::UngeneratedCentre => {
                format!("visit {},{} in the game first, or paste elsewhere", centre.x, centre.z)
            }
            _ if terrain::ground(land, centre, Mode::UnderAir)?.is_none() => {
                format!("the search from {centre} meets no ground or liquid")
            }
            _ if self.mode == Mode::Solid => "on water, use `--mode under_air`".into(),
            _ => "`--mode under_air` takes dry ground too".into(),
        }))
    }
}
