//! The arguments of `/arena set`: a piece of an arena, and a value for it.

use chunkwright_builder::language::Word;
use chunkwright_builder::language::args::ready;
use chunkwright_builder::language::kind::{self, Domain, Hint, Kind};
use chunkwright_builder::{Names, within_limit};
use chunkwright_command::{CommandError, Result};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_parkour::{Heading, Piece, world_name};
use chunkwright_world::DimensionId;

use crate::kinds::{arenas_of, strings};

/// A new value for a piece of an arena.
#[derive(Clone, Debug)]
pub(crate) enum Setting {
    World(String),
    /// A position, and whether it was taken from the builder's place.
    Position(Piece, BlockPos, bool),
    Box(Bounds),
    Heading(Heading),
    Difficulty(String),
    Theme(String),
    Enabled(bool),
}

const BOX: &str = "box";
const HERE: &str = "here";

pub(crate) fn setting() -> Kind<Setting> {
    Kind::late(Hint::Custom(Domain::Extension(candidates)), |words| {
        let typed = words.next_word();
        if typed.is(BOX) {
            return Ok(Box::new(|cx| {
                let bounds = cx.session.selection()?.bounds();
                bounds.map(Setting::Box).ok_or(CommandError::new("the selection holds no blocks"))
            }));
        }
        let piece = Piece::named(typed.text).ok_or_else(|| {
            let names = Vec::from_iter(piece_names());
            typed
                .error(format!("`{}` is not one of: {}", typed.text, names.join(", ")))
                .suggest(typed.text, names)
        })?;
        let Some(value) = words.peek() else {
            return Err(words.end().error(format!("`{}` needs a value after it", typed.text)));
        };
        let setting = match piece {
            Piece::Start | Piece::CornerOne | Piece::CornerTwo if value.is(HERE) => {
                words.next_word();
                return Ok(Box::new(move |cx| {
                    let underfoot = within_limit(cx.session.place().position.offset(0, -1, 0))?;
                    Ok(Setting::Position(piece, underfoot, true))
                }));
            }
            Piece::Start | Piece::CornerOne | Piece::CornerTwo => {
                let position = kind::position().read(words)?;
                return Ok(Box::new(move |cx| Ok(Setting::Position(piece, position(cx)?, false))));
            }
            Piece::Heading if value.is(HERE) => {
                words.next_word();
                return Ok(Box::new(|cx| {
                    Ok(Setting::Heading(Heading::facing(cx.session.place().yaw)))
                }));
            }
            Piece::Enabled => {
                let flag = kind::keyword(&[("true", true), ("false", false)]).read(words)?;
                return Ok(Box::new(|cx| flag(cx).map(Setting::Enabled)));
            }
            Piece::Heading => Setting::Heading(
                value.text.parse().map_err(|error| CommandError::from(error).at(value.span()))?,
            ),
            Piece::World => Setting::World(read_world(value)?),
            Piece::Difficulty => Setting::Difficulty(value.text.into()),
            Piece::Theme => Setting::Theme(value.text.into()),
        };
        words.next_word();
        Ok(ready(setting))
    })
}

/// Parses an arena's world. The world need not exist, but a likely typo is refused, because
/// changing the world clears all of the arena's positions.
pub(crate) fn read_world(word: Word<'_>) -> Result<String> {
    let name = world_name(word.text);
    let is_id = name.contains(':') && name.parse::<DimensionId>().is_ok();
    if is_id || kind::DIMENSIONS.contains(&&*name) {
        return Ok(name);
    }
    Err(word
        .error(format!("`{}` is not a world", word.text))
        .suggest(word.text, kind::DIMENSIONS.iter().copied())
        .help("give overworld, nether, end or an id such as mymod:caves"))
}

/// The words that a setting can start with.
fn piece_names() -> impl Iterator<Item = &'static str> {
    Piece::ALL.into_iter().map(Piece::key).chain([BOX])
}

/// Tab completion: first the pieces, then the values of the chosen piece.
fn candidates(names: &Names, before: &[Word<'_>]) -> Vec<String> {
    let piece = match before {
        [] => return strings(piece_names()),
        [piece] => Piece::named(piece.text),
        _ => None,
    };
    match piece {
        Some(Piece::World) => strings(kind::DIMENSIONS),
        Some(Piece::Heading) => strings(["north", "east", "south", "west", HERE]),
        Some(Piece::Difficulty) => strings(arenas_of(names).config.difficulties.names()),
        Some(Piece::Theme) => strings(arenas_of(names).config.themes.names()),
        Some(Piece::Enabled) => strings(["true", "false"]),
        Some(Piece::Start | Piece::CornerOne | Piece::CornerTwo) => strings([HERE]),
        None => Vec::new(),
    }
}
