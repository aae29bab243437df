//! An NBT path, a tree and a value, each as text. Every kind of change is made at the path.

use anyhow::{Context, Result};
use chunkwright_blocks::DataVersion;
use chunkwright_nbt::{Compound, snbt};
use chunkwright_upkeep::level::{Change, NbtPath, Owner};

use super::{SEPARATOR, parts};
use crate::Target;

pub(super) const TARGET: Target = Target::new("nbt_path", run, || {
    let tree = r#"{Items:[{Slot:0b,components:{"a:b":[1,2]}},{Slot:1b}],ints:[I;1,2],"x y":{}}"#;
    let paths = [r#"Items[{Slot:0b}].components."a:b"[-1]"#, "{ints:[I;1,2]}.ints[]", "'x y'{}.z"];
    let seed = |path: &str| [path, tree, "{n:5}"].map(str::as_bytes).join(SEPARATOR);
    paths.map(seed).into()
});

fn run(input: &[u8]) -> Result<()> {
    let [text, tree, value] = parts(input).map(String::from_utf8_lossy);
    let (path, length) = NbtPath::parse_prefix(&text)
        .inspect_err(|error| assert!(text.is_char_boundary(error.offset)))?;
    assert_eq!(NbtPath::parse_prefix(&text[..length]), Ok((path.clone(), length)));
    let tree = snbt::parse(&tree)?.as_compound().context("the tree is no compound")?.clone();
    for (key, tag) in tree.iter() {
        let (to_key, _) = NbtPath::parse_prefix(&NbtPath::to_key("", key)).expect("we wrote it");
        assert_eq!(to_key.select(&tree), std::slice::from_ref(tag));
    }

    let (value, is_selected) = (snbt::parse(&value)?, !path.select(&tree).is_empty());
    let tags = value.as_compound().cloned().unwrap_or_default();
    let changes = [
        Change::Set(value.clone()),
        Change::Merge(tags),
        Change::Insert(-1, value),
        Change::Remove,
    ];
    for change in changes {
        let Ok(new) = Owner::Block.change(&tree, DataVersion::NEWEST, &path, &change) else {
            continue;
        };
        assert!(change != Change::Remove || is_selected && new != tree);
        Compound::from_bytes(&new.to_bytes()).expect("a changed tree can be read again");
    }
    Ok(())
}
