//! Positions: plain, from the builder with `~`, or along the builder's view with `^`.

use chunkwright_command::kind::Words;
use chunkwright_command::words::Word;
use chunkwright_geom::{BlockPos, COORDINATE_LIMIT};

use super::command::EditorLanguage;
use super::domain::{Domain, Hint};
use super::grammar::Kind;
use crate::error::{CommandError, Result};
use crate::place::{Place, past_limit, within_limit};

/// What a coordinate counts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    World,
    Builder,
    View,
}

/// Three coordinates as they were typed.
#[derive(Clone, Copy)]
pub(super) struct Coordinates([(Base, f64); 3]);

/// `x,y,z` or `x y z`. Decimals are floored.
pub fn position() -> Kind<BlockPos> {
    Kind::late(Hint::Custom(Domain::Position), |words| {
        let typed = Coordinates::read(&three_parts(words)?)?;
        Ok(Box::new(move |cx| within_limit(typed.seen_from(&cx.session.place))))
    })
}

/// The `x,z` of a column, which may count from the builder with `~`. Of `x,y,z` the y is ignored.
pub(crate) fn column() -> Kind<[i32; 2]> {
    Kind::late(Hint::Word, |words| {
        let word = words.next_word();
        let ([x, z] | [x, _, z]) = word.split(',')?[..] else {
            return Err(word.error(format!("`{}` is not a column", word.text)).help("write `x,z`"));
        };
        let typed = Coordinates([along_axis(x)?, (Base::World, 0.0), along_axis(z)?]);
        Ok(Box::new(move |cx| {
            within_limit(typed.seen_from(&cx.session.place)).map(|it| [it.x, it.z])
        }))
    })
}

/// A y, which may count from the builder with `~`.
pub(crate) fn layer() -> Kind<i32> {
    Kind::late(Hint::Number, |words| {
        let zero = (Base::World, 0.0);
        let typed = Coordinates([zero, along_axis(words.next_word())?, zero]);
        Ok(Box::new(move |cx| within_limit(typed.seen_from(&cx.session.place)).map(|it| it.y)))
    })
}

/// A coordinate that does not follow the view.
fn along_axis(word: Word<'_>) -> Result<(Base, f64)> {
    match coordinate(word)? {
        (Base::View, _) => Err(word.error("`^` is only for a position of three coordinates")),
        typed => Ok(typed),
    }
}

/// A [`position`] that keeps its decimals, for an entity. As in the game, a whole x or z means the
/// middle of that block. `~` counts from the middle of the bottom of the builder's block.
pub(crate) fn point() -> Kind<[f64; 3]> {
    Kind::late(Hint::Custom(Domain::Position), |words| {
        let parts = three_parts(words)?;
        let typed @ Coordinates(numbers) = Coordinates::read(&parts)?;
        let has_decimals = [0, 1, 2].map(|axis| parts[axis].text.contains('.'));
        Ok(Box::new(move |cx| {
            let place = &cx.session.place;
            let [start, block] = [place.position, typed.seen_from(place)].map(feet_in);
            let point = [0, 1, 2].map(|axis| match numbers[axis] {
                _ if numbers[0].0 == Base::View || !has_decimals[axis] => block[axis],
                (Base::Builder, offset) => start[axis] + offset,
                (_, exact) => exact,
            });
            within_limit(BlockPos::containing(point)).map(|_| point)
        }))
    })
}

/// The point at which an entity stands in the middle of a block.
pub(crate) fn feet_in(block: BlockPos) -> [f64; 3] {
    [f64::from(block.x) + 0.5, f64::from(block.y), f64::from(block.z) + 0.5]
}

/// Takes words until they hold three coordinates.
fn three_parts<'a>(words: &mut Words<'a, EditorLanguage>) -> Result<Vec<Word<'a>>> {
    let mut parts = Vec::new();
    while parts.len() < 3 && !words.is_empty() {
        parts.extend(words.next_word().split(',')?);
        // The comma may have a space after it.
        parts.pop_if(|part| part.text.is_empty());
    }
    Ok(parts)
}

impl Coordinates {
    pub(super) fn read(parts: &[Word<'_>]) -> Result<Self> {
        let read = parts.iter().copied().map(coordinate).collect::<Result<Vec<_>>>()?;
        let read = <[_; 3]>::try_from(read).map_err(|read| {
            CommandError::new(format!("a position has 3 coordinates, not {}", read.len()))
                .help("write `x,y,z` or `x y z`")
        })?;
        // The game puts a `^` before each, and WorldEdit only before the first.
        let misfit = if read[0].0 == Base::View { Base::Builder } else { Base::View };
        match read.iter().position(|&(base, _)| base == misfit) {
            Some(index) => Err(parts[index]
                .error("`^` is for all three coordinates or none")
                .help("write `^left,^up,^ahead`")),
            None => Ok(Self(read)),
        }
    }

    pub(super) fn seen_from(self, place: &Place) -> BlockPos {
        let Self(parts) = self;
        if parts[0].0 == Base::View {
            return place.in_view(parts.map(|(_, blocks)| blocks));
        }
        let here = place.position.to_array();
        let start = |axis: usize| if parts[axis].0 == Base::Builder { here[axis] } else { 0 };
        [0, 1, 2].map(|axis| start(axis) + parts[axis].1.floor() as i32).into()
    }
}

pub(super) fn coordinate(word: Word<'_>) -> Result<(Base, f64)> {
    let marked = |(mark, base)| Some((base, word.strip_prefix(mark)?));
    let marks = [("~", Base::Builder), ("^", Base::View)];
    let (base, digits) = marks.into_iter().find_map(marked).unwrap_or((Base::World, word));
    let number = match digits.text {
        "" if base != Base::World => Some(0.0),
        text => text.parse::<f64>().ok().filter(|number| !number.is_nan()),
    };
    let number =
        number.ok_or_else(|| word.error(format!("`{}` is not a coordinate", word.text)))?;
    // An offset may lead from one edge of the world to the other.
    let reach = f64::from(COORDINATE_LIMIT) * if base == Base::World { 1.0 } else { 2.0 };
    if number.floor().abs() > reach {
        return Err(past_limit(word.text).at(word.span()));
    }
    Ok((base, number))
}
