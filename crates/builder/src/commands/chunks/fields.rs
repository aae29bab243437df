//! `//chunks set` and `//chunks blend`.

use chunkwright_blocks::DataVersion;
use chunkwright_upkeep::chunks::{self, Compression, Field, Status};
use chunkwright_upkeep::query::{parse_duration, ticks};
use chunkwright_world::DimensionId;

use super::edit_chunks;
use crate::commands::selected_chunks::existing_chunks;
use crate::commands::shared::selection;
use crate::error::{CommandError, Result};
use crate::language::Command;
use crate::language::args::{Args, Signature, located, required, switch};
use crate::language::kind::{self, Hint, Kind};

#[derive(Clone, Copy, Debug)]
enum FieldName {
    InhabitedTime,
    LastUpdate,
    Compression,
    Status,
}

const FIELDS: &[(&str, FieldName)] = &[
    ("InhabitedTime", FieldName::InhabitedTime),
    ("LastUpdate", FieldName::LastUpdate),
    ("Compression", FieldName::Compression),
    ("Status", FieldName::Status),
];

pub(super) fn set() -> Command {
    let force = switch("--force", "Set `Status`, though the game may then generate over builds");
    Command::named("//chunks set", "server.chunks.set")
        .summary("Sets a field of the chunks that the selection touches, whatever their version.")
        .edits()
        .never_in_sandbox()
        .example(&["//chunks set InhabitedTime 1h"])
        .runs((field(), force, selection()), |cx, ((name, field), force, selection)| {
            if matches!(field, Field::Status(_)) && !force {
                let error = CommandError::new("setting `Status` needs `--force`");
                return Err(error.help(
                    "the game goes on generating from that step, over whatever was built there",
                ));
            }
            let chunks = existing_chunks(cx, &selection)?.all;
            let verb = format!("Changed the {name:?} of");
            edit_chunks(cx, [&verb, ""], |edit| Ok(chunks::set(edit, &chunks, field)?))
        })
}

pub(super) fn blend() -> Command {
    Command::named("//chunks blend", "server.chunks.set")
        .summary(
            "Marks the chunks that the selection touches, so that the game blends new land into \
             them. Use it on the chunks that stay, beside those that you delete.",
        )
        .edits()
        .never_in_sandbox()
        .example(&["//chunks blend"])
        .runs(selection(), |cx, selection| {
            if cx.session.place.dimension != DimensionId::overworld() {
                return Err(CommandError::new("the game blends land only in the overworld"));
            }
            let chunks = existing_chunks(cx, &selection)?.all;
            let mut reply = edit_chunks(cx, ["Marked", " for blending"], |edit| {
                Ok(chunks::set(edit, &chunks, Field::Blending)?)
            })?;
            if reply.chunks == Some(0) {
                reply.message += " Only finished chunks need the mark, and only once. The game \
                                  marks those from before its new terrain when it upgrades them.";
            }
            Ok(reply)
        })
}

fn field() -> Args<(FieldName, Field)> {
    let name = required("field", kind::keyword(FIELDS), "Which field");
    let word = Kind::word(Hint::Word, |word| Ok(word.text.to_owned()));
    let about = "For a time, ticks or a length such as `90min`. For `Compression`, `zlib`, `gzip`, \
                 `lz4` or `none`. For `Status`, a step such as `features` or `full`";
    (name, located(required("value", word, about))).into_args().then(|cx, (name, (text, words))| {
        let field = match name {
            FieldName::InhabitedTime => read_ticks(&text).map(Field::InhabitedTime),
            FieldName::LastUpdate => read_ticks(&text).map(Field::LastUpdate),
            FieldName::Compression => read_scheme(&text, cx.editor.world().version()),
            FieldName::Status => Status::named(&text).map(Field::Status).ok_or_else(|| {
                let known = Vec::from_iter(Status::names()).join(", ");
                CommandError::new(format!("`{text}` is not a status")).help(format!("use {known}"))
            }),
        };
        Ok((name, field.map_err(|error| error.at(words))?))
    })
}

fn read_ticks(text: &str) -> Result<i64> {
    match text.parse() {
        Ok(count @ 0..) => Ok(count),
        _ => Ok(ticks(parse_duration(text)?)),
    }
}

fn read_scheme(text: &str, version: DataVersion) -> Result<Field> {
    let name = text.to_ascii_lowercase();
    let Some(scheme) = Compression::named(&name) else {
        let error = CommandError::new(format!("`{text}` is not a compression"));
        return Err(error.help(format!("use {}", Compression::CHOICES)));
    };
    match scheme.since().filter(|&since| version < since) {
        Some(since) => Err(CommandError::new(format!(
            "this world is from {version}, and the game reads `{name}` only from {since} on"
        ))),
        None => Ok(Field::Compression(scheme)),
    }
}
