//! The editor's own sorts of value, as far as completion tells them apart.

use chunkwright_command::words::Word;

use crate::extensions::Extensions;
use crate::name::Name;

/// What sort of words a parameter takes.
pub type Hint = chunkwright_command::Hint<Domain>;

/// A sort of value that the editor completes.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// One word or three.
    Position,
    /// The name of a selection.
    Selection,
    /// The name of a zone.
    Zone,
    /// The name of a shared sandbox.
    Sandbox,
    /// A changer or a mask, which may also start with one of these.
    Blocks(&'static [&'static str]),
    /// The name of a biome.
    Biome,
    /// The name of a player.
    Player,
    /// A value of another crate's. The function lists the words that may come next, given those that
    /// have been typed since the value began.
    Extension(fn(&Names, &[Word<'_>]) -> Vec<String>),
}

/// The names that a builder may mean.
#[derive(Debug, Default)]
pub struct Names {
    /// Of the session's selections.
    pub selections: Vec<Name>,
    /// Of the world's zones.
    pub zones: Vec<String>,
    /// Of the shared sandboxes that the builder sees.
    pub sandboxes: Vec<Name>,
    /// Of the players who are there.
    pub players: Vec<String>,
    /// What each [`Domain::Extension`] takes its names from.
    pub extensions: Extensions,
}
