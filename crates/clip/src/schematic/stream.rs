//! Scanning NBT one buffer at a time, within the limits for a schematic.

use super::outline::{ElementSpan, Outline};
use super::{FormatResult, refuse};
use chunkwright_nbt::{self as nbt, Kind, MAX_DEPTH, Reader, Value};
use chunkwright_world::Progress;
use std::io::{self, BufRead};

pub(super) const MAX_BYTES: u64 = 2 << 30;
/// No real file of [`MAX_BYTES`] has more tags. Without this limit, a file of empty tags would
/// take long to refuse.
const MAX_TAGS: u64 = 1 << 27;
/// The memory that an outline may take, and so may one element of a list.
const MAX_WEIGHT: u64 = 32 << 20;
/// About what a tag takes in a tree, besides its bytes.
const TAG_WEIGHT: u64 = 64;
pub(super) const BUFFER: usize = 1 << 16;

/// Skips tags, and can keep their bytes for a [`Reader`].
pub(super) struct Stream<'a> {
    input: Box<dyn BufRead + 'a>,
    progress: &'a Progress,
    buffer: Vec<u8>,
    /// How many bytes came before the buffer.
    dropped: u64,
    /// The next byte in the buffer.
    next: usize,
    tags: u64,
    kept: Option<KeptPayload>,
}

/// A payload that stays in the buffer until its end is found.
#[derive(Clone, Copy)]
struct KeptPayload {
    start: u64,
    /// The [`weight`](Stream::weight) that must not be passed.
    allowed: u64,
}

impl<'a> Stream<'a> {
    pub(super) fn new(input: impl BufRead + 'a, progress: &'a Progress) -> Self {
        let (input, buffer) = (Box::new(input), Vec::new());
        Self { input, progress, buffer, dropped: 0, next: 0, tags: 0, kept: None }
    }

    /// Outlines the root, and reads all that follows it, as the checksum of gzip comes last.
    pub(super) fn root(mut self) -> FormatResult<Outline> {
        if self.input.fill_buf()?.first() != Some(&(Kind::Compound as u8)) {
            return refuse("it is not a schematic: it holds no NBT, plain or under gzip");
        }
        self.field()?;
        let root = self.outline(MAX_DEPTH, &mut 0)?;
        while !self.input.fill_buf()?.is_empty() {
            self.next = self.buffer.len();
            self.refill()?;
        }
        Ok(root)
    }

    /// The bytes of the next payload, and the memory that it would take as a tree.
    pub(super) fn stored(&mut self, kind: Kind, levels: usize) -> FormatResult<(&[u8], u64)> {
        let (start, before) = (self.position(), self.weight());
        self.kept = Some(KeptPayload { start, allowed: before + MAX_WEIGHT });
        self.skip(kind, levels)?;
        self.expect(0)?;
        self.kept = None;
        Ok((&self.buffer[(start - self.dropped) as usize..self.next], self.weight() - before))
    }

    fn outline(&mut self, levels: usize, weight: &mut u64) -> FormatResult<Outline> {
        let levels = descend(levels)?;
        let (mut outline, mut values) = (Outline::default(), Vec::new());
        while let Some((kind, name)) = self.field()? {
            *weight += 2 * TAG_WEIGHT + name.len() as u64;
            match kind {
                Kind::Compound => outline.children.push((name, self.outline(levels, weight)?)),
                Kind::List | Kind::ByteArray | Kind::IntArray | Kind::LongArray => {
                    let run = self.run(kind)?;
                    if kind == Kind::IntArray && run.len == 3 {
                        let ints = [self.fixed()?, self.fixed()?, self.fixed()?];
                        values.push((name, ints.map(i32::from_be_bytes).to_vec().into()));
                    } else {
                        self.skip_run(run, if kind == Kind::List { levels } else { 1 })?;
                        outline.runs.push((name, run));
                    }
                }
                _ => {
                    let (value, own) = self.value(kind, levels)?;
                    *weight += own;
                    values.push((name, value));
                }
            }
            if *weight > MAX_WEIGHT {
                return refuse("its tags outside lists are past the limit of 32 MiB");
            }
        }
        Ok(Outline { values: values.into_iter().collect(), ..outline })
    }

    fn value(&mut self, kind: Kind, levels: usize) -> FormatResult<(Value, u64)> {
        let (bytes, weight) = self.stored(kind, levels)?;
        Ok((Reader::new(bytes).value(kind)?, weight))
    }

    fn position(&self) -> u64 {
        self.dropped + self.next as u64
    }

    fn weight(&self) -> u64 {
        self.position() + self.tags * TAG_WEIGHT
    }

    fn field(&mut self) -> FormatResult<Option<(Kind, String)>> {
        let kind = self.kind()?;
        if kind == Kind::End {
            return Ok(None);
        }
        let (name, _) = self.value(Kind::String, 0)?;
        Ok(Some((kind, name.as_str().unwrap_or_default().into_owned())))
    }

    /// Inlined into the loops, so that only compounds and lists cost a call.
    #[inline(always)]
    fn skip(&mut self, kind: Kind, levels: usize) -> FormatResult<()> {
        self.tags += 1;
        match kind {
            Kind::String => self.skip_string(),
            Kind::Compound => self.skip_compound(levels),
            Kind::List | Kind::ByteArray | Kind::IntArray | Kind::LongArray => {
                self.skip_list_or_array(kind, levels)
            }
            _ => self.pass(kind.min_size() as u64),
        }
    }

    fn skip_compound(&mut self, levels: usize) -> FormatResult<()> {
        let levels = descend(levels)?;
        loop {
            let kind = self.kind()?;
            if kind == Kind::End {
                return Ok(());
            }
            self.skip_string()?;
            self.skip(kind, levels)?;
        }
    }

    fn skip_list_or_array(&mut self, kind: Kind, levels: usize) -> FormatResult<()> {
        let run = self.run(kind)?;
        if kind != Kind::List {
            return self.skip_run(run, 1);
        }
        // In a tree each element is a tag, however small it is here.
        self.tags += run.len * u64::from(self.kept.is_some() && run.kind.is_fixed_size());
        self.skip_run(run, levels)
    }

    #[inline(always)]
    fn skip_string(&mut self) -> FormatResult<()> {
        let length = u16::from_be_bytes(self.fixed()?);
        self.pass(length.into())
    }

    /// Reads the head of a list or an array.
    fn run(&mut self, kind: Kind) -> FormatResult<ElementSpan> {
        let kind = match kind {
            Kind::ByteArray => Kind::Byte,
            Kind::IntArray => Kind::Int,
            Kind::LongArray => Kind::Long,
            _ => self.kind()?,
        };
        let stored = i32::from_be_bytes(self.fixed()?);
        let len = u64::try_from(stored).map_err(|_| nbt::Error::NegativeLength(stored))?;
        if kind == Kind::End && len > 0 {
            return Err(nbt::Error::UntypedList.into());
        }
        self.expect(len * kind.min_size() as u64)?;
        Ok(ElementSpan { kind, len, offset: self.position() })
    }

    fn skip_run(&mut self, run: ElementSpan, levels: usize) -> FormatResult<()> {
        let levels = descend(levels)?;
        if run.kind.is_fixed_size() {
            return self.pass(run.len * run.kind.min_size() as u64);
        }
        (0..run.len).try_for_each(|_| self.skip(run.kind, levels))
    }

    #[inline(always)]
    fn kind(&mut self) -> FormatResult<Kind> {
        let [byte] = self.fixed()?;
        Ok(Kind::from_byte(byte)?)
    }

    #[inline(always)]
    fn fixed<const N: usize>(&mut self) -> FormatResult<[u8; N]> {
        loop {
            if let Some(&bytes) = self.buffer[self.next..].first_chunk() {
                self.next += N;
                return Ok(bytes);
            }
            self.refill()?;
        }
    }

    #[inline(always)]
    fn pass(&mut self, mut count: u64) -> FormatResult<()> {
        while let lacking @ 1.. = count.saturating_sub((self.buffer.len() - self.next) as u64) {
            (self.next, count) = (self.buffer.len(), lacking);
            self.refill()?;
        }
        self.next += count as usize;
        Ok(())
    }

    /// Adds to the buffer, if no limit has been passed, and drops what is no longer needed.
    #[cold]
    fn refill(&mut self) -> FormatResult<()> {
        self.progress.check()?;
        self.expect(0)?;
        let spent = self.kept.map_or(self.next, |kept| (kept.start - self.dropped) as usize);
        self.buffer.drain(..spent);
        (self.dropped, self.next) = (self.dropped + spent as u64, self.next - spent);
        let more = self.input.fill_buf()?;
        let count = more.len().min(BUFFER);
        if count == 0 {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        self.buffer.extend_from_slice(&more[..count]);
        self.input.consume(count);
        Ok(())
    }

    /// Fails if `count` more bytes would pass a limit, before any of them is read.
    fn expect(&self, count: u64) -> FormatResult<()> {
        if self.position() + count > MAX_BYTES {
            return refuse("it inflates past the limit of 2 GiB for one schematic");
        }
        if self.kept.is_some_and(|kept| self.weight() + count > kept.allowed) {
            return refuse("one entry of a list in it is past the limit of 32 MiB");
        }
        if self.tags > MAX_TAGS {
            return refuse(format!("it is past the limit of {MAX_TAGS} tags"));
        }
        Ok(())
    }
}

fn descend(levels: usize) -> FormatResult<usize> {
    Ok(levels.checked_sub(1).ok_or(nbt::Error::TooDeep)?)
}
