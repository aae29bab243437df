//! WorldEdit's directions: by the compass, or from the builder's view.

use chunkwright_command::words::Word;
use chunkwright_geom::{BlockPos, Direction};

use super::domain::Hint;
use super::grammar::Kind;
use super::position::Coordinates;
use crate::error::Result;
use crate::place::Place;

/// A view steeper than this many degrees is up or down.
const STEEP: f64 = 67.5;

const NAMES: [(&str, Heading); 11] = [
    ("north", Heading::Fixed(Direction::North)),
    ("south", Heading::Fixed(Direction::South)),
    ("east", Heading::Fixed(Direction::East)),
    ("west", Heading::Fixed(Direction::West)),
    ("up", Heading::Fixed(Direction::Up)),
    ("down", Heading::Fixed(Direction::Down)),
    ("me", Heading::Forward),
    ("forward", Heading::Forward),
    ("back", Heading::Back),
    ("left", Heading::Left),
    ("right", Heading::Right),
];

/// A direction, or the start of one. Its usual default is `me`.
pub(crate) fn direction() -> Kind<Direction> {
    Kind::late(Hint::Word, |words| {
        let heading = Heading::read(words.next_word())?;
        Ok(Box::new(move |cx| Ok(heading.seen_from(&cx.session.place))))
    })
}

/// Any number of [`direction`]s, with commas between.
pub(crate) fn directions() -> Kind<Vec<Direction>> {
    Kind::late(Hint::Word, |words| {
        let headings = words.next_word().split(',')?.into_iter().map(Heading::read);
        let headings = headings.collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |cx| {
            Ok(headings.iter().map(|heading| heading.seen_from(&cx.session.place)).collect())
        }))
    })
}

/// One step: a [`direction`], a diagonal such as `northeast` or `ne`, or `x,y,z`. A direction that
/// follows the view is diagonal when the view is.
pub(crate) fn offset() -> Kind<BlockPos> {
    Kind::late(Hint::Word, |words| {
        let word = words.next_word();
        if let Some(step) = diagonal(word) {
            return Ok(Box::new(move |_| Ok(step)));
        }
        if let parts @ [_, _, _] = &word.split(',')?[..] {
            let step = Coordinates::read(parts)?;
            return Ok(Box::new(move |cx| {
                let position = BlockPos::default();
                Ok(step.seen_from(&Place { position, ..cx.session.place.clone() }))
            }));
        }
        let heading = Heading::read(word)?;
        Ok(Box::new(move |cx| Ok(heading.step_from(&cx.session.place))))
    })
}

fn diagonal(word: Word<'_>) -> Option<BlockPos> {
    use Direction::{East, North, South, West};
    let is_named = |(a, b): &(Direction, Direction)| {
        let (a, b) = (a.name(), b.name());
        word.is(&format!("{a}{b}")) || word.is(&format!("{}{}", &a[..1], &b[..1]))
    };
    let pairs = [(North, East), (North, West), (South, East), (South, West)];
    pairs.into_iter().find(is_named).map(|(a, b)| a.offset() + b.offset())
}

/// A direction as it was typed.
#[derive(Clone, Copy)]
enum Heading {
    Fixed(Direction),
    Forward,
    Back,
    Left,
    Right,
}

impl Heading {
    fn read(word: Word<'_>) -> Result<Self> {
        let typed = word.text.to_ascii_lowercase();
        let found = NAMES.iter().find(|(name, _)| !typed.is_empty() && name.starts_with(&typed));
        found.map(|&(_, heading)| heading).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name);
            word.error(format!("`{}` is not a direction", word.text))
                .suggest(word.text, names)
                .help(format!("the directions are {}", names.join(", ")))
        })
    }

    /// The offset of one step in this direction, with the view rounded to the nearest of eight
    /// compass points.
    fn step_from(self, place: &Place) -> BlockPos {
        let eighths = (place.yaw / 45.0 + 0.5).floor();
        let [a, b] = [(eighths / 2.0).floor(), (eighths / 2.0).ceil()]
            .map(|quarters| self.facing(quarters, place.pitch).offset());
        if a == b { a } else { a + b }
    }

    fn seen_from(self, place: &Place) -> Direction {
        self.facing((place.yaw / 90.0 + 0.5).floor(), place.pitch)
    }

    /// The direction for a builder who has turned `quarters` quarter turns clockwise from south.
    fn facing(self, quarters: f64, pitch: f64) -> Direction {
        // South is two quarter turns from north.
        let quarters = (quarters + 2.0).rem_euclid(4.0);
        let level = Direction::HORIZONTAL[quarters as usize];
        let forward = match pitch {
            pitch if pitch > STEEP => Direction::Down,
            pitch if pitch < -STEEP => Direction::Up,
            _ => level,
        };
        match self {
            Self::Fixed(direction) => direction,
            Self::Forward => forward,
            Self::Back => forward.opposite(),
            Self::Left => level.clockwise().opposite(),
            Self::Right => level.clockwise(),
        }
    }
}
