//! Reading the tables in `data/`, whose README gives their syntax.
//!
//! They are part of the program, and a test loads all of them, so a mistake in one is a panic.

use crate::condition::Condition;
use rustc_hash::FxHashMap;

/// The words of one instruction.
pub(super) type Words = Vec<&'static str>;

/// The instructions of each sprite or shape, by its name.
pub(super) struct Definitions(FxHashMap<&'static str, Vec<Words>>);

impl Definitions {
    /// A definition begins with `name:`. Its instructions end at a semicolon or the end of a line.
    pub(super) fn parse(table: &'static str) -> Self {
        let mut definitions = FxHashMap::<_, Vec<_>>::default();
        let mut name = "";
        for mut line in lines(table) {
            if !line.starts_with(' ') {
                (name, line) = line.split_once(':').unwrap_or_else(|| mistake(line));
                if definitions.contains_key(name) {
                    mistake(name);
                }
            }
            let instructions = line.split(';').map(|it| Vec::from_iter(it.split_whitespace()));
            definitions.entry(name).or_default().extend(instructions.filter(|it| !it.is_empty()));
        }
        Self(definitions)
    }

    pub(super) fn get(&self, name: &str) -> &[Words] {
        self.0.get(name).unwrap_or_else(|| mistake(name))
    }
}

/// The lines that are neither empty nor comments.
pub(super) fn lines(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Splits off a first word such as `[lit=true]`.
pub(super) fn condition<'a>(words: &'a [&'static str]) -> (Option<Condition>, &'a [&'static str]) {
    match words[0].strip_prefix('[') {
        Some(text) => (Some(Condition::parse(text.trim_end_matches(']'))), &words[1..]),
        None => (None, words),
    }
}

pub(super) fn number(word: &str) -> f32 {
    word.parse().unwrap_or_else(|_| mistake(word))
}

/// The first `N` words as numbers.
pub(super) fn numbers<const N: usize>(words: &[&str]) -> [f32; N] {
    std::array::from_fn(|index| number(words[index]))
}

pub(super) fn hex(word: &str) -> u32 {
    u32::from_str_radix(word, 16).unwrap_or_else(|_| mistake(word))
}

pub(super) fn mistake(text: &str) -> ! {
    panic!("the tables of the built-in look have a mistake at `{text}`")
}
