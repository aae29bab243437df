//! Shares that refuse calls, links, paths with `~`, and what a kill leaves behind.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use chunkwright_testkit::{TempDir, files};

use crate::support::{Run, World, chunkwright};

const REGION: &str = "region/r.0.0.mca";
/// Changes one of a region's four chunks, which is done in place.
const SMALL_EDIT: &[&str] = &["pos1 8,0,8", "pos2 8,0,8", "set stone"];
/// Changes all four, for which the file is written anew.
const LARGE_EDIT: &[&str] = &["pos1 0,0,0", "pos2 31,0,31", "set glass"];

/// Runs `command` under strace, and gives the trace too.
#[cfg(target_os = "linux")]
fn traced(options: &[&str], command: &Command) -> Option<(Run, String)> {
    let (folder, mut strace) =
        (TempDir::new().unwrap(), Command::new(chunkwright_testkit::program("strace")?));
    let trace = folder.path().join("trace");
    strace.args(["-f", "-y", "-o"]).arg(&trace).args(options);
    let run = Run::of(strace.arg(command.get_program()).args(command.get_args()));
    Some((run, fs::read_to_string(trace).unwrap()))
}

#[cfg(target_os = "linux")]
#[test]
fn folders_and_new_dat_files_are_synced_with_their_metadata() {
    let folder = TempDir::new().unwrap();
    let mut new = chunkwright();
    new.arg("new").arg(folder.path()).args(["--terrain", "flat", "--radius", "1"]);
    let Some((run, trace)) = traced(&["-e", "trace=fsync,fdatasync"], &new) else { return };
    run.ok();
    for name in ["/region>", "/level.dat>"] {
        let calls = Vec::from_iter(trace.lines().filter(|line| line.contains(name)));
        assert!(!calls.is_empty() && calls.iter().all(|it| it.contains(" fsync(")), "{trace}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_share_that_cannot_sync_folders_is_edited_and_a_failing_disk_is_not() {
    for (errno, code, block) in [("EINVAL", 0, "minecraft:glass"), ("EIO", 1, "minecraft:air")] {
        let world = World::flat();
        let (folder, fault) =
            (world.path().join("region"), format!("inject=fsync,fdatasync:error={errno}"));
        let options = ["-P", folder.to_str().unwrap(), "-e", &fault];
        let Some((run, trace)) = traced(&options, &world.command("edit", LARGE_EDIT)) else {
            return;
        };
        assert!(run.code == Some(code) && trace.contains("INJECTED"), "{run:?}");
        world.edit(&["history"]);
        assert_eq!(world.overworld().block([0, 0, 0]), block);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_share_without_permissions_is_edited() {
    let world = World::flat();
    let options = ["-e", "trace=fchmod", "-e", "inject=fchmod:error=EPERM"];
    let Some((run, trace)) = traced(&options, &world.command("edit", LARGE_EDIT)) else { return };
    run.ok();
    assert!(trace.contains("INJECTED"), "{trace}");
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:glass");
}

#[test]
fn a_linked_region_file_stays_a_link_whatever_the_size_of_the_edit() {
    let (world, elsewhere) = (World::flat(), TempDir::new().unwrap());
    let (link, target) = (world.path().join(REGION), elsewhere.path().join("region.mca"));
    fs::rename(&link, &target).unwrap();
    symlink(&target, &link).unwrap();
    for (edit, block) in [(SMALL_EDIT, "minecraft:stone"), (LARGE_EDIT, "minecraft:glass")] {
        world.edit(edit);
        assert_eq!(fs::read_link(&link).unwrap(), target);
        assert_eq!(world.overworld().block([8, 0, 8]), block);
    }

    let draft = elsewhere.path().join("region.mca.chunkwright-draft");
    fs::write(&draft, "left by a kill").unwrap();
    world.edit(&["history"]);
    assert!(!draft.exists());

    fs::remove_file(target).unwrap();
    world.run("check", &[]).fails(1, &[REGION, "link"]);
    world.run("edit", SMALL_EDIT).fails(1, &[REGION, "link"]);
}

#[test]
fn a_tilde_is_the_home_folder_in_the_config_and_in_commands() {
    let (world, home) = (World::flat(), TempDir::new().unwrap());
    world.configure("[history]\ndir = \"~/history\"");
    let run = |subcommand, arguments: &[&str]| {
        let mut command = world.command(subcommand, arguments);
        Run::of(command.env("HOME", home.path()).current_dir(world.path())).ok()
    };
    let writing = ["copy", "schematic save ~/a.schem", "site export ~/a.txt", "render ~/a.png"];
    run("edit", &[SMALL_EDIT, &writing].concat());
    run("edit", &["schematic load ~/a.schem", "site check ~/a.txt", "undo"]);
    run("render", &["--output=~/b.png"]);
    fs::write(home.path().join("script.txt"), "redo").unwrap();
    run("edit", &["--file=~/script.txt"]);
    for name in ["history/log", "a.schem", "a.txt", "a.png", "b.png"] {
        assert!(home.path().join(name).is_file(), "{name}");
    }
    assert!(!world.path().join("~").exists());
}

#[test]
fn a_history_in_a_folder_named_tilde_stays_in_use() {
    let (world, home) = (World::flat(), TempDir::new().unwrap());
    world.configure("[history]\ndir = \"./~/history\"");
    world.edit(SMALL_EDIT);
    world.configure("[history]\ndir = \"~/history\"");
    Run::of(world.command("edit", &["undo"]).env("HOME", home.path())).ok();
    assert_eq!(world.overworld().block([8, 0, 8]), "minecraft:air");
    assert!(files(home).is_empty());
}

#[test]
fn the_drafts_of_our_own_files_go_with_the_next_edit() {
    let world = World::flat();
    world.edit(&[SMALL_EDIT, &["copy"]].concat());
    let before = files(world.path());
    for name in ["clips/console/tower.clip", "zones.bin"] {
        fs::write(world.path().join(format!("chunkwright/{name}.chunkwright-draft")), "").unwrap();
    }
    world.edit(&["history"]);
    assert!(files(world.path()) == before);
}

/// Runs `commands` as a dry run whose temporary folder is `temporary`, calls `meanwhile` when they
/// are done, and kills it.
fn kill_dry_run(world: &World, temporary: &Path, commands: &[&str], meanwhile: impl FnOnce()) {
    // The replies to these fill the pipe, which keeps the program from ending.
    let arguments = [&["--json", "--dry-run"], commands, &["help"; 400]].concat();
    let mut command = world.command("edit", &arguments);
    let mut child = command.env("TMPDIR", temporary).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for reply in replies.by_ref().take(commands.len()) {
        assert!(reply.unwrap().contains(r#""ok":true"#));
    }
    meanwhile();
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_dry_run_leaves_none_of_its_history() {
    let (world, temporary) = (World::flat(), TempDir::new().unwrap());
    kill_dry_run(&world, temporary.path(), LARGE_EDIT, || {});
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn the_clips_of_a_killed_dry_run_go_with_the_next_run_and_those_of_a_live_one_stay() {
    let (world, temporary) = (World::flat(), TempDir::new().unwrap());
    let has_clip = || files(&temporary).keys().any(|path| path.ends_with("current.clip"));
    let next_run = || Run::of(world.command("edit", &["history"]).env("TMPDIR", temporary.path()));
    kill_dry_run(&world, temporary.path(), &["pos1 0,0,0", "pos2 1,1,1", "copy"], || {
        next_run().ok();
        assert!(has_clip());
    });
    next_run().ok();
    assert!(!has_clip());
}
