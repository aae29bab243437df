//! Commands that change or name biomes.

use chunkwright_blocks::{Biome, namespaced};
use chunkwright_edit::{Mask, Selection};
use chunkwright_geom::Bounds;

use super::shared::{page, selection_name, shell};
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, Signature, required, switch};
use crate::language::biomes::{biome, biome_names, spell_biome};
use crate::language::{Command, Group, kind};
use crate::reply::{counted, describe};
use crate::{Reply, Row};

pub(super) fn group() -> Group {
    Group { title: "Biomes", commands: vec![set(), replace(), info(), list()] }
}

fn set() -> Command {
    Command::named("//setbiome", "biome.set")
        .summary("Sets the biome of the selection. The game keeps one for each 4x4x4 blocks.")
        .edits()
        .example(&["//setbiome desert"])
        .runs((new_biome(), area()), |cx, (biome, area)| change(cx, &area, &Mask::Any, biome))
}

fn replace() -> Command {
    let mask = required("mask", kind::mask_or_biomes(), "A mask, or the names of biomes");
    Command::named("//replacebiome", "biome.set")
        .summary("Sets the biome of the selected blocks that match.")
        .edits()
        .example(&["//replacebiome $plains swamp"])
        .runs((mask, new_biome(), area()), |cx, (mask, biome, area)| {
            change(cx, &area, &mask, biome)
        })
}

fn change(cx: &mut Context<'_>, area: &Selection, mask: &Mask, biome: Biome) -> Result<Reply> {
    let outcome = cx.outcome_of(|edit| Ok(edit.set_biome(area, mask, biome)?))?;
    Ok(Reply::of_biomes(outcome))
}

fn info() -> Command {
    Command::named("/biomeinfo", "biome.info")
        .in_sandbox()
        .summary("Lists the biomes of the selection, the commonest first.")
        .example(&["/biomeinfo", "/biomeinfo -p"])
        .runs(area(), |cx, area| {
            let (census, version) = (cx.biomes(&area)?, cx.editor.world().version());
            let found = counted(census.biomes.len() as u64, "biome");
            let rows = census.biomes.iter().map(|&(biome, count)| {
                let name = spell_biome(biome, version);
                Row::new(format!("{name}: {}", counted(count, "block")))
                    .with("biome", namespaced(&name))
                    .with("count", count)
            });
            let reply = Reply::new(format!("Found {found}.{}", describe(census.skipped)));
            let reply = reply.listing(rows);
            Ok(Reply { warnings: census.warnings, skipped: Some(census.skipped), ..reply })
        })
}

fn list() -> Command {
    Command::named("/biomelist|/biomels", "biome.list")
        .summary("Lists the game's own biomes in the world's version.")
        .example(&["/biomelist -p 2"])
        .runs(page(), |cx, page| {
            let names = biome_names(cx.editor.world().version());
            page.list(
                Reply::default(),
                names.map(|name| Row::new(name).with("biome", namespaced(name))),
            )
        })
}

fn new_biome() -> Args<Biome> {
    required("biome", biome(), "The new biome")
}

/// The selection, unless a flag names one block.
fn area() -> Args<Selection> {
    let here = switch("-p", "Only the block that you stand in");
    let seen = switch("-t", "Only the block that you look at");
    (here, seen, selection_name(), shell()).into_args().then(|cx, (here, seen, name, shell)| {
        let block = match (here, seen) {
            (_, true) => cx.block_in_sight()?,
            (true, _) => cx.session.place.position,
            _ => return shell.of(cx.session.selections.finished(&name)?),
        };
        Ok(Bounds::new(block, block).into())
    })
}
