use std::borrow::Cow;
use std::fmt;

use simd_cesu8::mutf8;
use smallvec::SmallVec;

use crate::{Error, Result};

/// A string or key as NBT stores it: at most 65,535 bytes of Java's modified UTF-8.
///
/// It keeps those bytes, because a Java string may hold a lone surrogate and a Rust string may not.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(SmallVec<[u8; INLINE]>);

/// A text of up to this many bytes needs no allocation. Nearly every key is that short.
const INLINE: usize = 16;

impl Text {
    /// The most bytes that a text can have once encoded.
    pub const MAX_LEN: usize = u16::MAX as usize;

    /// Encodes a user's text, and refuses one that is too long.
    pub fn try_new(text: &str) -> Result<Self> {
        let bytes = mutf8::encode(text);
        if bytes.len() > Self::MAX_LEN {
            return Err(Error::TextTooLong(bytes.len()));
        }
        Ok(Self::from_stored(&bytes))
    }

    /// Wraps stored bytes, which are within the limit because their length had 16 bits.
    #[inline]
    pub(crate) fn from_stored(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    /// The text, with U+FFFD for whatever is not Unicode.
    pub fn to_str(&self) -> Cow<'_, str> {
        mutf8::decode_lossy(&self.0)
    }

    /// The stored bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// Encodes as many whole characters as fit.
#[inline]
pub(crate) fn encode_cut(text: &str) -> Cow<'_, [u8]> {
    let bytes = mutf8::encode(text);
    if bytes.len() <= Text::MAX_LEN { bytes } else { mutf8::encode(fitting_prefix(text)) }
}

#[cold]
fn fitting_prefix(text: &str) -> &str {
    let mut encoded_len = 0;
    let first_left_out = text.char_indices().find(|&(_, character)| {
        encoded_len += mutf8::encode(character.encode_utf8(&mut [0; 4])).len();
        encoded_len > Text::MAX_LEN
    });
    first_left_out.map_or(text, |(offset, _)| &text[..offset])
}

/// For texts known to be short. One past [`Text::MAX_LEN`] is cut at a character boundary.
impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::from_stored(&encode_cut(text))
    }
}

/// Cuts as the conversion from `&str` does.
impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        *self.0 == *mutf8::encode(other)
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_str())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_str())
    }
}
