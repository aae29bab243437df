//! Biomes as they are typed and shown.

use chunkwright_blocks::{Biome, DataVersion, bare};
use chunkwright_command::words::Word;

use super::args::ready_and_checked;
use super::domain::{Domain, Hint};
use super::grammar::Kind;
use crate::error::Result;

/// A biome of the world's version, or one in a mod's or data pack's namespace.
pub(crate) fn biome() -> Kind<Biome> {
    Kind::late(Hint::Custom(Domain::Biome), |words| {
        let biome = read_biome(words.next_word(), words.version())?;
        Ok(ready_and_checked(biome, vec![biome.to_string()]))
    })
}

/// The names of the game's own biomes in that version, as they are typed.
pub(crate) fn biome_names(version: DataVersion) -> impl Iterator<Item = &'static str> {
    version.biome_names().map(|name| name.trim_start_matches("minecraft:"))
}

/// A biome as it is typed in that version.
pub(crate) fn spell_biome(biome: Biome, version: DataVersion) -> String {
    let name = biome.name_in(version).filter(|&name| Biome::named(name) == biome);
    name.map_or(biome.to_string(), String::from).trim_start_matches("minecraft:").into()
}

/// A comma-separated list of biomes. Each may repeat the `$` of its mask.
pub(super) fn read_biomes(list: Word<'_>, version: DataVersion) -> Result<Vec<Biome>> {
    let names = list.split(',')?.into_iter().map(|name| name.strip_prefix("$").unwrap_or(name));
    names.map(|name| read_biome(name, version)).collect()
}

fn read_biome(word: Word<'_>, version: DataVersion) -> Result<Biome> {
    let typed = word.text.to_ascii_lowercase();
    let name = bare(&typed);
    // The game cannot load a name with other characters, whichever mod it is from.
    let is_valid = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let is_modded = |(namespace, path)| is_valid(namespace, "_-.") && is_valid(path, "_-./");
    if version.has_biome(name) || name.split_once(':').is_some_and(is_modded) {
        return Ok(Biome::named(name));
    }
    let error = word.error(format!("{version} has no biome `{name}`"));
    Err(match version.spell_biome(name) {
        Some(other) => error.help(format!("there it is `{other}`")),
        None => error.suggest(name, biome_names(version)).help("`/biomelist` lists the biomes"),
    })
}

/// Reads the name of a biome as commands do.
pub fn biome_named(name: &str, version: DataVersion) -> Result<Biome> {
    read_biome(Word::new(name), version)
}
