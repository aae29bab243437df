//! Runs the browser editor, sends it requests, and drives its page.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use chunkwright_testkit::{TempDir, program, skip};
use serde_json::{Value, json};

use crate::support::{World, chunkwright};

/// An edit that takes hours for each chunk, so that a test cannot be too slow to interrupt it.
pub(super) const ENDLESS_EDIT: &str = "//g stone s = 0; for (i = 1, 250) for (j = 1, 250) s += 1";

/// A running `chunkwright open`, which ends with this value.
pub(super) struct Editor {
    pub process: Child,
    client: Client,
    /// Its home folder, which holds its cache.
    pub home: TempDir,
}

/// Sends requests to a browser editor.
pub(super) struct Client {
    pub port: u16,
    pub token: String,
}

pub(super) struct Response {
    pub status: u16,
    /// The status line and the headers, in lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Editor {
    pub(super) fn open(world: &World, options: &[&str]) -> Self {
        Self::start(world.command("open", options).arg("--no-browser"), TempDir::new().unwrap())
    }

    /// Starts without a world, for a user with this home folder.
    pub(super) fn at_home(home: TempDir) -> Self {
        Self::start(chunkwright().args(["open", "--no-browser"]), home)
    }

    pub(super) fn start(command: &mut Command, home: TempDir) -> Self {
        command.env("HOME", home.path()).env("CHUNKWRIGHT_CACHE", home.path().join("cache"));
        let mut process =
            command.env_remove("XDG_DATA_HOME").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("Open http://127.0.0.1:").expect(&line);
        let (port, token) = address.split_once("/#").unwrap();
        Self { process, client: Client { port: port.parse().unwrap(), token: token.into() }, home }
    }
}

impl Deref for Editor {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Client {
    /// Sends a request with exactly these headers, without waiting for the answer.
    pub(super) fn write(&self, start: &str, headers: &[&str], body: impl AsRef<[u8]>) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let headers = String::from_iter(headers.iter().map(|it| format!("{it}\r\n")));
        let length = body.as_ref().len();
        let head =
            format!("{start} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}");
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body.as_ref()].concat()).unwrap();
        stream
    }

    pub(super) fn send(&self, start: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Response {
        let mut bytes = Vec::new();
        self.write(start, headers, body).read_to_end(&mut bytes).unwrap();
        let body = bytes.split_off(bytes.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap().to_lowercase();
        Response { status: head[9..12].parse().unwrap(), head, body }
    }

    pub(super) fn authorization(&self) -> String {
        format!("Authorization: Bearer {}", self.token)
    }

    pub(super) fn get(&self, route: &str) -> Response {
        self.send(&format!("GET /api/{route}"), &["Host: localhost", &self.authorization()], "")
    }

    pub(super) fn post(&self, route: &str, body: &Value) -> Response {
        let headers = ["Host: localhost", "Content-Type: application/json", &self.authorization()];
        self.send(&format!("POST /api/{route}"), &headers, body.to_string())
    }

    /// The reply of `/api/run`.
    pub(super) fn run(&self, command: &str) -> Value {
        self.post("run", &json!({"command": command})).json()
    }

    /// The answer to a command from the page.
    pub(super) fn submit(&self, command: &str, previews_edits: bool) -> Value {
        self.post("submit", &json!({"command": command, "previewsEdits": previews_edits})).json()
    }

    /// The answer to applying the open preview.
    pub(super) fn apply(&self) -> Value {
        let id = &self.get("state").json()["world"]["preview"]["id"];
        self.post("apply", &json!({"id": id})).json()
    }

    /// Starts a scenario of `crates/web/page/tests` on the page. It skips without Chromium.
    pub(super) fn play(&self, scenario: &str, arguments: &[&Path]) -> Option<Scenario> {
        let (node, chromium) = (program("node")?, program("chromium")?);
        let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/web/page");
        if !page.join("node_modules/playwright-core").is_dir() {
            skip("Playwright is not installed; run `cargo xtask client`");
            return None;
        }
        let mut command = Command::new(node);
        command
            .arg(page.join("tests/run.js"))
            .arg(scenario)
            .args(arguments)
            .env("CHROMIUM", chromium);
        command.env("EDITOR_URL", format!("http://127.0.0.1:{}/#{}", self.port, self.token));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        Some(Scenario { process, lines, is_paused: false })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Response {
    #[track_caller]
    pub(super) fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }
}

/// A script that uses the page, and pauses at named steps so that the test can look at the disk.
pub(super) struct Scenario {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    is_paused: bool,
}

impl Scenario {
    /// Lets it go on to its next step, which must be this one. Gives the text that it sends along.
    #[track_caller]
    pub(super) fn until(&mut self, step: &str) -> String {
        if std::mem::replace(&mut self.is_paused, true) {
            writeln!(self.process.stdin.as_mut().unwrap()).unwrap();
        }
        let line = self.lines.next().expect("the scenario has failed; its error is above").unwrap();
        let (reached, text): (String, String) = serde_json::from_str(&line).unwrap();
        assert_eq!(reached, step);
        text
    }

    /// Lets it run to its end.
    #[track_caller]
    pub(super) fn finish(mut self) {
        self.until("end");
    }
}

impl Drop for Scenario {
    /// Closing its input makes it close the browser.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
