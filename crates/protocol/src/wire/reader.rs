//! Reading untrusted input from a client.

use super::utf16_len;
use crate::{Error, Result};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Kind, Value};
use uuid::Uuid;

const TRUNCATED: Error = Error::Malformed("it ends too early");

/// The unread rest of a packet.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    /// Whether every coordinate and angle so far was a finite number.
    pub(crate) is_finite: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, is_finite: true }
    }

    pub(crate) fn end(&self) -> Result<()> {
        if self.bytes.is_empty() { Ok(()) } else { Err(Error::Malformed("bytes follow its end")) }
    }

    pub(crate) fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.bytes)
    }

    pub(crate) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.bytes.split_off(..count).ok_or(TRUNCATED)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| TRUNCATED)
    }

    pub(crate) fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub(crate) fn bool(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    pub(crate) fn short(&mut self) -> Result<i16> {
        self.array().map(i16::from_be_bytes)
    }

    pub(crate) fn int(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub(crate) fn long(&mut self) -> Result<i64> {
        self.array().map(i64::from_be_bytes)
    }

    pub(crate) fn float(&mut self) -> Result<f32> {
        self.array().map(f32::from_be_bytes).inspect(|it| self.is_finite &= it.is_finite())
    }

    pub(crate) fn double(&mut self) -> Result<f64> {
        self.array().map(f64::from_be_bytes).inspect(|it| self.is_finite &= it.is_finite())
    }

    pub(crate) fn uuid(&mut self) -> Result<Uuid> {
        self.array().map(Uuid::from_bytes)
    }

    pub(crate) fn var_int(&mut self) -> Result<i32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            value |= i32::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Ok(value);
            }
        }
        Err(Error::Malformed("a number takes more than five bytes"))
    }

    pub(crate) fn count(&mut self, limit: usize) -> Result<usize> {
        let count = usize::try_from(self.var_int()?).ok().filter(|&count| count <= limit);
        count.ok_or(Error::Malformed("a length is past its limit"))
    }

    pub(crate) fn one_of<T: Copy>(&mut self, values: &[T]) -> Result<T> {
        let value = usize::try_from(self.var_int()?).ok().and_then(|index| values.get(index));
        value.copied().ok_or(Error::Malformed("a number stands for nothing"))
    }

    pub(crate) fn prefixed(&mut self, limit: usize) -> Result<&'a [u8]> {
        self.count(limit).and_then(|count| self.take(count))
    }

    pub(crate) fn string(&mut self, limit: usize) -> Result<&'a str> {
        let text = str::from_utf8(self.prefixed(limit * 3)?).ok();
        let text = text.filter(|text| utf16_len(text) <= limit);
        text.ok_or(Error::Malformed("a text is too long, or not UTF-8"))
    }

    /// Text that a player typed. The game lets nobody type control characters, or the `§` that
    /// starts a formatting code, so these are dropped.
    pub(crate) fn typed(&mut self, limit: usize) -> Result<String> {
        Ok(self.string(limit)?.replace(|c: char| c.is_control() || c == '§', ""))
    }

    pub(crate) fn player_name(&mut self) -> Result<String> {
        let name = self.string(16)?;
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Malformed("the player's name has characters that none may have"));
        }
        Ok(name.to_owned())
    }

    pub(crate) fn block_pos(&mut self) -> Result<BlockPos> {
        let bits = self.long()?;
        Ok(BlockPos::new((bits >> 38) as i32, (bits << 52 >> 52) as i32, (bits << 26 >> 38) as i32))
    }

    /// A tag without a name.
    pub(crate) fn nbt(&mut self) -> Result<Value> {
        const BAD: Error = Error::Malformed("its NBT cannot be read");
        let kind = Kind::from_byte(self.byte()?).map_err(|_| BAD)?;
        let mut reader = chunkwright_nbt::Reader::new(self.bytes);
        let value = reader.value(kind).map_err(|_| BAD)?;
        self.take(reader.position())?;
        Ok(value)
    }

    pub(crate) fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.bool()?.then(|| read(self)).transpose()
    }

    /// The declared length is not trusted for allocation: the list grows as elements are read.
    pub(crate) fn list<T>(
        &mut self,
        limit: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..self.count(limit)?).map(|_| read(self)).collect()
    }
}
