//! How values are written in a reply's JSON.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use chunkwright_blocks::{Biome, BlockKind, BlockState, DataVersion};
use chunkwright_edit::{EntityChanges, Skipped};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};
use chunkwright_world::DimensionId;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::name::Name;

/// A value that a reply can carry.
///
/// This is not `Serialize`, because that describes the stored formats, where a position is
/// `{"x": ..}`. In a reply it is `[x, y, z]`. For an object of your own, pass a `serde_json::Value`.
pub trait ToJson {
    /// The value as scripts see it.
    fn to_json(&self) -> Value;
}

/// Implements [`ToJson`] for several types with one expression.
macro_rules! to_json {
    ($($type:ty),+ => |$it:ident| $json:expr) => {
        $(impl ToJson for $type {
            fn to_json(&self) -> Value {
                let $it = self;
                $json
            }
        })+
    };
}

to_json!(bool, i8, u8, i16, u16, i32, u32, i64, u64, usize, f32, f64, str, String => |it| json!(it));
to_json!(Value => |it| it.clone());
to_json!(Name, DimensionId, BlockState, BlockKind, Biome, DataVersion, Timestamp => |it| json!(it.to_string()));
to_json!(Path, PathBuf => |it| json!(it.display().to_string()));
to_json!(BlockPos => |it| json!(it.to_array()));
to_json!(ChunkPos => |it| json!([it.x, it.z]));
to_json!(Bounds => |it| json!({"min": it.min.to_array(), "max": it.max.to_array()}));
to_json!(EntityChanges => |it| json!({"added": it.added, "removed": it.removed, "changed": it.changed}));
to_json!(Skipped => |it| it.reasons().map(|(reason, count)| (reason, count.to_json())).collect());

/// A count past 64 bits, which only a selection far taller than any world has, loses precision.
impl ToJson for u128 {
    fn to_json(&self) -> Value {
        u64::try_from(*self).map_or_else(|_| (*self as f64).into(), Value::from)
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn to_json(&self) -> Value {
        T::to_json(self)
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_json)
    }
}

impl<T: ToJson> ToJson for [T] {
    fn to_json(&self) -> Value {
        self.iter().map(T::to_json).collect()
    }
}

impl<T: ToJson, const N: usize> ToJson for [T; N] {
    fn to_json(&self) -> Value {
        self.as_slice().to_json()
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self) -> Value {
        self.as_slice().to_json()
    }
}

impl<K: Display, T: ToJson> ToJson for BTreeMap<K, T> {
    fn to_json(&self) -> Value {
        self.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect()
    }
}
