//! A fuzz target for each parser that is written here.
//! `docs/contributing/testing.md` says how to run them.
//!
//! A target panics at a fault, and fails where the input is rightly refused. It adds whatever
//! checksum or compression its format has, since a fuzzer would not get past those.

mod mutation;
mod seeds;
mod targets;

pub use mutation::mutate_nbt;
pub use targets::TARGETS;

/// One parser under test.
#[derive(Debug)]
pub struct Target {
    /// The name of its file in `src/targets`.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]) -> anyhow::Result<()>,
    /// Inputs to start from, none of which is refused.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// More of them, from the corpus at this path.
    pub real_seeds: fn(&std::path::Path) -> Vec<Vec<u8>>,
    /// Whether its inputs are NBT, for [`mutate_nbt`].
    pub takes_nbt: bool,
}

impl Target {
    const fn new(
        name: &'static str,
        run: fn(&[u8]) -> anyhow::Result<()>,
        seeds: fn() -> Vec<Vec<u8>>,
    ) -> Self {
        Self { name, run, seeds, real_seeds: |_| Vec::new(), takes_nbt: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A target that a new format has left behind would try nothing but the first refusal.
    #[test]
    fn each_target_takes_its_seeds_and_survives_some_changes_to_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for target in TARGETS {
            let seeds = (target.seeds)();
            assert!(!seeds.is_empty());
            for (index, seed) in seeds.iter().enumerate() {
                (target.run)(seed).unwrap_or_else(|it| panic!("{} {index}: {it}", target.name));
            }
            for mut input in seeds.into_iter().cycle().take(50) {
                let scramble = |bytes: &mut Vec<u8>| bytes.reverse();
                match mutate_nbt(&input, random.u64(..), scramble) {
                    Some(tree) => input = tree,
                    None => {
                        let at = random.usize(..input.len());
                        input[at] = random.u8(..);
                    }
                }
                let _ = (target.run)(&input);
            }
        }
    }
}
