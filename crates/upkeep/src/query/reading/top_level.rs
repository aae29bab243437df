//! The top-level tags of a record, found without decoding it.

use std::iter::from_fn;
use std::ops::Range;

use chunkwright_chunk::Fault;
use chunkwright_nbt::{Kind, Reader};

/// A record's NBT, which is parsed only as far as the tags that have been asked for. The tags
/// inside `Level`, which wraps a chunk up to 1.17, count as top-level ones.
pub(super) struct TopLevel {
    nbt: Vec<u8>,
    /// The kind and the name of each tag so far. Its payload follows its name.
    parsed: Vec<(Kind, Range<usize>)>,
    /// The offset of the next tag.
    position: usize,
    /// 1 in the root, 2 in `Level`, and 0 at the end.
    depth: u8,
}

impl TopLevel {
    pub(super) fn new(nbt: Vec<u8>) -> Result<Self, Fault> {
        let mut reader = Reader::new(&nbt);
        reader.root()?;
        let position = reader.position();
        Ok(Self { nbt, parsed: Vec::with_capacity(24), position, depth: 1 })
    }

    pub(super) fn nbt(&self) -> &[u8] {
        &self.nbt
    }

    /// The first tag that has one of these names.
    pub(super) fn get(&mut self, names: &[&str]) -> Result<Option<Tag<'_>>, Fault> {
        for index in 0.. {
            if index == self.parsed.len() && !self.parse_next()? {
                break;
            }
            let (kind, name) = self.parsed[index].clone();
            if is_among(&self.nbt[name.clone()], names) {
                return Ok(Some(Tag { kind, payload: Reader::at(&self.nbt, name.end) }));
            }
        }
        Ok(None)
    }

    /// The value of the first tag that has one of these names, if it is a whole number.
    pub(super) fn integer(&mut self, names: &[&str]) -> Result<Option<i64>, Fault> {
        Ok(self.get(names)?.and_then(|tag| tag.integer()))
    }

    /// Parses all remaining tags, to find out whether they are well-formed.
    pub(super) fn verify(&mut self) -> Result<(), Fault> {
        self.get(&[]).map(drop)
    }

    /// False if no tag is left.
    fn parse_next(&mut self) -> Result<bool, Fault> {
        while self.depth > 0 {
            let mut reader = Reader::at(&self.nbt, self.position);
            match reader.field()? {
                None => self.depth -= 1,
                Some((Kind::Compound, b"Level")) if self.depth == 1 => self.depth = 2,
                Some((kind, name)) => {
                    let payload = reader.position();
                    reader.skip(kind)?;
                    self.parsed.push((kind, payload - name.len()..payload));
                    self.position = reader.position();
                    return Ok(true);
                }
            }
            self.position = reader.position();
        }
        Ok(false)
    }
}

/// A well-formed tag. Asking for another kind of value than it has gives none.
#[derive(Clone)]
pub(super) struct Tag<'a> {
    pub kind: Kind,
    payload: Reader<'a>,
}

impl<'a> Tag<'a> {
    pub(super) fn integer(&self) -> Option<i64> {
        self.payload.clone().integer(self.kind).ok()?
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        let mut payload = self.payload_of(Kind::String)?;
        str::from_utf8(payload.string().ok()?).ok()
    }

    /// The big-endian bytes of an array's elements.
    pub(super) fn array(&self) -> &'a [u8] {
        self.payload.clone().array(self.kind).unwrap_or_default()
    }

    /// The number of a list's elements.
    pub(super) fn count(&self) -> usize {
        self.payload_of(Kind::List).and_then(|mut list| list.list().ok()).map_or(0, |(_, len)| len)
    }

    /// A list's elements.
    pub(super) fn elements(self) -> impl Iterator<Item = Self> {
        let mut payload = self.payload.clone();
        let head = self.payload_of(Kind::List).and_then(|_| payload.list().ok());
        let (kind, len) = head.unwrap_or((Kind::End, 0));
        (0..len).map_while(move |_| {
            let element = Self { kind, payload: payload.clone() };
            payload.skip(kind).ok().map(|()| element)
        })
    }

    /// A compound's tags, with their names.
    pub(super) fn fields(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let (mut payload, mut previous) = (self.payload_of(Kind::Compound), None);
        let next = move || {
            let payload = payload.as_mut()?;
            previous.map_or(Ok(()), |kind| payload.skip(kind)).ok()?;
            let (kind, name) = payload.field().ok()??;
            previous = Some(kind);
            Some((name, Self { kind, payload: payload.clone() }))
        };
        from_fn(next).fuse()
    }

    /// A compound's first tag that has one of these names.
    pub(super) fn get(&self, names: &[&str]) -> Option<Self> {
        self.clone().fields().find(|(name, _)| is_among(name, names)).map(|(_, tag)| tag)
    }

    fn payload_of(&self, kind: Kind) -> Option<Reader<'a>> {
        (self.kind == kind).then(|| self.payload.clone())
    }
}

fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|it| it.as_bytes() == name)
}
