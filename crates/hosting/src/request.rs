//! What the commands that run a server, and move its players, ask of it.

use chunkwright_arena::ArenaRequest;
use chunkwright_builder::CommandError;
use chunkwright_geom::BlockPos;
use chunkwright_parkour::Id;
use chunkwright_records::BoardQuery;
use chunkwright_world::DimensionId;
use std::any::Any;

/// A request that concerns no builder session. A text that stands for a player
/// is a name or a UUID, and `None` in its place is whoever asks.
#[derive(Debug)]
pub enum ServerRequest {
    /// Put a player on a list, with the reason for a ban.
    Add(PlayerList, String, Option<String>),
    /// Take a player off a list.
    Remove(PlayerList, String),
    /// Show a list.
    Show(PlayerList),
    /// Switch the whitelist on or off.
    Whitelist(bool),
    /// Send a player away, with a reason.
    Kick(String, Option<String>),
    /// Name the players who are there.
    Players,
    /// Tell everybody.
    Say(String),
    /// Save now.
    Save,
    /// Save and stop.
    Stop,
    /// Report on the ticks of the last so many seconds.
    Load(u32),
    /// Move a player.
    Teleport(Option<String>, Destination),
    /// Give a player the game mode of this number.
    GameMode(Option<String>, u8),
    /// Set the time of day, in ticks.
    Time(i64),
    /// Set the time of day that whoever asks sees, or with `None` have them see the server's.
    OwnTime(Option<i64>),
    /// Switch the night vision of whoever asks, with `None` to its other setting.
    NightVision(Option<bool>),
    /// Give a player so many of an item.
    Give(Option<String>, String, u32),
    /// Tell one player.
    Whisper(String, String),
    /// Multiply the usual speeds of whoever asks.
    Speed(f32),
    /// Do what an `/arena` command asks.
    Arena(ArenaRequest),
    /// Do what a `/parkour` command asks.
    Parkour(ParkourRequest),
}

impl ServerRequest {
    /// The request in a [`Request::Extension`](chunkwright_builder::Request::Extension).
    pub fn downcast(value: Box<dyn Any + Send>) -> Result<Self, CommandError> {
        let own = value.downcast().map(|request| *request);
        own.or_else(|value| value.downcast().map(|request| Self::Arena(*request)))
            .map_err(|_| CommandError::new("this server cannot carry out that command"))
    }
}

/// What a visitor asks of parkour.
#[derive(Debug)]
pub enum ParkourRequest {
    /// Start a run in this arena, or in the first that is open.
    Join(Option<Id>),
    /// End the run.
    Leave,
    /// Start anew in the arena of the latest run.
    Restart,
    /// Choose a difficulty.
    Difficulty(Id),
    /// Choose a theme.
    Theme(Id),
    /// Show the themes.
    Themes,
    /// Show the profile of a player, or of whoever asks.
    Stats(Option<String>),
    /// Show a board.
    Top(BoardQuery),
}

/// One of a server's lists of players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerList {
    /// Those who hold every permission.
    Operators,
    /// Those who may join while it is on.
    Whitelist,
    /// Those who may not join.
    Bans,
}

/// Where a player is sent.
#[derive(Debug)]
pub enum Destination {
    /// A block of their dimension, with a yaw and a pitch where they are given.
    Block(BlockPos, [Option<f64>; 2]),
    /// An exact position, with a yaw and a pitch.
    Point(DimensionId, [f64; 3], [f64; 2]),
    /// Where they were before their last teleport.
    Back,
    /// Another player.
    Player(String),
    /// The safe place at which players enter a dimension.
    Entrance(DimensionId),
}
