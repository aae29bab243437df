//! Commands that plant trees and small plants.

use chunkwright_edit::{self as edit, Mask, Selection, Transaction};
use chunkwright_geom::{Bounds, RADIUS_LIMIT};
use chunkwright_terrain::planting::{self, Area, Planted, TreeMix};

use super::shared::{placement, selection};
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, Signature, defaulted, flag};
use crate::language::{Command, Group, kind, trees};
use crate::reply::counted;
use crate::{Reply, Row};

const DENSITY: &str = "The percentage of columns that are tried";

pub(super) fn group() -> Group {
    Group { title: "Trees and plants", commands: vec![forest(), forestgen(), flora(), pumpkins()] }
}

fn forest() -> Command {
    Command::named("//forest", "region.forest")
        .summary("Plants trees on the selection's ground. Their crowns may reach outside it.")
        .edits()
        .example(&["//pos -20,-64,-20 20,-50,20", "//forest 70%oak,30%birch 5"])
        .runs((kinds(), tree_density(), ground(), selection()), plant_forest)
}

fn forestgen() -> Command {
    Command::named("/forestgen|//forestgen", "generation.forest")
        .summary("Plants trees on the ground around you.")
        .edits()
        .example(&["/forestgen 20 spruce 5"])
        .runs((cube(), kinds(), tree_density(), ground()), |cx, (cube, trees, density, mask)| {
            plant_forest(cx, (trees, density, mask, cube))
        })
}

fn flora() -> Command {
    Command::named("//flora", "region.flora")
        .summary("Plants grass, flowers and other small plants that suit the ground and the biome.")
        .edits()
        .example(&["//pos -20,-64,-20 20,-50,20", "//flora 30"])
        .runs((density("5"), ground(), selection()), |cx, (density, mask, selection)| {
            let area = Area { selection: &selection, mask: &mask, density };
            plant(cx, "plant", |edit| planting::flora(edit, area))
        })
}

fn pumpkins() -> Command {
    Command::named("/pumpkins|//pumpkins", "generation.pumpkins")
        .summary("Plants patches of pumpkins on the ground around you.")
        .edits()
        .example(&["/pumpkins 20"])
        .runs((cube(), density("2"), ground()), |cx, (selection, density, mask)| {
            let area = Area { selection: &selection, mask: &mask, density };
            plant(cx, "pumpkin plant", |edit| planting::pumpkins(edit, area))
        })
}

fn plant_forest(
    cx: &mut Context<'_>,
    (trees, density, mask, selection): (TreeMix, f64, Mask, Selection),
) -> Result<Reply> {
    let area = Area { selection: &selection, mask: &mask, density };
    plant(cx, "tree", |edit| planting::forest(edit, area, &trees))
}

/// Makes one edit, and replies with how many of `noun` it planted.
pub(crate) fn plant(
    cx: &mut Context<'_>,
    noun: &str,
    work: impl Fn(&mut Transaction<'_>) -> edit::Result<Planted>,
) -> Result<Reply> {
    let mut planted = Planted::default();
    let reply = cx.edit(|edit| Ok(work(edit).map(|it| planted = it)?))?;
    let rows = planted.kinds.iter().map(|(&kind, &count)| {
        Row::new(format!("{kind}: {count}")).with("kind", kind).with("count", count)
    });
    let mut reply = reply
        .after(format!("Planted {}.", counted(planted.count(), noun)))
        .listing_part(rows, 0..0)
        .with("no_soil", planted.no_soil)
        .with("no_room", planted.no_room)
        .with("too_old", planted.too_old);
    if planted.too_old > 0 {
        reply.warnings.push(format!(
            "left out {} in or beside chunks of a version that lacks their blocks; load those \
             chunks in the game first",
            counted(planted.too_old, noun)
        ));
    }
    if planted.count() == 0 {
        reply = reply.line(why_none(&planted));
    }
    Ok(Reply { count: Some(planted.count().into()), ..reply })
}

fn why_none(planted: &Planted) -> String {
    let causes = [
        (planted.no_soil, "unsuitable ground or deep water"),
        (planted.no_room, "too little room"),
        (planted.too_old, "old chunks"),
    ];
    let causes = causes.into_iter().filter(|&(count, _)| count > 0);
    let causes = causes.map(|(count, cause)| format!("{} with {cause}", counted(count, "place")));
    match Vec::from_iter(causes).join(" and ") {
        none if none.is_empty() => "No ground was tried. The area must include the ground's top \
                                    block, and a small area needs a higher density."
            .into(),
        causes => format!("It tried {causes}."),
    }
}

fn kinds() -> Args<TreeMix> {
    defaulted("trees", trees::trees(), "oak", "A kind of tree, or a list such as 70%spruce,30%pine")
}

fn tree_density() -> Args<f64> {
    defaulted("density", trees::density(), "5", DENSITY)
}

fn density(default: &'static str) -> Args<f64> {
    defaulted("density", kind::number(0.0..=100.0), default, DENSITY)
}

fn ground() -> Args<Mask> {
    flag("-m", "mask", kind::mask(), "Plant only on ground blocks that match")
        .then(|_, mask| Ok(mask.unwrap_or(Mask::Any)))
}

fn cube() -> Args<Selection> {
    let about = "How far from you the ground may be, along each axis";
    let size = defaulted("size", kind::number(1..=RADIUS_LIMIT), "10", about);
    let arguments = (placement(), size).into_args();
    arguments.then(|_, (centre, size)| Ok(Bounds::new(centre, centre).grown(size as i32).into()))
}
