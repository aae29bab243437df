//! Stacks, between their saved form and a client's.

use crate::wire::{Bytes, block, hex, prefixed, received, sent, snbt, var};
use chunkwright_blocks::{BlockKind, DataVersion};
use chunkwright_nbt::Value;
use chunkwright_protocol::*;
use serde_json::json;

const V: Version = Version::V26_1;

/// Each component that is translated: its saved form, and what `minecraft-protocol` should read.
#[rustfmt::skip]
pub(crate) fn components() -> Vec<(&'static str, Value, serde_json::Value)> {
    let levels = json!({ "enchantments": [{ "id": 1, "level": 3 }] });
    let cases = [
        ("custom_data", "{a:1}", json!({ "a": 1 })),
        ("damage", "300", json!(300)),
        ("repair_cost", "3", json!(3)),
        ("map_id", "4", json!(4)),
        ("unbreakable", "{}", json!(null)),
        ("custom_name", "{text:a,color:'#ff0000'}", json!({ "text": "a", "color": "#ff0000" })),
        ("item_name", "{translate:a,with:[{text:b}]}", json!({ "translate": "a", "with": [{ "text": "b" }] })),
        ("lore", "[{text:a,bold:1b}]", json!([{ "text": "a", "bold": 1 }])),
        ("enchantments", "{'minecraft:bane_of_arthropods':3}", levels.clone()),
        ("stored_enchantments", "{'minecraft:bane_of_arthropods':3}", levels),
        ("enchantment_glint_override", "1b", json!(true)),
        ("dyed_color", "255", json!(255)),
        ("potion_contents", "{potion:'minecraft:mundane',custom_color:7}", json!({ "potionId": 1, "customColor": 7, "customEffects": [] })),
        ("trim", "{material:'minecraft:copper',pattern:'minecraft:dune'}", json!({ "material": { "materialId": 1 }, "pattern": { "patternId": 2 } })),
        ("banner_patterns", "[{pattern:'minecraft:border',color:red}]", json!({ "layers": [{ "pattern": { "patternId": 1 }, "colorId": 14 }] })),
        ("base_color", "light_gray", json!("light_gray")),
        ("block_state", "{level:'7'}", json!({ "properties": [{ "name": "level", "value": "7" }] })),
        ("profile", "{name:Ada,id:[I;-1,-1,-1,-1],properties:[{name:textures,value:skin}]}",
            json!({ "type": "partial", "name": "Ada", "uuid": Uuid::max(), "properties": [{ "name": "textures", "value": "skin" }] })),
        ("painting/variant", "'minecraft:aztec'", json!({ "variantId": 1 })),
        ("fireworks", "{flight_duration:2,explosions:[{shape:star,colors:[5],fade_colors:[],has_trail:1b,has_twinkle:0b}]}",
            json!({ "flightDuration": 2, "explosions": [{ "shape": "star", "colors": [5], "hasTrail": true, "hasTwinkle": false }] })),
        ("writable_book_content", "{pages:[{raw:a}]}", json!({ "pages": [{ "content": "a" }] })),
        ("written_book_content", "{title:{raw:t},author:Ada,generation:1,pages:[{raw:{text:a}}],resolved:1b}",
            json!({ "rawTitle": "t", "author": "Ada", "generation": 1, "pages": [{ "content": { "text": "a" } }], "resolved": true })),
    ];
    cases.into_iter().map(|(name, saved, read)| (name, saved.parse().unwrap(), read)).collect()
}

fn slot(item: &Item) -> Vec<u8> {
    sent(V, |it| it.window_slot(0, 0, Some(item))).remove(0).split_off(5)
}

fn made(slot: &[u8]) -> Item {
    match received(V, State::Play, &[&hex("38 0024"), slot].concat()) {
        Ok(Serverbound::Play(Play::CreativeSlot { item: Some(item), .. })) => item,
        other => panic!("{other:?}"),
    }
}

/// What a creative client sends when it moves a stack of which it was told one component.
fn moved(item: &Item) -> Item {
    let slot = slot(item);
    let bytes = &mut Bytes(&slot);
    let head = [(); 5].map(|()| bytes.var());
    assert_eq!(head[2..4], [1, 0]);
    made(&[head.map(var).concat(), prefixed(bytes.0)].concat())
}

#[test]
fn each_translated_component_comes_back_as_it_was_saved() {
    for (name, saved, _) in components() {
        let item = Item::new("stone", 3).with(name, saved);
        assert_eq!(moved(&item), item);
    }
}

#[test]
fn what_a_client_cannot_see_survives_a_move() {
    for saved in [
        "{id:'minecraft:shulker_box',count:1,components:{'minecraft:container':[{slot:0,item:{id:tnt}}]}}",
        "{id:'minecraft:stone',count:9,tag:{Damage:3}}",
        "{id:'minecraft:grass',count:9}",
        "{id:'minecraft:stone',count:255,tag:{Damage:3}}",
        "{id:'minecraft:stone',count:1,components:{'minecraft:enchantments':{'pack:zap':1}}}",
        "{id:'minecraft:stone',count:1,components:{'minecraft:damage':-1}}",
    ] {
        let item = Item::from_nbt(&snbt(saved)).unwrap();
        assert_eq!(moved(&item).to_nbt(DataVersion::NEWEST), snbt(saved));
    }
}

#[test]
fn an_item_that_a_client_lacks_is_a_barrier() {
    let barrier = slot(&Item::new("barrier", 1));
    for id in ["mod:wrench", "sulfur"] {
        assert_eq!(slot(&Item::new(id, 1))[..3], barrier[..3]);
    }
}

#[test]
fn opaque_components_go_back_to_windows_alone() {
    // `max_stack_size` is added, and `lore` removed.
    let item = made(&hex("01 01 01 01 01 01 10 0b"));
    assert_eq!(slot(&item), hex("01 01 01 01 01 10 0b"));
    assert_eq!(item.to_nbt(DataVersion(3700)), snbt("{id:'minecraft:stone',Count:1b}"));
    let worn = sent(V, |it| it.equipment(1, &[(EquipmentSlot::Head, Some(&item))]));
    assert_eq!(worn, [hex("66 01 05 01 01 00 00")]);
}

#[test]
fn saved_text_keeps_only_what_any_client_can_read() {
    let saved =
        "{text:a,color:mauve,bold:1,click_event:{action:x},extra:[b,{selector:'@a'},[c,d]]}";
    let expected = "{text:a,bold:1b,extra:[{text:b},{text:''},{text:c,extra:[{text:d}]}]}";
    assert_eq!(Text::from_nbt(&saved.parse().unwrap()).as_nbt(), &snbt(expected));
}

#[test]
fn items_and_blocks_lead_to_each_other() {
    for (item, placed) in
        [("redstone", Some("redstone_wire")), ("oak_sign", Some("oak_sign")), ("stick", None)]
    {
        assert_eq!(Item::new(item, 1).block(), placed.and_then(BlockKind::named));
    }
    for (name, item) in [
        ("wheat", "wheat_seeds"),
        ("redstone_wall_torch", "redstone_torch"),
        ("oak_wall_hanging_sign", "oak_hanging_sign"),
        ("cobblestone_wall", "cobblestone_wall"),
        ("kelp_plant", "kelp"),
        ("water_cauldron", "cauldron"),
        ("water", "water_bucket"),
    ] {
        assert_eq!(Item::picked(block(name).kind()), Some(Item::new(item, 1)));
    }
    let without = BlockKind::all().filter(|&kind| Item::picked(kind).is_none());
    assert_eq!(
        Vec::from_iter(without.map(|kind| &kind.name()[10..])).join(" "),
        "air moving_piston fire soul_fire nether_portal end_portal end_gateway frosted_ice void_air \
         cave_air bubble_column"
    );
    assert_eq!(
        ["stone", "egg", "bow", "mod:x"].map(|id| Item::new(id, 1).max_stack()),
        [64, 16, 1, 64]
    );
}
