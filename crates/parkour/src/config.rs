//! Parkour's part of the config.

use serde::Deserialize;

use crate::{Difficulties, RunConfig, Themes};

/// The tables that `/arena reload` reads. Other crates' tables are ignored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Config {
    /// `[difficulties]`, merged with the built-in ones.
    pub difficulties: Difficulties,
    /// `[themes]`, merged with the built-in ones.
    pub themes: Themes,
    /// `[run]`.
    pub run: RunConfig,
}
