//! Commands that turn a grey picture into ground, and back.

use chunkwright_geom::COORDINATE_LIMIT;
use chunkwright_terrain::{self as terrain, Heights};

use super::shared::selection;
use crate::Reply;
use crate::error::CommandError;
use crate::language::args::{flag, required, switch};
use crate::language::images::pictures_folder;
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, Group, kind};

const FILE: &str = "A PNG file in `chunkwright/pictures`, or in the shell a path";

pub(super) fn group() -> Group {
    Group { title: "Heightmaps", commands: vec![load(), save()] }
}

fn load() -> Command {
    let about = "The top block of each column; if left out, grass, and rock where it is steep";
    let surface = flag("--surface", "changer", kind::changer(), about);
    let layers = kind::number(-COORDINATE_LIMIT..=COORDINATE_LIMIT);
    let water = flag("--water", "y", layers, "Fill with water up to this layer; the sea is at 62");
    Command::named("//heightmap load", "terrain.heightmap.load")
        .summary(
            "Replaces the selection with ground from a grey picture. Black is the selection's \
             bottom, white its top, and north is up.",
        )
        .edits()
        .example(&["//heightmap save plot -f", "//shift 2 up", "//heightmap load plot"])
        .runs(
            (required("png", kind::image(), FILE), surface, water, selection()),
            |cx, (image, surface, water, selection)| {
                let surface = surface.as_ref();
                cx.edit(|edit| {
                    Ok(terrain::load_heightmap(edit, &selection, &image, surface, water)?)
                })
            },
        )
}

fn save() -> Command {
    let file = required("png", Kind::word(Hint::Word, |word| Ok(word.text.to_owned())), FILE);
    let force = switch("-f", "Replace a file of that name");
    Command::named("//heightmap save", "terrain.heightmap.save")
        .writes_files()
        .summary("Writes the height of the selected ground as a grey picture of 16 bits.")
        .example(&["//heightmap save plot"])
        .runs((file, force, selection()), |cx, (mut name, force, selection)| {
            if !name.to_lowercase().ends_with(".png") {
                name += ".png";
            }
            let world = cx.editor.world();
            let path = cx.session.files.place(&pictures_folder(world), &name)?;
            if !force && cx.session.files.existing(&path).is_some() {
                return Err(CommandError::new(format!("{} exists", path.display()))
                    .help("`-f` replaces it"));
            }
            let heights =
                Heights::measure(world, &cx.session.place.dimension, &selection, cx.progress)?;
            let png = heights.to_png()?;
            world.store().disk().replace(&cx.session.files.target(world, &path)?, &png)?;

            let (bounds, saved) = (heights.bounds, cx.unless_dry_run("Saved", "Would save"));
            let ([width, _, height], [black, white]) =
                (bounds.size(), [bounds.min.y, bounds.max.y]);
            let message = format!(
                "{saved} {}: {width}x{height} pixels, with black at y = {black} and white at \
                 y = {white}.",
                path.display()
            );
            let reply = Reply::new(message).with("path", path);
            Ok(Reply { bounds: Some(bounds), ..reply.with("width", width).with("height", height) })
        })
}
