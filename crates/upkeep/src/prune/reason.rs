//! Why pruning keeps a chunk.

/// Why pruning keeps a chunk. A chunk is counted under the first reason that holds for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`phrase` documents the variants")]
pub enum Reason {
    Edited,
    Listed,
    Forced,
    Spawn,
    Zone,
    Arena,
    Player,
    EndIsland,
    Landscape,
    UnknownGenerator,
    Inhabited,
    Unreadable,
    Portal,
    Unsupported,
    Differs,
    Built,
    Outside,
    Margin,
    Unfinished,
    StructureStart,
}

impl Reason {
    /// Its key in JSON.
    pub fn key(self) -> &'static str {
        self.words().0
    }

    /// What follows a number of chunks in a report.
    pub fn phrase(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Edited => ("edited", "edited with Chunkwright"),
            Self::Listed => ("listed", "listed in the file of chunks to keep"),
            Self::Forced => ("forced", "kept loaded by /forceload"),
            Self::Spawn => ("spawn", "at the spawn"),
            Self::Zone => ("zone", "in a zone"),
            Self::Arena => ("arena", "in an arena"),
            Self::Player => ("player", "with a player or a respawn point"),
            Self::EndIsland => ("end_island", "on the End's main island"),
            Self::Landscape => {
                ("landscape", "of Chunkwright's hills, which the game cannot generate")
            }
            Self::UnknownGenerator => {
                ("unknown_generator", "of an unknown generator; --inhabited prunes these too")
            }
            Self::Inhabited => ("inhabited", "where players have spent more time"),
            Self::Unreadable => ("unreadable", "damaged or without a readable InhabitedTime"),
            Self::Portal => ("portal", "with a portal"),
            Self::Unsupported => ("unsupported", "too old or too new to be searched for builds"),
            Self::Differs => ("differs", "different from what the flat or void generator makes"),
            Self::Built => ("built", "with builds"),
            Self::Outside => ("outside", "outside the selection"),
            Self::Margin => ("margin", "in the margin around those"),
            Self::Unfinished => ("unfinished", "unfinished, near what is kept"),
            Self::StructureStart => ("structure_start", "where a kept structure starts"),
        }
    }
}
