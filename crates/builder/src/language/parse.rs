//! Finds the command that a line names, and sorts its words into flags and arguments.

use chunkwright_blocks::DataVersion;

use super::args::Input;
use super::command::{Command, Invocation, Source};
use super::missing;
use super::parameter::{Form, Hint, Parameter};
use super::spaces::{SplitWord, split_words};
use super::suggest::candidates;
use super::words::{self, MAX_DEPTH, Word};
use crate::commands;
use crate::error::{CommandError, Result};

/// Reads one command and checks all of its syntax, with the blocks that `version` has.
pub fn parse(line: &str, version: DataVersion) -> Result<Invocation> {
    parse_line(line, version).map_err(|error| match explain_spaces(line, version, &error) {
        Some(help) => CommandError { help: Some(help), ..error },
        None => error,
    })
}

/// The remedy, if a space within an argument is the cause of `error`.
fn explain_spaces(line: &str, version: DataVersion, error: &CommandError) -> Option<String> {
    /// Each one that is tried costs a parse of the line.
    const MOST_TRIED: usize = 4;
    let (words, fault) = (words::split(line).ok()?, error.span.clone()?);
    let is_cause = |SplitWord { span, joined }: &SplitWord| {
        let mended = || [&line[..span.start], joined, &line[span.end..]].concat();
        (span.start..=span.end).contains(&fault.start) || parse_line(&mended(), version).is_ok()
    };
    let split =
        split_words(words.get(1..)?, version).into_iter().take(MOST_TRIED).find(is_cause)?;
    Some(format!("a space ends an argument, so write `{}`", split.joined))
}

fn parse_line(line: &str, version: DataVersion) -> Result<Invocation> {
    let words = words::split(line).or_else(|error| ending_in_text(line).ok_or(error))?;
    parse_words(&words, Source { line, version, depth: 0 })
}

/// The words of a command that ends in free text, where brackets and quotes need not be closed.
fn ending_in_text(line: &str) -> Option<Vec<Word<'_>>> {
    let (mut words, unfinished) = words::split_leniently(line);
    let family = starting_with(*words.first()?).ok()?;
    words.push(unfinished?.0);
    family.iter().flat_map(|it| it.parameters()).any(|it| it.hint == Hint::Text).then_some(words)
}

/// The commands of a script, each with the number of its line. Blank lines and comments are left
/// out, as is a byte order mark.
pub fn script_lines(script: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = script.lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim_end());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.trim_start().starts_with('#'))
}

pub(super) fn parse_words(words: &[Word<'_>], source: Source<'_>) -> Result<Invocation> {
    let Some((&head, words)) = words.split_first() else {
        return Err(CommandError::new("the command is empty"));
    };
    if source.depth > MAX_DEPTH {
        return Err(
            head.error(format!("the limit is {MAX_DEPTH} levels of commands within commands"))
        );
    }
    let family = family(head, words)?;
    let mut errors = Vec::new();
    // Records may share a name, as a wand and a builder's tool do. The first that fits is meant.
    for (command, sorted) in best_named(&family, words) {
        let input = Input::new(&sorted.arguments, &sorted.flags, command.parameters(), source);
        match sorted.error.map_or_else(|| Invocation::read(command, input), Err) {
            Ok(invocation) => return Ok(invocation),
            Err(error) => errors.push((error, command)),
        }
    }
    let furthest = errors.into_iter().max_by_key(|(error, _)| error.span.clone().map(|s| s.start));
    let second = words.first().copied();
    Err(match furthest {
        Some((error, command)) => {
            let second = second.filter(|word| error.span == Some(word.span()));
            suggest_second_word(error, second, &family).help(format!("usage: {}", command.usage()))
        }
        None => {
            let names: Vec<_> = second_words(&family).collect();
            let message = format!("`{}` goes on with one of: {}", head.text, names.join(", "));
            suggest_second_word(second.unwrap_or(head).error(message), second, &family)
        }
    })
}

/// The commands whose name starts with `head`, unless the words name a known one that we lack.
pub(super) fn family(head: Word<'_>, rest: &[Word<'_>]) -> Result<Vec<&'static Command>> {
    let family = starting_with(head);
    let named = best_named(family.as_deref().unwrap_or_default(), rest);
    missing::refuse(head, rest, named.first().map_or(0, |(it, _)| it.about.words.len()))?;
    family
}

/// The commands whose name starts with this word. A name is tried as it was typed, then with two
/// slashes, then with one: shells eat slashes, but `/size` and `//size` are different commands.
fn starting_with(head: Word<'_>) -> Result<Vec<&'static Command>> {
    let typed = head.text.to_ascii_lowercase();
    let bare = typed.trim_start_matches('/');
    for name in [&typed, &format!("//{bare}"), &format!("/{bare}")] {
        let is_named = |spelling: &&str| spelling.eq_ignore_ascii_case(name);
        let family: Vec<_> = commands().filter(|c| c.about.words[0].iter().any(is_named)).collect();
        // A bare number is an argument that has lost its command, as in an unquoted `//undo 2`.
        if !family.is_empty() && typed.parse::<u8>().is_err() {
            return Ok(family);
        }
    }
    Err(head
        .error(format!("there is no command `{}`", head.text))
        .suggest(bare, candidates(bare, &Vec::from_iter(commands()), 0))
        .help("`//help` lists the commands"))
}

/// The commands of a family whose names match the most words, each with the words after its name.
pub(super) fn best_named<'a>(
    family: &[&'static Command],
    words: &[Word<'a>],
) -> Vec<(&'static Command, Sorted<'a>)> {
    let mut matches = Vec::new();
    for &command in family {
        let mut sorted = Sorted::new(command.parameters(), words);
        let name = &command.about.words[1..];
        let spelt =
            |(spellings, word): (&Vec<&str>, &Word<'_>)| spellings.iter().any(|s| word.is(s));
        if name.len() <= sorted.arguments.len() && name.iter().zip(&sorted.arguments).all(spelt) {
            sorted.arguments.drain(..name.len());
            matches.push((command, sorted));
        }
    }
    let longest = matches.iter().map(|(command, _)| command.about.words.len()).max();
    matches.retain(|(command, _)| Some(command.about.words.len()) == longest);
    matches
}

fn second_words(family: &[&'static Command]) -> impl Iterator<Item = &'static str> {
    family.iter().filter_map(|command| Some(command.about.words.get(1)?[0]))
}

fn suggest_second_word(
    error: CommandError,
    typed: Option<Word<'_>>,
    family: &[&'static Command],
) -> CommandError {
    match typed {
        Some(word) => error.suggest(word.text, candidates(word.text, family, 1)),
        None => error,
    }
}

/// The words after a command's name.
#[derive(Debug, Default)]
pub(super) struct Sorted<'a> {
    pub arguments: Vec<Word<'a>>,
    /// Each with its value; a switch has itself.
    flags: Vec<(&'static str, Word<'a>)>,
    /// The first wrong flag.
    error: Option<CommandError>,
}

impl<'a> Sorted<'a> {
    fn new(parameters: &[Parameter], mut words: &[Word<'a>]) -> Self {
        let passes_flags_on = parameters.iter().any(|parameter| parameter.hint.takes_the_rest());
        let mut sorted = Self::default();
        while let Some(&word) = words.split_off_first() {
            let result = match flags_in(word, parameters) {
                Some(Ok(flags)) => {
                    flags.into_iter().try_for_each(|flag| sorted.add(flag, word, &mut words))
                }
                Some(Err(error)) if !passes_flags_on => Err(error),
                _ => {
                    sorted.arguments.push(word);
                    Ok(())
                }
            };
            sorted.error = sorted.error.or(result.err());
        }
        sorted
    }

    fn add(&mut self, flag: &Parameter, word: Word<'a>, later: &mut &[Word<'a>]) -> Result<()> {
        let name = flag.name;
        let attached = word.text.find('=').map(|index| word.split_at(index + 1).1);
        let value = match (flag.form, attached) {
            (Form::Valued(_), Some(value)) => value,
            (Form::Valued(value), None) => *later
                .split_off_first()
                .ok_or_else(|| word.error(format!("`{name}` needs a <{value}> after it")))?,
            (_, Some(_)) => return Err(word.error(format!("`{name}` takes no value"))),
            (_, None) => word,
        };
        if self.flags.iter().any(|&(given, _)| given == name) {
            return Err(word.error(format!("`{name}` is given twice")));
        }
        self.flags.push((name, value));
        Ok(())
    }
}

/// The flags that a word sets, or `None` if it does not look like a flag. `-5` does not.
pub(super) fn flags_in<'p>(
    word: Word<'_>,
    parameters: &'p [Parameter],
) -> Option<Result<Vec<&'p Parameter>>> {
    let typed = word.text.split('=').next()?;
    let letters = typed.strip_prefix('-').filter(|_| !word.quoted)?;
    if !letters.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let flags = || parameters.iter().filter(|parameter| parameter.is_flag());
    let find = |name: &str| {
        flags().find(|flag| flag.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let long = flags().map(|flag| flag.name).filter(|name| name.starts_with("--"));
            word.error(format!("there is no flag `{name}` here")).suggest(typed, long)
        })
    };
    Some(if letters.starts_with('-') {
        find(typed).map(|flag| vec![flag])
    } else {
        letters.chars().map(|letter| find(&format!("-{letter}"))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::super::args::{Signature, flag, switch};
    use super::super::kind;
    use super::*;

    #[test]
    fn short_flags_combine_and_negative_numbers_are_arguments() {
        let flags = (switch("-a", ""), switch("-e", ""), flag("-m", "mask", kind::mask(), ""));
        let words = words::split("-5 -aem stone '-a' -.5").unwrap();
        let sorted = Sorted::new(&flags.into_args().parameters, &words);
        let flags: Vec<_> = sorted.flags.iter().map(|(name, word)| (*name, word.text)).collect();
        assert_eq!(flags, [("-a", "-aem"), ("-e", "-aem"), ("-m", "stone")]);
        assert_eq!(
            sorted.arguments.iter().map(|w| w.text).collect::<Vec<_>>(),
            ["-5", "-a", "-.5"]
        );
        assert_eq!(sorted.error, None);
    }
}
