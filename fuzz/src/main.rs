//! Runs one target under libFuzzer. `cargo xtask fuzz` builds and starts it.
#![no_main]

use std::alloc::System;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use cap::Cap;
use chunkwright_chunk::checksum;
use fuzz::{TARGETS, Target, mutate_nbt};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// libFuzzer's own limit would miss memory that is asked for and never touched.
#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, 1 << 30);

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("CHUNKWRIGHT_FUZZ_TARGET").expect("xtask names the target");
    TARGETS.iter().find(|target| target.name == name).expect("each file is a target")
});

/// Writes the seeds to `inputs`, before libFuzzer reads that folder.
fn prepare() {
    // Work on other threads would make the coverage of an input differ from run to run.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("nothing has run yet");
    let corpus = env::var_os("CHUNKWRIGHT_CORPUS");
    let real = corpus.iter().flat_map(|corpus| (TARGET.real_seeds)(Path::new(corpus)));
    for seed in real.chain((TARGET.seeds)()) {
        fs::write(format!("inputs/{:016x}", checksum(&seed)), seed).expect("xtask made the folder");
    }
}

fuzz_target!(init: prepare(), |input| drop((TARGET.run)(input)));

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let scramble = |bytes: &mut Vec<u8>| {
        let (size, most) = (bytes.len(), bytes.len() + 32);
        bytes.resize(most, 0);
        let size = fuzzer_mutate(bytes, size, most);
        bytes.truncate(size);
    };
    let as_tree = TARGET.takes_nbt && !seed.is_multiple_of(4);
    match as_tree.then(|| mutate_nbt(&data[..size], seed.into(), scramble)).flatten() {
        Some(nbt) if nbt.len() <= most => {
            data[..nbt.len()].copy_from_slice(&nbt);
            nbt.len()
        }
        _ => fuzzer_mutate(data, size, most),
    }
});
