//! Player data that appears in both clientbound and serverbound packets.

/// Where an entity's feet are, and which way it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location {
    /// x, y and z.
    pub position: [f64; 3],
    /// Its view.
    pub look: Look,
}

/// A view, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// 0 is south and 90 west. Clients do not wrap it at 360.
    pub yaw: f32,
    /// -90 is up and 90 down.
    pub pitch: f32,
}

/// A game mode, in the order of its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum GameMode {
    Survival,
    Creative,
    Adventure,
    Spectator,
}

impl GameMode {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Survival, Self::Creative, Self::Adventure, Self::Spectator];
}

/// One of a player's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Hand {
    Main,
    Off,
}
