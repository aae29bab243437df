//! Saved players, by each way of naming them.

use chunkwright_geom::BlockPos;
use chunkwright_world::folder::{DimensionId, WorldFolder};

use super::folder_of;

const ALEX: &str = "00000000-0000-0001-ffff-ffff00000002";
/// The well-known offline UUID of the name Notch.
const NOTCH: &str = "b50ad385-829d-3141-a216-7e7d7539ba7f";
const STEVE: &str = "00000000-0000-0000-0000-000000000003";
const BROKEN: &str = "00000000-0000-0000-0000-000000000000";

#[test]
fn a_servers_players_are_found_by_name_or_uuid() {
    let file = |uuid| format!("world/playerdata/{uuid}.dat");
    let dir = folder_of(&[
        ("usercache.json", &format!(r#"[{{"name":"Alex","uuid":"{ALEX}"}}]"#)),
        ("world/level.dat", "{Data:{Player:{}}}"),
        (&file(ALEX), "{Pos:[1d,0d,0d],Dimension:-1}"),
        (&file(NOTCH), "{Pos:[2d,0d,0d]}"),
        (&file(STEVE), "{Pos:[3d,0d,0d],bukkit:{lastKnownName:Steve}}"),
        (&file(BROKEN), "{Pos:[4d]}"),
    ]);
    let world = WorldFolder::find(&dir).unwrap();
    for (name, x) in [("aLEX", 1.0), ("Notch", 2.0), ("steve", 3.0), (STEVE, 3.0)] {
        assert_eq!(world.player(Some(name)).unwrap().position[0], x, "{name}");
    }
    assert_eq!(world.player(Some("Alex")).unwrap().dimension, DimensionId::nether());

    let refusal = |name| world.player(name).unwrap_err().to_string();
    let known = format!("{BROKEN}, Alex, Steve, {NOTCH}");
    assert!(refusal(None).ends_with(&format!("name one of {known}")));
    assert!(refusal(Some("Herobrine")).ends_with(&format!("which knows {known}")));
    assert!(refusal(Some(BROKEN)).contains(&format!("{BROKEN}.dat is damaged")));
}

#[test]
fn the_owner_of_a_save_needs_no_name() {
    for owner in [
        "singleplayer_uuid:[I;0,1,-1,2]",
        "Player:{UUID:[I;0,1,-1,2],Pos:[1d,0d,0d]}",
        "Player:{UUIDMost:1L,UUIDLeast:-4294967294L,Pos:[1d,0d,0d]}",
    ] {
        let stored_x = if owner.starts_with("Player") { 9 } else { 1 };
        let dir = folder_of(&[
            ("usercache.json", &format!(r#"[{{"name":"Alex","uuid":"{ALEX}"}}]"#)),
            ("saves/w/level.dat", &format!("{{Data:{{{owner}}}}}")),
            (&format!("saves/w/players/data/{ALEX}.dat"), &format!("{{Pos:[{stored_x}d,0d,0d]}}")),
            (&format!("saves/w/players/data/{STEVE}.dat"), "{Pos:[3d,0d,0d]}"),
        ]);
        let world = WorldFolder::find(dir.path().join("saves/w")).unwrap();
        for name in [None, Some("alex")] {
            assert_eq!(world.player(name).unwrap().position[0], 1.0, "{owner}");
        }
    }
}

#[test]
fn a_world_without_players_says_so() {
    let dir = folder_of(&[("region/", "")]);
    let error = WorldFolder::find(&dir).unwrap().player(None).unwrap_err();
    assert_eq!(error.to_string(), "no player has been saved in this world");
}

#[test]
fn all_players_are_listed_with_their_respawn_points_in_either_form() {
    let file = |uuid| format!("world/playerdata/{uuid}.dat");
    let dir = folder_of(&[
        ("usercache.json", &format!(r#"[{{"name":"Alex","uuid":"{ALEX}"}}]"#)),
        ("world/level.dat", "{Data:{Player:{UUID:[I;0,1,-1,2],Pos:[1d,0d,0d]}}}"),
        (&file(ALEX), "{SpawnX:9,SpawnY:9,SpawnZ:9}"),
        (&file(STEVE), "{SpawnX:1,SpawnY:2,SpawnZ:3,SpawnDimension:'minecraft:the_nether'}"),
        (&file(NOTCH), "{respawn:{pos:[I;4,5,6]}}"),
    ]);
    let players = WorldFolder::find(&dir).unwrap().players().unwrap();
    let rows = Vec::from_iter(players.iter().map(|file| {
        let data = file.read().unwrap();
        (data.label(file), file.is_host, data.respawn)
    }));
    let expected = [
        (STEVE.to_owned(), false, Some((DimensionId::nether(), BlockPos::new(1, 2, 3)))),
        ("Alex".to_owned(), true, None),
        (NOTCH.to_owned(), false, Some((DimensionId::overworld(), BlockPos::new(4, 5, 6)))),
    ];
    assert_eq!(rows, expected);
}
