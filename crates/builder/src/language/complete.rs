//! Tab completion of the editor's own types of value.

use chunkwright_blocks::{DataVersion, Tag};
use chunkwright_command::words::Word;
use chunkwright_command::{Candidates, Completer};
use chunkwright_pattern::Family;

use super::biomes::biome_names;
use super::blocks::CHANGER_KEYWORDS;
use super::calls::{argument_names, starts, usage_of};
use super::changer_calls::AXES;
use super::command::{Command, EditorLanguage};
use super::domain::{Domain, Names};
use super::masks::KEYWORDS as MASK_KEYWORDS;
use super::position::coordinate;
use crate::access::Privileges;
use crate::name::Name;

/// The commands, blocks and names that one builder is offered.
pub(super) struct EditorCompleter<'a> {
    pub privileges: &'a Privileges,
    pub version: DataVersion,
    pub names: &'a Names,
}

impl Completer<EditorLanguage> for EditorCompleter<'_> {
    fn allows(&self, command: &Command) -> bool {
        command.is_allowed_for(self.privileges)
    }

    fn offer(&self, domain: Domain, before: &[Word<'_>], last: Word<'_>, to: &mut Candidates) {
        let mut search = Search { vocabulary: self, last, candidates: to };
        match domain {
            Domain::Extension(list) => search.offer(last, list(self.names, before)),
            _ if before.is_empty() => search.value(domain),
            _ => {}
        }
    }

    fn width(&self, domain: Domain, words: &[Word<'_>]) -> usize {
        match (domain, words) {
            (Domain::Position, &[first, ..]) if coordinate(first).is_ok() => 3,
            _ => 1,
        }
    }
}

struct Search<'a> {
    vocabulary: &'a EditorCompleter<'a>,
    /// The word to complete.
    last: Word<'a>,
    candidates: &'a mut Candidates,
}

impl<'a> Search<'a> {
    fn value(&mut self, domain: Domain) {
        let Names { selections, zones, sandboxes, players, .. } = self.vocabulary.names;
        match domain {
            Domain::Selection => self.offer(self.last, selections.iter().map(Name::as_str)),
            Domain::Zone => self.offer(self.last, zones),
            Domain::Sandbox => self.offer(self.last, sandboxes.iter().map(Name::as_str)),
            Domain::Player => self.offer(self.last, players),
            Domain::Position | Domain::Extension(_) => {}
            Domain::Blocks(keywords) => self.argument(keywords),
            Domain::Family => {
                let release = self.vocabulary.version.release();
                let families = Family::all().iter().filter(|family| family.is_in(release));
                self.offer(self.last, families.map(Family::name));
            }
            Domain::Biome => {
                let typed = self.after_last(&[',', '$']);
                self.offer(
                    typed.strip_prefix("minecraft:").unwrap_or(typed),
                    biome_names(self.vocabulary.version),
                );
            }
        }
    }

    /// Completes a changer or mask, or the argument in brackets that is open at its end.
    fn argument(&mut self, mut keywords: &'static [&'static str]) {
        while let Some((usage, name, typed)) = open_argument(self.last, keywords) {
            self.last = typed;
            keywords = match name {
                "mask" => MASK_KEYWORDS,
                "list" | "then" | "else" => CHANGER_KEYWORDS,
                "from" | "to" => &[],
                "axis" => return self.offer(typed, AXES.map(|axis| format!("{axis}]"))),
                "-o" => return self.offer(typed, ["-o]"]),
                _ if usage.starts_with("#angle") => {
                    return self.offer(typed, (0..=9).map(|tens| format!("{}d]", tens * 10)));
                }
                _ => return,
            };
        }
        // Where either may stand, a mask's open argument is no place for a changer, or the reverse.
        let is_open = |keywords| open_argument(self.last, keywords).is_some();
        if !is_open(MASK_KEYWORDS) && !is_open(CHANGER_KEYWORDS) {
            self.entry(keywords);
        }
    }

    /// Completes the last entry of a changer or mask.
    fn entry(&mut self, keywords: &[&str]) {
        let (part, mark) = (self.after_last(&[' ', '"', '\'']), self.after_last(&['#', '$', '|']));
        let before = &self.last.text[..mark.start - self.last.start];
        let is_open = mark.start >= part.start && !mark.text.contains([',', '[']);
        if part.text.trim_start_matches(['!', '<', '>', '~']).starts_with('=')
            || before.ends_with('|')
        {
            // An expression, or the text of a sign.
        } else if before.ends_with('$') && mark.start >= part.start {
            self.value(Domain::Biome);
        } else if before.ends_with("##") && is_open {
            self.offer(mark.strip_prefix("*").unwrap_or(mark), Tag::names());
        } else if let Some(name) = mark.strip_prefix("sel[").filter(|it| !it.text.contains(']')) {
            self.offer(
                name,
                self.vocabulary.names.selections.iter().map(|name| format!("{name}]")),
            );
        } else if before.ends_with('#') && is_open {
            self.offer(self.last.split_at(before.len() - 1).1, starts(keywords));
        } else {
            self.offer(self.last, starts(keywords));
            self.block();
        }
    }

    /// What follows the last of these marks in the word to complete.
    fn after_last(&self, marks: &[char]) -> Word<'a> {
        self.last.split_at(self.last.text.rfind(marks).map_or(0, |index| index + 1)).1
    }

    /// Completes the name, property or value with which a changer or mask ends.
    fn block(&mut self) {
        let is_mark = |c: char| !(c.is_ascii_alphanumeric() || "_:".contains(c));
        let tail = |text: &str| text.rsplit(is_mark).next().map_or(0, str::len);
        let (before, typed) = self.last.split_at(self.last.text.len() - tail(self.last.text));
        let release = self.vocabulary.version.release();
        let open = before.text.rsplit_once('[').filter(|(_, inside)| !inside.contains(']'));
        let block = open.and_then(|(name, _)| release.parse(&name[name.len() - tail(name)..]).ok());
        let Some(block) = block else {
            let typed = typed.strip_prefix("minecraft:").unwrap_or(typed);
            return self.offer(
                typed,
                release.block_names().map(|name| name.trim_start_matches("minecraft:")),
            );
        };
        let spellings = block.state().kind().states().filter_map(|state| release.write(state));
        let pairs = spellings.flat_map(|spelling| spelling.properties);
        match before.text.strip_suffix('=').map(|text| &text[text.len() - tail(text)..]) {
            Some(key) => self.offer(typed, pairs.filter(|pair| pair.0 == key).map(|pair| pair.1)),
            None => self.offer(typed, pairs.map(|(key, _)| format!("{key}="))),
        }
    }

    fn offer(&mut self, typed: Word<'_>, candidates: impl IntoIterator<Item = impl AsRef<str>>) {
        self.candidates.offer(typed, candidates);
    }
}

/// The outermost argument of one of `keywords` that is still open at the end of `word`: the
/// keyword's usage, the argument's name, and what has been typed of it.
fn open_argument<'a>(
    word: Word<'a>,
    keywords: &[&'static str],
) -> Option<(&'static str, &'static str, Word<'a>)> {
    // For each open bracket: the keyword's usage, the argument's number and its offset.
    let (mut open, mut closed) = (Vec::new(), None);
    for (index, mark) in word.text.match_indices(['[', ']']) {
        let before = &word.text[..index];
        match (mark, closed) {
            ("]", _) => closed = open.pop(),
            (_, Some((usage, number, _))) if before.ends_with(']') => {
                open.push((usage, number + 1, index + 1));
            }
            _ => {
                let name = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
                let name = before.get(name.len().saturating_sub(1)..).unwrap_or_default();
                open.push((usage_of(name, keywords), 0, index + 1));
            }
        }
    }
    let (usage, number, start) = open.into_iter().find_map(|(it, n, at)| Some((it?, n, at)))?;
    Some((usage, argument_names(usage).nth(number).unwrap_or_default(), word.split_at(start).1))
}
