//! `cargo xtask packets`: records what the server sends in the tests on 26.1, and decodes it with
//! azalea-protocol. `tests/packets` is the decoder, and describes the recordings.

use anyhow::Result;
use std::fs;
use std::process::Command;

pub(crate) fn run() -> Result<()> {
    let home = crate::root().join("target/packets");
    let recordings = home.join("recordings");
    if recordings.exists() {
        fs::remove_dir_all(&recordings)?;
    }
    fs::create_dir_all(&recordings)?;
    crate::client::install()?;
    let mut tests = Command::new(env!("CARGO"));
    tests.args(
        "test --workspace --exclude chunkwright-python --locked --test it -- server::".split(' '),
    );
    crate::run(tests.env("CHUNKWRIGHT_PACKETS", &recordings).current_dir(crate::root()))?;

    let mut decoder = Command::new("rustup");
    decoder.args("run nightly cargo run --locked --target-dir".split(' ')).arg(home);
    crate::run(decoder.arg("--").arg(recordings).current_dir(crate::root().join("tests/packets")))
}
