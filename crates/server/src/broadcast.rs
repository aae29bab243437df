//! The same packets for many players.

use crate::net::COMPRESSION_THRESHOLD;
use chunkwright_protocol::{Packets, Version};

/// Encodes its packets once for each version, when the first player needs them. In a crowd, where
/// each sees all the others, encoding for every viewer would be most of a tick.
pub(crate) struct Broadcast<F> {
    write: F,
    encoded: [Option<Packets>; Version::ALL.len()],
}

impl<F: Fn(&mut Packets)> Broadcast<F> {
    pub(crate) fn new(write: F) -> Self {
        Self { write, encoded: Default::default() }
    }

    pub(crate) fn send(&mut self, to: &mut Packets) {
        let version = to.version();
        to.append(self.encoded[version as usize].get_or_insert_with(|| {
            let mut packets = Packets::new(version, Some(COMPRESSION_THRESHOLD));
            (self.write)(&mut packets);
            packets
        }));
    }
}
