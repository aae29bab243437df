//! The versions of the protocol.

use crate::tables::{Registry, Tables};
use chunkwright_blocks::{BlockState, DataVersion};
use std::fmt;

/// A version of the protocol, named after the first release that spoke it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// Protocol 775: 26.1 to 26.1.2.
    V26_1,
    /// Protocol 776.
    V26_2,
    /// Protocol 777.
    V26_3,
}

impl Version {
    /// All versions, oldest first.
    pub const ALL: [Self; 3] = [Self::V26_1, Self::V26_2, Self::V26_3];
    /// The version used to answer a client whose own is unknown.
    pub const NEWEST: Self = Self::V26_3;
    /// The releases that can join, as text for a player.
    pub const SUPPORTED: &str = "26.1.x, 26.2 and 26.3";

    /// The version that has this number in a handshake.
    pub fn of_protocol(protocol: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.protocol() == protocol)
    }

    /// Its number in a handshake.
    pub const fn protocol(self) -> i32 {
        [775, 776, 777][self as usize]
    }

    /// The DataVersion of its last release.
    pub const fn data_version(self) -> DataVersion {
        DataVersion([4790, 4903, 5023][self as usize])
    }

    /// The state that its clients are shown: this one, or a substitute if they lack it.
    pub fn shown(self, state: BlockState) -> BlockState {
        self.tables().blocks.get(state).shown
    }

    /// Whether its clients have a sound, such as `entity.player.levelup`.
    pub fn has_sound(self, name: &str) -> bool {
        self.registry("sound_event").id(name).is_some()
    }

    /// Whether its clients have an item.
    pub fn has_item(self, name: &str) -> bool {
        self.registry("item").id(name).is_some()
    }

    /// The releases that use it. Later hotfixes are included, as they usually keep the protocol.
    pub(crate) fn releases(self) -> Vec<String> {
        let hotfixes = (1..=9).map(|hotfix| format!("{self}.{hotfix}"));
        [self.to_string()].into_iter().chain(hotfixes).collect()
    }

    pub(crate) fn tables(self) -> &'static Tables {
        Tables::of(self)
    }

    pub(crate) fn registry(self, name: &str) -> &'static Registry {
        self.tables().registry(name)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["26.1", "26.2", "26.3"][*self as usize])
    }
}
