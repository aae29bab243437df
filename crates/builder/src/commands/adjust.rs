//! WorldEdit's commands that move a selection or its sides.

use std::ops::Range;

use chunkwright_geom::{Axis, BlockPos, Direction, Shape};

use super::shared::{selection_name, shell};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, defaulted, located, required, switch};
use crate::language::kind;
use crate::language::{Command, Group};
use crate::place::SPAN;
use crate::selections::{Draft, Sides};
use crate::{Name, Reply};

pub(super) fn group() -> Group {
    Group {
        title: "Adjusting a selection",
        commands: vec![shift(), expand(), expand_vert(), contract(), outset(), inset(), trim()],
    }
}

fn shift() -> Command {
    Command::named("//shift", "selection.shift")
        .summary("Moves a selection of any shape, and none of its blocks.")
        .example(&["//shift 5 north,up"])
        .runs((amount(), directions(), selection_name()), |cx, ((amount, words), ways, name)| {
            let step = |way: Direction| way.offset().to_array().map(|part| part * amount).into();
            let by = ways.into_iter().map(step).fold(BlockPos::default(), |sum, step| sum + step);
            cx.session.selections.alter(name, |it| it.shifted(by).map_err(|error| error.at(words)))
        })
}

fn expand() -> Command {
    Command::named("//expand", "selection.expand")
        .summary("Enlarges the selection in a direction.")
        .example(&["//expand 5 2 up"])
        .runs((pushes(), selection_name()), |cx, ((pushes, words), name)| {
            let add = |sides: Sides, (way, amount)| sides.and(way, amount);
            resize(cx, name, pushes.into_iter().fold(Sides::default(), add), words)
        })
}

fn expand_vert() -> Command {
    Command::named("//expand vert", "selection.expand")
        .summary("Makes the selection reach from the world's floor to its ceiling. An ellipsoid becomes a cylinder.")
        .example(&["//expand vert"])
        .runs(located(selection_name()), |cx, (name, words)| {
            let height = cx.height()?;
            cx.session.selections.alter(name, |it| it.as_column(height).map_err(|it| it.at(words)))
        })
}

fn contract() -> Command {
    Command::named("//contract", "selection.contract")
        .summary("Shrinks the selection in a direction: `up` lifts its floor.")
        .example(&["//contract 3 up"])
        .runs((pushes(), selection_name()), |cx, ((pushes, words), name)| {
            let add = |sides: Sides, (way, amount): Push| sides.and(way.opposite(), -amount);
            resize(cx, name, pushes.into_iter().fold(Sides::default(), add), words)
        })
}

fn outset() -> Command {
    Command::named("//outset", "selection.outset")
        .summary("Moves every side of the selection outward.")
        .example(&["//outset -h 3"])
        .runs((amount(), chosen_sides(), selection_name()), |cx, ((amount, words), ways, name)| {
            resize(cx, name, evenly(&ways, amount), words)
        })
}

fn inset() -> Command {
    Command::named("//inset", "selection.inset")
        .summary("Moves every side of the selection inward.")
        .example(&["//inset 1"])
        .runs((amount(), chosen_sides(), selection_name()), |cx, ((amount, words), ways, name)| {
            resize(cx, name, evenly(&ways, -amount), words)
        })
}

fn trim() -> Command {
    let mask = located(defaulted("mask", kind::mask(), "#existing", "The blocks to keep in it"));
    Command::named("//trim", "selection.trim")
        .in_sandbox()
        .summary("Selects the smallest cuboid around the selected blocks that match.")
        .example(&["//trim stone"])
        .runs((mask, selection_name(), shell()), |cx, ((mask, words), name, shell)| {
            let found = cx.filter(&shell.of(cx.session.selections.finished(&name)?)?, &mask)?;
            let bounds = found.mould.bounds();
            let bounds = bounds.ok_or(CommandError::new("no selected block matches").at(words))?;
            let reply = cx.session.selections.put(name, Draft::of_bounds(bounds));
            Ok(Reply { warnings: found.warnings, ..reply })
        })
}

fn resize(cx: &mut Context<'_>, name: Name, sides: Sides, words: Range<usize>) -> Result<Reply> {
    cx.session.selections.alter(name, |it| it.resized(sides).map_err(|error| error.at(words)))
}

fn evenly(ways: &[Direction], amount: i32) -> Sides {
    ways.iter().fold(Sides::default(), |sides, &way| sides.and(way, amount))
}

fn amount() -> Args<(i32, Range<usize>)> {
    located(required("amount", kind::number(-SPAN..=SPAN), "How many blocks"))
}

fn directions() -> Args<Vec<Direction>> {
    defaulted("direction", kind::directions(), "me", "One, or several with commas between")
}

/// A direction, and a distance that is not negative.
type Push = (Direction, i32);

/// `<amount> [reverse] [direction]`. A negative distance is one in the opposite direction.
fn pushes() -> Args<(Vec<Push>, Range<usize>)> {
    let reverse = defaulted("reverse", kind::number(-SPAN..=SPAN), "0", "How many the other way");
    (amount(), reverse, directions()).into_args().then(|_, ((amount, words), reverse, ways)| {
        let push = |way: Direction, by: i32| (if by < 0 { way.opposite() } else { way }, by.abs());
        let both = |way| [push(way, amount), push(way, -reverse)];
        Ok((ways.into_iter().flat_map(both).collect(), words))
    })
}

fn chosen_sides() -> Args<Vec<Direction>> {
    let flags = (switch("-h", "Only horizontally"), switch("-v", "Only vertically"));
    flags.into_args().then(|_, (horizontal, vertical)| {
        let chosen = |way: &Direction| if way.axis() == Axis::Y { !horizontal } else { !vertical };
        Ok(Direction::ALL.into_iter().filter(chosen).collect())
    })
}
