use crate::{Kind, MAX_DEPTH, MAX_TAGS, Text};

/// The result of reading NBT.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why bytes are not NBT, or a text does not fit into it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data ends inside a tag, or a length is greater than the rest of the data.
    #[error("the NBT is cut short: a tag needs more bytes than are left")]
    Truncated,
    /// A tag's kind byte is not valid.
    #[error("the NBT has a tag of the unknown kind {0}")]
    UnknownKind(u8),
    /// A list or an array has a length below zero.
    #[error("the NBT has a list or array with the negative length {0}")]
    NegativeLength(i32),
    /// A list has elements, but its element kind is `End`.
    #[error("the NBT has a list whose elements have no kind")]
    UntypedList,
    /// A tag is not of the expected kind.
    #[error("the NBT has {found} where {expected} should be")]
    WrongKind {
        /// What was expected, in words.
        expected: &'static str,
        /// The kind that was found.
        found: Kind,
    },
    /// Lists and compounds are nested past [`MAX_DEPTH`].
    #[error("the NBT is nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    /// A root holds more than [`MAX_TAGS`].
    #[error("the NBT is past the limit of {MAX_TAGS} tags")]
    TooManyTags,
    /// A text of this many bytes is past [`Text::MAX_LEN`].
    #[error("a text of {0} bytes is past NBT's limit of {max} bytes", max = Text::MAX_LEN)]
    TextTooLong(usize),
}
