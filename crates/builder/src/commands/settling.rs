//! What `--settle` adds to `//paste`.

use std::collections::BTreeMap;

use chunkwright_blocks::BlockState;
use chunkwright_clip::Placement;
use chunkwright_edit::{Mask, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, Bounds, Mould, Shape};
use chunkwright_terrain::{self as terrain, Footprint, Mode, NoLevel, Tolerance};

use super::terrain::{LAYERS, corners, hold_around, mode, tolerance};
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
}

pub(super) fn settling() -> Args<Option<Settling>> {
    let settle =
        switch("--settle", "Paste at the terrain's height, in a clearance on a foundation");
    let sink = flag("--sink", "blocks", kind::number(0..=LAYERS), "Settle this much lower");
    let args = (settle, corners(), tolerance(), mode(), sink).into_args();
    args.then(|_, (settle, corners, tolerance, mode, sink)| {
        if !settle && (corners, tolerance, mode, sink) != (None, None, None, None) {
            return Err(CommandError::new(
                "--corners, --tolerance, --mode and --sink need --settle",
            ));
        }
        Ok(settle.then_some(Settling {
            corners: corners.unwrap_or(0),
            tolerance: tolerance.unwrap_or(Tolerance::UNLIMITED),
            mode: mode.unwrap_or_default(),
            sink: sink.unwrap_or(0),
        }))
    })
}

impl Settling {
    /// Makes the seat for a clip, and gives the clip at its height. The rooms are empty afterwards,
    /// so the paste can skip air, which would otherwise cut a box out of the land.
    pub(super) fn seat(self, edit: &mut Transaction<'_>, clip: &Placement) -> Result<Placement> {
        let columns = built_columns(clip)?;
        let bounds = columns.iter().copied().reduce(Bounds::union);
        let bounds = bounds.ok_or_else(|| CommandError::new("the clip holds only air"))?;
        let footprint = Footprint::under(bounds, self.corners)?.at_height(clip.origin().y);

        hold_around(edit, &footprint)?;
        let chunks = edit.so_far()?;
        let (land, centre) = (chunks.view(), footprint.centre());
        let level = terrain::level(&land, centre, footprint.size(), self.tolerance, self.mode)?;
        let floor = level.map_err(refusal)?.y + 1;
        let height = bounds.size()[1].saturating_sub(self.sink.into()).max(1);
        let seed = edit.draw_seed();
        terrain::settle(&land, &footprint.at_height(floor), height, self.sink, seed)?
            .write(edit)?;

        let lift = BlockPos::new(0, floor - i32::from(self.sink) - bounds.min.y, 0);
        let reaching_floor = |Bounds { min, max }| {
            Bounds::new(
                min.with(Axis::Y, min.y.min(floor)),
                max.with(Axis::Y, max.y.max(floor - 1)),
            )
        };
        let rooms = columns.into_iter().map(|column| reaching_floor(column.shifted(lift)));
        let (mut rooms, clip) =
            (Mould::from_iter(rooms.flat_map(Bounds::positions)), clip.shifted(lift));
        rooms.intersect(&clip);
        edit.change(&Selection::new(rooms), &Mask::Any, &BlockState::AIR.into())?;
        Ok(clip)
    }
}

/// Each column of a clip, from its lowest block that is not air to its highest.
fn built_columns(clip: &Placement) -> Result<Vec<Bounds>> {
    let mut columns = BTreeMap::<_, Bounds>::new();
    for section in clip.bounds().into_iter().flat_map(|all| chunkwright_geom::sections(clip, all)) {
        let cells = clip.mask(section) & &clip.section(section)?.matching(|state| !state.is_air());
        for pos in cells.cells().map(|cell| section.block(cell)) {
            let block = Bounds::new(pos, pos);
            columns.entry((pos.x, pos.z)).and_modify(|it| *it = it.union(block)).or_insert(block);
        }
        // So many columns fit in no footprint, which the caller will find.
        if columns.len() > usize::from(terrain::FOOTPRINT_LIMIT).pow(2) {
            break;
        }
    }
    Ok(columns.into_values().collect())
}

fn refusal(cause: NoLevel) -> CommandError {
    CommandError::new(format!("the clip cannot settle here: {cause}")).help(match cause {
        NoLevel::Uneven(needed) => format!("`--tolerance {needed}` would pass"),
        NoLevel::Corners(_) => "`--tolerance max` would pass".into(),
        _ => "on water, use `--mode under_air`".into(),
    })
}
