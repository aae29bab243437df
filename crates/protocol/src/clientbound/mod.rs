//! The packets that a server sends. Each module adds its methods to [`Packets`].

mod blocks;
mod chunk;
mod configuration;
mod display;
mod entity;
mod login;
mod player;
mod saved_entity;
mod window;

pub use chunk::{ChunkData, ChunkLight, Light};
pub use configuration::{Dimension, Sky};
pub use display::SoundSource;
pub use entity::{Appearance, EquipmentSlot, Pose};
pub use login::Status;
pub use player::{Abilities, Join};
pub use saved_entity::{painting_size, placeable_paintings};
pub use window::Menu;

use crate::wire::Writer;
use crate::{FRAME_LIMIT, Version};
use libdeflater::{CompressionLvl, Compressor};
use std::cell::RefCell;

/// The largest uncompressed packet that a client accepts.
const INFLATED_LIMIT: usize = 1 << 23;
/// The typical size of one tick's packets among many players, not counting chunks.
const TYPICAL_TICK_BYTES: usize = 4096;

/// Packets on their way to a client, framed and compressed, but not encrypted.
///
/// The bytes are the same for all clients of one version and threshold, so a chunk can be encoded
/// once, on any thread, and [appended](Self::append) for each. Unless its text says otherwise, a
/// method is for the play state. A packet too large for any client is left out, with a warning in
/// the log.
#[derive(Clone, Debug)]
pub struct Packets {
    frames: Writer,
    threshold: Option<usize>,
}

impl Packets {
    /// An empty buffer. Packets of at least `threshold` bytes will be compressed. It is `None` for
    /// a client that has not been told to [compress](Self::start_compression).
    pub fn new(version: Version, threshold: Option<usize>) -> Self {
        Self { frames: Writer::new(version), threshold }
    }

    /// The version that they are for.
    pub fn version(&self) -> Version {
        self.frames.version
    }

    /// The bytes so far.
    pub fn bytes(&self) -> &[u8] {
        &self.frames.bytes
    }

    /// Takes the bytes so far, to be sent.
    pub fn take(&mut self) -> Vec<u8> {
        // The next batch will be about as large, so reserving now avoids repeated reallocation.
        let room = self.frames.bytes.len().min(TYPICAL_TICK_BYTES);
        std::mem::replace(&mut self.frames.bytes, Vec::with_capacity(room))
    }

    /// Adds packets that were made for the same version and threshold.
    pub fn append(&mut self, other: &Self) {
        debug_assert_eq!((self.version(), self.threshold), (other.version(), other.threshold));
        self.frames.raw(other.bytes());
    }

    fn play(&mut self, name: &str, fields: impl FnOnce(&mut Writer) -> &mut Writer) {
        self.packet("clientbound/play", name, fields);
    }

    /// Packets that the client handles within one tick.
    fn bundle(&mut self, packets: impl FnOnce(&mut Self)) {
        self.play("bundle_delimiter", |w| w);
        packets(self);
        self.play("bundle_delimiter", |w| w);
    }

    fn packet(&mut self, state: &str, name: &str, fields: impl FnOnce(&mut Writer) -> &mut Writer) {
        let mut packet = Writer::new(self.version());
        fields(packet.id(state, name));
        let packet = packet.bytes;
        match self.threshold {
            // A length of 0 marks a packet that is not compressed.
            Some(threshold) if packet.len() < threshold => {
                self.frames.count(packet.len() + 1).byte(0).raw(&packet);
            }
            threshold => {
                let frame = threshold.map(|_| self.compressed(&packet));
                let frame = frame.as_ref().unwrap_or(&packet);
                if packet.len() <= INFLATED_LIMIT && frame.len() <= FRAME_LIMIT {
                    self.frames.prefixed(frame);
                } else {
                    tracing::warn!(
                        "a {name} packet of {} bytes is too large to send",
                        packet.len()
                    );
                }
            }
        }
    }

    fn compressed(&self, packet: &[u8]) -> Vec<u8> {
        thread_local! {
            // `CompressionLvl::fastest` is level 0, which only stores.
            static ZLIB: RefCell<Compressor> =
                Compressor::new(CompressionLvl::new(1).expect("1 is a level")).into();
        }
        let mut frame = Writer::new(self.version());
        let start = frame.count(packet.len()).bytes.len();
        ZLIB.with_borrow_mut(|zlib| {
            frame.bytes.resize(start + zlib.zlib_compress_bound(packet.len()), 0);
            let size = zlib.zlib_compress(packet, &mut frame.bytes[start..]);
            frame.bytes.truncate(start + size.expect("there is room for the worst case"));
        });
        frame.bytes
    }
}
