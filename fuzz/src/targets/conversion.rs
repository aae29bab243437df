//! Any compound, as an item, an entity and a block entity of the `DataVersion` that it names.

use anyhow::Result;
use chunkwright_blocks::{BlockKind, DataVersion};
use chunkwright_convert::{Converter, Losses, are_equivalent, legacy, sign_lines};
use chunkwright_nbt::Compound;
use chunkwright_protocol::{Item, Packets, Version};

use crate::{Target, seeds};

pub(super) const TARGET: Target =
    Target { takes_nbt: true, ..Target::new("conversion", run, || seeds::trees(seeds::THINGS)) };

fn run(input: &[u8]) -> Result<()> {
    let data = Compound::from_bytes(input)?;
    let from = DataVersion(data.int("DataVersion").unwrap_or(0) as i32);
    let block = BlockKind::named(&data.str("id").unwrap_or_default());
    let block = block.map(|kind| legacy::absorb(kind.default_state(), &data));
    sign_lines(&data, from);
    for to in [DataVersion::OLDEST, DataVersion::NEWEST] {
        let (converter, losses) = (Converter::new(from, to), &mut Losses::default());
        let results = [
            converter.item(data.clone(), losses),
            converter.entity(data.clone(), losses),
            block.and_then(|block| converter.block_entity(block, data.clone(), losses)),
        ];
        for result in results.iter().flatten() {
            are_equivalent(result, &data);
            Compound::from_bytes(&result.to_bytes()).expect("a chunk can hold it");
        }
    }
    Packets::new(Version::NEWEST, None).window_slot(0, 0, Item::from_nbt(&data).as_ref());
    Ok(())
}
