//! Finds each block's shape, sprites and colours in `data/blocks.txt`.

use super::sprites::Recipe;
use super::table::{self, hex, lines, mistake};
use crate::condition::Condition;
use chunkwright_blocks::{BlockKind, bare};

/// The colour in which a sprite is drawn if a tint will multiply it.
const TINTED: u32 = 0xa8a8a8;

/// The lines of the table, in order.
pub(super) struct Rules(Vec<Rule>);

struct Rule {
    /// Block names, in which one `*` stands for any text.
    patterns: Vec<&'static str>,
    condition: Option<Condition>,
    shape: &'static str,
    settings: Vec<(&'static str, &'static str)>,
}

/// How a block looks in the states for which a condition holds.
pub(super) struct Choice {
    pub(super) condition: Condition,
    pub(super) shape: &'static str,
    pub(super) material: Material,
}

/// A block's settings: the sprite for each slot, its colours and its texture. A later setting
/// replaces an earlier one.
#[derive(Clone, Default)]
pub(super) struct Material(Vec<(&'static str, String)>);

impl Rules {
    pub(super) fn parse() -> Self {
        let rule = |line: &'static str| {
            let words = Vec::from_iter(line.split_whitespace());
            let (condition, rest) = table::condition(&words[1..]);
            let settings =
                rest[1..].iter().map(|word| word.split_once('=').unwrap_or(("all", word)));
            let patterns = words[0].split(',').collect();
            Rule { patterns, condition, shape: rest[0], settings: settings.collect() }
        };
        Self(lines(include_str!("../../data/blocks.txt")).map(rule).collect())
    }

    /// The rules that name the block, up to the first that holds for all its states.
    pub(super) fn choices(&self, kind: BlockKind) -> Vec<Choice> {
        let name = bare(kind.name());
        let mut choices = Vec::new();
        for rule in &self.0 {
            let Some(stem) = rule.patterns.iter().find_map(|pattern| stem(pattern, name)) else {
                continue;
            };
            let own = rule.settings.iter().map(|&(key, value)| (key, value.replace('*', stem)));
            let own = Material(own.collect());
            let mut like = own.get("like").map_or_else(Vec::new, |it| self.choices(block(it)));
            if rule.shape == "same" {
                choices.append(&mut like);
                break;
            }
            let colour = || Material(vec![("colour", name.to_owned())]);
            let mut material = like.pop().map_or_else(colour, |choice| choice.material);
            material.0.extend(own.0);
            let condition = rule.condition.clone().unwrap_or(Condition::ALWAYS);
            choices.push(Choice { condition, shape: rule.shape, material });
            if rule.condition.is_none() {
                break;
            }
        }
        choices
    }
}

impl Material {
    pub(super) fn set(&mut self, key: &'static str, value: &str) {
        self.0.push((key, value.to_owned()));
    }

    /// Follows a reference such as `#top` to a sprite's name and colours. An empty slot has none.
    pub(super) fn resolve<'a>(&'a self, reference: &'a str) -> Option<&'a str> {
        let Some(slot) = reference.strip_prefix('#') else { return Some(reference) };
        let inherited = || match slot {
            "front" | "back" => Some("#side"),
            "bottom" => Some("#top"),
            "top" | "side" => Some("#all"),
            _ => None,
        };
        self.resolve(self.get(slot).or_else(inherited)?)
    }

    /// The recipe for `name:colour:accent`, and whether the sprite is to be tinted.
    pub(super) fn recipe(&self, sprite: &str) -> (Recipe, bool) {
        let mut parts = sprite.split(':');
        let name = parts.next().unwrap_or_default().to_owned();
        let mut next = |key| parts.next().filter(|it| !it.is_empty()).or_else(|| self.get(key));
        let (main, accent) = (next("colour"), next("accent"));
        let recipe = Recipe {
            name,
            colour: main.map_or(TINTED, colour),
            accent: accent.or(main).map_or(TINTED, colour),
            texture: self.get("texture").map(str::to_owned),
        };
        (recipe, main == Some("tint"))
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|setting| setting.0 == key).map(|setting| &*setting.1)
    }
}

/// What the `*` of a pattern stands for in a name that matches it.
fn stem<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == name).then_some(name),
    }
}

/// The first of the names in `a|b` that is a block.
fn block(names: &str) -> BlockKind {
    names.split('|').find_map(BlockKind::named).unwrap_or_else(|| mistake(names))
}

/// Reads `tint`, `rrggbb`, or the name of a block.
fn colour(word: &str) -> u32 {
    match word {
        "tint" => TINTED,
        _ if word.len() == 6 && word.bytes().all(|digit| digit.is_ascii_hexdigit()) => hex(word),
        _ => block(word).colour().unwrap_or_else(|| mistake(word)),
    }
}
