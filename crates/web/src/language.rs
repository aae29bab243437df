//! The command language, as the page's palette, pickers and console need it.

use crate::Options;
use crate::api::{
    BlockEntry, CommandEntry, Completion, Language, ParameterEntry, ParameterForm, QueryField,
};
use crate::world::OpenWorld;
use chunkwright_blocks::{BlockKind, DataVersion, Release};
use chunkwright_builder::{Command, Completions, Registry, Session};
use chunkwright_command::{Form, Hint};
use chunkwright_upkeep::query::FIELDS;
use std::collections::BTreeMap;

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
        properties: properties_of(version.release(), name),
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

/// The properties of a block in `release`, each with its values.
fn properties_of(release: &Release, name: &str) -> Vec<(&'static str, Vec<&'static str>)> {
    let states = release.parse(name).into_iter().flat_map(|block| block.state().kind().states());
    let spellings = states.filter_map(|state| release.write(state));
    let mut properties = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in spellings.filter(|it| it.name == name).flat_map(|it| it.properties) {
        let values = properties.entry(key).or_default();
        if !values.contains(&value) {
            values.push(value);
        }
    }
    properties.into_iter().collect()
}

/// The ways in which the last word of `line` may end.
pub(crate) fn complete(options: &Options, world: &OpenWorld, line: &str) -> Completion {
    let (mut session, editor) = (world.session(), &world.snapshot().editor);
    let mut names = (options.names)(&mut session, editor);
    names.players.extend(world.players().into_iter().map(|player| player.name));
    let Completions { start, mut candidates } =
        options.registry.complete(session.privileges(), line, editor.world().version(), &names);
    candidates.truncate(MAX_CANDIDATES);
    Completion { kept: line[..start].into(), candidates }
}
