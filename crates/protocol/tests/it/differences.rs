//! The packets of 26.2 and 26.3 that differ from 26.1's, byte by byte from the protocol wiki.

use crate::wire::{block, dimensions, hex, location, received, sent};
use chunkwright_geom::{BlockPos, ChunkPos, Direction};
use chunkwright_protocol::Version::{V26_2, V26_3};
use chunkwright_protocol::*;

#[track_caller]
fn sends(version: Version, expected: &str, send: impl FnOnce(&mut Packets)) {
    assert_eq!(sent(version, send), [hex(expected)]);
}

#[track_caller]
fn reads(version: Version, packet: &str, expected: Play) {
    assert_eq!(received(version, State::Play, &hex(packet)), Ok(Serverbound::Play(expected)));
}

#[test]
fn login_ends_with_a_session_from_26_2() {
    for version in [V26_2, V26_3] {
        let expected = "02 b50ad385829d3141a2167e7d7539ba7f 'Notch 00 00*16";
        sends(version, expected, |it| it.finish_login(&Profile::offline("Notch")));
    }
}

#[test]
fn each_version_offers_its_own_pack_under_its_own_ids() {
    for (version, features, packs) in [(V26_2, "0c", "0e"), (V26_3, "0d", "0f")] {
        let hotfixes =
            String::from_iter((1..=9).map(|it| format!(" 'minecraft 'core '{version}.{it}")));
        let expected = [
            "01 'minecraft:brand 'cw".to_owned(),
            format!("{features} 01 'minecraft:vanilla"),
            format!("{packs} 0a 'minecraft 'core '{version}{hotfixes}"),
        ];
        assert_eq!(sent(version, |it| it.start_configuration("cw")), expected.map(|it| hex(&it)));
        let answer = hex(&format!("07 01 'minecraft 'core '{version}"));
        assert_eq!(
            received(version, State::Configuration, &answer),
            Ok(Serverbound::KnownPacks(true))
        );
    }
}

#[test]
fn joining_gains_the_online_mode_and_then_an_optional_previous_mode() {
    let (dimensions, mode) = (&dimensions()[..1], GameMode::Creative);
    let join =
        Join { entity: 7, dimensions, dimension: 0, mode, view_distance: 10, is_online: true };
    for (version, login, respawn, previous) in
        [(V26_2, "31", "52", "ff"), (V26_3, "32", "54", "00")]
    {
        let spawn = format!("04 'minecraft:overworld 00*8 01 {previous} 00 01 00 00 3f");
        let start = format!("{login} 00000007 00 01 'minecraft:overworld 00 0a 0a 00 01 00");
        sends(version, &format!("{start} {spawn} 01 00"), |it| it.join(&join));
        sends(version, &format!("{respawn} {spawn} 03"), |it| it.respawn(dimensions, 0, mode));
    }
}

#[test]
fn light_masks_become_bytes_in_26_3() {
    let mut sky = [Light::Unchanged; 66];
    (sky[0], sky[9], sky[65]) = (Light::Dark, Light::Full, Light::Dark);
    let send =
        |it: &mut Packets| it.light(ChunkPos::new(1, 2), ChunkLight { sky: &sky, block: &[] });
    let arrays = "01 8010 ff*2048 00";
    sends(V26_2, &format!("30 01 02 01 00*6 0200 00 02 00*7 01 00*7 02 00 {arrays}"), send);
    sends(V26_3, &format!("31 01 02 02 0002 00 09 01 00*7 02 00 {arrays}"), send);
}

#[test]
fn entities_move_along_paths_in_26_3() {
    let from = location([1.0, 2.0, 0.0], 90.0, 0.0);
    let near =
        |it: &mut Packets| it.move_entity(8, from, location([1.5, 1.0, 0.0], 90.0, 45.0), true);
    sends(V26_2, "36 08 0800 f000 0000 40 20 01", near);
    sends(V26_3, "37 08 03 01 0800 f000 0000 40 20", near);
    let far =
        |it: &mut Packets| it.move_entity(8, from, location([16.0, 2.0, 0.0], 90.0, 0.0), true);
    let (position, look) = ("4030 00*6 4000 00*6 00*8", "42b40000 00*4");
    sends(V26_2, &format!("23 08 {position} 00*24 {look} 01"), far);
    sends(V26_3, &format!("23 08 00 {position} {look} 01"), far);
}

#[test]
fn swings_have_packets_of_their_own_in_26_3() {
    sends(V26_2, "02 08 00", |it| it.swing(8, Hand::Main));
    sends(V26_3, "7b 08 01 01 06", |it| it.swing(8, Hand::Off));
    reads(V26_2, "3f 01", Play::Swing(Hand::Off));
    reads(V26_3, "2e", Play::Swing(Hand::Main));
}

#[test]
fn a_particle_comes_first_in_26_3() {
    let send = |it: &mut Packets| it.dust([2.0, 0.0, 0.0], 0xff8000, 1.0);
    let (dust, at) = ("15 00ff8000 3f800000", "40 00*23");
    sends(V26_2, &format!("2f 01 01 {at} 00*12 00*4 00000001 {dust}"), send);
    sends(V26_3, &format!("30 {dust} 01 01 {at} 00*12 00*12 01 00"), send);
}

#[test]
fn a_signs_side_comes_last_in_26_3() {
    let (pos, packed) = (BlockPos::new(18_357_644, 831, -20_882_616), "4607632c15b4833f");
    let sign =
        |is_front| Play::Sign { pos, is_front, lines: ["a", "b", "c", "d"].map(String::from) };
    reads(V26_2, &format!("3d {packed} 01 'a 'b 'c 'd"), sign(true));
    reads(V26_3, &format!("3e {packed} 'a 'b 'c 'd 01"), sign(true));
    reads(V26_3, &format!("3e {packed} 'a 'b 'c 'd 00"), sign(false));
    sends(V26_3, &format!("3d {packed} 01"), |it| it.edit_sign(pos, true));
}

#[test]
fn a_teleport_is_confirmed_with_a_position_in_26_3() {
    reads(V26_2, "00 05", Play::Teleported(5));
    reads(V26_3, "00 05 00*24 00*8", Play::Teleported(5));
    assert!(received(V26_3, State::Play, &hex("00 05")).is_err());
}

#[test]
fn actions_move_up_by_one_in_26_3() {
    let (pos, face) = (BlockPos::new(0, 0, 0), Direction::Up);
    for (version, number, action) in [
        (V26_2, "01", Action::CancelDigging),
        (V26_2, "06", Action::SwapHands),
        (V26_3, "00", Action::StartDigging),
        (V26_3, "01", Action::TurnDigging),
        (V26_3, "02", Action::CancelDigging),
        (V26_3, "07", Action::SwapHands),
    ] {
        reads(
            version,
            &format!("29 {number} 00*8 01 09"),
            Play::Action { action, pos, face, sequence: 9 },
        );
    }
}

#[test]
fn ids_move_in_26_3() {
    let text = "0a 08 0004 74657874 0001 61 00";
    for (version, [event, alive, chat, held, slot]) in
        [(V26_2, ["26", "2c", "79", "35", "38"]), (V26_3, ["27", "2d", "7c", "36", "39"])]
    {
        sends(version, &format!("{event} 0d 00*4"), Packets::await_chunks);
        sends(version, &format!("{alive} 00*7 09"), |it| it.keep_alive(State::Play, 9));
        sends(version, &format!("{chat} {text} 00"), |it| it.chat(&"a".into()));
        sends(version, "08 00*8 01", |it| it.block(BlockPos::new(0, 0, 0), block("stone")));
        reads(version, &format!("{held} 0003"), Play::Hold(3));
        let item = Some(Item::new("stone", 1));
        reads(version, &format!("{slot} 0024 01 01 00 00"), Play::CreativeSlot { slot: 36, item });
    }
}
