//! Parkour's part of the config.

use serde::Deserialize;

use crate::{Difficulties, RunConfig, Themes};

/// The tables that `/arena reload` reads. It passes over those of other crates.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Config {
    /// `[difficulties]`, with the stock ones.
    pub difficulties: Difficulties,
    /// `[themes]`, with the stock ones.
    pub themes: Themes,
    /// `[run]`.
    pub run: RunConfig,
}
