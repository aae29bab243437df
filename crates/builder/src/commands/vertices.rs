//! Commands that select a shape by all its vertices at once.

use chunkwright_geom::Height;

use super::shared::selection_name;
use crate::error::CommandError;
use crate::language::args::{located, required};
use crate::language::{Command, Group, kind};
use crate::selections::Draft;

pub(super) fn group() -> Group {
    Group { title: "Polygons and convex hulls", commands: vec![polygon(), convex()] }
}

fn polygon() -> Command {
    let first = required("y1", kind::layer(), "The height of its floor");
    let second = required("y2", kind::layer(), "The height of its ceiling");
    let about = "Its vertices in order, three or more";
    let vertices = located(required("x,z", kind::repeated(kind::column()), about));
    Command::named("//polygon", "selection.pos")
        .summary("Selects the columns inside a polygon, between two heights.")
        .example(&["//polygon -60 -55 0,0 12,3 6,6 9,14 -4,9"])
        .runs(
            (first, second, vertices, selection_name()),
            |cx, (y1, y2, (vertices, words), name)| {
                let draft = Draft::polygon(vertices, Height::new(y1.min(y2), y1.max(y2)));
                let draft = draft.map_err(|error| CommandError::from(error).at(words))?;
                Ok(cx.session.selections.put(name, draft))
            },
        )
}

fn convex() -> Command {
    let about = "Its vertices, in the order in which `//line` and `//curve` pass them";
    let vertices = located(required("position", kind::repeated(kind::position()), about));
    Command::named("//convex", "selection.pos")
        .summary("Selects the smallest convex solid that holds some blocks.")
        .example(&["//convex -8,-56,-8 8,-56,-8 0,-56,8 0,-44,0"])
        .runs((vertices, selection_name()), |cx, ((vertices, words), name)| {
            let draft =
                Draft::convex(vertices).map_err(|error| CommandError::from(error).at(words));
            Ok(cx.session.selections.put(name, draft?))
        })
}
