//! Counting the chunks that had to be left out.

use chunkwright_world::Problem;

use super::error::{Error, Result};

/// Warnings name at most this many chunks.
const NAMED_CHUNKS: usize = 8;

/// The chunks that could not be used.
#[derive(Clone, Debug, Default)]
pub struct Unusable {
    count: u64,
    /// Why, for the first few.
    causes: Vec<String>,
}

impl Unusable {
    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// A line for each of the first few, and one for the rest.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let more = self.count - self.causes.len() as u64;
        self.causes
            .iter()
            .cloned()
            .chain((more > 0).then(|| format!("and {more} more such chunks")))
    }

    /// Counts a chunk of the other world that has a fault or does not fit. Any other error is
    /// passed on.
    pub(super) fn add(&mut self, error: Error) -> Result<()> {
        match error {
            Error::Newer { key, found, .. } => self.name(format!(
                "the other world's {key} is from {found}, too new to be copied whole"
            )),
            Error::OtherHeight { what, .. } => self.name(format!(
                "the other world's {what} has another height, and cannot be copied whole"
            )),
            other => self.add_theirs(other.into_problem()?),
        }
        Ok(())
    }

    /// Counts a chunk of the other world that has a fault.
    pub(super) fn add_theirs(&mut self, Problem { key, fault }: Problem) {
        self.name(format!("the other world's {key} {fault}"));
    }

    /// Counts a chunk of the open world that has a fault.
    pub(super) fn add_ours(&mut self, Problem { key, fault }: Problem) {
        self.name(format!("this world's {key} {fault}"));
    }

    /// Fails if there are any, and no chunk was `usable`.
    pub(super) fn check(&self, usable: u64) -> Result<()> {
        match self.causes.first() {
            Some(cause) if usable == 0 => Err(Error::NothingUsable(cause.clone())),
            _ => Ok(()),
        }
    }

    fn name(&mut self, cause: String) {
        self.count += 1;
        // Threads report in any order, and the same few should be named each time.
        self.causes.push(cause);
        self.causes.sort();
        self.causes.truncate(NAMED_CHUNKS);
    }
}
