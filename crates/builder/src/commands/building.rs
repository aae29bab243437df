//! WorldEdit's commands that build on, in or around the selection.

use chunkwright_edit::{Mask, Selection, operations};
use chunkwright_geom::{BlockPos, Bounds, LENGTH_LIMIT, SHELL_LIMIT, Shell, figure};

use super::generation::hollow as hollow_flag;
use super::shared::{box_of, changer, selection, selection_name, shell};
use crate::error::{CommandError, ErrorKind};
use crate::language::args::{Args, Signature, defaulted, flag, located, optional};
use crate::language::{Command, Group, kind, lengths};

pub(super) fn group() -> Group {
    Group {
        title: "Building in a selection",
        commands: vec![
            walls(),
            faces(),
            center(),
            line(),
            curve(),
            overlay(),
            hollow(),
            naturalize(),
            smooth(),
            snow_smooth(),
        ],
    }
}

fn walls() -> Command {
    Command::named("//walls", "region.walls")
        .summary("Builds the selection's sides, without a floor or a ceiling.")
        .edits()
        .example(&["//walls bricks"])
        .runs((changer(), selection_name(), shell()), |cx, (changer, name, shell)| {
            let selection = cx.session.selections.finished(&name)?;
            // The walls of a shell are computed for every section, even where no chunk exists.
            let is_long = |bounds: Bounds| bounds.size().iter().any(|&side| side > LENGTH_LIMIT);
            if shell.are_given() && selection.as_cuboid().is_some_and(is_long) {
                return Err(CommandError::new(format!(
                    "the limit for the walls of a cuboid's shell is {LENGTH_LIMIT} blocks a side"
                ))
                .of_kind(ErrorKind::Limit));
            }
            let walls = Shell::walls(shell.of(selection)?.shape());
            cx.change(&Selection::new(walls), &Mask::Any, &changer)
        })
}

fn faces() -> Command {
    Command::named("//faces|//outline", "region.faces")
        .summary("Builds the six faces of the box around the selection.")
        .edits()
        .example(&["//faces glass"])
        .runs((changer(), selection()), |cx, (changer, selection)| {
            let faces = Shell::faces(Selection::from(box_of(&selection)?).shape());
            cx.change(&Selection::new(faces), &Mask::Any, &changer)
        })
}

fn center() -> Command {
    Command::named("//center|//middle", "region.center")
        .summary("Sets the block in the selection's middle, or two along each even side.")
        .edits()
        .example(&["//center glowstone"])
        .runs((changer(), selection()), |cx, (changer, selection)| {
            let Bounds { min, max } = box_of(&selection)?;
            let middle = |up: i32| (min + max).to_array().map(|sum| (sum + up) >> 1).into();
            cx.change(&Bounds::new(middle(0), middle(1)).into(), &Mask::Any, &changer)
        })
}

fn line() -> Command {
    Command::named("//line", "region.line")
        .summary(
            "Draws a line from the cuboid's pos1 to its pos2, or through a convex hull's vertices.",
        )
        .edits()
        .example(&["//line -h glass 2"])
        .runs(
            (changer(), stroke()),
            |cx, (changer, Stroke { points, thickness, hollow, within })| {
                let check = || cx.progress.check().map_err(CommandError::from);
                let line = figure::line(points, thickness, hollow, check)?;
                cx.change(&line.into(), &within, &changer)
            },
        )
}

fn curve() -> Command {
    Command::named("//curve", "region.curve")
        .summary("Draws a smooth curve through a convex hull's vertices, in order.")
        .edits()
        .example(&["//convex -8,-55,-8 8,-50,-4 -6,-47,8 8,-55,8", "//curve glass 1"])
        .runs(
            (changer(), stroke()),
            |cx, (changer, Stroke { points, thickness, hollow, within })| {
                let check = || cx.progress.check().map_err(CommandError::from);
                let curve = figure::curve(&points, thickness, hollow, check)?;
                cx.change(&curve.into(), &within, &changer)
            },
        )
}

/// How a line or a curve is drawn.
struct Stroke {
    points: Vec<BlockPos>,
    thickness: f64,
    hollow: bool,
    /// The selection's shell, if one was asked for.
    within: Mask,
}

fn stroke() -> Args<Stroke> {
    let radius = kind::number(0.0..=f64::from(SHELL_LIMIT));
    let thickness = defaulted("thickness", radius, "0", "Its radius, which may be fractional");
    let args = (thickness, hollow_flag(), located(selection_name()), shell()).into_args();
    args.then(|cx, (thickness, hollow, (name, words), layers)| {
        let selections = &cx.session.selections;
        let points = selections.path(&name).map_err(|error| error.at(words))?;
        let within = match layers.are_given() {
            true => Mask::Within(layers.of(selections.finished(&name)?)?),
            false => Mask::Any,
        };
        Ok(Stroke { points, thickness, hollow, within })
    })
}

fn overlay() -> Command {
    Command::named("//overlay", "region.overlay")
        .summary("Places a block on the highest block of each column.")
        .edits()
        .example(&["//overlay 30%poppy,70%air"])
        .runs((changer(), selection()), |cx, (changer, selection)| {
            cx.edit(|edit| Ok(operations::overlay(edit, &selection, &changer)?))
        })
}

fn hollow() -> Command {
    let thickness = defaulted("thickness", lengths::thickness(), "1", "Of the shell that stays");
    let changer = defaulted("changer", kind::changer(), "air", "What to place inside");
    Command::named("//hollow", "region.hollow")
        .summary("Hollows out the objects in the selection.")
        .edits()
        .example(&["//hollow 2 glass"])
        .runs((thickness, changer, selection()), |cx, (thickness, changer, selection)| {
            cx.edit(|edit| Ok(operations::hollow(edit, &selection, thickness, &changer)?))
        })
}

fn naturalize() -> Command {
    Command::named("//naturalize", "region.naturalize")
        .summary("Sorts grass, dirt and stone: grass on top, three layers of dirt, then stone.")
        .edits()
        .example(&["//naturalize"])
        .runs(selection(), |cx, selection| {
            cx.edit(|edit| Ok(operations::naturalize(edit, &selection)?))
        })
}

fn smooth() -> Command {
    let ground = optional("mask", kind::mask(), GROUND);
    let ground = ground.then(|_, mask| Ok(mask.unwrap_or(Mask::Solid)));
    Command::named("//smooth", "region.smooth")
        .summary("Smooths the height of the ground.")
        .edits()
        .example(&["//outset -h 4", "//smooth 3 stone,grass_block"])
        .runs((iterations(), ground, selection()), |cx, (iterations, ground, selection)| {
            cx.edit(|edit| Ok(operations::smooth(edit, &selection, iterations, &ground)?))
        })
}

fn snow_smooth() -> Command {
    let about = "How many blocks of snow lie under the layers; if left out, 1";
    let snow_blocks = flag("-l", "blocks", kind::number(0..=LENGTH_LIMIT), about);
    let ground = flag("-m", "mask", kind::mask(), GROUND);
    Command::named("//snowsmooth", "region.snowsmooth")
        .summary("Smooths the height of the ground to an eighth of a block, with layers of snow.")
        .edits()
        .example(&["//outset 4", "//snowsmooth 3 -l 2"])
        .runs(
            (iterations(), snow_blocks, ground, selection()),
            |cx, (times, blocks, ground, selection)| {
                let (blocks, ground) = (blocks.unwrap_or(1), ground.unwrap_or(Mask::Solid));
                cx.edit(|edit| {
                    Ok(operations::snow_smooth(edit, &selection, times, blocks, &ground)?)
                })
            },
        )
}

const GROUND: &str = "The ground; if left out, all that is solid";

fn iterations() -> Args<u32> {
    defaulted("iterations", kind::number(1..=1000), "1", "How many times")
}
