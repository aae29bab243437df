//! The brushes that build shapes and paste clips.

use std::sync::Arc;

use chunkwright_brush::{Action, Effect, Population, anchored};
use chunkwright_clip::{Clip, Placement, schematic};
use chunkwright_edit::{Including, Mask, Paste};
use chunkwright_geom::{Axis, BlockPos, Bounds, Shape, Transform, Turn};

use super::{bind_brush, brush, form, in_hand, radius};
use crate::commands::clipboard::without_void;
use crate::commands::generation::hollow;
use crate::commands::shared::{changer, clip_name};
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, defaulted, flag, required, switch};
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, kind, lengths};
use crate::{Name, Reply};

pub(super) fn commands() -> Vec<Command> {
    vec![sphere(), cylinder(), set(), splatter(), clipboard(), populate()]
}

/// A radius that may be as large as that of any shape.
pub(super) fn any_radius() -> Args<f64> {
    defaulted("radius", lengths::radius(), "2", "In blocks")
}

fn sphere() -> Command {
    in_hand(brush!("sphere|s"), "brush.sphere", &["/brush sphere stone 3"])
        .summary("Binds a brush that builds a sphere.")
        .runs((changer(), any_radius(), hollow()), |cx, (changer, radius, hollow)| {
            bind_brush(cx, radius, Effect::Round { changer, height: None, hollow })
        })
}

fn cylinder() -> Command {
    let height = defaulted("height", lengths::layers(), "1", "Below 0, it hangs under the block");
    in_hand(brush!("cylinder|cyl|c"), "brush.cylinder", &["/brush cyl sand 4 2"])
        .summary("Binds a brush that builds a cylinder.")
        .runs(
            (changer(), any_radius(), height, hollow()),
            |cx, (changer, radius, height, hollow)| {
                bind_brush(cx, radius, Effect::Round { changer, height: Some(height), hollow })
            },
        )
}

fn set() -> Command {
    in_hand(brush!("set"), "brush.set", &["/brush set cuboid 2 bricks"])
        .summary("Binds a brush that sets every block of a shape. Its cylinder is one block high.")
        .runs((form(), radius("5"), changer()), |cx, (form, radius, changer)| {
            bind_brush(cx, radius, Effect::Apply(form, Action::Set(changer)))
        })
}

fn splatter() -> Command {
    let decay =
        defaulted("decay", kind::number(0.0..=10.0), "1", "How fast it thins out, from 0 to 10");
    in_hand(brush!("splatter|splat"), "brush.splatter", &["/brush splatter gravel 4 5"])
        .summary("Binds a brush that builds a sphere which thins out towards its surface.")
        .runs((changer(), radius("2"), decay), |cx, (changer, radius, decay)| {
            bind_brush(cx, radius, Effect::Splatter { changer, decay })
        })
}

fn clipboard() -> Command {
    let arguments = (
        switch("-a", "Skip air"),
        switch("-o", "Put its origin on the block, not its middle"),
        switch("-e", "Take entities too"),
        switch("-b", "Take biomes too"),
        switch("-v", "Paste structure void too"),
        flag("-m", "mask", kind::mask(), "Take only the blocks that match"),
        clip_name(),
    );
    in_hand(brush!("clipboard|copy"), "brush.clipboard", &["//copy", "/brush clipboard -a"])
        .summary("Binds a brush that pastes the clip, as it is now.")
        .runs(arguments, |cx, (skip_air, by_origin, entities, biomes, with_void, mask, name)| {
            let (mut clip, pose) = cx.clip(&name)?;
            let place = |clip| Placement::new(clip, pose.transform, BlockPos::default());
            let bounds = place(clip.clone()).bounds().filter(|_| !by_origin);
            let middle = bounds.map_or(BlockPos::default(), middle);
            if let Some(mask) = mask {
                let seed = cx.session.draw_seed();
                clip = cx.editor.filter_clip(&cx.job(seed), &clip, &mask)?;
            }
            if !with_void {
                clip = without_void(cx, clip)?;
            }
            let including = Including { entities, biomes };
            let options = Paste { including, skip_air, skip_unknown: false };
            bind_brush(
                cx,
                0.0,
                Effect::Clip(place(clip).shifted(BlockPos::default() - middle), options),
            )
        })
}

/// The middle block. If there are two, it is the lower.
fn middle(Bounds { min, max }: Bounds) -> BlockPos {
    min + (max - min).to_array().map(|length| length / 2).into()
}

fn populate() -> Command {
    let names = Kind::word(Hint::Word, |word| {
        Ok(Vec::from_iter(word.split(',')?.iter().map(|name| name.text.to_owned())))
    });
    let arguments = (
        required(
            "clips",
            names,
            "Names of clips or schematics, or `#clipboard`, with commas between",
        ),
        defaulted("mask", ground_mask(), "#solid", "The ground that they may stand on"),
        radius("30"),
        defaulted(
            "density",
            kind::number(0.0..=25_600.0),
            "50",
            "How many on 100 chunks of such ground",
        ),
        switch("-r", "Turn each at random"),
        switch("-o", "Put each one's origin on the ground, not the middle of its lowest layer"),
    );
    let example = &["//copy", "/brush populateschematic #clipboard grass_block 20 100 -r"];
    in_hand(
        brush!("populateschematic|populateschem|popschem|pschem|ps"),
        "brush.populateschematic",
        example,
    )
    .summary("Binds a brush that scatters clips over the ground, without their air.")
    .runs(arguments, |cx, (names, ground, radius, density, turns, by_origin)| {
        let (mut clips, mut warnings) = (Vec::new(), Vec::new());
        for name in &names {
            let (clip, pose) = load(cx, name, &mut warnings)?;
            let clip = without_void(cx, clip)?;
            for quarters in 0..if turns { 4 } else { 1 } {
                let turned = pose.then(Turn::rotate(Axis::Y, quarters).into());
                let placement = Placement::new(clip.clone(), turned, BlockPos::default());
                clips.push(if by_origin { placement } else { anchored(&placement) });
            }
        }
        let reply =
            bind_brush(cx, radius, Effect::Populate(Population { clips, ground, density }))?;
        Ok(Reply { warnings, ..reply })
    })
}

/// A mask that is not a plain number. That would be an old block id, but here it is the radius.
fn ground_mask() -> Kind<Mask> {
    let mask = kind::mask();
    Kind::late(Hint::Custom(kind::Domain::Blocks(&[])), move |words| match words.peek() {
        Some(word) if word.text.parse::<f64>().is_ok() => Err(word.error("a mask is missing here")),
        _ => mask.read(words),
    })
}

/// The current clip, the builder's clip of that name, or else the schematic.
fn load(
    cx: &Context<'_>,
    typed: &str,
    warnings: &mut Vec<String>,
) -> Result<(Arc<Clip>, Transform)> {
    let own = match typed {
        "#clipboard" | "#copy" => Some(Name::current_clip()),
        _ => cx.clip_names()?.into_iter().find(|name| name.as_str() == typed),
    };
    if let Some(name) = own {
        return cx.clip(&name).map(|(clip, pose)| (clip, pose.transform));
    }
    cx.session.privileges.require("chunkwright.schematic.load", "reading a schematic")?;
    let (clip, notes) = schematic::load(
        &crate::commands::schematic::find_schematic(cx, typed, None)?,
        cx.progress,
    )?;
    warnings.extend(notes);
    Ok((clip.into(), Transform::IDENTITY))
}
