//! Finding plots and going to them, which visitors may too.

use chunkwright_edit::Plot;
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_terrain::PLOT_GROUND;
use chunkwright_world::{ChunkCache, DimensionId, View};

use super::{about, bounds_of, claimed, describe, plot_here};
use crate::access::{Needs, Roster, Stored};
use crate::commands::go;
use crate::commands::shared::page;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, defaulted, optional, required};
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::language::{About, Command};
use crate::place::within_limit;
use crate::{Name, Place, Reply, counted};

/// Whose plot, or which.
#[derive(Clone, Debug)]
enum Destination {
    Of(Name),
    At(Plot),
}

pub(super) fn commands() -> [Command; 4] {
    let destination = Kind::word(Hint::Custom(Domain::Player), |word| {
        let Some((x, z)) = word.split_once(';')? else {
            return word.text.parse().map(Destination::Of);
        };
        let number = |part| kind::read_number(part, &(-1_000_000..=1_000_000));
        Ok(Destination::At(Plot { x: number(x)?, z: number(z)? }))
    });
    let destination = required("owner|plot", destination, "A builder, or a plot such as `-1;2`");
    let whose =
        optional("builder", kind::name_of(Domain::Player), "Whose, or `all`; if left out, yours");
    [
        named("/plot|/p home|h")
            .summary("Takes you to a plot of yours, or else to one that you are trusted in.")
            .example(&["//plots create 11", "/plot auto", "/plot home"])
            .runs(number(), |cx, number| {
                let plot = nth_plot(cx, &cx.session.name().clone(), number);
                visit(cx, plot.map_err(|error| error.help("`/plot auto` claims one"))?)
            }),
        named("/plot|/p visit|v")
            .summary("Takes you to a builder's plot, or to any by its id.")
            .example(&["//plots create 11", "/plot visit 0;1"])
            .runs((destination, number()), |cx, (destination, number)| match destination {
                Destination::Of(builder) => visit(cx, nth_plot(cx, &builder, number)?),
                Destination::At(plot) => visit(cx, plot),
            }),
        named("/plot|/p list|l")
            .summary("Lists the plots that a builder owns or is trusted in.")
            .example(&["//plots create 11", "/plot auto", "/plot list"])
            .runs((whose, page()), |cx, (builder, page)| {
                let (builder, roster) = (
                    builder.unwrap_or(cx.session.name().clone()),
                    Roster::read(cx.editor.world())?,
                );
                let plots =
                    if builder.as_str() == "all" { claimed(cx)? } else { plots_of(cx, &builder)? };
                let rows =
                    plots.iter().map(|(plot, zone)| describe(*plot, zone, &roster).into_row());
                page.list(Reply::new(format!("{}.", counted(plots.len() as u64, "plot"))), rows)
            }),
        named("/plot|/p info|i")
            .summary("Says who owns the plot that you stand in, and who is trusted in it.")
            .example(&["//plots create 11", "/plot auto", "/plot info"])
            .runs((), |cx, ()| info(cx, plot_here(cx)?)),
    ]
}

fn named(name: &'static str) -> About {
    Command::named(name, "").only(Needs::Nothing)
}

fn number() -> Args<usize> {
    defaulted("n", kind::number(1..=1_000_000), "1", "Which of them, in the order of `/plot list`")
}

/// The plots that a builder owns, and then those that they are trusted in.
fn plots_of(cx: &Context<'_>, builder: &Name) -> Result<Vec<(Plot, chunkwright_edit::Zone)>> {
    let (key, uuid) = Roster::identify(cx.editor.world(), builder)?;
    let mut plots = claimed(cx)?;
    plots.retain(|(_, zone)| {
        [&key].into_iter().chain(&uuid).any(|it| zone.builders.contains(it.as_str()))
    });
    plots.sort_by_key(|(_, zone)| zone.owner.as_deref() != Some(key.as_str()));
    Ok(plots)
}

fn nth_plot(cx: &Context<'_>, builder: &Name, number: usize) -> Result<Plot> {
    let plots = plots_of(cx, builder)?;
    let count = if plots.is_empty() {
        "no plot".into()
    } else {
        format!("only {}", counted(plots.len() as u64, "plot"))
    };
    plots
        .get(number - 1)
        .map(|it| it.0)
        .ok_or_else(|| CommandError::new(format!("{builder} has {count}")))
}

fn info(cx: &Context<'_>, plot: Plot) -> Result<Reply> {
    if let Some((_, zone)) = claimed(cx)?.iter().find(|it| it.0 == plot) {
        return Ok(describe(plot, zone, &Roster::read(cx.editor.world())?));
    }
    let bounds @ Bounds { min, max } = bounds_of(cx, plot)?;
    let reply = about(plot, bounds, format!("Plot {plot}, from {min} to {max}, is free."));
    Ok(reply.with("owner", None::<&str>).with("trusted", Vec::<&str>::new()))
}

fn visit(cx: &mut Context<'_>, plot: Plot) -> Result<Reply> {
    let (reply, place) = (info(cx, plot)?, entrance(cx, plot)?);
    Ok(reply.and(go(cx, place)))
}

/// Just inside the middle of a plot's northern side and looking south, on top of whatever stands there.
pub(super) fn entrance(cx: &Context<'_>, plot: Plot) -> Result<Place> {
    let (Bounds { min, max }, dimension) = (bounds_of(cx, plot)?, DimensionId::overworld());
    let at = |y| BlockPos::new(min.x.midpoint(max.x), y, min.z);
    let chunks = ChunkCache::new(cx.editor.world(), &dimension)?;
    let view = chunks.view();
    let is_filled = |y| view.block(at(y)).ok().flatten().is_some_and(|it| !it.is_air());
    let mut floors = (PLOT_GROUND..=max.y).chain((min.y..PLOT_GROUND).rev());
    let floor = floors.find(|&y| is_filled(y) && !is_filled(y + 1) && !is_filled(y + 2));
    let position = within_limit(at(floor.unwrap_or(PLOT_GROUND) + 1))?;
    Ok(Place { dimension: dimension.clone(), position, yaw: 0.0, pitch: 0.0 })
}
