//! Parkour records that servers share.

use chunkwright::__program::config::Config;
use chunkwright_testkit::Database;

use super::harness::{Bots, Server, wait_for};
use super::runs::{hop, run_south, world};
use crate::docs::blocks;
use crate::support::World;

/// Waits until the world's waiting file is there, or is not.
fn results_wait(world: &World, wanted: bool) {
    let file = world.path().join("chunkwright/parkour-waiting.json");
    wait_for(|| (file.exists() == wanted).then_some(()).ok_or(format!("it is not {wanted}")));
}

#[test]
fn two_servers_share_postgresql_through_a_crash_of_it_and_of_one_of_them() {
    let (Some(bots), Some(mut database)) = (Bots::start(), Database::postgres()) else { return };
    let config = format!("[database]\nurl = '{}'", database.url());
    let worlds = [world(&config), world(&config)];
    let [first, mut second] = worlds.each_ref().map(|world| Server::offline(world, &[]));
    let (mut here, mut there) = (bots.join(&first, "Ann"), bots.join(&second, "Ann"));
    run_south(&mut here, 2);
    run_south(&mut there, 1);
    here.run("/parkour leave", "2 is your new best");
    there.run("/parkour leave", "score of 1");
    there.run("/parkour stats", "Your best is 2, with 3 jumps in 2 runs.");
    worlds.iter().for_each(|world| results_wait(world, false));

    let mut bob = bots.join(&second, "Bob");
    bob.run("/parkour theme wool", "Your theme is wool");
    bob.run("/parkour stats", "Theme: wool");
    results_wait(&worlds[1], false);

    database.kill();
    for (bot, jumps) in [(&mut here, 1), (&mut there, 3)] {
        run_south(bot, jumps);
        bot.run("/parkour leave", "You left the run");
    }
    second.logs("Parkour results will wait");
    there.run("/parkour stats", "cannot be reached");
    second.run("arena reset Ann", "cannot use the parkour records in");
    worlds.iter().for_each(|world| results_wait(world, true));
    drop(first);
    let mut first = Server::offline(&worlds[0], &[]);
    let mut bob = bots.join(&first, "Bob");
    bob.run("/parkour", "(line, gold)");
    hop(&mut bob, [0, 0, 3], 1);
    bob.run("/parkour leave", "You left the run");

    database.start();
    there.hears("3 is your new best");
    worlds.iter().for_each(|world| results_wait(world, false));
    there.run("/parkour stats", "Your best is 3, with 7 jumps in 4 runs.");
    first.run("parkour top jumps", "1. Ann: 7");
    // He came during the outage, and has his choice now that it is over.
    bob.hears("1 is your new best");
    bob.run("/parkour top", "Bob: 1");
    bob.run("/parkour", "(line, wool)");

    // The database that counts is the one that the server has started with.
    worlds[0].configure("");
    first.run("arena reset ann", "Cleared the scores of Ann.");
    first.run("arena reset Cy", "Cy has no parkour records");
    there.run("/parkour stats", "Your best is 0, with 0 jumps in 0 runs.");
    let log = [first.stop(), second.stop()].concat().join("\n");
    assert!(!log.contains(Database::PASSWORD), "{log}");
    assert!(!worlds[0].path().join("chunkwright/parkour.db").exists());
}

#[test]
fn the_documented_url_is_valid() {
    let example = blocks("docs/reference/records.md", "toml").concat().join("\n");
    assert_ne!(toml::from_str::<Config>(&example).unwrap().database, Config::default().database);
}
