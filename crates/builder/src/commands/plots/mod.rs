//! Plots: zones on a grid, which builders claim and share by themselves. The commands follow
//! PlotSquared's.

mod grid;
mod owning;
mod visiting;

use std::collections::BTreeSet;

use chunkwright_edit::{Plot, PlotGrid, Zone};
use chunkwright_geom::Bounds;
use chunkwright_terrain::Landscape;
use chunkwright_world::DimensionId;

use crate::Reply;
use crate::access::Roster;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::Group;

pub(super) fn group() -> Group {
    let mut commands = Vec::from(grid::commands());
    commands.extend(owning::commands().into_iter().chain(visiting::commands()));
    Group { title: "Plots", commands }
}

fn grid(cx: &Context<'_>) -> Result<PlotGrid> {
    let none =
        || CommandError::new("this world has no plots").help("`//plots create` lays them out");
    cx.editor.zones().plots().ok_or_else(none)
}

/// The land of the overworld, if it is flat and can grow.
fn flat_land(cx: &Context<'_>) -> Result<Landscape> {
    let land = Landscape::of(cx.editor.world())?
        .filter(|it| it.terrain() == chunkwright_terrain::Terrain::Flat);
    land.ok_or_else(|| {
        CommandError::new("plots need a flat world that Chunkwright has made")
            .help("`chunkwright new WORLD --terrain plots` makes one")
    })
}

/// The plot that the builder stands in.
fn plot_here(cx: &Context<'_>) -> Result<Plot> {
    let place = &cx.session.place;
    let plot = grid(cx)?.plot_at(place.position.x, place.position.z);
    plot.filter(|_| place.dimension == DimensionId::overworld()).ok_or_else(|| {
        CommandError::new("you stand in no plot")
            .help("step into one; `/plot home` takes you to yours")
    })
}

fn bounds_of(cx: &Context<'_>, plot: Plot) -> Result<Bounds> {
    Ok(grid(cx)?.bounds(plot, cx.editor.world().height(&DimensionId::overworld())?))
}

/// The claimed plots, each with its zone, the nearest to the origin first.
fn claimed(cx: &Context<'_>) -> Result<Vec<(Plot, Zone)>> {
    let (grid, zones) = (grid(cx)?, cx.editor.zones().all());
    let plots = zones.values().filter(|zone| zone.owner.is_some());
    let mut plots = Vec::from_iter(plots.filter_map(|zone| {
        Some((grid.plot_at(zone.bounds().min.x, zone.bounds().min.z)?, zone.clone()))
    }));
    plots.sort_by_key(|(plot, _)| (plot.x.unsigned_abs() + plot.z.unsigned_abs(), *plot));
    Ok(plots)
}

/// A plot's id, extent, owner and trusted builders.
fn describe(plot: Plot, zone: &Zone, roster: &Roster) -> Reply {
    let owner = roster.name_of(zone.owner.as_deref().unwrap_or_default());
    let names = BTreeSet::from_iter(zone.builders.iter().map(|it| roster.name_of(it)));
    let trusted = Vec::from_iter(names.into_iter().filter(|name| *name != owner));
    let listed = if trusted.is_empty() { "nobody".into() } else { trusted.join(", ") };
    let Bounds { min, max } = zone.bounds();
    let message =
        format!("Plot {plot}, from {min} to {max}, is owned by {owner}. Trusted: {listed}.");
    about(plot, zone.bounds(), message).with("owner", owner).with("trusted", trusted)
}

fn about(plot: Plot, bounds: Bounds, message: String) -> Reply {
    Reply { bounds: Some(bounds), ..Reply::new(message) }
        .with("plot", plot.to_string())
        .with("zone", plot.zone_name())
}
