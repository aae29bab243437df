//! The saved entities, as clients are shown them.

use std::collections::BTreeSet;
use std::time::Instant;

use chunkwright_testkit::wire::{Client, PATIENCE, RELEASES};
use serde_json::{Value, json};

use super::harness::{Bots, Server, wait_for};
use crate::support::World;

/// Entities with each field that the server shows.
const DETAILED: [(&str, &str); 15] = [
    ("sheep", "{Color:14b,Sheared:1b,Age:-1,CustomName:\"Dolly\",CustomNameVisible:1b,Glowing:1b}"),
    (
        "villager",
        "{VillagerData:{type:\"minecraft:desert\",profession:\"minecraft:mason\",level:2}}",
    ),
    ("zombie_villager", "{IsBaby:1b,equipment:{head:{id:\"minecraft:iron_helmet\"}}}"),
    ("piglin", "{IsBaby:1b}"),
    ("cat", "{variant:\"minecraft:jellie\"}"),
    ("wolf", "{variant:\"minecraft:snowy\"}"),
    ("cow", "{variant:\"minecraft:warm\"}"),
    ("pig", "{variant:\"minecraft:cold\"}"),
    ("chicken", "{variant:\"minecraft:cold\"}"),
    ("frog", "{variant:\"minecraft:warm\"}"),
    ("slime", "{Size:3}"),
    ("item", "{Item:{id:\"minecraft:apple\",count:3}}"),
    (
        "block_display",
        "{block_state:{Name:\"minecraft:oak_stairs\"},billboard:\"center\",brightness:{sky:15,block:3},transformation:{translation:[0f,1f,0f],scale:[2f,2f,2f],left_rotation:[0f,0f,0f,1f],right_rotation:[0f,0f,0f,1f]}}",
    ),
    ("item_display", "{item:{id:\"minecraft:clock\"},item_display:\"gui\"}"),
    (
        "text_display",
        "{text:\"Welcome\",line_width:80,background:0,see_through:1b,alignment:\"left\"}",
    ),
];

fn world_with(entities: impl Iterator<Item = (String, &'static str)>) -> World {
    let (world, lines) = (
        World::new(&["--terrain", "flat", "--radius", "1", "--game-version", "26.1"]),
        entities.map(|(kind, data)| format!("/summon {kind} 3,-60,3 {data}")),
    );
    world.edit(&Vec::from_iter(Vec::from_iter(lines).iter().map(|it| it.trim())));
    world
}

#[test]
fn every_type_of_entity_is_shown_in_every_version() {
    let mut kinds = RELEASES[0].names("entity_type");
    kinds.retain(|kind| {
        ![
            "player",
            "fishing_bobber",
            "marker",
            "lightning_bolt",
            "interaction",
            "area_effect_cloud",
        ]
        .contains(kind)
    });
    let plain = kinds
        .iter()
        .map(|kind| (kind.to_string(), "{Variant:1,RabbitType:2,Color:3b,Type:\"snow\"}"));
    let world = world_with(plain.chain(DETAILED.map(|(kind, data)| (kind.into(), data))));
    let server = Server::offline(&world, &[]);
    for (release, name) in RELEASES.into_iter().zip(["Ann", "Bob", "Cy"]) {
        let (mut client, names) =
            (Client::hello(server.address, release, name).unwrap(), release.names("entity_type"));
        let mut missing = BTreeSet::from_iter(kinds.iter().copied());
        let start = Instant::now();
        while !missing.is_empty() {
            assert!(start.elapsed() < PATIENCE, "{missing:?} are not shown");
            let Some(packet) = client.play().ok().filter(|it| it.name == "add_entity") else {
                continue;
            };
            // The entity's id and its UUID come before its type.
            let fields = packet.fields();
            let kind = &fields[fields.iter().position(|&byte| byte < 128).unwrap() + 17..];
            missing.remove(
                names[usize::from(kind[0] & 127)
                    + if kind[0] < 128 { 0 } else { usize::from(kind[1]) << 7 }],
            );
        }
    }
}

#[test]
fn mobs_and_displays_keep_their_looks_and_follow_edits() {
    let Some(bots) = Bots::start() else { return };
    let world = world_with(DETAILED.into_iter().map(|(kind, data)| (kind.into(), data)));
    let mut server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    let mut value_of = |kind: &str, index: u8| {
        let id = ann.meets(kind);
        let metadata = ann.gets("entity_metadata", |it| it["entityId"] == id)["metadata"].take();
        metadata
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["key"] == index)
            .map_or(Value::Null, |it| it["value"].clone())
    };
    assert_eq!(value_of("sheep", 18), 14 | 16);
    assert_eq!(value_of("slime", 16), 4);
    assert_eq!(value_of("block_display", 12), json!({"x": 2, "y": 2, "z": 2}));
    assert!(value_of("text_display", 23).to_string().contains("Welcome"));

    server.type_line("//sel world");
    server.run("/remove @e", "15 entities");
    wait_for(|| {
        let gone = ann
            .packets("entity_destroy")
            .iter()
            .map(|it| it["entityIds"].as_array().unwrap().len())
            .sum::<usize>();
        (gone == DETAILED.len()).then_some(()).ok_or(format!("{gone} are gone"))
    });
}
