use crate::test_server::{TestServer, saves_after_panic};
use chunkwright_geom::ChunkPos;
use chunkwright_testkit::wire::{Client, RELEASES};
use parking_lot::RwLock;
use std::sync::Arc;

/// The encoder panics on this chunk.
pub(super) const PANICKING_CHUNK: ChunkPos = ChunkPos::new(100, 0);

#[test]
fn a_chunk_whose_encoding_panics_is_sent_all_the_same() {
    let server = TestServer::start();
    let mut ann = server.join();
    ann.run("/tp 1608 -60 8", "Teleported");
    ann.until(|it| it.has_chunk() && it.position == [1608.5, -60.0, 8.5]);
    drop(ann);
    server.stop();
}

#[test]
fn any_other_panic_in_a_pool_stops_the_server_saved() {
    saves_after_panic(|game| game.streamer.chunk_pool.spawn(|| panic!("on purpose")));
    saves_after_panic(|game| game.streamer.update_pool.spawn(|| panic!("on purpose")));
}

#[test]
fn a_player_whose_first_chunk_is_late_is_put_back_after_it() {
    let (server, lock) = (TestServer::start(), Arc::new(RwLock::new(())));
    let (pause, shared) = (lock.write(), lock.clone());
    server.ask(|game| game.streamer.chunk_pool.spawn_broadcast(move |_| drop(shared.read())));
    let mut ann = Client::hello(server.address, RELEASES[2], "Ann").unwrap();
    ann.play_until("set_health").unwrap();
    while server.ask(|game| game.players.values().all(|it| it.landing.is_none())) {
        std::thread::sleep(crate::game::TICK);
    }
    ann.go([0.5, -70.0, 0.5]).unwrap();
    drop(pause);
    ann.play_until("level_chunk_with_light").unwrap();
    let repeated = ann.play_until("player_position").unwrap().pop().unwrap();
    assert_eq!(repeated.position(), [0.5, -60.0, 0.5]);
    drop(ann);
    server.stop();
}
