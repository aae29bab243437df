//! Any bytes, as a CSV file of chunks.

use anyhow::Result;
use chunkwright_upkeep::query::ChunkList;

use crate::Target;

pub(super) const TARGET: Target = Target::new("chunk_list", run, || {
    let saved =
        "\u{feff}sep=,\r\nrx,rz,cx,cz\r\ninverted,,,\r\n\"-1\",0.0,\u{2212}3,5\r\n,,,\r\n2,2,,\r\n";
    ["0;-2;3;-36\n1;1\n", saved].map(Vec::from).into()
});

fn run(input: &[u8]) -> Result<()> {
    let ChunkList { listed, .. } = ChunkList::read(input)?;
    let again = ChunkList::read(ChunkList::text_of(&listed).as_bytes()).expect("we wrote it");
    assert_eq!(again, ChunkList { listed, is_inverted: false });
    Ok(())
}
