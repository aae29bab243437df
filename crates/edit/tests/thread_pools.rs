//! Idle thread pools are shared by a whole process, so this test has one to itself.

use chunkwright_edit::{SpawnError, spawn_isolated};
use std::sync::mpsc::{self, Receiver};
use std::thread;

fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Receiver<Result<T, SpawnError>> {
    let (sender, result) = mpsc::channel();
    spawn_isolated(1, work, move |it| drop(sender.send(it)));
    result
}

#[test]
fn spawned_jobs_reuse_a_thread_and_never_wait_for_each_other() {
    let thread_of_job = || spawn(|| thread::current().id()).recv().unwrap().unwrap();
    let first = thread_of_job();
    let panicked = spawn::<()>(|| panic!("on purpose")).recv().unwrap();
    assert!(matches!(panicked, Err(SpawnError::Panicked)));
    assert_eq!(thread_of_job(), first);

    let blocked = Vec::from_iter((0..20).map(|_| {
        let (release, released) = mpsc::channel();
        (release, spawn(move || released.recv().is_ok()))
    }));
    assert_ne!(thread_of_job(), first);
    for (release, result) in blocked {
        release.send(()).unwrap();
        assert!(result.recv().unwrap().unwrap());
    }
}
