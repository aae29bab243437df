//! Commands that shape the land.

use chunkwright_edit::{Mask, Selection};
use chunkwright_terrain::{self as terrain, BLOB_LIMIT, DEPTH_LIMIT, Morph, Path, WIDTH_LIMIT};

use super::navigation::lift_player_out_of;
use super::shared::{changer, placement, selection};
use crate::error::{CommandError, ErrorKind};
use crate::language::args::{Args, Signature, defaulted, flag, located, required, switch};
use crate::language::{Command, Group, kind, lengths};
use crate::reply::counted;

const MAX_PASSES: u32 = 32;

pub(super) fn group() -> Group {
    Group { title: "Sculpting", commands: vec![path(), erode(), blob(), fall(), blendedge()] }
}

fn path() -> Command {
    Command::named("//path", "terrain.path")
        .summary(
            "Builds a road or a river along a curve through some blocks. With --ground and \
             --carve, water and lava run downhill.",
        )
        .edits()
        .example(&["//path 70%dirt_path,30%coarse_dirt 3 -14,-61,-4 0,-57,3 14,-61,0 --ground"])
        .runs((changer(), course()), |cx, (changer, path)| {
            let reply = cx.edit(|edit| Ok(path.build(edit, &changer)?))?;
            let length = counted(path.length(), "block");
            Ok(reply.after(format!("The path is {length} long.")).with("length", path.length()))
        })
}

fn course() -> Args<Path> {
    let width = required("width", kind::number(1..=WIDTH_LIMIT), "In blocks");
    let points = required("positions", kind::repeated(kind::position()), "Two or more, in order");
    let ground = switch("--ground", "Follow the land, smoothed, and clear the way");
    let about = "Make it a rounded channel, this deep in the middle";
    let carve = flag("--carve", "depth", kind::number(1..=DEPTH_LIMIT), about);
    let args = (width, located(points), ground, carve).into_args();
    args.then(|_, (width, (points, words), ground, carve)| {
        let mut path =
            Path::through(&points, width).map_err(|it| CommandError::from(it).at(words))?;
        (path.follows_ground, path.depth) = (ground, carve);
        Ok(path)
    })
}

fn erode() -> Command {
    let presets = kind::keyword(&[
        ("melt", Morph::MELT),
        ("fill", Morph::FILL),
        ("smooth", Morph::SMOOTH),
        ("lift", Morph::LIFT),
        ("floatclean", Morph::FLOAT_CLEAN),
    ]);
    let presets = presets.completed_with(&["melt", "fill", "smooth", "lift", "floatclean"]);
    let preset = defaulted("preset", presets, "melt", "melt, fill, smooth, lift or floatclean");
    let passes = defaulted("passes", kind::number(1..=MAX_PASSES), "1", "How many times");
    Command::named("//erode", "terrain.erode")
        .summary("Wears the selected blocks away and fills their hollows, overhangs included.")
        .edits()
        .example(&["//erode melt 2"])
        .runs((preset, passes, selection()), |cx, (morph, passes, selection)| {
            cx.edit(|edit| Ok(terrain::erode(edit, &selection, morph, passes)?))
        })
}

fn blob() -> Command {
    let radii = located(required("radius", lengths::radii::<3>(), "One, or `x,y,z`"));
    let radii = radii.then(|_, (radii, words)| match radii.iter().all(|&it| it <= BLOB_LIMIT) {
        true => Ok(radii),
        false => Err(CommandError::new(format!("a blob's radius is limited to {BLOB_LIMIT}"))
            .of_kind(ErrorKind::Limit)
            .at(words)),
    });
    Command::named("//blob", "generation.blob")
        .summary("Builds a rock of a random shape around you.")
        .edits()
        .example(&["//blob 70%andesite,30%mossy_cobblestone 5,3,4"])
        .runs((changer(), radii, placement()), |cx, (changer, radii, centre)| {
            let seed = cx.session.draw_seed();
            let rock = Selection::new(terrain::blob(centre, radii, seed, cx.progress)?);
            let mut reply = cx.change(&rock, &Mask::Any, &changer)?;
            // The edit is already made, so the reply must report it even if lifting fails.
            if let Err(error) = lift_player_out_of(cx, &*rock) {
                reply.warnings.push(format!("you were not lifted out: {error}"));
            }
            Ok(reply)
        })
}

fn fall() -> Command {
    let mask = defaulted("mask", kind::mask(), "#existing", "Which blocks fall");
    Command::named("//fall", "terrain.fall")
        .summary(
            "Drops the selected blocks until they rest on others, or on the selection's floor.",
        )
        .edits()
        .example(&["//at 0,-52,0 //sphere gravel 2", "//fall gravel"])
        .runs((mask, selection()), |cx, (mask, selection)| {
            cx.edit(|edit| Ok(terrain::fall(edit, &selection, &mask)?))
        })
}

fn blendedge() -> Command {
    let width = required("width", kind::number(1..=WIDTH_LIMIT), "How far around the selection");
    Command::named("//blendedge", "terrain.blendedge")
        .summary("Slopes the land around the selection to meet the land in it, without a cliff.")
        .edits()
        .example(&["//blendedge 8"])
        .runs((width, selection()), |cx, (width, selection)| {
            cx.edit(|edit| Ok(terrain::blend_edge(edit, &selection, width)?))
        })
}
