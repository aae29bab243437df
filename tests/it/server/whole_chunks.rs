//! Commands on whole chunks, on a server.

use super::harness::{Bots, Face, Server};
use crate::support::World;

#[test]
fn players_see_chunks_go_and_come_back_and_building_by_hand_counts_as_edited() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.sees([20, -61, 20], "grass_block");
    ann.run("//zone bypass on", "bypass is on");
    ann.run("//chunks select 1,1", "1 chunk");
    ann.run("//chunks delete", "Deleted 1 chunk");
    ann.sees([20, -61, 20], "air");
    ann.run("//undo", "1 whole chunk");
    ann.sees([20, -61, 20], "grass_block");

    ann.go([1.5, -60.0, 0.5], [90.0, 0.0]);
    ann.place("stone", [3, -61, 0], Face::Up);
    ann.sees([3, -60, 0], "stone");
    ann.leave();
    server.stop();
    assert_eq!(world.last(&["//chunks count Edited"])["chunks"], 1);
}
