//! Claiming, sharing and clearing plots.

use std::collections::BTreeMap;

use chunkwright_edit::{Plot, Selection, Zone};
use chunkwright_geom::{Bounds, Seed};
use chunkwright_upkeep::regenerate;
use chunkwright_world::DimensionId;

use super::visiting::entrance;
use super::{about, bounds_of, describe, flat_land, plot_here};
use crate::access::{Roster, Stored};
use crate::commands::go;
use crate::commands::zone::{grantee, revoke_from};
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::args::{Args, required, switch};
use crate::language::kind::{self, Domain};
use crate::language::{About, Command};
use crate::place::within_limit;
use crate::{Mode, Name, Reply, counted};

/// How many builders an owner may trust in one plot.
const MAX_TRUSTED: usize = 64;

pub(super) fn commands() -> [Command; 6] {
    [
        named("/plot|/p claim|c", "plot.claim")
            .summary("Makes the free plot that you stand in yours.")
            .example(&["//plots create 11", "//tp 10,-60,10", "/plot claim"])
            .runs((), |cx, ()| claim(cx, Some(plot_here(cx)?)).map(|(_, reply)| reply)),
        named("/plot|/p auto|a", "plot.claim")
            .summary("Makes the free plot nearest to the middle of the world yours, and takes you there.")
            .example(&["//plots create 11", "/plot auto"])
            .runs((), |cx, ()| {
                let (plot, reply) = claim(cx, None)?;
                Ok(reply.and(go(cx, entrance(cx, plot)?)))
            }),
        trust(),
        untrust(),
        named("/plot|/p clear", "plot.clear")
            .summary("Turns the plot of yours that you stand in back into bare land, as one edit.")
            .edits()
            .never_in_sandbox()
            .example(&["//plots create 11", "/plot auto", "//cyl stone 3", "/plot clear"])
            .runs((), |cx, ()| {
                let (plot, reply) = clear(cx)?;
                Ok(reply.after(format_args!("{} plot {plot}.", cx.unless_dry_run("Cleared", "Would clear"))))
            }),
        named("/plot|/p delete", "plot.clear")
            .summary("Clears the plot of yours that you stand in, and gives it up.")
            .edits()
            .never_in_sandbox()
            .example(&["//plots create 11", "/plot auto", "//cyl stone 3", "/plot delete"])
            .runs((), |cx, ()| {
                // A plot that is free must be bare on disk too.
                let (plot, reply) = cx.editor.durably(|| clear(cx), |_| true)?;
                cx.editor.zones().change(|zones| Ok::<_, CommandError>(zones.remove(&plot.zone_name())))?;
                let gave_up = cx.unless_dry_run("Gave up", "Would give up");
                let reply = cx.log_rights(reply.after(format_args!("{gave_up} plot {plot}.")))?;
                Ok(reply.and(Reply::new("Your `//undo` brings back its blocks, but not its owner or whom they trusted.")))
            }),
    ]
}

fn named(name: &'static str, permission: &'static str) -> About {
    Command::named(name, permission).never_atomic()
}

fn builder() -> Args<Name> {
    required("builder", kind::name_of(Domain::Player), "A player's name or UUID, or a minion")
}

fn trust() -> Command {
    let minion = switch("--minion", "Trust it even if that is another player's minion");
    named("/plot|/p trust|t|add", "plot.trust")
        .summary("Lets a builder edit the plot of yours that you stand in. They need not have been seen yet.")
        .example(&["//plots create 11", "/plot auto", "/plot trust Ann"])
        .runs((builder(), minion), |cx, (builder, is_minion)| {
            let (key, warnings) = grantee(cx, &builder, is_minion)?;
            let reply = change_own(cx, |zone, _| {
                zone.builders.insert(key.to_string());
                let full = CommandError::new(format!("a plot can have {MAX_TRUSTED} trusted builders"));
                if zone.builders.len() > MAX_TRUSTED + 1 { Err(full.of_kind(ErrorKind::Limit)) } else { Ok(()) }
            })?;
            let reply = reply.after(format_args!("{} {builder}.", cx.unless_dry_run("Trusted", "Would trust")));
            cx.log_rights(Reply { warnings, ..reply.with("builder", builder) })
        })
}

fn untrust() -> Command {
    named("/plot|/p untrust|remove", "plot.trust")
        .summary("Takes that right away again.")
        .example(&["//plots create 11", "/plot auto", "/plot trust Ann", "/plot untrust Ann"])
        .runs(builder(), |cx, builder| {
            let key = Roster::key(cx.editor.world(), &builder)?;
            let reply = change_own(cx, |zone, roster| {
                let is_owner = zone.owner.as_deref() == Some(key.as_str());
                let is_revoked = !is_owner && revoke_from(&mut zone.builders, &key, roster);
                is_revoked.then_some(()).ok_or_else(|| {
                    CommandError::new(format!("{builder} is not trusted in this plot"))
                })
            })?;
            let untrusted = cx.unless_dry_run("Untrusted", "Would untrust");
            cx.log_rights(
                reply.after(format_args!("{untrusted} {builder}.")).with("builder", builder),
            )
        })
}

/// Claims a plot, or the first free one, and generates its land.
fn claim(cx: &Context<'_>, wanted: Option<Plot>) -> Result<(Plot, Reply)> {
    let (session, world) = (&cx.session, cx.editor.world());
    if session.privileges.mode == Mode::Minion {
        return Err(
            CommandError::new("a minion owns no plot").help("its owner can `/plot trust` it")
        );
    }
    let (grid, key, dimension) =
        (super::grid(cx)?, session.key().to_string(), DimensionId::overworld());
    let (height, land) = (world.height(&dimension)?, flat_land(cx)?);
    let (plot, zone) = cx.editor.zones().change(|zones| {
        let owned = zones.values().filter(|zone| zone.owner.as_ref() == Some(&key)).count() as u64;
        if let Some(limit) = session.privileges.budget.max_plots.filter(|&limit| owned >= limit) {
            let error = CommandError::new(format!("you may own {}", counted(limit, "plot")));
            return Err(error.of_kind(ErrorKind::Limit).help("`/plot home` takes you to yours"));
        }
        let blocker = |plot: Plot| taken_by(zones, plot, grid.bounds(plot, height));
        let plot =
            wanted.or_else(|| Plot::outward().take(1 << 20).find(|&plot| blocker(plot).is_none()));
        let plot = plot.ok_or_else(|| CommandError::new("no plot is free"))?;
        if let Some((name, zone)) = blocker(plot) {
            let roster = Roster::read(world)?;
            let why = match &zone.owner {
                Some(owner) => format!("is owned by {}", roster.name_of(owner)),
                None => format!("overlaps the zone {name}"),
            };
            return Err(CommandError::new(format!("plot {plot} {why}"))
                .help("`/plot auto` finds a free one"));
        }
        let bounds = grid.bounds(plot, height);
        within_limit(bounds.min).and(within_limit(bounds.max))?;
        let zone = Zone::new(dimension.clone(), height, &bounds, cx.progress)?;
        let mut zone = zone.ok_or_else(|| CommandError::new("the plot holds no blocks"))?;
        (zone.owner, zone.builders) = (Some(key.clone()), [key.clone()].into());
        zones.insert(plot.zone_name(), zone.clone());
        Ok((plot, zone))
    })?;
    let Bounds { min, max } = zone.bounds();
    let (chunks, job) = (Vec::from_iter(zone.bounds().grown(1).chunks()), cx.job(Seed::default()));
    let job = chunkwright_edit::Job { dimension: &dimension, ..job };
    let generated = cx.editor.edit_unlisted(&job, |edit| {
        edit.add_chunks(&chunks, |chunk| Ok(land.chunk(world, chunk)?))
    });
    if let Err(error) = generated {
        cx.editor.zones().change(|zones| Ok::<_, CommandError>(zones.remove(&plot.zone_name())))?;
        return Err(error.into());
    }
    let claimed = cx.unless_dry_run("Claimed", "Would claim");
    let reply = about(plot, zone.bounds(), format!("{claimed} plot {plot}, from {min} to {max}."));
    Ok((plot, cx.log_rights(reply)?))
}

/// The zone that keeps a plot from being claimed. One around the whole world does not.
fn taken_by(
    zones: &BTreeMap<String, Zone>,
    plot: Plot,
    bounds: Bounds,
) -> Option<(&String, &Zone)> {
    let overlaps = |zone: &Zone| {
        zone.dimension == DimensionId::overworld()
            && !zone.shape().spans_the_world()
            && zone.bounds().intersection(bounds).is_some()
    };
    zones.get_key_value(&plot.zone_name()).or_else(|| zones.iter().find(|(_, zone)| overlaps(zone)))
}

/// Fails unless the builder may manage the plot that has this zone.
fn check_own(cx: &Context<'_>, plot: Plot, zone: Option<&Zone>) -> Result<()> {
    match zone.and_then(|zone| zone.owner.as_deref()) {
        None => {
            Err(CommandError::new(format!("plot {plot} is free"))
                .help("`/plot claim` makes it yours"))
        }
        Some(owner) if owner == cx.session.key().as_str() => Ok(()),
        Some(_) => cx
            .session
            .privileges
            .require("chunkwright.others.plots", "managing another builder's plot"),
    }
}

/// Changes the zone of the builder's own plot, and describes the result.
fn change_own(
    cx: &Context<'_>,
    change: impl FnOnce(&mut Zone, &Roster) -> Result<()>,
) -> Result<Reply> {
    let (plot, roster) = (plot_here(cx)?, Roster::read(cx.editor.world())?);
    cx.editor.zones().change(|zones| {
        check_own(cx, plot, zones.get(&plot.zone_name()))?;
        let changed = zones
            .get_mut(&plot.zone_name())
            .map(|zone| change(zone, &roster).map(|()| describe(plot, zone, &roster)));
        changed.unwrap_or_else(|| Ok(Reply::default()))
    })
}

fn clear(cx: &mut Context<'_>) -> Result<(Plot, Reply)> {
    let (plot, zones) = (plot_here(cx)?, cx.editor.zones().all());
    let zone = zones.get(&plot.zone_name());
    check_own(cx, plot, zone)?;
    let holds =
        zone.is_some_and(|zone| cx.session.keys().iter().any(|key| zone.builders.contains(key)));
    if !holds
        && cx.session.permit(cx.editor).is_some()
        && !cx.editor.zones().is_open(&DimensionId::overworld())
    {
        return Err(chunkwright_edit::Error::OutsideZones.into());
    }
    let (selection, land) = (Selection::from(bounds_of(cx, plot)?), flat_land(cx)?);
    // The whole plot is meant, whatever the builder's global mask.
    let mask = cx.session.restrictions.mask.take();
    let reply = cx.edit(|edit| {
        regenerate(edit, &selection, &land, true)?;
        Ok(edit.paint(&selection, |canvas| canvas.remove_entities(|_| true).map(drop))?)
    });
    cx.session.restrictions.mask = mask;
    Ok((plot, reply?.with("plot", plot.to_string())))
}
