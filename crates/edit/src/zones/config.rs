//! The `[zones]` table of the config.

use chunkwright_world::DimensionId;
use serde::Deserialize;

/// The `[zones]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ZonesConfig {
    open: Option<Vec<OpenSetting>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
enum OpenSetting {
    All,
    One(DimensionId),
}

impl ZonesConfig {
    /// Whether a dimension is open to all builders, unless that is left to its zones.
    pub(super) fn opens(&self, dimension: &DimensionId) -> Option<bool> {
        Some(self.open.as_ref()?.iter().any(|opening| match opening {
            OpenSetting::All => true,
            OpenSetting::One(open) => open == dimension,
        }))
    }
}

impl TryFrom<String> for OpenSetting {
    type Error = <DimensionId as std::str::FromStr>::Err;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim() == "*" { Ok(Self::All) } else { text.parse().map(Self::One) }
    }
}
