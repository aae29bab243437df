//! Commands on selections of any shape.

use chunkwright_edit::Selection;

use super::saved_selections;
use super::shared::{Subject, selection_name, subject, whole_dimension};
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{optional, required, switch};
use crate::language::kind::{self, Kind};
use crate::language::{Command, Group};
use crate::reply::counted;
use crate::selections::{Draft, Selector};
use crate::{Name, Reply};

pub(super) fn group() -> Group {
    let mut commands = vec![sel(), world(), list(), use_(), copy()];
    commands.extend(saved_selections::commands());
    commands.extend([desel(), size()]);
    Group { title: "Selections", commands }
}

fn sel() -> Command {
    let about = "`cuboid`, `extend`, `sphere`, `ellipsoid`, `cyl`, `poly` or `convex`";
    let shape = optional("shape", selector(), about);
    let lasting = switch("-d", "Changes nothing: the shape always lasts for the session");
    Command::named("//sel|/;", "selection.sel")
        .summary("Clears the selection, or chooses the shape that `//pos1` and `//pos2` set.")
        .example(&["//sel", "//sel sphere", "//pos1", "//pos2 ~5,~,~"])
        .runs((shape, lasting, selection_name()), |cx, (shape, _, name)| {
            let Some(shape) = shape else { return clear(cx, name) };
            cx.session.selections.selector = shape;
            let message = match shape {
                Selector::Cuboid => "pos1 and pos2 set the corners of a cuboid.",
                Selector::Extend => "pos1 starts a cuboid, and each pos2 extends it.",
                Selector::Sphere => "pos1 sets the centre of a sphere, and pos2 its radius.",
                Selector::Ellipsoid => "pos1 centres an ellipsoid, and each pos2 extends it.",
                Selector::Cylinder => "pos1 centres a cylinder, and each pos2 extends it.",
                Selector::Polygon => "pos1 starts a polygon, and each pos2 adds a vertex.",
                Selector::Convex => "pos1 starts a convex hull, and each pos2 adds a vertex.",
            };
            let name = SELECTORS.iter().find(|&&(_, it)| it == shape).map(|&(name, _)| name);
            Ok(Reply::new(message).with("selector", name))
        })
}

const SELECTORS: &[(&str, Selector)] = &[
    ("cuboid", Selector::Cuboid),
    ("extend", Selector::Extend),
    ("sphere", Selector::Sphere),
    ("ellipsoid", Selector::Ellipsoid),
    ("cyl", Selector::Cylinder),
    ("poly", Selector::Polygon),
    ("convex", Selector::Convex),
    ("hull", Selector::Convex),
    ("polyhedron", Selector::Convex),
];

pub(super) fn selector() -> Kind<Selector> {
    kind::keyword(SELECTORS)
}

fn world() -> Command {
    Command::named("//sel world", "selection.sel")
        .summary("Selects the whole dimension. An edit of it costs only what its chunks cost.")
        .example(&["//sel world", "//count stone"])
        .runs(selection_name(), |cx, name| {
            let all = Draft::of_bounds(whole_dimension(cx)?);
            Ok(cx.session.selections.put(name, all))
        })
}

fn list() -> Command {
    Command::named("//sel list", "selection.sel")
        .summary("Lists your selections.")
        .example(&["//sel list"])
        .runs((), |cx, ()| {
            let selections = &cx.session.selections;
            let rows = selections.iter().map(|(name, draft)| {
                let is_current = *name == selections.current;
                let mark = if is_current { " (current)" } else { "" };
                let row = draft.reply(name, format!("{name}{mark}: {draft}")).into_row();
                row.with("current", is_current)
            });
            Ok(Reply::listing_or(rows, "Nothing is selected."))
        })
}

fn use_() -> Command {
    Command::named("//sel use", "selection.sel")
        .summary("Makes commands act on another selection from now on.")
        .example(&["//sel use roof", "//pos1"])
        .runs(required("name", kind::selection_name(), "A selection, old or new"), |cx, name| {
            let reply = Reply::new(format!("Commands now act on the selection {name}."))
                .with("selection", &name);
            cx.session.selections.current = name;
            Ok(reply)
        })
}

fn copy() -> Command {
    let from = required("from", kind::selection_name(), "The selection to copy");
    let to = required("to", kind::selection_name(), "The copy's name");
    Command::named("//sel copy", "selection.sel")
        .summary("Keeps a copy of a selection under another name.")
        .example(&["//sel copy default plot", "//set glass --sel plot"])
        .runs((from, to), |cx, (from, to)| {
            let draft = cx.session.selections.get(&from)?.clone();
            Ok(cx.session.selections.put(to, draft))
        })
}

fn desel() -> Command {
    let name = optional("name", kind::selection_name(), "Which one; if left out, the current one");
    Command::named("//desel|//deselect", "selection.sel")
        .summary("Forgets a selection.")
        .example(&["//desel"])
        .runs((name, selection_name()), |cx, (name, current)| {
            if let Some(name) = &name {
                cx.session.selections.get(name)?;
            }
            clear(cx, name.unwrap_or(current))
        })
}

fn clear(cx: &mut Context<'_>, name: Name) -> Result<Reply> {
    cx.session.selections.remove(&name);
    Ok(Reply::new(format!("Cleared the selection {name}.")).with("selection", name))
}

fn size() -> Command {
    // Git Bash turns `//size` into `/size`. With a radius, `/size` is the brush's command.
    Command::named("//size|/size", "selection.size")
        .summary("Measures the selection or the clip.")
        .example(&["//size"])
        .runs(subject(), |cx, subject| {
            let (noun, selection) = match subject {
                Subject::Selection(selection) => ("selection", selection),
                Subject::Clip(placement) => ("clip", Selection::new(placement)),
            };
            let count = selection.measure(cx.progress)?;
            let bounds = selection.bounds();
            let extent = bounds.map_or(String::new(), |bounds| {
                let [x, y, z] = bounds.size();
                format!(" in a box of {x} x {y} x {z}, from {} to {}", bounds.min, bounds.max)
            });
            let message = format!("The {noun} is {}{extent}.", counted(count, "block"));
            let reply = Reply::new(message).with("size", bounds.map(|bounds| bounds.size()));
            Ok(Reply { count: Some(count), bounds, ..reply })
        })
}
