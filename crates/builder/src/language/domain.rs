//! The editor's own sorts of value, as far as completion tells them apart.

/// What sort of words a parameter takes.
pub(crate) type Hint = chunkwright_command::Hint<Domain>;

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
    /// The name of an arena.
    Arena,
    /// The name of an arena that players may join.
    OpenArena,
    /// The name of a parkour difficulty.
    Difficulty,
    /// The name of a parkour theme.
    Theme,
    /// A piece of an arena, and then its value.
    Setting,
}
