//! The network protocol of Minecraft Java Edition 26.1 to 26.3, from the server's side.
//!
//! It knows no sockets and no game rules. A connection feeds what it receives to a [`Decoder`],
//! which gives [`Serverbound`] packets, and sends the bytes that it takes from [`Packets`]. Both
//! speak of blocks, items and biomes by the editor's own names, and translate for the client's
//! [`Version`].
//!
//! ```
//! use chunkwright_protocol::{Decoder, Packets, Serverbound, Version};
//!
//! let mut decoder = Decoder::new();
//! decoder.feed(b"\x08\x00\x89\x06\x01a\x63\xdd\x02");
//! let Some(Serverbound::Handshake { protocol, .. }) = decoder.read()? else { unreachable!() };
//! assert_eq!(Version::of_protocol(protocol), Some(Version::V26_3));
//!
//! let mut packets = Packets::new(Version::V26_3, None);
//! packets.refuse_login("Closed");
//! assert_eq!(packets.take(), b"\x13\x00\x11{\"text\":\"Closed\"}");
//! # Ok::<(), chunkwright_protocol::Error>(())
//! ```
//!
//! # A join
//!
//! | The client sends | The server answers |
//! |---|---|
//! | `Handshake` | [`refuse_login`](Packets::refuse_login), if no version has its protocol |
//! | `LoginStart` | [`request_encryption`](Packets::request_encryption), [`request_forwarding`](Packets::request_forwarding), or at once as below |
//! | `Key` or `QueryAnswer` | [`start_compression`](Packets::start_compression), [`finish_login`](Packets::finish_login) |
//! | `LoginAcknowledged` | [`start_configuration`](Packets::start_configuration) |
//! | `KnownPacks` | [`finish_configuration`](Packets::finish_configuration) |
//! | `Configured` | [`join`](Packets::join), [`abilities`](Packets::abilities), [`commands`](Packets::commands), [`spawn_point`](Packets::spawn_point), [`teleport`](Packets::teleport), [`await_chunks`](Packets::await_chunks), [`chunk_centre`](Packets::chunk_centre), chunks, [`full_health`](Packets::full_health) |
//!
//! The server must refuse a packet that comes out of this order, because the decoder does not check
//! it.

mod authentication;
mod cipher;
mod clientbound;
mod decoder;
mod error;
mod item;
mod player;
mod rcon;
mod serverbound;
mod tables;
mod text;
mod version;
mod wire;

pub use authentication::{Challenge, Forwarded, Profile, ProfileProperty, ServerKey};
pub use cipher::{Encryptor, Secret};
pub use clientbound::{
    Abilities, Appearance, ChunkData, ChunkLight, Dimension, EquipmentSlot, Join, Light, Menu,
    Packets, Pose, Sky, SoundSource, Status, painting_size, placeable_paintings,
};
pub use decoder::{Decoder, State};
pub use error::{Error, Result};
pub use item::Item;
pub use player::{GameMode, Hand, Location, Look};
pub use rcon::RconPacket;
pub use serverbound::{Action, Click, ClickKind, Intent, Play, Serverbound, Settings, UseOn};
pub use text::{Color, Text};
pub use uuid::Uuid;
pub use version::Version;

/// The most bytes in a frame, whose length must fit into three bytes.
const FRAME_LIMIT: usize = (1 << 21) - 1;
