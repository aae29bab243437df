//! The kinds of value that an argument or flag can have.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chunkwright_blocks::BlockState;
pub use chunkwright_command::kind::{read_number, repeated};
pub use chunkwright_command::nested::read_command;
use chunkwright_command::{kind, nested};
use chunkwright_world::DimensionId;

use super::args::{Value, ready_and_checked};
pub(crate) use super::blocks::changer;
pub(crate) use super::direction::{direction, directions, offset};
pub use super::domain::{Domain, Hint};
pub use super::entities::{entity_filter, one_entity};
use super::grammar::Invocation;
pub use super::grammar::Kind;
pub use super::images::image;
pub use super::items::item;
pub(crate) use super::masks::{mask, mask_or_biomes};
pub use super::position::position;
pub(crate) use super::position::{column, feet_in, layer, point};
use crate::name::Name;

/// The game's own dimensions.
pub const DIMENSIONS: &[&str] = &["overworld", "nether", "end"];

/// A number in a range: whole, unless `T` is a float.
pub fn number<T>(range: RangeInclusive<T>) -> Kind<T>
where
    T: FromStr + PartialOrd + Display + Sync + Value,
{
    kind::number(range)
}

/// One of a few words, in any case.
pub fn keyword<T: Value + Copy + Sync>(choices: &'static [(&'static str, T)]) -> Kind<T> {
    kind::keyword(choices)
}

/// The id of a dimension, which the world need not have.
pub fn dimension() -> Kind<DimensionId> {
    Kind::word(Hint::OneOf(DIMENSIONS), |word| {
        word.text.parse::<DimensionId>().map_err(|error| word.error(error.to_string()))
    })
}

/// One block with its properties, and nothing else.
pub(crate) fn block() -> Kind<BlockState> {
    Kind::late(Hint::Custom(Domain::Blocks(&[])), |words| {
        let state = super::states::read_state(words.next_word(), words.version())?.state();
        Ok(ready_and_checked(state, vec![state.kind().name().to_owned()]))
    })
}

/// The name of a builder, or of something that a builder has made.
pub fn name() -> Kind<Name> {
    Kind::word(Hint::Word, |word| word.text.parse())
}

/// A player's name or UUID. The player need not be known.
pub fn player() -> Kind<String> {
    Kind::word(Hint::Custom(Domain::Player), |word| {
        let text = word.text;
        let is_name = (1..=16).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_graphic());
        let is_uuid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        if is_name || is_uuid {
            return Ok(text.to_owned());
        }
        Err(word.error(format!("`{text}` is not a player's name or UUID")))
    })
}

/// The rest of the line as it was typed, up to the length of a line of chat.
pub fn text() -> Kind<String> {
    kind::text(256)
}

/// The name of a selection, which need not exist yet.
pub(crate) fn selection_name() -> Kind<Name> {
    name_of(Domain::Selection)
}

/// A name that is completed with those of `domain`.
pub(crate) fn name_of(domain: Domain) -> Kind<Name> {
    Kind::word(Hint::Custom(domain), |word| word.text.parse())
}

/// `on` or `off`.
pub fn on_or_off() -> Kind<bool> {
    keyword(&[("on", true), ("off", false)]).completed_with(&["on", "off"])
}

/// The rest of the line, as a command of its own.
pub(crate) fn command() -> Kind<Invocation> {
    nested::command()
}
