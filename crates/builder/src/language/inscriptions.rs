//! Blocks with text after a bar: `oak_sign|first|second`, `spawner|squid`, `player_head|name`.

use chunkwright_blocks::DataVersion;
use chunkwright_command::words::Word;
use chunkwright_convert::{Converter, Losses};
use chunkwright_edit::Block;
use chunkwright_nbt::compound;

use super::states::read_state;
use crate::error::Result;

const LINES: usize = 4;

/// The entries of a list. A sign's text is not syntax: it may hold any bracket, and ends only at a
/// comma after which an entry starts.
pub(super) fn entries(mut rest: Word<'_>) -> Result<Vec<Word<'_>>> {
    let mut entries = Vec::new();
    loop {
        let mut end = rest.find(|c| c == ',' || c == '|')?;
        if let Some(bar) = end.filter(|&index| rest.text[index..].starts_with('|')) {
            let mut commas = rest.text[bar..].match_indices(',').map(|(index, _)| bar + index);
            end = commas.find(|&index| starts_entry(&rest.text[index + 1..]));
        }
        let (entry, after) = rest.split_at(end.unwrap_or(rest.text.len()));
        entries.push(entry.trim());
        let Some(after) = after.strip_prefix(",") else { return Ok(entries) };
        rest = after;
    }
}

/// Whether an entry starts here. A number counts only as a weight or a count, so that `1,000` stays
/// text.
fn starts_entry(text: &str) -> bool {
    match text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.') {
        rest if rest.len() < text.len() => rest.starts_with(['%', '*']),
        _ => text.starts_with(|c: char| c.is_ascii_alphabetic() || "#*^".contains(c)),
    }
}

/// The block with its data, if `word` has a bar.
pub(super) fn read_inscribed(word: Word<'_>, version: DataVersion) -> Result<Option<Block>> {
    let Some(bar) = word.find(|c| c == '|')? else { return Ok(None) };
    let (name, rest) = word.split_at(bar);
    let (state, text) = (read_state(name, version)?.state(), rest.split_at(1).1);
    let from_oldest = |data| {
        let converter = Converter::new(DataVersion::OLDEST, version);
        converter.block_entity(state, data, &mut Losses::default())
    };
    let data = match state.kind().name() {
        "minecraft:spawner" => from_oldest(
            compound! { "SpawnData" => compound! { "id" => read_entity(text, version)? } },
        ),
        "minecraft:player_head" | "minecraft:player_wall_head" => {
            from_oldest(compound! { "Owner" => compound! { "Name" => read_player(text)? } })
        }
        _ => chunkwright_convert::sign(state, &read_lines(text)?, version),
    };
    let data = data.ok_or_else(|| {
        name.error(format!("`{}` is not a sign, a spawner or a player's head", name.text))
    })?;
    Ok(Some(Block { state, data: Some(data) }))
}

fn read_lines(text: Word<'_>) -> Result<Vec<&str>> {
    match text.text.match_indices('|').nth(LINES - 1) {
        Some((index, _)) => {
            Err(text.split_at(index).1.error(format!("a sign has only {LINES} lines")))
        }
        None => Ok(text.text.split('|').collect()),
    }
}

fn read_entity(word: Word<'_>, version: DataVersion) -> Result<&'static str> {
    let name = version.spell_entity(&word.text.to_ascii_lowercase());
    name.ok_or_else(|| word.error(format!("{version} has no entity `{}`", word.text)))
}

fn read_player(word: Word<'_>) -> Result<&str> {
    let is_name = (1..=16).contains(&word.text.len())
        && word.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let error = || word.error("a player's name is 1 to 16 letters, digits and `_`");
    is_name.then_some(word.text).ok_or_else(error)
}
