//! The command language, as the page's palette, pickers and console need it.

use crate::api::{
    BlockEntry, CommandEntry, Completion, Language, ParameterEntry, ParameterForm, QueryField,
};
use chunkwright_blocks::{BlockKind, DataVersion};
use chunkwright_builder::{Command, Completions, Names, Registry, Session};
use chunkwright_command::{Form, Hint};
use chunkwright_edit::Editor;
use chunkwright_upkeep::query::FIELDS;

const MAX_CANDIDATES: usize = 200;

/// The commands that `session` may run, the blocks of `version`, and the fields of chunk queries.
pub(crate) fn describe(registry: Registry, session: &Session, version: DataVersion) -> Language {
    let commands = registry.groups().iter().flat_map(|group| {
        let allowed = group.commands.iter().filter(|it| it.is_allowed_for(session.privileges()));
        allowed.map(|command| command_entry(group.title, command))
    });
    let blocks = version.release().block_names().map(|name| BlockEntry {
        name: name.trim_start_matches("minecraft:"),
        colour: BlockKind::named(name).and_then(BlockKind::colour),
    });
    let query_fields = FIELDS.iter().map(|field| QueryField {
        name: field.name,
        about: field.about,
        example: field.example,
        operators: field.kind.operators().iter().map(|it| it.symbol()).collect(),
    });
    Language {
        commands: commands.collect(),
        blocks: blocks.collect(),
        query_fields: query_fields.collect(),
    }
}

fn command_entry(group: &'static str, command: &Command) -> CommandEntry {
    let parameters = command.parameters().iter().map(|parameter| {
        let (form, default) = match parameter.form {
            Form::Required => (ParameterForm::Required, None),
            Form::Optional(default) => (ParameterForm::Optional, default),
            Form::Switch => (ParameterForm::Switch, None),
            Form::Valued(_) => (ParameterForm::Valued, None),
        };
        let is_rest = matches!(parameter.hint, Hint::Command | Hint::Rest | Hint::Text);
        ParameterEntry { name: parameter.name, about: parameter.about, form, is_rest, default }
    });
    CommandEntry {
        name: command.name(),
        group,
        summary: command.describe(),
        parameters: parameters.collect(),
        example: command.example().into(),
    }
}

/// The ways in which the last word of `line` may end.
pub(crate) fn complete(
    registry: Registry,
    session: &Session,
    editor: &Editor,
    line: &str,
) -> Completion {
    let names = Names {
        selections: session.selection_names().cloned().collect(),
        zones: editor.zones().all().keys().cloned().collect(),
        ..Names::default()
    };
    let Completions { start, mut candidates } =
        registry.complete(session.privileges(), line, editor.world().version(), &names);
    candidates.truncate(MAX_CANDIDATES);
    Completion { kept: line[..start].into(), candidates }
}
