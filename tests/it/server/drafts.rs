//! Sandboxes that outlast a session, and building in them by hand.

use super::harness::{Bots, Face, Server, wait_for};
use crate::support::World;

const SLAB: [i32; 3] = [2, -60, 0];

#[test]
fn a_draft_outlasts_a_lost_connection_and_a_kill() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let (before, drafts) = (world.snapshot(), world.path().join("chunkwright/drafts/ann"));
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.run("//sandbox fill 2 -60 -2 3 -60 2 snow_block", "Changed 10 blocks");
    ann.leave();
    server.logs("Ann left");

    let mut ann = bots.join(&server, "Ann");
    ann.hears("You have 1 sandbox draft");
    ann.sees(SLAB, "air");
    ann.run("//sandbox resume", "Resumed the draft private, of 10 blocks");
    ann.sees(SLAB, "snow_block");
    ann.run("//sandbox share idea", "is now idea");
    wait_for(|| {
        (drafts.join("idea.draft").exists() && !drafts.join("private.draft").exists())
            .then_some(())
            .ok_or("no draft".into())
    });
    server.kill();
    before.assert_same(&world.snapshot());

    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.run("//sandbox resume idea", "Reopened the sandbox idea");
    ann.run("//sandbox in idea commit", "Changed 10 blocks");
    server.stop();
    assert_eq!(world.overworld().block(SLAB), "minecraft:snow_block");
    assert_eq!(world.last(&["//sandbox list"])["rows"], serde_json::json!([]));
}

#[test]
fn guests_build_by_hand_in_a_shared_sandbox_and_an_operator_deletes_it() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.configure(
        "[sessions.groups.default]\npermissions = ['*', '-others.*', '-server.*', '-zone.*']",
    );
    world.grant("plot", [0, -64, -9], [9, 0, 9], "Ann");
    let before = world.snapshot();
    let server = Server::offline(&world, &["Op"]);
    let [mut ann, mut bob, mut op] = ["Ann", "Bob", "Op"].map(|name| bots.join(&server, name));
    ann.run("//sandbox enter", "You now build in your sandbox");
    ann.place("stone", [2, -61, 0], Face::Up);
    ann.place("glass", SLAB, Face::Up);
    ann.run("//undo", "Undid 1 change");
    ann.sees([2, -59, 0], "air");
    ann.run("//redo", "Redid 1 change");
    ann.run("//sandbox share idea", "is now idea");
    ann.run("//sandbox invite idea Bob", "Invited Bob");
    bob.sees([2, -59, 0], "glass");
    bob.run("//sandbox enter idea", "idea");
    ann.run("//sandbox editable idea on", "can now build");

    bob.run("//sandbox enter idea", "You now build in");
    bob.dig(SLAB);
    bob.run("/setblock 4 -60 4 gold_block", "Changed 1 block");
    bob.run("//undo 9", "Undid 2 changes");
    bob.run("//undo", "only their own");
    bob.run("//redo 9", "Redid 2 changes");
    bob.dig([-2, -61, 0]);
    bob.hears("outside your zones");
    bob.run("//sandbox in idea commit", "you own no sandbox");
    ann.sees(SLAB, "air");
    ann.sees([4, -60, 4], "gold_block");
    assert_eq!(op.block([4, -60, 4]).unwrap(), "minecraft:air");

    bob.run("//sandbox delete idea Ann", "chunkwright.others.sandboxes");
    op.run("//sandbox list", "idea, of ann");
    op.run("//sandbox delete idea Ann", "Deleted the sandbox idea");
    bob.sees([4, -60, 4], "air");
    bob.dig([3, -61, 0]);
    bob.hears("can no longer edit");
    server.stop();
    before.assert_same(&world.snapshot());
    assert_eq!(world.last(&["//sandbox list"])["rows"], serde_json::json!([]));
}

#[test]
fn a_name_that_another_builder_has_taken_costs_no_work() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let mut server = Server::offline(&world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    ann.run("//sandbox setblock 2 -60 0 glass", "Changed 1 block");
    ann.run("//sandbox share idea", "is now idea");
    ann.leave();
    server.logs("Ann left");
    bob.run("//sandbox create idea", "Created");

    let mut ann = bots.join(&server, "Ann");
    ann.run("//sandbox resume idea", "now your own sandbox");
    ann.sees(SLAB, "glass");
    ann.run("//sandbox enter", "You now build in");
    ann.run("//sandbox share idea", "bob has a sandbox `idea` already");
    ann.run("/setblock 3 -60 0 glass", "In your sandbox");
    server.stop();
}
