//! WorldEdit's commands that build a shape where the builder stands.

use chunkwright_edit::{Changer, Mask};
use chunkwright_geom::figure::{self, Figure};
use chunkwright_geom::{BlockPos, RADIUS_LIMIT};

use super::navigation::lift_player_out_of;
use super::shared::{changer, placement};
use crate::Reply;
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, Signature, defaulted, required, switch};
use crate::language::{Command, Group, kind, lengths};

pub(super) fn group() -> Group {
    Group {
        title: "Shapes",
        commands: vec![sphere(), hsphere(), cyl(), hcyl(), cone(), pyramid(), hpyramid()],
    }
}

fn sphere() -> Command {
    Command::named("//sphere", "generation.sphere")
        .summary("Builds a sphere or an ellipsoid around you.")
        .edits()
        .example(&["//sphere glass 5", "//sphere -r stone,andesite 6,3,4"])
        .runs((changer(), ball(), hollow()), |cx, (changer, (centre, radii), hollow)| {
            build_and_lift(cx, figure::sphere(centre, radii, hollow), &changer)
        })
}

fn hsphere() -> Command {
    Command::named("//hsphere", "generation.sphere")
        .summary("Builds a hollow sphere or ellipsoid around you.")
        .edits()
        .example(&["//hsphere glass 5"])
        .runs((changer(), ball()), |cx, (changer, (centre, radii))| {
            build_and_lift(cx, figure::sphere(centre, radii, true), &changer)
        })
}

fn cyl() -> Command {
    Command::named("//cyl", "generation.cylinder")
        .summary("Builds a cylinder up from your feet. It is `//cylinder` that selects one.")
        .edits()
        .example(&["//cyl bricks 5,3 10"])
        .runs((changer(), column(), hollow()), |cx, (changer, (feet, radii, height), hollow)| {
            build(cx, figure::cylinder(feet, radii, height, hollow), &changer)
        })
}

fn hcyl() -> Command {
    Command::named("//hcyl", "generation.cylinder")
        .summary("Builds a round wall up from your feet.")
        .edits()
        .example(&["//hcyl bricks 5 10"])
        .runs((changer(), column()), |cx, (changer, (feet, radii, height))| {
            build(cx, figure::cylinder(feet, radii, height, true), &changer)
        })
}

fn cone() -> Command {
    let thickness = defaulted("thickness", lengths::thickness(), "1", "Of a hollow one's wall");
    Command::named("//cone", "generation.cone")
        .summary("Builds a cone up from your feet.")
        .edits()
        .example(&["//cone -h bricks 6 12 2"])
        .runs(
            (changer(), column(), thickness, hollow()),
            |cx, (changer, (feet, radii, height), thickness, hollow)| {
                build(cx, figure::cone(feet, radii, height, hollow.then_some(thickness)), &changer)
            },
        )
}

fn pyramid() -> Command {
    Command::named("//pyramid", "generation.pyramid")
        .summary("Builds a pyramid up from your feet.")
        .edits()
        .example(&["//pyramid sandstone 7"])
        .runs((changer(), size(), placement(), hollow()), |cx, (changer, size, feet, hollow)| {
            build_and_lift(cx, figure::pyramid(feet, size, hollow), &changer)
        })
}

fn hpyramid() -> Command {
    Command::named("//hpyramid", "generation.pyramid")
        .summary("Builds a hollow pyramid up from your feet.")
        .edits()
        .example(&["//hpyramid sandstone 7"])
        .runs((changer(), size(), placement()), |cx, (changer, size, feet)| {
            build_and_lift(cx, figure::pyramid(feet, size, true), &changer)
        })
}

fn build(cx: &mut Context<'_>, figure: Figure, changer: &Changer) -> Result<Reply> {
    cx.change(&figure?.into(), &Mask::Any, changer)
}

/// Builds a shape, and lifts a player out of it.
fn build_and_lift(cx: &mut Context<'_>, figure: Figure, changer: &Changer) -> Result<Reply> {
    let mut reply = build(cx, figure.clone(), changer)?;
    // The edit is already made, so the reply must report it even if lifting fails.
    if let Err(error) = lift_player_out_of(cx, &*figure?) {
        reply.warnings.push(format!("you were not lifted out: {error}"));
    }
    Ok(reply)
}

pub(super) fn hollow() -> Args<bool> {
    switch("-h", "Make it hollow")
}

/// A centre and radii.
fn ball() -> Args<(BlockPos, [f64; 3])> {
    let radii = required("radii", lengths::radii::<3>(), "One, or `x,y,z`");
    let raised = switch("-r", "Raise it, so that its bottom is at your feet");
    (radii, raised, placement()).into_args().then(|_, (radii, raised, feet)| {
        Ok((feet.offset(0, if raised { radii[1] as i32 } else { 0 }, 0), radii))
    })
}

/// The base position, the radii and the height.
fn column() -> Args<(BlockPos, [f64; 2], i32)> {
    let radii = required("radii", lengths::radii::<2>(), "One, or `x,z`; below 1 counts as 1");
    let radii = radii.then(|_, radii| Ok(radii.map(|radius| radius.max(1.0))));
    let height = defaulted("height", lengths::layers(), "1", "Below 0, it hangs under your feet");
    (placement(), radii, height).into_args()
}

fn size() -> Args<u32> {
    required("size", kind::number(1..=RADIUS_LIMIT), "Its height; it is twice that wide, less 1")
}
