//! Builders who work at the same time.

use crate::session::{BUILDER, Session, block, cuboid, spot, state, was_cancelled};
use crate::worlds::*;
use chunkwright_blocks::BlockState;
use chunkwright_clip::Placement;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::operations::{Liquid, Reach, Spread, fill, fix_liquid};
use chunkwright_edit::operations::{naturalize, overlay, smooth, snow};
use chunkwright_edit::{Including, Margin, Mask, Outcome, Paste, Result, Selection, Transaction};
use chunkwright_geom::{Bounds, ChunkPos};
use chunkwright_testkit::{Dimension, TempDir, snapshot};
use chunkwright_world::Progress;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// Five chunks in a row, of which the first and the last are out of each other's reach.
fn row() -> TempDir {
    row_of((0..5).map(|x| record(2, &chunk([x, 0]))))
}

#[test]
fn overlapping_edits_of_eight_builders_end_as_if_made_in_turn() {
    let dir = row();
    let ends = [[0, 0, 0], [79, 0, 0]];
    let tally = Vec::from_iter(state("note_block").kind().states());
    let (before, session) = (snapshot(&dir), Session::open(&dir));
    ends.iter().for_each(|&pos| drop(session.try_set(spot(pos), &tally[0].into()).unwrap()));

    // Each edit counts up at both ends, half of them from the east: a lost update would show, and
    // so would locks that wait for each other.
    let count_up = |builder: &str, first: usize| {
        let mut seen = [0; 2];
        let outcome = session.run(builder, &Progress::default(), |edit| {
            for end in [first, 1 - first] {
                let found = std::sync::OnceLock::new();
                edit.paint(&spot(ends[end]).into(), |canvas| {
                    let cells = canvas.selected().section(0);
                    let old: BlockState = canvas.section(0)?.get(cells.cells().next().unwrap());
                    let n = *found.get_or_init(|| tally.iter().position(|&it| it == old).unwrap());
                    canvas.fill(0, &tally[n + 1].into(), cells)
                })?;
                seen[end] = found.into_inner().unwrap();
                thread::yield_now();
            }
            Ok(())
        });
        assert_eq!((outcome.unwrap().changed, seen[0]), (2, seen[1]));
        if seen[0] % 5 == 0 {
            session.save().unwrap();
        }
        (seen[0], builder.to_owned())
    };
    let mut turns = thread::scope(|scope| {
        let work = |n: usize| Vec::from_iter((0..10).map(|_| count_up(&n.to_string(), n % 2)));
        let threads = Vec::from_iter((0..8).map(|n| scope.spawn(move || work(n))));
        Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap()))
    });
    turns.sort();
    assert!(turns.iter().map(|turn| turn.0).eq(0..80));

    for (_, builder) in turns.iter().rev() {
        let outcome = session.undo(builder, 1, Spare, &Progress::default()).unwrap().outcome;
        assert_eq!((outcome.changed, outcome.skipped.conflict), (2, 0));
    }
    session.try_back(2, Spare).unwrap();
    before.assert_same(&snapshot(&dir));
}

/// Runs `meanwhile` while an edit that sets the first chunk to stone holds its locks.
fn while_blocked<T>(session: &Session, meanwhile: impl FnOnce() -> T) -> T {
    let ((started, has_started), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            let edit = session.run(BUILDER, &Progress::default(), |edit| {
                edit.change(&cuboid([0; 3], [15; 3]).into(), &Mask::Any, &block(STONE))?;
                started.send(()).unwrap();
                may_go_on.recv().unwrap_err();
                Ok(())
            });
            edit.unwrap();
        });
        has_started.recv().unwrap();
        let result = meanwhile();
        drop(go_on);
        result
    })
}

fn set(session: &Session, builder: &str, area: Bounds, progress: &Progress) -> Result<Outcome> {
    session.run(builder, progress, |edit| edit.change(&area.into(), &Mask::Any, &block("dirt")))
}

#[test]
fn an_edit_elsewhere_is_made_and_saved_while_another_is_blocked() {
    let dir = row();
    let session = Session::open(&dir);
    while_blocked(&session, || {
        set(&session, "bob", spot([79, 0, 0]), &Progress::default()).unwrap();
        session.save().unwrap();
        let game = Dimension::open(&dir);
        assert_eq!([0, 79].map(|x| game.block([x, 0, 0])), [AIR, "minecraft:dirt"]);
    });
}

#[test]
fn a_job_waits_for_its_builders_earlier_one_and_for_its_chunks() {
    for (builder, x) in [(BUILDER, 79), ("bob", 0)] {
        let dir = row();
        let (session, progress) = (Session::open(&dir), Progress::default());
        thread::scope(|scope| {
            let waiting = while_blocked(&session, || {
                let waiting = scope.spawn(|| set(&session, builder, spot([x, 0, 0]), &progress));
                // An edit that is free to go gives the other the time to go too, if it could.
                set(&session, "eve", spot([79, 9, 0]), &Progress::default()).unwrap();
                session.save().unwrap();
                assert_eq!(progress.done(), 0);
                waiting
            });
            waiting.join().unwrap().unwrap();
        });
        session.save().unwrap();
        assert_eq!(Dimension::open(&dir).block([x, 0, 0]), "minecraft:dirt");
        assert_eq!(session.history(builder).undo.last().unwrap().changed, 1);
    }
}

#[test]
fn a_flood_finds_the_blocks_that_the_edit_before_it_leaves() {
    let dir = row();
    let (session, (started, has_started)) = (Session::open(&dir), mpsc::channel());
    session.set(spot([8; 3]), "water");
    let flood = || {
        session.run("bob", &Progress::default(), |edit| {
            started.send(()).unwrap();
            fix_liquid(edit, Reach::new([8; 3].into(), 3.0)?, Liquid::Water)
        })
    };
    thread::scope(|scope| {
        let waiting = while_blocked(&session, || {
            let waiting = scope.spawn(flood);
            has_started.recv().unwrap();
            set(&session, "eve", spot([79, 9, 0]), &Progress::default()).unwrap();
            waiting
        });
        assert_eq!(waiting.join().unwrap().unwrap().changed, 0);
    });
}

#[test]
fn a_waiting_job_can_be_cancelled() {
    let dir = row();
    let (session, progress) = (Session::open(&dir), Progress::default());
    progress.cancel();
    while_blocked(&session, || {
        for builder in [BUILDER, "bob"] {
            assert!(was_cancelled(&set(&session, builder, spot([0; 3]), &progress)));
        }
    });
    assert_eq!(session.set(spot([0; 3]), STONE).changed, 0);
}

#[test]
fn an_edit_that_ignores_a_lost_lock_is_made_once_and_in_its_turn() {
    let dir = row();
    let (session, (denied, was_denied)) = (Session::open(&dir), mpsc::channel());
    let careless = || {
        session.run("bob", &Progress::default(), |edit| {
            for x in [79, 0, 78] {
                if edit.change(&spot([x, 0, 0]).into(), &Mask::Any, &block("dirt")).is_err() {
                    denied.send(()).unwrap();
                }
            }
            Ok(())
        })
    };
    thread::scope(|scope| {
        let waiting = while_blocked(&session, || {
            let waiting = scope.spawn(careless);
            was_denied.recv().unwrap();
            waiting
        });
        assert_eq!(waiting.join().unwrap().unwrap().changed, 3);
    });
    assert_eq!(session.history("bob").undo.len(), 1);
}

#[test]
fn edits_in_neighbouring_chunks_do_not_wait_and_leave_no_stale_light() {
    let dir = row();
    let (before, session) = (snapshot(&dir), Session::open(&dir));
    // Each clears the light of the other's chunk, and Bob's is entered first.
    while_blocked(&session, || {
        set(&session, "bob", spot([16, 0, 0]), &Progress::default()).unwrap()
    });
    session.save().unwrap();
    assert_eq!([15, 16].map(|x| Dimension::open(&dir).block([x, 0, 0])), [STONE, "minecraft:dirt"]);

    let undone = session.back(Spare);
    assert_eq!((undone.changed, undone.skipped.conflict), (4096, 0));
    assert!(!is_lit(&dir, [0, 0]), "its old light knows nothing of Bob's block");
    session.undo("bob", 1, Spare, &Progress::default()).and_then(|_| session.save()).unwrap();
    before.assert_same(&snapshot(&dir));
}

/// Runs an edit that must not wait for a lock. If it does, it is cancelled and the test fails.
fn without_waiting<T>(edit: impl FnOnce(&Progress) -> Result<T>) -> T {
    let (progress, (done, is_done)) = (&Progress::default(), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            let _ = is_done.recv_timeout(Duration::from_secs(60));
            progress.cancel();
        });
        let result = edit(progress);
        drop(done);
        result.expect("it must not wait")
    })
}

#[test]
fn passes_that_read_only_their_own_chunks_do_not_wait_for_the_next_one() {
    type Pass = fn(&mut Transaction<'_>, &Selection) -> Result<()>;
    let passes: [(&str, Pass); 6] = [
        ("paste", |edit, area| {
            let copied = edit.copy(area, &Mask::Any, [16, -4, 0].into(), Including::default())?;
            let lifted = Placement::in_place(copied.clip).shifted([0, 8, 0].into());
            edit.paste(lifted, Paste::default())
        }),
        ("overlay", |edit, area| overlay(edit, area, &block("dirt"))),
        ("naturalize", naturalize),
        ("snow", |edit, area| snow(edit, area, false)),
        ("smooth", |edit, area| {
            edit.change(&cuboid([20, 0, 5], [20, 3, 5]).into(), &Mask::Any, &block(STONE))?;
            smooth(edit, area, 1, &Mask::Solid)?;
            edit.change(&spot([16, 9, 0]).into(), &Mask::Any, &block(STONE))
        }),
        ("fill", |edit, _| {
            fill(edit, Reach::new([20, 0, 8].into(), 3.0)?, 1, Spread::Downward, &block("dirt"))
        }),
    ];
    for (name, pass) in passes {
        let (dir, area) = (row(), cuboid([16, -4, 0], [31, 3, 15]).into());
        let session = Session::open(&dir);
        let outcome = while_blocked(&session, || {
            without_waiting(|progress| session.run("bob", progress, |edit| pass(edit, &area)))
        });
        assert!(outcome.changed > 0, "{name}");
        assert_eq!(session.history(BUILDER).undo[0].changed, 4096, "{name}");
    }
}

#[test]
fn a_pass_keeps_writers_out_of_its_margin_and_no_further() {
    for (margin, nearest_free) in [(Margin::None, 1), (Margin::Neighbours, 2), (Margin::Light, 3)] {
        let (dir, cancelled) = (row(), Progress::default());
        let session = Session::open(&dir);
        // A cancelled job fails to take a lock only if it would have to wait for it.
        cancelled.cancel();
        let is_free = |x| {
            let mut is_free = false;
            let _ = session.run("bob", &cancelled, |edit| {
                is_free = edit.hold([ChunkPos::new(x, 0)].into_iter()).is_ok();
                Ok(())
            });
            is_free
        };
        let edit = session.run(BUILDER, &Progress::default(), |edit| {
            edit.paint_within(&spot([0; 3]).into(), margin, |_| Ok(()))?;
            assert_eq!((0..5).find(|&x| is_free(x)), Some(nearest_free));
            Ok(())
        });
        edit.unwrap();
    }
}

#[test]
fn an_undo_and_a_redo_do_not_wait_for_the_next_chunk_and_leave_no_stale_light() {
    for redoes in [false, true] {
        let dir = row();
        let session = Session::open(&dir);
        // This takes the light of the chunks 0, 1 and 2.
        set(&session, "bob", cuboid([16, 0, 0], [31, 0, 0]), &Progress::default()).unwrap();
        if redoes {
            session.undo("bob", 1, Spare, &Progress::default()).unwrap();
        }
        let replayed = while_blocked(&session, || {
            without_waiting(|progress| match redoes {
                true => session.redo("bob", 1, Spare, progress),
                false => session.undo("bob", 1, Spare, progress),
            })
        });
        assert_eq!((replayed.outcome.changed, replayed.outcome.skipped.conflict), (16, 0));
        session.save().unwrap();
        let game = Dimension::open(&dir);
        let bobs = if redoes { "minecraft:dirt" } else { AIR };
        assert_eq!([15, 16].map(|x| game.block([x, 0, 0])), [STONE, bobs]);
        assert!(!is_lit(&dir, [0, 0]) && !is_lit(&dir, [1, 0]));
        assert_eq!(session.back(Spare).changed, 4096);
    }
}

#[test]
fn an_undo_restores_no_light_in_a_chunk_that_another_edit_has_read() {
    let dir = row();
    let session = Session::open(&dir);
    set(&session, "bob", spot([16, 0, 0]), &Progress::default()).unwrap();
    let edit = session.run(BUILDER, &Progress::default(), |edit| {
        edit.hold([ChunkPos::new(0, 0)].into_iter())?;
        without_waiting(|progress| session.undo("bob", 1, Spare, progress));
        Ok(())
    });
    edit.and_then(|_| session.save()).unwrap();
    assert!(!is_lit(&dir, [0, 0]));
    assert_eq!(Dimension::open(&dir).block([16, 0, 0]), AIR);
}

#[test]
fn a_mask_that_reads_a_neighbouring_chunk_waits_for_it() {
    let dir = row();
    let (session, progress) = (Session::open(&dir), Progress::default());
    let beside_stone = Mask::Beside(Mask::Existing.into());
    let coat = |progress| {
        session.run("bob", progress, |edit| {
            edit.change(&spot([16, 5, 5]).into(), &beside_stone, &block("dirt"))
        })
    };
    thread::scope(|scope| {
        let waiting = while_blocked(&session, || {
            let waiting = scope.spawn(|| coat(&progress));
            set(&session, "eve", spot([79, 9, 0]), &Progress::default()).unwrap();
            session.save().unwrap();
            assert_eq!(progress.done(), 0);
            waiting
        });
        assert_eq!(waiting.join().unwrap().unwrap().changed, 1);
    });
}

#[test]
fn builders_in_neighbouring_chunks_lose_nothing_while_they_edit_undo_and_save() {
    const EDITS: i32 = 12;
    let dir = row();
    let session = Session::open(&dir);
    let builders = || (0..5).map(|chunk| (format!("builder{chunk}"), chunk * 16));
    thread::scope(|scope| {
        for (builder, x) in builders() {
            let session = &session;
            scope.spawn(move || {
                for y in 0..EDITS {
                    let line = cuboid([x, y, 0], [x + 15, y, 0]);
                    assert_eq!(
                        set(session, &builder, line, &Progress::default()).unwrap().changed,
                        16
                    );
                    if y % 3 == 0 {
                        let undone = session.undo(&builder, 1, Spare, &Progress::default());
                        assert_eq!(undone.unwrap().outcome.changed, 16);
                    }
                    if (x + y) % 5 == 0 {
                        session.save().unwrap();
                    }
                }
            });
        }
    });
    session.save().unwrap();
    drop(session);
    let game = Dimension::open(&dir);
    for pos in cuboid([0; 3], [79, EDITS - 1, 0]).positions() {
        assert_eq!(game.block(pos.to_array()) == AIR, pos.y % 3 == 0, "at {pos}");
    }
    assert!((0..5).all(|x| !is_lit(&dir, [x, 0])));

    let session = Session::open(&dir);
    for (builder, _) in builders() {
        let outcome = session.undo(&builder, 99, Spare, &Progress::default()).unwrap().outcome;
        assert_eq!((outcome.changed, outcome.skipped.conflict), (16 * 8, 0));
    }
}

#[test]
fn two_threads_of_one_job_wait_for_their_chunks_together() {
    let dir = row();
    let (session, progress) = (&Session::open(&dir), &Progress::default());
    let (ended, has_ended) = mpsc::channel();
    let hold_both = move || {
        let outcome = session.run("bob", progress, |edit| {
            let edit = &*edit;
            let hold = |x| edit.hold([ChunkPos::new(x, 0)].into_iter());
            let held = thread::scope(|scope| {
                [0, 1].map(|x| scope.spawn(move || hold(x))).map(|it| it.join().unwrap())
            });
            held.into_iter().collect()
        });
        ended.send(outcome.is_ok()).unwrap();
    };
    thread::scope(|scope| {
        let mut hold_both = Some(hold_both);
        let blocking = session.run(BUILDER, &Progress::default(), |edit| {
            edit.hold([0, 1].map(|x| ChunkPos::new(x, 0)).into_iter())?;
            scope.spawn(hold_both.take().unwrap());
            // This only gives both threads the time to ask. No delay can fail this test.
            assert!(has_ended.recv_timeout(Duration::from_millis(300)).is_err());
            Ok(())
        });
        blocking.unwrap();
        let result = has_ended.recv_timeout(Duration::from_secs(30));
        progress.cancel();
        assert_eq!(result, Ok(true));
    });
}
