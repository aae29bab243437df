//! `cargo xtask fuzz`: builds the fuzzer, and runs one target or each in turn.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::process::Command;

/// The instrumentation that libFuzzer steers by. The `dev` profile adds the overflow checks.
const RUSTFLAGS: &str = "-Copt-level=2 -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let (named, minutes): (_, u16) = match arguments {
        [named @ .., flag, minutes] if flag == "--minutes" => {
            let number = minutes.parse().ok().filter(|&minutes| minutes > 0);
            (named, number.context("--minutes takes a whole number from 1")?)
        }
        named => (named, 5),
    };
    let all = targets()?;
    for name in named {
        ensure!(all.contains(name), "`{name}` is not one of the targets: {}", all.join(", "));
    }

    let home = crate::root().join("target/fuzz");
    for target in if named.is_empty() { &all } else { named } {
        let folder = home.join("runs").join(target);
        fs::create_dir_all(folder.join("inputs"))?;
        // Naming the platform keeps the flags away from build scripts.
        let start = "run --locked --package fuzz --features libfuzzer --target host-tuple";
        let mut command = Command::new(env!("CARGO"));
        command.args(start.split(' ')).arg("--target-dir").arg(&home);
        command.arg("--manifest-path").arg(crate::root().join("Cargo.toml"));
        command.args(["--", "inputs", "-timeout=20", "-max_len=65536"]);
        command.arg(format!("-dict={}", crate::root().join("fuzz/seeds/dictionary").display()));
        command.arg(format!("-max_total_time={}", u32::from(minutes) * 60));
        command.env("RUSTFLAGS", RUSTFLAGS).env("CHUNKWRIGHT_FUZZ_TARGET", target);
        crate::run(command.current_dir(&folder))
            .with_context(|| format!("any input that failed is in {}", folder.display()))?;
    }
    Ok(())
}

fn targets() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(crate::root().join("fuzz/src/targets"))? {
        let name = entry?.file_name().to_string_lossy().replace(".rs", "");
        names.extend(Some(name).filter(|name| name != "mod"));
    }
    names.sort();
    Ok(names)
}
