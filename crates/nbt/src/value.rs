use std::borrow::Cow;

use crate::{Compound, Kind, List, Text};

/// A tag's payload. It displays as, and parses from, [SNBT](crate::snbt).
///
/// Equality asks whether the data is the same: it ignores key order and the element kind of an
/// empty list, and compares floats by their bits.
#[derive(Clone, Debug)]
pub enum Value {
    /// `1b`, and also `true`.
    Byte(i8),
    /// `1s`
    Short(i16),
    /// `1`
    Int(i32),
    /// `1L`
    Long(i64),
    /// `1.0f`
    Float(f32),
    /// `1.0d`
    Double(f64),
    /// `[B;1b,2b]`
    ByteArray(Vec<u8>),
    /// `"text"`
    String(Text),
    /// `[1,2]`
    List(List),
    /// `{key:1}`
    Compound(Compound),
    /// `[I;1,2]`
    IntArray(Vec<i32>),
    /// `[L;1L,2L]`
    LongArray(Vec<i64>),
}

impl Value {
    /// The kind of tag that holds this value.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Byte(_) => Kind::Byte,
            Self::Short(_) => Kind::Short,
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
            Self::ByteArray(_) => Kind::ByteArray,
            Self::String(_) => Kind::String,
            Self::List(_) => Kind::List,
            Self::Compound(_) => Kind::Compound,
            Self::IntArray(_) => Kind::IntArray,
            Self::LongArray(_) => Kind::LongArray,
        }
    }

    /// The number, if this is a byte, short, int or long.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Byte(number) => Some(number.into()),
            Self::Short(number) => Some(number.into()),
            Self::Int(number) => Some(number.into()),
            Self::Long(number) => Some(number),
            _ => None,
        }
    }

    /// The number, of any kind. The game also accepts an integer where it expects a float.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number.into()),
            Self::Double(number) => Some(number),
            _ => self.as_int().map(|number| number as f64),
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        if let Self::String(text) = self { Some(text.to_str()) } else { None }
    }

    /// The compound, if this is one.
    pub fn as_compound(&self) -> Option<&Compound> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }

    /// The compound, if this is one, to be changed.
    pub fn as_compound_mut(&mut self) -> Option<&mut Compound> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }

    /// The list, if this is one.
    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The list, if this is one, to be changed.
    pub fn as_list_mut(&mut self) -> Option<&mut List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The numbers, if this is an int array.
    pub fn as_int_array(&self) -> Option<&[i32]> {
        if let Self::IntArray(ints) = self { Some(ints) } else { None }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Byte(a), Self::Byte(b)) => a == b,
            (Self::Short(a), Self::Short(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Long(a), Self::Long(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Double(a), Self::Double(b)) => a.to_bits() == b.to_bits(),
            (Self::ByteArray(a), Self::ByteArray(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Compound(a), Self::Compound(b)) => a == b,
            (Self::IntArray(a), Self::IntArray(b)) => a == b,
            (Self::LongArray(a), Self::LongArray(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

macro_rules! value_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from! {
    bool => Byte,
    i8 => Byte,
    i16 => Short,
    i32 => Int,
    i64 => Long,
    f32 => Float,
    f64 => Double,
    Vec<u8> => ByteArray,
    &str => String,
    String => String,
    Text => String,
    List => List,
    Vec<Value> => List,
    Compound => Compound,
    Vec<i32> => IntArray,
    Vec<i64> => LongArray,
}
