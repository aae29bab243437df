//! The entities of `E`.

use chunkwright_blocks::{DataVersion, bare};
use chunkwright_nbt::{Compound, compound};

use super::tokens::{number, pair};
use crate::sites::source::{WordError, word_error};

#[rustfmt::skip]
const CODES: [(&str, &str); 28] = [
    ("bl", "blaze"), ("bo", "oak_boat"), ("ca", "cave_spider"), ("cs", "cave_spider"),
    ("ch", "chicken"), ("co", "cow"), ("cr", "creeper"), ("dr", "ender_dragon"), ("en", "enderman"),
    ("gh", "ghast"), ("gi", "giant"), ("ir", "iron_golem"), ("ma", "magma_cube"), ("mi", "minecart"),
    ("mo", "mooshroom"), ("oc", "ocelot"), ("pi", "pig"), ("pz", "zombified_piglin"), ("sh", "sheep"),
    ("si", "silverfish"), ("sk", "skeleton"), ("sl", "slime"), ("sn", "snow_golem"), ("sp", "spider"),
    ("sq", "squid"), ("vi", "villager"), ("wo", "wolf"), ("zo", "zombie"),
];

/// The first six are in the order of their numbers in 1.12.
#[rustfmt::skip]
const PROFESSIONS: [&str; 14] = [
    "farmer", "librarian", "cleric", "armorer", "butcher", "nitwit", "cartographer", "fisherman",
    "fletcher", "leatherworker", "mason", "shepherd", "toolsmith", "weaponsmith",
];

/// Reads `code,extra` as an entity of this version, which has no position yet.
pub(super) fn parse(arguments: &str, version: DataVersion) -> Result<Compound, WordError<'_>> {
    let (code, extra) = pair(arguments);
    let typed = code.to_ascii_lowercase();
    let name = match CODES.iter().find(|it| it.0 == typed) {
        Some((_, name)) => name,
        None if typed.len() == 2 => mob_starting_with(code, version)?.unwrap_or(&typed),
        None => &*typed,
    };
    let is_modded = name.contains(':') && !name.starts_with("minecraft:");
    let id = if is_modded { Some(name) } else { version.spell_entity(name) };
    let id = id.filter(|id| *id != "minecraft:player");
    let id = id.ok_or_else(|| {
        word_error(code, format!("is not an entity code, or an entity of {version}"))
    })?;
    let mut entity = compound! { "id" => id, "PersistenceRequired" => 1_i8 };
    match id {
        _ if extra.is_empty() => {}
        "minecraft:slime" | "minecraft:magma_cube" => {
            // The game stores one less than the size.
            entity.insert("Size", (number(extra, "a size", 0..=127)? - 1).max(0));
        }
        "minecraft:villager" => {
            let profession = format!("minecraft:{}", profession(extra)?);
            let data = compound! { "profession" => &*profession, "level" => 1, "type" => "minecraft:plains" };
            entity.insert("VillagerData", data);
            // A villager that has never traded and has no job site loses its profession.
            entity.insert("Xp", 1);
        }
        _ => {}
    }
    Ok(entity)
}

/// The mob whose name begins with a code. It is an error if several do.
fn mob_starting_with(code: &str, version: DataVersion) -> Result<Option<&str>, WordError<'_>> {
    let start = code.to_ascii_lowercase();
    let names = version.mob_names().into_iter().map(bare);
    match Vec::from_iter(names.filter(|name| name.starts_with(&start)))[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        ref several => {
            Err(word_error(code, format!("fits several mobs; write one of {}", several.join(", "))))
        }
    }
}

fn profession(typed: &str) -> Result<&'static str, WordError<'_>> {
    let numbered = typed.parse().ok().and_then(|number: usize| PROFESSIONS[..6].get(number));
    let found = numbered.or_else(|| PROFESSIONS.iter().find(|it| it.eq_ignore_ascii_case(typed)));
    let unknown =
        || format!("is not a profession; give 0 to 5, or one of {}", PROFESSIONS.join(", "));
    found.copied().ok_or_else(|| word_error(typed, unknown()))
}
