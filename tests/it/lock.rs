//! `session.lock`, against a Java process that takes it as the game does.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use chunkwright_testkit::{TempDir, files, program};
use chunkwright_world::Access;

use crate::support::{Run, World};

/// Says whether it got the lock, and holds it until its input ends.
const GAME: &str = r#"
import java.nio.channels.FileChannel;
import java.nio.file.*;

final class Game {
    public static void main(String[] arguments) throws Exception {
        Path path = Path.of(arguments[0], "session.lock");
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            System.out.println(file.tryLock() == null ? "refused" : "locked");
            System.in.read();
        }
    }
}
"#;

#[test]
fn the_game_and_the_editor_keep_each_other_out() {
    let (Some(javac), Some(java)) = (program("javac"), program("java")) else { return };
    let classes = TempDir::new().unwrap();
    fs::write(classes.path().join("Game.java"), GAME).unwrap();
    Run::of(Command::new(javac).args(["-Xlint:all", "-Werror", "Game.java"]).current_dir(&classes))
        .ok();
    let world = World::flat();
    let start = |expected: &str| {
        let mut command = Command::new(&java);
        command.args(["-cp", ".", "Game"]).arg(world.path()).current_dir(&classes);
        let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(
            BufReader::new(game.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
            expected
        );
        game
    };
    let stop = |mut game: Child| assert!(game.wait().unwrap().success());

    let editor = chunkwright::__program::config::open(world.path(), Access::Write).unwrap();
    assert!(chunkwright::__program::config::open(world.path(), Access::Write).is_err());
    world.run("edit", &["history"]).fails(1, &["session.lock"]);
    if cfg!(target_os = "linux") {
        // As a copy of the folder does.
        fs::read(world.path().join("session.lock")).unwrap();
    }
    stop(start("refused"));
    drop(editor);

    let before = files(world.path());
    let game = start("locked");
    let refused =
        world.run("edit", &["--json", "sel world", "set stone"]).fails(1, &["session.lock"]);
    assert_eq!(refused.json().len(), 1);
    world.run("check", &[]).ok();
    world.edit(&["--dry-run", "sel world", "set stone"]);
    stop(game);
    assert!(files(world.path()) == before);
    world.edit(&["history"]);
}
