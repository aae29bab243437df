//! The editor's own types of value, for completion.

use chunkwright_command::words::Word;

use crate::extensions::Extensions;
use crate::name::Name;

/// What sort of words a parameter takes.
pub type Hint = chunkwright_command::Hint<Domain>;

/// A type of value that the editor completes.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// A position, in one word or three.
    Position,
    /// The name of a selection.
    Selection,
    /// The name of a zone.
    Zone,
    /// The name of a shared sandbox.
    Sandbox,
    /// A changer or a mask, which may also start with one of these keywords. One that takes
    /// arguments is given by its usage, such as `#near[mask][radius]`.
    Blocks(&'static [&'static str]),
    /// The name of a biome.
    Biome,
    /// The name of a family of blocks, such as a wood.
    Family,
    /// The name of a player.
    Player,
    /// A type of another crate. The function lists the words that may come next, given the words of
    /// the value so far.
    Extension(fn(&Names, &[Word<'_>]) -> Vec<String>),
}

/// The names that completion offers to a builder.
#[derive(Debug, Default)]
pub struct Names {
    /// The session's selections.
    pub selections: Vec<Name>,
    /// The world's zones.
    pub zones: Vec<String>,
    /// The shared sandboxes that the builder sees.
    pub sandboxes: Vec<Name>,
    /// The online players.
    pub players: Vec<String>,
    /// What each [`Domain::Extension`] takes its names from.
    pub extensions: Extensions,
}
