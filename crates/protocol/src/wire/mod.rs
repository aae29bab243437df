//! The types of which packets are made. Numbers are big-endian, unless they are of variable length.

mod reader;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

/// The length of a string as Java counts it, and as the protocol's limits do.
pub(crate) fn utf16_len(text: &str) -> usize {
    text.encode_utf16().count()
}
