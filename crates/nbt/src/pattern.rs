//! Testing data against a pattern, as the game's commands do with `{Items:[{Slot:0b}]}`.

use crate::{Compound, Value};

impl Compound {
    /// Whether it has every key of `pattern`, with a value that [matches](Value::matches).
    pub fn matches(&self, pattern: &Self) -> bool {
        pattern
            .iter()
            .all(|(key, wanted)| self.get(&key.to_str()).is_some_and(|it| it.matches(wanted)))
    }
}

impl Value {
    /// Whether it holds all that `pattern` does.
    ///
    /// A compound may have more keys. A list may have more elements, in any order, but the empty
    /// list matches only itself. Anything else must be equal and of the same kind, so `1` does not
    /// match `1b`.
    pub fn matches(&self, pattern: &Self) -> bool {
        match (self, pattern) {
            (Self::Compound(data), Self::Compound(pattern)) => data.matches(pattern),
            (Self::List(list), Self::List(pattern)) if !pattern.is_empty() => {
                let is_held = |wanted: &Self| {
                    list.iter().any(|it| it.unwrapped().matches(wanted.unwrapped()))
                };
                list.len() >= pattern.len() && pattern.iter().all(is_held)
            }
            _ => self == pattern,
        }
    }

    /// An element of a mixed [`List`](crate::List) without its wrapper, `{"": value}`.
    pub fn unwrapped(&self) -> &Self {
        self.as_compound().filter(|it| it.len() == 1).and_then(|it| it.get("")).unwrap_or(self)
    }
}
