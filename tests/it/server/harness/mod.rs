//! The real server on a free port, its console, and clients for it.
//!
//! A test waits for a condition, never for a time. Each wait moves past what it found, so the next
//! one sees only what came later.

mod bots;

use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use chunkwright_testkit::wire::PATIENCE;

pub(crate) use bots::{Bot, Bots, Face};

use crate::support::World;

/// Asks until there is an answer. The last `Err` says what was there instead.
#[track_caller]
pub(crate) fn wait_for<T>(mut answer: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match answer() {
            Ok(answer) => return answer,
            Err(instead) => assert!(start.elapsed() < PATIENCE, "waited in vain: {instead}"),
        }
        thread::sleep(Duration::from_millis(20));
    }
}

/// A running `chunkwright serve`, which is killed when this is dropped.
pub(crate) struct Server {
    pub address: SocketAddr,
    pub process: Child,
    /// The lines of the log that a wait has passed.
    pub log: Vec<String>,
    lines: Receiver<String>,
}

impl Server {
    /// Starts with `--offline`, and with these operators.
    pub(crate) fn offline(world: &World, operators: &[&str]) -> Self {
        let operators = operators.iter().flat_map(|name| ["--op", name]);
        Self::start(world, &Vec::from_iter(operators.chain(["--offline"])))
    }

    /// Unless it is offline, the world's config must name a `session-server` on loopback.
    pub(crate) fn start(world: &World, arguments: &[&str]) -> Self {
        let config = std::fs::read_to_string(world.path().join("chunkwright/config.toml"));
        let is_mocked = config.is_ok_and(|it| it.contains("session-server = \"http://127.0.0.1:"));
        assert!(is_mocked || arguments.contains(&"--offline"), "no test may call Mojang");

        Self::spawn(world.command("serve", &[&["--bind", "127.0.0.1:0"], arguments].concat()))
    }

    /// Runs a command that starts a server, which must not call Mojang either.
    pub(crate) fn spawn(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (process.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let mut server = Self { address: ([0; 4], 0).into(), process, log: Vec::new(), lines };
        server.address = server.logs("Listening on ").rsplit(' ').next().unwrap().parse().unwrap();
        server
    }

    /// Types a line at the console.
    pub(crate) fn type_line(&mut self, line: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Waits for a line of the log with `words` in it, and gives it.
    #[track_caller]
    pub(crate) fn logs(&mut self, words: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let Ok(line) = self.lines.recv_timeout(left) else { panic!("no {words:?} in the log") };
            self.log.push(line.clone());
            if line.contains(words) {
                return line;
            }
        }
    }

    /// Types a line, and waits for `answer` in the log.
    #[track_caller]
    pub(crate) fn run(&mut self, line: &str, answer: &str) -> String {
        self.type_line(line);
        self.logs(answer)
    }

    /// Types `stop`, and gives the whole log.
    #[track_caller]
    pub(crate) fn stop(mut self) -> Vec<String> {
        self.type_line("stop");
        self.ends_cleanly()
    }

    /// Kills it, and gives the whole log.
    pub(crate) fn kill(mut self) -> Vec<String> {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.log.drain(..).chain(&self.lines).collect()
    }

    /// Waits for exit status 0, and gives the whole log.
    #[track_caller]
    pub(crate) fn ends_cleanly(mut self) -> Vec<String> {
        self.logs("the server has stopped");
        assert!(self.process.wait().unwrap().success());
        std::mem::take(&mut self.log)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
        if thread::panicking() {
            self.log.extend(&self.lines);
            eprintln!("The server's log:\n{}", self.log.join("\n"));
        }
    }
}
