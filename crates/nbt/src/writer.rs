use crate::{Compound, Kind, List, Text, Value, text};

/// Appends NBT to a buffer, tag by tag or as runs of bytes that a [`Reader`](crate::Reader) has
/// passed over. The caller must keep the structure well-formed.
///
/// Nothing here fails: the limit on strings is enforced where text enters, by
/// [`Text::try_new`](crate::Text::try_new), and a `&str` is cut to it.
#[derive(Debug)]
pub struct Writer<'a> {
    out: &'a mut Vec<u8>,
}

impl<'a> Writer<'a> {
    /// Writes after what `out` already holds.
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out }
    }

    /// Copies bytes that are NBT already.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    /// Starts a field, or a root. Its payload comes next.
    #[inline]
    pub fn field(&mut self, kind: Kind, name: &str) {
        self.out.push(kind as u8);
        self.string(name);
    }

    /// Closes a compound.
    #[inline]
    pub fn end(&mut self) {
        self.out.push(Kind::End as u8);
    }

    /// Starts the payload of a list. The payloads of its `len` elements come next.
    #[inline]
    pub fn list(&mut self, kind: Kind, len: usize) {
        self.out.push(kind as u8);
        self.length(len);
    }

    /// Writes the payload of a string.
    #[inline]
    pub fn string(&mut self, text: &str) {
        self.encoded(&text::encode_cut(text));
    }

    /// Writes the payload of an int.
    #[inline]
    pub fn int(&mut self, value: i32) {
        self.raw(&value.to_be_bytes());
    }

    /// Writes the payload of a byte.
    #[inline]
    pub fn byte(&mut self, value: i8) {
        self.raw(&value.to_be_bytes());
    }

    /// Writes the payload of a long array, with its length.
    #[inline]
    pub fn longs(&mut self, values: &[u64]) {
        self.numbers(values, u64::to_be_bytes);
    }

    /// Writes the payload of any value.
    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Byte(number) => self.byte(*number),
            Value::Short(number) => self.raw(&number.to_be_bytes()),
            Value::Int(number) => self.int(*number),
            Value::Long(number) => self.raw(&number.to_be_bytes()),
            Value::Float(number) => self.raw(&number.to_be_bytes()),
            Value::Double(number) => self.raw(&number.to_be_bytes()),
            Value::ByteArray(bytes) => self.numbers(bytes, u8::to_be_bytes),
            Value::String(text) => self.encoded(text.as_bytes()),
            Value::List(list) => self.elements(list),
            Value::Compound(compound) => self.compound(compound),
            Value::IntArray(ints) => self.numbers(ints, i32::to_be_bytes),
            Value::LongArray(longs) => self.numbers(longs, i64::to_be_bytes),
        }
    }

    /// Writes the payload of a compound, with its end.
    pub fn compound(&mut self, compound: &Compound) {
        self.entries(compound.iter());
        self.end();
    }

    /// Writes whole fields, under keys that stay exactly as they were stored.
    pub fn entries<'v>(&mut self, entries: impl IntoIterator<Item = (&'v Text, &'v Value)>) {
        for (key, value) in entries {
            self.out.push(value.kind() as u8);
            self.encoded(key.as_bytes());
            self.value(value);
        }
    }

    /// Writes a whole field.
    pub fn entry(&mut self, name: &str, value: &Value) {
        self.field(value.kind(), name);
        self.value(value);
    }

    fn elements(&mut self, list: &List) {
        let kind = list.stored_kind();
        self.list(kind, list.len());
        for value in list.iter() {
            if value.kind() == kind {
                self.value(value);
            } else {
                self.entry("", value);
                self.end();
            }
        }
    }

    #[inline]
    fn encoded(&mut self, text: &[u8]) {
        self.raw(&(text.len() as u16).to_be_bytes());
        self.raw(text);
    }

    #[inline]
    fn length(&mut self, len: usize) {
        debug_assert!(i32::try_from(len).is_ok(), "{len} elements do not fit into NBT");
        self.int(len as i32);
    }

    /// Fills a slice of the buffer, as that loop vectorises and pushing does not.
    #[inline]
    fn numbers<T: Copy, const N: usize>(&mut self, values: &[T], encode: impl Fn(T) -> [u8; N]) {
        self.length(values.len());
        let start = self.out.len();
        self.out.resize(start + values.len() * N, 0);
        for (slot, &value) in self.out[start..].as_chunks_mut().0.iter_mut().zip(values) {
            *slot = encode(value);
        }
    }
}
