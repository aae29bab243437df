//! The files of a team's server in their first released formats, which every later release must open.
//!
//! The sample never changes once it is released. A new format gets a sample of its own.

use std::fs;
use std::path::Path;

use chunkwright_testkit::{copy_folder, files};
use serde_json::json;

use super::harness::{Bots, Face, Server};
use crate::support::World;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/samples/team-1");

#[test]
fn the_sample_opens_whole() {
    let world = World::from(copy_folder(SAMPLE));
    world.run("check", &[]).ok();
    let rows = |line: &str| world.last(&["--session", "Ann", line])["rows"].take();
    assert_eq!(
        json!([rows("/plot list")[0]["owner"], rows("/plot list")[0]["trusted"]]),
        json!(["ann", ["bob"]])
    );
    assert_eq!(
        json!([rows("/homes")[0]["position"], rows("/warps")[0]["name"]]),
        json!([[6, -60, 6], "market"])
    );
    assert_eq!(rows("/parkour top --arena cloud")[0]["score"], 7);
    assert_eq!(rows("/co lookup a:entity")[0]["after"], "minecraft:armor_stand");
    assert!(rows("/co lookup a:rights").to_string().contains("bob"));

    // The door is in the database, and the chest is still in the history's log.
    let undone = world.last(&["/co rollback u:Ann t:9000w r:#global"]);
    assert_eq!((&undone["changed"], &undone["entities"]["removed"]), (&json!(3), &json!(1)));
    assert_eq!(
        world.last(&["--session", "Ann", "//sandbox resume", "//sandbox commit"])["changed"],
        1
    );

    let Some(bots) = Bots::start() else { return };
    let server = Server::offline(&world, &[]);
    bots.join(&server, "Ann").run("//wand list", "bone");
}

#[test]
#[ignore = "rewrites a committed sample"]
fn write_the_sample() {
    let (bots, world) =
        (Bots::start().unwrap(), World::new(&["--terrain", "plots", "--radius", "1"]));
    world.configure("history.log-keep-days = 100_000\nserver.view-distance = 2");
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.go([6.5, -60.0, 6.5], [0.0; 2]);
    for (line, answer) in [
        ("/plot claim", "Claimed"),
        ("/plot trust Bob", "Trusted"),
        ("/sethome", "Set"),
        ("/setwarp market", "Set"),
    ] {
        ann.run(line, answer);
    }
    ann.place("oak_door", [8, -61, 6], Face::Up);
    ann.place("armor_stand", [8, -61, 8], Face::Up);
    server.run("/co purge t:9000w", "Deleted 0");
    ann.place("chest", [6, -61, 8], Face::Up);
    ann.hold("bone");
    ann.run("//wand pos2", "bone");
    ann.run("//sandbox setblock 10 -60 10 glass", "Changed 1 block");
    server.stop();

    world.record_run("Ann", 7);

    let _ = fs::remove_dir_all(SAMPLE);
    for (path, bytes) in
        files(world.path()).iter().filter(|(path, _)| !path.ends_with("session.lock"))
    {
        let target = Path::new(SAMPLE).join(path);
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::write(target, bytes).unwrap();
    }
}
