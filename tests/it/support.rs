//! Runs the program on worlds in temporary folders.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::channel;
use std::time::SystemTime;

use chunkwright_records::{Course, Player, Records};
use chunkwright_testkit::{Dimension, Snapshot, TempDir, copy_folder, copy_world, snapshot};
use serde_json::Value;

/// The program, with no input.
pub(crate) fn chunkwright() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chunkwright"));
    command.stdin(Stdio::null()).env("NO_COLOR", "1");
    command
}

/// A world that is deleted with this value.
pub(crate) struct World(TempDir);

impl World {
    /// A superflat from -32 to 31: bedrock at y = -64, dirt above it, and grass at -61.
    pub(crate) fn flat() -> Self {
        Self::new(&["--terrain", "flat", "--radius", "2"])
    }

    /// [`World::flat`], as if the game had made it: a server adds no chunk.
    pub(crate) fn bounded() -> Self {
        let world = Self::flat();
        fs::remove_file(world.path().join("chunkwright/terrain.toml")).unwrap();
        world
    }

    /// A world made by `chunkwright new` with these options.
    pub(crate) fn new(options: &[&str]) -> Self {
        let world = Self(TempDir::new().unwrap());
        world.run("new", options).ok();
        world
    }

    /// A copy of a world of the corpus, if there is a corpus.
    pub(crate) fn real(name: &str) -> Option<Self> {
        copy_world(name).map(Self)
    }

    /// A copy of a small world with history, clips, zones and an arena, as release 862037e left it.
    pub(crate) fn released() -> Self {
        Self(copy_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/samples/862037e")))
    }

    pub(crate) fn copy(&self) -> Self {
        Self(copy_folder(self.path()))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// `chunkwright SUBCOMMAND WORLD ARGUMENTS`, not yet started.
    pub(crate) fn command(&self, subcommand: &str, arguments: &[&str]) -> Command {
        let mut command = chunkwright();
        command.arg(subcommand).arg(self.path()).args(arguments);
        command
    }

    pub(crate) fn run(&self, subcommand: &str, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(subcommand, arguments))
    }

    /// Runs `edit --json`, which must work, and gives its lines.
    #[track_caller]
    pub(crate) fn edit(&self, arguments: &[&str]) -> Vec<Value> {
        self.run("edit", &[&["--json"], arguments].concat()).ok().json()
    }

    /// The last line of [`World::edit`].
    #[track_caller]
    pub(crate) fn last(&self, arguments: &[&str]) -> Value {
        self.edit(arguments).pop().unwrap()
    }

    /// The overworld as it is on disk now.
    pub(crate) fn overworld(&self) -> Dimension {
        Dimension::overworld(self.path())
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        snapshot(self.path())
    }

    /// Adds a parkour run in the arena `cloud` to its records.
    pub(crate) fn record_run(&self, name: &str, jumps: u32) {
        let (player, (done, recorded)) =
            (Player { id: Default::default(), name: name.into() }, channel());
        let course = Course { arena: Some("cloud".into()), difficulty: Some("easy".into()) };
        let records = Records::open(&self.path().join("chunkwright"), &Default::default()).unwrap();
        let run = chunkwright_records::Run { player, jumps, ended: SystemTime::now(), course };
        records.record(run, move |_| done.send(()).unwrap());
        recorded.recv().unwrap();
    }

    pub(crate) fn configure(&self, config: &str) {
        fs::create_dir_all(self.path().join("chunkwright")).unwrap();
        fs::write(self.path().join("chunkwright/config.toml"), config).unwrap();
    }
}

impl From<TempDir> for World {
    fn from(folder: TempDir) -> Self {
        Self(folder)
    }
}

/// How a run of the program ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks the exit status, and that each of `words` was printed.
    #[track_caller]
    pub(crate) fn fails(self, code: i32, words: &[&str]) -> Self {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code, Some(code), "{printed}");
        for word in words {
            assert!(printed.contains(word), "no {word:?} in:\n{printed}");
        }
        self
    }

    pub(crate) fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// The message of a JSON line.
pub(crate) fn message(line: &Value) -> &str {
    line["message"].as_str().unwrap()
}

/// Sends a signal, such as `-INT`, to a program that the test has started.
#[cfg(unix)]
pub(crate) fn signal(child: &std::process::Child, name: &str) {
    Run::of(Command::new("kill").arg(name).arg(child.id().to_string())).ok();
}
