//! Masks as they are typed.

use chunkwright_blocks::{Biome, DataVersion};
use chunkwright_command::kind::read_number;
use chunkwright_command::words::{MAX_DEPTH, Word};
use chunkwright_edit::Mask;
use chunkwright_geom::formula::Frame;

use super::args::{Late, ready, ready_and_checked};
use super::biomes::read_biomes;
use super::block_sources::BlockSource;
use super::domain::{Domain, Hint};
use super::formula::{COORDINATES, read_formula};
use super::grammar::Kind;
use super::states::{
    check_holds_data, read_data, read_properties, read_state, read_tag, refuse_keyword, split_data,
};
use crate::Name;
use crate::error::{ErrorKind, Result};

const KEYWORDS: &[&str] = &[
    "#existing",
    "#air",
    "#solid",
    "#fullcube",
    "#surface",
    "#exposed",
    "#region",
    "#sel",
    "#selection",
    "#sel[",
];

/// The prefix operators, which apply to the list after them.
const OPERATORS: [(&str, Operator); 4] =
    [("!", Mask::Not), (">", Mask::Above), ("<", Mask::Below), ("~", Mask::Beside)];

type Operator = fn(Box<Mask>) -> Mask;

/// Which blocks to act on, in WorldEdit's notation.
pub(crate) fn mask() -> Kind<Mask> {
    Kind::late(Hint::Custom(Domain::Blocks(KEYWORDS)), |words| {
        read_mask(words.next_word(), words.version())
    })
}

/// A mask, or the bare names of biomes.
pub(crate) fn mask_or_biomes() -> Kind<Mask> {
    Kind::late(Hint::Custom(Domain::Biome), |words| {
        let (word, version) = (words.next_word(), words.version());
        // A name in a mod's namespace could be a block or a biome. It is read as a biome.
        match read_biomes(word, version) {
            Ok(biomes) => Ok(of_biomes(biomes)),
            Err(_) => read_mask(word, version),
        }
    })
}

/// Space-separated lists, all of which must match.
fn read_mask(word: Word<'_>, version: DataVersion) -> Result<Late<Mask>> {
    let mut lists = word.split(' ')?;
    lists.retain(|list| !list.text.is_empty());
    if lists.is_empty() {
        return Err(word.error("the mask is empty"));
    }
    let masks = lists.into_iter().map(|list| read_list(list, version, 0));
    match masks.collect() {
        Ok(masks) => Ok(combine(masks, Mask::AllOf)),
        // The spaces may belong to a single expression.
        Err(error) if word.text.starts_with('=') => read_list(word, version, 0).or(Err(error)),
        Err(error) => Err(error),
    }
}

/// Comma-separated entries, any of which may match.
fn read_list(mut rest: Word<'_>, version: DataVersion, depth: usize) -> Result<Late<Mask>> {
    let (mut masks, mut blocks) = (Vec::new(), Vec::new());
    loop {
        if let Some(mask) = read_rest(rest, version, depth)? {
            masks.push(mask);
            break;
        }
        let (entry, after) = rest.split_once(',')?.map_or((rest, None), |(a, b)| (a, Some(b)));
        match split_data(entry) {
            (subject, Some(data)) => masks.push(read_with_data(subject, data, version)?),
            (_, None) => match read_entry(entry)? {
                Some(mask) => masks.push(mask),
                None => blocks.push(read_state(entry, version)?),
            },
        }
        let Some(after) = after else { break };
        rest = after;
    }
    if !blocks.is_empty() {
        let names = Vec::from_iter(blocks.iter().map(|it| it.state().kind().name().to_owned()));
        masks.insert(0, ready_and_checked(Mask::Blocks(blocks), names));
    }
    Ok(combine(masks, Mask::AnyOf))
}

/// An entry that is followed by a pattern for its block entity, or such a pattern alone.
fn read_with_data(subject: Word<'_>, data: Word<'_>, version: DataVersion) -> Result<Late<Mask>> {
    let blocks = if subject.text.is_empty() {
        ready(Mask::Any)
    } else if let Some(mask) = read_entry(subject)? {
        mask
    } else {
        let block = read_state(subject, version)?;
        check_holds_data(block.state(), subject, data, version)?;
        let name = block.state().kind().name().to_owned();
        ready_and_checked(Mask::Blocks(vec![block]), vec![name])
    };
    let pattern = ready(Mask::Data(read_data(data, "block")?, version));
    Ok(combine(vec![blocks, pattern], Mask::AllOf))
}

/// The mask, if `word` starts with an operator that applies to the whole rest of the list.
fn read_rest(word: Word<'_>, version: DataVersion, depth: usize) -> Result<Option<Late<Mask>>> {
    for (mark, operator) in OPERATORS {
        let Some(list) = word.strip_prefix(mark) else { continue };
        if depth == MAX_DEPTH {
            let message = format!("the limit is {MAX_DEPTH} levels of masks within masks");
            return Err(word.split_at(mark.len()).0.error(message).of_kind(ErrorKind::Limit));
        }
        let inner = match list.text.is_empty() && mark != "!" {
            true => ready(Mask::Existing),
            false => read_list(list, version, depth + 1)?,
        };
        return Ok(Some(Box::new(move |cx| Ok(operator(inner(cx)?.into())))));
    }
    let formula = word.strip_prefix("=").map(|text| read_formula(text, COORDINATES)).transpose()?;
    let biomes = word.strip_prefix("$").map(|list| read_biomes(list, version)).transpose()?;
    let formula = formula.map(|formula| Mask::Formula(formula, Frame::RAW));
    Ok(formula.map(ready).or(biomes.map(of_biomes)))
}

fn of_biomes(biomes: Vec<Biome>) -> Late<Mask> {
    let names = biomes.iter().map(Biome::to_string).collect();
    ready_and_checked(Mask::Biomes(biomes), names)
}

/// The mask, or `None` if `word` must be read as a block.
fn read_entry(word: Word<'_>) -> Result<Option<Late<Mask>>> {
    let mask = if let Some(name) = word.strip_prefix("##") {
        Mask::Tag(read_tag(name)?)
    } else if let Some(percent) = word.strip_prefix("%") {
        Mask::Chance(read_number::<f64>(percent, &(0.0..=100.0))? / 100.0)
    } else if let Some(list) = word.strip_prefix("^") {
        let strict = list.strip_prefix("=");
        let property = |(key, value)| Mask::Property { key, value, or_absent: strict.is_none() };
        Mask::AllOf(read_properties(strict.unwrap_or(list))?.into_iter().map(property).collect())
    } else if let Some(block_source) = BlockSource::read(word)? {
        return Ok(Some(Box::new(move |cx| Ok(Mask::Blocks(vec![block_source.kind(cx)?])))));
    } else if let Some(name) = word.bracketed("#sel") {
        let parsed: Result<Name> = name.text.parse();
        return Ok(Some(within(Some(parsed.map_err(|error| error.at(name.span()))?), name)));
    } else {
        match word.text.to_ascii_lowercase().as_str() {
            "#existing" => Mask::Existing,
            "#air" => Mask::Air,
            "#solid" => Mask::Solid,
            "#fullcube" => Mask::FullCube,
            "#surface" | "#exposed" => Mask::Surface,
            "#region" | "#sel" | "#selection" => return Ok(Some(within(None, word))),
            "#dregion" | "#dsel" | "#dselection" | "#clipboard" => {
                let message = format!("`{}` is a WorldEdit mask that Chunkwright lacks", word.text);
                return Err(word.error(message));
            }
            _ => return refuse_keyword(word, "mask", KEYWORDS).map(|()| None),
        }
    };
    Ok(Some(ready(mask)))
}

/// The blocks of a selection, as it is when the command runs.
fn within(name: Option<Name>, word: Word<'_>) -> Late<Mask> {
    let span = word.span();
    Box::new(move |cx| {
        let selections = &cx.session.selections;
        let selection = selections.finished(name.as_ref().unwrap_or(&selections.current));
        selection.map(Mask::Within).map_err(|error| error.at(span))
    })
}

fn combine(masks: Vec<Late<Mask>>, several: fn(Vec<Mask>) -> Mask) -> Late<Mask> {
    Box::new(move |cx| {
        let masks: Vec<_> = masks.into_iter().map(|mask| mask(cx)).collect::<Result<_>>()?;
        Ok(<[Mask; 1]>::try_from(masks).map_or_else(several, |[only]| only))
    })
}
