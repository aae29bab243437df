//! Commands that select a cuboid.

use chunkwright_geom::{BlockPos, Bounds, COORDINATE_LIMIT, ChunkPos};

use super::shared::{box_of, selection_name};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{flag, located, optional, required, switch};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group, Word};
use crate::place::{SPAN, within_limit};
use crate::selections::{Cuboid, Draft};
use crate::{Name, Reply, Wand};

pub(super) fn group() -> Group {
    Group { title: "Cuboids", commands: vec![pos(), hpos1(), hpos2(), chunk(), shoot(), grow()] }
}

fn pos() -> Command {
    let first = optional("pos1", kind::position(), "If left out, the block that you stand in");
    let rest = optional("pos2", kind::repeated(kind::position()), "One or more; likewise");
    let selector = flag("-s", "shape", super::selection::selector(), "First do `//sel <shape>`");
    Command::named("//pos", "selection.pos")
        .summary("Is `//pos1` and `//pos2` in one.")
        .example(&["//pos 0,-60,0 9,-51,9", "//pos -s sphere 0,-50,0 5,-50,0"])
        .runs((first, rest, selector, selection_name()), |cx, (first, rest, selector, name)| {
            let (here, selections) = (cx.session.place.position, &mut cx.session.selections);
            selections.selector = selector.unwrap_or(selections.selector);
            let mut reply = selections.click(name.clone(), Wand::POS1, first.unwrap_or(here))?;
            for pos in rest.unwrap_or(vec![here]) {
                reply = selections.click(name.clone(), Wand::POS2, pos)?;
            }
            Ok(reply)
        })
}

fn hpos1() -> Command {
    Command::named("//hpos1", "selection.hpos")
        .in_sandbox()
        .summary("Is `//pos1` on the block that you look at.")
        .example(&["//tp ~,~,~ 0 45", "//hpos1"])
        .runs(selection_name(), |cx, name| click_in_sight(cx, name, Wand::POS1))
}

fn hpos2() -> Command {
    Command::named("//hpos2", "selection.hpos")
        .in_sandbox()
        .summary("Is `//pos2` on the block that you look at.")
        .example(&["//tp ~,~,~ 90 20", "//hpos2"])
        .runs(selection_name(), |cx, name| click_in_sight(cx, name, Wand::POS2))
}

fn click_in_sight(cx: &mut Context<'_>, name: Name, wand: Wand) -> Result<Reply> {
    let seen = cx.block_in_sight()?;
    cx.session.selections.click(name, wand, seen)
}

fn chunk() -> Command {
    let place = Kind::word(Hint::Word, |word| match word.split(',')?[..] {
        [x, z] | [x, _, z] => {
            let read = |part| kind::read_number(part, &(-COORDINATE_LIMIT..=COORDINATE_LIMIT));
            Ok([read(x)?, read(z)?])
        }
        _ => Err(word.error("a chunk is named by `x,z` or `x,y,z`")),
    });
    let place = located(optional("x,z", place, "A block in it; if left out, the one you stand in"));
    let in_chunks = switch("-c", "`x,z` counts chunks, not blocks");
    let widen = switch("-s", "Select all the chunks that the selection's box reaches into");
    Command::named("//chunk", "selection.chunk")
        .summary("Selects a chunk, from the world's floor to its ceiling.")
        .example(&["//chunk -c -1,0", "//chunk -s"])
        .runs(
            (place, in_chunks, widen, selection_name()),
            |cx, ((place, words), in_chunks, widen, name)| {
                let [first, last] = match place {
                    _ if widen => {
                        let Bounds { min, max } = box_of(&cx.session.selections.finished(&name)?)?;
                        [min.chunk(), max.chunk()]
                    }
                    Some([x, z]) if in_chunks => [ChunkPos::new(x, z); 2],
                    Some([x, z]) => [BlockPos::new(x, 0, z).chunk(); 2],
                    None => [cx.session.place.position.chunk(); 2],
                };
                let bounds = first.bounds(cx.height()?).union(last.bounds(cx.height()?));
                within_limit(bounds.min).map_err(|error| error.at(words))?;
                Ok(cx.session.selections.put(name, Draft::of_bounds(bounds)))
            },
        )
}

fn shoot() -> Command {
    let distance = required("distance", kind::number(0.0..=f64::from(SPAN)), "How far, in blocks");
    Command::named("//cuboid shoot", "selection.pos")
        .summary("Selects from where you stand to a block along your view.")
        .example(&["//tp 0,-60,0 -45 -30", "//cuboid shoot 20"])
        .runs((distance, selection_name()), |cx, (distance, name)| {
            let place = &cx.session.place;
            let pos2 = within_limit(place.in_view([0.0, 0.0, distance]))?;
            let cuboid = Cuboid { pos1: Some(place.position), pos2: Some(pos2) };
            Ok(cx.session.selections.put(name, Draft::Cuboid(cuboid)))
        })
}

fn grow() -> Command {
    let sides =
        required("sides", Kind::words(Hint::Number, |words| read_sides(words.rest())), SIDES);
    Command::named("//cuboid grow", "selection.expand")
        .summary("Moves the cuboid's sides outward.")
        .example(&["//cuboid grow 2 -1 5 3"])
        .runs((sides, selection_name()), |cx, ((plus, minus), name)| {
            let selections = &mut cx.session.selections;
            let [pos1, pos2] = selections.corners(&name)?;
            let Bounds { min, max } = Bounds::new(pos1, pos2);
            let grown = Bounds::new(within_limit(min - minus)?, within_limit(max + plus)?);
            Ok(selections.put(name, Draft::of_bounds(grown)))
        })
}

const SIDES: &str = "`<+x> [-x] <+y> [-y] <+z> [-z]`: three numbers are the + sides, and six are \
    all sides. Otherwise a number with a minus sign is the - side of the axis before it";

/// How far the + sides and the - sides move.
fn read_sides(mut words: &[Word<'_>]) -> Result<(BlockPos, BlockPos)> {
    let wrong = || CommandError::new("these numbers do not say which sides to move").help(SIDES);
    let length = |word: &Word<'_>| kind::read_number(*word, &(-SPAN..=SPAN)).map(i32::abs);
    let signed = |word: &Word<'_>| word.text.starts_with('-');
    let all_six = words.len() == 6;
    let (mut plus, mut minus) = ([0; 3], [0; 3]);
    for axis in 0..3 {
        let word = words.split_off_first().filter(|word| all_six || !signed(word));
        plus[axis] = length(word.ok_or_else(wrong)?)?;
        if let Some(word) = words.first().filter(|word| all_six || signed(word)) {
            minus[axis] = length(word)?;
            words = &words[1..];
        }
    }
    if words.is_empty() { Ok((plus.into(), minus.into())) } else { Err(wrong()) }
}
