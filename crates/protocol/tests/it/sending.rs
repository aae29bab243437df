//! Every packet that we send to 26.1, as `minecraft-protocol` reads it.

use crate::outside::{ask, mismatches};
use crate::wire::{block, dimensions, location, sent, snbt};
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, ChunkPos, SectionMask, SectionPos};
use chunkwright_protocol::*;
use serde_json::{Value, json};

const POS: BlockPos = BlockPos::new(-29_999_999, -64, 7);
const UUID: &str = "b50ad385-829d-3141-a216-7e7d7539ba7f";

/// Packets, each with the name and fields that it should be read as.
#[derive(Default)]
struct Cases {
    state: &'static str,
    requests: Vec<Value>,
    expected: Vec<Value>,
}

impl Cases {
    /// `expected` has a name and its fields for each packet that is sent.
    #[track_caller]
    fn add(&mut self, send: impl Fn(&mut Packets), expected: Value) {
        let (packets, expected) = (sent(Version::V26_1, &send), expected.as_array().unwrap());
        assert_eq!(packets.len() * 2, expected.len());
        for (bytes, pair) in packets.iter().zip(expected.chunks(2)) {
            self.requests.push(json!({ "do": "parse", "state": self.state, "bytes": bytes }));
            self.expected.push(json!({ "name": pair[0], "params": pair[1] }));
        }
        // Each name that these packets look up must be in the other versions' tables too.
        for version in [Version::V26_2, Version::V26_3] {
            assert_eq!(sent(version, &send).len(), packets.len());
        }
    }
}

#[test]
fn an_outside_parser_reads_each_packet_to_its_end_and_finds_our_values() {
    let mut cases = Cases::default();
    for add in [before_play, player, display, blocks, windows, players, decorations] {
        add(&mut cases);
        cases.state = "play";
    }
    let configuration =
        sent(Version::V26_1, |it| it.finish_configuration(false, &dimensions()).unwrap());
    let names = ["registry_data"; 28].into_iter().chain(["tags", "finish_configuration"]);
    for (bytes, name) in configuration.iter().zip(names) {
        cases.requests.push(json!({ "do": "parse", "state": "configuration", "bytes": bytes }));
        cases.expected.push(json!({ "name": name }));
    }
    let Some(answers) = ask(cases.requests) else { return };
    let pairs = answers.iter().zip(&cases.expected);
    let faults = pairs.flat_map(|(found, it)| mismatches(it["name"].as_str().unwrap(), found, it));
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn pos() -> Value {
    json!({ "x": -29_999_999, "y": -64, "z": 7 })
}

fn profile() -> Profile {
    let (name, value, signature) = ("textures".into(), "skin".into(), Some("signed".into()));
    Profile {
        properties: vec![ProfileProperty { name, value, signature }],
        ..Profile::offline("Notch")
    }
}

fn properties() -> Value {
    json!([{ "name": "textures", "value": "skin", "signature": "signed" }])
}

#[rustfmt::skip]
fn before_play(cases: &mut Cases) {
    cases.state = "status";
    let status = json!({
        "version": { "name": "26.1.x, 26.2 and 26.3", "protocol": 775 }, "players": { "max": 20, "online": 2 },
        "description": { "text": "A \"plot\"" }, "enforcesSecureChat": false,
    });
    cases.add(|it| it.status(Status { description: "A \"plot\"", online: 2, max_players: 20 }),
        json!(["server_info", { "response": status.to_string() }]));
    cases.add(|it| it.pong(1 << 32 | 5), json!(["ping", { "time": [1, 5] }]));

    cases.state = "login";
    cases.add(|it| it.disconnect(State::Login, "No"), json!(["disconnect", { "reason": r#"{"text":"No"}"# }]));
    cases.add(Packets::request_forwarding, json!(["login_plugin_request", { "channel": "velocity:player_info", "data": [1] }]));
    cases.add(|it| it.start_compression(256), json!(["compress", { "threshold": 256 }]));
    cases.add(|it| it.finish_login(&profile()), json!(["success", { "uuid": UUID, "username": "Notch", "properties": properties() }]));

    cases.state = "configuration";
    let packs = ["", ".1", ".2", ".3", ".4", ".5", ".6", ".7", ".8", ".9"]
        .map(|it| json!({ "namespace": "minecraft", "id": "core", "version": format!("26.1{it}") }));
    cases.add(|it| it.start_configuration("cw"), json!([
        "custom_payload", { "channel": "minecraft:brand", "data": b"\x02cw" },
        "feature_flags", { "features": ["minecraft:vanilla"] },
        "select_known_packs", { "packs": packs },
    ]));
    cases.add(|it| it.keep_alive(State::Configuration, 9), json!(["keep_alive", { "keepAliveId": [0, 9] }]));
    cases.add(|it| it.disconnect(State::Configuration, "No"), json!(["disconnect", { "reason": { "text": "No" } }]));
}

#[rustfmt::skip]
fn player(cases: &mut Cases) {
    let dimensions = &dimensions();
    let join = Join { entity: 7, dimensions, dimension: 0, mode: GameMode::Creative, view_distance: 10, is_online: true };
    cases.add(|it| it.join(&join), json!(["login", {
        "entityId": 7, "isHardcore": false, "worldNames": ["minecraft:overworld", "minecraft:the_nether", "pack:tall"],
        "viewDistance": 10, "simulationDistance": 10, "reducedDebugInfo": false, "enableRespawnScreen": true, "enforcesSecureChat": false,
        "worldState": {
            "dimension": 4, "name": "minecraft:overworld", "gamemode": "creative", "previousGamemode": 255, "isDebug": false,
            "isFlat": true, "death": null, "portalCooldown": 0, "seaLevel": 63,
        },
    }]));
    cases.add(|it| it.respawn(dimensions, 2, GameMode::Adventure), json!(["respawn", {
        "worldState": { "dimension": 6, "name": "pack:tall", "gamemode": "adventure", "isFlat": false }, "copyMetadata": 3,
    }]));
    cases.add(Packets::await_chunks, json!(["game_state_change", { "reason": "level_chunks_load_start" }]));
    cases.add(|it| it.game_mode(GameMode::Spectator), json!(["game_state_change", { "reason": "change_game_mode", "gameMode": 3 }]));
    cases.add(|it| it.operator(7, true), json!(["entity_status", { "entityId": 7, "entityStatus": 28 }]));
    let abilities = Abilities { may_fly: true, is_flying: false, is_creative: true, fly_speed: 0.5, walk_speed: 0.25 };
    cases.add(|it| it.abilities(abilities), json!(["abilities", { "flags": 13, "flyingSpeed": 0.5, "walkingSpeed": 0.25 }]));
    cases.add(|it| it.walk_speed(7, 0.25), json!(["entity_update_attributes", {
        "entityId": 7, "properties": [{ "key": "generic.movement_speed", "value": 0.25, "modifiers": [] }],
    }]));
    cases.add(|it| it.reach(7, GameMode::Creative), json!(["entity_update_attributes", {
        "entityId": 7, "properties": [{ "key": "player.block_interaction_range", "value": 5, "modifiers": [] }],
    }]));
    cases.add(Packets::full_health, json!(["update_health", { "health": 20, "food": 20, "foodSaturation": 5 }]));
    cases.add(|it| it.teleport(300, location([1.5, -2.0, 3.0], 90.0, -45.0)), json!(["position", {
        "teleportId": 300, "x": 1.5, "y": -2, "z": 3, "dx": 0, "dy": 0, "dz": 0, "yaw": 90, "pitch": -45, "flags": { "_value": 0 },
    }]));
    cases.add(|it| it.spawn_point("overworld", POS, Look { yaw: 1.0, pitch: 2.0 }), json!(["spawn_position", {
        "globalPos": { "dimensionName": "minecraft:overworld", "location": pos() }, "yaw": 1, "pitch": 2,
    }]));
    cases.add(|it| it.time(5, 6000, true), json!(["update_time", {
        "age": [0, 5], "clockUpdates": [{ "id": 0, "totalTicks": 6000, "partialTick": 0, "rate": 1 }],
    }]));
    cases.add(|it| it.keep_alive(State::Play, 9), json!(["keep_alive", { "keepAliveId": [0, 9] }]));
    cases.add(|it| it.disconnect(State::Play, "Bye"), json!(["kick_disconnect", { "reason": { "text": "Bye" } }]));
}

#[rustfmt::skip]
fn display(cases: &mut Cases) {
    let [a, b] = ["a", "b"].map(Text::new);
    cases.add(|it| it.chat(&Text::new("{é}").color(Color::DarkAqua).then("b")), json!(["system_chat", {
        "content": { "text": "{é}", "color": "dark_aqua", "extra": [{ "text": "b" }] }, "isActionBar": false,
    }]));
    cases.add(|it| it.action_bar(&a), json!(["action_bar", { "text": { "text": "a" } }]));
    cases.add(|it| it.title(&a, &b, [1, 2, 3]), json!([
        "set_title_time", { "fadeIn": 1, "stay": 2, "fadeOut": 3 },
        "set_title_subtitle", { "text": { "text": "b" } }, "set_title_text", { "text": { "text": "a" } },
    ]));
    cases.add(|it| it.sidebar(&a, &[b.clone(), a.clone()]), json!([
        "bundle_delimiter", null,
        "scoreboard_objective", { "name": "chunkwright", "action": 1 },
        "scoreboard_objective", { "name": "chunkwright", "action": 0, "displayText": { "text": "a" }, "type": 0, "number_format": 0 },
        "scoreboard_score", { "itemName": "15", "scoreName": "chunkwright", "value": 15, "display_name": { "text": "b" } },
        "scoreboard_score", { "itemName": "14", "value": 14, "display_name": { "text": "a" } },
        "scoreboard_display_objective", { "position": 1, "name": "chunkwright" },
        "bundle_delimiter", null,
    ]));
    cases.add(|it| it.sound("entity.allay.death", SoundSource::Players, [1.0, -2.5, 3.0], 2.0), json!(["sound_effect", {
        "sound": { "soundId": 2 }, "soundCategory": "player", "x": 8, "y": -20, "z": 24, "volume": 1, "pitch": 2,
    }]));
    cases.add(|it| it.sound("Not a sound", SoundSource::Master, [0.0; 3], 1.0), json!([]));
    cases.add(|it| it.dust([1.0, 2.0, 3.0], 0xff8000, 1.5), json!(["world_particles", {
        "longDistance": true, "alwaysShow": true, "x": 1, "y": 2, "z": 3, "offsetX": 0, "velocityOffset": 0, "amount": 1,
        "particle": { "type": "dust", "data": { "color": 0xff8000, "scale": 1.5 } },
    }]));
    let literal = |name| json!({ "flags": { "command_node_type": 1, "has_command": 1 }, "children": [0], "extraNodeData": { "name": name } });
    cases.add(|it| it.commands(&["/set", "tp"]), json!(["declare_commands", { "rootIndex": 3, "nodes": [
        { "flags": { "command_node_type": 2, "has_command": 1 }, "children": [], "extraNodeData": {
            "parser": "brigadier:string", "properties": "GREEDY_PHRASE", "suggestionType": "minecraft:ask_server",
        } },
        literal("/set"), literal("tp"), { "flags": { "command_node_type": 0 }, "children": [1, 2] },
    ] }]));
    cases.add(|it| it.suggestions(4, "//é sto", 5, &["stone"]), json!(["tab_complete", {
        "transactionId": 4, "start": 4, "length": 3, "matches": [{ "match": "stone", "tooltip": null }],
    }]));
}

#[rustfmt::skip]
fn blocks(cases: &mut Cases) {
    let (chunk, granite, chest) = (ChunkPos::new(-3, 4), block("granite"), block("chest"));
    cases.add(|it| it.chunk_centre(chunk), json!(["update_view_position", { "chunkX": -3, "chunkZ": 4 }]));
    cases.add(Packets::start_chunks, json!(["chunk_batch_start", {}]));
    cases.add(|it| it.finish_chunks(9), json!(["chunk_batch_finished", { "batchSize": 9 }]));
    cases.add(|it| it.unload_chunk(chunk), json!(["unload_chunk", { "chunkX": -3, "chunkZ": 4 }]));
    let light = ChunkLight { sky: &[Light::Dark, Light::Unchanged, Light::Full], block: &[Light::Levels(&[0x21; 2048]), Light::Dark] };
    cases.add(|it| it.light(chunk, light), json!(["update_light", {
        "chunkX": -3, "chunkZ": 4, "skyLightMask": [[0, 4]], "blockLightMask": [[0, 1]], "emptySkyLightMask": [[0, 1]],
        "emptyBlockLightMask": [[0, 2]], "skyLight": [vec![255; 2048]], "blockLight": [vec![0x21; 2048]],
    }]));
    cases.add(|it| it.block(POS, granite), json!(["block_change", { "location": pos(), "type": 2 }]));
    let changed = SectionMask::from_fn(|cell| cell == BlockPos::new(1, 2, 3).cell());
    cases.add(|it| it.section_blocks(SectionPos::new(-1, -4, 2), &Section::uniform(granite), &changed), json!([
        "multi_block_change", { "chunkCoordinates": { "x": -1, "y": -4, "z": 2 }, "records": [0x2132] },
    ]));
    cases.add(|it| it.block_entity(POS, chest, &snbt("{x:1,Items:[{id:tnt}],CustomName:box}")), json!(["tile_entity_data", {
        "location": pos(), "action": 1, "nbtData": { "CustomName": "box", "Items": null, "x": null },
    }]));
    cases.add(|it| it.block_entity(POS, granite, &snbt("{}")), json!([]));
    cases.add(|it| it.acknowledge(5), json!(["acknowledge_player_digging", { "sequenceId": 5 }]));
    cases.add(|it| it.block_broken(POS, granite), json!(["world_event", { "effectId": 2001, "location": pos(), "data": 2, "global": false }]));
    cases.add(|it| it.lid(POS, chest, true), json!(["block_action", { "location": pos(), "byte1": 1, "byte2": 1 }]));
}

#[rustfmt::skip]
fn windows(cases: &mut Cases) {
    cases.add(|it| it.open_window(3, Menu::Rows(6), &Text::translated("container.chest")), json!(["open_window", {
        "windowId": 3, "inventoryType": 5, "windowTitle": { "translate": "container.chest" },
    }]));
    let menus = [Menu::Dispenser, Menu::Hopper, Menu::ShulkerBox, Menu::Furnace, Menu::BlastFurnace, Menu::Smoker, Menu::BrewingStand];
    for (menu, id) in menus.into_iter().zip([6, 16, 20, 14, 10, 22, 11]) {
        cases.add(|it| it.open_window(3, menu, &"a".into()), json!(["open_window", { "inventoryType": id }]));
    }
    cases.add(|it| it.close_window(3), json!(["close_window", { "windowId": 3 }]));
    let button = Item::new("granite", 2).labelled("a".into(), ["b".into()]);
    cases.add(|it| it.window_content(3, &[None, Some(button.clone())], None), json!(["window_items", {
        "windowId": 3, "carriedItem": { "itemCount": 0 }, "items": [{ "itemCount": 0 }, { "itemId": 2, "itemCount": 2, "components": [
            { "type": "custom_name", "data": { "text": "a", "italic": 0 } }, { "type": "lore", "data": [{ "text": "b" }] },
        ] }],
    }]));
    for (name, saved, data) in crate::items::components() {
        let item = Item::new("stone", 1).with(name, saved);
        cases.add(|it| it.window_slot(0, 36, Some(&item)), json!(["set_slot", {
            "windowId": 0, "slot": 36, "item": { "itemId": 1, "components": [{ "type": name, "data": data }] },
        }]));
    }
    cases.add(|it| it.hold(8), json!(["held_item_slot", { "slot": 8 }]));
    cases.add(|it| it.edit_sign(POS, true), json!(["open_sign_entity", { "location": pos(), "isFrontText": true }]));
}

#[rustfmt::skip]
fn players(cases: &mut Cases) {
    let (uuid, from) = (profile().uuid, location([1.0, 2.0, 3.0], 90.0, -45.0));
    cases.add(|it| it.list_player(&profile(), GameMode::Creative), json!(["player_info", { "data": [{
        "uuid": UUID, "player": { "name": "Notch", "properties": properties() }, "gamemode": 1, "listed": 1,
    }] }]));
    cases.add(|it| it.player_mode(uuid, GameMode::Spectator), json!(["player_info", { "data": [{ "uuid": UUID, "gamemode": 3 }] }]));
    cases.add(|it| it.unlist_player(uuid), json!(["player_remove", { "players": [UUID] }]));
    cases.add(|it| it.spawn_player(8, uuid, from), json!(["spawn_entity", {
        "entityId": 8, "objectUUID": UUID, "type": 155, "x": 1, "y": 2, "z": 3, "pitch": -32, "yaw": 64, "headPitch": 64, "objectData": 0,
    }]));
    let appearance = Appearance { is_sneaking: true, is_gliding: true, is_invisible: true, skin_layers: 0x7f, ..Appearance::default() };
    cases.add(|it| it.appearance(8, appearance), json!(["entity_metadata", { "entityId": 8, "metadata": [
        { "key": 0, "type": "byte", "value": 0xa2_u8.cast_signed() },
        { "key": 15, "type": "humanoid_arm", "value": "right" }, { "key": 16, "type": "byte", "value": 0x7f },
    ] }]));
    cases.add(|it| it.pose(8, Pose::Crouching), json!(["entity_metadata", { "entityId": 8, "metadata": [{ "key": 6, "type": "pose", "value": 5 }] }]));
    let stone = Item::new("stone", 1);
    cases.add(|it| it.equipment(8, &[(EquipmentSlot::Head, Some(&stone)), (EquipmentSlot::OffHand, None)]), json!(["entity_equipment", {
        "entityId": 8, "equipments": [{ "slot": 5, "item": { "itemId": 1 } }, { "slot": 1, "item": { "itemCount": 0 } }],
    }]));
    cases.add(|it| it.move_entity(8, from, location([1.5, 1.0, 3.0], 450.0, 45.0), true), json!([
        "entity_move_look", { "entityId": 8, "dX": 2048, "dY": -4096, "dZ": 0, "yaw": 64, "pitch": 32, "onGround": true },
        "entity_head_rotation", { "entityId": 8, "headYaw": 64 },
    ]));
    cases.add(|it| it.move_entity(8, from, location([9.0, 2.0, 3.0], 90.0, 5.0), false), json!(["sync_entity_position", {
        "entityId": 8, "x": 9, "y": 2, "z": 3, "dx": 0, "yaw": 90, "pitch": 5, "onGround": false,
    }]));
    cases.add(|it| it.swing(8, Hand::Off), json!(["animation", { "entityId": 8, "animation": 3 }]));
    cases.add(|it| it.remove_entities(&[8, 300]), json!(["entity_destroy", { "entityIds": [8, 300] }]));
}

#[rustfmt::skip]
fn decorations(cases: &mut Cases) {
    let show = |saved: &'static str, is_shown| move |it: &mut Packets| assert_eq!(it.spawn_saved(9, &snbt(saved), Default::default()), is_shown);
    cases.add(show("{id:item_frame,block_pos:[I;1,2,3],Facing:4b,ItemRotation:3b,Item:{id:stone,count:1}}", true), json!([
        "spawn_entity", { "entityId": 9, "type": 73, "x": 1, "y": 2, "z": 3, "objectData": 4 },
        "entity_metadata", { "metadata": [
            { "key": 0, "value": 0 }, { "key": 9, "type": "item_stack", "value": { "itemId": 1 } }, { "key": 10, "type": "int", "value": 3 },
        ] },
    ]));
    cases.add(show("{id:painting,TileX:1,TileY:2,TileZ:3,Facing:3b,Motive:'minecraft:aztec'}", true), json!([
        "spawn_entity", { "type": 93, "x": 1, "y": 2, "z": 3, "objectData": 5 },
        "entity_metadata", { "metadata": [{ "key": 9, "type": "painting_variant", "value": { "variantId": 1 } }] },
    ]));
    let stand = "{id:armor_stand,Pos:[1.5,2.0,3.0],Rotation:[90f,0f],Small:1b,Marker:1b,Invisible:1b,CustomName:a,\
        Pose:{LeftLeg:[1f,2f,3f]},ArmorItems:[{},{},{},{id:stone,Count:1b}],equipment:{mainhand:{id:granite}}}";
    let empty = |slot| json!({ "slot": slot, "item": { "itemCount": 0 } });
    cases.add(show(stand, true), json!([
        "spawn_entity", { "type": 5, "x": 1.5, "yaw": 64 },
        "entity_metadata", { "metadata": [
            { "key": 0, "value": 0x20 }, { "key": 2, "value": { "text": "a" } }, { "key": 3, "value": false }, { "key": 4, "value": true }, { "key": 5, "value": true },
            { "key": 15, "value": 17 }, { "key": 20, "type": "rotations", "value": { "pitch": 1, "yaw": 2, "roll": 3 } },
        ] },
        "entity_equipment", { "equipments": [
            { "slot": 0, "item": { "itemId": 2 } }, empty(1), empty(2), empty(3), empty(4), { "slot": 5, "item": { "itemId": 1 } },
        ] },
    ]));
    for saved in ["{id:marker,Pos:[0d,0d,0d]}", "{id:painting,block_pos:[I;1,2,3],variant:'pack:art'}", "{id:armor_stand,Pos:[1d]}"] {
        cases.add(show(saved, false), json!([]));
    }
}
