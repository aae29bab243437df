//! Tests on a state's properties, as blockstate files write them.

/// A state's keys and values.
pub(crate) type Properties<'a> = &'a [(&'a str, &'a str)];

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// `values` is `a|b` for either of them, or `!a|b` for neither.
    Has {
        key: String,
        values: String,
    },
}

impl Condition {
    pub(crate) const ALWAYS: Self = Self::All(Vec::new());

    /// Reads `facing=east,half=top`. The empty text always holds. A word without a value, such as
    /// the `inventory` of some mods, never does.
    pub(crate) fn parse(text: &str) -> Self {
        let term = |term: &str| match term.split_once('=') {
            Some((key, values)) => Self::Has { key: key.into(), values: values.into() },
            None => Self::Any(Vec::new()),
        };
        Self::All(text.split(',').filter(|term| !term.is_empty()).map(term).collect())
    }

    pub(crate) fn holds(&self, properties: Properties<'_>) -> bool {
        match self {
            Self::All(terms) => terms.iter().all(|term| term.holds(properties)),
            Self::Any(terms) => terms.iter().any(|term| term.holds(properties)),
            Self::Has { key, values } => properties.iter().any(|&(name, value)| {
                let is_listed = || values.trim_start_matches('!').split('|').any(|it| it == value);
                name == key && is_listed() != values.starts_with('!')
            }),
        }
    }
}
