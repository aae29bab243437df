//! Masks and changers that take arguments in brackets, as in `#near[water][3]`.
//!
//! Each is declared by its usage, such as `#near[mask][radius]`. Errors quote that, and completion
//! goes by the names of its arguments.

use chunkwright_command::words::Word;

use crate::error::{CommandError, Result};

/// One use of such a keyword.
#[derive(Debug)]
pub(super) struct Call<'a> {
    usage: &'static str,
    word: Word<'a>,
    arguments: Vec<Word<'a>>,
}

impl<'a> Call<'a> {
    /// `None` unless `word` starts with the name of one of the usages among `keywords`.
    pub(super) fn read(word: Word<'a>, keywords: &[&'static str]) -> Result<Option<Self>> {
        let (name, mut rest) = word.split_at(word.text.find('[').unwrap_or(word.text.len()));
        let Some(usage) = usage_of(name.text, keywords) else { return Ok(None) };
        let mut call = Self { usage, word, arguments: Vec::new() };
        while !rest.text.is_empty() {
            let unexpected = || call.explain(rest.error(format!("unexpected `{}`", rest.text)));
            let inside = rest.strip_prefix("[").ok_or_else(unexpected)?;
            let (argument, after) =
                inside.split_at(inside.find(|c| c == ']')?.ok_or_else(unexpected)?);
            if call.arguments.len() == argument_names(usage).count() {
                return Err(unexpected());
            }
            call.arguments.push(argument.trim());
            rest = after.split_at(1).1;
        }
        Ok(Some(call))
    }

    /// The keyword, such as `#near`.
    pub(super) fn name(&self) -> &'static str {
        name_of(self.usage)
    }

    /// Reads an argument that must be given.
    pub(super) fn required<T>(
        &self,
        index: usize,
        read: impl FnOnce(Word<'a>) -> Result<T>,
    ) -> Result<T> {
        self.optional(index, read)?.ok_or_else(|| {
            let argument = argument_names(self.usage).nth(index).unwrap_or_default();
            self.explain(self.word.error(format!("`{}` needs its `[{argument}]`", self.name())))
        })
    }

    /// Reads an argument that may be left out or empty.
    pub(super) fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(Word<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        let word = self.arguments.get(index).copied().filter(|word| !word.text.is_empty());
        word.map(read).transpose().map_err(|error| self.explain(error))
    }

    /// Refuses a range whose ends are the wrong way round.
    pub(super) fn check_order<T: PartialOrd>(&self, min: T, max: T) -> Result<()> {
        if min > max {
            let message = format!("the `[min]` of `{}` is above its `[max]`", self.name());
            return Err(self.explain(self.word.error(message)));
        }
        Ok(())
    }

    fn explain(&self, error: CommandError) -> CommandError {
        error.help(format!("it is written `{}`", self.usage))
    }
}

/// The usage among `keywords` that has this name, in any case.
pub(super) fn usage_of(name: &str, keywords: &[&'static str]) -> Option<&'static str> {
    let mut usages = keywords.iter().copied().filter(|keyword| keyword.ends_with(']'));
    usages.find(|usage| name_of(usage).eq_ignore_ascii_case(name))
}

/// The names of a usage's arguments, in order.
pub(super) fn argument_names(usage: &str) -> impl Iterator<Item = &str> {
    usage.split('[').skip(1).map(|name| name.trim_end_matches(']'))
}

/// Each keyword as far as it can be completed: up to its first argument.
pub(super) fn starts<'a>(keywords: &[&'a str]) -> impl Iterator<Item = &'a str> {
    keywords.iter().map(|keyword| keyword.split_inclusive('[').next().unwrap_or(keyword))
}

fn name_of(usage: &str) -> &str {
    usage.split('[').next().unwrap_or(usage)
}
