//! A session's commands, run in order off the caller's thread.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail the test by panicking")]

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock};

use chunkwright_builder::commands::{editing_groups, session_groups};
use chunkwright_builder::{CommandJob, CommandOutcome, CommandRunner, FinishedJob, SessionQueue};
use chunkwright_builder::{Group, Mode, Name, Place, Privileges, Registry, Session};
use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_terrain::{NewWorld, Terrain};
use chunkwright_world::{Access, ChunkCache, DimensionId, Error, Progress, View, World};
use tempfile::TempDir;

static GROUPS: LazyLock<Vec<Group>> =
    LazyLock::new(|| editing_groups().into_iter().chain(session_groups()).collect());

/// Each job's `reply_to` is its line.
type Queue = SessionQueue<&'static str>;
type Finished = FinishedJob<&'static str>;

const SELECT: &str = "//pos 0,-50,0 1,-50,0";

#[test]
fn commands_run_one_at_a_time_in_order_in_one_session() {
    let front = Front::new();
    let mut queue = front.queue([SELECT, "//set stone", "//count stone"]);
    let first = front.start(&mut queue, || {}).unwrap().recv().unwrap();
    assert!(front.start(&mut queue, || {}).is_none());
    assert_eq!((queue.waiting(), queue.unfinished()), (2, 3));
    assert_eq!(queue.finish(first).reply_to, SELECT);
    assert_eq!(queue.snapshot().selections.len(), 1);

    assert_eq!(front.run_next(&mut queue).reply.unwrap().changed, Some(2));
    assert_eq!(front.run_next(&mut queue).reply.unwrap().count, Some(2));
    assert!(front.start(&mut queue, || {}).is_none());
}

#[test]
fn an_edit_is_on_disk_and_its_progress_complete_before_the_reply() {
    let front = Front::new();
    let mut queue = front.queue([SELECT, "//set stone"]);
    front.run_next(&mut queue);
    let _edit = front.start(&mut queue, || {}).unwrap().recv().unwrap();
    let progress = &queue.running().unwrap().progress;
    assert!(progress.done() > 0 && progress.done() == progress.total());

    // The editor never saves by itself.
    let Front { folder, editor, runner } = front;
    drop(runner);
    drop(Arc::into_inner(editor).unwrap());
    let world = World::open(folder.path(), Access::Read).unwrap();
    let chunks = ChunkCache::new(&world, &DimensionId::overworld()).unwrap();
    let block = chunks.view().block([0, -50, 0].into()).unwrap().unwrap();
    assert_eq!(block.kind().name(), "minecraft:stone");
}

#[test]
fn cancelling_stops_the_running_edit_and_returns_the_waiting_jobs() {
    let front = Front::new();
    let mut queue = front.queue([SELECT, "//set stone", "//set dirt"]);
    front.run_next(&mut queue);
    let (resume, finished) = front.start_paused(&mut queue);
    let dropped = queue.cancel_all();
    assert_eq!(Vec::from_iter(dropped.iter().map(|job| job.reply_to)), ["//set dirt"]);
    drop(resume);
    assert_cancelled(queue.finish(finished.recv().unwrap()));

    queue.push(front.job("//count air"));
    assert_eq!(front.run_next(&mut queue).reply.unwrap().count, Some(2));
}

#[test]
fn a_late_cancel_drops_a_move_but_reports_an_edit() {
    let front = Front::new();
    let mut queue = front.queue([SELECT, "//set stone", "//tp 5,-60,5"]);
    front.run_next(&mut queue);
    let mut cancel_late = || {
        let job = front.start(&mut queue, || {}).unwrap().recv().unwrap();
        queue.cancel_running();
        queue.finish(job)
    };
    assert_eq!(cancel_late().reply.unwrap().changed, Some(2));
    assert_cancelled(cancel_late());
}

#[test]
fn waiting_jobs_can_follow_a_move() {
    let front = Front::new();
    let mut queue = front.queue(["//tp 5,-60,5", "//tp ~1,~,~"]);
    let [from, to] = front.run_next(&mut queue).moved.unwrap();
    queue.relocate(&from, &to);
    assert_eq!(front.run_next(&mut queue).moved.unwrap()[1].position, BlockPos::from([6, -60, 5]));
}

#[test]
fn a_panic_fails_one_job_and_the_queue_goes_on() {
    let front = Front::new();
    let mut queue = front.queue([SELECT, SELECT]);
    let crashed = front.start(&mut queue, || panic!("on purpose")).unwrap().recv().unwrap();
    assert!(queue.finish(crashed).reply.unwrap_err().message.contains("crashed"));
    front.run_next(&mut queue).reply.unwrap();
}

#[test]
fn a_session_that_is_reset_during_a_job_does_not_come_back() {
    let front = Front::new();
    let mut queue = front.queue([SELECT, "//count air"]);
    let job = front.start(&mut queue, || {}).unwrap().recv().unwrap();
    queue.reset_session();
    queue.finish(job).reply.unwrap();
    assert!(queue.snapshot().selections.is_empty());
    assert!(front.run_next(&mut queue).reply.is_err());
}

#[test]
fn a_blocked_job_delays_no_other_queue_and_is_cancelled_with_its_own() {
    let front = Front::new();
    let mut blocked = front.queue([SELECT, "//set dirt"]);
    let mut other = front.queue([SELECT, "//set stone"]);
    front.run_next(&mut blocked);
    let (resume, finished) = front.start_paused(&mut blocked);
    front.run_next(&mut other);
    let edit = front.start(&mut other, || {}).unwrap().recv().unwrap();

    drop(blocked);
    drop(resume);
    front.runner.wait_until_idle();
    // Another queue does not take the job for its own.
    assert_cancelled(other.finish(finished.try_recv().unwrap()));
    assert!(other.running().is_some());
    assert_eq!(other.finish(edit).reply.unwrap().changed, Some(2));
}

fn assert_cancelled(outcome: CommandOutcome<&str>) {
    assert_eq!(outcome.reply.unwrap_err().message, Error::Cancelled.to_string());
    assert!(outcome.moved.is_none());
}

/// The smallest front, on a flat world.
struct Front {
    editor: Arc<Editor>,
    runner: CommandRunner,
    folder: TempDir,
}

impl Front {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let flat = NewWorld { terrain: Terrain::Flat, radius: 1, ..NewWorld::DEFAULT };
        let world = flat.create(folder.path(), &Progress::default()).unwrap();
        let editor = Arc::new(Editor::open(world, &HistoryConfig::default()).unwrap());
        Self { runner: CommandRunner::new(editor.clone()), editor, folder }
    }

    fn job(&self, line: &'static str) -> CommandJob<&'static str> {
        let (world, dimension) = (self.editor.world(), DimensionId::overworld());
        let place = Place { dimension, position: world.spawn(), yaw: 0.0, pitch: 0.0 };
        let invocation = Some(Registry::new(&GROUPS).parse(line, world.version()).unwrap());
        CommandJob { reply_to: line, invocation, place, body: None }
    }

    fn queue(&self, lines: impl IntoIterator<Item = &'static str>) -> Queue {
        let mut queue = Queue::default();
        lines.into_iter().for_each(|line| queue.push(self.job(line)));
        queue
    }

    /// Starts the next job, whose worker first calls `before`.
    fn start(
        &self,
        queue: &mut Queue,
        before: impl FnOnce() + Send + 'static,
    ) -> Option<Receiver<Finished>> {
        let prepare = |session: Option<Session>, editor: &Editor| {
            before();
            let (name, dimension) = (Name::console(), DimensionId::overworld());
            session.map_or_else(|| Session::new(name, editor.world(), dimension, Seed::new(1)), Ok)
        };
        let (sender, finished) = mpsc::channel();
        let (privileges, send) =
            (Privileges::unlimited(Mode::Shell), move |it| drop(sender.send(it)));
        queue.start_next(&self.runner, privileges, prepare, send).then_some(finished)
    }

    /// Starts the next job, which waits until the sender is dropped.
    fn start_paused(&self, queue: &mut Queue) -> (Sender<()>, Receiver<Finished>) {
        let (resume, paused) = mpsc::channel();
        (resume, self.start(queue, move || assert!(paused.recv().is_err())).unwrap())
    }

    fn run_next(&self, queue: &mut Queue) -> CommandOutcome<&'static str> {
        let job = self.start(queue, || {}).unwrap().recv().unwrap();
        queue.finish(job)
    }
}
