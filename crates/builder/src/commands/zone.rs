//! Construction zones and their grants.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chunkwright_edit::Zone;
use chunkwright_geom::{BlockPos, Bounds, Mould};
use chunkwright_world::{ChunkCache, Progress, View};

use super::mould::unite;
use super::session::go;
use super::shared::{page, selection, selection_name};
use crate::access::{Roster, Stored};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, located, optional, required, switch};
use crate::language::kind::{self, Domain};
use crate::language::{About, Command, Group};
use crate::reply::counted;
use crate::selections::Draft;
use crate::{Name, Place, Reply, Request, Row};

pub(super) fn group() -> Group {
    let commands = vec![add(), remove(), list(), show(), tp(), grant(), revoke(), bypass()];
    Group { title: "Zones", commands }
}

fn named(name: &'static str) -> About {
    Command::named(name, "zone.admin")
}

/// The zones that a builder may see: all for an administrator, and otherwise those that they hold.
fn visible(cx: &Context<'_>) -> BTreeMap<String, Zone> {
    let (mut zones, keys) = (BTreeMap::clone(&cx.editor.zones().all()), cx.session.keys());
    if !sees_all(cx) {
        zones.retain(|_, zone| keys.iter().any(|key| zone.builders.contains(key)));
    }
    zones
}

fn sees_all(cx: &Context<'_>) -> bool {
    cx.session.privileges.permissions.allows("chunkwright.zone.admin")
}

/// The name of a zone that exists.
fn zone() -> Args<Name> {
    located(required("zone", kind::name_of(Domain::Zone), "The zone")).then(|cx, (name, words)| {
        let all = visible(cx);
        if all.contains_key(name.as_str()) { Ok(name) } else { Err(unknown(&name, &all).at(words)) }
    })
}

fn unknown(name: &Name, zones: &BTreeMap<String, Zone>) -> CommandError {
    CommandError::new(format!("there is no zone `{name}`"))
        .suggest(name.as_str(), zones.keys().map(String::as_str))
        .help("`//zone list` lists them")
}

fn builder() -> Args<Name> {
    let kind = kind::name_of(Domain::Player);
    required("builder", kind, "A player's name or UUID, a minion, or a session of the shell")
}

fn add() -> Command {
    named("//zone add")
        .never_atomic()
        .summary("Makes the selection a zone, which is granted to nobody yet.")
        .example(&["//zone add plot"])
        .runs((required("name", kind::name(), "Its name"), selection()), |cx, (name, selection)| {
            let (zones, dimension) = (cx.editor.zones(), &cx.session.place.dimension);
            let zone = Zone::new(dimension.clone(), cx.height()?, &*selection, cx.progress)?
                .ok_or_else(|| {
                    CommandError::new("the selection holds no blocks within the world's height")
                })?;
            let added = cx.unless_dry_run("Added", "Would add");
            let message = format!("{added} the zone {name}: {}.", extent(&zone));
            let mut reply = about_zone(message, name.as_str(), &zone);
            let was_open = zones.is_open(dimension);
            zones.change(|all| match all.insert(name.to_string(), zone) {
                None => Ok(()),
                Some(_) => Err(CommandError::new(format!("there is a zone `{name}` already"))
                    .help("choose another name, or use `//zone remove` first")),
            })?;
            if zones.is_open(dimension) {
                let why = format!("`zones.open` in the config keeps {dimension} open to all");
                reply.warnings.push(format!("this zone limits nobody, as {why}"));
            } else if was_open {
                reply.message += &format!(
                    " It is the first in {dimension}, which is no longer open to all: builders can \
                     now edit it only in the zones granted to them."
                );
            }
            cx.log_rights(reply.with("open", zones.is_open(dimension)).with("was_open", was_open))
        })
}

fn remove() -> Command {
    named("//zone remove")
        .never_atomic()
        .summary("Removes a zone with its grants. Its blocks stay.")
        .example(&["//zone add plot", "//zone remove plot"])
        .runs(zone(), |cx, name| {
            let removed = cx.unless_dry_run("Removed", "Would remove");
            let (zones, mut reply) =
                (cx.editor.zones(), Reply::new(format!("{removed} the zone {name}.")));
            let (was_open, Zone { dimension, .. }) = zones.change(|all| {
                let zone = all.remove(name.as_str()).ok_or_else(|| unknown(&name, all))?;
                Ok::<_, CommandError>((zones.is_open(&zone.dimension), zone))
            })?;
            if !was_open && zones.is_open(&dimension) {
                reply.warnings.push(format!(
                    "it was the last in {dimension}, which is open to all builders again; \
                     `zones.open = []` in the config keeps it closed"
                ));
            }
            cx.log_rights(reply.with("zone", name).with("open", zones.is_open(&dimension)))
        })
}

fn list() -> Command {
    Command::named("//zone list", "")
        .summary("Lists the zones that you hold, and who else has them. `chunkwright.zone.admin` shows all.")
        .example(&["//zone add plot", "//zone list"])
        .runs(page(), |cx, page| {
            let (all, roster) = (visible(cx), Roster::read(cx.editor.world())?);
            let subject = if sees_all(cx) { "The world has" } else { "You hold" };
            let title = format!("{subject} {}.", counted(all.len() as u64, "zone"));
            let rows = all.iter().map(|(name, zone)| describe(name, zone, &roster));
            page.list(Reply::new(title).and(rule(cx)), rows)
        })
}

fn show() -> Command {
    let name = optional(
        "zone",
        kind::name_of(Domain::Zone),
        "The zone; if left out, those that you stand in",
    );
    let select = switch("-s", "Select it too, so that a player sees its outline");
    Command::named("//zone show", "")
        .summary("Says where a zone of `//zone list` lies, and who has it.")
        .example(&["//zone add plot", "//zone show plot -s"])
        .runs((name, select, selection_name()), |cx, (name, select, selection)| {
            let (all, roster) = (visible(cx), Roster::read(cx.editor.world())?);
            let place = &cx.session.place;
            let is_here = |zone: &Zone| {
                zone.dimension == place.dimension && zone.shape().contains(place.position)
            };
            let shown = match &name {
                Some(name) => {
                    vec![all.get_key_value(name.as_str()).ok_or_else(|| unknown(name, &all))?]
                }
                None => Vec::from_iter(all.iter().filter(|(_, zone)| is_here(zone))),
            };
            let Some((first, zone)) = shown.first() else {
                return Ok(Reply::new(if sees_all(cx) {
                    "You stand in no zone."
                } else {
                    "You stand in no zone of yours."
                })
                .and(rule(cx))
                .listing([]));
            };
            let rows = shown.iter().map(|(name, it)| describe(name, it, &roster));
            let mut reply = Reply::default().listing(rows);
            if select && zone.dimension != place.dimension {
                return Err(CommandError::new(format!("`{first}` lies in {}", zone.dimension))
                    .help("go there to select it"));
            } else if select {
                reply =
                    reply.and(cx.session.selections.put(selection, draft_of(zone, cx.progress)?));
            }
            Ok(reply)
        })
}

fn tp() -> Command {
    Command::named("//zone tp", "")
        .summary("Takes you to the middle of a zone of `//zone list`, on top of what stands there.")
        .example(&["//zone add plot", "//zone tp plot"])
        .runs(zone(), |cx, name| {
            let all = visible(cx);
            let zone = all.get(name.as_str()).ok_or_else(|| unknown(&name, &all))?;
            let (dimension, Bounds { min, max }) = (zone.dimension.clone(), zone.bounds());
            let (world, [x, z]) =
                (cx.editor.world(), [min.x.midpoint(max.x), min.z.midpoint(max.z)]);
            let (chunks, height) = (ChunkCache::new(world, &dimension)?, world.height(&dimension)?);
            let (view, top) = (chunks.view(), max.y.clamp(height.min_y, height.max_y));
            let is_filled = |y| {
                view.block(BlockPos::new(x, y, z)).ok().flatten().is_some_and(|it| !it.is_air())
            };
            let floors = (height.min_y..=top).rev().chain(top..=height.max_y);
            let floor = floors
                .into_iter()
                .find(|&y| is_filled(y) && !is_filled(y + 1) && !is_filled(y + 2));
            let position = BlockPos::new(x, floor.map_or(world.spawn().y, |y| y + 1), z);
            let request = (floor.is_none() && cx.session.body.is_some()).then_some(Request::Fly);
            let place = Place { dimension, position, ..cx.session.place.clone() };
            Ok(Reply { request, ..go(cx, place).with("zone", name) })
        })
}

fn grant() -> Command {
    let minion = switch("--minion", "Grant it even if that is another player's minion");
    named("//zone grant")
        .never_atomic()
        .summary("Lets a builder edit a zone. They need not have been seen yet.")
        .example(&["//zone add plot", "//zone grant plot Ann"])
        .runs((zone(), builder(), minion), |cx, (name, builder, is_minion)| {
            let (key, warnings) = grantee(cx, &builder, is_minion)?;
            change_grants(cx, &name, |builders| Ok(builders.insert(key.to_string())))?;
            let granted = cx.unless_dry_run("Granted", "Would grant");
            let reply = Reply::new(format!("{granted} the zone {name} to {builder}."));
            cx.log_rights(Reply { warnings, ..reply.with("zone", name).with("builder", builder) })
        })
}

/// The key under which a builder is granted a zone, and a warning if the world does not know them.
pub(super) fn grantee(
    cx: &Context<'_>,
    builder: &Name,
    may_be_minion: bool,
) -> Result<(Name, Vec<String>)> {
    let world = cx.editor.world();
    let (roster, key) = (Roster::read(world)?, Roster::key(world, builder)?);
    // A player could name a minion after somebody who has not joined yet, to receive their zone.
    let is_other = |owner: &&str| *owner != cx.session.name().as_str();
    if let Some(owner) = roster.owner_of(&key).filter(is_other).filter(|_| !may_be_minion) {
        return Err(CommandError::new(format!("`{builder}` is a minion of {owner}")).help(
            "add `--minion` if you mean it. For a player of that name, give their UUID, or wait \
             until they have joined",
        ));
    }
    Ok((key, Vec::from_iter(cx.unknown_builder(builder)?.map(|it| it.to_string()))))
}

/// Takes a builder's grants out of `builders`, and says whether there were any.
pub(super) fn revoke_from(builders: &mut BTreeSet<String>, key: &Name, roster: &Roster) -> bool {
    // A player may have been granted it by name and, before they joined, by UUID too.
    let meant = roster.name_of(key.as_str());
    builders.extract_if(.., |it| roster.name_of(it) == meant).count() > 0
}

fn revoke() -> Command {
    named("//zone revoke")
        .never_atomic()
        .summary("Takes a zone from a builder. An edit that they are making there fails.")
        .example(&["//zone add plot", "//zone grant plot Ann", "//zone revoke plot Ann"])
        .runs((zone(), builder()), |cx, (name, builder)| {
            let world = cx.editor.world();
            let (roster, key) = (Roster::read(world)?, Roster::key(world, &builder)?);
            change_grants(cx, &name, |builders| match revoke_from(builders, &key, &roster) {
                true => Ok(()),
                false => Err(CommandError::new(format!("`{name}` is not granted to {builder}"))),
            })?;
            let took = cx.unless_dry_run("Took", "Would take");
            let reply = Reply::new(format!("{took} the zone {name} from {builder}."));
            cx.log_rights(reply.with("zone", name).with("builder", builder))
        })
}

fn bypass() -> Command {
    Command::named("//zone bypass", "zone.bypass")
        .summary("Lets this session edit anywhere, or holds it to its zones again.")
        .example(&["//zone bypass off"])
        .runs(required("state", kind::on_or_off(), "`on` or `off`"), |cx, is_on| {
            cx.session.bypasses_zones = is_on;
            let message = match is_on {
                true => "Zone bypass is on: this session may edit anywhere.",
                false => "Zone bypass is off: this session is held to its zones.",
            };
            Ok(Reply::new(message).with("on", is_on))
        })
}

fn change_grants<T>(
    cx: &Context<'_>,
    name: &Name,
    change: impl FnOnce(&mut BTreeSet<String>) -> Result<T>,
) -> Result<T> {
    cx.editor.zones().change(|all| match all.get_mut(name.as_str()) {
        Some(zone) => change(&mut zone.builders),
        None => Err(unknown(name, all)),
    })
}

/// A sentence on who may edit the builder's dimension.
fn rule(cx: &Context<'_>) -> Reply {
    let dimension = &cx.session.place.dimension;
    let is_open = cx.editor.zones().is_open(dimension);
    let sentence = match is_open {
        true => format!("All of {dimension} is open to all builders."),
        false => format!("Builders can edit {dimension} only in their zones."),
    };
    Reply::new(sentence).with("dimension", dimension).with("open", is_open)
}

fn describe(name: &str, zone: &Zone, roster: &Roster) -> Row {
    let builders = BTreeSet::from_iter(zone.builders.iter().map(|it| roster.name_of(it)));
    let builders = Vec::from_iter(builders);
    let listed = if builders.is_empty() { "nobody".into() } else { builders.join(", ") };
    let line = format!("{name}: {}; granted to {listed}", extent(zone));
    about_zone(line, name, zone).into_row().with("builders", builders)
}

/// A reply with a zone's name, and the values that [`extent`] tells.
fn about_zone(message: String, name: &str, zone: &Zone) -> Reply {
    let reply = Reply::new(message).with("zone", name).with("dimension", &zone.dimension);
    Reply { bounds: Some(zone.bounds()), count: Some(zone.shape().count()), ..reply }
}

fn extent(zone: &Zone) -> String {
    let (Bounds { min, max }, blocks) = (zone.bounds(), counted(zone.shape().count(), "block"));
    format!("{blocks} from {min} to {max} in {}", zone.dimension)
}

fn draft_of(zone: &Zone, progress: &Progress) -> Result<Draft> {
    if let Some(cuboid) = zone.shape().as_cuboid() {
        return Ok(Draft::of_bounds(cuboid));
    }
    let mut mould = Mould::new();
    unite(&mut mould, &**zone.shape(), progress)?;
    Ok(Draft::Mould(Arc::new(mould)))
}
