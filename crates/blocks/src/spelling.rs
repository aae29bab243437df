//! A state with the name and properties that one release stores.

use std::fmt;

/// A state as one release stores it. It prints as `minecraft:oak_log[axis=y]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// The block's name, with its namespace.
    pub name: &'static str,
    /// Every key with its value, sorted by key.
    pub properties: Vec<(&'static str, &'static str)>,
    /// Whether the name alone stands for this state, which is how 26.3 stores it.
    pub is_default: bool,
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        print(f, self.name, self.properties.iter().copied())
    }
}

pub(crate) fn print<'a>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
) -> fmt::Result {
    let pairs: Vec<String> = properties.map(|(key, value)| format!("{key}={value}")).collect();
    if pairs.is_empty() { f.pad(name) } else { f.pad(&format!("{name}[{}]", pairs.join(","))) }
}
