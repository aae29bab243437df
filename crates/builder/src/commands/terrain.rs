//! Commands that find the ground and seat a building on it.

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Margin, Transaction};
use chunkwright_geom::{Bounds, Seed};
use chunkwright_terrain::{self as terrain, Footprint, Materials, Mode, Plan, Tolerance};
use chunkwright_world::{ChunkCache, Progress, View};

use super::shared::{box_of, chosen, this_block};
use crate::Reply;
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, Signature, flag, optional, required};
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, Group, kind};

/// The most layers that a dimension can have.
pub(super) const LAYERS: u16 = 4064;

pub(super) fn group() -> Group {
    Group { title: "Terrain", commands: vec![ground(), level(), foundation(), clearance()] }
}

fn ground() -> Command {
    Command::named("//ground", "terrain.ground")
        .in_sandbox()
        .summary("Finds the surface block in one column. It sees through trees and plants.")
        .example(&["//ground 20,100,20 --mode under_air"])
        .runs((this_block(), mode()), |cx, (from, mode)| {
            let found = terrain::ground(&chunks(cx)?.view(), from, mode.unwrap_or_default())?;
            let text = found.map(|pos| format!("The surface is at {pos}."));
            let text = text.unwrap_or(format!("No such surface was found from {from}."));
            Ok(Reply { position: Some(found), ..Reply::new(text).with("from", from) })
        })
}

fn level() -> Command {
    let side = |name, about| required(name, kind::number(1..=terrain::FOOTPRINT_LIMIT), about);
    let size = (side("sx", "The footprint's size along x"), side("sz", "Its size along z"));
    Command::named("//level", "terrain.level")
        .summary("Finds a balanced height for a footprint that is centred on you.")
        .example(&["//level 25 25 --tolerance max"])
        .runs((size.into_args(), tolerance(), mode()), |cx, (size, tolerance, mode)| {
            let (tolerance, mode) = (tolerance.unwrap_or_default(), mode.unwrap_or_default());
            let centre = cx.session.place.position;
            let found = terrain::level(&chunks(cx)?.view(), centre, size.into(), tolerance, mode)?;
            let reply = match &found {
                Ok(pos) => Reply::new(format!("The level is at {pos}.")),
                Err(cause) => Reply::new(format!("There is no level: {cause}."))
                    .with("problem", cause.to_string()),
            };
            Ok(Reply { position: Some(found.ok()), ..reply })
        })
}

fn foundation() -> Command {
    let about = "The plate's size from where you stand; if left out, the selection's at depth 3";
    let platform = material("--platform", "The layers beneath the surface");
    let stone = material("--stone", "All further down");
    Command::named("//foundation", "terrain.foundation")
        .summary("Builds a baseplate for a building whose lowest corner is where you stand.")
        .edits()
        .example(&["//tp 12,-54,12", "//foundation 9 3 9 --corners 1 --dust snow"])
        .runs(
            (site("sx depth sz", about), surface(), platform, stone, dust(), skirt()),
            |cx, (site, surface, platform, stone, dust, skirt)| {
                let footprint = site.footprint.with_skirt(skirt.unwrap_or(0));
                let depth = site.layers.unwrap_or(3);
                apply_plan(cx, &footprint, |view, seed, progress| {
                    let found = Materials::suiting(view, footprint.centre())?;
                    let materials = Materials {
                        surface: surface.unwrap_or(found.surface),
                        platform: platform.unwrap_or(found.platform),
                        stone: stone.unwrap_or(found.stone),
                        dust,
                    };
                    terrain::foundation(view, &footprint, depth, &materials, seed, progress)
                })
            },
        )
}

fn clearance() -> Command {
    let about = "The room's size from where you stand; if left out, the selection's";
    Command::named("//clearance", "terrain.clearance")
        .summary("Clears the room for a building. A tree that the cut touches goes whole.")
        .edits()
        .example(&["//tp 0,-59,0", "//clearance 5 4 5 --corners 1 --surface sand"])
        .runs((site("sx height sz", about), surface(), dust()), |cx, (site, surface, dust)| {
            let (footprint, height) = (site.footprint, site.layers.unwrap_or(site.selected_layers));
            apply_plan(cx, &footprint, |view, seed, progress| {
                let found = Materials::suiting(view, footprint.centre())?;
                let materials =
                    Materials { surface: surface.unwrap_or(found.surface), dust, ..found };
                terrain::clearance(view, &footprint, height, &materials, seed, progress)
            })
        })
}

/// Where `//foundation` or `//clearance` works.
struct BuildingPlot {
    footprint: Footprint,
    /// The typed height, if sizes were given.
    layers: Option<u32>,
    selected_layers: u32,
}

fn site(name: &'static str, about: &'static str) -> Args<BuildingPlot> {
    let sizes = Kind::words(Hint::Number, |words| {
        let side = 1..=terrain::FOOTPRINT_LIMIT.into();
        let mut size = |range| match words.next_word() {
            word if word.text.is_empty() => Err(word.error("there must be three sizes, or none")),
            word => kind::read_number::<u32>(word, range),
        };
        Ok([size(&side)?, size(&(1..=LAYERS.into()))?, size(&side)?])
    });
    let args = (optional(name, sizes, about), corners(), chosen()).into_args();
    args.then(|cx, (sizes, corners, chosen)| {
        let (corner, [x, y, z]) = match sizes {
            Some(sizes) => (cx.session.placement()?, sizes),
            None => {
                let bounds = box_of(&chosen.selection(cx)?)?;
                (bounds.min, bounds.size())
            }
        };
        let footprint = Footprint::new(corner, [x, z], corners.unwrap_or(0))?;
        Ok(BuildingPlot { footprint, layers: sizes.map(|_| y), selected_layers: y })
    })
}

fn apply_plan(
    cx: &mut Context<'_>,
    footprint: &Footprint,
    plan: impl Fn(&dyn View, Seed, &Progress) -> chunkwright_world::Result<Plan>,
) -> Result<Reply> {
    cx.edit(|edit| {
        lock_around(edit, footprint)?;
        Ok(plan(&edit.before()?.view(), edit.draw_seed(), edit.job().progress)?.write(edit)?)
    })
}

/// Locks the chunks that a plan reads, including those with trees beside the footprint.
pub(super) fn lock_around(edit: &Transaction<'_>, footprint: &Footprint) -> Result<()> {
    let reach = |side| i32::from(side / 2 + footprint.skirt()) + 16;
    let (centre, [x, z]) = (footprint.centre(), footprint.size().map(reach));
    let land = Bounds::new(centre.offset(-x, 0, -z), centre.offset(x, 0, z));
    Ok(edit.hold_within(land.chunks(), Margin::Neighbours)?)
}

fn chunks<'a>(cx: &Context<'a>) -> Result<ChunkCache<'a>> {
    Ok(ChunkCache::new(cx.editor.world(), &cx.session.place.dimension)?)
}

pub(super) fn mode() -> Args<Option<Mode>> {
    let modes = kind::keyword(&[
        ("solid", Mode::Solid),
        ("under_air", Mode::UnderAir),
        ("liquid", Mode::Liquid),
        ("under_water", Mode::UnderWater),
    ]);
    let about = "The surface to find: solid (the default), under_air, liquid or under_water";
    flag("--mode", "mode", modes, about)
}

pub(super) fn tolerance() -> Args<Option<Tolerance>> {
    let tolerances = Kind::word(Hint::Word, |word| match word.text.parse() {
        Ok(blocks) => Ok(Tolerance::Within(blocks)),
        Err(_) if word.is("min") => Ok(Tolerance::Min),
        Err(_) if word.is("max") => Ok(Tolerance::Max),
        Err(_) => Err(word.error(format!("`{}` is not a number of blocks, min or max", word.text))),
    });
    let about = "How far the ground's heights may differ; min or max takes the lowest or highest";
    flag("--tolerance", "blocks", tolerances, about)
}

pub(super) fn corners() -> Args<Option<u32>> {
    let range = 0..=terrain::FOOTPRINT_LIMIT.into();
    flag("--corners", "blocks", kind::number(range), "Round the footprint's corners by this much")
}

pub(super) fn skirt() -> Args<Option<u16>> {
    let about = "Slope the ground this far around, so that it meets the building";
    flag("--skirt", "width", kind::number(0..=terrain::WIDTH_LIMIT), about)
}

fn surface() -> Args<Option<BlockState>> {
    material("--surface", "The top layer; if left out, what suits the ground")
}

fn dust() -> Args<Option<BlockState>> {
    material("--dust", "What lies on the surface, such as snow")
}

fn material(name: &'static str, about: &'static str) -> Args<Option<BlockState>> {
    flag(name, "block", kind::block(), about)
}
