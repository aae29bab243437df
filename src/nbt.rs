//! The saved data of entities and block entities.

use std::fmt;
use std::str::FromStr;

use chunkwright_nbt::{Compound, Value};

use crate::{Error, Result};

/// A compound of NBT, in the format of its world's game version. It parses from text such as
/// `{id:"pig",Pos:[0.5,64.0,0.5]}`, and prints as such text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nbt(pub(crate) Compound);

impl Nbt {
    /// Reads it as an uncompressed file has it, which any NBT library can write.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Compound::from_bytes(bytes).map(Self).map_err(Error::of)
    }

    /// The reverse of [`from_bytes`](Self::from_bytes).
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

impl FromStr for Nbt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse().map_err(Error::of)? {
            Value::Compound(data) => Ok(Self(data)),
            _ => Err(Error::new("the data must be a compound, such as `{id:\"pig\"}`")),
        }
    }
}

impl fmt::Display for Nbt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
