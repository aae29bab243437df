//! From a client's bytes to its packets.

use crate::cipher::Decryptor;
use crate::wire::Reader;
use crate::{Error, FRAME_LIMIT, Intent, Result, Secret, Serverbound, Version, serverbound};
use flate2::bufread::ZlibDecoder;
use std::io::Read;

/// Reads the stream of one client. After an error the connection must be closed.
///
/// It buffers only the bytes that it was fed, and refuses an oversized frame as soon as its length
/// is known.
#[derive(Debug, Default)]
pub struct Decoder {
    /// The decrypted input. The bytes before `start` have been read.
    buffer: Vec<u8>,
    start: usize,
    state: State,
    version: Option<Version>,
    is_compressed: bool,
    cipher: Option<Decryptor>,
}

/// The stage of a connection, which gives packet ids their meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum State {
    #[default]
    Handshake,
    Status,
    Login,
    Configuration,
    Play,
}

impl Decoder {
    /// A decoder for a new connection.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds bytes from the socket. [`read`](Self::read) all packets before feeding more.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let old = self.buffer.len();
        self.buffer.extend_from_slice(bytes);
        if let Some(cipher) = &mut self.cipher {
            cipher.decrypt(&mut self.buffer[old..]);
        }
    }

    /// The next packet, or `None` until more is fed.
    pub fn read(&mut self) -> Result<Option<Serverbound>> {
        let (unread, limit) = (&self.buffer[self.start..], self.state.limit());
        let Some(last) = unread.iter().take(3).position(|byte| byte & 0x80 == 0) else {
            let too_long = Error::Malformed("its length takes more than three bytes");
            return if unread.len() < 3 { Ok(None) } else { Err(too_long) };
        };
        let size = within(Reader::new(unread).var_int()? as usize, limit)?;
        let Some(frame) = unread[last + 1..].get(..size) else { return Ok(None) };
        self.start += last + 1 + size;

        let (mut reader, inflated) = (Reader::new(frame), &mut Vec::new());
        if self.is_compressed {
            let size = within(reader.var_int()? as u32 as usize, limit)?;
            if size != 0 {
                let stream = ZlibDecoder::new(reader.rest());
                if stream.take(size as u64 + 1).read_to_end(inflated).ok() != Some(size) {
                    return Err(Error::Malformed("it does not inflate to the size that it gives"));
                }
                reader = Reader::new(inflated);
            }
        }
        let packet =
            serverbound::read(reader, self.state, self.version.unwrap_or(Version::NEWEST))?;
        match packet {
            Serverbound::Handshake { protocol, intent } => {
                self.version = Version::of_protocol(protocol);
                self.state = if intent == Intent::Status { State::Status } else { State::Login };
            }
            Serverbound::LoginAcknowledged => self.state = State::Configuration,
            Serverbound::Configured => self.state = State::Play,
            _ => {}
        }
        Ok(Some(packet))
    }

    /// The state in which the next packet will be read.
    pub fn state(&self) -> State {
        self.state
    }

    /// Decrypts all that follows the last packet read.
    pub fn start_encryption(&mut self, secret: Secret) {
        self.cipher.insert(Decryptor::new(secret)).decrypt(&mut self.buffer[self.start..]);
    }

    /// Call this together with [`Packets::start_compression`](crate::Packets::start_compression).
    pub fn start_compression(&mut self) {
        self.is_compressed = true;
    }
}

impl State {
    /// The most bytes that a client's packet may have, both framed and inflated.
    pub const fn limit(self) -> usize {
        match self {
            Self::Handshake => 1 << 10,
            Self::Status => 16,
            Self::Login => 1 << 16,
            // Mods announce their channels here.
            Self::Configuration => 1 << 18,
            Self::Play => FRAME_LIMIT,
        }
    }
}

fn within(size: usize, limit: usize) -> Result<usize> {
    if size <= limit { Ok(size) } else { Err(Error::TooLarge { size, limit }) }
}
