//! `serve --web`: the editor on a running build server, beside its players.

use chunkwright_testkit::TempDir;
use serde_json::{Value, json};

use super::harness::Client;
use crate::server::harness::{Bots, Face, Server, wait_for};
use crate::support::{World, message};

/// Starts a server whose operator is Ann, and logs in with the code in its log.
fn serve(world: &World, cache: &TempDir) -> (Server, Client) {
    let arguments = ["--bind", "127.0.0.1:0", "--offline", "--op", "Ann", "--web"];
    let mut command = world.command("serve", &arguments);
    command.env("CHUNKWRIGHT_CACHE", cache.path());
    let server = Server::spawn(command);
    let line = server.log.iter().find(|line| line.contains("Open http")).unwrap();
    let page = log_in(line).unwrap();
    (server, page)
}

/// `None` if the code in this line of the log lets nobody in.
fn log_in(line: &str) -> Option<Client> {
    let address = line.split_once("Open http://127.0.0.1:").unwrap().1;
    let (port, code) = address.split_once("/#code=").unwrap();
    let page = Client { port: port.parse().unwrap(), token: String::new() };
    let answer = page.post("login", &json!({"code": code})).json();
    Some(Client { token: answer["token"].as_str()?.into(), ..page })
}

fn block(page: &Client, [x, y, z]: [i32; 3], more: &str) -> Value {
    page.get(&format!("block?dimension=overworld&x={x}&y={y}&z={z}{more}")).json()["block"].take()
}

#[test]
fn the_log_has_only_codes_and_the_server_keeps_its_world_and_its_lock() {
    let (world, cache) = (World::flat(), TempDir::new().unwrap());
    let (mut server, page) = serve(&world, &cache);
    assert!(log_in(server.log.iter().find(|line| line.contains("Open http")).unwrap()).is_none());
    assert_eq!(log_in(&server.run("web", "Open http")).unwrap().token, page.token);
    let state = page.get("state").json();
    assert_eq!([&state["isServer"], &state["world"]["isLocked"]], [true, false]);
    let other = World::flat();
    let refused = page.post("open", &json!({"path": other.path()})).json();
    assert!(refused["Err"].as_str().unwrap().contains("build server"), "{refused}");

    assert!(message(&page.run("/stop")).contains("at the server's console"));
    page.run("//pos 0,-60,0 3,-60,3");
    assert_eq!(page.submit("//set stone", true)["isPreview"], true);
    assert_eq!(page.apply()["reply"]["changed"], 16);
    assert_eq!(world.overworld().block([3, -60, 3]), "minecraft:stone");
    world.run("edit", &["//undo"]).fails(1, &["session.lock"]);
    server.run("//undo", "Undid");
    assert_eq!(page.run("//redo")["changed"], 16);

    assert_eq!(page.post("query", &json!({"command": "/arena create draft"})).json()["ok"], true);
    page.run("/arena create cloud");
    assert!(!server.run("/arena list", "cloud").contains("draft"));
    assert!(message(&page.run("/arena reset Nobody")).contains("no parkour records"));
    assert!(!server.stop().concat().contains(&page.token));
    assert_eq!(world.last(&["//undo"])["changed"], 16);
}

#[test]
fn a_paste_is_previewed_again_if_the_console_has_copied_meanwhile() {
    let (world, cache) = (World::flat(), TempDir::new().unwrap());
    let (mut server, page) = serve(&world, &cache);
    page.run("//pos 0,-61,0 3,-61,3");
    page.run("//copy");
    assert_eq!(page.submit("//at ~,~9,~ //paste", true)["reply"]["changed"], 16);
    server.run("//pos 0,-61,0 1,-61,0", "Selection");
    server.run("//copy", "Copied");
    let renewed = page.apply();
    assert_eq!((&renewed["isPreview"], &renewed["reply"]["changed"]), (&json!(true), &json!(2)));
    assert_eq!(page.apply()["isPreview"], false);
}

#[test]
fn the_page_and_the_players_see_each_others_work() {
    let Some(bots) = Bots::start() else { return };
    let (world, cache) = (World::bounded(), TempDir::new().unwrap());
    let (server, page) = serve(&world, &cache);
    assert_eq!(page.get("players").json(), json!([]));
    let mut ann = bots.join(&server, "Ann");
    ann.run("//zone bypass on", "bypass is on");
    ann.go([1.5, -60.0, 0.5], [90.0, 0.0]);
    let there = json!([{"name": "Ann", "dimension": "minecraft:overworld", "position": [1.5, -60.0, 0.5], "yaw": 90.0}]);
    wait_for(|| {
        Some(page.get("players").json()).filter(|it| *it == there).ok_or(page.get("players").text())
    });
    assert_eq!(page.run("/players move Ann 9,-60,9")["error"]["kind"], "busy");

    page.run("//pos 5,-60,5 6,-60,6");
    assert_eq!(page.submit("//set gold_block", false)["reply"]["changed"], 4);
    ann.sees([6, -60, 6], "gold_block");

    // No command runs here, so it is the watcher that tells the page.
    let tile = || page.get("tile?dimension=overworld&x=0&z=0").body;
    let (map, picture) = (page.get("map?dimension=overworld").json(), tile());
    let seen = page.get("state").json();
    ann.place("red_wool", [3, -61, 0], Face::Up);
    let woken = page.get(&format!("state?after={}", seen["revision"])).json();
    assert_ne!(woken["world"]["filesRevision"], seen["world"]["filesRevision"]);
    assert_eq!(block(&page, [3, -60, 0], ""), "minecraft:red_wool");
    assert!(page.get("map?dimension=overworld").json() != map && tile() != picture);

    // A preview shows the players' work, and they do not see it.
    page.run("//pos 2,-60,0 4,-60,1");
    let answer = page.submit("//replace red_wool glass", true);
    let preview = format!("&preview={}", answer["state"]["world"]["preview"]["id"]);
    assert_eq!(block(&page, [3, -60, 0], &preview), "minecraft:glass");
    assert_eq!(block(&page, [3, -60, 0], ""), "minecraft:red_wool");

    // Building in its chunks outdates it, and building elsewhere does not.
    ann.place("red_wool", [3, -61, 1], Face::Up);
    wait_for(|| {
        (block(&page, [3, -60, 1], "") == "minecraft:red_wool").then_some(()).ok_or("air".into())
    });
    let renewed = page.apply();
    assert_eq!((&renewed["isPreview"], &renewed["reply"]["changed"]), (&json!(true), &json!(2)));
    ann.place("red_wool", [-1, -61, 0], Face::Up);
    wait_for(|| {
        (block(&page, [-1, -60, 0], "") == "minecraft:red_wool").then_some(()).ok_or("air".into())
    });
    assert_eq!(page.apply()["isPreview"], false);
    ann.sees([3, -60, 1], "glass");

    assert_eq!(page.submit("//chunks delete", false)["isPreview"], true);
    assert_eq!(block(&page, [3, -60, 1], ""), "minecraft:glass");
    assert_eq!(page.apply()["reply"]["chunks"], 1);
    ann.sees([3, -60, 1], "air");
    ann.leave();
    server.stop();
    world.run("check", &[]).ok();
}

#[test]
fn the_3d_view_shows_a_player_and_what_she_builds() {
    let Some(bots) = Bots::start() else { return };
    let (world, cache) = (World::bounded(), TempDir::new().unwrap());
    let (server, page) = serve(&world, &cache);
    let mut ann = bots.join(&server, "Ann");
    ann.go([1.5, -60.0, 0.5], [90.0, 0.0]);
    let Some(mut scenario) = page.play("players", &[]) else { return };
    scenario.until("saw Ann");
    ann.place("red_wool", [3, -61, 0], Face::Up);
    scenario.finish();
}
