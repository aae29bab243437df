//! Finds spaces that split what should be one word, as in `stone, dirt` or `oak planks`.

use std::ops::Range;

use chunkwright_blocks::{BlockKind, DataVersion};
use chunkwright_command::CommandError;
use chunkwright_command::words::{self, Word};

/// The most words in the name of a block or biome.
const LONGEST_NAME: usize = 5;

/// Neighbouring words that were probably meant as one.
#[derive(Debug)]
struct SplitWord {
    /// Their bytes in the line.
    span: Range<usize>,
    /// What to write there.
    joined: String,
}

/// The help text, if a space within an argument is the cause of `error`.
pub(super) fn explain_spaces(
    line: &str,
    version: DataVersion,
    error: &CommandError,
    parses: impl Fn(&str) -> bool,
) -> Option<String> {
    /// The most candidates to try, since each needs a parse of the whole line.
    const MOST_TRIED: usize = 4;
    let (words, fault) = (words::split(line).ok()?, error.span.clone()?);
    let is_cause = |SplitWord { span, joined }: &SplitWord| {
        let mended = || [&line[..span.start], joined, &line[span.end..]].concat();
        (span.start..=span.end).contains(&fault.start) || parses(&mended())
    };
    let split =
        split_words(words.get(1..)?, version).into_iter().take(MOST_TRIED).find(is_cause)?;
    Some(format!("a space ends an argument, so write `{}`", split.joined))
}

/// Each run of two or more words that reads as one.
fn split_words(words: &[Word<'_>], version: DataVersion) -> Vec<SplitWord> {
    // What belongs between each word and the next, if not a space.
    let mut joints = Vec::from_iter(words.windows(2).map(|pair| {
        let is_unfinished = pair[0].text.ends_with([',', '%']);
        (is_unfinished || pair[1].text.starts_with([',', '[', '{'])).then_some("")
    }));
    for length in 2..=LONGEST_NAME {
        for (first, run) in words.windows(length).enumerate() {
            if spells_a_name(run, version) {
                joints[first..first + length - 1].fill(Some("_"));
            }
        }
    }
    let (mut found, mut continues) = (Vec::<SplitWord>::new(), false);
    for (pair, joint) in words.windows(2).zip(joints) {
        let joint = joint.filter(|_| !pair[0].quoted && !pair[1].quoted);
        if joint.is_some() && !continues {
            found.push(SplitWord { span: pair[0].span(), joined: pair[0].text.to_owned() });
        }
        if let Some((joint, split)) = joint.zip(found.last_mut()) {
            split.span.end = pair[1].span().end;
            split.joined.extend([joint, pair[1].text]);
        }
        continues = joint.is_some();
    }
    found
}

/// Whether the end of the first word, those between and the start of the last name a block or biome.
fn spells_a_name(run: &[Word<'_>], version: DataVersion) -> bool {
    let [first, middle @ .., last] = run else { return false };
    let is_mark = |c: char| !c.is_ascii_alphabetic() && c != '_';
    let parts = first.text.rsplit(is_mark).take(1).chain(middle.iter().map(|word| word.text));
    let name = Vec::from_iter(parts.chain(last.text.split(is_mark).take(1))).join("_");
    let name = name.to_ascii_lowercase();
    BlockKind::named(&name).is_some() || version.has_biome(&name)
}
