//! Block states, properties and tags, as changers and masks both spell them.

use chunkwright_blocks::{BlockKind, BlockState, DataVersion, PartialState, Tag};
use chunkwright_command::words::Word;
use chunkwright_nbt::{Compound, Value, snbt};

use super::calls::starts;
use crate::error::{CommandError, Result};

pub(super) fn read_state(word: Word<'_>, version: DataVersion) -> Result<PartialState> {
    version.release().parse(word.text).map_err(|error| {
        let span = word.start + error.range.start..word.start + error.range.end;
        suggest_tag(CommandError::new(error.to_string()).at(span), word.text)
    })
}

/// A block with none of its properties specified, if the version has it.
pub(super) fn any_state(kind: BlockKind, version: DataVersion) -> Option<PartialState> {
    let release = version.release();
    let block = release.parse(release.write(kind.default_state())?.name).ok()?;
    (block.state().kind() == kind).then_some(block)
}

pub(super) fn split_data(word: Word<'_>) -> (Word<'_>, Option<Word<'_>>) {
    let parts = word.text.find('{').map(|index| word.split_at(index));
    parts.map_or((word, None), |(state, data)| (state, Some(data)))
}

/// A compound in SNBT. `owner` is the word for what it describes, such as `block`.
pub(crate) fn read_data(word: Word<'_>, owner: &str) -> Result<Compound> {
    match snbt::parse(word.text) {
        Ok(Value::Compound(data)) => Ok(data),
        Ok(_) => Err(word.error(format!("{owner} data is written `{{key:value}}`"))),
        Err(error) => {
            let offset = word.start + error.offset;
            Err(CommandError::new(format!("wrong {owner} data: {error}")).at(offset..offset))
        }
    }
}

/// Refuses the `data` that was typed after the `name` of a block that has no block entity.
pub(super) fn check_holds_data(
    state: BlockState,
    name: Word<'_>,
    data: Word<'_>,
    version: DataVersion,
) -> Result<()> {
    if state.is_vanilla() && version.release().block_entity(state).is_none() {
        return Err(data.error(format!("`{}` has no block entity to hold data", name.text)));
    }
    Ok(())
}

pub(super) fn read_tag(word: Word<'_>) -> Result<Tag> {
    Tag::named(&word.text.to_ascii_lowercase()).ok_or_else(|| {
        word.error(format!("there is no block tag `{}`", word.text))
            .suggest(word.text, Tag::names())
    })
}

/// `[key=value,...]`, for any block. They are not checked further, since they may be a mod's.
pub(super) fn read_properties(word: Word<'_>) -> Result<Vec<(String, String)>> {
    let is_name = |part: Word<'_>| {
        !part.text.is_empty() && part.text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let pair = |item: Word<'_>| match item.split_once('=')? {
        Some((key, value)) if is_name(key) && is_name(value) => {
            Ok((key.text.to_ascii_lowercase(), value.text.to_ascii_lowercase()))
        }
        _ => Err(item.error(format!("expected `key=value`, not `{}`", item.text))),
    };
    let list = word.bracketed("").ok_or_else(|| word.error("expected `[key=value]`"))?;
    list.split(',')?.into_iter().map(pair).collect()
}

pub(super) fn refuse_keyword(word: Word<'_>, what: &str, keywords: &[&str]) -> Result<()> {
    if !word.text.starts_with('#') {
        return Ok(());
    }
    let error = word.error(format!("`{}` is not a {what}", word.text));
    let error = suggest_tag(error, &word.text[1..]);
    Err(error.suggest(word.text.split('[').next().unwrap_or_default(), starts(keywords)))
}

/// Adds help on how to write the tag of this name, if there is such a tag.
fn suggest_tag(error: CommandError, name: &str) -> CommandError {
    let name = name.to_ascii_lowercase();
    match Tag::named(&name) {
        Some(_) => error.help(format!("for the blocks of that tag, write `##{name}`")),
        None => error,
    }
}
