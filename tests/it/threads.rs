//! The library on many threads.

use std::fs;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use chunkwright::{Selection, World};
use rayon::prelude::*;

use crate::support;

#[test]
fn sessions_on_rayons_own_workers_do_not_deadlock() {
    const SESSIONS: i32 = 24;
    let (done, is_done) = mpsc::channel();
    let work = move || {
        let folder = support::World::flat();
        let world = World::open(folder.path()).unwrap();
        (0..SESSIONS).into_par_iter().with_max_len(1).for_each(|y| {
            let mut session = world.session(["ann", "bob", "eve"][y as usize % 3]).unwrap();
            let layer = Selection::cuboid([-32, y, -32], [31, y, 31]).unwrap();
            let stone = session.changer("stone").unwrap();
            if y % 2 == 0 {
                session.edit("a layer", |edit| edit.set(&layer, &stone)).unwrap();
            } else {
                session.run(&format!("//pos -32,{y},-32 31,{y},31")).unwrap();
                session.run("//set stone").unwrap();
            }
            world.save().unwrap();
        });
        let game = folder.overworld();
        done.send((0..SESSIONS).all(|y| game.block([31, y, 31]) == "minecraft:stone")).unwrap();
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    thread::spawn(move || pool.install(work));
    // A deadlock fails this test, and does not hang the others.
    assert_eq!(is_done.recv_timeout(Duration::from_secs(300)), Ok(true));
}

#[test]
fn a_save_fails_once_where_another_threads_save_has_rolled_edits_back() {
    let folder = support::World::flat();
    let world = World::open(folder.path()).unwrap();
    let set = |y: i32| {
        drop(world.session("ann").unwrap().run(&format!("//at 0,{y},0 //sphere stone 0")).unwrap());
    };
    let fail_to_save = || {
        // The next cassettes cannot be written where folders have their names.
        let name = |n| folder.path().join(format!("chunkwright/history/{n:08}.cassette"));
        (1..9).for_each(|n| fs::create_dir(name(n)).unwrap());
        let error = world.save().unwrap_err();
        assert!(error.message().contains("rolled back"), "{error}");
        (1..9).for_each(|n| fs::remove_dir(name(n)).unwrap());
    };
    let elsewhere =
        |work: &(dyn Fn() + Sync)| thread::scope(|scope| scope.spawn(work).join().unwrap());
    let assert_told_once = || {
        assert!(world.save().unwrap_err().message().contains("may have taken this back"));
        world.save().unwrap();
    };
    elsewhere(&|| {
        set(0);
        elsewhere(&fail_to_save);
        assert_told_once();
    });
    // This thread has edited nothing, but it has opened the world.
    assert_told_once();
    elsewhere(&|| {
        set(1);
        world.save().unwrap();
    });
    assert_eq!(
        [0, 1].map(|y| folder.overworld().block([0, y, 0])),
        ["minecraft:air", "minecraft:stone"]
    );
}
