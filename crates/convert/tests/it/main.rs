//! Conversion, checked against the game's own files and against the documented forms.

#![allow(clippy::unwrap_used, reason = "a helper that fails is a test that fails")]

mod bad_data;
mod corpus;
mod entities;
mod game_time;
mod items;
mod legacy;
mod signs;
mod upgrade_steps;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{Converter, Losses};
use chunkwright_nbt::{Compound, Value};

fn version(name: &str) -> DataVersion {
    name.parse().unwrap()
}

/// SNBT, in which `"m:` is short for the game's namespace.
fn nbt(text: &str) -> Compound {
    let text = text.replace("\"m:", "\"minecraft:");
    text.parse::<Value>().unwrap().as_compound().unwrap().clone()
}

fn block(text: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(text).unwrap().state()
}

#[derive(Clone, Copy)]
enum Thing {
    Item,
    Entity,
    Of(&'static str),
}

impl Thing {
    /// The result, and the warnings as one text.
    fn convert(self, data: Compound, from: &str, to: &str) -> (Option<Compound>, String) {
        let converter = Converter::new(version(from), version(to));
        let mut losses = Losses::default();
        let converted = match self {
            Self::Item => converter.item(data, &mut losses),
            Self::Entity => converter.entity(data, &mut losses),
            Self::Of(name) => converter.block_entity(block(name), data, &mut losses),
        };
        let warnings = losses.iter().map(|(text, count)| format!("{count} {text}"));
        (converted, Vec::from_iter(warnings).join("; "))
    }

    /// Asserts the result, and gives the warnings.
    #[track_caller]
    fn lossy(self, (from, old): (&str, &str), (to, new): (&str, &str)) -> String {
        let (converted, warnings) = self.convert(nbt(old), from, to);
        let converted = converted.unwrap_or_default();
        assert!(converted == nbt(new), "{to} got {converted} ({warnings})\nnot {}", nbt(new));
        warnings
    }

    #[track_caller]
    fn becomes(self, old: (&str, &str), new: (&str, &str)) {
        let warnings = self.lossy(old, new);
        let mut losses = warnings.split_terminator("; ");
        assert!(losses.all(|it| it.contains("names kept as they are")), "{warnings}");
    }

    #[track_caller]
    fn both_ways(self, old: (&str, &str), new: (&str, &str)) {
        self.becomes(old, new);
        self.becomes(new, old);
    }
}
