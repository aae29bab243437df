//! Masks as they are typed.

use chunkwright_blocks::{Biome, DataVersion};
use chunkwright_clip::Placement;
use chunkwright_command::kind::read_number;
use chunkwright_command::words::{MAX_DEPTH, Word};
use chunkwright_edit::{Mask, Neighbourhood};
use chunkwright_geom::Direction;
use chunkwright_geom::formula::Frame;

use super::args::{Late, ready, ready_and_checked};
use super::biomes::read_biomes;
use super::block_sources::BlockSource;
use super::calls::Call;
use super::domain::{Domain, Hint};
use super::formula::{COORDINATES, read_formula};
use super::grammar::Kind;
use super::mask_calls::read_mask_call;
use super::states::{
    check_holds_data, read_data, read_properties, read_state, read_tag, refuse_keyword, split_data,
};
use crate::Name;
use crate::error::{ErrorKind, Result};

pub(super) const KEYWORDS: &[&str] = &[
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
    "#dregion",
    "#clipboard",
    "#wall",
    "#liquid",
    "#angle[min][max][-o]",
    "#y[min][max]",
    "#near[mask][radius]",
    "#above[mask][layers]",
    "#below[mask][layers]",
    "~[mask][min][max]",
    "#simplex[scale][min][max]",
    "#perlin[scale][min][max]",
    "#voronoi[scale][min][max]",
];

/// The prefix operators, which apply to the list after them.
const OPERATORS: [(&str, Operator); 4] =
    [("!", Mask::Not), (">", Mask::Above), ("<", Mask::Below), ("~", Mask::Beside)];

type Operator = fn(Box<Mask>) -> Mask;

/// Which blocks to act on, in WorldEdit's notation.
pub(crate) fn mask() -> Kind<Mask> {
    Kind::late(Hint::Custom(Domain::Blocks(KEYWORDS)), |words| {
        read_mask(words.next_word(), words.version(), 0)
    })
}

/// A mask, or the bare names of biomes.
pub(crate) fn mask_or_biomes() -> Kind<Mask> {
    Kind::late(Hint::Custom(Domain::Biome), |words| {
        let (word, version) = (words.next_word(), words.version());
        // A name in a mod's namespace could be a block or a biome. It is read as a biome.
        match read_biomes(word, version) {
            Ok(biomes) => Ok(of_biomes(biomes)),
            Err(_) => read_mask(word, version, 0),
        }
    })
}

/// Space-separated lists, all of which must match. `depth` counts the masks that it lies in.
pub(super) fn read_mask(word: Word<'_>, version: DataVersion, depth: usize) -> Result<Late<Mask>> {
    let mut lists = word.split(' ')?;
    lists.retain(|list| !list.text.is_empty());
    if lists.is_empty() {
        return Err(word.error("the mask is empty"));
    }
    let masks = lists.into_iter().map(|list| read_list(list, version, depth));
    match masks.collect() {
        Ok(masks) => Ok(combine(masks, Mask::AllOf)),
        // The spaces may belong to a single expression.
        Err(error) if word.text.starts_with('=') => read_list(word, version, depth).or(Err(error)),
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
        match (Call::read(entry, KEYWORDS)?, split_data(entry)) {
            (Some(call), _) => masks.push(read_mask_call(&call, |inner| {
                check_depth(depth, inner)?;
                read_mask(unquoted(inner), version, depth + 1)
            })?),
            (None, (subject, Some(data))) => masks.push(read_with_data(subject, data, version)?),
            (None, (_, None)) => match read_entry(entry)? {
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
        if mark == "~" && list.text.starts_with('[') {
            return Ok(None);
        }
        check_depth(depth, word.split_at(mark.len()).0)?;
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

/// Refuses to go one level deeper than the limit, at `word`.
fn check_depth(depth: usize, word: Word<'_>) -> Result<()> {
    if depth == MAX_DEPTH {
        let message = format!("the limit is {MAX_DEPTH} levels of masks within masks");
        return Err(word.error(message).of_kind(ErrorKind::Limit));
    }
    Ok(())
}

/// A mask in brackets needs no quotes around its spaces, but may have them.
pub(super) fn unquoted(word: Word<'_>) -> Word<'_> {
    let inside = |quote| {
        let rest = word.strip_prefix(quote)?;
        Some(Word { text: rest.text.strip_suffix(quote)?, ..rest })
    };
    inside("\"").or_else(|| inside("'")).unwrap_or(word)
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
            "#dregion" | "#dsel" | "#dselection" => {
                return Ok(Some(Box::new(|cx| {
                    Ok(Mask::CurrentSelection(cx.session.selection().ok()))
                })));
            }
            "#clipboard" => {
                return Ok(Some(Box::new(|cx| {
                    Ok(Mask::Clip(Placement::in_place(cx.clip(&Name::current_clip())?.0)))
                })));
            }
            "#liquid" => Mask::Liquid,
            "#wall" => {
                let sides = Neighbourhood::Faces(&Direction::HORIZONTAL, 1..=4);
                Mask::AllOf(vec![Mask::Existing, Mask::Around(Mask::Air.into(), sides)])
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
