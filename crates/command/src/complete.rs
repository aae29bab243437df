//! Tab completion, from the commands' definitions.

use crate::definition::{Defined, Definition};
use crate::flags::flags_in;
use crate::language::Language;
use crate::parameter::{Form, Hint, Parameter};
use crate::registry::{Registry, best_named};
use crate::words::{MAX_DEPTH, Word, split_leniently};

/// The completions of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// The offset from which a candidate replaces the line.
    pub start: usize,
    /// The candidates, sorted and without duplicates.
    pub candidates: Vec<String>,
}

/// The application's part in completing a line.
pub trait Completer<L: Language> {
    /// Whether the user may run a command. Others are not offered.
    fn allows(&self, command: &L::Command) -> bool;

    /// Offers completions of `last` as a value of `domain`. `before` holds the words from the
    /// start of that value up to `last`, which may be more than the value takes.
    fn offer(&self, domain: L::Domain, before: &[Word<'_>], last: Word<'_>, to: &mut Candidates);

    /// How many words a value of `domain` takes at the start of `words`.
    fn width(&self, domain: L::Domain, words: &[Word<'_>]) -> usize;
}

/// The completions found so far, each with the offset from which it replaces the line.
#[derive(Debug, Default)]
pub struct Candidates(Vec<(usize, String)>);

impl Candidates {
    /// Adds those that start with `typed`, in any case.
    pub fn offer(
        &mut self,
        typed: Word<'_>,
        candidates: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let prefix = typed.text.to_lowercase();
        let fitting =
            candidates.into_iter().filter(|c| c.as_ref().to_lowercase().starts_with(&prefix));
        self.0.extend(fitting.map(|candidate| (typed.start, candidate.as_ref().to_owned())));
    }
}

impl<L: Defined> Registry<L> {
    /// Completes the last word of `line`.
    pub fn complete(self, line: &str, completer: &dyn Completer<L>) -> Completions {
        let (mut words, unfinished) = split_leniently(line);
        let last = match unfinished {
            Some((word, _)) => word,
            None => words
                .pop_if(|word| word.span().end == line.len())
                .unwrap_or(Word::new(line).split_at(line.len()).1),
        };
        let mut search =
            Search { registry: self, completer, last, candidates: Candidates::default() };
        search.command(&words, 0);
        let Candidates(found) = search.candidates;
        // Completions of part of a word are offered only if there are none of the whole word.
        let start = found.iter().map(|&(start, _)| start).min().unwrap_or(last.start);
        let mut candidates: Vec<_> =
            found.into_iter().filter(|found| found.0 == start).map(|found| found.1).collect();
        candidates.sort();
        candidates.dedup();
        Completions { start, candidates }
    }
}

struct Search<'a, L: Language> {
    registry: Registry<L>,
    completer: &'a dyn Completer<L>,
    /// The word to complete.
    last: Word<'a>,
    candidates: Candidates,
}

impl<L: Defined> Search<'_, L> {
    /// Completes a command of which `words` come before the last.
    fn command(&mut self, words: &[Word<'_>], depth: usize) {
        let Some((&head, words)) = words.split_first() else {
            let typed = self.last.text.trim_start_matches('/');
            let bare = self.last.split_at(self.last.text.len() - typed.len()).1;
            let allowed = self.registry.commands().filter(|command| self.completer.allows(command));
            return self
                .candidates
                .offer(bare, allowed.map(|it| it.spellings()[0].trim_start_matches('/')));
        };
        let mut family = self.registry.family(head, &[]).unwrap_or_default();
        family.retain(|command| self.completer.allows(command));
        for command in &family {
            let name = &command.words[1..];
            if name.iter().zip(words).all(|(spellings, word)| spellings.iter().any(|s| word.is(s)))
            {
                self.candidates
                    .offer(self.last, name.get(words.len()).map(|spellings| spellings[0]));
            }
        }
        for (command, separated) in best_named::<L>(&family, words) {
            let previous =
                words.last().and_then(|&word| flags_in(word, command.parameters())?.ok()?.pop());
            match previous.filter(|flag| matches!(flag.form, Form::Valued(_))) {
                Some(flag) if !words.last().is_some_and(|word| word.text.contains('=')) => {
                    self.value(flag.hint, &[]);
                }
                _ => self.argument(command, &separated.arguments, depth),
            }
        }
    }

    fn argument(&mut self, command: &Definition<L>, given: &[Word<'_>], depth: usize) {
        let (flags, arguments): (Vec<&Parameter<_>>, Vec<_>) =
            command.parameters().iter().partition(|p| p.is_flag());
        if self.last.text.starts_with('-') {
            self.candidates.offer(self.last, flags.iter().map(|flag| flag.name));
        }
        // Optional arguments allow several ways to assign the words so far. All are tracked.
        let mut ways = vec![given];
        for parameter in arguments {
            if matches!(parameter.hint, Hint::Command) && depth < MAX_DEPTH {
                return ways.into_iter().take(1).for_each(|words| self.command(words, depth + 1));
            }
            ways.iter().for_each(|words| self.value(parameter.hint, words));
            let width = |words: &[Word<'_>]| match parameter.hint {
                Hint::Custom(domain) => self.completer.width(domain, words),
                _ => 1,
            };
            let mut after: Vec<_> =
                ways.iter().filter_map(|words| words.get(width(words)..)).collect();
            if parameter.form != Form::Required {
                after.append(&mut ways);
            }
            ways = after;
        }
    }

    fn value(&mut self, hint: Hint<L::Domain>, before: &[Word<'_>]) {
        match hint {
            Hint::OneOf(words) if before.is_empty() => self.candidates.offer(self.last, words),
            Hint::Custom(domain) => {
                self.completer.offer(domain, before, self.last, &mut self.candidates);
            }
            _ => {}
        }
    }
}
