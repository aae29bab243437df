//! A running `chunkwright open`, and requests to it.

use crate::measure::Bench;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use wait4::Wait4;

/// The program ends with this value.
pub(crate) struct Editor {
    /// `None` once it has been waited for.
    process: Option<Child>,
    address: String,
    token: String,
}

impl Editor {
    /// Opens the working world.
    pub(crate) fn start(bench: &Bench) -> Result<Self> {
        let mut command = bench.program("open");
        command.arg("--no-browser").env("CHUNKWRIGHT_CACHE", bench.scratch.join("cache"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().context("no output")?).read_line(&mut line)?;
        let url = line.trim().strip_prefix("Open http://").and_then(|it| it.split_once("/#"));
        let (address, token) = url.context("the editor has not started")?;
        Ok(Self { process: Some(process), address: address.into(), token: token.into() })
    }

    pub(crate) fn get(&self, path: &str) -> Result<Vec<u8>> {
        self.send("GET", path, "")
    }

    pub(crate) fn post(&self, path: &str, body: &Value) -> Result<Vec<u8>> {
        self.send("POST", path, &body.to_string())
    }

    /// Ends the program, and gives the most memory that it has used, in bytes.
    pub(crate) fn peak_memory(mut self) -> Result<u64> {
        let mut process = self.process.take().context("it has ended")?;
        process.kill()?;
        Ok(process.wait4()?.rusage.maxrss)
    }

    fn send(&self, method: &str, path: &str, body: &str) -> Result<Vec<u8>> {
        let (Self { address, token, .. }, length) = (self, body.len());
        let request = format!(
            "{method} /{path} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
             Connection: close\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let mut stream = TcpStream::connect(address)?;
        stream.write_all(request.as_bytes())?;
        let mut response = Vec::new();
        stream.read_to_end(&mut response)?;
        ensure!(response.starts_with(b"HTTP/1.1 200"), "{}", String::from_utf8_lossy(&response));
        let head = response.windows(4).position(|it| it == b"\r\n\r\n").context("no body")?;
        response.drain(..head + 4);
        Ok(response)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
