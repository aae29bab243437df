//! The names of arenas, difficulties and themes.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

const MAX_LENGTH: usize = 32;

/// The name of an arena, a difficulty or a theme: 1 to 32 of `a-z 0-9 _ -`. It is read in any case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(String);

/// A text that cannot be an [`Id`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` cannot be a name, which has 1 to {MAX_LENGTH} of a-z, 0-9, `_` and `-`")]
pub struct BadId(pub String);

impl Id {
    pub(crate) fn stock(name: &'static str) -> Self {
        Self(name.into())
    }

    /// The name, in lower case.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Id {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        let is_valid = (1..=MAX_LENGTH).contains(&text.len()) && text.bytes().all(allowed);
        is_valid.then(|| Self(text.to_ascii_lowercase())).ok_or_else(|| BadId(text.into()))
    }
}

impl TryFrom<String> for Id {
    type Error = BadId;

    fn try_from(text: String) -> Result<Self, BadId> {
        text.parse()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
