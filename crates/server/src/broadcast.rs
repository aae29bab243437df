//! The same packets for many players.

use crate::net::COMPRESSION_THRESHOLD;
use chunkwright_protocol::{Packets, Version};

/// Packets that are encoded once for each version that needs them. In a crowd, where each sees all
/// the others, encoding for every viewer would be most of a tick.
#[derive(Debug, Default)]
pub(crate) struct Broadcast([Option<Packets>; Version::ALL.len()]);

impl Broadcast {
    /// Encodes the packets in advance, for these versions.
    pub(crate) fn of(versions: &[Version], write: impl Fn(&mut Packets)) -> Self {
        let mut broadcast = Self::default();
        for &version in versions {
            broadcast.encode(version, &write);
        }
        broadcast
    }

    /// The versions that it has been encoded for.
    pub(crate) fn versions(&self) -> impl Iterator<Item = Version> {
        self.0.iter().flatten().map(Packets::version)
    }

    pub(crate) fn get(&self, version: Version) -> Option<&Packets> {
        self.0[version as usize].as_ref()
    }

    /// `write` is called only for the first player of each version.
    pub(crate) fn send(&mut self, to: &mut Packets, write: impl FnOnce(&mut Packets)) {
        to.append(self.encode(to.version(), write));
    }

    fn encode(&mut self, version: Version, write: impl FnOnce(&mut Packets)) -> &Packets {
        self.0[version as usize].get_or_insert_with(|| {
            let mut packets = Packets::new(version, Some(COMPRESSION_THRESHOLD));
            write(&mut packets);
            packets
        })
    }
}
