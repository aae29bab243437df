//! The packets of RCON.
//!
//! A packet is its length, an id, a type, a text and two zero bytes. Numbers are 32 bits, with the
//! lowest byte first.

use crate::{Error, Result};

/// The most bytes of text in a packet.
const TEXT_LIMIT: usize = 4096;
/// The bytes that a packet's length counts besides the text.
const OVERHEAD: usize = 10;

/// An RCON packet in either direction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RconPacket {
    /// The client's number for a request, which the answer repeats.
    pub id: i32,
    /// Its type.
    pub kind: i32,
    /// A password, a command or an answer.
    pub text: String,
}

impl RconPacket {
    /// Takes the first packet out of `received`, if all of it is there. A length that is out of
    /// range is refused as soon as it has come.
    pub fn take(received: &mut Vec<u8>) -> Result<Option<Self>> {
        let Some((&length, rest)) = received.split_first_chunk() else { return Ok(None) };
        let (size, limit) = (u32::from_le_bytes(length) as usize, OVERHEAD + TEXT_LIMIT);
        if size > limit {
            return Err(Error::TooLarge { size, limit });
        }
        if size < OVERHEAD {
            return Err(Error::Malformed("it is too short"));
        }
        let Some(body) = rest.get(..size) else { return Ok(None) };
        let [id, kind] = [0, 1].map(|field| i32::from_le_bytes(body.as_chunks().0[field]));
        let text = String::from_utf8_lossy(&body[8..size - 2]).into_owned();
        received.drain(..length.len() + size);
        Ok(Some(Self { id, kind, text }))
    }

    /// Its bytes. A long text takes several packets.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, mut rest) = (Vec::new(), &*self.text);
        loop {
            let part;
            (part, rest) = rest.split_at(rest.floor_char_boundary(TEXT_LIMIT));
            let head = [(part.len() + OVERHEAD) as i32, self.id, self.kind].map(i32::to_le_bytes);
            bytes.extend([head.as_flattened(), part.as_bytes(), &[0, 0]].concat());
            if rest.is_empty() {
                return bytes;
            }
        }
    }
}
