//! The packets that a client sends.

mod play;

pub use play::{Action, Click, ClickKind, Play, UseOn};

use crate::wire::Reader;
use crate::{Error, Result, State, Version};

/// A packet from a client.
#[derive(Clone, Debug, PartialEq)]
pub enum Serverbound {
    /// The first packet of every connection.
    Handshake {
        /// See [`Version::of_protocol`].
        protocol: i32,
        /// Why the client connects.
        intent: Intent,
    },
    /// The server list asks for a [`Status`](crate::Status).
    StatusRequest,
    /// The server list measures the delay.
    Ping(i64),
    /// The name that the player claims: 1 to 16 visible ASCII characters.
    LoginStart(String),
    /// For [`ServerKey::open`](crate::ServerKey::open).
    Key {
        /// The shared secret, encrypted with the server's key.
        secret: Vec<u8>,
        /// The challenge's token, encrypted with the server's key.
        token: Vec<u8>,
    },
    /// For [`Forwarded::verify`](crate::Forwarded::verify).
    QueryAnswer(Option<Vec<u8>>),
    /// The client has entered configuration.
    LoginAcknowledged,
    /// Whether the client has the game's own data pack, as the game does and bots do not.
    KnownPacks(bool),
    /// The client has entered play.
    Configured,
    /// Sent in the configuration or the play state.
    Settings(Settings),
    /// Sent in the configuration or the play state.
    KeepAlive(i64),
    /// Something that the player does.
    Play(Play),
    /// A packet of no use to a build server, or one with a coordinate or angle that is not finite.
    Ignored,
}

/// Why a client connects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// For the server list.
    Status,
    /// To join, directly or by a transfer from another server.
    Login,
}

/// The client's options that concern a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The view distance, in chunks.
    pub view_distance: u8,
    /// For [`Appearance`](crate::Appearance).
    pub skin_layers: u8,
    /// For [`Appearance`](crate::Appearance).
    pub is_left_handed: bool,
}

const UNKNOWN: Error = Error::Malformed("its id is unknown");

/// Reads a whole packet, from its id on.
pub(crate) fn read(mut reader: Reader, state: State, version: Version) -> Result<Serverbound> {
    let id = reader.var_int()?;
    let name = |packets| version.registry(packets).entry(id).unwrap_or_default();
    let r = &mut reader;
    let packet = match state {
        State::Handshake if id == 0 => handshake(r)?,
        State::Handshake => return Err(UNKNOWN),
        State::Status => match name("serverbound/status") {
            "status_request" => Serverbound::StatusRequest,
            "ping_request" => Serverbound::Ping(r.long()?),
            _ => return Err(UNKNOWN),
        },
        State::Login => login(r, name("serverbound/login"))?,
        State::Configuration => joined(r, name("serverbound/configuration"), version)?,
        State::Play => match play::read(r, name("serverbound/play"), version)? {
            Some(play) => Serverbound::Play(play),
            None => joined(r, name("serverbound/play"), version)?,
        },
    };
    reader.end()?;
    Ok(if reader.is_finite { packet } else { Serverbound::Ignored })
}

fn handshake(r: &mut Reader) -> Result<Serverbound> {
    let protocol = r.var_int()?;
    let _address = (r.string(255)?, r.short()?);
    let intent = match r.var_int()? {
        1 => Intent::Status,
        2 | 3 => Intent::Login,
        _ => return Err(Error::Malformed("the handshake has no known intent")),
    };
    Ok(Serverbound::Handshake { protocol, intent })
}

fn login(r: &mut Reader, name: &str) -> Result<Serverbound> {
    Ok(match name {
        "hello" => {
            let (name, _claimed) = (r.player_name()?, r.uuid()?);
            Serverbound::LoginStart(name)
        }
        "key" => {
            Serverbound::Key { secret: r.prefixed(512)?.to_vec(), token: r.prefixed(512)?.to_vec() }
        }
        "custom_query_answer" => {
            let _query = r.var_int()?;
            Serverbound::QueryAnswer(r.optional(|r| Ok(r.rest().to_vec()))?)
        }
        "login_acknowledged" => Serverbound::LoginAcknowledged,
        _ => return Err(UNKNOWN),
    })
}

/// Reads the packets of the configuration state. The play state has some of them too.
fn joined(r: &mut Reader, name: &str, version: Version) -> Result<Serverbound> {
    Ok(match name {
        "client_information" => {
            let (_locale, view_distance) = (r.string(16)?, (r.byte()? as i8).max(0) as u8);
            let _chat = (r.var_int()?, r.bool()?);
            let (skin_layers, is_left_handed) = (r.byte()? & 0x7f, r.var_int()? == 0);
            let _filter_listing_particles = (r.bool()?, r.bool()?, r.var_int()?);
            Serverbound::Settings(Settings { view_distance, skin_layers, is_left_handed })
        }
        "keep_alive" => Serverbound::KeepAlive(r.long()?),
        "select_known_packs" => {
            let packs =
                r.list(64, |r| Ok((r.string(32767)?, r.string(32767)?, r.string(32767)?)))?;
            let is_known = |release: &String| packs.contains(&("minecraft", "core", release));
            Serverbound::KnownPacks(version.releases().iter().any(is_known))
        }
        "finish_configuration" => Serverbound::Configured,
        _ => {
            r.rest();
            Serverbound::Ignored
        }
    })
}
