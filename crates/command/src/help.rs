//! The help and the reference page, both generated from the commands' definitions.

use crate::definition::Definition;
use crate::kind::Kind;
use crate::language::Language;
use crate::parameter::{Form, Hint, Parameter};
use crate::registry::{Registry, best_named};

/// A section for each group and each command, in Markdown.
pub fn reference<L: Language>(registry: Registry<L>) -> String {
    let mut page = String::new();
    for group in registry.groups {
        page += &format!("\n## {}\n", group.title);
        for command in &group.commands {
            page += &format!("\n### `{}`\n\n{}", command.usage(), command.describe());
            page.extend(command.permission().map(|it| format!(" Permission: `{it}`.")));
            page += "\n\n";
            for parameter in command.parameters() {
                page += &format!("- `{}`: {}\n", parameter.name, explain(parameter));
            }
            page.truncate(page.trim_end().len() + 1);
            if !command.example().is_empty() {
                page += &format!("\n{}", fenced(command.example()));
            }
        }
    }
    page
}

/// Lines as a Markdown code block.
pub fn fenced(lines: &[&str]) -> String {
    format!("```text\n{}\n```\n", lines.join("\n"))
}

/// The name and summary of each command that `allows` accepts, a line for each.
pub fn overview<L: Language>(
    registry: Registry<L>,
    allows: impl Fn(&L::Command) -> bool,
) -> String {
    let width = registry.commands().map(|command| command.name().len()).max().unwrap_or(0);
    let mut text = String::new();
    for group in registry.groups {
        let mut allowed = group.commands.iter().filter(|it| allows(it)).peekable();
        text.extend(allowed.peek().map(|_| format!("{}\n", group.title)));
        for command in allowed {
            let first_sentence = command.description.summary.split(". ").next().unwrap_or_default();
            text +=
                &format!("  {:width$}  {}\n", command.name(), first_sentence.trim_end_matches('.'));
        }
    }
    text
}

/// The name of a command, or the first word of several, as the help for them.
pub fn topic<L: Language>() -> Kind<L, String> {
    Kind::<L, _>::words(Hint::Command, |words| {
        let (head, rest) = (words.next_word(), words.rest());
        let mut commands = words.source.registry.family(head, rest)?;
        let named = best_named::<L>(&commands, rest);
        if !rest.is_empty() && !named.is_empty() {
            commands = named.into_iter().map(|(command, _)| command).collect();
        }
        Ok(commands.iter().map(|command| command.help()).collect::<Vec<_>>().join("\n\n"))
    })
}

impl<L: Language> Definition<L> {
    /// Its name with its arguments and flags.
    pub(crate) fn usage(&self) -> String {
        let (flags, arguments): (Vec<_>, Vec<_>) =
            self.parameters().iter().partition(|p| p.is_flag());
        arguments
            .iter()
            .chain(&flags)
            .fold(self.name(), |line, parameter| format!("{line} {parameter}"))
    }

    fn describe(&self) -> String {
        let aliases = self.words.iter().flat_map(|spellings| &spellings[1..]);
        let aliases: Vec<_> = aliases.map(|alias| format!("`{alias}`")).collect();
        let place = self.description.restriction.map(|it| format!(" {it}")).unwrap_or_default();
        match aliases[..] {
            [] => format!("{}{place}", self.description.summary),
            _ => format!("{}{place} Also spelt {}.", self.description.summary, aliases.join(", ")),
        }
    }

    fn help(&self) -> String {
        let width = self.parameters().iter().map(|p| p.name.len()).max().unwrap_or(0);
        let mut lines = vec![self.usage(), self.describe()];
        lines.extend(
            self.parameters().iter().map(|p| format!("  {:width$}  {}", p.name, explain(p))),
        );
        lines.extend(self.example().first().map(|_| "For example:".into()));
        lines.extend(self.example().iter().map(|line| format!("  {line}")));
        lines.join("\n")
    }
}

fn explain<D>(parameter: &Parameter<D>) -> String {
    match parameter.form {
        Form::Optional(Some(default)) => format!("{} (default: `{default}`)", parameter.about),
        _ => parameter.about.to_owned(),
    }
}
