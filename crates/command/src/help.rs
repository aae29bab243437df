//! The help and the reference page, both generated from the commands' definitions.

use crate::definition::{Defined, Definition};
use crate::kind::Kind;
use crate::language::Language;
use crate::parameter::{Form, Hint, Parameter};
use crate::registry::{Registry, best_named};

/// What the help says about one command.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its lines in the help.
    pub text: String,
    /// The title of its group.
    pub group: &'static str,
    /// Its name, such as `//sel list`.
    pub name: String,
    /// Its name with its arguments and flags.
    pub usage: String,
    /// What it does, where it runs, and how else it is spelt.
    pub summary: String,
    /// The permission that it needs, if any.
    pub permission: Option<String>,
    /// The name and the description of each argument and flag.
    pub parameters: Vec<(&'static str, String)>,
    /// Lines that show its use.
    pub example: &'static [&'static str],
}

/// A section for each group and each command, in Markdown.
pub fn reference<L: Defined>(registry: Registry<L>) -> String {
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

/// Each command that `allows` accepts, as a line with its name and summary. The first of a group
/// has the group's title above it.
pub fn overview<L: Defined>(
    registry: Registry<L>,
    allows: impl Fn(&L::Command) -> bool,
) -> Vec<Entry> {
    let width = registry.commands().map(|command| command.name().len()).max().unwrap_or(0);
    let mut entries = Vec::new();
    for group in registry.groups {
        let mut text = format!("{}\n", group.title);
        for command in group.commands.iter().filter(|it| allows(it)) {
            let first_sentence = command.description.summary.split(". ").next().unwrap_or_default();
            text +=
                &format!("  {:width$}  {}", command.name(), first_sentence.trim_end_matches('.'));
            entries.push(command.entry(group.title, std::mem::take(&mut text)));
        }
    }
    entries
}

/// The name of a command, or the first word of several, as the full help for each of them.
pub fn topic<L: Defined>() -> Kind<L, Vec<Entry>> {
    Kind::<L, _>::words(Hint::Command, |words| {
        let (head, rest) = (words.next_word(), words.rest());
        let groups = words.source.groups;
        let mut commands = Registry::new(groups).family(head, rest)?;
        let named = best_named::<L>(&commands, rest);
        if !rest.is_empty() && !named.is_empty() {
            commands = named.into_iter().map(|(command, _)| command).collect();
        }
        let mut entries = Vec::new();
        for group in groups {
            let is_meant =
                |it: &&L::Command| commands.iter().any(|meant| std::ptr::eq(*meant, *it));
            for command in group.commands.iter().filter(is_meant) {
                let gap = if entries.is_empty() { "" } else { "\n" };
                entries.push(command.entry(group.title, format!("{gap}{}", command.help())));
            }
        }
        Ok(entries)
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

    fn entry(&self, group: &'static str, text: String) -> Entry {
        Entry {
            text,
            group,
            name: self.name(),
            usage: self.usage(),
            summary: self.describe(),
            permission: self.description.permission.clone(),
            parameters: self.parameters().iter().map(|it| (it.name, explain(it))).collect(),
            example: self.example(),
        }
    }

    /// What it does, where it runs, and how else it is spelt.
    pub fn describe(&self) -> String {
        let mut aliases = Vec::new();
        for (index, spellings) in self.words.iter().enumerate() {
            for alias in &spellings[1..] {
                let mut words = Vec::from_iter(self.words.iter().map(|spellings| spellings[0]));
                words[index] = alias;
                aliases.push(format!("`{}`", words.join(" ")));
            }
        }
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
