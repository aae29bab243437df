//! The real program, killed or out of room in the middle of a change.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Instant;

use chunkwright_geom::Seed;
use chunkwright_testkit::{Snapshot, files};

use crate::support::World;

const EDIT: &[&str] = &["--seed=1", "pos1 -30,-63,-30", "pos2 30,-40,30", "set stone,dirt,glass"];
const UNDO: &[&str] = &["undo"];

/// A world that an edit and its undo take back and forth.
struct Seesaw {
    world: World,
    plain: Snapshot,
    edited: Snapshot,
    is_edited: bool,
}

impl Seesaw {
    fn new() -> Self {
        let world = World::flat();
        let plain = world.snapshot();
        world.edit(EDIT);
        Self { edited: world.snapshot(), world, plain, is_edited: true }
    }

    fn next_change(&self) -> &'static [&'static str] {
        if self.is_edited { UNDO } else { EDIT }
    }

    /// Kills the next change once `wait` returns.
    fn kill(&mut self, wait: impl FnOnce(&mut Child)) {
        let mut command = self.world.command("edit", self.next_change());
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        wait(&mut child);
        child.kill().unwrap();
        child.wait().unwrap();
        self.settle();
    }

    /// Checks that the change is whole and in the history, or absent. Says whether it was unfinished.
    fn settle(&mut self) -> bool {
        // The independent reader panics on any region that the game could not read.
        self.world.snapshot();
        let check = self.world.run("check", &["--json"]);
        let unfinished = check.json()[0]["unfinished_edits"] != serde_json::json!([]);
        assert_eq!(check.code, Some(unfinished.into()), "{check:?}");

        let next = self.world.run("edit", &["history"]).ok();
        assert_eq!(format!("{next:?}").contains("rolled back"), unfinished, "{next:?}");
        let (now, was_edited) = (self.world.snapshot(), self.is_edited);
        self.is_edited = now == self.edited;
        assert!(self.is_edited || now == self.plain, "a part of the change is there");
        assert!(!unfinished || self.is_edited == was_edited);

        let preview = self.world.run("edit", &["--json", "--dry-run", "undo"]).json();
        assert_eq!(preview[0]["changed"].as_u64() > Some(0), self.is_edited, "{preview:?}");
        unfinished
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_change_whole_or_absent() {
    let mut seesaw = Seesaw::new();
    let start = Instant::now();
    seesaw.kill(|child| drop(child.wait()));
    let round = start.elapsed();
    for n in 0..12 {
        // The change itself is the first of a round's four runs.
        let share = (Seed(1).derive(n).0 % 400) as u32;
        seesaw.kill(|_| thread::sleep(round * share / 1000));
    }
}

/// A kill at a random moment may miss the save, so these are placed at each of its syncs.
#[cfg(target_os = "linux")]
#[test]
fn a_kill_inside_a_save_leaves_the_change_whole_or_absent() {
    let Some(strace) = chunkwright_testkit::program("strace") else { return };
    let mut seesaw = Seesaw::new();
    for change in [UNDO, EDIT] {
        let (was_edited, mut rollbacks) = (seesaw.is_edited, 0);
        for nth in 1..100 {
            let edit = seesaw.world.command("edit", &[&["--threads=1"], change].concat());
            let mut traced = std::process::Command::new(&strace);
            traced.args(["-f", "-e", &format!("inject=fdatasync:signal=KILL:when={nth}")]);
            traced.arg(edit.get_program()).args(edit.get_args()).output().unwrap();
            rollbacks += u32::from(seesaw.settle());
            if seesaw.is_edited != was_edited {
                break;
            }
        }
        assert_ne!(seesaw.is_edited, was_edited);
        assert!(rollbacks > 0, "no kill landed between the log's batch and its commit");
    }
}

#[test]
fn a_change_cut_off_after_any_of_its_files_is_reported_and_rolled_back() {
    let mut seesaw = Seesaw::new();
    for _ in [UNDO, EDIT] {
        let whole = seesaw.world.cut_off(seesaw.next_change(), |world| {
            let (plain, edited) = (seesaw.plain.clone(), seesaw.edited.clone());
            assert!(Seesaw { world, plain, edited, ..seesaw }.settle());
        });
        assert_eq!(whole, 4);
        seesaw.is_edited ^= true;
    }
}

#[test]
fn a_populate_that_is_cut_off_leaves_no_site_and_forgets_what_it_decided() {
    let world = World::flat().with_dots();
    world.site("dot.txt", "\nG:1\nB(41,0) E(Pi,)");
    let (before, populate) = (world.snapshot(), ["site populate --all"]);
    let whole = world.cut_off(&populate, |crashed| {
        crashed.run("check", &[]).fails(1, &["site populate"]);
        assert!(format!("{:?}", crashed.run("edit", &["history"]).ok()).contains("rolled back"));
        before.assert_same(&crashed.snapshot());
        assert_eq!(crashed.last(&populate)["count"], 16);
        world.snapshot().assert_same(&crashed.snapshot());
    });
    // Four regions each of terrain, entities and notes.
    assert_eq!(whole, 12);
}

#[test]
fn a_move_and_a_cut_that_are_never_saved_leave_the_clipboard_as_it_was() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 0,0,0", "set stone", "tp 0,0,0", "move"]);
    for lost in [&["//at 5,0,0 //paste"][..], &["//pos 0,-61,0 3,-61,3", "//cut", "//rotate 90"]] {
        let open = chunkwright::World::open(world.path()).unwrap();
        let mut session = open.session("console").unwrap();
        lost.iter().for_each(|line| drop(session.run(line).unwrap()));
        let killed = world.copy();
        assert_eq!(killed.last(&["at 5,0,0 paste"])["changed"], 2);
        assert_eq!(
            [0, 5].map(|x| killed.overworld().block([x, 0, 0])),
            ["minecraft:air", "minecraft:stone"]
        );
    }
}

#[cfg(unix)]
#[test]
fn a_rollback_waits_for_a_region_file_that_cannot_be_read() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 0,0,0", "set gold_block"]);
    let before = world.snapshot();
    world.cut_off(&["pos 0,0,0 0,0,0", "move 8 west"], |crashed| {
        let refused =
            |cause| crashed.run("edit", &["history"]).fails(1, &["cannot be rolled back", cause]);
        let (file, away) = (crashed.path().join("region/r.0.0.mca"), crashed.path().join("away"));
        let bytes = fs::read(&file).unwrap();
        fs::write(&file, [&[0; 8192], &bytes[8192..]].concat()).unwrap();
        refused("zeroed");
        fs::write(&file, bytes).unwrap();
        for linked in [&*file, file.parent().unwrap()] {
            fs::rename(linked, &away).unwrap();
            std::os::unix::fs::symlink("unmounted", linked).unwrap();
            refused("link");
            fs::remove_file(linked).unwrap();
            fs::rename(&away, linked).unwrap();
        }
        assert!(crashed.run("edit", &["history"]).ok().stderr.contains("rolled back"));
        before.assert_same(&crashed.snapshot());
    });
}

impl World {
    /// Makes a change, and hands `inspect` a copy of the world as a kill would have left it before
    /// and after each region file was switched. Gives the number of those files.
    fn cut_off(&self, change: &[&str], inspect: impl Fn(Self)) -> usize {
        const LOG_HEADER: usize = 36;
        let log = Path::new("chunkwright/history/log");
        // A world has no log before its first edit.
        if !self.path().join(log).exists() {
            self.edit(&["--session=other", "sphere stone 0", "undo"]);
        }
        let (start, old) = (self.copy(), files(self.path()));
        self.edit(change);
        let mut new = files(self.path());
        new.retain(|path, bytes| old.get(path) != Some(bytes));
        // The header commits the change, and is written last.
        new.get_mut(log).unwrap()[..LOG_HEADER].copy_from_slice(&old[log][..LOG_HEADER]);
        let (regions, history): (Vec<_>, Vec<_>) =
            new.iter().partition(|(path, _)| path.extension().is_some_and(|it| it == "mca"));
        for switched in 0..=regions.len() {
            let crashed = start.copy();
            for (path, bytes) in history.iter().chain(&regions[..switched]) {
                let path = crashed.path().join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, bytes).unwrap();
            }
            inspect(crashed);
        }
        regions.len()
    }
}

/// A limit on the size of files makes writes fail half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_finds_no_room_is_an_error_that_loses_nothing() {
    let mut seesaw = Seesaw::new();
    for _ in [UNDO, EDIT] {
        let was_edited = seesaw.is_edited;
        for blocks in (0..16).map(|power| 1 << power) {
            let change = seesaw.world.command("edit", seesaw.next_change());
            let script = format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" "$@""#);
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script]).arg(change.get_program()).args(change.get_args());
            let run = crate::support::Run::of(&mut shell);
            seesaw.settle();
            if seesaw.is_edited != was_edited {
                assert!(run.code == Some(0) && blocks > 1, "{run:?}");
                break;
            }
            run.fails(1, &["File too large", "rolled back"]);
        }
        assert_ne!(seesaw.is_edited, was_edited);
    }
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_inside_a_command_fails_the_edits_before_it() {
    let world = World::flat();
    let lines = ["pos1 0,0,0", "pos2 1,0,0", "set stone", "sandbox set sand", "sandbox commit"];
    let change = world.command("edit", &lines);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 4; exec "$0" "$@""#]);
    let run = crate::support::Run::of(shell.arg(change.get_program()).args(change.get_args()));
    let run = run.fails(1, &["rolled back"]);
    assert!(!format!("{run:?}").contains("Changed"), "{run:?}");
    assert_eq!(world.last(&[lines[0], lines[1], "count air"])["count"], 2);
}
