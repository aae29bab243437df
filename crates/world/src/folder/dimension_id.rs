use chunkwright_blocks::DataVersion;
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// The first snapshot of 1.21.9, which gave the End sky light.
const LIT_END: DataVersion = DataVersion(4534);

/// The namespaced id of a dimension, such as `minecraft:the_nether`.
///
/// It parses from an id in any letter case, and from `overworld`, `nether` and `end`. Its parts
/// name folders, so none of them is empty or only dots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DimensionId(Arc<str>);

impl DimensionId {
    /// `minecraft:overworld`
    pub fn overworld() -> Self {
        Self("minecraft:overworld".into())
    }

    /// `minecraft:the_nether`
    pub fn nether() -> Self {
        Self("minecraft:the_nether".into())
    }

    /// `minecraft:the_end`
    pub fn end() -> Self {
        Self("minecraft:the_end".into())
    }

    /// The id, with its namespace.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The dimension of a number from before 1.16. Only Forge had more than three, without ids.
    pub fn numbered(number: i64) -> Self {
        match number {
            0 => Self::overworld(),
            -1 => Self::nether(),
            1 => Self::end(),
            _ => Self(format!("forge:dim{number}").into()),
        }
    }

    /// Takes an id as the game's files have it, where `end` is no short form.
    pub fn stored(text: &str) -> Option<Self> {
        let (namespace, path) = text.split_once(':').unwrap_or(("minecraft", text));
        let is_valid = is_part(namespace) && path.split('/').all(is_part);
        is_valid.then(|| Self(format!("{namespace}:{path}").into()))
    }

    /// The namespace and the path.
    pub(crate) fn parts(&self) -> (&str, &str) {
        self.0.split_once(':').unwrap_or_default()
    }

    /// Whether it has sky light in this version. A dimension of a mod or data pack is assumed to,
    /// since the game ignores stored sky light where it is not needed.
    pub fn has_sky(&self, version: DataVersion) -> bool {
        *self != Self::nether() && (*self != Self::end() || version >= LIT_END)
    }
}

fn is_part(part: &str) -> bool {
    part.bytes().any(|byte| byte != b'.')
        && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'))
}

impl Ord for DimensionId {
    /// Compares the pointers first, since all the keys of an edit share one allocation.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.cmp(&other.0) }
    }
}

impl PartialOrd for DimensionId {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for DimensionId {
    type Err = BadDimensionId;

    fn from_str(text: &str) -> Result<Self, BadDimensionId> {
        match &*text.trim().to_ascii_lowercase() {
            "nether" => Ok(Self::nether()),
            "end" => Ok(Self::end()),
            id => Self::stored(id).ok_or_else(|| BadDimensionId(text.to_owned())),
        }
    }
}

impl fmt::Display for DimensionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A text that no dimension can have as its id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a dimension; give overworld, nether, end or an id such as mymod:caves")]
pub struct BadDimensionId(String);
