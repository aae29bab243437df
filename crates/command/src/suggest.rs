//! Which commands may be offered for a name that does not exist.

use crate::definition::{Defined, Definition};
use crate::language::Language;

/// The spellings of word `index` of these commands that may be offered for `typed`.
///
/// A name that is only similar may belong to another intent, as `/kill` and `//fill` do. So a
/// command that can do harm is offered only for an evident typo of its name.
pub(crate) fn candidates<L: Defined>(
    typed: &str,
    commands: &[&'static L::Command],
    index: usize,
) -> Vec<&'static str> {
    let spellings = |command: &'static L::Command| command.words.get(index).into_iter().flatten();
    let harmful = commands.iter().copied().filter(|command| is_harmful::<L>(command, index));
    let harmful = Vec::from_iter(harmful.flat_map(spellings));
    let typed = bare(typed).to_ascii_lowercase();
    let is_safe = |name: &&&str| !harmful.contains(name) || is_typo(&typed, bare(name));
    commands.iter().copied().flat_map(spellings).filter(is_safe).copied().collect()
}

/// Whether the words of its name up to `index` already name a destructive command.
fn is_harmful<L: Language>(command: &Definition<L>, index: usize) -> bool {
    command.words.len() == index + 1 && command.description.is_destructive
}

/// Whether two letters are swapped or one is doubled, or a long name is off by one letter.
fn is_typo(typed: &str, name: &str) -> bool {
    if typed.len().abs_diff(name.len()) > 1 {
        return false;
    }
    let is_swap = strsim::levenshtein(typed, name) == 2;
    let is_doubling = typed.len() > name.len() && without_repeats(typed) == without_repeats(name);
    let is_long = name.len() > 5 || name.len() == 5 && typed.len() == 4;
    let starts_alike = typed.chars().next() == name.chars().next();
    name.len() > 2
        && strsim::osa_distance(typed, name) == 1
        && (is_swap || is_doubling || is_long && starts_alike)
}

fn without_repeats(text: &str) -> Vec<u8> {
    let mut letters = Vec::from(text);
    letters.dedup();
    letters
}

fn bare(name: &str) -> &str {
    name.trim_start_matches('/')
}
