//! What a block entity keeps when its block becomes another type, within one version.

use crate::losses::{Loss, Losses};
use crate::tree;
use chunkwright_blocks::{BlockState, Release, bare};
use chunkwright_nbt::{Compound, List, Text, Value};

/// Tags that a block entity of any type can hold: the game's, Paper's and the mod loaders'.
const COMMON_TAGS: &str = "components PublicBukkitValues ForgeCaps ForgeData NeoForgeData";
/// Tags that hold its position or a timer. Dropping them is not counted as a loss.
const BOOKKEEPING: &str = "id x y z Delay Levels last_interacted_slot crafting_ticks_remaining";

const CONTAINER: &str = "CustomName Lock lock LootTable LootTableSeed";
const FURNACE: &str = "CustomName Lock lock RecipesUsed BurnTime CookTime CookTimeTotal \
    lit_time_remaining lit_total_time cooking_time_spent cooking_total_time speed_multiplier";
const SIGN: &str = "front_text back_text is_waxed allow_op_features Text1 Text2 Text3 Text4 \
    Color GlowingText";

/// How many stacks of any item a type of block entity has room for, and which tags it can take
/// over from another type. Campfires and chiseled bookshelves take only certain items, one by one.
fn capacity(id: &str) -> (usize, &'static str) {
    match bare(id) {
        "barrel" | "chest" | "shulker_box" | "trapped_chest" => (27, CONTAINER),
        "crafter" | "dispenser" | "dropper" => (9, CONTAINER),
        "hopper" => (5, CONTAINER),
        "brewing_stand" => (5, "CustomName Lock lock"),
        "blast_furnace" | "furnace" | "smoker" => (3, FURNACE),
        "shelf" => (3, ""),
        "beacon" => (0, "CustomName Lock lock"),
        "banner" | "command_block" | "enchanting_table" => (0, "CustomName"),
        "brushable_block" | "decorated_pot" | "suspicious_sand" => {
            (0, "item LootTable LootTableSeed")
        }
        "calibrated_sculk_sensor" | "sculk_sensor" => (0, "last_vibration_frequency listener"),
        "hanging_sign" | "sign" => (0, SIGN),
        "sculk_shrieker" => (0, "listener"),
        _ => (0, ""),
    }
}

/// The part of a block entity that the block `new` can hold, or `None` if it has no block entity.
/// The rest is counted in `losses`.
pub fn retype_block_entity(
    data: &Compound,
    new: BlockState,
    release: &Release,
    losses: &mut Losses,
) -> Option<Compound> {
    if !new.kind().is_vanilla() {
        losses.add(Loss::Unverified, new.kind().name());
        return Some(data.clone());
    }
    let id = release.block_entity(new);
    if id.is_some_and(|id| bare(id) == tree::id(data)) {
        return Some(data.clone());
    }
    let (slots, held) = id.map(capacity).unwrap_or_default();
    let is_among = |keys: &str, key: &Text| keys.split(' ').any(|it| *key == it);
    let (mut kept, mut lost) = (Compound::new(), Vec::new());
    for (key, value) in data.iter() {
        if let (b"Items", Value::List(stacks)) = (key.as_bytes(), value) {
            let stacks = fit_stacks(stacks, slots, losses);
            if slots > 0 {
                kept.insert("Items", stacks);
            }
        } else if is_among(held, key) || id.is_some() && is_among(COMMON_TAGS, key) {
            kept.insert(key.clone(), value.clone());
        } else if !is_among(BOOKKEEPING, key) && !is_blank_tag(key, value) {
            lost.push(key.to_str());
        }
    }
    if !lost.is_empty() {
        losses.add_named(Loss::NotHeld, lost);
    }
    id.map(|_| kept)
}

/// The stacks for a container of this many slots. A stack whose slot does not exist moves to a free
/// one.
fn fit_stacks(stacks: &List, slots: usize, losses: &mut Losses) -> List {
    let (mut filled, mut displaced) = (vec![None; slots], Vec::new());
    for stack in stacks.compounds() {
        let slot = usize::try_from(stack.int("Slot").unwrap_or(0)).ok();
        match slot.and_then(|slot| filled.get_mut(slot)) {
            Some(free @ None) => *free = Some(stack),
            _ => displaced.push(stack),
        }
    }
    let mut displaced = displaced.into_iter();
    let fitted = filled.into_iter().zip(0_i8..).filter_map(|(stack, slot)| {
        let mut stack = stack.or_else(|| displaced.next())?.clone();
        stack.insert("Slot", slot);
        Some(stack)
    });
    let fitted = fitted.collect();
    displaced.for_each(|stack| losses.add(Loss::NoSlot, tree::id(stack)));
    fitted
}

/// Whether a tag of a block entity holds only what the game fills an empty one with: zeros, empty
/// lists and blank lines.
pub fn is_blank_tag(key: &Text, value: &Value) -> bool {
    match (key.as_bytes(), value) {
        // A hopper's timer runs on its own.
        (b"keepPacked" | b"TransferCooldown", _) => true,
        (b"color" | b"Color", Value::String(colour)) => colour.as_bytes() == b"black",
        (_, Value::String(text)) => matches!(text.as_bytes(), b"" | b"\"\"" | br#"{"text":""}"#),
        (b"messages", Value::List(lines)) => lines.iter().all(|line| is_blank_tag(key, line)),
        (_, Value::List(list)) => list.is_empty(),
        (_, Value::Compound(inner)) => inner.iter().all(|(key, value)| is_blank_tag(key, value)),
        (_, Value::IntArray(numbers)) => numbers.iter().all(|&number| number == 0),
        _ => value.as_int() == Some(0),
    }
}
