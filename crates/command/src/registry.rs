//! The registry of commands, and finding the one that a line names.

use crate::args::Input;
use crate::definition::{Defined, Invocation};
use crate::error::{CommandError, ErrorKind, Result};
use crate::flags::Separated;
use crate::kind::Source;
use crate::language::{Group, Language};
use crate::parameter::Hint;
use crate::suggest::candidates;
use crate::words::{self, MAX_DEPTH, Word};

/// All the commands that a program knows. It is immutable and cheap to copy, and parsing and
/// completion do no I/O, so any thread may use it.
#[derive(Clone, Copy, Debug)]
pub struct Registry<L: Language> {
    pub(crate) groups: &'static [Group<L>],
}

impl<L: Defined> Registry<L> {
    /// The order is that of the help. Where commands share a name, the first that fits a line wins.
    pub fn new(groups: &'static [Group<L>]) -> Self {
        Self { groups }
    }

    /// The commands, in the groups of the help.
    pub fn groups(self) -> &'static [Group<L>] {
        self.groups
    }

    /// Every command.
    pub fn commands(self) -> impl Iterator<Item = &'static L::Command> {
        self.groups.iter().flat_map(|group| &group.commands)
    }

    /// Reads one command and checks all of its syntax.
    pub fn parse(self, line: &str, version: L::Version) -> Result<Invocation<L>> {
        let source = Source { line, version, groups: self.groups, depth: 0 };
        let words = words::split(line).or_else(|error| self.ending_in_text(line).ok_or(error));
        let invocation = words.and_then(|words| self.parse_words(&words, source));
        invocation.map_err(|error| error.of_kind(ErrorKind::Syntax))
    }

    /// The words of a command that ends in free text, where brackets and quotes need not be closed.
    fn ending_in_text(self, line: &str) -> Option<Vec<Word<'_>>> {
        let (mut words, unfinished) = words::split_leniently(line);
        let family = self.starting_with(*words.first()?).ok()?;
        words.push(unfinished?.0);
        family
            .iter()
            .flat_map(|it| it.parameters())
            .any(|it| matches!(it.hint, Hint::Text))
            .then_some(words)
    }

    pub(crate) fn parse_words(
        self,
        words: &[Word<'_>],
        source: Source<'_, L>,
    ) -> Result<Invocation<L>> {
        let Some((&head, words)) = words.split_first() else {
            return Err(CommandError::new("the command is empty"));
        };
        if source.depth > MAX_DEPTH {
            return Err(head
                .error(format!("the limit is {MAX_DEPTH} levels of commands within commands"))
                .of_kind(ErrorKind::Limit));
        }
        let family = self.family(head, words)?;
        let mut errors = Vec::new();
        // Commands may share a name. The first whose arguments parse is chosen.
        for (command, separated) in best_named::<L>(&family, words) {
            let input =
                Input::new(&separated.arguments, &separated.flags, command.parameters(), source);
            match separated.error.map_or_else(|| Invocation::read(command, input), Err) {
                Ok(invocation) => return Ok(invocation),
                Err(error) => errors.push((error, command)),
            }
        }
        let furthest =
            errors.into_iter().max_by_key(|(error, _)| error.span.clone().map(|s| s.start));
        let second = words.first().copied();
        Err(match furthest {
            Some((error, command)) => {
                let second = second.filter(|word| error.span == Some(word.span()));
                suggest_second_word::<L>(error, second, &family)
                    .help(format!("usage: {}", command.usage()))
            }
            None => {
                let mut names: Vec<_> = second_words::<L>(&family).collect();
                names.dedup();
                let message = format!("`{}` goes on with one of: {}", head.text, names.join(", "));
                suggest_second_word::<L>(second.unwrap_or(head).error(message), second, &family)
            }
        })
    }

    /// The commands whose name starts with `head`. Fails if the words name another program's
    /// command.
    pub(crate) fn family(
        self,
        head: Word<'_>,
        rest: &[Word<'_>],
    ) -> Result<Vec<&'static L::Command>> {
        let family = self.starting_with(head);
        let named = best_named::<L>(family.as_deref().unwrap_or_default(), rest);
        L::refuse_foreign(head, rest, named.first().map_or(0, |(it, _)| it.words.len()))?;
        family
    }

    /// The commands whose name starts with this word. It is tried as typed, then with two slashes,
    /// then with one. Some shells drop a slash, but `/size` and `//size` are different commands.
    fn starting_with(self, head: Word<'_>) -> Result<Vec<&'static L::Command>> {
        let typed = head.text.to_ascii_lowercase();
        let bare = typed.trim_start_matches('/');
        for name in [&typed, &format!("//{bare}"), &format!("/{bare}")] {
            let is_named = |spelling: &&str| spelling.eq_ignore_ascii_case(name);
            let family: Vec<_> =
                self.commands().filter(|c| c.words[0].iter().any(is_named)).collect();
            // A bare number is a stray argument, as from an unquoted `//undo 2`, and not the
            // command `//2`.
            if !family.is_empty() && typed.parse::<u8>().is_err() {
                return Ok(family);
            }
        }
        Err(head
            .error(format!("there is no command `{}`", head.text))
            .suggest(bare, candidates::<L>(bare, &Vec::from_iter(self.commands()), 0))
            .help(L::UNKNOWN_COMMAND_HELP))
    }
}

/// The commands of a family whose names match the most words, each with the words after its name.
pub(crate) fn best_named<'a, L: Defined>(
    family: &[&'static L::Command],
    words: &[Word<'a>],
) -> Vec<(&'static L::Command, Separated<'a>)> {
    let mut matches = Vec::new();
    for &command in family {
        let mut separated = Separated::new(command.parameters(), words);
        let name = &command.words[1..];
        let spelt =
            |(spellings, word): (&Vec<&str>, &Word<'_>)| spellings.iter().any(|s| word.is(s));
        if name.len() <= separated.arguments.len()
            && name.iter().zip(&separated.arguments).all(spelt)
        {
            separated.arguments.drain(..name.len());
            matches.push((command, separated));
        }
    }
    let longest = matches.iter().map(|(command, _)| command.words.len()).max();
    matches.retain(|(command, _)| Some(command.words.len()) == longest);
    matches
}

fn second_words<L: Defined>(family: &[&'static L::Command]) -> impl Iterator<Item = &'static str> {
    family.iter().filter_map(|command| Some(command.words.get(1)?[0]))
}

fn suggest_second_word<L: Defined>(
    error: CommandError,
    typed: Option<Word<'_>>,
    family: &[&'static L::Command],
) -> CommandError {
    match typed {
        Some(word) => error.suggest(word.text, candidates::<L>(word.text, family, 1)),
        None => error,
    }
}
