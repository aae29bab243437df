//! Commands that select frustums and ellipsoids, or reshape them.

use std::ops::Range;

use chunkwright_geom::{
    Axis, EllipsoidDraft, End, FrustumDraft, RADIUS_LIMIT, SemiAxis, ShapeError,
};

use super::shared::selection_name;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, defaulted, located, optional, required};
use crate::language::{Command, Group, kind, lengths};
use crate::selections::Draft;
use crate::{Name, Reply};

pub(super) fn group() -> Group {
    Group {
        title: "Round selections",
        commands: vec![cylinder(), frustum(), cone(), even(), pl(), rot(), radius(), ellipsoid()],
    }
}

fn cylinder() -> Command {
    let height = required("height", lengths::layers(), "How many layers; below 0, the other way");
    let first = required("radius", lengths::radius(), "Along the first other axis of x, y, z");
    let second = optional("radius2", lengths::radius(), "Along the second; if left out, the same");
    let axes = kind::keyword(&[("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)]);
    let axis = defaulted("axis", axes, "y", "`x`, `y` or `z`");
    Command::named("//cylinder", "selection.cylinder")
        .summary("Selects a cylinder from where you stand. It is `//cyl` that builds one.")
        .example(&["//cylinder 10 5", "//cylinder 12 4 2.5 x"])
        .runs(
            (height, first, second, axis, selection_name()),
            |cx, (height, first, second, axis, name)| {
                let radii = [first, second.unwrap_or(first)];
                let draft = FrustumDraft::cylinder(cx.session.place.position, axis, height, radii)?;
                Ok(cx.session.selections.put(name, Draft::Frustum(draft)))
            },
        )
}

fn frustum() -> Command {
    let ratio = kind::number(0.0..=f64::from(RADIUS_LIMIT));
    let ratio = required("ratio", ratio, "The top's radii, as a multiple of the base's");
    Command::named("//cylinder frustum", "selection.cylinder")
        .summary("Makes the frustum's top narrower or wider than its base.")
        .example(&["//cylinder 10 6", "//cylinder frustum 0.5"])
        .runs((ratio, target()), |cx, (ratio, target)| reshape(cx, target, |it| it.taper(ratio)))
}

fn cone() -> Command {
    Command::named("//cylinder cone", "selection.cylinder")
        .summary("Makes the frustum end in one block.")
        .example(&["//cylinder 10 6", "//cylinder cone"])
        .runs(target(), |cx, target| reshape(cx, target, |it| it.taper(0.0)))
}

fn even() -> Command {
    Command::named("//cylinder cylinder|cyl", "selection.cylinder")
        .summary("Makes the frustum's top like its base.")
        .example(&["//cylinder 10 6", "//cylinder cone", "//cylinder cylinder"])
        .runs(target(), |cx, target| reshape(cx, target, |it| it.taper(1.0)))
}

fn pl() -> Command {
    Command::named("//cylinder pl", "selection.cylinder")
        .summary("Projects both ends onto planes at right angles to the principal axis.")
        .example(&["//cylinder 10 4", "//topCenter ~9,~9,~", "//cylinder pl"])
        .runs(target(), |cx, target| reshape(cx, target, FrustumDraft::project_upright))
}

fn rot() -> Command {
    Command::named("//cylinder rot", "selection.cylinder")
        .summary("Turns both ends to right angles with the principal axis, and keeps their radii.")
        .example(&["//cylinder 10 4", "//topCenter ~9,~9,~", "//cylinder rot"])
        .runs(target(), |cx, target| reshape(cx, target, FrustumDraft::turn_upright))
}

fn radius() -> Command {
    let ends = kind::keyword(&[("top", End::Top), ("base", End::Base)]);
    let end = optional("end", ends, "`top` or `base`; if left out, both");
    let axes = kind::keyword(&[("major", SemiAxis::Major), ("minor", SemiAxis::Minor)]);
    let which = optional("which", axes, "`major` or `minor`; if left out, both");
    let length = required("length", lengths::radius(), "The new radius");
    Command::named("//cylinder radius", "selection.cylinder")
        .summary("Sets radii of the frustum.")
        .example(&["//cylinder 10 6", "//cylinder radius top minor 2"])
        .runs((end, which, length, target()), |cx, (end, which, length, target)| {
            reshape(cx, target, |it| it.set_radius(end, which, length))
        })
}

fn ellipsoid() -> Command {
    let radii = required("radii", lengths::spaced_radii(), "`<r>`, or `<rx> <ry> <rz>`");
    Command::named("//ellipsoid", "selection.ellipsoid")
        .summary("Selects a sphere or an ellipsoid around where you stand.")
        .example(&["//ellipsoid 5", "//ellipsoid 8 3 5"])
        .runs((radii, selection_name()), |cx, (radii, name)| {
            let draft = EllipsoidDraft::around(cx.session.place.position, radii)?;
            Ok(cx.session.selections.put(name, Draft::Ellipsoid(draft)))
        })
}

/// The frustum to reshape, and the words that an error points at.
fn target() -> Args<(Name, Range<usize>)> {
    located(selection_name())
}

fn reshape(
    cx: &mut Context<'_>,
    (name, words): (Name, Range<usize>),
    change: impl FnOnce(&mut FrustumDraft) -> std::result::Result<(), ShapeError>,
) -> Result<Reply> {
    let reply = cx.session.selections.alter(name.clone(), |draft| {
        let Draft::Frustum(mut frustum) = draft.clone() else {
            return Err(CommandError::new(format!("the selection `{name}` is not a frustum"))
                .help("select one with `//cylinder <height> <radius>`"));
        };
        change(&mut frustum)?;
        Ok(Draft::Frustum(frustum))
    });
    reply.map_err(|error| error.at(words))
}
