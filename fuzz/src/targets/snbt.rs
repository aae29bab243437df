//! Any text, as SNBT.

use anyhow::Result;
use chunkwright_nbt::{Compound, compound, snbt};

use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("snbt", run, || {
    let odd = r#"[1e3f,-.5,true,"\u00e9\x41\n",'\'',[B;1b],[L;-1L],{"":[]},0x1F,1_000,]"#;
    seeds::paragraphs(seeds::THINGS).chain([odd]).map(Vec::from).collect()
});

fn run(input: &[u8]) -> Result<()> {
    let text = &*String::from_utf8_lossy(input);
    let value = snbt::parse(text).inspect_err(|it| assert!(text.is_char_boundary(it.offset)))?;
    assert_eq!(snbt::parse(&value.to_string()).as_ref(), Ok(&value));
    // A mixed list is stored wrapped, so it is the bytes that must agree and not the trees.
    let bytes = compound! { "value" => value }.to_bytes();
    assert_eq!(Compound::from_bytes(&bytes).expect("we wrote it").to_bytes(), bytes);
    Ok(())
}
