use std::fmt;

use crate::{Compound, Error, Kind, List, MAX_DEPTH, MAX_TAGS, Result, Text, Value};

/// Capacity is reserved for at most this many elements before they are read. Each of 512 nested
/// lists may claim all the bytes that are left, so that check alone does not bound memory.
const MAX_RESERVED: usize = 1024;

/// A cursor that pulls tags out of NBT without copying them.
///
/// The caller follows the structure: after [`field`](Self::field) it reads or
/// [`skip`](Self::skip)s one payload of the kind given, and after [`list`](Self::list) one for each
/// element. No order of calls and no input panics, and each length is checked against the bytes
/// left. [`MAX_DEPTH`] counts from the tag that is skipped or read.
#[derive(Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    len: usize,
}

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    /// Starts at an earlier [`position`](Self::position).
    #[inline]
    pub fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self { rest: bytes.get(offset..).unwrap_or_default(), len: bytes.len() }
    }

    /// The offset of the next byte to be read.
    #[inline]
    pub fn position(&self) -> usize {
        self.len - self.rest.len()
    }

    /// Consumes the kind and name of a root compound, so that its fields come next. Refuses one
    /// that is past [`MAX_TAGS`].
    pub fn root(&mut self) -> Result<()> {
        match self.kind()? {
            Kind::Compound => self.string()?,
            found => return Err(Error::WrongKind { expected: "the root compound", found }),
        };
        // Each tag takes at least a byte, so only a root with more bytes than the limit needs
        // counting.
        if self.rest.len() > MAX_TAGS {
            self.clone().count(Kind::Compound, MAX_DEPTH, &mut 0)?;
        }
        Ok(())
    }

    /// The kind and key of the current compound's next field, or `None` once its end is consumed.
    #[inline]
    pub fn field(&mut self) -> Result<Option<(Kind, &'a [u8])>> {
        match self.kind()? {
            Kind::End => Ok(None),
            kind => Ok(Some((kind, self.string()?))),
        }
    }

    /// Skips one payload.
    #[inline]
    pub fn skip(&mut self, kind: Kind) -> Result<()> {
        self.skip_within(kind, MAX_DEPTH)
    }

    /// Skips one payload that lies inside `depth` lists and compounds, which count toward
    /// [`MAX_DEPTH`].
    #[inline]
    pub fn skip_at(&mut self, kind: Kind, depth: usize) -> Result<()> {
        self.skip_within(kind, MAX_DEPTH.saturating_sub(depth))
    }

    /// Opens a list, and gives the kind and number of its elements.
    #[inline]
    pub fn list(&mut self) -> Result<(Kind, usize)> {
        let kind = self.kind()?;
        let len = self.length(kind.min_size())?;
        if kind == Kind::End && len > 0 {
            return Err(Error::UntypedList);
        }
        Ok((kind, len))
    }

    /// Reads a string, as raw modified UTF-8.
    #[inline]
    pub fn string(&mut self) -> Result<&'a [u8]> {
        let len = u16::from_be_bytes(self.fixed()?);
        self.take(len.into())
    }

    /// Reads a byte, short, int or long. Skips a payload of any other kind, and gives `None`.
    #[inline]
    pub fn integer(&mut self, kind: Kind) -> Result<Option<i64>> {
        Ok(Some(match kind {
            Kind::Byte => i8::from_be_bytes(self.fixed()?).into(),
            Kind::Short => i16::from_be_bytes(self.fixed()?).into(),
            Kind::Int => i32::from_be_bytes(self.fixed()?).into(),
            Kind::Long => i64::from_be_bytes(self.fixed()?),
            _ => return self.skip(kind).map(|()| None),
        }))
    }

    /// Reads a byte, int or long array, as the big-endian bytes of its elements.
    #[inline]
    pub fn array(&mut self, kind: Kind) -> Result<&'a [u8]> {
        let width = match kind {
            Kind::ByteArray => 1,
            Kind::IntArray => 4,
            Kind::LongArray => 8,
            found => return Err(Error::WrongKind { expected: "an array", found }),
        };
        let len = self.length(width)?;
        self.take(len * width)
    }

    /// Reads one payload into a tree.
    pub fn value(&mut self, kind: Kind) -> Result<Value> {
        self.value_within(kind, MAX_DEPTH)
    }

    /// Reads the current compound's remaining fields, and its end, into a tree.
    pub fn compound(&mut self) -> Result<Compound> {
        self.compound_within(MAX_DEPTH)
    }

    /// Reads a list, and gives those of its compounds whose stored bytes pass `test`. The others
    /// are not decoded.
    pub fn compounds_where(&mut self, test: impl Fn(&[u8]) -> bool) -> Result<Vec<Compound>> {
        let ((kind, len), mut passed) = (self.list()?, Vec::new());
        for _ in 0..len {
            let mut element = self.clone();
            self.skip(kind)?;
            let bytes = &element.rest[..element.rest.len() - self.rest.len()];
            if kind == Kind::Compound && test(bytes) {
                passed.push(element.compound()?);
            }
        }
        Ok(passed)
    }

    /// Inlined into the two loops below, so that only lists and compounds cost a call.
    #[inline(always)]
    fn skip_within(&mut self, kind: Kind, levels: usize) -> Result<()> {
        match kind {
            Kind::String => self.string().map(drop),
            Kind::ByteArray | Kind::IntArray | Kind::LongArray => self.array(kind).map(drop),
            Kind::List => self.skip_list(levels),
            Kind::Compound => self.skip_compound(levels),
            _ => self.take(kind.min_size()).map(drop),
        }
    }

    fn skip_list(&mut self, levels: usize) -> Result<()> {
        let levels = descend(levels)?;
        let (kind, len) = self.list()?;
        if kind.is_fixed_size() {
            return self.take(len * kind.min_size()).map(drop);
        }
        (0..len).try_for_each(|_| self.skip_within(kind, levels))
    }

    fn skip_compound(&mut self, levels: usize) -> Result<()> {
        let levels = descend(levels)?;
        while let Some((kind, _)) = self.field()? {
            self.skip_within(kind, levels)?;
        }
        Ok(())
    }

    /// Skips one payload, and adds the tags inside it to `tags`.
    fn count(&mut self, kind: Kind, levels: usize, tags: &mut usize) -> Result<()> {
        let mut inner = |reader: &mut Self, kind| {
            *tags += 1;
            if *tags > MAX_TAGS {
                return Err(Error::TooManyTags);
            }
            reader.count(kind, descend(levels)?, tags)
        };
        match kind {
            Kind::List => {
                let (kind, len) = self.list()?;
                (0..len).try_for_each(|_| inner(self, kind))
            }
            Kind::Compound => {
                while let Some((kind, _)) = self.field()? {
                    inner(self, kind)?;
                }
                Ok(())
            }
            _ => self.skip(kind),
        }
    }

    fn value_within(&mut self, kind: Kind, levels: usize) -> Result<Value> {
        match kind {
            Kind::List => self.list_within(levels).map(Value::List),
            Kind::Compound => self.compound_within(levels).map(Value::Compound),
            _ => self.leaf(kind),
        }
    }

    /// Separate from `value_within`, to keep the stack frames of the recursion small.
    fn leaf(&mut self, kind: Kind) -> Result<Value> {
        Ok(match kind {
            Kind::Byte => i8::from_be_bytes(self.fixed()?).into(),
            Kind::Short => i16::from_be_bytes(self.fixed()?).into(),
            Kind::Int => i32::from_be_bytes(self.fixed()?).into(),
            Kind::Long => i64::from_be_bytes(self.fixed()?).into(),
            Kind::Float => f32::from_be_bytes(self.fixed()?).into(),
            Kind::Double => f64::from_be_bytes(self.fixed()?).into(),
            Kind::String => Text::from_stored(self.string()?).into(),
            Kind::ByteArray => self.array(kind)?.to_vec().into(),
            Kind::IntArray => numbers(self.array(kind)?, i32::from_be_bytes).into(),
            Kind::LongArray => numbers(self.array(kind)?, i64::from_be_bytes).into(),
            found => return Err(Error::WrongKind { expected: "a value", found }),
        })
    }

    fn list_within(&mut self, levels: usize) -> Result<List> {
        let levels = descend(levels)?;
        let (kind, len) = self.list()?;
        if len == 0 {
            return Ok(List::empty_of(kind));
        }
        let mut values = Vec::with_capacity(len.min(MAX_RESERVED));
        for _ in 0..len {
            values.push(self.value_within(kind, levels)?);
        }
        Ok(values.into())
    }

    fn compound_within(&mut self, levels: usize) -> Result<Compound> {
        let levels = descend(levels)?;
        let mut compound = Compound::new();
        while let Some((kind, key)) = self.field()? {
            compound.push(Text::from_stored(key), self.value_within(kind, levels)?);
        }
        Ok(compound)
    }

    #[inline]
    fn kind(&mut self) -> Result<Kind> {
        let [byte] = self.fixed()?;
        Kind::from_byte(byte)
    }

    /// Reads a count of elements, and checks that so many of `size` bytes are left.
    #[inline]
    fn length(&mut self, size: usize) -> Result<usize> {
        let stored = i32::from_be_bytes(self.fixed()?);
        let len = usize::try_from(stored).map_err(|_| Error::NegativeLength(stored))?;
        if len.saturating_mul(size) > self.rest.len() {
            return Err(Error::Truncated);
        }
        Ok(len)
    }

    #[inline]
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(Error::Truncated)?;
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline]
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or(Error::Truncated)
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reader(at {} of {})", self.position(), self.len)
    }
}

/// The levels of nesting that are left inside a list or compound.
#[inline]
fn descend(levels: usize) -> Result<usize> {
    levels.checked_sub(1).ok_or(Error::TooDeep)
}

fn numbers<T, const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().copied().map(decode).collect()
}
