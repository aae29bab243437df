//! The page beside other tabs, the shell and the game.

use chunkwright_fs::SessionLock;

use super::harness::{ENDLESS_EDIT, Editor};
use crate::support::World;

#[test]
fn a_reload_and_a_second_tab_show_the_same_and_a_program_that_has_gone_is_noticed() {
    let world = World::flat();
    let mut editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("tabs", &[]) else { return };
    scenario.until("applied in the second tab");
    assert_eq!(world.overworld().block([2, -60, 2]), "minecraft:red_wool");
    editor.process.kill().unwrap();
    scenario.finish();
}

#[test]
fn a_game_that_starts_while_a_preview_is_open_loses_nothing() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let Some(mut scenario) = editor.play("game", &[]) else { return };
    scenario.until("loaded");
    world.edit(&["//pos -20,-60,-20 -10,-60,-10", "//set blue_wool"]);

    scenario.until("previewed");
    let game = SessionLock::take(&world.path().join("session.lock")).unwrap();
    world.overworld().put_chest([2, -60, 2], &[("minecraft:diamond", 5)]);
    assert_eq!(editor.run("//undo")["error"]["kind"], "busy");
    scenario.until("blocked");
    drop(game);

    scenario.until("previewed again");
    assert_eq!(world.overworld().block([1, -60, 1]), "minecraft:air");
    scenario.finish();
    assert_eq!(world.overworld().block([1, -60, 1]), "minecraft:red_wool");
    assert!(world.overworld().block_entity([2, -60, 2]).is_some());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_program_and_its_running_edit() {
    let world = World::new(&["--terrain", "flat", "--radius", "2"]);
    let mut editor = Editor::open(&world, &[]);
    let before = world.snapshot();
    editor.run("//sel world");
    let headers = ["Host: localhost", &editor.authorization()];
    let body = serde_json::json!({"command": ENDLESS_EDIT}).to_string();
    let _unanswered = editor.write("POST /api/run", &headers, &body);
    while editor.get("state").json()["job"]["total"].as_u64().unwrap_or(0) == 0 {}
    let id = editor.process.id().to_string();
    assert!(std::process::Command::new("kill").args(["-INT", &id]).status().unwrap().success());
    assert!(editor.process.wait().unwrap().success());
    before.assert_same(&world.snapshot());
    world.run("check", &[]).ok();
}

#[cfg(target_os = "linux")]
#[test]
fn the_demo_goes_straight_to_the_editor() {
    use std::io::{BufRead, BufReader};

    let home = chunkwright_testkit::TempDir::new().unwrap();
    let mut command = crate::support::chunkwright();
    // Without a PATH no browser starts.
    command.args(["demo", "--open"]).current_dir(&home).env("PATH", home.path());
    command.env("CHUNKWRIGHT_CACHE", home.path()).stdout(std::process::Stdio::piped());
    let mut process = command.spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|it| Some(it.strip_prefix("Open http://127.0.0.1:")?.to_owned()));
    let state = address.as_ref().and_then(|it| it.split_once("/#")).map(|(port, token)| {
        super::harness::Client { port: port.parse().unwrap(), token: token.into() }.get("state")
    });
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(state.unwrap().json()["world"]["path"].as_str().unwrap().ends_with("chunkwright-demo"));
}
