//! What passes between an item and its block, when it is placed or picked.

use super::context::Blocks;
use super::{Refusal, rules};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, List, Value};
use chunkwright_protocol::Item;

/// The components of an item that its block keeps, each with its key in the block entity.
const KEPT: [(&str, &str); 3] =
    [("banner_patterns", "patterns"), ("profile", "profile"), ("custom_name", "CustomName")];

/// The block with the properties that the item states, as a light block's item does.
pub(super) fn as_stated(state: BlockState, item: &Item) -> BlockState {
    let stated = item.component("block_state").and_then(Value::as_compound);
    stated.into_iter().flat_map(Compound::iter).fold(state, |state, (key, value)| {
        rules::with(state, [(&*key.to_str(), &*value.as_str().unwrap_or_default())])
    })
}

/// The block entity that an item gives its block: a banner's patterns, a shulker box's contents.
pub(super) fn kept(
    item: &Item,
    state: BlockState,
    version: DataVersion,
) -> Result<Option<Compound>, Refusal> {
    let values = KEPT.iter().filter_map(|&(name, key)| Some((key, item.component(name)?.clone())));
    let mut data = Compound::from_iter(values);
    if let Some(slots) = item.component("container").and_then(Value::as_list) {
        let stacks = slots.compounds().filter_map(|slot| {
            let mut stack = slot.compound("item")?.clone();
            stack.insert("Slot", i8::try_from(slot.int("slot")?).ok()?);
            Some(stack)
        });
        data.insert("Items", List::from_iter(stacks));
    }
    if data.is_empty() || version.release().block_entity(state).is_none() {
        return Ok(None);
    }
    let mut losses = Losses::default();
    let data = Converter::new(DataVersion::NEWEST, version).block_entity(state, data, &mut losses);
    if losses.is_empty() { Ok(data) } else { Err(Refusal::unsupported_data(version, item)) }
}

pub(super) fn picked(blocks: &Blocks<'_>, pos: BlockPos) -> Option<Item> {
    let state = blocks.get(pos)?;
    let converter = Converter::new(blocks.version(pos)?, DataVersion::NEWEST);
    let data = converter.block_entity(state, blocks.data(pos), &mut Losses::default());
    let values = KEPT.iter().filter_map(|&(name, key)| Some((name, data.as_ref()?.get(key)?)));
    Some(values.fold(Item::picked(state.kind())?, |item, (name, it)| item.with(name, it.clone())))
}

/// The name of one of the game's items without its namespace. A mod's has none.
pub(super) fn bare(item: &Item) -> &str {
    item.id().strip_prefix("minecraft:").unwrap_or_default()
}

/// One of a stack.
pub(super) fn single(item: &Item) -> Item {
    let mut one = item.clone();
    one.count = 1;
    one
}
