//! The everyday commands of a build server.

use serde_json::json;

use super::harness::{Bots, Face, Server};
use crate::support::World;

#[test]
fn homes_warps_and_bindings_outlast_a_restart() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([4.25, -60.0, 4.75], [90.0, 0.0]);
    ann.run("/sethome", "Set the home");
    ann.run("/tp 20 -60 20", "Teleported");
    ann.run("/setwarp market", "Set the warp `market`");
    ann.hold("stick");
    ann.run("/brush sphere glass 0", "stick");
    ann.hold("bone");
    ann.run("//wand pos2", "bone");
    server.stop();

    let server = Server::offline(&world, &["Ann"]);
    let [mut ann, mut eve] = ["Ann", "Eve"].map(|name| bots.join(&server, name));
    ann.chat("/home");
    ann.believes("/position", json!([4.25, -60, 4.75]));
    ann.place("bone", [5, -61, 5], Face::Up);
    ann.hears("5,-61,5");
    ann.go([4.5, -60.0, 4.5], [0.0, 90.0]);
    ann.place("stick", [4, -61, 4], Face::Up);
    ann.sees([4, -61, 4], "glass");
    ann.chat("/back");
    ann.believes("/position", json!([20.5, -60, 20.5]));
    eve.run("/warp markt", "market");
    eve.chat("/warp market");
    eve.believes("/position", json!([20.5, -60, 20.5]));
    eve.run("/setwarp mine", "chunkwright.server.warps");
}

#[test]
fn players_whisper_get_items_and_set_their_own_light() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let [mut ann, mut bob, mut eve] = ["Ann", "Bob", "Eve"].map(|name| bots.join(&server, name));
    bob.run("/msg ann see §cyou {there}", "You whisper to Ann");
    assert!(ann.hears("Bob whispers to you").ends_with("you {there}"));
    ann.run("/give Bob egg 20", "Gave 20 egg to Bob");
    bob.believes("/slots/37", json!({"name": "egg", "count": 4}));
    bob.run("/give diamond", "chunkwright.player.give");
    bob.run("/nightvision", "Night vision is on");
    bob.gets("entity_effect", |it| it["effectId"] == 15 && it["duration"] == -1);
    bob.run("/nv", "Night vision is off");
    bob.gets("remove_entity_effect", |it| it["effectId"] == 15);
    bob.run("/ptime midnight", "Your own time is 18000");
    bob.gets("update_time", |it| it.to_string().contains("18000"));
    eve.run("/list", "Eve");
    let all = json!([eve.packets("update_time"), eve.packets("@message")]).to_string();
    assert!(!all.contains("18000") && !all.contains("whisper"));

    let first = ann.run("//help", "turns the page");
    assert!(first.lines().count() < 25, "{first}");
    assert_ne!(ann.run("//help 2", "turns the page"), first);
}
