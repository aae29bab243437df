//! Tab completion, from the records.

use chunkwright_blocks::{DataVersion, Tag};
use chunkwright_parkour::Piece;

use super::arena_setting::{piece_names, value_hint};
use super::biomes::biome_names;
use super::command::Command;
use super::parameter::{Form, Hint, Parameter};
use super::parse::{best_named, family, flags_in};
use super::position::coordinate;
use super::words::{MAX_DEPTH, Word, split_leniently};
use crate::{Mode, Name, Setup, Standing, commands};

/// The ways in which a line may go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// The offset from which a candidate replaces the line.
    pub start: usize,
    /// Sorted, and each one once.
    pub candidates: Vec<String>,
}

/// The names that a builder may mean.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Of the session's selections.
    pub selections: Vec<Name>,
    /// Of the world's zones.
    pub zones: Vec<String>,
    /// Of the shared sandboxes that the builder sees.
    pub sandboxes: Vec<Name>,
    /// Of the players who are there.
    pub players: Vec<String>,
}

/// Completes the last word of `line` in the shell, with the blocks of `version`, these names, and
/// the arenas, difficulties and themes of `parkour`.
pub fn complete(line: &str, version: DataVersion, names: &Names, parkour: &Setup) -> Completions {
    complete_for(&Standing::unlimited(Mode::Shell), line, version, names, parkour)
}

/// As [`complete`], among the commands that `standing` allows.
pub fn complete_for(
    standing: &Standing,
    line: &str,
    version: DataVersion,
    names: &Names,
    parkour: &Setup,
) -> Completions {
    let (mut words, unfinished) = split_leniently(line);
    let last = match unfinished {
        Some((word, _)) => word,
        None => words
            .pop_if(|word| word.span().end == line.len())
            .unwrap_or(Word::new(line).split_at(line.len()).1),
    };
    let mut search = Search { standing, last, version, names, parkour, found: Vec::new() };
    search.command(&words, 0);
    // Parts of a word are completed only where no whole word is.
    let start = search.found.iter().map(|&(start, _)| start).min().unwrap_or(last.start);
    let mut candidates: Vec<_> =
        search.found.into_iter().filter(|found| found.0 == start).map(|found| found.1).collect();
    candidates.sort();
    candidates.dedup();
    Completions { start, candidates }
}

struct Search<'a> {
    standing: &'a Standing,
    /// The word to complete.
    last: Word<'a>,
    version: DataVersion,
    names: &'a Names,
    parkour: &'a Setup,
    found: Vec<(usize, String)>,
}

impl<'a> Search<'a> {
    /// Completes a command of which `words` come before the last.
    fn command(&mut self, words: &[Word<'_>], depth: usize) {
        let Some((&head, words)) = words.split_first() else {
            let typed = self.last.text.trim_start_matches('/');
            let bare = self.last.split_at(self.last.text.len() - typed.len()).1;
            let allowed = commands().filter(|command| self.standing.allows(command));
            return self.offer(bare, allowed.map(|it| it.spellings()[0].trim_start_matches('/')));
        };
        let mut family = family(head, &[]).unwrap_or_default();
        family.retain(|command| self.standing.allows(command));
        for command in &family {
            let name = &command.about.words[1..];
            if name.iter().zip(words).all(|(spellings, word)| spellings.iter().any(|s| word.is(s)))
            {
                self.offer(self.last, name.get(words.len()).map(|spellings| spellings[0]));
            }
        }
        for (command, sorted) in best_named(&family, words) {
            let previous =
                words.last().and_then(|&word| flags_in(word, command.parameters())?.ok()?.pop());
            match previous.filter(|flag| matches!(flag.form, Form::Valued(_))) {
                Some(flag) if !words.last().is_some_and(|word| word.text.contains('=')) => {
                    self.value(flag.hint);
                }
                _ => self.argument(command, &sorted.arguments, depth),
            }
        }
    }

    fn argument(&mut self, command: &Command, given: &[Word<'_>], depth: usize) {
        let (flags, arguments): (Vec<&Parameter>, Vec<_>) =
            command.parameters().iter().partition(|p| p.is_flag());
        if self.last.text.starts_with('-') {
            self.offer(self.last, flags.iter().map(|flag| flag.name));
        }
        // Each way to have used the given words so far: optional arguments make several.
        let mut ways = vec![given];
        for parameter in arguments {
            if parameter.hint == Hint::Command && depth < MAX_DEPTH {
                return ways.into_iter().take(1).for_each(|words| self.command(words, depth + 1));
            }
            if ways.iter().any(|words| words.is_empty()) {
                self.value(parameter.hint);
            }
            if let (Hint::Setting, [[piece]]) = (parameter.hint, &ways[..]) {
                Piece::named(piece.text).inspect(|&piece| self.value(value_hint(piece)));
            }
            let width = |words: &[Word<'_>]| {
                let spaced = words.first().is_some_and(|&word| coordinate(word).is_ok());
                if parameter.hint == Hint::Position && spaced { 3 } else { 1 }
            };
            let mut after: Vec<_> =
                ways.iter().filter_map(|words| words.get(width(words)..)).collect();
            if parameter.form != Form::Required {
                after.append(&mut ways);
            }
            ways = after;
        }
    }

    fn value(&mut self, hint: Hint) {
        let Setup { config, file, open } = self.parkour;
        let Names { selections, zones, sandboxes, players } = self.names;
        match hint {
            Hint::Selection => self.offer(self.last, selections.iter().map(Name::as_str)),
            Hint::Zone => self.offer(self.last, zones),
            Hint::Sandbox => self.offer(self.last, sandboxes.iter().map(Name::as_str)),
            Hint::OneOf(words) => self.offer(self.last, words),
            Hint::Arena => self.offer(self.last, file.arenas().iter().map(|it| it.name.as_str())),
            Hint::OpenArena => self.offer(self.last, open.iter().map(|it| it.0.name.as_str())),
            Hint::Difficulty => self.offer(self.last, config.difficulties.names()),
            Hint::Theme => self.offer(self.last, config.themes.names()),
            Hint::Setting => self.offer(self.last, piece_names()),
            Hint::Player => self.offer(self.last, players),
            Hint::Secret | Hint::Text => {}
            Hint::Blocks(keywords) => self.entry(keywords),
            Hint::Biome => {
                let typed = self.after_last(&[',', '$']);
                self.offer(
                    typed.strip_prefix("minecraft:").unwrap_or(typed),
                    biome_names(self.version),
                );
            }
            Hint::Formula | Hint::Word | Hint::Number | Hint::Position | Hint::Command => {}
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
            self.value(Hint::Biome);
        } else if before.ends_with("##") && is_open {
            self.offer(mark.strip_prefix("*").unwrap_or(mark), Tag::names());
        } else if let Some(name) = mark.strip_prefix("sel[").filter(|it| !it.text.contains(']')) {
            self.offer(name, self.names.selections.iter().map(|name| format!("{name}]")));
        } else if before.ends_with('#') && is_open {
            self.offer(self.last.split_at(before.len() - 1).1, keywords.iter().copied());
        } else {
            self.offer(self.last, keywords.iter().copied());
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
        let release = self.version.release();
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
        let prefix = typed.text.to_lowercase();
        let fitting =
            candidates.into_iter().filter(|c| c.as_ref().to_lowercase().starts_with(&prefix));
        self.found.extend(fitting.map(|candidate| (typed.start, candidate.as_ref().to_owned())));
    }
}
