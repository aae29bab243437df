//! Laying the grid of plots, and removing it.

use chunkwright_edit::PlotGrid;
use chunkwright_terrain::lay_roads;
use chunkwright_world::DimensionId;

use super::{claimed, flat_land, grid};
use crate::commands::shared::whole_dimension;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{flag, required};
use crate::language::{Command, kind};
use crate::{Reply, Request, counted};

pub(super) fn commands() -> [Command; 2] {
    [create(), remove()]
}

fn create() -> Command {
    let size = required("size", kind::number(PlotGrid::SIZES), "The side of a plot");
    let road = flag(
        "--road",
        "width",
        kind::number(PlotGrid::ROADS),
        "The blocks between two plots, not 7",
    );
    Command::named("//plots create", "server.plots")
        .summary(
            "Lays plots with roads and borders over a flat overworld, and over all that it grows \
             by. Builders can then edit only their plots and zones.",
        )
        .edits()
        .never_in_sandbox()
        .never_atomic()
        .example(&["//plots create 41"])
        .runs((size, road), |cx, (size, road)| {
            let new = PlotGrid { size, road: road.unwrap_or(PlotGrid::DEFAULT.road) };
            flat_land(cx)?;
            if cx.session.place.dimension != DimensionId::overworld() {
                return Err(CommandError::new("plots lie in the overworld, and you are not in it"));
            }
            if let Some(PlotGrid { size, road }) =
                cx.editor.zones().plots().filter(|old| *old != new)
            {
                let message =
                    format!("this world has plots of {size} with roads of {road} already");
                return Err(
                    CommandError::new(message).help("`//plots remove` takes that grid away")
                );
            }
            lay(cx, new)
        })
}

fn lay(cx: &mut Context<'_>, new: PlotGrid) -> Result<Reply> {
    let (zones, everywhere) = (cx.editor.zones(), whole_dimension(cx)?);
    if cx.session.permit(cx.editor).is_some() && !zones.is_open(&cx.session.place.dimension) {
        return Err(chunkwright_edit::Error::OutsideZones.into());
    }
    // The grid comes first, so that no chunk is generated without roads after the edit.
    // It closes the dimension, which must not stop this very edit.
    let old = zones.plots();
    cx.permit = Some(None);
    zones.set_plots(Some(new))?;
    let outcome = cx.outcome_of(|edit| Ok(lay_roads(edit, everywhere, new)?));
    let mut outcome =
        outcome.or_else(|error| zones.set_plots(old).map_err(Into::into).and(Err(error)))?;
    outcome.skipped.ungenerated = 0;
    let PlotGrid { size, road } = new;
    let laid = cx.unless_dry_run("Laid", "Would lay");
    let reply =
        Reply::from(outcome).after(format_args!("{laid} plots of {size} with roads of {road}."));
    cx.log_rights(Reply { request: review(cx), ..reply.with("size", size).with("road", road) })
}

fn remove() -> Command {
    Command::named("//plots remove", "server.plots")
        .summary("Removes the grid, once no plot is claimed. The roads stay, and new land has none.")
        .never_atomic()
        .example(&["//plots create 41", "//plots remove"])
        .runs((), |cx, ()| {
            let PlotGrid { size, road } = grid(cx)?;
            if let count @ 1.. = claimed(cx)?.len() as u64 {
                return Err(CommandError::new(format!("builders still own {}", counted(count, "plot")))
                    .help("`/plot list all` lists them, and `//zone remove` frees one and leaves its blocks"));
            }
            cx.editor.zones().set_plots(None)?;
            let removed = cx.unless_dry_run("Removed", "Would remove");
            let reply = Reply::new(format!("{removed} the grid of plots of {size} with roads of {road}."));
            cx.log_rights(Reply { request: review(cx), ..reply.with("size", size).with("road", road) })
        })
}

/// Without a config, what players may do depends on whether the world has plots.
fn review(cx: &Context<'_>) -> Option<Request> {
    cx.session.is_on_server().then_some(Request::Review)
}
