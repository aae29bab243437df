//! The tags of a large file, without the elements of its lists and arrays.

use super::{FormatResult, needed};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Kind, Value};

/// A compound that has only the offsets of its lists and arrays, and not their elements.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// Its numbers, its strings, and its arrays of three ints.
    pub values: Compound,
    pub children: Vec<(String, Outline)>,
    pub runs: Vec<(String, ElementSpan)>,
}

/// Where the elements of a list or an array lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct ElementSpan {
    /// The kind of its elements.
    pub kind: Kind,
    pub len: u64,
    pub offset: u64,
}

impl Outline {
    pub(super) fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().rfind(|(name, _)| name == key).map(|(_, child)| child)
    }

    pub(super) fn run(&self, key: &str) -> Option<ElementSpan> {
        self.runs.iter().rfind(|(name, _)| name == key).map(|(_, run)| *run)
    }

    /// An array that must be there.
    pub(super) fn array(&self, key: &str, kind: Kind) -> FormatResult<ElementSpan> {
        needed(self.run(key).filter(|run| run.kind == kind), key)
    }

    /// The numbers under three keys.
    pub(super) fn triple(&self, keys: [&str; 3]) -> Option<BlockPos> {
        let [x, y, z] = keys.map(|key| self.values.int(key)?.try_into().ok());
        Some(BlockPos::new(x?, y?, z?))
    }

    /// `Width`, `Height` and `Length`, which are unsigned shorts.
    pub(super) fn size(&self) -> FormatResult<BlockPos> {
        let size = needed(self.triple(["Width", "Height", "Length"]), "Width, Height and Length")?;
        let is_short = matches!(self.values.get("Width"), Some(Value::Short(_)));
        Ok(size.to_array().map(|it| if is_short { it & 0xffff } else { it }).into())
    }
}

/// Three ints, in a list or an array.
pub(super) fn block_pos(value: Option<&Value>) -> Option<BlockPos> {
    let ints = match value? {
        Value::IntArray(ints) => ints.clone(),
        list => {
            list.as_list()?.iter().map(|it| it.as_int()?.try_into().ok()).collect::<Option<_>>()?
        }
    };
    <[i32; 3]>::try_from(ints).ok().map(BlockPos::from)
}
