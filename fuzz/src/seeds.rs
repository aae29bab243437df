//! What the targets make their first inputs from.

use std::io::Read;
use std::path::{Path, PathBuf};

use chunkwright_nbt::{Compound, Value};
use chunkwright_testkit::files;
use flate2::read::GzDecoder;

/// A larger seed would slow the fuzzer down more than it helps.
const LARGEST: usize = 16 << 10;

/// Items, entities and block entities of all ages, each beside its `DataVersion`.
pub(crate) const THINGS: &str = include_str!("../seeds/things.snbt");

/// Each paragraph of a text.
pub(crate) fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n\n")
}

pub(crate) fn compound(snbt: &str) -> Compound {
    match snbt.parse() {
        Ok(Value::Compound(compound)) => compound,
        other => panic!("{snbt} is {other:?}"),
    }
}

/// Each paragraph of SNBT as NBT.
pub(crate) fn trees(text: &str) -> Vec<Vec<u8>> {
    paragraphs(text).map(|snbt| compound(snbt).to_bytes()).collect()
}

/// The small files in a folder, inflated if they are under gzip.
pub(crate) fn small_files(folder: &Path) -> Vec<Vec<u8>> {
    let plain = |bytes: Vec<u8>| {
        let mut inflated = Vec::new();
        let result = GzDecoder::new(&*bytes).take(LARGEST as u64).read_to_end(&mut inflated);
        if result.is_ok() { inflated } else { bytes }
    };
    files(folder).into_values().map(plain).filter(|bytes| bytes.len() < LARGEST).collect()
}

/// A file or folder of the repository.
pub(crate) fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The bytes of a file of the repository.
pub(crate) fn read(path: &str) -> Vec<u8> {
    std::fs::read(own(path)).expect("the repository has it")
}
