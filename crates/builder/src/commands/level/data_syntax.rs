//! The paths and values at the end of a `/data` command.
//!
//! They are read from the rest of the line as it was typed, because a quoted key or string follows
//! SNBT's rules and not those of a quoted word.

use chunkwright_command::words::Word;
use chunkwright_nbt::{SnbtError, Value, snbt};
use chunkwright_upkeep::level::{Change, NbtPath};

use crate::error::{CommandError, Result};
use crate::language::kind::{Hint, Kind, read_number};

const OPERATIONS: [&str; 5] = ["set", "merge", "append", "prepend", "insert"];

/// What `/data get` is asked for.
#[derive(Default)]
pub(super) struct Query {
    pub(super) path: NbtPath,
    /// The path as it was typed.
    pub(super) text: String,
    pub(super) scale: Option<f64>,
}

/// `<path> [<scale>]`.
pub(super) fn query() -> Kind<Query> {
    rest_of_line(|typed| {
        let (path, text, rest) = read_path(typed)?;
        let scale = (!rest.text.is_empty()).then(|| read_number(rest, &(-1e9..=1e9)));
        Ok(Query { path, text: text.into(), scale: scale.transpose()? })
    })
}

/// `{tags}`, to be merged into the root.
pub(super) fn merger() -> Kind<(NbtPath, Change)> {
    rest_of_line(|typed| Ok((NbtPath::default(), read_merger(typed)?)))
}

/// `<path>`, to be removed.
pub(super) fn removal() -> Kind<(NbtPath, Change)> {
    rest_of_line(|typed| match read_path(typed)? {
        (path, _, rest) if rest.text.is_empty() => Ok((path, Change::Remove)),
        (.., rest) => Err(rest.error(format!("`{}` is not expected here", rest.text))),
    })
}

/// `<path> <operation> value <nbt>`.
pub(super) fn modification() -> Kind<(NbtPath, Change)> {
    rest_of_line(|typed| {
        let (path, _, rest) = read_path(typed)?;
        let (operation, rest) = first_word(rest);
        let insert = |index, rest| Ok(Change::Insert(index, read_value(after_value(rest)?)?));
        let change: Result<_> = match &*operation.text.to_ascii_lowercase() {
            "set" => read_value(after_value(rest)?).map(Change::Set),
            "merge" => read_merger(after_value(rest)?),
            "append" => insert(-1, rest),
            "prepend" => insert(0, rest),
            "insert" => {
                let (index, rest) = first_word(rest);
                insert(read_number(index, &(i32::MIN..=i32::MAX))?, rest)
            }
            _ => Err(operation
                .error(format!("after the path comes one of: {}", OPERATIONS.join(", ")))
                .suggest(operation.text, OPERATIONS)),
        };
        Ok((path, change?))
    })
}

fn rest_of_line<T: Send + 'static>(read: fn(Word<'_>) -> Result<T>) -> Kind<T> {
    Kind::words(Hint::Text, move |words| read(words.rest_as_typed()))
}

/// The path at the start, its text, and what follows it.
fn read_path(typed: Word<'_>) -> Result<(NbtPath, &str, Word<'_>)> {
    let (path, length) = NbtPath::parse_prefix(typed.text).map_err(|it| located(typed, it))?;
    let (text, rest) = typed.split_at(length);
    Ok((path, text.text, rest.trim()))
}

fn first_word(typed: Word<'_>) -> (Word<'_>, Word<'_>) {
    let (word, rest) =
        typed.split_at(typed.text.find(char::is_whitespace).unwrap_or(typed.text.len()));
    (word, rest.trim())
}

/// What follows the word `value`. The game's other sources, `from` and `string`, are not supported.
fn after_value(typed: Word<'_>) -> Result<Word<'_>> {
    match first_word(typed) {
        (source, rest) if source.is("value") => Ok(rest),
        (source, _) => Err(source.error("`value` and the new value must follow here")),
    }
}

fn read_value(typed: Word<'_>) -> Result<Value> {
    snbt::parse(typed.text).map_err(|error| located(typed, error))
}

fn read_merger(typed: Word<'_>) -> Result<Change> {
    match read_value(typed)? {
        Value::Compound(tags) => Ok(Change::Merge(tags)),
        other => Err(typed.error(format!("only a compound can be merged, not {}", other.kind()))),
    }
}

fn located(typed: Word<'_>, error: SnbtError) -> CommandError {
    let rest = typed.split_at(error.offset).1;
    rest.split_at(rest.text.chars().next().map_or(0, char::len_utf8)).0.error(error.message)
}
