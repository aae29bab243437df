//! Separates a command's flags from its arguments.

use crate::error::{CommandError, Result};
use crate::parameter::{Form, Parameter};
use crate::words::Word;

/// The words after a command's name.
#[derive(Debug, Default)]
pub(crate) struct Separated<'a> {
    pub arguments: Vec<Word<'a>>,
    /// Each flag with its value. For a switch, that is the switch's own word.
    pub flags: Vec<(&'static str, Word<'a>)>,
    /// The error of the first invalid flag.
    pub error: Option<CommandError>,
}

impl<'a> Separated<'a> {
    pub(crate) fn new<D>(parameters: &[Parameter<D>], mut words: &[Word<'a>]) -> Self {
        let passes_flags_on = parameters.iter().any(|parameter| parameter.hint.takes_the_rest());
        let mut separated = Self::default();
        while let Some(&word) = words.split_off_first() {
            let result = match flags_in(word, parameters) {
                Some(Ok(flags)) => {
                    flags.into_iter().try_for_each(|flag| separated.add(flag, word, &mut words))
                }
                Some(Err(error)) if !passes_flags_on => Err(error),
                _ => {
                    separated.arguments.push(word);
                    Ok(())
                }
            };
            separated.error = separated.error.or(result.err());
        }
        separated
    }

    fn add<D>(
        &mut self,
        flag: &Parameter<D>,
        word: Word<'a>,
        later: &mut &[Word<'a>],
    ) -> Result<()> {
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
pub(crate) fn flags_in<'p, D>(
    word: Word<'_>,
    parameters: &'p [Parameter<D>],
) -> Option<Result<Vec<&'p Parameter<D>>>> {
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
    use super::*;
    use crate::parameter::Hint;
    use crate::words;

    #[test]
    fn short_flags_combine_and_negative_numbers_are_arguments() {
        let flags = [("-a", Form::Switch), ("-e", Form::Switch), ("-m", Form::Valued("mask"))];
        let flags =
            flags.map(|(name, form)| Parameter::<()> { name, form, hint: Hint::Word, about: "" });
        let words = words::split("-5 -aem stone '-a' -.5").unwrap();
        let separated = Separated::new(&flags, &words);
        let flags: Vec<_> = separated.flags.iter().map(|(name, word)| (*name, word.text)).collect();
        assert_eq!(flags, [("-a", "-aem"), ("-e", "-aem"), ("-m", "stone")]);
        assert_eq!(
            separated.arguments.iter().map(|w| w.text).collect::<Vec<_>>(),
            ["-5", "-a", "-.5"]
        );
        assert!(separated.error.is_none());
    }
}
