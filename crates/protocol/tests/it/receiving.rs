//! Every packet that we read from 26.1, as `minecraft-protocol` writes it.

use crate::outside::{ask, bytes};
use crate::wire::received;
use chunkwright_geom::{BlockPos, Direction, Seed};
use chunkwright_protocol::*;
use serde_json::{Value, json};

type Case = (State, &'static str, Value, Serverbound);

#[test]
fn what_an_outside_serialiser_writes_is_read_exactly() {
    let cases = Vec::from_iter(before_play().into_iter().chain(play()));
    let requests = cases.iter().map(|(state, name, params, _)| {
        let state = format!("{state:?}").to_lowercase().replace("handshake", "handshaking");
        json!({ "do": "write", "state": state, "name": name, "params": params })
    });
    let Some(answers) = ask(requests) else { return };
    for ((state, name, _, expected), answer) in cases.into_iter().zip(answers) {
        let (packet, read) =
            (bytes(&answer), |packet: &[u8]| received(Version::V26_1, state, packet));
        assert_eq!(read(&packet).as_ref(), Ok(&expected), "{name}");
        if !matches!(expected, Serverbound::Ignored | Serverbound::QueryAnswer(Some(_))) {
            assert!(read(&[&packet[..], &[0]].concat()).is_err(), "{name} with a byte more");
            assert!((0..packet.len()).all(|end| read(&packet[..end]).is_err()), "{name} cut short");
        }
        // A damaged packet may be taken or refused, but must be answered without a panic.
        for draw in (0..300).map(|round| Seed(1).derive(round).0 as usize) {
            let mut damaged = packet.clone();
            damaged[draw % packet.len()] = (draw >> 16) as u8;
            drop(received(Version::ALL[(draw >> 24) % 3], state, &damaged));
        }
    }
}

#[rustfmt::skip]
fn before_play() -> Vec<Case> {
    use Serverbound::*;
    let handshake = |next, intent| (State::Handshake, "set_protocol",
        json!({ "protocolVersion": 775, "serverHost": "localhost", "serverPort": 25565, "nextState": next }), Handshake { protocol: 775, intent });
    let settings = |state| (state, "settings", json!({
        "locale": "en_GB", "viewDistance": 12, "chatFlags": 0, "chatColors": true, "skinParts": 0x41, "mainHand": 0,
        "enableTextFiltering": false, "enableServerListing": true, "particleStatus": "minimal",
    }), Settings(chunkwright_protocol::Settings { view_distance: 12, skin_layers: 0x41, is_left_handed: true }));
    let packs = |version, is_known| (State::Configuration, "select_known_packs",
        json!({ "packs": [{ "namespace": "minecraft", "id": "core", "version": version }] }), KnownPacks(is_known));
    vec![
        handshake(1, Intent::Status), handshake(2, Intent::Login), handshake(3, Intent::Login),
        (State::Status, "ping_start", json!({}), StatusRequest),
        (State::Status, "ping", json!({ "time": [1, 2] }), Ping(1 << 32 | 2)),
        (State::Login, "login_start", json!({ "username": "Ada", "playerUUID": Uuid::max() }), LoginStart("Ada".into())),
        (State::Login, "encryption_begin", json!({ "sharedSecret": { "bytes": [1] }, "verifyToken": { "bytes": [2] } }), Key { secret: vec![1], token: vec![2] }),
        (State::Login, "login_plugin_response", json!({ "messageId": 0 }), QueryAnswer(None)),
        (State::Login, "login_plugin_response", json!({ "messageId": 0, "data": { "bytes": [1, 2] } }), QueryAnswer(Some(vec![1, 2]))),
        (State::Login, "login_acknowledged", json!({}), LoginAcknowledged),
        settings(State::Configuration), settings(State::Play), packs("26.1.1", true), packs("26.2", false),
        (State::Configuration, "select_known_packs", json!({ "packs": [] }), KnownPacks(false)),
        (State::Configuration, "custom_payload", json!({ "channel": "minecraft:brand", "data": { "bytes": [0] } }), Ignored),
        (State::Configuration, "keep_alive", json!({ "keepAliveId": [0, 3] }), KeepAlive(3)),
        (State::Configuration, "finish_configuration", json!({}), Configured),
        (State::Play, "keep_alive", json!({ "keepAliveId": [0, 3] }), KeepAlive(3)),
        (State::Play, "entity_action", json!({ "entityId": 3, "actionId": "leave_bed", "jumpBoost": 0 }), Ignored),
    ]
}

#[rustfmt::skip]
fn play() -> Vec<Case> {
    let (pos, location) = (BlockPos::new(-30_000_000, -2032, 29_999_999), json!({ "x": -30_000_000, "y": -2032, "z": 29_999_999 }));
    let (position, look) = (Some([1.5, -2.0, 3.0]), Look { yaw: 400.0, pitch: -45.0 });
    let moved = json!({ "x": 1.5, "y": -2, "z": 3, "yaw": 400, "pitch": -45, "flags": { "onGround": true } });
    let (signature, seen) = (json!({ "bytes": vec![7; 256] }), json!({ "bytes": [0, 0, 0] }));
    let hashed = json!({ "itemId": 1, "itemCount": 2, "components": [{ "type": "damage", "hash": -1 }], "removeComponents": [{ "type": "lore" }] });
    let worn = json!({
        "itemCount": 2, "itemId": 1, "addedComponentCount": 1, "removedComponentCount": 0,
        "components": [{ "type": "damage", "data": { "bytes": [5] } }], "removeComponents": [],
    });
    let cases = [
        ("teleport_confirm", json!({ "teleportId": 300 }), Play::Teleported(300)),
        ("position", moved.clone(), Play::Move { position, look: None, on_ground: true }),
        ("position_look", moved.clone(), Play::Move { position, look: Some(look), on_ground: true }),
        ("look", moved, Play::Move { position: None, look: Some(look), on_ground: true }),
        ("flying", json!({ "flags": { "hasHorizontalCollision": true } }), Play::Move { position: None, look: None, on_ground: false }),
        ("player_input", json!({ "inputs": { "shift": true } }), Play::Sneaking(true)),
        ("player_input", json!({ "inputs": { "jump": true, "sprint": true } }), Play::Sneaking(false)),
        ("entity_action", json!({ "entityId": 3, "actionId": "start_sprinting", "jumpBoost": 0 }), Play::Sprinting(true)),
        ("entity_action", json!({ "entityId": 3, "actionId": "stop_sprinting", "jumpBoost": 0 }), Play::Sprinting(false)),
        ("entity_action", json!({ "entityId": 3, "actionId": "start_fall_flying", "jumpBoost": 0 }), Play::StartGliding),
        ("abilities", json!({ "flags": 2 }), Play::Flying(true)),
        ("chunk_batch_received", json!({ "chunksPerTick": 1e9 }), Play::ChunksReceived(64.0)),
        ("chat_message", json!({
            "message": "§4é\n!", "timestamp": [0, 1], "salt": [0, 2], "signature": signature, "offset": 1, "acknowledged": seen, "checksum": 1,
        }), Play::Chat("4é!".into())),
        ("chat_command", json!({ "command": "/set stone" }), Play::Command("/set stone".into())),
        ("chat_command_signed", json!({
            "command": "say hi", "timestamp": [0, 1], "salt": [0, 2], "argumentSignatures": [{ "argumentName": "message", "signature": signature }],
            "messageCount": 0, "acknowledged": seen, "checksum": 1,
        }), Play::Command("say hi".into())),
        ("tab_complete", json!({ "transactionId": 4, "text": "//set st" }), Play::Suggest { id: 4, text: "//set st".into() }),
        ("change_gamemode", json!({ "mode": "adventure" }), Play::ChangeGameMode(GameMode::Adventure)),
        ("block_dig", json!({ "status": 2, "location": location, "face": 4, "sequence": 6 }),
            Play::Action { action: Action::FinishDigging, pos, face: Direction::West, sequence: 6 }),
        ("block_place", json!({
            "hand": "off_hand", "location": location, "direction": 1, "cursorX": 0.25, "cursorY": 1, "cursorZ": 0.5, "insideBlock": false,
            "worldBorderHit": false, "sequence": 7,
        }), Play::UseOn(UseOn { hand: Hand::Off, pos, face: Direction::Up, cursor: [0.25, 1.0, 0.5], sequence: 7 })),
        ("use_item", json!({ "hand": "main_hand", "sequence": 8, "rotation": { "x": 400, "y": -45 } }), Play::Use { hand: Hand::Main, look, sequence: 8 }),
        ("arm_animation", json!({ "hand": 1 }), Play::Swing(Hand::Off)),
        ("pick_item_from_block", json!({ "position": location, "includeData": true }), Play::Pick(pos)),
        ("attack", json!({ "entityId": 3 }), Play::Attack(3)),
        ("pick_item_from_entity", json!({ "entityId": 3, "includeData": false }), Play::PickEntity(3)),
        ("use_entity", json!({ "target": 3, "hand": "off_hand", "location": { "x": 0, "y": 5, "z": -5 }, "sneaking": true }),
            Play::Interact { entity: 3, hand: Hand::Off, point: [0.0, 5.0, -5.0], is_sneaking: true }),
        ("edit_book", json!({ "hand": 40, "pages": ["a\nb", ""], "title": "c" }),
            Play::Book { slot: 40, pages: vec!["a\nb".into(), String::new()], title: Some("c".into()) }),
        ("enchant_item", json!({ "windowId": 3, "enchantment": 104 }), Play::Button { window: 3, button: 104 }),
        ("held_item_slot", json!({ "slotId": 8 }), Play::Hold(8)),
        ("set_creative_slot", json!({ "slot": -1, "item": { "itemCount": 0 } }), Play::CreativeSlot { slot: -1, item: None }),
        ("set_creative_slot", json!({ "slot": 36, "item": worn }), Play::CreativeSlot { slot: 36, item: Some(Item::new("stone", 2).with("damage", 5)) }),
        ("window_click", json!({
            "windowId": 3, "stateId": 0, "slot": -999, "mouseButton": 4, "mode": 5, "changedSlots": [{ "location": 1, "item": hashed }, { "location": 2 }],
            "cursorItem": hashed,
        }), Play::Click(Click { window: 3, slot: -999, button: 4, kind: ClickKind::Drag })),
        ("close_window", json!({ "windowId": 3 }), Play::Close(3)),
        ("update_sign", json!({ "location": location, "isFrontText": true, "text1": "a", "text2": "", "text3": "c", "text4": "d" }),
            Play::Sign { pos, is_front: true, lines: ["a", "", "c", "d"].map(String::from) }),
    ];
    cases.into_iter().map(|(name, params, play)| (State::Play, name, params, Serverbound::Play(play))).collect()
}
