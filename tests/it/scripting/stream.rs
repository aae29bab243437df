//! `edit --stream`, as a conversation over pipes, and `edit --quiet`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Run, World, message};

/// A running `edit --stream --json`. A missing answer blocks the test.
struct Conversation {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Conversation {
    fn start(world: &World) -> Self {
        let mut command = world.command("edit", &["--stream", "--json"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn ask(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        self.answer()
    }

    fn answer(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Closes the input, and gives the exit status.
    fn end(mut self) -> Option<i32> {
        let code = self.child.wait().unwrap().code();
        assert_eq!(self.answers.lines().count(), 0, "an answer that nobody asked for");
        code
    }
}

#[test]
fn each_answer_comes_before_the_next_line_and_its_edit_is_on_disk() {
    let world = World::flat();
    let mut talk = Conversation::start(&world);
    let ground = talk.ask("\u{feff}# a comment\r\n\r\n//ground 3,0,4\r")["position"].clone();
    let y = ground[1].as_i64().unwrap() + 1;
    assert_eq!(talk.ask(format!("//pos 3,{y},4 3,{y},4"))["ok"], true);
    let entry = talk.ask("//set gold_block")["entry"].clone();
    assert_eq!(world.overworld().block([3, y as i32, 4]), "minecraft:gold_block");
    assert_eq!(talk.ask(format!("//undo --entry {entry}"))["changed"], 1);
    assert_eq!(world.overworld().block([3, y as i32, 4]), "minecraft:air");
    assert_eq!(talk.end(), Some(0));
}

#[test]
fn a_stream_goes_on_after_any_kind_of_bad_line_and_ends_with_status_1() {
    let world = World::flat();
    let mut talk = Conversation::start(&world);
    talk.ask("//pos 0,0,0 1,0,0");
    let overlong = format!("//set stone{}dirt", " ".repeat(200_000));
    let bad: [(&[u8], _, _); 4] = [
        (b"//set stoen", "syntax", 7),
        (b"//paste", "invalid", 1),
        (b"//set \xff", "data", 1),
        (overlong.as_bytes(), "limit", 1),
    ];
    for (number, (line, kind, column)) in (2..).zip(bad) {
        let answer = talk.ask(line);
        assert_eq!(answer["error"], json!({"kind": kind, "line": number, "column": column}));
    }
    assert_eq!(talk.ask("//set stone")["changed"], 2);
    assert_eq!(talk.end(), Some(1));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_stream_that_waits_for_input() {
    let world = World::flat();
    let mut talk = Conversation::start(&world);
    talk.ask("//at 0,0,0 //sphere stone 0");
    crate::support::signal(&talk.child, "-INT");
    assert_eq!(talk.answer()["error"]["kind"], "cancelled");
    assert_eq!(talk.end(), Some(1));
    assert_eq!(world.overworld().block([0; 3]), "minecraft:stone");
}

#[test]
fn a_stream_takes_neither_arguments_nor_atomic() {
    let world = World::flat();
    for other in ["//undo", "--atomic"] {
        world.run("edit", &["--stream", other]).fails(2, &["cannot be used with"]);
    }
}

#[test]
fn quiet_prints_only_changes_warnings_and_errors() {
    let world = World::flat();
    let lines = ["--quiet", "pos 0,0,0 1,0,0", "set stone", "count stone", "undo", "paste"];
    let Run { stdout, .. } = world.run("edit", &lines).fails(1, &["the clipboard is empty"]);
    assert_eq!(stdout, "Changed 2 blocks.\nUndid 1 edit. Changed 2 blocks.\n");

    let json = world.run("edit", &[&["--json"], &lines[..]].concat()).json();
    assert_eq!(Vec::from_iter(json.iter().map(|line| &line["ok"])), [true, true, false]);
    assert_eq!((message(&json[0]), &json[2]["error"]["line"]), ("Changed 2 blocks.", &json!(5)));

    let empty = world.run("edit", &["--quiet"]).ok();
    assert!(empty.stdout.is_empty() && empty.stderr.contains("holds no commands"), "{empty:?}");
}
