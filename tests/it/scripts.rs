//! Scripts, JSON lines, closed pipes and Ctrl-C.

use std::fs::{self, File};

use serde_json::json;

use crate::support::{Run, World};

fn script(world: &World, text: impl AsRef<[u8]>) -> String {
    let path = world.path().join("my script.txt");
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn a_script_as_people_save_it_runs_like_a_clean_one_from_a_file_or_a_pipe() {
    let world = World::flat();
    let clean = world.edit(&["--dry-run", "//pos1 0,0,0", "//pos2 1 1 1", "//set stone"]);
    assert_eq!(clean.len(), 3);
    let path = script(
        &world,
        "\u{feff}# Stone\r\n\r\n\t/POS1\t0,0,0  \r\n  # more\rpos2 1  1\t1\r\n \r\n//Set Stone",
    );
    assert_eq!(world.edit(&["--dry-run", "-f", &path]), clean);
    let piped = Run::of(world.command("edit", &["--json"]).stdin(File::open(path).unwrap()));
    assert_eq!(piped.ok().json(), clean);
}

#[test]
fn a_syntax_error_has_its_file_and_line_and_nothing_runs() {
    let world = World::flat();
    let path = script(&world, "sel world\nset sand\n\n# a comment\nset stoen\n");
    let lines = world.run("edit", &["--json", "-f", &path]).fails(1, &["my script.txt:5:5"]).json();
    assert_eq!((lines.len(), &lines[0]["ok"]), (1, &json!(false)));
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:air");
}

#[test]
fn a_script_that_is_empty_or_cannot_be_read_is_reported() {
    let world = World::flat();
    assert!(world.run("edit", &[]).ok().stderr.contains("no commands"));
    world.run("edit", &["-f", "lost.txt"]).fails(1, &["lost.txt"]);
    world
        .run("edit", &["-f", &script(&world, b"\xff\xfes\0")])
        .fails(1, &["my script.txt", "save it as UTF-8"]);
    world.run("edit", &[&script(&world, "size")]).fails(1, &["to run a script, write `-f"]);
}

#[test]
fn the_first_failure_stops_a_script_and_what_came_before_can_be_undone() {
    let world = World::flat();
    let before = world.snapshot();
    let commands =
        ["--json", "pos1 0,319,0", "pos2 0,321,0", "set stone", "size --sel no", "set sand"];
    let lines = world.run("edit", &commands).fails(1, &[]).json();
    assert_eq!(lines.iter().map(|line| &line["ok"]).collect::<Vec<_>>(), [true, true, true, false]);
    assert_eq!((&lines[2]["changed"], &lines[2]["skipped"]), (&json!(1), &json!({"height": 2})));
    assert_eq!(world.overworld().block([0, 319, 0]), "minecraft:stone");
    world.edit(&["undo"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_closed_pipe_neither_panics_nor_cuts_a_script_short() {
    let world = World::flat();
    let mut completions = crate::support::chunkwright();
    completions.args(["completions", "bash"]);
    let edit = world.command("edit", &["pos1 0,0,0", "pos2 0,0,0", "set stone"]);
    for mut command in [edit, world.command("info", &[]), completions] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(command.stdout(writer)).ok().stderr, "");
    }
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:stone");
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_exactly_the_edits_that_were_reported() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let (world, twin) = (World::flat(), World::flat());
    let text = format!("sel world\n{}", "set stone,dirt,sand\n".repeat(10_000));
    let mut command = world.command("edit", &["--json", "--seed=1", "-f", &script(&world, &text)]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut printed = String::new();
    stdout.read_line(&mut printed).unwrap();
    Run::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).ok();
    stdout.read_to_string(&mut printed).unwrap();
    let run = Run { code: child.wait().unwrap().code(), stdout: printed, stderr: String::new() };
    let done = run.fails(1, &["cancelled"]).json().len() - 1;
    twin.edit(&["--seed=1"].into_iter().chain(text.lines().take(done)).collect::<Vec<_>>());
    twin.snapshot().assert_same(&world.snapshot());
    world.run("check", &[]).ok();
}
