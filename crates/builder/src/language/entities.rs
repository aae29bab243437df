//! Entity types, filters and selectors as they are typed.

use chunkwright_blocks::{DataVersion, bare};
use chunkwright_command::words::Word;
use chunkwright_nbt::{Compound, snbt};
use chunkwright_upkeep::entities::{EntityFilter, EntityGroup, EntityTest};
use uuid::Uuid;

use super::args::ready_and_checked;
use super::domain::{Domain, Hint};
use super::grammar::Kind;
use super::items::read_id;
use super::states::read_data;
use crate::error::Result;

/// The words of WorldEdit's `/remove` that are no type's name, and the list that each stands for.
const WORLDEDIT_WORDS: &[(&str, &str)] = &[
    (
        "all",
        "#projectiles,#boats,#minecarts,#frames,item,falling_block,painting,tnt,experience_orb",
    ),
    ("projectiles|projectile|arrows", "#projectiles"),
    ("items|drops|drop", "item"),
    ("fallingblocks|fallingblock|fallingsand|fallinggravel", "falling_block"),
    ("paintings|art", "painting"),
    ("itemframes|itemframe|frames|frame", "#frames"),
    ("boats|boat", "#boats"),
    ("minecarts|carts|cart", "#minecarts"),
    ("xp", "experience_orb"),
];

const OPTIONS: [&str; 4] = ["type", "name", "tag", "nbt"];

/// Whether a filter may say that it means one entity only.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Amount {
    Any,
    One,
}

/// A list of types, groups and UUIDs, or the game's selector.
pub fn entity_filter() -> Kind<EntityFilter> {
    filter_kind(Amount::Any)
}

/// An [`entity_filter`] that may also ask for the nearest match, with `@n` or `limit=1`.
pub fn one_entity() -> Kind<EntityFilter> {
    filter_kind(Amount::One)
}

/// One type that the world's version has.
pub(crate) fn entity_type() -> Kind<String> {
    let hint = Domain::Extension(|_, before| type_names().filter(|_| before.is_empty()).collect());
    Kind::late(Hint::Custom(hint), |words| {
        let id = read_type(words.next_word(), words.version())?;
        Ok(ready_and_checked(id.clone(), vec![id]))
    })
}

/// The data of an entity, which may stand where a position was left out.
pub(crate) fn entity_data() -> Kind<Compound> {
    Kind::word(Hint::Word, |word| {
        if !word.text.starts_with('{') {
            let message = format!("`{}` is neither a position nor entity data", word.text);
            return Err(word.error(message).help("write `x,y,z`, and then `{key:value}`"));
        }
        read_data(word, "entity")
    })
}

fn filter_kind(amount: Amount) -> Kind<EntityFilter> {
    let hint = Domain::Extension(|_, before| {
        let groups = EntityGroup::all().map(|group| format!("#{}", group.name()));
        type_names().chain(groups).filter(|_| before.is_empty()).collect()
    });
    Kind::words(Hint::Custom(hint), move |words| {
        let (word, version) = (words.next_word(), words.version());
        if word.text.starts_with('@') {
            return read_selector(word, version, amount);
        }
        Ok(EntityFilter { tests: read_list(word, version)?, nearest_only: false })
    })
}

fn type_names() -> impl Iterator<Item = String> {
    DataVersion::NEWEST.entity_names().into_iter().map(|name| bare(name).to_owned())
}

/// Entries between commas, any of which may match. As in a mask, `!` covers the rest of the list.
fn read_list(list: Word<'_>, version: DataVersion) -> Result<Vec<EntityTest>> {
    let (mut included, mut excluded) = (Vec::new(), Vec::new());
    for entry in list.split(',')? {
        match entry.strip_prefix("!") {
            None if excluded.is_empty() => included.push(read_entry(entry, version)?),
            negated => excluded.push(negation(read_entry(negated.unwrap_or(entry), version)?)),
        }
    }
    excluded.extend((!included.is_empty()).then_some(EntityTest::AnyOf(included)));
    Ok(excluded)
}

fn read_entry(word: Word<'_>, version: DataVersion) -> Result<EntityTest> {
    let is_spelt = |(spellings, _): &&(&str, &str)| spellings.split('|').any(|it| word.is(it));
    if let Some((_, list)) = WORLDEDIT_WORDS.iter().find(is_spelt) {
        let entries = list.split(',').map(|entry| read_type_or_group(Word::new(entry), version));
        return Ok(EntityTest::AnyOf(entries.collect::<Result<_>>()?));
    }
    match Uuid::try_parse(word.text) {
        Ok(uuid) => Ok(EntityTest::Uuid(uuid.as_u128())),
        Err(_) => read_type_or_group(word, version),
    }
}

fn read_type_or_group(word: Word<'_>, version: DataVersion) -> Result<EntityTest> {
    let Some(name) = word.strip_prefix("#") else {
        return read_type(word, version).map(EntityTest::Type);
    };
    let group = EntityGroup::named(bare(&name.text.to_ascii_lowercase()));
    group.map(EntityTest::Group).ok_or_else(|| {
        let names = Vec::from_iter(EntityGroup::all().map(|group| format!("#{}", group.name())));
        word.error(format!("there is no group of entities `{}`", word.text))
            .suggest(word.text, names.iter().map(String::as_str))
            .help(format!("the groups are {}", names.join(", ")))
    })
}

/// The type as it was typed, in lower case. A mod's type cannot be checked.
fn read_type(word: Word<'_>, version: DataVersion) -> Result<String> {
    let id = read_id(word, "an entity type")?;
    if bare(&id).contains(':') || version.spell_entity(&id).is_some() {
        return Ok(id);
    }
    let error = word.error(format!("there is no entity `{}` in {version}", word.text));
    let error = match EntityGroup::named(&id) {
        Some(_) => error.help(format!("for the group, write `#{id}`")),
        None => error,
    };
    Err(error.suggest(bare(&id), version.entity_names().into_iter().map(bare)))
}

/// `@e` or `@n`, with or without `[option=value,...]`.
fn read_selector(word: Word<'_>, version: DataVersion, amount: Amount) -> Result<EntityFilter> {
    let (head, brackets) = word.split_at(word.text.find('[').unwrap_or(word.text.len()));
    let nearest_only = head.text == "@n" && amount == Amount::One;
    if head.text != "@e" && !nearest_only {
        let message = format!("`{}` is not a selector that works here", head.text);
        return Err(head.error(message).help("write `@e` or `@e[type=zombie]`"));
    }
    let mut filter = EntityFilter { tests: Vec::new(), nearest_only };
    if brackets.text.is_empty() {
        return Ok(filter);
    }
    let options = brackets.bracketed("");
    let mut rest = options.ok_or_else(|| brackets.error("expected `[option=value]`"))?.trim();
    while !rest.text.is_empty() {
        let missing = || rest.error(format!("expected `option=value`, not `{}`", rest.text));
        let (key, after) = rest.split_at(rest.text.find('=').ok_or_else(missing)?);
        let (key, after) = (key.trim(), after.split_at(1).1.trim());
        let negated = after.strip_prefix("!").map(Word::trim);
        let value;
        (value, rest) = split_value(negated.unwrap_or(after))?;
        let test = match (key.text, value.text, negated) {
            ("type", ..) => read_type_or_group(value, version)?,
            ("name", ..) => EntityTest::Name(read_string(value)?),
            ("tag", ..) => EntityTest::Tag(read_string(value)?),
            ("nbt", ..) => EntityTest::Data(read_data(value, "entity")?, version),
            ("limit", "1", None) | ("sort", "nearest" | "arbitrary", None)
                if amount == Amount::One =>
            {
                filter.nearest_only |= key.text == "limit";
                continue;
            }
            _ => {
                let message = format!("the selector option `{}` is not supported here", key.text);
                let help = format!("the options are {}", OPTIONS.join(", "));
                return Err(key.error(message).suggest(key.text, OPTIONS).help(help));
            }
        };
        filter.tests.push(if negated.is_some() { negation(test) } else { test });
    }
    Ok(filter)
}

/// The value of a selector's option, and the options after its comma.
fn split_value(text: Word<'_>) -> Result<(Word<'_>, Word<'_>)> {
    let quoted = quoted_length(text.text);
    let comma = text.split_at(quoted).1.find(|c| c == ',')?;
    let (value, rest) = text.split_at(comma.map_or(text.text.len(), |index| quoted + index));
    Ok((value.trim(), rest.strip_prefix(",").unwrap_or(rest).trim()))
}

/// The bytes of the quoted string that a text starts with, or 0.
fn quoted_length(text: &str) -> usize {
    let mut characters = text.char_indices();
    let Some((_, quote @ ('"' | '\''))) = characters.next() else { return 0 };
    while let Some((index, character)) = characters.next() {
        if character == quote {
            return index + 1;
        } else if character == '\\' {
            characters.next();
        }
    }
    0
}

fn read_string(word: Word<'_>) -> Result<String> {
    if !word.text.starts_with(['"', '\'']) {
        return Ok(word.text.to_owned());
    }
    let string = snbt::parse(word.text).map_err(|error| word.error(error.to_string()))?;
    Ok(string.as_str().unwrap_or_default().into_owned())
}

fn negation(test: EntityTest) -> EntityTest {
    EntityTest::Not(test.into())
}
