//! Blocks as people type them.

use crate::error::suggestion;
use crate::name::bare;
use crate::property::Properties;
use crate::renames::{RENAMES, Rename};
use crate::version::NAMED;
use crate::{BlockError, BlockKind, PartialState, Release, foreign, legacy};

/// The limit for a typed block, which is many times the length of the game's longest state.
const MAX_LENGTH: usize = 1024;

type Pairs = Vec<(&'static str, &'static str)>;

impl Release {
    /// Reads a typed block, and checks it against this release's names, properties and values.
    ///
    /// It takes `stone`, `minecraft:oak_stairs[facing=east, half=top]`, a 1.12 id such as `35` or
    /// `35:14`, a colour for its wool, and a mod's block such as `create:shaft[axis=x]`, which cannot
    /// be checked. Letter case does not matter. A 1.12 id states only the properties that its data
    /// value decides.
    pub fn parse(&self, text: &str) -> Result<PartialState, BlockError> {
        if text.len() > MAX_LENGTH {
            let message = format!("a block is at most {MAX_LENGTH} characters long");
            return Err(Word { text, start: 0 }.error(message));
        }
        let lower = text.to_ascii_lowercase();
        let (name, typed) = split(Word { text: &lower, start: 0 })?;
        let is_number = name.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
        let (block, mut pairs, mut stated) = if is_number {
            self.numbered(name)?
        } else {
            let bare_name = match name.split_once(':') {
                Some((namespace, path)) if namespace.text == "minecraft" => path.text,
                Some((namespace, path)) => return modded(name, namespace, path, &typed),
                None => wool(name.text).unwrap_or(name.text),
            };
            (self.named(name, bare_name)?, Vec::new(), Vec::new())
        };
        for &(key, value) in &typed {
            let pair = self.property(block, self.blocks[block].properties, key, value)?;
            for list in [&mut pairs, &mut stated] {
                list.retain(|other| other.0 != pair.0);
                list.push(pair);
            }
        }

        let split_off = self.renames.iter().find_map(|rename| match *rename {
            Rename::Split { empty, filled } if empty == block && stated.is_empty() => {
                BlockKind::named(filled)
            }
            _ => None,
        });
        let state = self.read(&format!("minecraft:{block}"), &pairs);
        let stated = self.upgrade(block, stated).pairs.iter().map(|pair| pair.0).collect();
        Ok(PartialState { state, stated, split_off })
    }

    /// The block that a 1.12 id stands for, all its properties, and those that were meant.
    fn numbered(&self, word: Word) -> Result<(&'static str, Pairs, Pairs), BlockError> {
        let (id, data) = word.split_once(':').map_or((word, None), |(id, data)| (id, Some(data)));
        let usual = id.text.parse().ok().and_then(|id| Some((id, legacy::usual(id)?)));
        let (number, usual) =
            usual.ok_or_else(|| id.error(format!("no block had the id `{}` in 1.12", id.text)))?;
        let found = data.map_or(Ok(usual), |data| {
            let found = data.text.parse().ok().and_then(|data| legacy::exact(number, data));
            let message = format!("the id {number} had no data value `{}` in 1.12", data.text);
            found.ok_or_else(|| data.error(message))
        })?;
        let spelling = (self.write(found.state))
            .ok_or_else(|| word.error(format!("{} has no `{}`", self.name(), found.state)))?;
        let mut stated = spelling.properties.clone();
        stated.retain(|(key, _)| data.is_some() && found.decides(key));
        Ok((bare(spelling.name), spelling.properties, stated))
    }

    fn named(&self, word: Word, name: &str) -> Result<&'static str, BlockError> {
        let release = self.name();
        let unknown = |hint: String| word.error(format!("{release} has no block `{name}`{hint}"));
        if let Some((&name, _)) = self.blocks.get_key_value(name) {
            return match BlockKind::named(name).filter(|&kind| self.is_experimental(kind)) {
                Some(kind) => {
                    Err(unknown(format!(", except as an experiment{}", added_in_clause(kind))))
                }
                None => Ok(name),
            };
        }
        let renamed = RENAMES.iter().find_map(|&(since, rename)| match rename {
            Rename::Block { old, new } if old == name => Some((new, since.rounded_up().1)),
            _ => None,
        });
        Err(unknown(match (BlockKind::named(name), renamed) {
            (Some(kind), _) => match self.entry(kind) {
                Some(entry) => format!("; there it is called `{}`", entry.bare_name()),
                None => added_in_clause(kind),
            },
            (None, Some((new, since))) => format!("; it is called `{new}` from {since} on"),
            (None, None) => suggestion(name, self.block_names().map(bare)),
        }))
    }

    fn property(
        &self,
        block: &str,
        properties: Properties,
        key: Word,
        value: Word,
    ) -> Result<(&'static str, &'static str), BlockError> {
        let release = self.name();
        let Some(property) = properties.find(key.text) else {
            let keys: Vec<_> = properties.list().iter().map(|property| property.key).collect();
            let has = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
            let (word, hint) = (key.text, suggestion(key.text, keys));
            let message = format!("`{block}` has no property `{word}` in {release} (it has {has})");
            return Err(key.error(message + &hint));
        };
        let known = property.values.iter().find(|known| **known == value.text);
        known.map(|known| (property.key, *known)).ok_or_else(|| {
            let (key, word, all) = (key.text, value.text, property.values.join(", "));
            let hint = suggestion(word, property.values.iter().copied());
            value.error(format!(
                "`{key}` of `{block}` cannot be `{word}` in {release} (it can be {all}){hint}"
            ))
        })
    }
}

/// The wool that a bare colour stands for, as in WorldEdit.
fn wool(colour: &str) -> Option<&'static str> {
    Some(match colour {
        "white" => "white_wool",
        "orange" => "orange_wool",
        "magenta" => "magenta_wool",
        "light_blue" | "lightblue" => "light_blue_wool",
        "yellow" => "yellow_wool",
        "lime" => "lime_wool",
        "pink" => "pink_wool",
        "gray" | "grey" => "gray_wool",
        "light_gray" | "light_grey" | "lightgray" | "lightgrey" => "light_gray_wool",
        "cyan" => "cyan_wool",
        "purple" => "purple_wool",
        "blue" => "blue_wool",
        "brown" => "brown_wool",
        "green" => "green_wool",
        "red" => "red_wool",
        "black" => "black_wool",
        _ => return None,
    })
}

/// A clause for an error message that names the release that added a block.
fn added_in_clause(kind: BlockKind) -> String {
    let first = NAMED.partition_point(|(version, _)| {
        version.release().entry(kind).is_none() || version.release().is_experimental(kind)
    });
    NAMED.get(first).map(|(_, name)| format!("; it came in {name}")).unwrap_or_default()
}

/// The game cannot load a name with other characters, whichever mod it is from.
fn modded(
    name: Word,
    namespace: Word,
    path: Word,
    typed: &[(Word, Word)],
) -> Result<PartialState, BlockError> {
    let words = typed.iter().flat_map(|&(key, value)| [(key, "_"), (value, "_")]);
    for (word, marks) in [(namespace, "_-."), (path, "_-./")].into_iter().chain(words) {
        let is_valid = |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
        if word.text.is_empty() {
            return Err(name.error("a mod's block is written `namespace:name`".to_owned()));
        } else if let Some(bad) = word.text.chars().find(|&c| !is_valid(c)) {
            return Err(word.error(format!("the game allows no {bad:?} in `{}`", word.text)));
        }
    }
    let pairs: Vec<_> = typed.iter().map(|(key, value)| (key.text, value.text)).collect();
    let state = foreign::intern(&format!("{}:{}", namespace.text, path.text), &pairs);
    let stated = state.properties().map(|pair| pair.0).collect();
    Ok(PartialState { state, stated, split_off: None })
}

/// Splits `name[key=value,...]` into its name and properties.
fn split(text: Word) -> Result<(Word, Vec<(Word, Word)>), BlockError> {
    let (name, rest) = text.split_once('[').map_or((text.trim(), None), |(n, r)| (n, Some(r)));
    if name.text.is_empty() {
        return Err(name.error("a block's name is missing".to_owned()));
    }
    let Some(rest) = rest else { return Ok((name, Vec::new())) };
    let (list, after) = (rest.split_once(']'))
        .ok_or_else(|| text.trim().error("a `]` is missing after the properties".to_owned()))?;
    if !after.text.is_empty() {
        return Err(after.error(format!("`{}` cannot follow the properties", after.text)));
    }

    let mut pairs: Vec<(Word, Word)> = Vec::new();
    let mut start = list.start;
    for text in list.text.split(',') {
        let item = Word { text, start }.trim();
        start += text.len() + 1;
        if item.text.is_empty() {
            continue;
        }
        let pair = item.split_once('=').filter(|(k, v)| !k.text.is_empty() && !v.text.is_empty());
        let (key, value) =
            pair.ok_or_else(|| item.error(format!("expected `key=value`, not `{}`", item.text)))?;
        if pairs.iter().any(|(earlier, _)| earlier.text == key.text) {
            return Err(key.error(format!("`{}` is given twice", key.text)));
        }
        pairs.push((key, value));
    }
    Ok((name, pairs))
}

/// A piece of the typed text, and where it starts.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    start: usize,
}

impl Word<'_> {
    fn trim(self) -> Self {
        let rest = self.text.trim_start();
        Self { text: rest.trim_end(), start: self.start + self.text.len() - rest.len() }
    }

    /// The trimmed words on both sides of the first `mark`.
    fn split_once(self, mark: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(mark)?;
        let after = Self { text: after, start: self.start + self.text.len() - after.len() };
        Some((Self { text: before, ..self }.trim(), after.trim()))
    }

    fn error(self, message: String) -> BlockError {
        BlockError { range: self.start..self.start + self.text.len(), message }
    }
}
