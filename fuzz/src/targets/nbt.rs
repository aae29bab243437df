//! Any bytes, as NBT.

use anyhow::Result;
use chunkwright_nbt::{Kind, Reader};

use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("nbt", run, || seeds::trees(seeds::THINGS));

fn run(input: &[u8]) -> Result<()> {
    let mut reader = Reader::new(input);
    reader.root()?;
    let (start, mut skipper) = (reader.position(), reader.clone());
    let (tree, skipped) = (reader.compound(), skipper.skip(Kind::Compound));
    assert_eq!(tree.is_ok(), skipped.is_ok());
    let tree = tree?;
    assert_eq!(reader.position(), skipper.position());
    assert_eq!(tree.to_bytes()[3..], input[start..reader.position()]);
    assert!(!tree.to_string().contains(char::is_control));
    Ok(())
}
