//! Writing a packet's fields.

use crate::{Text, Version};
use chunkwright_blocks::{BlockState, namespaced};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Kind};
use uuid::Uuid;

/// Fields for a client of one version.
#[derive(Clone, Debug)]
pub(crate) struct Writer {
    pub(crate) bytes: Vec<u8>,
    pub(crate) version: Version,
}

macro_rules! numbers {
    ($($name:ident: $type:ty),*) => {$(
        pub(crate) fn $name(&mut self, value: $type) -> &mut Self {
            self.raw(&value.to_be_bytes())
        }
    )*};
}

impl Writer {
    pub(crate) fn new(version: Version) -> Self {
        Self { bytes: Vec::new(), version }
    }

    pub(crate) fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    numbers!(byte: u8, short: i16, int: i32, long: i64, float: f32, double: f64);

    pub(crate) fn bool(&mut self, value: bool) -> &mut Self {
        self.byte(value.into())
    }

    pub(crate) fn var_long(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        self.byte(value as u8)
    }

    pub(crate) fn var_int(&mut self, value: i32) -> &mut Self {
        self.var_long((value as u32).into())
    }

    pub(crate) fn count(&mut self, count: usize) -> &mut Self {
        self.var_long(count as u64)
    }

    pub(crate) fn prefixed(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).raw(bytes)
    }

    /// Writes a string, truncated to the longest that a client accepts.
    pub(crate) fn string(&mut self, text: &str) -> &mut Self {
        self.prefixed(&text.as_bytes()[..text.floor_char_boundary(32767)])
    }

    pub(crate) fn name(&mut self, name: &str) -> &mut Self {
        self.string(&namespaced(name))
    }

    pub(crate) fn uuid(&mut self, uuid: Uuid) -> &mut Self {
        self.raw(uuid.as_bytes())
    }

    pub(crate) fn point(&mut self, [x, y, z]: [f64; 3]) -> &mut Self {
        self.double(x).double(y).double(z)
    }

    /// Writes an angle, in 256ths of a turn.
    pub(crate) fn angle(&mut self, degrees: f32) -> &mut Self {
        self.byte((degrees % 360.0 * 256.0 / 360.0).floor() as i32 as u8)
    }

    pub(crate) fn block_pos(&mut self, pos: BlockPos) -> &mut Self {
        let [x, y, z] = pos.to_array().map(i64::from);
        self.long(x << 38 | (z & 0x3ff_ffff) << 12 | y & 0xfff)
    }

    pub(crate) fn block(&mut self, state: BlockState) -> &mut Self {
        self.var_int(self.version.tables().blocks.get(state).id.into())
    }

    /// The id of an entry that every version has.
    pub(crate) fn id(&mut self, registry: &str, name: &str) -> &mut Self {
        self.var_int(self.version.registry(registry).id(name).expect("the tables have this entry"))
    }

    pub(crate) fn longs(&mut self, longs: &[u64]) -> &mut Self {
        self.bytes.extend(longs.iter().flat_map(|long| long.to_be_bytes()));
        self
    }

    /// A compound without a name.
    pub(crate) fn nbt(&mut self, compound: &Compound) -> &mut Self {
        self.byte(Kind::Compound as u8);
        chunkwright_nbt::Writer::new(&mut self.bytes).compound(compound);
        self
    }

    pub(crate) fn text(&mut self, text: &Text) -> &mut Self {
        self.nbt(text.as_nbt())
    }

    pub(crate) fn optional<T>(
        &mut self,
        value: Option<T>,
        write: impl FnOnce(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.bool(value.is_some());
        match value {
            Some(value) => write(self, value),
            None => self,
        }
    }

    pub(crate) fn list<T>(
        &mut self,
        values: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let values = values.into_iter();
        self.count(values.len());
        values.fold(self, write)
    }
}
