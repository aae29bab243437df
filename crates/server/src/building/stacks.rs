//! Converting item stacks between a chunk of any version and a player, who holds them in the newest
//! form.
//!
//! Nothing is lost. A slot that is not changed is not written. A stack that would not convert back
//! exactly carries a copy of its saved form, and one that a chunk cannot hold whole is refused.

use crate::building::Refusal;
use chunkwright_blocks::DataVersion;
use chunkwright_convert::{Converter, Losses};
use chunkwright_nbt::{Compound, List, Value, compound};
use chunkwright_protocol::Item;

const NEWEST: DataVersion = DataVersion::NEWEST;
/// The key under which a player's stack has the version and the form that it was saved in.
const ORIGIN: &str = "chunkwright:origin";

/// The first `count` slots of a block entity.
pub(super) fn read(data: &Compound, count: usize, version: DataVersion) -> Vec<Option<Item>> {
    (0..count).map(|slot| taken(entry(data, slot)?.1, version)).collect()
}

/// Writes these slots to a block entity, and says whether any changed.
pub(super) fn write(
    data: &mut Compound,
    slots: &[Option<Item>],
    version: DataVersion,
) -> Result<bool, Refusal> {
    let old = read(data, slots.len(), version);
    for (slot, (old, new)) in old.iter().zip(slots).enumerate().filter(|(_, it)| it.0 != it.1) {
        let found = entry(data, slot);
        // Mods have stacks larger than a client can count.
        let count = found.and_then(|(_, saved)| saved.int("count").or(saved.int("Count")));
        if let Some(old) = old.as_ref().filter(|old| count.is_some_and(|it| it > old.count.into()))
        {
            return Err(Refusal::Immovable(old.id().to_owned()));
        }
        let place = found.map(|(place, _)| place);
        let mut list = data.list("Items").cloned().unwrap_or_else(List::new);
        place.map(|place| list.remove(place));
        if let Some(new) = new {
            let mut saved = stored(new, version)?;
            saved.insert("Slot", slot as i8);
            let place = place.unwrap_or(list.len());
            list.insert(place, saved.into());
        }
        data.insert("Items", list);
    }
    Ok(old != slots)
}

/// The entry that the game takes for a slot, and its place in the list.
fn entry(data: &Compound, slot: usize) -> Option<(usize, &Compound)> {
    let entries = data.list("Items")?.iter().enumerate().rev();
    let mut entries = entries.filter_map(|(place, it)| Some((place, Value::as_compound(it)?)));
    entries.find(|(_, saved)| saved.int("Slot").unwrap_or(0) == slot as i64)
}

/// A saved stack, as a player holds it.
pub(super) fn taken(saved: &Compound, version: DataVersion) -> Option<Item> {
    let mut original = Item::from_nbt(saved)?;
    // Converted with a count of 1, so that stacks which differ only in their counts still merge.
    let count = std::mem::replace(&mut original.count, 1);
    let one = original.to_nbt(version);
    let converted = Converter::new(version, NEWEST).item(one.clone(), &mut Losses::default());
    let converted = converted.as_ref().and_then(Item::from_nbt);
    let mut item = converted.unwrap_or_else(|| Item::new(original.id(), 1));
    if stored(&item, version).ok().as_ref() != Some(&one) {
        let mut marked = item.to_nbt(NEWEST);
        marked.insert(ORIGIN, compound! { "version" => version.0, "stack" => one });
        item = Item::from_nbt(&marked)?;
    }
    item.count = count;
    Some(item)
}

/// A player's stack, as a chunk of this version saves it.
pub(super) fn stored(item: &Item, version: DataVersion) -> Result<Compound, Refusal> {
    let saved = item.to_nbt(NEWEST);
    if Item::from_nbt(&saved).as_ref() != Some(item) {
        return Err(Refusal::Immovable(item.id().to_owned()));
    }
    let origin = saved.compound(ORIGIN).and_then(|origin| {
        let mut original = Item::from_nbt(origin.compound("stack")?)?;
        original.count = item.count;
        let from = DataVersion(origin.int("version")?.try_into().ok()?);
        Some((from, original.to_nbt(from)))
    });
    let ((from, saved), mut losses) = (origin.unwrap_or((NEWEST, saved)), Losses::default());
    match Converter::new(from, version).item(saved, &mut losses) {
        Some(saved) if losses.is_empty() => Ok(saved),
        Some(_) => Err(Refusal::unsupported_data(version, item)),
        None => Err(Refusal::Unsupported { version, what: item.id().to_owned() }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chest(items: &str) -> Compound {
        let chest: Value = format!("{{Lock:key,Items:[{items}]}}").parse().unwrap();
        chest.as_compound().unwrap().clone()
    }

    #[test]
    fn a_moved_stack_is_saved_as_it_was() {
        let cases = [
            ("1.14", r#"id:"minecraft:grass",Count:3b"#),
            (
                "1.14",
                r#"id:"minecraft:bow",Count:1b,tag:{Odd:[1,2],HideFlags:127,display:{Name:'{"text":"x"}'}}"#,
            ),
            ("1.16.5", r#"id:"minecraft:not_known",Count:1b"#),
            ("1.20.1", r#"id:"mod:wand",Count:2b,ForgeCaps:{mana:7},tag:{Damage:0}"#),
            ("1.21.1", r#"id:"minecraft:stick",count:9,components:{"mod:charge":1b}"#),
            (
                "26.3",
                r#"id:"minecraft:shulker_box",count:1,components:{"minecraft:container":[{slot:0,item:{id:"mod:gem"}}]}"#,
            ),
        ];
        let strange = r#"{Slot:99b,id:"minecraft:dirt",Count:1b}"#;
        for (release, stack) in cases {
            let (version, mut data) =
                (release.parse().unwrap(), chest(&format!("{strange},{{Slot:0b,{stack}}}")));
            let mut slots = read(&data, 27, version);
            assert!(!write(&mut data, &slots, version).unwrap());
            slots.swap(0, 5);
            assert!(write(&mut data, &slots, version).unwrap());
            assert_eq!(data, chest(&format!("{strange},{{Slot:5b,{stack}}}")));
        }
    }

    #[test]
    fn stacks_are_converted_for_the_chunk_or_refused() {
        let (old, mut data) = ("1.16.5".parse().unwrap(), chest(""));
        let grass = [Some(Item::new("short_grass", 2))];
        write(&mut data, &grass, old).unwrap();
        assert_eq!(data, chest(r#"{Slot:0b,id:"minecraft:grass",Count:2b}"#));
        assert_eq!(read(&data, 1, old), grass);

        let glider = Item::new("stick", 1).with("glider", Compound::new());
        for item in [Item::new("mace", 1), glider] {
            assert!(matches!(
                write(&mut data, &[Some(item)], old),
                Err(Refusal::Unsupported { .. })
            ));
        }
        let mut heap = chest(r#"{Slot:0b,id:"minecraft:dirt",count:1000}"#);
        assert!(matches!(write(&mut heap, &[None], NEWEST), Err(Refusal::Immovable(_))));
    }
}
