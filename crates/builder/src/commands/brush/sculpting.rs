//! The brushes that reshape what is there.

use chunkwright_brush::{Blend, Effect, Form, Relief};
use chunkwright_edit::Mask;
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{Axis, LENGTH_LIMIT, Transform};
use chunkwright_terrain::Morph;

use super::building::any_radius;
use super::{bind_brush, brush, form, in_hand, radius};
use crate::Reply;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, defaulted, flag, optional, required, switch};
use crate::language::formula::{COORDINATES, formula};
use crate::language::{Command, kind};

pub(super) fn commands() -> Vec<Command> {
    let heights = [height(), flatten(), heightmap(), raise(), lower(), deform(), gravity()];
    let smoothing = [smooth(), snow_smooth(), blend_ball(), morph(), erode(), dilate()];
    heights.into_iter().chain(smoothing).collect()
}

fn height() -> Command {
    let scale = defaulted(
        "yscale",
        kind::number(-16.0..=16.0),
        "0.5",
        "Its height in radii; below 0, it digs",
    );
    let picture = optional("image", kind::image(), "A picture whose brightness is its profile");
    let rotation = defaulted(
        "rotation",
        kind::number(-360.0..=360.0),
        "0",
        "The picture's turn, in degrees clockwise",
    );
    in_hand(brush!("height|high"), "brush.height", &["/brush height 8 0.5"])
        .summary("Binds a brush that raises a soft hill, or digs a hollow, in the ground's own materials.")
        .runs((radius("5"), scale, picture, rotation), |cx, (radius, scale, picture, rotation)| {
            let turn = Transform::rotate(Axis::Y, rotation)?;
            let picture = picture.map(|picture| (picture, turn));
            bind_brush(cx, radius, Effect::Relief(Relief::Hill { scale, picture }))
        })
}

fn flatten() -> Command {
    let strength =
        defaulted("strength", kind::number(0.0..=1.0), "1", "The part of the way, from 0 to 1");
    in_hand(brush!("flatten|flat"), "brush.flatten", &["/brush flatten 8"])
        .summary("Binds a brush that levels the ground to the height at which a stroke starts.")
        .runs((radius("5"), strength), |cx, (radius, strength)| {
            bind_brush(cx, radius, Effect::Relief(Relief::Flatten { strength }))
        })
}

fn heightmap() -> Command {
    let arguments = (
        required("image", kind::image(), "A picture, with its top to the north"),
        radius("5"),
        defaulted(
            "intensity",
            kind::number(0.0..=f64::from(LENGTH_LIMIT)),
            "5",
            "The blocks that white adds",
        ),
        switch("-e", "Lower the ground"),
        switch("-f", "Stop at the height at which the stroke starts"),
        switch("-r", "Round heights up or down at random"),
    );
    in_hand(
        brush!("heightmap"),
        "brush.heightmap",
        &["//heightmap save bump -f", "/brush heightmap bump 8 6"],
    )
    .summary("Binds a brush that raises the ground by the brightness of a picture.")
    .runs(arguments, |cx, (picture, radius, intensity, erases, stops_level, is_rough)| {
        let height = if erases { -intensity } else { intensity };
        bind_brush(
            cx,
            radius,
            Effect::Relief(Relief::Stamp { picture, height, stops_level, is_rough }),
        )
    })
}

fn raise() -> Command {
    in_hand(brush!("raise"), "brush.raise", &["/brush raise sphere 4"])
        .summary("Binds a brush that moves all in a shape up by one block.")
        .runs((form(), radius("5")), |cx, (form, radius)| bind_shift(cx, form, radius, "y -= 1"))
}

fn lower() -> Command {
    in_hand(brush!("lower"), "brush.lower", &["/brush lower sphere 4"])
        .summary("Binds a brush that moves all in a shape down by one block.")
        .runs((form(), radius("5")), |cx, (form, radius)| bind_shift(cx, form, radius, "y += 1"))
}

fn bind_shift(cx: &mut Context<'_>, form: Form, radius: f64, expression: &str) -> Result<Reply> {
    let formula = Formula::parse(expression, COORDINATES)?;
    bind_brush(cx, radius, Effect::Deform { form, formula, frame: Some(Frame::RAW) })
}

fn deform() -> Command {
    let arguments = (
        form(),
        radius("5"),
        defaulted(
            "expression",
            formula(COORDINATES),
            "y-=0.2",
            "In x, y and z, which run from -1 to 1",
        ),
        switch("-r", "Use the world's coordinates"),
        switch("-o", "Count in blocks from where you stand now"),
    );
    in_hand(brush!("deform"), "brush.deform", &["/brush deform sphere 6 y -= 0.3 * cos(x * 3)"])
        .summary("Binds a brush that is `//deform` on a shape.")
        .runs(arguments, |cx, (form, radius, formula, is_raw, is_offset)| {
            let frame = match (is_raw, is_offset) {
                (true, true) => return Err(CommandError::new("give only one of `-r` and `-o`")),
                (true, _) => Some(Frame::RAW),
                (_, true) => Some(Frame::around(cx.session.placement()?)),
                _ => None,
            };
            bind_brush(cx, radius, Effect::Deform { form, formula, frame })
        })
}

fn gravity() -> Command {
    let height = flag(
        "-h",
        "height",
        kind::number(0..=LENGTH_LIMIT as i32),
        "Reach this far up and down, not the radius",
    );
    in_hand(brush!("gravity|grav"), "brush.gravity", &["/brush gravity 4 -h 20"])
        .summary("Binds a brush that drops every block in a cube through the air under it.")
        .runs((radius("5"), height), |cx, (radius, height)| {
            bind_brush(cx, radius, Effect::Gravity { height })
        })
}

fn iterations() -> Args<u32> {
    defaulted("iterations", kind::number(1..=1000), "4", "How many times")
}

fn smooth() -> Command {
    let ground = defaulted("mask", kind::mask(), "#solid", "The ground");
    in_hand(brush!("smooth"), "brush.smooth", &["/brush smooth 5 2 grass_block"])
        .summary("Binds a brush that smooths the height of the ground.")
        .runs((any_radius(), iterations(), ground), |cx, (radius, iterations, ground)| {
            bind_brush(cx, radius, Effect::Smooth { iterations, ground })
        })
}

fn snow_smooth() -> Command {
    let blocks = flag(
        "-l",
        "blocks",
        kind::number(0..=LENGTH_LIMIT),
        "How many snow blocks lie under the layers; 1 if left out",
    );
    let ground = flag("-m", "mask", kind::mask(), "The ground");
    in_hand(brush!("snowsmooth"), "brush.snowsmooth", &["/brush snowsmooth 5 2 -l 2"])
        .summary("Binds a brush that smooths the ground with layers of snow.")
        .runs(
            (radius("2"), iterations(), blocks, ground),
            |cx, (radius, iterations, blocks, ground)| {
                let (snow_blocks, ground) = (blocks.unwrap_or(1), ground.unwrap_or(Mask::Solid));
                bind_brush(cx, radius, Effect::SnowSmooth { iterations, snow_blocks, ground })
            },
        )
}

fn blend_ball() -> Command {
    let lead = defaulted(
        "minFreqDiff",
        kind::number(1..=26),
        "1",
        "By how many the commonest must outnumber a block's own kind",
    );
    let only_air = switch(
        "-a",
        "Compare only air with other blocks, to change the shape and not the materials",
    );
    in_hand(brush!("blendball|bb|blend"), "brush.blendball", &["/brush blendball 6"])
        .summary("Binds a brush that turns each block into the commonest of its 26 neighbours.")
        .runs((radius("5"), lead, only_air), |cx, (radius, lead, only_air)| {
            bind_brush(cx, radius, Effect::Blend(Blend { lead, only_air }))
        })
}

fn morph() -> Command {
    let faces = |name, about| defaulted(name, kind::number(1..=6), "3", about);
    let passes = |name, about| defaulted(name, kind::number(0..=64), "1", about);
    let arguments = (
        radius("5"),
        faces("erodeFaces", "A solid block with this many open faces goes"),
        passes("erodePasses", "How many times"),
        faces("fillFaces", "Then an open block with this many solid faces is filled"),
        passes("fillPasses", "How many times"),
    );
    in_hand(brush!("morph"), "brush.morph", &["/brush morph 5 2 1 4 2"])
        .summary("Binds a brush that wears off what sticks out, and then fills in what is hollow.")
        .runs(arguments, |cx, (radius, erode_faces, erode_passes, fill_faces, fill_passes)| {
            bind_brush(
                cx,
                radius,
                Effect::Morph(Morph { erode_faces, erode_passes, fill_faces, fill_passes }),
            )
        })
}

fn erode() -> Command {
    in_hand(brush!("erode"), "brush.morph", &["/brush erode 4"])
        .summary("Binds a brush that wears the ground away. It is `/brush morph` with 2 1 5 1.")
        .runs(radius("5"), |cx, radius| bind_brush(cx, radius, Effect::Morph(Morph::MELT)))
}

fn dilate() -> Command {
    in_hand(brush!("dilate"), "brush.morph", &["/brush dilate 4"])
        .summary("Binds a brush that fills the ground out. It is `/brush morph` with 5 1 2 1.")
        .runs(radius("5"), |cx, radius| bind_brush(cx, radius, Effect::Morph(Morph::FILL)))
}
