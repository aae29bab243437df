//! Changers as they are typed.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chunkwright_blocks::{BlockState, DataVersion, PartialState};
use chunkwright_command::kind::read_number;
use chunkwright_command::words::Word;
use chunkwright_edit::{
    Amendment, Block, Changer, ClipPattern, RandomList, RandomStates, Repeating, WeightedList,
};
use chunkwright_geom::BlockPos;

use super::block_sources::BlockSource;
use super::calls::Call;
use super::changer_calls::{read_blend, read_changer_call, read_shade};
use super::domain::{Domain, Hint};
use super::grammar::Kind;
use super::inscriptions::{entries, read_inscribed};
use super::states::{
    any_state, check_holds_data, read_data, read_properties, read_state, read_tag, refuse_keyword,
    split_data,
};
use crate::Name;
use crate::context::Context;
use crate::error::Result;
use crate::place::SPAN;

pub(super) const CHANGER_KEYWORDS: &[&str] = &[
    "#clipboard",
    "#repeat[",
    "#simplex[scale][list]",
    "#perlin[scale][list]",
    "#voronoi[scale][list]",
    "#gradient[list][axis][blur]",
    "#blend[from][to][count]",
    "#color[red][green][blue]",
    "#darken",
    "#lighten",
    "#mask[mask][then][else]",
];

/// What to place, in WorldEdit's notation for patterns.
pub(crate) fn changer() -> Kind<Changer> {
    Kind::late(Hint::Custom(Domain::Blocks(CHANGER_KEYWORDS)), |words| {
        let (word, version) = (words.next_word(), words.version());
        read_changer(word, version, None)?;
        // It is parsed again when the command runs, since `hand` and `pos1` need the session.
        let (text, start) = (word.text.to_owned(), word.start);
        Ok(Box::new(move |cx| {
            let mut changer = read_changer(Word { start, ..Word::new(&text) }, version, Some(cx))?;
            let mut clip = None;
            for pattern in changer.clip_patterns() {
                let known = clip.take().map_or_else(|| cx.clip(&Name::current_clip()), Ok)?;
                pattern.fill(clip.insert(known).0.clone(), cx.editor.world().version())?;
            }
            Ok(changer)
        }))
    })
}

/// Without a context it only checks the syntax.
fn read_changer(word: Word<'_>, version: DataVersion, cx: Option<&Context<'_>>) -> Result<Changer> {
    let list = read_list(word, ('%', 0.0..=1e9), version, cx, read_entry)?;
    let changer = if list.iter().any(|(weight, _)| weight.is_some()) {
        let weighted = list.into_iter().map(|(weight, entry)| (weight.unwrap_or(1.0), entry));
        WeightedList::new(weighted.collect()).map(Changer::Weighted)
    } else {
        let mut entries: Vec<_> = list.into_iter().map(|(_, entry)| entry).collect();
        if entries.len() == 1 {
            entries.pop()
        } else {
            RandomList::new(entries).map(Changer::Random)
        }
    };
    changer.ok_or_else(|| word.error("a list needs a block whose weight is above 0"))
}

/// Reads one entry of a list.
type ReadEntry = fn(Word<'_>, DataVersion, Option<&Context<'_>>) -> Result<Changer>;

/// A comma-separated list. Each entry may start with a number in `range`, followed by `mark`. A
/// `#blend` stands for its blocks, each with that number.
fn read_list<N: FromStr + PartialOrd + Display + Copy>(
    word: Word<'_>,
    (mark, range): (char, RangeInclusive<N>),
    version: DataVersion,
    cx: Option<&Context<'_>>,
    read_entry: ReadEntry,
) -> Result<Vec<(Option<N>, Changer)>> {
    let mut list = Vec::new();
    for item in entries(word)? {
        let (amount, rest) = item.split_at(item.find(|c| c == mark || c == '|')?.unwrap_or(0));
        // `*log`, `##*logs` and `^*log` have no count.
        let has_amount = mark != '*' || !matches!(amount.text.trim_start_matches('^'), "" | "##");
        let (amount, entry) = match rest.strip_prefix(&mark.to_string()) {
            Some(entry) if has_amount => (Some(read_number(amount.trim(), &range)?), entry.trim()),
            _ => (None, item),
        };
        let Some(blend) = Call::read(entry, CHANGER_KEYWORDS)?.filter(|it| it.name() == "#blend")
        else {
            list.push((amount, read_entry(entry, version, cx)?));
            continue;
        };
        let blocks = read_blend(&blend, version, cx)?;
        for spelt in blocks.into_iter().filter_map(|block| version.release().write(block)) {
            list.push((amount, read_entry(Word::new(&spelt.to_string()), version, cx)?));
        }
    }
    Ok(list)
}

/// One entry of a list of changers.
fn read_entry(word: Word<'_>, version: DataVersion, cx: Option<&Context<'_>>) -> Result<Changer> {
    if let Some(block_source) = BlockSource::read(word)? {
        let changer = cx.map_or(Ok(BlockState::AIR.into()), |cx| block_source.changer(cx));
        return changer.map_err(|error| error.at(word.span()));
    }
    if let Some(list) = word.bracketed("#repeat") {
        return read_repeating(list, version, cx, read_entry);
    }
    if let Some(call) = Call::read(word, CHANGER_KEYWORDS)? {
        return read_changer_call(&call, version, cx, |inner| read_changer(inner, version, cx));
    }
    if let Some(changer) = read_shade(word, version, cx) {
        return Ok(changer);
    }
    if let Some(name) = word.strip_prefix("##") {
        return match name.strip_prefix("*") {
            Some(name) => read_members(name, version, |blocks| {
                let kinds = blocks.iter().map(|block| block.state().kind());
                RandomStates::new(kinds, version.release()).map(Changer::RandomState)
            }),
            None => read_members(name, version, |blocks| any_of(blocks, Changer::from)),
        };
    }
    if let Some(name) = word.strip_prefix("*") {
        let block = read_checked(name, version, cx)?.state();
        if name.text.contains('[') {
            return Err(name.error("`*` draws every property, so none can be given"));
        }
        let states = RandomStates::new([block.kind()], version.release());
        return Ok(states.map_or(block.into(), Changer::RandomState));
    }
    if word.text.starts_with('^') {
        return read_amended(word, version, cx);
    }
    // `split_once` is not used, because it would treat brackets in a sign's text as syntax.
    let (name, offset) = word.split_at(word.text.find('@').unwrap_or(word.text.len()));
    if name.is("#clipboard") || name.is("#copy") {
        let offset = offset.strip_prefix("@").map(read_offset).transpose()?.unwrap_or_default();
        return Ok(Changer::Clip(ClipPattern::new(offset)));
    }
    refuse_keyword(word, "changer", CHANGER_KEYWORDS)?;
    read_inscribed(word, version)?
        .map_or_else(|| read_block(word, version, cx), |block| Ok(Changer::Simple(block)))
}

/// An entry after a `^`, which keeps as much of the old block as it can.
fn read_amended(word: Word<'_>, version: DataVersion, cx: Option<&Context<'_>>) -> Result<Changer> {
    let (_, word) = word.split_at(word.text.len() - word.text.trim_start_matches('^').len());
    let of_kind = |block, data| Changer::Amended(Amendment::Kind(block, data));
    if word.text.starts_with('[') {
        return Ok(Changer::Amended(Amendment::Properties(read_properties(word)?)));
    }
    if let Some((block_source, cx)) = BlockSource::read(word)?.zip(cx) {
        return Ok(of_kind(block_source.kind(cx).map_err(|error| error.at(word.span()))?, None));
    }
    if let Some(list) = word.bracketed("#repeat") {
        return read_repeating(list, version, cx, read_amended);
    }
    if let Some(name) = word.strip_prefix("##").filter(|name| !name.text.starts_with('*')) {
        return read_members(name, version, |blocks| any_of(blocks, |block| of_kind(block, None)));
    }
    // Only a block given by name can have properties and data.
    let (name, _) = word.split_at(word.text.find(['{', '|']).unwrap_or(word.text.len()));
    Ok(match (read_entry(word, version, cx)?, read_state(name, version)) {
        (Changer::Simple(Block { data, .. }), Ok(block)) => of_kind(block, data),
        (_, Ok(block)) => of_kind(block, None),
        (changer, Err(_)) => Changer::Amended(Amendment::Pattern(changer.into())),
    })
}

fn read_repeating(
    list: Word<'_>,
    version: DataVersion,
    cx: Option<&Context<'_>>,
    read_entry: ReadEntry,
) -> Result<Changer> {
    let runs = read_list(list, ('*', 1..=u32::MAX), version, cx, read_entry)?;
    let runs = runs.into_iter().map(|(count, entry)| (count.unwrap_or(1), entry));
    let changer = Repeating::new(runs.collect()).map(Changer::Repeating);
    changer.ok_or_else(|| list.error("a list needs a block"))
}

/// The changer that `make` gives for those blocks of a tag that the version has.
fn read_members(
    name: Word<'_>,
    version: DataVersion,
    make: impl FnOnce(Vec<PartialState>) -> Option<Changer>,
) -> Result<Changer> {
    let typed = |kind| any_state(kind, version);
    let changer = make(read_tag(name)?.members().filter_map(typed).collect());
    changer.ok_or_else(|| name.error(format!("{version} has no block of the tag `{}`", name.text)))
}

fn any_of(blocks: Vec<PartialState>, place: impl Fn(PartialState) -> Changer) -> Option<Changer> {
    RandomList::new(blocks.into_iter().map(place).collect()).map(Changer::Random)
}

fn read_block(word: Word<'_>, version: DataVersion, cx: Option<&Context<'_>>) -> Result<Changer> {
    let (name, data) = split_data(word);
    let block = read_checked(name, version, cx)?;
    let (state, Some(data)) = (block.state(), data) else { return Ok(block.into()) };
    check_holds_data(state, name, data, version)?;
    Ok(Changer::Simple(Block { state, data: Some(read_data(data, "block")?) }))
}

/// As [`read_state`], and with a context it also checks the namespace.
fn read_checked(
    word: Word<'_>,
    version: DataVersion,
    cx: Option<&Context<'_>>,
) -> Result<PartialState> {
    let block = read_state(word, version)?;
    cx.map(|cx| cx.check_namespace(block.state().kind().name())).transpose()?;
    Ok(block)
}

fn read_offset(word: Word<'_>) -> Result<BlockPos> {
    let parts = word.bracketed("").map(|list| list.split(',')).transpose()?.unwrap_or_default();
    let [x, y, z] = parts[..] else { return Err(word.error("an offset is written `[x,y,z]`")) };
    let [x, y, z] = [x, y, z].map(|part| read_number(part, &(-SPAN..=SPAN)));
    Ok(BlockPos::new(x?, y?, z?))
}
