//! Whatever a reply's text tells, its JSON has as values.

mod hosted;
mod prose;
mod table;

use chunkwright_builder::Command;
use chunkwright_testkit::wire::{Player, RELEASES};
use serde_json::{Value, json};

use crate::docs::blocks;
use crate::server::harness::Server;
use crate::support::World;

/// A flat world that also has a nether, without chunks.
fn with_nether() -> World {
    let world = World::flat();
    std::fs::create_dir_all(world.path().join("DIM-1/region")).unwrap();
    world
}

#[test]
fn selections_measurements_and_listings_have_their_values() {
    let world = World::flat();
    let bounds = |min: [i32; 3], max: [i32; 3]| json!({"min": min, "max": max});
    let lines =
        ["pos1 3,-64,1", "pos2 0,-58,0", "size", "distr", "trim", "ellipsoid 2", "calc 7/2"];
    let [one, two, size, distr, trim, ball, value] =
        world.edit(&[&["tp 0,0,0"], &lines[..]].concat()).split_off(1).try_into().unwrap();
    assert_eq!((&one["pos1"], one.get("bounds")), (&json!([3, -64, 1]), None));
    assert_eq!(two["bounds"], bounds([0, -64, 0], [3, -58, 1]));
    assert_eq!((&size["bounds"], &size["size"]), (&two["bounds"], &json!([4, 7, 2])));
    let rows = distr["rows"].as_array().unwrap().iter().map(|it| json!([it["block"], it["count"]]));
    assert_eq!(
        Value::from_iter(rows),
        json!([
            ["minecraft:air", 24],
            ["minecraft:dirt", 16],
            ["minecraft:bedrock", 8],
            ["minecraft:grass_block", 8]
        ])
    );
    assert_eq!(trim["bounds"], bounds([0, -64, 0], [3, -61, 1]));
    assert_eq!(ball["bounds"], bounds([-2; 3], [2; 3]));
    assert_eq!(value["value"], 3.5);
}

#[test]
fn a_page_shortens_the_text_and_not_the_rows() {
    let [all, page] = World::flat().edit(&["biomelist", "biomelist -p 2"]).try_into().unwrap();
    assert_eq!(all["rows"], page["rows"]);
    let lines =
        |reply: &Value| Vec::from_iter(crate::support::message(reply).lines().map(String::from));
    assert_eq!(lines(&page)[..10], lines(&all)[10..20]);
    assert_eq!((lines(&page).len(), &page["page"]), (11, &json!(2)));
}

#[test]
fn a_failure_has_its_kind_and_its_place() {
    let world = World::flat();
    let error = |world: &World, script: &str| {
        let path = world.path().join("script.txt");
        std::fs::write(&path, script).unwrap();
        let run = world.run("edit", &["--json", "--file", path.to_str().unwrap()]).fails(1, &[]);
        run.json().pop().unwrap()["error"].take()
    };
    let brackets = format!("set {}", "[".repeat(65));
    std::fs::write(world.path().join("bad.schem"), "no NBT").unwrap();
    let load = format!("schematic load '{}'", world.path().join("bad.schem").display());
    for (script, kind, line, column) in [
        ("# é\n\n  set 'oak_sign|é' wrong", "syntax", 3, 20),
        ("tp 0,0,0\n set stone", "invalid", 2, 2),
        ("limit 1\nsphere stone 3", "limit", 2, 1),
        (&brackets, "limit", 1, 69),
        ("pos 0,0,0 9999,0,0\nfoundation", "limit", 2, 1),
        ("status", "permission", 1, 1),
        (&load, "data", 1, 1),
    ] {
        let expected = json!({"kind": kind, "line": line, "column": column});
        assert_eq!(error(&world, script), expected, "{script}");
    }
    let missing = world.run("edit", &["--json", "--file", "no-such-script"]).fails(1, &[]);
    assert_eq!(missing.json()[0]["error"], json!({"kind": "io", "line": null, "column": null}));
    let misconfigured = world.copy();
    misconfigured.configure("[history");
    assert_eq!(error(&misconfigured, "sphere stone 1")["kind"], "data");
    let _open = chunkwright::World::open(world.path()).unwrap();
    assert_eq!(error(&world, "sphere stone 1")["kind"], "busy");
}

#[test]
fn the_library_gives_the_data_and_the_kind() {
    let folder = World::flat();
    let world = chunkwright::World::open(folder.path()).unwrap();
    let mut session = world.session("console").unwrap();
    assert_eq!(session.run("//calc 2^5").unwrap().data["value"], 32.0);
    assert_eq!(session.run("//sett stone").unwrap_err().kind(), "syntax");
    session.progress().cancel();
    assert_eq!(session.run("//sphere stone 9").unwrap_err().kind(), "cancelled");
}

#[test]
fn the_examples_of_each_help_topic_work() {
    let start = World::flat();
    for topic in ["masks", "patterns", "expressions", "selections"] {
        let help = start.last(&[&format!("help {topic}")]);
        let rows = help["rows"].as_array().unwrap();
        let examples = Vec::from_iter(rows.iter().map(|row| row["example"].as_str().unwrap()));
        assert!(examples.len() > 5, "{help}");
        let replies =
            start.copy().edit(&[&["--seed=1"], Command::EXAMPLE_SETUP, &examples].concat());
        for (example, reply) in examples.iter().rev().zip(replies.iter().rev()) {
            let did_nothing = reply["count"] == 0 || reply["changed"] == 0;
            assert!(!did_nothing && reply.get("warnings").is_none(), "{example}: {reply}");
        }
    }
}

#[test]
fn the_scripting_page_shows_real_replies() {
    let page = "docs/reference/scripting.md";
    for (script, expected) in blocks(page, "text").iter().zip(blocks(page, "json")) {
        let world = World::flat();
        let path = world.path().join("script.txt");
        std::fs::write(&path, script.join("\n")).unwrap();
        let mut reply =
            world.run("edit", &["--json", "--file", path.to_str().unwrap()]).json().pop().unwrap();
        reply.as_object_mut().unwrap().remove("message");
        assert_eq!(reply, serde_json::from_str::<Value>(&expected.concat()).unwrap());
    }
}

#[test]
fn a_click_on_a_row_leads_there_from_any_dimension() {
    let world = with_nether();
    let course = chunkwright::__program::commands::registry()
        .commands()
        .find(|it| it.name() == "/arena course");
    let lines = course.unwrap().example();
    let rows = world.last(&[Command::EXAMPLE_SETUP, lines].concat())["rows"].take();
    let [x, y, z]: [i32; 3] = serde_json::from_value(rows[1]["position"].clone()).unwrap();
    let link = format!("//tp {x},{},{z} --dim minecraft:overworld", y + 1);

    let server = Server::offline(&world, &["Ann"]);
    let mut ann = Player::join(server.address, RELEASES[2], "Ann");
    ann.run("/world nether", "Teleported");
    ann.run(lines.last().unwrap(), &link);
    ann.client.command(&link).unwrap();
    let on_top = [f64::from(x) + 0.5, f64::from(y + 1), f64::from(z) + 0.5];
    ann.until(|ann| ann.position == on_top);
    ann.run("//status", "in minecraft:overworld");
}

#[test]
fn going_to_another_dimension_needs_its_own_permission() {
    let world = with_nether();
    world.configure("[sessions.players.Ann]\npermissions = ['session.implicit', 'navigation.tp']");
    let server = Server::offline(&world, &[]);
    let mut ann = Player::join(server.address, RELEASES[2], "Ann");
    ann.run("//tp 1,-50,1 --dim overworld", "You are at 1,-50,1");
    ann.run("//tp 1,50,1 --dim nether", "needs the permission chunkwright.navigation.world");
    drop(server);
    assert_eq!(world.last(&["tp 1,50,1 --dim nether"])["dimension"], "minecraft:the_nether");
    world.run("edit", &["tp 1,50,1 --dim my:moon"]).fails(1, &["my:moon"]);
}
