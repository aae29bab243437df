//! One quick pass over a chunk's NBT that finds where everything lies, and decodes nothing.

use crate::Fault;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Kind, Reader, Value};
use std::ops::Range;

/// Where the tags of a chunk lie in its NBT.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// Up to 1.17, the tags beside `Level`.
    pub(super) wrapper: Option<Vec<Tag>>,
    /// The chunk's own tags, but for its list of sections.
    pub(super) tags: Vec<Tag>,
    pub(super) sections: Vec<SectionOutline>,
}

#[derive(Debug, Default)]
pub(super) struct SectionOutline {
    /// All of its tags.
    pub(super) tags: Vec<Tag>,
    /// The tags inside `block_states`, from 1.18.
    pub(super) states: Vec<Tag>,
}

/// One named tag: a kind, the name's length, the name, and the payload.
#[derive(Clone, Debug)]
pub(super) struct Tag {
    pub(super) kind: Kind,
    pub(super) bytes: Range<usize>,
    pub(super) payload: usize,
}

impl Tag {
    pub(super) fn name<'a>(&self, nbt: &'a [u8]) -> &'a [u8] {
        &nbt[self.bytes.start + 3..self.payload]
    }

    pub(super) fn reader<'a>(&self, nbt: &'a [u8]) -> Reader<'a> {
        Reader::at(nbt, self.payload)
    }

    pub(super) fn value(&self, nbt: &[u8]) -> Result<Value, Fault> {
        Ok(self.reader(nbt).value(self.kind)?)
    }
}

/// The tag with that name. If there are several, the last one is used, as in the game.
pub(super) fn find<'a>(tags: &'a [Tag], nbt: &[u8], name: &str) -> Option<&'a Tag> {
    tags.iter().rfind(|tag| tag.name(nbt) == name.as_bytes())
}

pub(super) fn integer(tags: &[Tag], nbt: &[u8], name: &str) -> Option<i32> {
    let tag = find(tags, nbt, name)?;
    tag.reader(nbt).integer(tag.kind).ok()??.try_into().ok()
}

/// The `x`, `y` and `z` of each compound in a list.
pub(super) fn positions(mut list: Reader<'_>) -> Result<Vec<BlockPos>, Fault> {
    let (Kind::Compound, count) = list.list()? else { return Ok(Vec::new()) };
    let position = |_| {
        let mut along = [0; 3];
        while let Some((kind, name)) = list.field()? {
            match name {
                [axis @ b'x'..=b'z'] => {
                    along[usize::from(axis - b'x')] = list.integer(kind)?.unwrap_or(0) as i32;
                }
                _ => list.skip(kind)?,
            }
        }
        Ok(along.into())
    };
    (0..count).map(position).collect()
}

impl Outline {
    pub(super) fn of(nbt: &[u8]) -> Result<Self, Fault> {
        let mut reader = Reader::new(nbt);
        reader.root()?;
        let (mut sections, mut level) = (Vec::new(), None);
        let root = tags(&mut reader, |reader, kind, name| match (kind, name) {
            (Kind::List, b"sections") => section_list(reader, 1, &mut sections),
            (Kind::Compound, b"Level") => {
                level = Some(tags(reader, |reader, kind, name| match (kind, name) {
                    (Kind::List, b"Sections") => section_list(reader, 2, &mut sections),
                    _ => skip(reader, kind, 2),
                })?);
                Ok(Listed::No)
            }
            _ => skip(reader, kind, 1),
        })?;
        Ok(match level {
            Some(tags) => Self { wrapper: Some(root), tags, sections },
            None => Self { wrapper: None, tags: root, sections },
        })
    }
}

/// Whether a tag is added to the list of its compound's tags, or has been recorded separately.
enum Listed {
    Yes,
    No,
}

/// Lists the tags of a compound. `read` takes each payload off the reader.
fn tags<'a>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>, Kind, &[u8]) -> Result<Listed, Fault>,
) -> Result<Vec<Tag>, Fault> {
    let mut tags = Vec::with_capacity(8);
    loop {
        let start = reader.position();
        let Some((kind, name)) = reader.field()? else { return Ok(tags) };
        let payload = reader.position();
        if let Listed::Yes = read(reader, kind, name)? {
            tags.push(Tag { kind, bytes: start..reader.position(), payload });
        }
    }
}

fn skip(reader: &mut Reader<'_>, kind: Kind, depth: usize) -> Result<Listed, Fault> {
    reader.skip_at(kind, depth)?;
    Ok(Listed::Yes)
}

/// The list lies inside `depth` compounds.
fn section_list(
    reader: &mut Reader<'_>,
    depth: usize,
    into: &mut Vec<SectionOutline>,
) -> Result<Listed, Fault> {
    // `Y` is a byte. Light adds a section at each end.
    const MAX_SECTIONS: usize = 258;
    let (kind, count) = reader.list()?;
    if count > MAX_SECTIONS || count > 0 && kind != Kind::Compound {
        return Err(Fault::Damaged(format!("its sections are a list of {count} of kind {kind:?}")));
    }
    into.clear();
    for _ in 0..count {
        let mut states = Vec::new();
        let tags = tags(reader, |reader, kind, name| match (kind, name) {
            (Kind::Compound, b"block_states") => {
                states = tags(reader, |reader, kind, _| skip(reader, kind, depth + 3))?;
                Ok(Listed::Yes)
            }
            _ => skip(reader, kind, depth + 2),
        })?;
        into.push(SectionOutline { tags, states });
    }
    Ok(Listed::No)
}
