//! Kinds of tree as they are typed.

use chunkwright_blocks::DataVersion;
use chunkwright_command::words::Word;
use chunkwright_terrain::planting::{TreeError, TreeMix};

use super::kind::{Hint, Kind, read_number};
use crate::error::Result;

/// A kind of tree, or a list with weights such as `70%spruce,30%pine`.
pub(crate) fn trees() -> Kind<TreeMix> {
    Kind::words(Hint::OneOf(TreeMix::names()), |words| read_mix(words.next_word(), words.version()))
}

/// A percentage of columns, for an argument that follows optional [`trees`].
///
/// A misspelt kind of tree is passed on to this argument, which reports it as such.
pub(crate) fn density() -> Kind<f64> {
    Kind::words(Hint::Number, |words| {
        let (word, version) = (words.next_word(), words.version());
        let number = word.split_at(word.text.trim_end_matches('%').len()).0;
        let previous = words.line().get(..word.start).and_then(|it| it.split_whitespace().last());
        let follows_trees = previous.is_some_and(|it| read_mix(Word::new(it), version).is_ok());
        if number.text.parse::<f64>().is_err() && !follows_trees {
            read_mix(word, version)?;
        }
        read_number(number, &(0.0..=100.0))
    })
}

fn read_mix(word: Word<'_>, version: DataVersion) -> Result<TreeMix> {
    let read_entry = |entry: Word<'_>| {
        let (weight, name) = match entry.split_once('%')? {
            Some((weight, name)) => (read_number(weight.trim(), &(0.0..=1e9))?, name.trim()),
            None => (1.0, entry.trim()),
        };
        let mix = TreeMix::named(name.text, version).map_err(|cause| {
            let error = name.error(cause.to_string());
            match cause {
                TreeError::Unknown(_) => error.suggest(name.text, TreeMix::names().iter().copied()),
                _ => error,
            }
        })?;
        Ok((weight, mix))
    };
    let entries: Vec<_> = word.split(',')?.into_iter().map(read_entry).collect::<Result<_>>()?;
    TreeMix::weighted(entries)
        .ok_or_else(|| word.error("a list needs a tree whose weight is above 0"))
}
